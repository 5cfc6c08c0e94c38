/* The ids of a join's rows, of any type, by row number. Beyond a budget they go to a file. */
#ifndef SSK_IDS_H
#define SSK_IDS_H

#include "postgres.h"

#include "fmgr.h"

#include "match/goal.h"

typedef struct SskIds SskIds;

/* InvalidOid stands for bigint. It uses the current memory context, which must be current for the
 * other calls too. */
extern SskIds *SskIdsCreate(Oid type, size_t budget);
extern void SskIdsAppend(SskIds *ids, NullableDatum id);

/* Call it after the last id, and before the first is read. */
extern void SskIdsFinish(SskIds *ids);

/* There are two readers, 0 and 1. A value lasts until its reader's next use. */
extern NullableDatum SskIdsRead(SskIds *ids, int reader, int32 row);

/* Returns a row (left id, right id, number) of a set-returning function. */
extern void SskReturnMatch(FunctionCallInfo fcinfo, SskIds *ids, SskMatch match, bool has_number);
extern void SskIdsClose(SskIds *ids);

#endif
