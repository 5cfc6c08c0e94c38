/*
 * Let before[i][a] be the sum of lambda^(characters skipped) over the positions
 * of a left of i, and after[i][c] the same to the right. The weight of "abc" is
 * then the sum of before[i][a] * after[i][c] over the positions i of b: one
 * small matrix product for each b. For n = 2, `after` is the single number 1.
 *
 * For a rare b it is quicker to keep those vectors themselves, as columns, and to
 * multiply them with the other text's one by one.
 *
 * A text is taken in chunks, which bounds the memory. Lanes hold first
 * characters and are never summed across until the end, so that every path
 * rounds alike.
 */
#include "features/cube.h"
#include "features/alphabet.h"

#include <string.h>

#define CHUNK 512
#define TILE SSK_CUBE_PADDING

/* As many as stay in registers. */
#if defined(SSK_SIMD_AVX512) || defined(SSK_SIMD_NEON)
#define TILE_VECTORS 2
#else
#define TILE_VECTORS 1
#endif

#define AT(pointer) (*(SskDoubles *) (pointer))

typedef struct Scan
{
	const SskCube *cube;
	double *before; /* [position in the chunk][width], and one row more to carry over */
	double *after;	/* the same, the row to spare coming first */
	double *sums;	/* [first]: the product so far; NULL to add to the cube instead */
	int32_t starts[SSK_CUBE_MAX_ALPHABET + 3];
	int32_t offsets[CHUNK]; /* of the positions' rows, by their characters */
} Scan;

/* Any row with a single 1, or none, is a piece of this. */
static const double units[2 * SSK_CUBE_MAX_ALPHABET + 1] = {[SSK_CUBE_MAX_ALPHABET] = 1};

/* Moves the decayed counts past one character. */
SSK_INLINE void
Step(const Scan *scan, double *to, const double *from, int32_t code)
{
	SskDoubles lambda = SskBroadcast(scan->cube->lambda);
	int32_t width = scan->cube->width;
	const double *unit = units + SSK_CUBE_MAX_ALPHABET - (code < scan->cube->size ? code : -1);

	for (int32_t a = 0; a < width; a += SSK_DOUBLE_LANES)
		AT(to + a) = AT(from + a) * lambda + *(const SskDoubles *) (unit + a);
}

/* For one second character: some rows of third characters, by some vectors of first ones. */
SSK_INLINE void
MultiplyTile(const Scan *scan, int32_t second, int32_t third, int32_t first, int rows, int vectors)
{
	size_t width = (size_t) scan->cube->width;
	const double *befores = scan->before + first;
	const double *afters = scan->after + width + third;
	const int32_t *end = scan->offsets + scan->starts[second + 1];
	double *cells = SskCubeRow(scan->cube, second, third) + first;
	SskDoubles tile[TILE][TILE_VECTORS] = {{{0}}};

	for (const int32_t *offset = scan->offsets + scan->starts[second]; offset < end; offset++)
	{
		const double *after = afters + *offset;
		SskDoubles before[TILE_VECTORS];

		for (int v = 0; v < vectors; v++)
			before[v] = AT(befores + *offset + v * SSK_DOUBLE_LANES);
		for (int r = 0; r < rows; r++)
		{
			SskDoubles factor = SskBroadcast(rows == 1 ? 1 : after[r]);

			for (int v = 0; v < vectors; v++)
				tile[r][v] += before[v] * factor;
		}
	}
	for (int v = 0; v < vectors; v++, cells += SSK_DOUBLE_LANES)
	{
		SskDoubles sum = {0};

		if (scan->sums == NULL)
		{
			for (int r = 0; r < rows; r++)
				AT(cells + r * width) += tile[r][v];
			continue;
		}
		for (int r = 0; r < rows; r++)
			sum += AT(cells + r * width) * tile[r][v];
		AT(scan->sums + first + v * SSK_DOUBLE_LANES) += sum;
	}
}

SSK_INLINE void
MultiplyTiles(const Scan *scan, int32_t second, int rows)
{
	const SskCube *cube = scan->cube;

	for (int32_t third = 0; third < cube->depth; third += rows)
	{
		int32_t first = 0;

		for (; first + (TILE_VECTORS - 1) * SSK_DOUBLE_LANES < cube->size;
			 first += TILE_VECTORS * SSK_DOUBLE_LANES)
			MultiplyTile(scan, second, third, first, rows, TILE_VECTORS);
		for (; first < cube->size; first += SSK_DOUBLE_LANES)
			MultiplyTile(scan, second, third, first, rows, 1);
	}
}

SSK_INLINE void
KeepColumns(const Scan *scan, int32_t second)
{
	const SskCube *cube = scan->cube;
	size_t width = (size_t) cube->width;

	for (int32_t k = scan->starts[second]; k < scan->starts[second + 1]; k++)
	{
		double *column = SskCubeRow(cube, second, 0) + cube->columns[second]++;

		for (int32_t c = 0; c < cube->size; c++, column += width)
		{
			column[0] = scan->before[scan->offsets[k] + c];
			column[SskCubeMostColumns(cube)] = scan->after[scan->offsets[k] + width + c];
		}
	}
}

/* Lanes hold the other text's positions. Even and odd characters are summed apart, as additions
 * wait. */
SSK_INLINE void
MultiplyColumns(const Scan *scan, int32_t second)
{
	const SskCube *cube = scan->cube;
	size_t width = (size_t) cube->width;
	int32_t half = SskCubeMostColumns(cube);

	for (int32_t k = scan->starts[second]; k < scan->starts[second + 1]; k++)
		for (int32_t column = 0; column < cube->columns[second]; column += SSK_DOUBLE_LANES)
		{
			const double *before = scan->before + scan->offsets[k];
			const double *after = scan->after + scan->offsets[k] + width;
			const double *kept = SskCubeRow(cube, second, 0) + column;
			SskDoubles firsts[2] = {{0}};
			SskDoubles thirds[2] = {{0}};

			for (int32_t c = 0; c < cube->size; c += 2)
				for (int odd = 0; odd < 2; odd++, kept += width)
				{
					firsts[odd] += AT(kept) * before[c + odd];
					thirds[odd] += AT(kept + half) * after[c + odd];
				}
			AT(scan->sums + column) += (firsts[0] + firsts[1]) * (thirds[0] + thirds[1]);
		}
}

/* Not inlined, which leaves its loops enough registers. */
static __attribute__((noinline)) void
MultiplyFace(const Scan *scan, int32_t second)
{
	if (scan->cube->columns != NULL && scan->cube->columns[second] >= 0)
	{
		if (scan->sums == NULL)
			KeepColumns(scan, second);
		else
			MultiplyColumns(scan, second);
	}
	else if (scan->cube->n == 3)
		MultiplyTiles(scan, second, TILE);
	else
		MultiplyTiles(scan, second, 1);
}

/* The row of `after` for each chunk's last position. */
static double *
ChunkEnds(const Scan *scan, const int32_t *codes, int32_t length)
{
	size_t width = (size_t) scan->cube->width;
	int32_t last_chunk = (length - 1) / CHUNK;
	double *ends = SSK_NEW_ZERO(double, (last_chunk + 1) * width);

	for (int32_t chunk = last_chunk; chunk > 0 && scan->cube->n == 3; chunk--)
	{
		double *counts = ends + (chunk - 1) * width;
		unsigned mode = SskFlushDenormals();

		memcpy(counts, counts + width, width * sizeof(double));
		for (int32_t i = SSK_MIN(length, (chunk + 1) * CHUNK) - 1; i >= chunk * CHUNK; i--)
			Step(scan, counts, counts, codes[i]);
		SskRestoreDenormals(mode);
		SskCheckInterrupts();
	}
	return ends;
}

static void
ScanChunk(Scan *scan, const int32_t *codes, int32_t count, const double *end)
{
	const SskCube *cube = scan->cube;
	size_t width = (size_t) cube->width;

	/* Each step waits for the last, so the two directions go side by side. */
	memcpy(scan->after + count * width, end, width * sizeof(double));
	for (int32_t i = 0, k = count - 1; i < count; i++, k--)
	{
		Step(scan, scan->before + (i + 1) * width, scan->before + i * width, codes[i]);
		if (cube->n == 3)
			Step(scan, scan->after + k * width, scan->after + (k + 1) * width, codes[k]);
	}
	SskSortPositions(codes, count, cube->size, scan->starts, scan->offsets);
	for (int32_t i = 0; i < count; i++)
		scan->offsets[i] *= cube->width;
	for (int32_t second = 0; second < cube->size; second++)
		if (scan->starts[second] < scan->starts[second + 1])
			MultiplyFace(scan, second);
	memcpy(scan->before, scan->before + count * width, width * sizeof(double));
}

static void
ScanText(const SskCube *cube, const int32_t *codes, int32_t length, double *sums)
{
	size_t width = (size_t) cube->width;
	size_t side = (SSK_MIN(length, CHUNK) + 1) * width;
	void *memory = SskAlloc(2 * side * sizeof(double) + SSK_CACHE_LINE);
	Scan scan = {.cube = cube, .before = SskAlignUp(memory), .sums = sums};
	double *ends;

	scan.after = scan.before + side;
	memset(scan.before, 0, width * sizeof(double));
	ends = ChunkEnds(&scan, codes, length);
	for (int32_t done = 0; done < length; done += CHUNK)
	{
		unsigned mode = SskFlushDenormals();

		ScanChunk(&scan, codes + done, SSK_MIN(CHUNK, length - done), ends + done / CHUNK * width);
		SskRestoreDenormals(mode);
		SskCheckInterrupts();
	}
	SskFree(ends);
	SskFree(memory);
}

void
SSK_VARIANT(SskCubeAdd)(SskCube *cube, const int32_t *codes, int32_t length)
{
	ScanText(cube, codes, length, NULL);
}

double
SSK_VARIANT(SskCubeProduct)(const SskCube *cube, const int32_t *codes, int32_t length)
{
	double sums[SSK_CUBE_MAX_ALPHABET] = {0};
	double total = 0;

	if (codes != NULL)
		ScanText(cube, codes, length, sums);
	else
	{
		unsigned mode = SskFlushDenormals();

		for (const double *row = cube->cells; row < SskCubeRow(cube, cube->size, 0);
			 row += cube->width)
			for (int32_t first = 0; first < cube->size; first += SSK_DOUBLE_LANES)
				AT(sums + first) += AT(row + first) * AT(row + first);
		SskRestoreDenormals(mode);
	}
	for (int32_t first = 0; first < cube->size; first++)
		total += sums[first];
	return total;
}
