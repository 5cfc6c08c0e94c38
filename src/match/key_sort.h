/* buckets.h for more keys than fit in memory. Each key comes with a number. */
#ifndef SSK_KEY_SORT_H
#define SSK_KEY_SORT_H

#include "base/partitions.h"

typedef void (*SskBucketVisitor)(void *argument, uint32_t key, const int32_t *numbers,
								 int32_t count);

extern SskPartitions SskKeySortBegin(double expected_keys, SskStorage *storage);

/* The keys must be well mixed. Buckets go by their high bits, so partitions go by the low. */
SSK_INLINE void
SskKeySortAdd(SskPartitions *sort, uint32_t key, int32_t number)
{
	SskPartitionsAdd(sort, (int32_t) ((uint64_t) (key & 0xFFFF) * sort->count >> 16),
					 (uint64_t) key << 32 | (uint32_t) number);
}

/* Visits each key that came more than once, with its numbers in order of arrival. Frees the sort.
 */
extern void SskKeySortEnd(SskPartitions *sort, SskBucketVisitor visit, void *argument);

#endif
