/* Seeded numbers that are the same on every machine (Steele, Lea and Flood's SplitMix64). */
#ifndef SSK_RANDOM_H
#define SSK_RANDOM_H

#include "base/host.h"

SSK_INLINE uint64_t
SskRandomAt(uint64_t index)
{
	uint64_t bits = (index + 1) * UINT64_C(0x9E3779B97F4A7C15);

	bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
	bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
	return bits ^ bits >> 31;
}

/* From 0 up to 1. */
SSK_INLINE double
SskUniformAt(uint64_t index)
{
	return (double) (SskRandomAt(index) >> 11) * 0x1p-53;
}

#endif
