#include "match/minhash.h"

#include "base/simd.h"

/* This many minima stay in registers. */
#define AT_ONCE SSK_VECTOR_BYTES

int
SSK_VARIANT(SskAgree)(const SskSketch *a, const SskSketch *b, SskPlaces *places)
{
	SskPlaces found = {{0, 0}};

	for (int i = 0; i < SSK_MINIMA; i += SSK_VECTOR_BYTES)
		found.bits[i / 64] |=
			SskEqualBits(
				*(const SskUint8s *) (a->minima + i) ^ *(const SskUint8s *) (b->minima + i), 0)
			<< i % 64;
	*places = found;
	return __builtin_popcountll(found.bits[0]) + __builtin_popcountll(found.bits[1]);
}

SSK_INLINE SskUint32s
Least(SskUint32s a, SskUint32s b)
{
#if defined(SSK_SIMD_AVX512)
	return (SskUint32s) _mm512_min_epu32((__m512i) a, (__m512i) b);
#elif defined(SSK_SIMD_AVX2)
	return (SskUint32s) _mm256_min_epu32((__m256i) a, (__m256i) b);
#elif defined(SSK_SIMD_NEON)
	return vminq_u32(a, b);
#else
	return b ^ ((a ^ b) & (SskUint32s) (a < b));
#endif
}

void
SSK_VARIANT(SskLowerMinima)(uint32_t *restrict minima, const uint32_t *restrict factors,
							const uint32_t *restrict values, int32_t count)
{
	for (int first = 0; first < SSK_MINIMA; first += AT_ONCE)
	{
		const SskUint32s *own = (const SskUint32s *) (factors + first);
		SskUint32s *stored = (SskUint32s *) (minima + first);
		SskUint32s least[4] = {stored[0], stored[1], stored[2], stored[3]};

		for (int32_t i = 0; i < count; i++)
			for (int k = 0; k < 4; k++)
				least[k] = Least(least[k], own[k] * values[i]);
		for (int k = 0; k < 4; k++)
			stored[k] = least[k];
	}
}
