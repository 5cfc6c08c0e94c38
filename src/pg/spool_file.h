/* Parallel workers can read and add to the files of a spool. */
#ifndef SSK_SPOOL_FILE_H
#define SSK_SPOOL_FILE_H

#include "postgres.h"

#include "storage/dsm.h"

#include "base/spool.h"

/* For a spool without a budget. Each writer number may be attached once. */
extern dsm_handle SskSpoolShare(SskSpool *spool);
extern SskSpool *SskSpoolAttach(dsm_handle handle, int writer);

/* Readies a writer's file for SskSpoolReadIsolated. */
extern void SskSpoolOpenFile(SskSpool *spool, int writer);

#endif
