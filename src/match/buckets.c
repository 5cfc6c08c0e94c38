#include "match/buckets.h"

#define COUNTERS_PER_KEY 16
#define SLOTS_PER_KEY 3

SSK_INLINE size_t
PlaceOf(uint32_t key, size_t places)
{
	return (size_t) ((uint64_t) key * SSK_MIN(places, UINT32_MAX) >> 32);
}

void
SskBucketsFree(SskBuckets *buckets)
{
	SskFree(buckets->starts);
	SskFree(buckets->items);
	SskFree(buckets->seen);
	SskFree(buckets->slots);
	SskFree(buckets->repeated);
	SskFree(buckets->bucket_of);
	*buckets = (SskBuckets){0};
}

static void
Reserve(SskBuckets *buckets, int32_t count)
{
	size_t room = (size_t) count + count / 4 + 2;

	if (count < buckets->capacity)
		return;
	SskBucketsFree(buckets);
	buckets->capacity = (int32_t) SSK_MIN(room - 1, INT32_MAX);
	buckets->starts = SSK_NEW(int32_t, room);
	buckets->items = SSK_NEW(int32_t, room);
	buckets->seen = SSK_NEW(uint8_t, COUNTERS_PER_KEY * room);
	buckets->slots = SSK_NEW(int32_t, SLOTS_PER_KEY * room);
	buckets->repeated = SSK_NEW(int32_t, room);
	buckets->bucket_of = SSK_NEW(int32_t, room);
}

/* Two passes without branches leave few of the keys that occur once. */
static int32_t
ListRepeated(const SskBuckets *buckets, const uint32_t *keys, int32_t count)
{
	size_t counters = (size_t) COUNTERS_PER_KEY * count;
	uint8_t *restrict seen = buckets->seen;
	int32_t *restrict repeated = buckets->repeated;
	int32_t found = 0;

	SskZero(seen, counters);
	for (int32_t i = 0; i < count; i++)
	{
		uint8_t *counter = &seen[PlaceOf(keys[i], counters)];

		*counter = (uint8_t) (*counter << 1 | 1);
	}
	for (int32_t i = 0; i < count; i++)
	{
		repeated[found] = i;
		found += seen[PlaceOf(keys[i], counters)] > 1;
	}
	return found;
}

void
SskBucketsFill(SskBuckets *buckets, const uint32_t *keys, int32_t count)
{
	int32_t *ends;
	size_t slots;

	Reserve(buckets, count);
	count = ListRepeated(buckets, keys, count);
	slots = (size_t) SLOTS_PER_KEY * count;
	ends = buckets->starts + 1;
	SskZero(buckets->slots, sizeof(int32_t) * slots);
	buckets->count = buckets->starts[0] = 0;

	/* A slot holds 1 more than the place, among the repeated, of its key's first item. */
	for (int32_t i = 0; i < count; i++)
	{
		uint32_t key = keys[buckets->repeated[i]];
		size_t slot = PlaceOf(key, slots);

		while (buckets->slots[slot] != 0 &&
			   keys[buckets->repeated[buckets->slots[slot] - 1]] != key)
			slot = slot + 1 < slots ? slot + 1 : 0;
		if (buckets->slots[slot] == 0)
		{
			buckets->slots[slot] = i + 1;
			ends[buckets->bucket_of[i] = buckets->count++] = 0;
		}
		ends[buckets->bucket_of[i] = buckets->bucket_of[buckets->slots[slot] - 1]]++;
	}
	for (int32_t bucket = 0, start = 0; bucket < buckets->count; bucket++)
	{
		int32_t size = ends[bucket];

		ends[bucket] = start;
		start += size;
	}
	for (int32_t i = 0; i < count; i++)
		buckets->items[ends[buckets->bucket_of[i]]++] = buckets->repeated[i];
}
