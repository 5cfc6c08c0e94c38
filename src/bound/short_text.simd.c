#include "bound/short_text.h"

#include "base/simd.h"
#include "features/keys.h"

/* Covers the rounding of SSK_MAX_OCCURRENCES additions of floats. */
#define SUM_MARGIN 1.0005

/* The hashes of the occurrences that skip exactly `gap` characters. Returns how many. */
SSK_INLINE int32_t
ListHashes(uint32_t *restrict hashes, SskText text, int n, int gap)
{
	int bits = SskKeyCharBits(n);
	int32_t starts = text.length - (n - 1) - gap;
	int32_t count = 0;

	for (int second = n == 3 ? 1 : gap + 1; second <= gap + 1 && starts > 0; second++)
	{
		const SskChar *middle = text.chars + (n > 1 ? second : 0);
		const SskChar *last = text.chars + n - 1 + gap;
		SskKey middle_mask = n > 1 ? ~UINT64_C(0) : 0;
		SskKey last_mask = n > 2 ? ~UINT64_C(0) : 0;

		for (int32_t i = 0; i < starts; i++)
			hashes[count + i] = SskHashOf(text.chars[i] | (middle[i] & middle_mask) << bits |
										  (last[i] & last_mask) << (2 * bits));
		count += starts;
	}
	return count;
}

double
SSK_VARIANT(SskSignatureAddOccurrences)(double *masses, int width, const SskPart *part,
										SskText text, double factor, const uint16_t *bucket_map,
										SskOccurrences *scratch)
{
	int32_t count = 0;
	double weight = factor;
	double total = 0;

	for (int gap = 0; gap <= (part->n > 1 ? part->gap : 0); gap++)
	{
		int32_t end = count + ListHashes(scratch->hashes + count, text, part->n, gap);
		double alone = SUM_MARGIN * weight * weight + SSK_LEAST_MASS;
		double together = SUM_MARGIN * 2 * weight;

		/* What (earlier + weight)^2 has more than earlier^2. */
		for (; count < end; count++)
		{
			uint32_t hash = scratch->hashes[count];
			float earlier = scratch->weights[hash];
			double mass = alone + together * earlier;

			scratch->weights[hash] = earlier + (float) weight;
			masses[(bucket_map ? bucket_map[hash] : hash) & (width - 1)] += mass;
			total += mass;
		}
		weight *= part->lambda;
	}
	for (int32_t i = 0; i < count; i++)
		scratch->weights[scratch->hashes[i]] = 0;
	return total;
}
