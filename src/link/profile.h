#ifndef SSK_PROFILE_H
#define SSK_PROFILE_H

#include "link/linker.h"
#include "link/record_set.h"

/* A linker with all that can be known without comparing records, and without weights. */
extern SskLinker *SskProfile(const SskRecordSet *set, SskStorage *scratch);

#endif
