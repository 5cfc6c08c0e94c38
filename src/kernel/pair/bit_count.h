/*
 * Counts the set bits of many sparse vectors, for popcount.simd.c. Where that takes
 * several instructions, vectors are first added up place by place, by Harley and
 * Seal's carry-save adders. Few places reach four before the sums are emptied, so the
 * carries of those seldom need counting.
 */
#ifndef SSK_BIT_COUNT_H
#define SSK_BIT_COUNT_H

#include "base/simd.h"

#if defined(SSK_SIMD_AVX512) || defined(SSK_SIMD_NEON)
#define SSK_SAVES_CARRIES false
#else
#define SSK_SAVES_CARRIES true
#endif

/* Vectors come in batches of a constant size, up to this. The rest of a batch's array is zero. */
#define SSK_MOST_COUNTED 28

/* Starts zeroed. */
typedef struct SskBitCount
{
	SskUint64s total;
	SskUint64s sums[2]; /* of each place, as two bits */
} SskBitCount;

SSK_INLINE SskUint8s
SskCountInBytes(SskUint64s bits)
{
#if defined(SSK_SIMD_AVX2)
	const __m256i table =
		_mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
	__m256i low = _mm256_shuffle_epi8(table, (__m256i) ((SskUint8s) bits & 0x0F));
	__m256i high = _mm256_shuffle_epi8(table, (__m256i) ((SskUint8s) (bits >> 4) & 0x0F));

	return (SskUint8s) low + (SskUint8s) high;
#elif defined(SSK_SIMD_NEON)
	return vcntq_u8((SskUint8s) bits);
#else
	bits -= (bits >> 1) & 0x5555555555555555;
	bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
	return (SskUint8s) ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F);
#endif
}

SSK_INLINE SskUint64s
SskCountAll(const SskUint64s *vectors, int count)
{
#if defined(SSK_SIMD_AVX512)
	SskUint64s sum = {0};

	/* The path is compiled without this instruction, which SSK_DISPATCH_COUNTING looks for. */
	SSK_UNROLLED for (int i = 0; i < count; i++)
	{
		SskUint64s counted;

		__asm__("vpopcntq %1, %0" : "=v"(counted) : "v"(vectors[i]));
		sum += counted;
	}
	return sum;
#else
	SskUint8s sum = {0};

	SSK_UNROLLED for (int i = 0; i < count; i++)
	{
		sum += SskCountInBytes(vectors[i]);
	}
	return count > 0 ? SskWidenUint8s(sum) : (SskUint64s){0};
#endif
}

SSK_INLINE bool
SskAnyBit(SskUint64s bits)
{
#if defined(SSK_SIMD_AVX2)
	return !_mm256_testz_si256((__m256i) bits, (__m256i) bits);
#else
	return (bits[0] | bits[1]) != 0;
#endif
}

/* Adds two vectors to a third, and returns the carries. */
SSK_INLINE SskUint64s
SskCarrySave(SskUint64s *sum, SskUint64s a, SskUint64s b)
{
	SskUint64s either = a ^ b;
	SskUint64s carries = (a & b) | (either & *sum);

	*sum ^= either;
	return carries;
}

SSK_INLINE void
SskBitCountAdd(SskBitCount *tally, const SskUint64s *vectors, int count)
{
	SskUint64s fours[SSK_MOST_COUNTED / 4];
	SskUint64s any = {0};
	int groups;

	if (!SSK_SAVES_CARRIES)
	{
		tally->total += SskCountAll(vectors, count);
		return;
	}
	groups = SSK_MIN((count + 3) / 4, SSK_MOST_COUNTED / 4);
	SSK_UNROLLED for (int group = 0; group < groups; group++)
	{
		const SskUint64s *four = vectors + 4 * group;
		SskUint64s first = SskCarrySave(&tally->sums[0], four[0], four[1]);
		SskUint64s second = SskCarrySave(&tally->sums[0], four[2], four[3]);

		any |= fours[group] = SskCarrySave(&tally->sums[1], first, second);
	}
	if (__builtin_expect(SskAnyBit(any), false))
		tally->total += SskCountAll(fours, groups) << 2;
}

SSK_INLINE void
SskBitCountEmpty(SskBitCount *tally)
{
	if (SSK_SAVES_CARRIES)
		tally->total +=
			SskWidenUint8s(SskCountInBytes(tally->sums[0]) + SskCountInBytes(tally->sums[1]) * 2);
	tally->sums[0] = tally->sums[1] = (SskUint64s){0};
}

#endif
