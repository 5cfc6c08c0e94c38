#include "learn/lexicon.h"

#include "base/simd.h"

#define TILE_VECTORS 4

/* A bit for each of the next SSK_LEXICON_PROBE keys that is the one wanted. */
SSK_INLINE unsigned
Matches(const SskKey *keys, SskKey key)
{
#if defined(SSK_SIMD_AVX512) || defined(SSK_SIMD_AVX2)
	return (unsigned) _mm256_movemask_pd((__m256d) _mm256_cmpeq_epi64(
		_mm256_loadu_si256((const __m256i *) keys), _mm256_set1_epi64x((int64_t) key)));
#else
	return (keys[0] == key) | (keys[1] == key) << 1 | (keys[2] == key) << 2 | (keys[3] == key) << 3;
#endif
}

/* Passes without branches let the cache misses overlap. No key is 0, as the spare ones are. */
void
SSK_VARIANT(SskLexiconFind)(const SskLexicon *lexicon, const SskKey *keys, int32_t count,
							int32_t *restrict rows)
{
	const uint32_t *buckets = lexicon->buckets;
	const SskKey *known = lexicon->keys;

	for (int32_t i = 0; i < count; i++)
		rows[i] = (int32_t) SskLexiconBucket(lexicon, keys[i]);
	for (int32_t i = 0; i < count; i++)
	{
		const uint32_t *bucket = buckets + rows[i];
		uint32_t row = bucket[0];
		unsigned matches = Matches(known + row, keys[i]);

		while (__builtin_expect((matches == 0) & (row + SSK_LEXICON_PROBE < bucket[1]), 0))
		{
			row += SSK_LEXICON_PROBE;
			matches = Matches(known + row, keys[i]);
		}
		rows[i] =
			(int32_t) (row + __builtin_ctz(matches | 1U << SSK_LEXICON_PROBE)) | -(matches == 0);
	}
}

SSK_INLINE SskDoubles
LoadCells(const int16_t *cells)
{
#if defined(SSK_SIMD_AVX512)
	return (SskDoubles) _mm512_cvtepi32_pd(
		_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *) cells)));
#elif defined(SSK_SIMD_AVX2)
	return (SskDoubles) _mm256_cvtepi32_pd(
		_mm_cvtepi16_epi32(_mm_loadl_epi64((const __m128i *) cells)));
#else
	return (SskDoubles){cells[0], cells[1]};
#endif
}

typedef struct FullRows
{
	const int16_t *cells;
	const int32_t *starts; /* in strides */
	size_t stride;
	const double *values;
	int32_t count;
} FullRows;

/* With a constant count of vectors, a tile's sums stay in registers. The last tile overlaps. */
SSK_INLINE void
AddTiles(FullRows rows, int32_t functions, int vectors, double *restrict sums)
{
	const int width = vectors * SSK_DOUBLE_LANES;

	for (int32_t done = 0; done < functions; done += width)
	{
		int32_t first = SSK_MIN(done, functions - width);
		SskDoubles own[TILE_VECTORS] = {{0}};
		double tile[TILE_VECTORS * SSK_DOUBLE_LANES] = {0};

		for (int32_t i = 0; i < rows.count; i++)
		{
			const int16_t *cells = rows.cells + rows.starts[i] * rows.stride + first;

			for (int k = 0; k < vectors; k++)
				own[k] += rows.values[i] * LoadCells(cells + (size_t) k * SSK_DOUBLE_LANES);
		}
		for (int k = 0; k < vectors; k++)
			*(SskDoubles *) (tile + (size_t) k * SSK_DOUBLE_LANES) = own[k];
		for (int32_t k = done - first; k < width; k++)
			sums[first + k] += tile[k];
	}
}

SSK_INLINE void
AddFew(FullRows rows, int32_t first, int width, double *restrict sums)
{
	double own[4] = {0};

	for (int32_t i = 0; i < rows.count; i++)
		for (int k = 0; k < width; k++)
			own[k] += rows.values[i] * rows.cells[rows.starts[i] * rows.stride + first + k];
	for (int k = 0; k < width; k++)
		sums[first + k] += own[k];
}

static void
AddFull(FullRows rows, int32_t functions, double *restrict sums)
{
	if (functions >= TILE_VECTORS * SSK_DOUBLE_LANES)
		AddTiles(rows, functions, TILE_VECTORS, sums);
	else if (functions >= SSK_DOUBLE_LANES)
		AddTiles(rows, functions, 1, sums);
	else
	{
		if (functions & 4)
			AddFew(rows, 0, 4, sums);
		if (functions & 2)
			AddFew(rows, functions & 4, 2, sums);
		if (functions & 1)
			AddFew(rows, functions - 1, 1, sums);
	}
}

void
SSK_VARIANT(SskLexiconApply)(const SskLexicon *lexicon, const int32_t *rows, const double *values,
							 int32_t count, double *restrict sums)
{
	const int16_t *cells = lexicon->cells;
	const int32_t functions = lexicon->function_count;
	static int32_t full_starts[SSK_LEXICON_BATCH];
	static double full_values[SSK_LEXICON_BATCH];
	static int32_t others[SSK_LEXICON_BATCH];
	int32_t full = 0;

	SSK_ASSERT(count <= SSK_LEXICON_BATCH);
	if (lexicon->starts == NULL)
	{
		AddFull((FullRows){cells, rows, functions, values, count}, functions, sums);
		return;
	}
	for (int32_t i = 0; i < count; i++)
	{
		const uint32_t *bounds = lexicon->starts + rows[i];

		__builtin_prefetch(cells + bounds[0]);
		full_starts[full] = (int32_t) bounds[0];
		full_values[full] = values[i];
		others[i - full] = i;
		full += bounds[1] - bounds[0] == (uint32_t) functions;
	}
	AddFull((FullRows){cells, full_starts, 1, full_values, full}, functions, sums);
	for (const int32_t *i = others; i < others + count - full; i++)
	{
		const uint32_t *bounds = lexicon->starts + rows[*i];

		for (const int16_t *pair = cells + bounds[0]; pair < cells + bounds[1]; pair += 2)
			sums[pair[0]] += values[*i] * pair[1];
	}
}
