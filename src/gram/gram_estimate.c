/* Predicts SskGramSquare by timing its own steps on a sample, and scaling each as it grows. */
#include "base/clock.h"
#include "gram/gram.h"
#include "features/idf.h"
#include "gram/panel.h"

#include <math.h>

/* The sample's panel has a share of the texts, but enough for two batches and not very many
 * entries. */
#define SAMPLE_SHARE 0.1
#define LEAST_COLUMNS (2 * SSK_PANEL_BATCH)
#define MOST_COLUMNS (10 * SSK_PANEL_BATCH)
#define LEAST_PANEL_BYTES 1e8
#define PANEL_BYTES_PER_TEXT 1e5

#define PAIR_SECONDS 0.02
#define LEAST_PAIRS 8
#define EXCERPT_LENGTH 2000

/* Writing a cell and its mirror image; and the system's work for memory's first use. */
#define SECONDS_PER_CELL 4e-9
#define SECONDS_PER_FRESH_BYTE 2.5e-10

static double
MeanPairCost(const SskKernel *kernel, const SskText *texts, int32_t count)
{
	double cost = 0;

	for (int32_t i = 0; i < count; i++)
		cost += SskSimilarityCost(kernel, texts[i].length, texts[(i + 1) % count].length);
	return cost / count;
}

static SskText
Excerpt(SskText text)
{
	return (SskText){text.chars, SSK_MIN(text.length, EXCERPT_LENGTH)};
}

/* A few pairs tell how this machine compares with the cost model, which then speaks for the rest.
 */
static SskGramCost
ByPairs(const SskKernel *kernel, const SskText *sample, int32_t count, double total)
{
	SskKernel raw = *kernel;
	SskPrepared *a;
	SskPrepared *b;
	double modelled = 0;
	double start;

	/* A matrix needs each text's own value once, not for every pair. */
	raw.normalized = kernel->n_min == SSK_ALL_LENGTHS;
	a = SskPreparedCreate(&raw);
	b = SskPreparedCreate(&raw);
	start = SskClock();
	for (int32_t i = 0; i < count && (i < LEAST_PAIRS || SskClock() - start < PAIR_SECONDS); i++)
	{
		SskPrepare(a, Excerpt(sample[i]));
		SskPrepare(b, Excerpt(sample[(i + 1) % count]));
		SskPreparedSetSelf(a, 0, (SskBigFloat){1, 0});
		SskPreparedSetSelf(b, 0, (SskBigFloat){1, 0});
		SskSimilarity(a, b);
		modelled += SskSimilarityCost(kernel, a->text.length, b->text.length);
	}
	SskPreparedFree(a);
	SskPreparedFree(b);
	return (SskGramCost){(SskClock() - start) / modelled * MeanPairCost(kernel, sample, count) *
							 total * (total + 1) / 2,
						 total * SskKernelPartCount(kernel) * sizeof(SskBigFloat)};
}

static double
BatchSeconds(SskPanel *panel, const SskText *texts, int32_t own, int32_t rows)
{
	double best = INFINITY;
	size_t stride;

	for (int run = 0; run < 2; run++)
	{
		double start = SskClock();

		SskPanelMultiply(panel, texts + own, rows, own, &stride);
		best = fmin(best, SskClock() - start);
	}
	return best;
}

static double
TotalLength(const SskText *texts, int32_t count)
{
	double length = 1;

	for (int32_t i = 0; i < count; i++)
		length += texts[i].length;
	return length;
}

/* A batch takes time for each row and for each cell; the first and the last tell the two apart. */
static SskGramCost
ByVectors(const SskKernel *kernel, const SskText *sample, int32_t count, double total,
		  double memory)
{
	SskPrepared *scratch = SskPreparedCreate(kernel);
	int32_t width =
		(int32_t) fmin(count, fmin(fmax(total * SAMPLE_SHARE, LEAST_COLUMNS), MOST_COLUMNS));
	double start = SskClock();
	SskPanel *panel = SskPanelCreate(scratch, sample, &width, true,
									 fmin(fmax(LEAST_PANEL_BYTES, PANEL_BYTES_PER_TEXT * total),
										  (double) SskMemoryAvailable() / 2));
	double text_seconds = (SskClock() - start) / width;
	int32_t rows = SSK_MAX(1, SSK_MIN(SSK_PANEL_BATCH, width / 2));
	double narrow = BatchSeconds(panel, sample, 0, rows) / rows;
	double wide = BatchSeconds(panel, sample, width - rows, rows) / rows;
	double cell_seconds = fmax(wide - narrow, wide / 4) / SSK_MAX(width - rows, 1);

	/* The whole sample knows the mean length better than the panel does. */
	double longer = TotalLength(sample, count) / count / (TotalLength(sample, width) / width);
	double bytes = SskPanelBytes(panel, total * longer);
	double panels = ceil(bytes / fmax(memory, 1));
	double seconds =
		total * longer * (text_seconds + fmax(narrow - cell_seconds * rows, 0)) * (panels + 1) / 2 +
		total * (total + 1) / 2 * cell_seconds * longer;

	SskPanelFree(panel);
	SskPreparedFree(scratch);
	return (SskGramCost){seconds, fmin(bytes, memory)};
}

SskGramCost
SskEstimateGram(const SskKernel *kernel, const SskText *sample, int32_t count, double total,
				double memory)
{
	int32_t fitted_count = SSK_MIN(count, LEAST_COLUMNS);
	double start = SskClock();
	SskKernel fitted = SskKernelFit(kernel, sample, fitted_count);
	double fit_seconds = (SskClock() - start) * total / fitted_count;
	double cells = total * (total + 1) / 2;
	SskGramCost cost = SskGramUsesVectors(&fitted, sample, count, total, cells)
						   ? ByVectors(&fitted, sample, count, total, memory * SSK_PANEL_SHARE)
						   : ByPairs(&fitted, sample, count, total);

	cost.seconds += (fitted.weights != kernel->weights ? fit_seconds : 0) +
					cells * (SECONDS_PER_CELL + 2 * sizeof(double) * SECONDS_PER_FRESH_BYTE);
	return cost;
}
