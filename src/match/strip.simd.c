/*
 * Each lane holds one column's sum. Every product takes four levels of a row,
 * copied to all lanes, against the same four of each column. ROWS by VECTORS
 * sums stay in registers.
 */
#include "match/strip.h"

#include <string.h>

#include "bound/levels.h"

#ifdef SSK_SIMD_AVX512
#define ROWS 6
#define VECTORS 4
#else
#define ROWS 4
#define VECTORS 2
#endif

#define COLUMNS (VECTORS * SSK_SUM_LANES)

SSK_INLINE void
ScanBlock(const uint8_t *const levels[ROWS], const float limits[ROWS], int width,
		  const uint8_t *strip, const float *factors, int column, uint64_t columns[ROWS])
{
	SskSums sums[ROWS][VECTORS] = {0};

	for (size_t bucket = 0; bucket < (size_t) width; bucket += (size_t) 4 * SSK_AVERAGED)
	{
		const SskUint8s *across = (const SskUint8s *) (strip + bucket * SSK_STRIP + column * 4);

		SSK_UNROLLED
		for (int r = 0; r < ROWS; r++)
		{
			SskUint8s spread[SSK_AVERAGED];

			SSK_UNROLLED
			for (int i = 0; i < SSK_AVERAGED; i++)
			{
				int32_t four;

				memcpy(&four, levels[r] + bucket + sizeof(four) * i, sizeof(four));
				spread[i] = (SskUint8s) (four + (SskSums){0});
			}
			SSK_UNROLLED
			for (int v = 0; v < VECTORS; v++)
				sums[r][v] =
					SskAddMeanProducts(sums[r][v], spread, across + v, SSK_STRIP / SSK_SUM_LANES);
		}
	}

	SSK_UNROLLED
	for (int r = 0; r < ROWS; r++)
	{
		SSK_UNROLLED
		for (int v = 0; v < VECTORS; v++)
		{
			int first = column + v * SSK_SUM_LANES;
			SskFloats bounds = __builtin_convertvector(sums[r][v] * SSK_AVERAGED, SskFloats) *
							   *(const SskFloats *) (factors + first);

			columns[r] |= SskLanesAtLeast(bounds, limits[r]) << first;
		}
	}
}

int32_t
SSK_VARIANT(SskScanStrip)(const SskSignatureArray *left, const SskScanRow *rows, int32_t count,
						  const SskSignatureArray *right, int32_t strip, SskHit *restrict hits)
{
	int width = left->width;
	const uint8_t *packed = right->strips + (size_t) strip * SSK_STRIP * width;
	const float *factors = right->factors + (size_t) strip * SSK_STRIP;
	int32_t hit_count = 0;

	for (int32_t first = 0; first < count; first += ROWS)
	{
		const uint8_t *levels[ROWS];
		float limits[ROWS];
		uint64_t columns[ROWS] = {0};

		SSK_UNROLLED
		for (int r = 0; r < ROWS; r++)
		{
			const SskScanRow *row = &rows[SSK_MIN(first + r, count - 1)];

			levels[r] = left->levels + (size_t) row->entry * width;
			limits[r] = row->limit;
		}
		for (int column = 0; column < SSK_STRIP; column += COLUMNS)
			ScanBlock(levels, limits, width, packed, factors, column, columns);

		/* Without a branch: whether a row has a hit is hard to predict. */
		SSK_UNROLLED
		for (int r = 0; r < ROWS; r++)
			if (first + r < count)
			{
				hits[hit_count] = (SskHit){columns[r], rows[first + r].entry};
				hit_count += columns[r] != 0;
			}
	}
	return hit_count;
}
