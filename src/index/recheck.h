/* Fetches a candidate from the table, and applies a scan's own operators to it. */
#ifndef SSK_RECHECK_H
#define SSK_RECHECK_H

#include "postgres.h"

#include "access/genam.h"

typedef struct SskRecheck SskRecheck;

/* It lives in the current memory context, and serves every rescan. */
extern SskRecheck *SskRecheckCreate(IndexScanDesc scan);
extern void SskRecheckRescan(SskRecheck *recheck);
extern void SskRecheckClose(SskRecheck *recheck);

/*
 * NULL unless the snapshot sees the row and it meets the scan's conditions.
 * Otherwise its distance for each ordering key, with INFINITY for NULL, until
 * the next call.
 */
extern const double *SskRecheckRow(SskRecheck *recheck, ItemPointerData tid);

#endif
