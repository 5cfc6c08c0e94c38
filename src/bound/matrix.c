#include "bound/matrix.h"

#include <math.h>

#include "base/costs.h"
#include "gram/gram.h"
#include "kernel/vector.h"

/* Rows are prepared again for each panel, which takes about this much for an entry. */
#define PANEL_ENTRY_BYTES 64

/* With less free memory, a panel's fixed needs might not be met. */
#define LEAST_MEMORY (4 << 20)

/* Ten times a matrix's relative error, and more than underflow can take from a cell. */
#define ROUNDING 1e-8
#define UNDERFLOW 1e-200

/* Under this mean longness, the long view lowers the bounds too little to pay. */
#define LEAST_LONGNESS 0.1

static double
RowsThatFit(int32_t columns)
{
	return floor((double) SskMemoryAvailable() * SSK_GRAM_BATCH_SHARE / sizeof(double) / columns);
}

static double
ViewCost(const SskKernel *view, SskText row, int32_t rows, SskText column, int32_t columns)
{
	double memory = (double) SskMemoryAvailable();
	SskPart longest = SskKernelLongestPart(view);
	bool cached = longest.n <= 3 && !SskPartHasLongTail(&longest); /* few features, recurring */
	double row_entries;
	double column_entries;
	double entries;

	if (!SskKernelHasVectors(view) || memory < LEAST_MEMORY)
		return INFINITY;
	row_entries = SskVectorBound(view, row);
	column_entries = SskVectorBound(view, column);
	entries = row_entries * rows * ceil(column_entries * columns * PANEL_ENTRY_BYTES / memory) +
			  column_entries * columns * ceil(rows / RowsThatFit(columns));
	return SSK_COST_MATRIX + entries * (cached ? SSK_COST_CACHED_ENTRY : SSK_COST_TILE_ENTRY) +
		   (SSK_COST_CELL + SSK_COST_CELL_ENTRY * column_entries) * rows * columns;
}

double
SskMatrixBoundsCost(const SskKernel *kernel, SskText row, int32_t rows, SskText column,
					int32_t columns)
{
	double longness = fmax(SskLongness(kernel, row), SskLongness(kernel, column));
	double cost = 0;

	for (SskView which = longness < 1 ? SSK_VIEW_MAIN : SSK_VIEW_LONG;
		 which <= (longness < LEAST_LONGNESS ? SSK_VIEW_MAIN : SSK_VIEW_LONG); which++)
	{
		SskKernel view = SskKernelView(kernel, which);

		cost += ViewCost(&view, row, rows, column, columns);
	}
	return cost;
}

/* If not, a cell of 0 proves that the similarity is 0. */
static bool
MayUnderflow(const SskKernel *kernel)
{
	SskPart part = SskKernelLongestPart(kernel);

	return SskPartHasLongTail(&part) || pow(part.lambda, 2.0 * (part.n + part.gap)) < UNDERFLOW;
}

/* The texts of the rows or of the columns. */
typedef struct Axis
{
	const SskText *texts;
	int32_t count;
	double *longness;
	double mean_longness;
	bool all_long;
} Axis;

static Axis
MakeAxis(const SskKernel *kernel, const SskText *texts, int32_t count)
{
	Axis axis = {texts, count, SSK_NEW(double, count), 0, true};

	for (int32_t i = 0; i < count; i++)
	{
		axis.longness[i] = SskLongness(kernel, texts[i]);
		axis.mean_longness += axis.longness[i] / count;
		axis.all_long &= axis.longness[i] == 1;
	}
	return axis;
}

static double *
ViewBounds(const SskKernel *kernel, SskView which, Axis rows, Axis columns)
{
	SskKernel view = SskKernelView(kernel, which);
	size_t cells = (size_t) rows.count * columns.count;
	double lost = MayUnderflow(&view) ? UNDERFLOW : 0;
	double *bounds = SSK_NEW(double, cells);
	SskGram *gram;

	/* The rows are asked about only to learn that the vector of each fits in memory. */
	if (!SskGramUsesVectors(&view, rows.texts, rows.count, 0, 1) ||
		!SskGramUsesVectors(&view, columns.texts, columns.count, rows.count + columns.count,
							(double) cells))
	{
		SskFree(bounds);
		return NULL;
	}
	gram = SskGramCreate(&view, columns.texts, columns.count, rows.count);
	SskGramRows(gram, rows.texts, rows.count, SskMatrixOf(bounds, columns.count));
	SskGramFree(gram);
	for (size_t cell = 0; cell < cells; cell++)
		bounds[cell] = bounds[cell] * (1 + ROUNDING) + lost;
	return bounds;
}

static void
MixInLongView(double *bounds, const SskKernel *kernel, Axis rows, Axis columns)
{
	double *long_bounds = ViewBounds(kernel, SSK_VIEW_LONG, rows, columns);
	size_t cell = 0;

	for (int32_t i = 0; long_bounds != NULL && i < rows.count; i++)
		for (int32_t j = 0; j < columns.count; j++, cell++)
			bounds[cell] = SskMix(bounds[cell], long_bounds[cell],
								  SSK_MAX(rows.longness[i], columns.longness[j]));
	SskFree(long_bounds);
}

double *
SskMatrixBounds(const SskKernel *kernel, const SskText *row_texts, int32_t *row_count,
				const SskText *column_texts, int32_t column_count)
{
	int matrices = SskKernelIsBilinear(kernel) ? 1 : SSK_VIEWS;
	int32_t count = (int32_t) fmin(*row_count, RowsThatFit(column_count * matrices));
	Axis rows;
	Axis columns;
	bool all_long;
	double *bounds;

	if (count == 0 || SskMemoryAvailable() < LEAST_MEMORY)
		return NULL;
	rows = MakeAxis(kernel, row_texts, count);
	columns = MakeAxis(kernel, column_texts, column_count);
	all_long = rows.all_long || columns.all_long;
	bounds = ViewBounds(kernel, all_long ? SSK_VIEW_LONG : SSK_VIEW_MAIN, rows, columns);
	if (bounds != NULL && !all_long &&
		fmax(rows.mean_longness, columns.mean_longness) >= LEAST_LONGNESS)
		MixInLongView(bounds, kernel, rows, columns);
	SskFree(rows.longness);
	SskFree(columns.longness);
	*row_count = count;
	return bounds;
}
