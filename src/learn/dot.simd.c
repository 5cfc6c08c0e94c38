#include "learn/dot.h"

#include "base/simd.h"

#define SUMS 8

float
SSK_VARIANT(SskStoredDot)(const SskStoredEntry *entries, int32_t count, const float *weights)
{
	float sums[SUMS] = {0};
	float total = 0;

	for (; count >= SUMS; count -= SUMS, entries += SUMS)
		for (int i = 0; i < SUMS; i++)
			sums[i] += entries[i].value * weights[entries[i].row];
	for (int i = 0; i < count; i++)
		total += entries[i].value * weights[entries[i].row];
	for (int i = 0; i < SUMS; i++)
		total += sums[i];
	return total;
}
