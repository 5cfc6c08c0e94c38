/*
 * Greedy, heaviest cell first. A bucket's low bits are its base bucket and each
 * higher bit is one halving, so folding a signature undoes the halvings. Bits
 * that were not learnt are the cell's own.
 */
#include "bound/bucket_map.h"

#include <math.h>
#include <string.h>

#include "base/simd.h"
#include "base/sort.h"

#define BASE_PASSES 5
#define MAX_LEARNT_WIDTH 2048

/* Features lighter than this share of a row's average say little. */
#define LIGHTEST_SHARE 0.05
#define LIGHTEST_MASS 1e-12

/* The sample by cell. */
typedef struct Cells
{
	int32_t rows;
	int32_t *starts; /* SSK_CELLS + 1 */
	SskDealEntry *entries;
	SskDealEntry *order; /* the cells that occur, heaviest first */
	int32_t count;
} Cells;

void
SskDealSampleAdd(SskDealSample *sample, const SskFeatures *features, double factor)
{
	int32_t count = features->vocabulary.count;
	double average = factor * factor * features->self / SSK_MAX(count, 1);
	double lightest = SSK_MAX(LIGHTEST_SHARE * average, LIGHTEST_MASS);

	if (sample->count + count > sample->capacity)
	{
		sample->capacity = 2 * (sample->count + count);
		SSK_RESIZE(sample->entries, sample->capacity);
	}
	for (int32_t id = 0; id < count; id++)
	{
		double weight = factor * SskBoundingWeight(features, id);

		sample->entries[sample->count] = (SskDealEntry){
			(int32_t) SskCellOf(features->vocabulary.keys[id]), (float) (weight * weight)};
		sample->count += weight * weight >= lightest;
	}
}

void
SskDealSampleEndRow(SskDealSample *sample)
{
	if (sample->rows == sample->row_capacity)
	{
		sample->row_capacity = 2 * sample->rows + 256;
		SSK_RESIZE(sample->row_ends, sample->row_capacity);
	}
	sample->row_ends[sample->rows++] = sample->count;
}

static int
CompareHeavier(const void *a, const void *b, void *argument)
{
	float x = ((const SskDealEntry *) a)->mass;
	float y = ((const SskDealEntry *) b)->mass;

	return (x < y) - (x > y);
}

static Cells
Transpose(const SskDealSample *sample)
{
	Cells cells = {.rows = sample->rows,
				   .starts = SSK_NEW_ZERO(int32_t, SSK_CELLS + 2),
				   .entries = SSK_NEW(SskDealEntry, sample->count),
				   .order = SSK_NEW_ZERO(SskDealEntry, SSK_CELLS)};

	for (int32_t i = 0; i < sample->count; i++)
	{
		if (i % SSK_CELLS == 0)
			SskCheckInterrupts();
		cells.starts[sample->entries[i].index + 2]++;
		cells.order[sample->entries[i].index].mass += sample->entries[i].mass;
	}
	for (int32_t cell = 0; cell < SSK_CELLS; cell++)
	{
		if (cells.starts[cell + 2] > 0)
			cells.order[cells.count++] = (SskDealEntry){cell, cells.order[cell].mass};
		cells.starts[cell + 2] += cells.starts[cell + 1];
	}
	for (int32_t row = 0, i = 0; row < sample->rows; row++)
	{
		SskCheckInterrupts();
		for (; i < sample->row_ends[row]; i++)
			cells.entries[cells.starts[sample->entries[i].index + 1]++] =
				(SskDealEntry){row, sample->entries[i].mass};
	}
	SskSort(cells.order, cells.count, sizeof(SskDealEntry), CompareHeavier, NULL);
	return cells;
}

static void
DealBase(const Cells *cells, uint16_t *deal)
{
	SskDealState state = {0};
	void *memory = SskAllocZero(sizeof(*state.rows) * cells->rows + SSK_CACHE_LINE);

	state.rows = SskAlignUp(memory);
	for (int pass = 0; pass < BASE_PASSES; pass++)
		for (int32_t i = 0; i < cells->count; i++)
		{
			int32_t cell = cells->order[i].index;
			int32_t start = cells->starts[cell];
			int held = deal[cell] % SSK_DEAL_BASE;

			SskCheckInterrupts();
			deal[cell] +=
				SSK_DISPATCH(SskDealPlace)(&state, cells->entries + start,
										   cells->starts[cell + 1] - start, pass > 0 ? held : -1) -
				held;
		}
	SskFree(memory);
}

/* A row's masses and their roots in the two halves of a bucket. */
typedef struct Halves
{
	float masses[2];
	float roots[2];
} Halves;

/* The same choice as SskDealPlace makes, between two buckets. */
static int
PlaceInHalf(Halves *rows, float root_sums[2], const SskDealEntry *entries, int32_t count)
{
	float rises[2] = {0, 0};
	int half;

	for (int32_t i = 0; i < count; i++)
		for (half = 0; half < 2; half++)
			rises[half] += sqrtf(rows[entries[i].index].masses[half] + entries[i].mass) -
						   rows[entries[i].index].roots[half];
	half = rises[1] * (2 * root_sums[1] + rises[1]) < rises[0] * (2 * root_sums[0] + rises[0]);
	for (int32_t i = 0; i < count; i++)
	{
		Halves *row = &rows[entries[i].index];

		row->masses[half] += entries[i].mass;
		row->roots[half] = sqrtf(row->masses[half]);
	}
	root_sums[half] += rises[half];
	return half;
}

/* Sets the bit `width` of each cell's bucket. */
static void
Halve(const Cells *cells, int width, uint16_t *deal)
{
	Halves *rows = SSK_NEW(Halves, cells->rows);
	int32_t *firsts = SSK_NEW_ZERO(int32_t, width); /* lists of places in the order, from 1 */
	int32_t *nexts = SSK_NEW(int32_t, cells->count);

	for (int32_t i = cells->count - 1; i >= 0; i--)
	{
		int bucket = deal[cells->order[i].index] & (width - 1);

		nexts[i] = firsts[bucket];
		firsts[bucket] = i + 1;
	}
	for (int bucket = 0; bucket < width; bucket++)
	{
		float root_sums[2] = {0, 0};

		SskCheckInterrupts();
		memset(rows, 0, sizeof(Halves) * cells->rows);
		for (int32_t place = firsts[bucket]; place > 0; place = nexts[place - 1])
		{
			int32_t cell = cells->order[place - 1].index;
			int32_t start = cells->starts[cell];
			int half = PlaceInHalf(rows, root_sums, cells->entries + start,
								   cells->starts[cell + 1] - start);

			deal[cell] = (uint16_t) ((deal[cell] & ~width) | (half * width));
		}
	}
	SskFree(rows);
	SskFree(firsts);
	SskFree(nexts);
}

uint16_t *
SskDealLearn(SskDealSample *sample, int width)
{
	Cells cells = Transpose(sample);
	uint16_t *deal = SSK_NEW(uint16_t, SSK_CELLS);

	SskFree(sample->entries);
	SskFree(sample->row_ends);
	*sample = (SskDealSample){0};

	for (int32_t cell = 0; cell < SSK_CELLS; cell++)
		deal[cell] = (uint16_t) cell;
	DealBase(&cells, deal);
	for (int buckets = SSK_DEAL_BASE; buckets < SSK_MIN(width, MAX_LEARNT_WIDTH); buckets *= 2)
		Halve(&cells, buckets, deal);

	SskFree(cells.starts);
	SskFree(cells.entries);
	SskFree(cells.order);
	return deal;
}
