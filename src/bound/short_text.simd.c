#include "bound/short_text.h"

#include "base/simd.h"
#include "features/keys.h"
#include "features/occurrences.h"

/* Covers the rounding of SSK_MAX_OCCURRENCES additions of floats. */
#define SUM_MARGIN 1.0005

SSK_INLINE void
ListHashes(uint32_t *restrict hashes, SskText text, const SskPattern *pattern)
{
	const int n = pattern->n;
	const int bits = SskKeyCharBits(n);
	const int32_t starts = pattern->starts;
	const SskChar *second = text.chars + pattern->offsets[n > 1];
	const SskChar *last = text.chars + pattern->offsets[n - 1];
	SskKey second_mask = n > 1 ? ~UINT64_C(0) : 0;
	SskKey last_mask = n > 2 ? ~UINT64_C(0) : 0;

	for (int32_t i = 0; i < starts; i++)
		hashes[i] = SskHashOf(text.chars[i] | (second[i] & second_mask) << bits |
							  (last[i] & last_mask) << (2 * bits));
}

double
SSK_VARIANT(SskSignatureAddOccurrences)(double *masses, int width, const SskPart *part,
										SskText text, double factor, const uint16_t *bucket_map,
										SskOccurrences *scratch)
{
	int32_t count = 0;
	double total = 0;
	SskPattern pattern;

	SSK_FOR_EACH_PATTERN (pattern, part, text.length)
	{
		int32_t end = count + pattern.starts;
		double weight = factor * pattern.weight;
		double alone = SUM_MARGIN * weight * weight + SSK_LEAST_MASS;
		double together = SUM_MARGIN * 2 * weight;

		ListHashes(scratch->hashes + count, text, &pattern);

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
	}
	for (int32_t i = 0; i < count; i++)
		scratch->weights[scratch->hashes[i]] = 0;
	return total;
}
