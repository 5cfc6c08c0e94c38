#ifndef SSK_VALUE_COUNTS_H
#define SSK_VALUE_COUNTS_H

#include "link/linker.h"
#include "link/record_set.h"

/* Sets the linker's counts, and its columns' `known`, coincidences and placeholders. */
extern void SskCountValues(SskLinker *linker, const SskRecordSet *set, SskStorage *scratch);

#endif
