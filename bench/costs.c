/*
 * Times what src/base/costs.h prices, without a server. Texts are cut from the
 * standard input. Prints a line for each step: its name, then the nanoseconds
 * taken and those predicted.
 */
#include "base/costs.h"

#include <stdio.h>

#include "base/clock.h"
#include "bound/matrix.h"
#include "kernel/similarity.h"
#include "learn/train.h"
#include "match/strip.h"

#define TEXTS 1000
#define TITLE 60
#define WIDTH 256

/* Runs the statement again and again for 50 ms. */
#define REPORT(statement, predicted, ...)                                                          \
	do                                                                                             \
	{                                                                                              \
		double start = SskClock();                                                                 \
		int runs = 0;                                                                              \
		for (int batch = 1; SskClock() - start < 0.05; runs += batch, batch *= 2)                  \
			for (int run = runs; run < runs + batch; run++)                                        \
				statement;                                                                         \
		printf(__VA_ARGS__);                                                                       \
		printf("\t%g\t%g\n", (SskClock() - start) * 1e9 / runs, (double) (predicted));             \
	} while (0)

static SskText prose;
static SskText titles[TEXTS];

static SskText
Cut(int number, int32_t length)
{
	return (SskText){prose.chars + (int64_t) number * 7919 % (prose.length - length), length};
}

static void
Extract(SskFeatures *features, const SskPart *part, int number, int32_t length)
{
	SskFeaturesExtract(features, part, Cut(number, length));
}

static void
TimePairs(const char *source)
{
	SskKernel kernel = SskKernelParse(source, NULL);
	SskPart part = SskKernelLongestPart(&kernel);
	SskFeatures features = {0};

	for (int32_t length = 30; length <= 1080; length *= 6)
	{
		SskPlan plan = part.form->plan(&part, length, length, (SskPlan){SSK_BY_FEATURES, 1e300, 0});

		if (plan.algorithm != SSK_BY_FEATURES)
			REPORT(SskRunPlan(&part, plan, Cut(run, length), Cut(run + 1, length)),
				   SskUsualCost(&part, plan, 2 * length), "%s, a pair of %d", source, length);
		if (!part.any_gap && SskPartHasFeatures(&part))
			REPORT(Extract(&features, &part, run, length), SskExtractionCost(&part, length),
				   "%s, the features of %d", source, length);
	}
}

static void
Compare(SskPrepared *a, SskPrepared *b, int number, int32_t length)
{
	SskPrepare(a, Cut(number, length));
	SskPrepare(b, Cut(number + 1, length));
	SskSimilarity(a, b);
}

static void
TimeAuto(void)
{
	SskKernel kernel = SskComparingKernel();
	SskPrepared *a = SskPreparedCreate(&kernel);
	SskPrepared *b = SskPreparedCreate(&kernel);

	for (int32_t length = 30; length <= 1080; length *= 6)
		REPORT(Compare(a, b, run, length), SskSimilarityCost(&kernel, length, length),
			   "auto, a pair of %d", length);
}

static void
TimeMatrices(const char *source)
{
	SskKernel kernel = SskKernelParse(source, NULL);

	for (int32_t rows = 200; rows <= TEXTS; rows *= 5)
		REPORT(SskFree(SskMatrixBounds(&kernel, titles, &rows, titles, TEXTS)),
			   SskMatrixBoundsCost(&kernel, titles[0], rows, titles[1], TEXTS),
			   "%s, a matrix of %d rows", source, rows);
}

static int32_t
LearnBucketMap(SskSigner *signer)
{
	SskBucketSample sample = {0};
	int32_t entries;

	for (int i = 0; i < TEXTS; i++)
	{
		SskSignerRead(signer, titles[i]);
		SskSignerSample(signer, &sample);
	}
	entries = sample.count;
	SskFree(SskBucketMapLearn(&sample, WIDTH));
	return entries;
}

static void
Pack(const void *bytes, size_t size)
{
	SskSignatureSet *set = SskSignatureSetOpen(bytes, size, TEXTS);

	SskSignatureArrayPack(set, SskSignatureSetArray(set, WIDTH));
	SskSignatureSetClose(set);
}

static void
TimeScans(SskSignatureSet *set)
{
	static const double costs[] = {SSK_COST_SCAN_BUCKET_PORTABLE, SSK_COST_SCAN_BUCKET_AVX2,
								   SSK_COST_SCAN_BUCKET};
	static SskScanRow rows[TEXTS];
	static SskHit hits[TEXTS];
	SskSignatureArray *array = SskSignatureSetArray(set, WIDTH);
	const uint8_t *levels = set->whole.levels;
	int whole = set->whole.width;

	REPORT(SSK_DISPATCH(SskSignatureProduct)(levels, levels + run % TEXTS * whole, whole),
		   SSK_COST_CHECK + SSK_COST_CHECK_BUCKET * whole, "checking a pair");
	SskSignatureArrayPack(set, array);
	for (int i = 0; i < TEXTS; i++)
		rows[i] = (SskScanRow){i, INFINITY};
	for (int path = SskActivePath; path >= 0; path--)
	{
		SskActivePath = path;
		REPORT(SSK_DISPATCH(SskScanStrip)(array, rows, TEXTS, array, 0, hits),
			   costs[path] * TEXTS * SSK_STRIP * WIDTH, "scanning a strip, path %d", path);
	}
}

static void
TimeSignatures(const SskKernel *kernel)
{
	SskSigning signing = {SskSignerCreate(kernel, SSK_VIEW_MAIN), NULL, 0.8, SIZE_MAX};
	SskTileWriter writer = {0};
	SskSignatureSet *set;
	SskTile tile;
	size_t size;
	void *bytes;

	for (int i = 0; i < TEXTS; i++)
		SskTileAddEntry(&writer, 0, titles[i]);
	tile = SskTileSoFar(&writer);
	REPORT(LearnBucketMap(signing.signer),
		   SSK_COST_BUCKET_MAP_ENTRY * LearnBucketMap(signing.signer), "learning a bucket map");
	SskSignerExpectMany(signing.signer);
	REPORT(SskFree(SskSignatureSetMake(&tile, &signing, &size)), SSK_COST_SIGN_CHAR * TITLE * TEXTS,
		   "signing a tile");
	bytes = SskSignatureSetMake(&tile, &signing, &size);
	set = SskSignatureSetOpen(bytes, size, TEXTS);
	REPORT(Pack(bytes, size),
		   TEXTS * (SSK_COST_PACK_BUCKET * WIDTH + SSK_COST_NARROW_BUCKET * set->whole.width),
		   "narrowing and packing it");
	TimeScans(set);
}

static void
TimeTraining(const SskKernel *kernel)
{
	SskOptions options = SskOptionsDefault(SSK_CLASSIFICATION);
	SskSum sum = SskSumOf(*kernel);
	SskExamples examples = {0};

	options.solver = SSK_SOLVER_LIBLINEAR;
	for (int i = 0; i < TEXTS; i++)
	{
		SskChar id = SskExamplesLabel(&examples, (SskText){&(SskChar){'A' + i % 2}, 1});
		SskBody body = {.columns = 1};

		body.bytes = SskTextToUtf8(titles[i], &body.size);
		SskExamplesAddLabelled(&examples, body, &id, 1);
	}
	REPORT(SskTrain(&examples, &sum, &options), SSK_COST_TRAINING_CHAR * TITLE * TEXTS, "training");
}

int
main(void)
{
	static const char *const kernels[] = {"span",	  "lp(n=6, theta=20)", "span(n=5)",		"ssk",
										  "ssk(n=6)", "distinct",		   "distinct(n=5)", "word"};
	static char input[1 << 20];
	SskKernel span = SskMatrixKernel();

	SskActivePath = SskBestPath();
	prose = SskCleanText(input, fread(input, 1, sizeof(input), stdin), SSK_CLEAN_WORDS,
						 &(SskTextBuffer){0});
	for (int i = 0; i < TEXTS; i++)
		titles[i] = Cut(i, TITLE);
	for (int i = 0; i < SSK_LENGTH_OF(kernels); i++)
		TimePairs(kernels[i]);
	TimeAuto();
	TimeMatrices("span");
	TimeMatrices("span(n=5)");
	TimeTraining(&span);
	TimeSignatures(&span);
	return 0;
}
