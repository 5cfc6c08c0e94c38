#include "bound/signature.h"

#include <math.h>
#include <string.h>

#include "bound/levels.h"

/* Covers a few dozen roundings of a float, each of 6e-8. */
#define STEP_MARGIN 1.00001F

/* Covers the error of SskRoughRoots. */
#define ROOT_MARGIN 1.001F

/* Floats that are not negative order like their bits, whose maximum vectorizes. */
SSK_INLINE int32_t
Bits(float value)
{
	int32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits;
}

/* The levels per unit of norm that keep the heaviest bucket just within the top level. */
SSK_INLINE float
Gain(int32_t heaviest_bits)
{
	float heaviest;

	memcpy(&heaviest, &heaviest_bits, sizeof(heaviest));
	return heaviest > 0 ? (SSK_TOP_LEVEL - 0.01F) / sqrtf(heaviest) : 1;
}

SSK_INLINE uint8_t
Level(float mass, float gain)
{
	return (uint8_t) ((int32_t) (sqrtf(mass) * gain) + (Bits(mass) > 0));
}

float
SSK_VARIANT(SskSignatureRound)(const double *masses, int width, uint8_t *restrict levels)
{
	int32_t heaviest = 0;
	float gain;

	for (int i = 0; i < width; i++)
		heaviest = SSK_MAX(heaviest, Bits((float) masses[i]));
	gain = Gain(heaviest);
	for (int i = 0; i < width; i++)
		levels[i] = Level((float) masses[i], gain);
	return STEP_MARGIN / gain;
}

float
SSK_VARIANT(SskSignatureNarrow)(const uint8_t *levels, float step, int width,
								uint8_t *restrict narrow, int narrow_width, float *restrict scratch)
{
	int half = 1 << (31 - __builtin_clz((unsigned) narrow_width - 1));
	SskSums heaviest = {0};
	float gain;

	/* As for the next power of two, but what lies beyond the new width goes on its lower half. */
	for (int i = 0; i < narrow_width; i += SSK_SUM_LANES)
	{
		int stride = i < half && i + half >= narrow_width ? half : 2 * half;
		SskSums masses = {0};

		for (int from = i; from < width; from += stride)
		{
			SskUint8s spread = SskSpreadLevels(levels + from);

			masses = SskAddProducts(masses, spread, spread);
		}
		heaviest ^= (heaviest ^ masses) & (masses > heaviest);
		*(SskFloats *) (scratch + i) = __builtin_convertvector(masses, SskFloats);
	}

	/* Masses are whole numbers, so the small terms keep 0 at 0 and round any other up. */
	gain = Gain(Bits((float) SskGreatestLane(heaviest))) / (ROOT_MARGIN * ROOT_MARGIN);
	for (int i = 0; i < narrow_width; i += SSK_SUM_LANES)
	{
		SskFloats roots = SskRoughRoots(*(SskFloats *) (scratch + i) + 1e-20F);

		SskGatherLevels(narrow + i, __builtin_convertvector(
										roots * (gain * ROOT_MARGIN) + (1 - 1e-6F), SskSums));
	}
	return step * STEP_MARGIN / gain;
}

int32_t
SSK_VARIANT(SskSignatureProduct)(const uint8_t *a, const uint8_t *b, int width)
{
	SskSums even = {0};
	SskSums odd = {0};
	int i = 0;

	for (; i + 2 * SSK_VECTOR_BYTES <= width; i += 2 * SSK_VECTOR_BYTES)
	{
		const SskUint8s *x = (const SskUint8s *) (a + i);
		const SskUint8s *y = (const SskUint8s *) (b + i);

		even = SskAddProducts(even, x[0], y[0]);
		odd = SskAddProducts(odd, x[1], y[1]);
	}
	if (i < width)
		even = SskAddProducts(even, *(const SskUint8s *) (a + i), *(const SskUint8s *) (b + i));
	return SskSumLanes(even + odd);
}
