/*
 * A matrix is computed from vectors, a panel of columns at a time, if the kernel
 * has them and they pay for themselves; otherwise pair by pair.
 */
#include "gram/gram.h"
#include "base/costs.h"
#include "base/pilot.h"
#include "features/alphabet.h"
#include "gram/panel.h"

#include <math.h>

#define TASK "computing kernel values"

/* With more possible features, a vocabulary outgrows the caches. */
#define CACHED_FEATURES 2e6

/* The characters looked at to judge the alphabet. */
#define ALPHABET_SAMPLE 2048

/* One text's vector, while it is made, takes up to this much for each entry. */
#define ENTRY_BYTES 160

/* A cell this near to 1 may be for equal texts, which must give exactly that. */
#define NEARLY_ONE (1 - 1e-9)

struct SskGram
{
	const SskText *columns;
	int32_t count;
	SskPrepared *row;
	SskPrepared *column;
	bool by_vectors;
	SskPanel *whole_panel; /* once built, if all columns fit in one */
	SskBigFloat *selves;   /* pair by pair: [column][part]; a negative fraction until known */
};

static double
EntryCost(const SskKernel *kernel, const SskText *texts, int32_t count)
{
	SskChar sample[ALPHABET_SAMPLE];
	int32_t length = 0;

	for (int32_t i = 0; i < count && length < ALPHABET_SAMPLE; i++)
		for (int32_t k = 0; k < texts[i].length && length < ALPHABET_SAMPLE; k++)
			sample[length++] = texts[i].chars[k];
	return pow(SskCountDistinct((SskText){sample, length}, length), kernel->n_max) <=
				   CACHED_FEATURES
			   ? SSK_COST_CACHED_ENTRY
			   : SSK_COST_UNCACHED_ENTRY;
}

bool
SskGramUsesVectors(const SskKernel *kernel, const SskText *texts, int32_t count, double vectors,
				   double cells)
{
	double entries = 0;
	double most_entries = 0;
	double pair_cost = 0;

	if (!SskKernelHasVectors(kernel) || count == 0)
		return false;
	for (int32_t i = 0; i < count; i++)
	{
		double bound = SskVectorBound(kernel, texts[i]);

		entries += bound;
		most_entries = fmax(most_entries, bound);
		pair_cost += SskSimilarityCost(kernel, texts[i].length, texts[(i + 1) % count].length);
		SskCheckInterrupts();
	}
	return most_entries * ENTRY_BYTES < (double) SskMemoryAvailable() * (1 - SSK_PANEL_SHARE) &&
		   entries * vectors * EntryCost(kernel, texts, count) <
			   pair_cost * cells * SskPilotScale();
}

static SskGram *
Create(const SskKernel *kernel, const SskText *columns, int32_t count, double rows, double cells)
{
	SskGram *gram = SSK_NEW_ZERO(SskGram, 1);

	gram->columns = columns;
	gram->count = count;
	gram->row = SskPreparedCreate(kernel);
	gram->column = SskPreparedCreate(kernel);
	gram->by_vectors = SskGramUsesVectors(kernel, columns, count, count + rows, cells);
	if (!gram->by_vectors)
	{
		size_t self_count = (size_t) count * gram->row->part_count;

		gram->selves = SSK_NEW(SskBigFloat, self_count);
		for (size_t i = 0; i < self_count; i++)
			gram->selves[i].fraction = -1;
	}
	return gram;
}

SskGram *
SskGramCreate(const SskKernel *kernel, const SskText *columns, int32_t count, double expected_rows)
{
	return Create(kernel, columns, count, expected_rows, expected_rows * count);
}

void
SskGramFree(SskGram *gram)
{
	if (gram->whole_panel != NULL)
		SskPanelFree(gram->whole_panel);
	SskPreparedFree(gram->row);
	SskPreparedFree(gram->column);
	SskFree(gram->selves);
	SskFree(gram);
}

SSK_INLINE double *
Cell(SskMatrix matrix, int32_t row, int32_t column)
{
	return matrix.cells + row * matrix.row_stride + column * matrix.column_stride;
}

SSK_INLINE double
Put(double *cell, double weight, double value)
{
	return *cell = weight == 0 ? value : *cell + weight * value;
}

static double
PairCell(SskGram *gram, int32_t column)
{
	SskPrepared *prepared = gram->column;
	SskBigFloat *selves = gram->selves + (size_t) column * prepared->part_count;
	double value;

	SskCheckInterrupts();
	SskPrepare(prepared, gram->columns[column]);
	for (int part = 0; part < prepared->part_count; part++)
		if (selves[part].fraction >= 0)
			SskPreparedSetSelf(prepared, part, selves[part]);
	value = SskSimilarity(gram->row, prepared);
	for (int part = 0; part < prepared->part_count; part++)
		if (prepared->parts[part].has_self)
			selves[part] = prepared->parts[part].self;
	return value;
}

static void
CopyRow(const SskGram *gram, SskText row, const double *products, int32_t first, int32_t count,
		double *cells, SskMatrix matrix)
{
	const SskKernel *kernel = &gram->row->kernel;
	double suspect = kernel->normalized ? NEARLY_ONE : INFINITY;

	for (int32_t j = 0; j < count; j++)
	{
		double value = products[j];

		if (__builtin_expect(value > suspect, 0) && ((value > 1 && !SskKernelMayPassOne(kernel)) ||
													 SskTextEqual(row, gram->columns[first + j])))
			value = 1;
		Put(&cells[j * matrix.column_stride], matrix.weight, value);
	}
}

/* Copies a block of rows to the other side of the diagonal, a few cache lines of each at a time. */
static void
Mirror(SskMatrix matrix, int32_t first_row, int32_t end_row, int32_t first_column,
	   int32_t end_column)
{
	for (int32_t column = first_column; column < end_column; column++)
	{
		for (int32_t row = SSK_MAX(first_row, column + 1); row < end_row; row++)
			*Cell(matrix, column, row) = *Cell(matrix, row, column);
		if (column % 64 == 0)
			SskCheckInterrupts();
	}
}

static SskPanel *
CreatePanel(SskGram *gram, int32_t first, int32_t *count, bool square)
{
	SskGrowth before = SskPilotStep(SSK_BY_TEXTS);
	SskPanel *panel;

	*count = gram->count - first;
	panel = SskPanelCreate(gram->column, gram->columns + first, count, square,
						   (double) SskMemoryAvailable() * SSK_PANEL_SHARE);
	SskPilotStep(before);
	return panel;
}

/*
 * Cells on or below the diagonal, in the columns before `column` and in `rows`
 * rows of the next `width`.
 */
static double
CellsDone(double total, double column, double width, double rows)
{
	double within = fmin(rows, width);

	return column * total - column * (column - 1) / 2 + within * (within + 1) / 2 +
		   (rows - within) * width;
}

static void
SquareByVectors(SskGram *gram, SskMatrix matrix)
{
	int32_t width;

	for (int32_t first = 0; first < gram->count; first += width)
	{
		SskPanel *panel = CreatePanel(gram, first, &width, true);
		int32_t end = first + width;
		int32_t batch;

		/* The time left is better told without the first panel's making. */
		if (first == 0)
			SskReportProgress(TASK, 0, 1);
		for (int32_t row = first; row < gram->count; row += batch)
		{
			size_t stride;
			const double *products;

			batch = SSK_MIN(SSK_PANEL_BATCH, (row < end ? end : gram->count) - row);
			products = SskPanelMultiply(panel, gram->columns + row, batch,
										row < end ? row - first : -1, &stride);
			for (int32_t i = row; i < row + batch; i++, products += stride)
				CopyRow(gram, gram->columns[i], products, first, SSK_MIN(i + 1, end) - first,
						Cell(matrix, i, first), matrix);
			Mirror(matrix, row, row + batch, first, SSK_MIN(row + batch, end));
			SskReportProgress(TASK, CellsDone(gram->count, first, width, row + batch - first),
							  CellsDone(gram->count, gram->count, 0, 0));
		}
		SskPanelFree(panel);
	}
}

void
SskGramSquare(const SskKernel *kernel, const SskText *texts, int32_t count, SskMatrix matrix)
{
	double cells = CellsDone(count, count, 0, 0);
	SskGram *gram = Create(kernel, texts, count, 0, cells);

	SskReportProgress(TASK, 0, cells);
	SskPilotHolds(sizeof(double) * (double) count * count);
	SskPilotStep(SSK_BY_PAIRS);
	if (gram->by_vectors)
		SquareByVectors(gram, matrix);
	else
		for (int32_t row = 0; row < count; row++)
		{
			SskPrepare(gram->row, texts[row]);
			for (int32_t column = 0; column <= row; column++)
				*Cell(matrix, column, row) =
					Put(Cell(matrix, row, column), matrix.weight, PairCell(gram, column));
			SskReportProgress(TASK, CellsDone(count, 0, count, row + 1), cells);
		}
	SskPilotStep(SSK_BY_TEXTS);
	SskGramFree(gram);
}

static void
RowsByPanel(const SskGram *gram, SskPanel *panel, int32_t first, int32_t width, const SskText *rows,
			int32_t count, SskMatrix matrix)
{
	for (int32_t row = 0; row < count; row += SSK_PANEL_BATCH)
	{
		int32_t batch = SSK_MIN(SSK_PANEL_BATCH, count - row);
		size_t stride;
		const double *products = SskPanelMultiply(panel, rows + row, batch, -1, &stride);

		for (int32_t i = row; i < row + batch; i++, products += stride)
			CopyRow(gram, rows[i], products, first, width, Cell(matrix, i, first), matrix);
	}
}

void
SskGramRows(SskGram *gram, const SskText *rows, int32_t count, SskMatrix matrix)
{
	int32_t width = gram->count;

	if (!gram->by_vectors)
	{
		for (int32_t row = 0; row < count; row++)
		{
			SskPrepare(gram->row, rows[row]);
			for (int32_t column = 0; column < gram->count; column++)
				Put(Cell(matrix, row, column), matrix.weight, PairCell(gram, column));
		}
		return;
	}
	for (int32_t first = 0; first < gram->count; first += width)
	{
		SskPanel *panel =
			gram->whole_panel != NULL ? gram->whole_panel : CreatePanel(gram, first, &width, false);

		if (width == gram->count)
			gram->whole_panel = panel;
		RowsByPanel(gram, panel, first, width, rows, count, matrix);
		if (width < gram->count)
			SskPanelFree(panel);
	}
}
