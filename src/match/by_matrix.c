#include "match/by_matrix.h"

#include <math.h>

#include "bound/matrix.h"

/* A matrix needs this many pairs for each text, and a lead of this many in a sample of them. */
#define LEAST_PAIRS_PER_TEXT 1.5
#define DECISIVE_LEAD 3

/* A row's highest bounds are tried first, up to this many, to raise what it needs of the rest. */
#define MOST_TRIED_FIRST 32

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
	const SskKernel *kernel = &matcher->prepared[0]->kernel;
	double cost; /* in verifications */

	if (share * open_rows * width < LEAST_PAIRS_PER_TEXT * (open_rows + width))
		return false;
	cost = SskMatrixBoundsCost(kernel, row, open_rows, column, width) /
		   SskSimilarityCost(kernel, row.length, column.length);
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
		bounds =
			SskMatrixBounds(&matcher->prepared[0]->kernel, texts + width, &count, texts, width);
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
