/*
 * Let before[i][a] be the sum of lambda^(characters skipped) over the positions
 * of a left of i, and after[i][c] the same to the right. The weight of "abc" is
 * then the sum of before[i][a] * after[i][c] over the positions i of b: one
 * small matrix product for each b. For n = 2, `after` is the single number 1.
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
#define AT(pointer) (*(SskDoubles *) (pointer))

typedef struct Scan
{
	const SskCube *cube;
	double *before; /* [position in the chunk][width], and one row more to carry over */
	double *after;	/* the same, the row to spare coming first */
	double *sums;	/* [first]: the product so far; NULL to add to the cube instead */
	double numbers[SSK_CUBE_MAX_ALPHABET]; /* 0, 1, 2... */
	int32_t starts[SSK_CUBE_MAX_ALPHABET + 3];
	int32_t positions[CHUNK];
} Scan;

/* Moves the decayed counts past one character. */
SSK_INLINE void
Step(const Scan *scan, double *to, const double *from, int32_t code)
{
	SskDoubles lambda = SskBroadcast(scan->cube->lambda);
	SskDoubles wanted = SskBroadcast(code < scan->cube->size ? code : -1);
	int32_t width = scan->cube->width;

	for (int32_t a = 0; a < width; a += SSK_DOUBLE_LANES)
		AT(to + a) = SskAddDoublesIfEqual(AT(from + a) * lambda, SskBroadcast(1),
										  AT(scan->numbers + a), wanted);
}

SSK_INLINE void
MultiplyTiles(const Scan *scan, int32_t second, int rows)
{
	const SskCube *cube = scan->cube;
	size_t width = (size_t) cube->width;

	for (int32_t third = 0; third < cube->depth; third += rows)
		for (int32_t first = 0; first < cube->size; first += SSK_DOUBLE_LANES)
		{
			double *cells = SskCubeRow(cube, second, third) + first;
			SskDoubles tile[TILE] = {{0}};

			for (int32_t k = scan->starts[second]; k < scan->starts[second + 1]; k++)
			{
				size_t row = scan->positions[k] * width;
				SskDoubles before = AT(scan->before + row + first);

				for (int r = 0; r < rows; r++)
					tile[r] += before * (rows == 1 ? 1 : scan->after[row + width + third + r]);
			}
			if (scan->sums == NULL)
				for (int r = 0; r < rows; r++)
					AT(cells + r * width) += tile[r];
			else
			{
				SskDoubles sum = {0};

				for (int r = 0; r < rows; r++)
					sum += AT(cells + r * width) * tile[r];
				AT(scan->sums + first) += sum;
			}
		}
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

	for (int32_t i = 0; i < count; i++)
		Step(scan, scan->before + (i + 1) * width, scan->before + i * width, codes[i]);
	if (cube->n == 3)
	{
		memcpy(scan->after + count * width, end, width * sizeof(double));
		for (int32_t i = count - 1; i > 0; i--)
			Step(scan, scan->after + i * width, scan->after + (i + 1) * width, codes[i]);
	}
	SskSortPositions(codes, count, cube->size, scan->starts, scan->positions);
	for (int32_t second = 0; second < cube->size; second++)
	{
		if (scan->starts[second] == scan->starts[second + 1])
			continue;
		if (cube->n == 3)
			MultiplyTiles(scan, second, TILE);
		else
			MultiplyTiles(scan, second, 1);
	}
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
	for (int32_t a = 0; a < cube->width; a++)
	{
		scan.numbers[a] = a;
		scan.before[a] = 0;
	}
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
