#include "bound/bucket_map.h"

#include <math.h>

#include "bound/levels.h"

#define VECTORS (SSK_BASE_BUCKETS / SSK_SUM_LANES)

SSK_INLINE void
Move(SskBucketState *state, const SskBucketEntry *entries, int32_t count, int bucket, float sign)
{
	float rise = 0;

	for (int32_t i = 0; i < count; i++)
	{
		float *mass = &state->rows[entries[i].index][0][bucket];
		float *root = &state->rows[entries[i].index][1][bucket];
		float before = *root;

		*mass = fabsf(*mass + sign * entries[i].mass);
		*root = sqrtf(*mass);
		rise += *root - before;
	}
	state->root_sums[bucket] += rise;
}

int
SSK_VARIANT(SskBucketMapPlace)(SskBucketState *state, const SskBucketEntry *entries, int32_t count,
							   int from)
{
	SskFloats rises[VECTORS] = {0};
	SskFloats costs[VECTORS];
	float least = INFINITY;
	int best = 0;

	if (from >= 0)
		Move(state, entries, count, from, -1);
	for (int32_t i = 0; i < count; i++)
	{
		const SskFloats *row = (const SskFloats *) state->rows[entries[i].index];

		for (int v = 0; v < VECTORS; v++)
			rises[v] += SskRoughRoots(row[v] + entries[i].mass) - row[VECTORS + v];
	}

	/* How much the square of each bucket's sum of roots would grow. */
	for (int v = 0; v < VECTORS; v++)
		costs[v] = rises[v] * (2 * ((SskFloats *) state->root_sums)[v] + rises[v]);
	for (int bucket = 0; bucket < SSK_BASE_BUCKETS; bucket++)
	{
		float cost = costs[bucket / SSK_SUM_LANES][bucket % SSK_SUM_LANES];

		best = cost < least ? bucket : best;
		least = SSK_MIN(cost, least);
	}
	Move(state, entries, count, best, 1);
	return best;
}
