#ifndef SSK_BLOCKING_H
#define SSK_BLOCKING_H

#include "link/linker.h"
#include "link/record_set.h"
#include "match/postings.h"

/* Buckets are read at random, like the records, and share their storage. The rest is read in order.
 */
extern SskPostings SskBlockRecords(const SskLinker *linker, const SskRecordSet *set,
								   SskStorage *scratch);

#endif
