/* Finds the items that have equal keys, where most keys occur once. */
#ifndef SSK_BUCKETS_H
#define SSK_BUCKETS_H

#include "base/host.h"

/* What this takes for each key, at most. */
#define SSK_BUCKET_BYTES 56

/* Starts zeroed, and can be filled again and again. */
typedef struct SskBuckets
{
	int32_t count;
	int32_t
		*starts; /* bucket b has the items from starts[b] up to starts[b + 1], in rising order */
	int32_t *items;

	/* The rest is private. */
	int32_t capacity;
	uint8_t *seen;
	int32_t *slots;
	int32_t *repeated;
	int32_t *bucket_of;
} SskBuckets;

/* The keys must be well mixed. Keys that occur once may be left out, or be alone in a bucket. */
extern void SskBucketsFill(SskBuckets *buckets, const uint32_t *keys, int32_t count);
extern void SskBucketsFree(SskBuckets *buckets);

#endif
