/*
 * Under lp, columns hold left vectors and rows right ones. The kernel is
 * symmetric, and the time depends mostly on the columns, so they get the sparser.
 */
#include "gram/panel.h"

#include "base/simd.h"
#include "base/sort.h"

#include <math.h>

/* A feature is common if this share of the rows and this many columns have it. */
#define COMMON_SHARE 0.04
#define COMMON_COLUMNS 8

/* A block ends when the mean column has this many entries in it, or at this many features. */
#define BLOCK_ENTRIES 24
#define BLOCK_FEATURES 384

/*
 * Memory for a vector's entry, a feature, one of its slots, and a number for
 * each row of a batch.
 */
#define BYTES_PER_ENTRY 12.0
#define BYTES_PER_FEATURE 72.0
#define BYTES_PER_SLOT 32.0
#define BYTES_PER_BATCH ((double) SSK_PANEL_BATCH * sizeof(double))

#define END_OF_LIST INT32_MAX
#define LISTS_PER_BATCH 256
#define LISTS_AHEAD 6
#define INDEXES_PER_CHECK (1 << 20)
#define TRANSPOSED_COLUMNS 32

typedef struct Stored
{
	int32_t count;
	int32_t *indexes;
	double *values;
} Stored;

typedef struct Vectors
{
	Stored *items;
	SskArena arena;
} Vectors;

struct SskPanel
{
	SskPrepared *scratch;
	SskVector vector;
	SskVocabulary vocabulary;
	int32_t count;
	Vectors own_rows; /* if square: the left vectors */

	/* By index: where its list starts, or -1 - its rank among the common features. */
	int64_t *places;
	int32_t *listed_columns; /* ascending; each list ends with END_OF_LIST */
	double *listed_values;

	int32_t common_count;
	int32_t block_count;
	int32_t *block_firsts; /* the rank of each block's first feature */
	int64_t *block_starts; /* [block][column] */
	uint16_t *block_features;
	double *block_values;

	void *batch_memory;
	double *common_rows; /* [rank][row], from rank -1 */
	double *common_sums; /* [column][row] */
	double *products;	 /* [row][column] */
};

static Stored
Store(SskArena *arena, const SskVector *vector)
{
	size_t count = (size_t) vector->count;

	return (Stored){vector->count,
					memcpy(SskArenaAlloc(arena, count * sizeof(int32_t)), vector->indexes,
						   count * sizeof(int32_t)),
					memcpy(SskArenaAlloc(arena, count * sizeof(double)), vector->values,
						   count * sizeof(double))};
}

static void
FreeVectors(Vectors *vectors)
{
	SskFree(vectors->items);
	SskArenaFree(&vectors->arena);
}

static double
VocabularyBytes(const SskPanel *panel)
{
	return panel->vocabulary.count *
		   (BYTES_PER_FEATURE + BYTES_PER_SLOT * SskKernelSlots(&panel->scratch->kernel));
}

/* Returns the memory that is left. */
static double
Vectorize(SskPanel *panel, const SskText *texts, int32_t count, Vectors *columns, double bytes)
{
	double left = bytes;
	double entry_bytes = 0;

	for (; panel->count < count && (panel->count == 0 || left > bytes / 8); panel->count++)
	{
		SskCheckInterrupts();
		SskReportProgress("preparing texts",
						  fmax((double) panel->count / count, 1 - left / fmax(bytes, 1)), 1);
		SskPrepare(panel->scratch, texts[panel->count]);
		SskVectorizeAdding(panel->scratch, SSK_LEFT, &panel->vocabulary, &panel->vector);
		columns->items[panel->count] = Store(&columns->arena, &panel->vector);
		entry_bytes += 2 * (panel->vector.count * BYTES_PER_ENTRY + BYTES_PER_BATCH);
		left = bytes - entry_bytes - VocabularyBytes(panel);
	}
	return left;
}

static int32_t *
CountUses(const Vectors *vectors, int32_t count, size_t indexes)
{
	int32_t *uses = SSK_NEW_ZERO(int32_t, indexes);

	for (int32_t i = 0; i < count; i++)
	{
		const Stored vector = vectors->items[i];

		SskCheckInterrupts();
		for (int32_t k = 0; k < vector.count; k++)
			uses[vector.indexes[k]]++;
	}
	return uses;
}

static int
CompareUses(const void *a, const void *b, void *uses)
{
	return ((const int32_t *) uses)[*(const int32_t *) b] -
		   ((const int32_t *) uses)[*(const int32_t *) a];
}

/* About how many right vectors have an index: under lp, those with any slot that it may meet. */
static int32_t
RowUses(const int32_t *column_uses, size_t index, size_t slots)
{
	size_t slot = slots == 1 ? 0 : index % slots;
	int32_t most = 0;

	for (size_t other = 0; other < slots - slot; other++)
		most = SSK_MAX(most, column_uses[index - slot + other]);
	return most;
}

/* Makes room for the lists, setting each one's place to its end. Returns the other indexes. */
static int32_t *
PlaceLists(SskPanel *panel, const int32_t *column_uses, size_t indexes, double spare_bytes)
{
	int32_t *common = SSK_NEW(int32_t, indexes);
	double least_rows = COMMON_SHARE * panel->count;
	size_t slots = (size_t) SskKernelSlots(&panel->scratch->kernel);
	int64_t listed = 1; /* the first list is the empty one */

	for (size_t index = 0; index < indexes; index++)
	{
		if (index % INDEXES_PER_CHECK == 0)
			SskCheckInterrupts();
		panel->places[index] = 0;
		if (column_uses[index] >= COMMON_COLUMNS &&
			RowUses(column_uses, index, slots) >= least_rows &&
			panel->common_count * BYTES_PER_BATCH < spare_bytes)
			common[panel->common_count++] = (int32_t) index;
		else if (column_uses[index] > 0)
		{
			listed += column_uses[index];
			panel->places[index] = listed++;
		}
	}
	panel->listed_columns = SSK_NEW(int32_t, listed);
	panel->listed_values = SSK_NEW(double, listed);
	for (size_t index = 0; index < indexes; index++)
		panel->listed_columns[panel->places[index]] = END_OF_LIST;
	panel->listed_columns[0] = END_OF_LIST;
	return common;
}

/*
 * Ranks the common features, commonest first so that the first blocks fit the
 * fastest cache, and makes room for their entries. Returns each rank's block.
 */
static int32_t *
PlaceBlocks(SskPanel *panel, int32_t *common, int32_t *column_uses)
{
	int32_t *blocks = SSK_NEW(int32_t, panel->common_count);
	int64_t entries = 0;
	int64_t block_start = 0;

	SskSort(common, (size_t) panel->common_count, sizeof(int32_t), CompareUses, column_uses);
	panel->block_firsts = SSK_NEW(int32_t, panel->common_count);
	for (int32_t rank = 0; rank < panel->common_count; rank++)
	{
		if (rank == 0 || entries - block_start >= (int64_t) BLOCK_ENTRIES * panel->count ||
			rank - panel->block_firsts[panel->block_count - 1] == BLOCK_FEATURES)
		{
			panel->block_firsts[panel->block_count++] = rank;
			block_start = entries;
		}
		blocks[rank] = panel->block_count - 1;
		panel->places[common[rank]] = -1 - rank;
		entries += column_uses[common[rank]];
	}
	panel->block_features = SSK_NEW(uint16_t, entries);
	panel->block_values = SSK_NEW(double, entries);

	/* Like the lists, blocks are filled from the end. */
	panel->block_starts = SSK_NEW_ZERO(int64_t, (size_t) panel->block_count * panel->count + 1);
	for (int32_t rank = panel->common_count - 1; rank >= 0; entries -= column_uses[common[rank--]])
		if (rank == panel->common_count - 1 || blocks[rank] != blocks[rank + 1])
			panel->block_starts[(size_t) (blocks[rank] + 1) * panel->count] = entries;
	return blocks;
}

static void
Fill(SskPanel *panel, const Vectors *columns, const int32_t *blocks)
{
	int64_t *ends = SSK_NEW(int64_t, panel->block_count);
	size_t count = (size_t) panel->count;

	for (int32_t block = 0; block < panel->block_count; block++)
		ends[block] = panel->block_starts[(block + 1) * count];
	for (int32_t column = panel->count - 1; column >= 0; column--)
	{
		const Stored vector = columns->items[column];

		SskCheckInterrupts();
		for (int32_t k = 0; k < vector.count; k++)
		{
			int64_t *place = &panel->places[vector.indexes[k]];

			if (*place < 0)
			{
				int32_t rank = (int32_t) (-1 - *place);
				int64_t at = --ends[blocks[rank]];

				panel->block_features[at] = (uint16_t) (rank - panel->block_firsts[blocks[rank]]);
				panel->block_values[at] = vector.values[k];
			}
			else
			{
				int64_t at = --*place;

				panel->listed_columns[at] = column;
				panel->listed_values[at] = vector.values[k];
			}
		}
		for (int32_t block = 0; block < panel->block_count; block++)
			panel->block_starts[block * count + column] = ends[block];
	}
	SskFree(ends);
}

static void
Arrange(SskPanel *panel, const Vectors *columns, double spare_bytes)
{
	size_t indexes = (size_t) panel->vocabulary.count * SskKernelSlots(&panel->scratch->kernel);
	int32_t *column_uses = CountUses(columns, panel->count, indexes);

	int32_t *common;
	int32_t *blocks;

	panel->places = SSK_NEW(int64_t, indexes);
	common = PlaceLists(panel, column_uses, indexes, spare_bytes);
	blocks = PlaceBlocks(panel, common, column_uses);
	Fill(panel, columns, blocks);
	SskFree(blocks);
	SskFree(common);

	SskFree(column_uses);
}

SskPanel *
SskPanelCreate(SskPrepared *scratch, const SskText *texts, int32_t *count, bool square,
			   double bytes)
{
	SskPanel *panel = SSK_NEW_ZERO(SskPanel, 1);
	Vectors columns = {.items = SSK_NEW(Stored, *count)};

	panel->scratch = scratch;
	Arrange(panel, &columns, Vectorize(panel, texts, *count, &columns, bytes));
	*count = panel->count;

	/* A range of lp has right vectors that its left ones do not tell. */
	if (square && (scratch->part_count == 1 || SskKernelSlots(&scratch->kernel) == 1))
		panel->own_rows = columns;
	else
		FreeVectors(&columns);

	panel->batch_memory = SskAlloc((2 * (size_t) panel->count + panel->common_count + 1) *
									   SSK_PANEL_BATCH * sizeof(double) +
								   SSK_CACHE_LINE);
	panel->common_rows = (double *) SskAlignUp(panel->batch_memory) + SSK_PANEL_BATCH;
	panel->common_sums = panel->common_rows + (size_t) panel->common_count * SSK_PANEL_BATCH;
	panel->products = panel->common_sums + (size_t) panel->count * SSK_PANEL_BATCH;
	return panel;
}

/* Lists lie all over memory, so they are looked up a batch at a time and fetched ahead. */
static void
AddLists(const SskPanel *panel, const int64_t *places, const double *factors, int32_t count,
		 int32_t last_column, double *restrict products)
{
	for (int32_t k = 0; k < count; k++)
	{
		const int32_t *column = panel->listed_columns + places[k];
		const double *value = panel->listed_values + places[k];
		int64_t ahead = places[SSK_MIN(k + LISTS_AHEAD, count - 1)];
		double factor = factors[k];

		__builtin_prefetch(panel->listed_columns + ahead);
		__builtin_prefetch(panel->listed_values + ahead);
		__builtin_prefetch(panel->listed_values + ahead + SSK_CACHE_LINE / sizeof(double));
		for (; *column <= last_column; column++, value++)
			products[*column] += factor * *value;
	}
}

/* Adds a row's listed features to its products, and sets its common ones aside. */
static void
Scatter(const SskPanel *panel, Stored vector, int32_t last_column, double *products, double *common)
{
	int64_t places[LISTS_PER_BATCH];
	double factors[LISTS_PER_BATCH];

	for (int32_t first = 0; first < vector.count; first += LISTS_PER_BATCH)
	{
		int32_t end = SSK_MIN(first + LISTS_PER_BATCH, vector.count);
		int32_t count = 0;

		/* On its own, so that its cache misses overlap. */
		for (int32_t k = first; k < end; k++)
			places[k - first] = panel->places[vector.indexes[k]];
		for (int32_t k = first; k < end; k++)
		{
			int64_t place = places[k - first];

			/* Listed features write to a spare row, which saves a branch. */
			common[(-1 - (place & -(int64_t) (place < 0))) * SSK_PANEL_BATCH] = factors[count] =
				vector.values[k];
			places[count] = place;
			count += place > 0;
		}
		AddLists(panel, places, factors, count, last_column, products);
		SskCheckInterrupts();
	}
}

/* Zeroes what SskMultiplyBlock reads for that many rows: with very few, only their first vector. */
static void
ZeroLanes(double *batches, int32_t count, int32_t rows)
{
	if (rows > SSK_DOUBLE_LANES)
		SskZero(batches, (size_t) count * SSK_PANEL_BATCH * sizeof(double));
	else
		for (size_t i = 0; i < (size_t) count; i++)
			memset(batches + i * SSK_PANEL_BATCH, 0, SSK_CACHE_LINE);
}

static void
AddCommon(const SskPanel *panel, int32_t rows, int32_t columns)
{
	ZeroLanes(panel->common_sums, columns, rows);
	for (int32_t b = 0; b < panel->block_count; b++)
	{
		SskBlock block = {panel->block_starts + (size_t) b * panel->count, panel->block_features,
						  panel->block_values};

		SSK_DISPATCH(SskMultiplyBlock)
		(panel->common_sums, block, columns,
		 panel->common_rows + (size_t) panel->block_firsts[b] * SSK_PANEL_BATCH, rows);
	}
	for (int32_t first = 0; first < columns; first += TRANSPOSED_COLUMNS)
	{
		for (int32_t row = 0; row < rows; row++)
			for (int32_t column = first; column < SSK_MIN(first + TRANSPOSED_COLUMNS, columns);
				 column++)
				panel->products[(size_t) row * columns + column] +=
					panel->common_sums[(size_t) column * SSK_PANEL_BATCH + row];
		SskCheckInterrupts();
	}
}

static Stored
RightVector(SskPanel *panel, SskText text, int32_t own)
{
	SskVector *vector = &panel->vector;

	if (own >= 0 && panel->own_rows.items != NULL)
	{
		Stored left = panel->own_rows.items[own];
		int slots = SskPartSlots(&panel->scratch->parts[0].part);

		if (slots == 1)
			return left;
		SskVectorRightOfLeft(vector, left.indexes, left.values, left.count, slots);
	}
	else
	{
		SskPrepare(panel->scratch, text);
		SskVectorizeKnown(panel->scratch, SSK_RIGHT, &panel->vocabulary, vector);
	}
	return (Stored){vector->count, vector->indexes, vector->values};
}

const double *
SskPanelMultiply(SskPanel *panel, const SskText *rows, int32_t count, int32_t own, size_t *stride)
{
	int32_t columns = own < 0 ? panel->count : own + count;

	*stride = (size_t) columns;
	ZeroLanes(panel->common_rows, panel->common_count, count);
	for (int32_t i = 0; i < count; i++)
	{
		double *products = panel->products + i * *stride;
		Stored vector = RightVector(panel, rows[i], own < 0 ? -1 : own + i);

		SskZero(products, *stride * sizeof(double));
		Scatter(panel, vector, own < 0 ? columns - 1 : own + i, products, panel->common_rows + i);
	}
	if (panel->block_count > 0)
		AddCommon(panel, count, columns);
	return panel->products;
}

void
SskPanelFree(SskPanel *panel)
{
	SskVectorFree(&panel->vector);
	SskVocabularyFree(&panel->vocabulary);
	FreeVectors(&panel->own_rows);
	SskFree(panel->places);
	SskFree(panel->listed_columns);
	SskFree(panel->listed_values);
	SskFree(panel->block_firsts);
	SskFree(panel->block_starts);
	SskFree(panel->block_features);
	SskFree(panel->block_values);
	SskFree(panel->batch_memory);
	SskFree(panel);
}
