/*
 * Greedy, heaviest hash first. A bucket's low bits are its base bucket and each
 * higher bit is one halving, so narrowing a signature undoes the halvings. Bits
 * that were not learnt are the hash's own.
 */
#include "bound/bucket_map.h"

#include <math.h>
#include <string.h>

#include "base/simd.h"
#include "base/sort.h"

#define BASE_PASSES 5
#define MAX_LEARNT_WIDTH 2048

/* Features lighter than this share of a row's average say little. */
#define LIGHTEST_SHARE 0.05
#define LIGHTEST_MASS 1e-12

/* The sample by hash. */
typedef struct Hashes
{
	int32_t rows;
	int32_t *starts; /* SSK_HASHES + 1 */
	SskBucketEntry *entries;
	SskBucketEntry *order; /* the hashes that occur, heaviest first */
	int32_t count;
} Hashes;

void
SskBucketSampleAdd(SskBucketSample *sample, const SskFeatures *features, double factor)
{
	int32_t count = features->vocabulary.count;
	double average = factor * factor * features->self / SSK_MAX(count, 1);
	double lightest = SSK_MAX(LIGHTEST_SHARE * average, LIGHTEST_MASS);

	if (sample->count + count > sample->capacity)
	{
		sample->capacity = 2 * (sample->count + count);
		SSK_RESIZE(sample->entries, sample->capacity);
	}
	for (int32_t id = 0; id < count; id++)
	{
		double weight = factor * SskFeatureWeight(features, id);

		sample->entries[sample->count] = (SskBucketEntry){
			(int32_t) SskHashOf(features->vocabulary.keys[id]), (float) (weight * weight)};
		sample->count += weight * weight >= lightest;
	}
}

void
SskBucketSampleEndRow(SskBucketSample *sample)
{
	if (sample->rows == sample->row_capacity)
	{
		sample->row_capacity = 2 * sample->rows + 256;
		SSK_RESIZE(sample->row_ends, sample->row_capacity);
	}
	sample->row_ends[sample->rows++] = sample->count;
}

static int
CompareHeavier(const void *a, const void *b, void *argument)
{
	float x = ((const SskBucketEntry *) a)->mass;
	float y = ((const SskBucketEntry *) b)->mass;

	return (x < y) - (x > y);
}

static Hashes
Transpose(const SskBucketSample *sample)
{
	Hashes hashes = {.rows = sample->rows,
					 .starts = SSK_NEW_ZERO(int32_t, SSK_HASHES + 2),
					 .entries = SSK_NEW(SskBucketEntry, sample->count),
					 .order = SSK_NEW_ZERO(SskBucketEntry, SSK_HASHES)};

	for (int32_t i = 0; i < sample->count; i++)
	{
		if (i % SSK_HASHES == 0)
			SskCheckInterrupts();
		hashes.starts[sample->entries[i].index + 2]++;
		hashes.order[sample->entries[i].index].mass += sample->entries[i].mass;
	}
	for (int32_t hash = 0; hash < SSK_HASHES; hash++)
	{
		if (hashes.starts[hash + 2] > 0)
			hashes.order[hashes.count++] = (SskBucketEntry){hash, hashes.order[hash].mass};
		hashes.starts[hash + 2] += hashes.starts[hash + 1];
	}
	for (int32_t row = 0, i = 0; row < sample->rows; row++)
	{
		SskCheckInterrupts();
		for (; i < sample->row_ends[row]; i++)
			hashes.entries[hashes.starts[sample->entries[i].index + 1]++] =
				(SskBucketEntry){row, sample->entries[i].mass};
	}
	SskSort(hashes.order, hashes.count, sizeof(SskBucketEntry), CompareHeavier, NULL);
	return hashes;
}

static void
PlaceInBase(const Hashes *hashes, uint16_t *bucket_map)
{
	SskBucketState state = {0};
	void *memory = SskAllocZero(sizeof(*state.rows) * hashes->rows + SSK_CACHE_LINE);

	state.rows = SskAlignUp(memory);
	for (int pass = 0; pass < BASE_PASSES; pass++)
		for (int32_t i = 0; i < hashes->count; i++)
		{
			int32_t hash = hashes->order[i].index;
			int32_t start = hashes->starts[hash];
			int held = bucket_map[hash] % SSK_BASE_BUCKETS;

			SskCheckInterrupts();
			bucket_map[hash] += SSK_DISPATCH(SskBucketMapPlace)(&state, hashes->entries + start,
																hashes->starts[hash + 1] - start,
																pass > 0 ? held : -1) -
								held;
		}
	SskFree(memory);
}

/* A row's masses and their roots in the two halves of a bucket. */
typedef struct Halves
{
	float masses[2];
	float roots[2];
} Halves;

/* The same choice as SskBucketMapPlace makes, between two buckets. */
static int
PlaceInHalf(Halves *rows, float root_sums[2], const SskBucketEntry *entries, int32_t count)
{
	float rises[2] = {0, 0};
	int half;

	for (int32_t i = 0; i < count; i++)
		for (half = 0; half < 2; half++)
			rises[half] += sqrtf(rows[entries[i].index].masses[half] + entries[i].mass) -
						   rows[entries[i].index].roots[half];
	half = rises[1] * (2 * root_sums[1] + rises[1]) < rises[0] * (2 * root_sums[0] + rises[0]);
	for (int32_t i = 0; i < count; i++)
	{
		Halves *row = &rows[entries[i].index];

		row->masses[half] += entries[i].mass;
		row->roots[half] = sqrtf(row->masses[half]);
	}
	root_sums[half] += rises[half];
	return half;
}

/* Sets the bit `width` of each hash's bucket. */
static void
Halve(const Hashes *hashes, int width, uint16_t *bucket_map)
{
	Halves *rows = SSK_NEW(Halves, hashes->rows);
	int32_t *firsts = SSK_NEW_ZERO(int32_t, width); /* lists of places in the order, from 1 */
	int32_t *nexts = SSK_NEW(int32_t, hashes->count);

	for (int32_t i = hashes->count - 1; i >= 0; i--)
	{
		int bucket = bucket_map[hashes->order[i].index] & (width - 1);

		nexts[i] = firsts[bucket];
		firsts[bucket] = i + 1;
	}
	for (int bucket = 0; bucket < width; bucket++)
	{
		float root_sums[2] = {0, 0};

		SskCheckInterrupts();
		memset(rows, 0, sizeof(Halves) * hashes->rows);
		for (int32_t place = firsts[bucket]; place > 0; place = nexts[place - 1])
		{
			int32_t hash = hashes->order[place - 1].index;
			int32_t start = hashes->starts[hash];
			int half = PlaceInHalf(rows, root_sums, hashes->entries + start,
								   hashes->starts[hash + 1] - start);

			bucket_map[hash] = (uint16_t) ((bucket_map[hash] & ~width) | (half * width));
		}
	}
	SskFree(rows);
	SskFree(firsts);
	SskFree(nexts);
}

uint16_t *
SskBucketMapLearn(SskBucketSample *sample, int width)
{
	Hashes hashes = Transpose(sample);
	uint16_t *bucket_map = SSK_NEW(uint16_t, SSK_HASHES);

	SskFree(sample->entries);
	SskFree(sample->row_ends);
	*sample = (SskBucketSample){0};

	for (int32_t hash = 0; hash < SSK_HASHES; hash++)
		bucket_map[hash] = (uint16_t) hash;
	PlaceInBase(&hashes, bucket_map);
	for (int buckets = SSK_BASE_BUCKETS; buckets < SSK_MIN(width, MAX_LEARNT_WIDTH); buckets *= 2)
		Halve(&hashes, buckets, bucket_map);

	SskFree(hashes.starts);
	SskFree(hashes.entries);
	SskFree(hashes.order);
	return bucket_map;
}
