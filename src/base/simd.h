/*
 * Vector types for NAME.simd.c files, as wide as the path being compiled.
 * Arithmetic uses the compiler's vector extensions; the few operations that
 * those lack, or compile badly, are defined here once for each path.
 */
#ifndef SSK_SIMD_H
#define SSK_SIMD_H

#include "base/host.h"

#ifdef __x86_64__
#include <immintrin.h>
#elif defined(__aarch64__)
/* Every arm64 processor has NEON, so there it is the portable path. */
#include <arm_neon.h>
#define SSK_SIMD_NEON
#endif

#if defined(SSK_SIMD_AVX512)
#define SSK_VECTOR_BYTES 64
#define SSK_VARIANT(name) name##Avx512
#elif defined(SSK_SIMD_AVX2)
#define SSK_VECTOR_BYTES 32
#define SSK_VARIANT(name) name##Avx2
#else
#define SSK_VECTOR_BYTES 16
#define SSK_VARIANT(name) name##Portable
#endif

/* Before a loop of constant length. The sanitizers' builds leave it out, or they would take
 * minutes. */
#ifndef SSK_UNROLLED
#define SSK_UNROLLED _Pragma("GCC unroll 32")
#endif

#define SSK_DOUBLE_LANES (SSK_VECTOR_BYTES / 8)

/* Any address may be read or written through these types. */
#define SSK_VECTOR_TYPE __attribute__((vector_size(SSK_VECTOR_BYTES), aligned(1), may_alias))
typedef double SskDoubles SSK_VECTOR_TYPE;
typedef uint64_t SskUint64s SSK_VECTOR_TYPE;
typedef uint32_t SskUint32s SSK_VECTOR_TYPE;
typedef uint16_t SskUint16s SSK_VECTOR_TYPE;
typedef uint8_t SskUint8s SSK_VECTOR_TYPE;

/* The next cache line's start; allocate SSK_CACHE_LINE bytes more to leave room. */
#define SSK_CACHE_LINE 64
#define SSK_ALIGNED __attribute__((aligned(SSK_CACHE_LINE)))

SSK_INLINE void *
SskAlignUp(void *pointer)
{
	return (char *) pointer + (-(uintptr_t) pointer & (SSK_CACHE_LINE - 1));
}

SSK_INLINE SskDoubles
SskBroadcast(double value)
{
	return value - (SskDoubles){0};
}

/* a * b + c, fused where the path can: only for results that may differ in their last bits. */
SSK_INLINE SskDoubles
SskMultiplyAdd(SskDoubles a, SskDoubles b, SskDoubles c)
{
#if defined(SSK_SIMD_AVX512)
	return _mm512_fmadd_pd(a, b, c);
#elif defined(SSK_SIMD_AVX2)
	return _mm256_fmadd_pd(a, b, c);
#else
	return a * b + c;
#endif
}

/* sum + value in the lanes where a equals b, and sum in the others. */
SSK_INLINE SskDoubles
SskAddDoublesIfEqual(SskDoubles sum, SskDoubles value, SskDoubles a, SskDoubles b)
{
#if defined(SSK_SIMD_AVX512)
	return _mm512_mask_add_pd(sum, _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ), sum, value);
#else
	return sum + (SskDoubles) ((SskUint64s) value & (SskUint64s) (a == b));
#endif
}

/* Moves each lane one up; the first takes the given value. */
SSK_INLINE SskDoubles
SskShiftIn(SskDoubles lanes, double first)
{
#if defined(SSK_SIMD_AVX512)
	return (SskDoubles) _mm512_alignr_epi64((__m512i) lanes, (__m512i) SskBroadcast(first), 7);
#elif defined(SSK_SIMD_AVX2)
	return _mm256_blend_pd(_mm256_permute4x64_pd(lanes, 0x90), SskBroadcast(first), 1);
#else
	return (SskDoubles){first, lanes[0]};
#endif
}

/* Additions that stop at the type's largest value. */
SSK_INLINE SskUint8s
SskAddUint8s(SskUint8s a, SskUint8s b)
{
#if defined(SSK_SIMD_AVX512)
	return (SskUint8s) _mm512_adds_epu8((__m512i) a, (__m512i) b);
#elif defined(SSK_SIMD_AVX2)
	return (SskUint8s) _mm256_adds_epu8((__m256i) a, (__m256i) b);
#elif defined(SSK_SIMD_NEON)
	return vqaddq_u8(a, b);
#else
	return (a + b) | (SskUint8s) (b > ~a);
#endif
}

SSK_INLINE SskUint16s
SskAddUint16s(SskUint16s a, SskUint16s b)
{
#if defined(SSK_SIMD_AVX512)
	return (SskUint16s) _mm512_adds_epu16((__m512i) a, (__m512i) b);
#elif defined(SSK_SIMD_AVX2)
	return (SskUint16s) _mm256_adds_epu16((__m256i) a, (__m256i) b);
#elif defined(SSK_SIMD_NEON)
	return vqaddq_u16(a, b);
#else
	return (a + b) | (SskUint16s) (b > ~a);
#endif
}

/* sum + value in the lanes where the flags are not 0. */
SSK_INLINE SskUint64s
SskAddUint64sWhere(SskUint64s sum, uint64_t value, SskUint64s flags)
{
#if defined(SSK_SIMD_AVX512)
	return (SskUint64s) _mm512_mask_add_epi64(
		(__m512i) sum, _mm512_test_epi64_mask((__m512i) flags, (__m512i) flags), (__m512i) sum,
		_mm512_set1_epi64((int64_t) value));
#elif defined(SSK_SIMD_AVX2)
	return sum + (value & ~(SskUint64s) (flags == 0));
#else
	return sum + (value & -((flags | -flags) >> 63));
#endif
}

/* The sum of the narrow lanes within each 64-bit lane. */
SSK_INLINE SskUint64s
SskWidenUint16s(SskUint16s lanes)
{
#if defined(SSK_SIMD_NEON)
	return vpaddlq_u32(vpaddlq_u16(lanes));
#else
	SskUint64s pairs = (SskUint64s) (((SskUint32s) lanes & 0xFFFF) + ((SskUint32s) lanes >> 16));

	return (pairs & 0xFFFFFFFF) + (pairs >> 32);
#endif
}

SSK_INLINE SskUint64s
SskWidenUint8s(SskUint8s lanes)
{
#if defined(SSK_SIMD_AVX512)
	return (SskUint64s) _mm512_sad_epu8((__m512i) lanes, _mm512_setzero_si512());
#elif defined(SSK_SIMD_AVX2)
	return (SskUint64s) _mm256_sad_epu8((__m256i) lanes, _mm256_setzero_si256());
#elif defined(SSK_SIMD_NEON)
	return SskWidenUint16s(vpaddlq_u8(lanes));
#else
	return SskWidenUint16s(((SskUint16s) lanes & 0xFF) + ((SskUint16s) lanes >> 8));
#endif
}

/* A bit for each lane, set where it has that value. */
SSK_INLINE uint64_t
SskEqualBits(SskUint8s lanes, uint8_t value)
{
#if defined(SSK_SIMD_AVX512)
	return _mm512_cmpeq_epi8_mask((__m512i) lanes, _mm512_set1_epi8((char) value));
#elif defined(SSK_SIMD_AVX2)
	return (uint32_t) _mm256_movemask_epi8((__m256i) (lanes == value));
#else
	const SskUint8s bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
	SskUint64s sums = SskWidenUint8s((SskUint8s) (lanes == value) & bits);

	return sums[0] | sums[1] << 8;
#endif
}

SSK_INLINE uint64_t
SskSumUint64s(SskUint64s lanes)
{
#if defined(SSK_SIMD_AVX512)
	return (uint64_t) _mm512_reduce_add_epi64((__m512i) lanes);
#else
	uint64_t sum = 0;

	for (int lane = 0; lane < SSK_DOUBLE_LANES; lane++)
		sum += lanes[lane];
	return sum;
#endif
}

/*
 * Decaying terms pass through the denormal range, where x86 is very slow, so
 * loops round them to zero, as does arm64 for the same bits. The mode must be restored before
 * anything that can raise an error.
 */
SSK_INLINE unsigned
SskFlushDenormals(void)
{
#ifdef __x86_64__
	unsigned mode = _mm_getcsr();

	_mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
	return mode;
#elif defined(SSK_SIMD_NEON)
	const uint64_t flush_to_zero = 1 << 24;
	uint64_t mode;

	__asm__ volatile("mrs %0, fpcr" : "=r"(mode));
	__asm__ volatile("msr fpcr, %0" : : "r"(mode | flush_to_zero) : "memory");
	return (unsigned) mode;
#else
	return 0;
#endif
}

SSK_INLINE void
SskRestoreDenormals(unsigned mode)
{
#ifdef __x86_64__
	_mm_setcsr(mode);
#elif defined(SSK_SIMD_NEON)
	__asm__ volatile("msr fpcr, %0" : : "r"((uint64_t) mode) : "memory");
#else
	(void) mode;
#endif
}

#endif
