#include "match/key_sort.h"

#include <math.h>

#include "match/buckets.h"

/* A partition fits the processor's cache, until their buffers would not. */
#define KEYS_PER_PARTITION 12000
#define MOST_PARTITIONS 1024

SskPartitions
SskKeySortBegin(double expected_keys, SskStorage *storage)
{
	return SskPartitionsMake(
		(int32_t) fmin(1 + expected_keys / KEYS_PER_PARTITION, MOST_PARTITIONS), storage);
}

void
SskKeySortEnd(SskPartitions *sort, SskBucketVisitor visit, void *argument)
{
	SskBuckets buckets = {0};
	SskWriter item_room = {0};
	SskWriter key_room = {0};

	for (int32_t partition = 0; partition < sort->count; partition++)
	{
		int32_t count = SskPartitionsTake(sort, partition, &item_room);
		const uint64_t *items = (const uint64_t *) item_room.bytes;
		uint32_t *keys;

		key_room.size = 0;
		keys = (uint32_t *) SskWriterExtend(&key_room, sizeof(uint32_t) * ((size_t) count + 1));
		for (int32_t i = 0; i < count; i++)
			keys[i] = (uint32_t) (items[i] >> 32);
		SskBucketsFill(&buckets, keys, count);
		for (int32_t bucket = 0; bucket < buckets.count; bucket++)
		{
			int32_t *members = buckets.items + buckets.starts[bucket];
			int32_t size = buckets.starts[bucket + 1] - buckets.starts[bucket];
			uint32_t key = keys[members[0]];

			for (int32_t i = 0; i < size; i++)
				members[i] = (int32_t) (uint32_t) items[members[i]];
			if (size > 1)
				visit(argument, key, members, size);
		}
	}
	SskBucketsFree(&buckets);
	SskFree(item_room.bytes);
	SskFree(key_room.bytes);
	SskPartitionsFree(sort);
}
