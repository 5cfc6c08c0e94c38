/* The bounds from the index's entries and from matrices are never below the similarity. */
#include <math.h>

#include "bound/matrix.h"
#include "kernel/fit.h"
#include "oracle.h"
#include "stored_rows.h"

#define TEXTS 12

static const char *const indexable[] = {"auto",
										"auto(idf=true)",
										"ngram(n=3, idf=true)",
										"span",
										"span(n=1..3, gap=1, lambda=0.9)",
										"span(n=5, gap=2, lambda=1e-90)",
										"ngram(n=2, binary=true)",
										"word",
										"word(n=1..2)",
										"span(sublinear=true)"};

static double
Similarity(const SskKernel *kernel, SskText s, SskText t)
{
	SskPrepared *a = SskPreparedCreate(kernel);
	SskPrepared *b = SskPreparedCreate(kernel);

	SskPrepare(a, s);
	SskPrepare(b, t);
	return SskSimilarity(a, b);
}

static uint16_t *
LearnBucketMap(SskSummary *summary, const SskText *texts)
{
	SskBucketSample sample = {0};

	for (int i = 0; i < TEXTS; i += 2)
	{
		SskSummaryLoad(summary, texts[i]);
		SskSummarySample(summary, &sample);
	}
	return sample.count > 0 ? SskBucketMapLearn(&sample, 256) : NULL;
}

/* Returns how many pairs a search at 0.9 rules out. */
static int
CheckEntries(const SskKernel *unfitted, int32_t length, bool mapped)
{
	SskText *texts = CaseTexts(unfitted, TEXTS, length);
	SskKernel fitted = SskKernelFit(unfitted, texts, TEXTS / 2);
	const SskKernel *kernel = &fitted;
	SskSummary *summary = SskSummaryCreate(kernel);
	const uint16_t *bucket_map = mapped ? LearnBucketMap(summary, texts) : NULL;
	SskItem *rows[TEXTS];
	int ruled_out = 0;

	for (int row = 0; row < TEXTS; row++)
		rows[row] = StoreRow(summary, texts[row], bucket_map);
	for (int query = 0; query < TEXTS; query += 2)
	{
		SskSearch *search;

		SskSummaryLoad(summary, texts[query]);
		search = SskSearchCreate(summary, bucket_map);
		for (int row = 0; row < TEXTS; row++)
		{
			double similarity = Similarity(kernel, texts[query], texts[row]);
			float exactly = nextafterf((float) similarity, 0);

			FOR_EACH_PATH()
			{
				TapExpect(RowBound(search, rows[row], 0) >= similarity &&
							  RowBound(search, rows[row], exactly) >= similarity,
						  "%s: %.17g is ruled out under %s", TestPathName(), similarity,
						  CaseDescribe(kernel, texts[query], texts[row]));
			}
			ruled_out += RowBound(search, rows[row], 0.9F) < 0;
		}
	}
	return ruled_out;
}

static void
CheckIndexBounds(const char *source)
{
	static const int32_t lengths[] = {1, 3, 8, 18, 25, 40, 66, 75, 130, 200, 290, 700, 1100};
	SskKernel kernel = SskKernelParse(source, NULL);
	int rounds = SskKernelIsBilinear(&kernel) ? 26 : 104;
	int ruled_out = 0;

	for (int round = 0; round < rounds; round++)
	{
		uint64_t mark = TestMemoryMark();

		ruled_out += CheckEntries(
			&kernel, round == 0 ? 5000 : lengths[round % SSK_LENGTH_OF(lengths)], round % 2);
		TestMemoryRelease(mark);
	}
	TapVerdict("%s: no entry's bound is below the similarity", source);
	TapOk(ruled_out > rounds * TEXTS * TEXTS / 8, "%s: the bounds rule out %d pairs", source,
		  ruled_out);
}

static void
CheckMatrixBounds(SskKind kind)
{
	for (int round = 0; round < 60; round++)
	{
		uint64_t mark = TestMemoryMark();
		SskKernel unfitted = CaseKernel(kind);
		SskText *texts =
			CaseTexts(&unfitted, 4 * TEXTS, RandomBetween(1, kind == SSK_KIND_AUTO ? 400 : 60));
		SskKernel kernel = SskKernelFit(&unfitted, texts, TEXTS);
		int32_t rows = 4 * TEXTS;
		const double *bounds;

		kernel.normalized = true;
		bounds = SskMatrixBounds(&kernel, texts, &rows, texts, 4 * TEXTS);
		for (int32_t cell = 0; bounds != NULL && cell < rows * 4 * TEXTS; cell += 7)
		{
			SskText s = texts[cell / (4 * TEXTS)];
			SskText t = texts[cell % (4 * TEXTS)];
			double similarity = Similarity(&kernel, s, t);

			TapExpect(bounds[cell] >= similarity &&
						  (kind == SSK_KIND_AUTO || bounds[cell] < similarity * 1.001 + 1e-100),
					  "%.17g for %.17g under %s", bounds[cell], similarity,
					  CaseDescribe(&kernel, s, t));
		}
		TestMemoryRelease(mark);
	}
	TapVerdict("%s: a matrix's bounds are never below the similarity", SskKindName(kind));
}

int
main(void)
{
	RandomSeed(9);
	for (int i = 0; i < SSK_LENGTH_OF(indexable); i++)
		CheckIndexBounds(indexable[i]);
	for (SskKind kind = 0; kind < SSK_KINDS; kind++)
		CheckMatrixBounds(kind);
	return TapDone();
}
