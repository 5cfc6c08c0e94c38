/* Vectors of a signature's levels and of their products, for NAME.simd.c files. */
#ifndef SSK_LEVELS_H
#define SSK_LEVELS_H

#include "base/simd.h"

#define SSK_SUM_LANES (SSK_VECTOR_BYTES / 4)

typedef int32_t SskSums SSK_VECTOR_TYPE;
typedef float SskFloats SSK_VECTOR_TYPE;

/* Adds to each lane the products of its four levels. Two such products fit in 15 bits. */
SSK_INLINE SskSums
SskAddProducts(SskSums sums, SskUint8s a, SskUint8s b)
{
#if defined(SSK_SIMD_AVX512)
	/* With the intrinsic, gcc 12 copies each sum to another register and back. */
	__asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
	return sums;
#elif defined(SSK_SIMD_AVX2)
	return sums + (SskSums) _mm256_madd_epi16(_mm256_maddubs_epi16((__m256i) a, (__m256i) b),
											  _mm256_set1_epi16(1));
#elif defined(SSK_SIMD_NEON)
	uint16x8_t pairs = vpaddq_u16(vmull_u8(vget_low_u8(a), vget_low_u8(b)), vmull_high_u8(a, b));

	return (SskSums) vpadalq_u16((SskUint32s) sums, pairs);
#else
	SskUint32s pairs = (SskUint32s) (((SskUint16s) a & 0xFF) * ((SskUint16s) b & 0xFF) +
									 ((SskUint16s) a >> 8) * ((SskUint16s) b >> 8));

	return sums + (SskSums) ((pairs & 0xFFFF) + (pairs >> 16));
#endif
}

/*
 * The same for the mean of this many pairs of vectors, rounded up. AVX2 averages in
 * 16 bits, which saves three multiplications in eight.
 */
#if defined(SSK_SIMD_AVX2)
#define SSK_AVERAGED 4
#else
#define SSK_AVERAGED 1
#endif

SSK_INLINE SskSums
SskAddMeanProducts(SskSums sums, const SskUint8s *a, const SskUint8s *b, size_t stride)
{
#if defined(SSK_SIMD_AVX2)
	__m256i pairs[4];

	for (int i = 0; i < 4; i++)
		pairs[i] = _mm256_maddubs_epi16((__m256i) a[i], (__m256i) b[i * stride]);
	return sums +
		   (SskSums) _mm256_madd_epi16(_mm256_avg_epu16(_mm256_avg_epu16(pairs[0], pairs[1]),
														_mm256_avg_epu16(pairs[2], pairs[3])),
									   _mm256_set1_epi16(1));
#else
	return SskAddProducts(sums, *a, *b);
#endif
}

SSK_INLINE SskFloats
SskGreater(SskFloats a, SskFloats b)
{
#if defined(SSK_SIMD_AVX512)
	return _mm512_max_ps(a, b);
#elif defined(SSK_SIMD_AVX2)
	return _mm256_max_ps(a, b);
#elif defined(SSK_SIMD_NEON)
	return vmaxq_f32(a, b);
#else
	return (SskFloats) (((SskSums) a & (a > b)) | ((SskSums) b & (a <= b)));
#endif
}

/* 1 / sqrt, within 0.0004 relative, of numbers over 0. */
SSK_INLINE SskFloats
SskReciprocalRoots(SskFloats lanes)
{
#if defined(SSK_SIMD_AVX512)
	return _mm512_rsqrt14_ps(lanes);
#elif defined(SSK_SIMD_AVX2)
	return _mm256_rsqrt_ps(lanes);
#else
	for (int lane = 0; lane < SSK_SUM_LANES; lane++)
		lanes[lane] = 1 / __builtin_sqrtf(lanes[lane]);
	return lanes;
#endif
}

SSK_INLINE SskFloats
SskRoughRoots(SskFloats lanes)
{
	return lanes * SskReciprocalRoots(lanes);
}

SSK_INLINE int32_t
SskSumLanes(SskSums lanes)
{
#if defined(SSK_SIMD_AVX512)
	return _mm512_reduce_add_epi32((__m512i) lanes);
#else
	int32_t sum = 0;

	for (int lane = 0; lane < SSK_SUM_LANES; lane++)
		sum += lanes[lane];
	return sum;
#endif
}

SSK_INLINE int32_t
SskGreatestLane(SskSums lanes)
{
#if defined(SSK_SIMD_AVX512)
	return _mm512_reduce_max_epi32((__m512i) lanes);
#else
	int32_t greatest = lanes[0];

	for (int lane = 1; lane < SSK_SUM_LANES; lane++)
		greatest = SSK_MAX(greatest, lanes[lane]);
	return greatest;
#endif
}

/* Reads a level into each lane of a sum. */
SSK_INLINE SskUint8s
SskSpreadLevels(const uint8_t *levels)
{
#if defined(SSK_SIMD_AVX512)
	return (SskUint8s) _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *) levels));
#elif defined(SSK_SIMD_AVX2)
	return (SskUint8s) _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *) levels));
#else
	return (SskUint8s) (SskSums){levels[0], levels[1], levels[2], levels[3]};
#endif
}

/* Writes each lane as a level. */
SSK_INLINE void
SskGatherLevels(uint8_t *levels, SskSums lanes)
{
#if defined(SSK_SIMD_AVX512)
	_mm_storeu_si128((__m128i *) levels, _mm512_cvtepi32_epi8((__m512i) lanes));
#elif defined(SSK_SIMD_AVX2)
	__m128i words = _mm_packs_epi32(_mm256_castsi256_si128((__m256i) lanes),
									_mm256_extracti128_si256((__m256i) lanes, 1));

	_mm_storel_epi64((__m128i *) levels, _mm_packus_epi16(words, words));
#else
	for (int lane = 0; lane < SSK_SUM_LANES; lane++)
		levels[lane] = (uint8_t) lanes[lane];
#endif
}

/* A bit for each lane that is at least the limit. */
SSK_INLINE uint64_t
SskLanesAtLeast(SskFloats lanes, float limit)
{
#if defined(SSK_SIMD_AVX512)
	return _mm512_cmp_ps_mask(lanes, _mm512_set1_ps(limit), _CMP_GE_OQ);
#elif defined(SSK_SIMD_AVX2)
	return (uint64_t) _mm256_movemask_ps(_mm256_cmp_ps(lanes, _mm256_set1_ps(limit), _CMP_GE_OQ));
#elif defined(SSK_SIMD_NEON)
	return vaddvq_u32((SskUint32s) (lanes >= limit) & (SskUint32s){1, 2, 4, 8});
#else
	uint64_t bits = 0;

	for (int lane = 0; lane < SSK_SUM_LANES; lane++)
		bits |= (uint64_t) (lanes[lane] >= limit) << lane;
	return bits;
#endif
}

#endif
