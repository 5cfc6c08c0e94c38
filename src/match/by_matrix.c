#include "match/by_matrix.h"

#include <math.h>

#include "gram/gram.h"
#include "kernel/vector.h"

/* Nanoseconds for a matrix, for an entry of a vector, for a cell, and for a cell's each entry. */
#define FIXED_COST 2e4
#define CACHED_ENTRY_COST 15
#define SCATTERED_ENTRY_COST 40
#define CELL_COST 6
#define PRODUCT_COST 0.06

/* Rows are prepared again for each panel, which takes about this much for an entry. */
#define PANEL_ENTRY_BYTES 64

/* With less free memory, a panel's fixed needs might not be met. */
#define LEAST_MEMORY (4 << 20)

/* Ten times a matrix's relative error, and more than underflow can take from a cell. */
#define ROUNDING 1e-8
#define UNDERFLOW 1e-200

/* A matrix needs this many pairs for each text, and a lead of this many in a sample of them. */
#define LEAST_PAIRS_PER_TEXT 1.5
#define DECISIVE_LEAD 3

/* A row's highest bounds are tried first, up to this many, to raise what it needs of the rest. */
#define MOST_TRIED_FIRST 32

/* A bilinear kernel that is never below the matcher's, for the tiles at hand. */
static SskKernel
BoundingKernel(const SskMatcher *matcher)
{
	const SskKernel *kernel = &matcher->prepared[0]->kernel;
	bool either_long = matcher->left->is_long || matcher->right->is_long;
	SskKernel bounding;
	SskPart part;

	if (kernel->kind != SSK_KIND_AUTO)
		return *kernel;
	part = SskKernelPart(kernel, either_long ? SSK_AUTO_NGRAM : SSK_AUTO_SPAN);
	bounding = SskKernelDefault(either_long ? SSK_KIND_NGRAM : SSK_KIND_SPAN);
	bounding.n_min = bounding.n_max = part.n;
	bounding.binary = part.binary;
	return bounding;
}

static double
RowsThatFit(int32_t columns)
{
	return floor((double) SskMemoryAvailable() * SSK_GRAM_BATCH_SHARE / sizeof(double) / columns);
}

/* Roughly the nanoseconds for that many rows and columns like these; INFINITY if out of reach. */
static double
BoundsCost(const SskKernel *bounding, SskText row, int32_t rows, SskText column, int32_t columns)
{
	double memory = (double) SskMemoryAvailable();
	bool cached =
		bounding->n_max <= 3 && bounding->kind != SSK_KIND_SSK; /* few features, recurring */
	double row_entries;
	double column_entries;
	double entries;

	if (!SskKernelHasVectors(bounding) || memory < LEAST_MEMORY)
		return INFINITY;
	row_entries = SskVectorBound(bounding, row);
	column_entries = SskVectorBound(bounding, column);
	entries = row_entries * rows * ceil(column_entries * columns * PANEL_ENTRY_BYTES / memory) +
			  column_entries * columns * ceil(rows / RowsThatFit(columns));
	return FIXED_COST + entries * (cached ? CACHED_ENTRY_COST : SCATTERED_ENTRY_COST) +
		   (CELL_COST + PRODUCT_COST * column_entries) * rows * columns;
}

/* If not, a cell of 0 proves that the similarity is 0. */
static bool
MayUnderflow(const SskKernel *kernel)
{
	SskPart part = SskKernelPart(kernel, SskKernelPartCount(kernel) - 1);

	return part.form == SSK_FORM_FULL || pow(part.lambda, 2.0 * (part.n + part.gap)) < UNDERFLOW;
}

/*
 * Returns new bounds, row after row, for as many rows as fit in memory; *rows
 * becomes that number. Returns NULL if they cannot be had cheaply after all.
 */
static double *
MakeBounds(const SskKernel *bounding, const SskText *row_texts, int32_t *rows,
		   const SskText *column_texts, int32_t columns)
{
	int32_t count = (int32_t) fmin(*rows, RowsThatFit(columns));
	size_t cells = (size_t) count * columns;
	double lost = MayUnderflow(bounding) ? UNDERFLOW : 0;
	double *bounds;
	SskGram *gram;

	if (count == 0 || SskMemoryAvailable() < LEAST_MEMORY)
		return NULL;
	bounds = SSK_NEW(double, cells);

	/* The rows are asked about only to learn that the vector of each fits in memory. */
	if (!SskGramUsesVectors(bounding, row_texts, count, 0, 1) ||
		!SskGramUsesVectors(bounding, column_texts, columns, count + columns, (double) cells))
	{
		SskFree(bounds);
		return NULL;
	}
	gram = SskGramCreate(bounding, column_texts, columns, count);
	SskGramRows(gram, row_texts, count, (SskMatrix){bounds, columns, 1});
	SskGramFree(gram);
	for (size_t cell = 0; cell < cells; cell++)
		bounds[cell] = bounds[cell] * (1 + ROUNDING) + lost;
	*rows = count;
	return bounds;
}

/* Whether the tiles at hand can fill a row's `top`, so that most of its matches are of no use. */
static bool
CutsMatches(const SskGoal *goal, SskRange columns)
{
	return goal->kind == SSK_GOAL_BEST && goal->top < columns.end - columns.first;
}

/* Whether more than that share of the pairs would be verified in vain, going by a sample. */
static bool
WastesMore(SskMatcher *matcher, SskRange rows, SskRange columns, double share)
{
	uint64_t height = rows.end - rows.first;
	uint64_t width = columns.end - columns.first;
	double lead = 0;

	for (uint32_t k = 1; k <= height * width / 4 && fabs(lead) < DECISIVE_LEAD; k++)
	{
		/* Multiples of two irrational fractions cover a rectangle evenly. */
		int32_t i = rows.first + (int32_t) ((k * 0xC13FA9A9U) * height >> 32);
		int32_t j = columns.first + (int32_t) ((k * 0x91E10DA5U) * width >> 32);

		lead -= share;
		if (SskMayMatch(matcher, i, j) &&
			!SskPairSettled(matcher->collector, &matcher->left->tile, i, &matcher->right->tile,
							j) &&
			(CutsMatches(&matcher->collector->goal, columns) ||
			 SskEntrySimilarity(matcher, i, j) < matcher->left->thresholds.needs[i]))
			lead++;
	}
	return lead > 0;
}

bool
SskMatrixPays(SskMatcher *matcher, SskRange rows, int32_t open_rows, SskRange columns)
{
	const SskGoal *goal = &matcher->collector->goal;
	int32_t width = columns.end - columns.first;
	double share = matcher->left == matcher->right ? 0.5 : 1;
	SskText row = SskTileText(&matcher->left->tile, (rows.first + rows.end) / 2);
	SskText column = SskTileText(&matcher->right->tile, (columns.first + columns.end) / 2);
	SskKernel bounding;
	double cost; /* in verifications */

	if (share * open_rows * width < LEAST_PAIRS_PER_TEXT * (open_rows + width))
		return false;
	bounding = BoundingKernel(matcher);
	cost = BoundsCost(&bounding, row, open_rows, column, width) /
		   fmax(SskSimilarityCost(&matcher->prepared[0]->kernel, row.length, column.length),
				SskSimilarityCost(&bounding, row.length, column.length));
	if (CutsMatches(goal, columns))
		cost += (double) goal->top * open_rows;
	return cost < share * open_rows * width &&
		   WastesMore(matcher, rows, columns, cost / (share * (rows.end - rows.first) * width));
}

/* Uses up the bounds, which start at the first of the columns. */
static void
MatchRow(SskMatcher *matcher, int32_t i, SskRange columns, double *bounds)
{
	const SskGoal *goal = &matcher->collector->goal;
	const double *need = &matcher->left->thresholds.needs[i];
	int32_t first = matcher->left == matcher->right ? i + 1 - columns.first : 0;
	int32_t end = columns.end - columns.first;
	int32_t tries = CutsMatches(goal, columns) ? SSK_MIN(goal->top, MOST_TRIED_FIRST) : 0;

	for (; tries > 0; tries--)
	{
		int32_t best = -1;
		double highest = *need;

		for (int32_t j = first; j < end; j++)
			if (bounds[j] > highest)
				highest = bounds[best = j];
		if (best < 0)
			break;
		SskVerify(matcher, i, columns.first + best);
		bounds[best] = -1;
	}
	for (int32_t j = first; j < end; j++)
		if (bounds[j] >= *need && SskMayMatch(matcher, i, columns.first + j))
			SskVerify(matcher, i, columns.first + j);
	SskCollectorAdvance(matcher->collector, end - first);
}

int32_t
SskMatchByMatrix(SskMatcher *matcher, SskRange rows, SskRange columns)
{
	const double *needs = matcher->left->thresholds.needs;
	int32_t width = columns.end - columns.first;
	SskKernel bounding = BoundingKernel(matcher);
	SskText *texts = SSK_NEW(SskText, width + rows.end - rows.first);

	for (int32_t j = 0; j < width; j++)
		texts[j] = SskTileText(&matcher->right->tile, columns.first + j);
	while (rows.first < rows.end && !matcher->collector->stopped)
	{
		int32_t count = 0;
		double *bounds;

		for (int32_t i = rows.first; i < rows.end; i++)
			if (needs[i] < INFINITY)
				texts[width + count++] = SskTileText(&matcher->left->tile, i);
		bounds = MakeBounds(&bounding, texts + width, &count, texts, width);
		if (bounds == NULL)
			break;
		for (int32_t done = 0; done < count && !matcher->collector->stopped; rows.first++)
			if (needs[rows.first] < INFINITY)
				MatchRow(matcher, rows.first, columns, bounds + (size_t) width * done++);
			else
				SskCollectorAdvance(matcher->collector, width);
		SskFree(bounds);
	}
	SskFree(texts);
	return rows.first;
}
