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

static double
RowsThatFit(int32_t columns)
{
	return floor((double) SskMemoryAvailable() * SSK_GRAM_BATCH_SHARE / sizeof(double) / columns);
}

double
SskMatrixBoundsCost(const SskKernel *view, SskText row, int32_t rows, SskText column,
					int32_t columns)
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

/* If not, a cell of 0 proves that the similarity is 0. */
static bool
MayUnderflow(const SskKernel *kernel)
{
	SskPart part = SskKernelLongestPart(kernel);

	return SskPartHasLongTail(&part) || pow(part.lambda, 2.0 * (part.n + part.gap)) < UNDERFLOW;
}

double *
SskMatrixBounds(const SskKernel *view, const SskText *row_texts, int32_t *rows,
				const SskText *column_texts, int32_t columns)
{
	int32_t count = (int32_t) fmin(*rows, RowsThatFit(columns));
	size_t cells = (size_t) count * columns;
	double lost = MayUnderflow(view) ? UNDERFLOW : 0;
	double *bounds;
	SskGram *gram;

	if (count == 0 || SskMemoryAvailable() < LEAST_MEMORY)
		return NULL;
	bounds = SSK_NEW(double, cells);

	/* The rows are asked about only to learn that the vector of each fits in memory. */
	if (!SskGramUsesVectors(view, row_texts, count, 0, 1) ||
		!SskGramUsesVectors(view, column_texts, columns, count + columns, (double) cells))
	{
		SskFree(bounds);
		return NULL;
	}
	gram = SskGramCreate(view, column_texts, columns, count);
	SskGramRows(gram, row_texts, count, (SskMatrix){bounds, columns, 1});
	SskGramFree(gram);
	for (size_t cell = 0; cell < cells; cell++)
		bounds[cell] = bounds[cell] * (1 + ROUNDING) + lost;
	*rows = count;
	return bounds;
}
