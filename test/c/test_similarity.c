/* SskSimilarity against the oracle, on every vector path. */
#include <math.h>
#include <string.h>

#include "kernel/fit.h"
#include "oracle.h"

/* Each random case has so many texts; the first is compared with all. */
#define TEXTS 3

typedef struct Lengths
{
	const char *name;
	int32_t choices[10];
	int cases;
	double budget; /* the oracle's steps for one pair */
} Lengths;

static const Lengths bands[] = {
	{"short texts", {0, 1, 2, 3, 4, 5, 7, 8, 9, 12}, 400, 3e5},
	{"lengths around the lane widths", {16, 16, 24, 32, 32, 40, 64, 64, 128, 128}, 150, 1e6},
	{"long texts", {192, 256, 256, 300, 400, 512, 512, 700, 1024, 2048}, 10, 1.5e7}};

static double
Similarity(const SskKernel *kernel, SskText s, SskText t)
{
	SskPrepared *a = SskPreparedCreate(kernel);
	SskPrepared *b = SskPreparedCreate(kernel);
	double value;

	SskPrepare(a, s);
	SskPrepare(b, t);
	value = SskSimilarity(a, b);
	SskPreparedFree(a);
	SskPreparedFree(b);
	return value;
}

/* Compares the first text with each other one, reusing the prepared texts as a query would. */
static void
CheckTexts(const SskKernel *unfitted, const SskText *texts, int32_t count)
{
	/* The last text is left out of the idf, so that it has features never seen. */
	Oracle oracle = {
		.kernel = *unfitted, .rows = OracleTexts(texts, count), .row_count = count - 1};
	SskKernel kernel = SskKernelFit(unfitted, texts, count - 1);
	SskPrepared *first = SskPreparedCreate(&kernel);
	SskPrepared *other = SskPreparedCreate(&kernel);

	SskPrepare(first, texts[0]);
	for (int32_t i = 1; i < count; i++)
	{
		long double expected = OracleValue(&oracle, &oracle.rows[0], &oracle.rows[i]);
		const char *name = CaseDescribe(&kernel, texts[0], texts[i]);
		double got;

		SskActivePath = SskBestPath();
		SskPrepare(other, texts[i]);
		got = SskSimilarity(first, other);
		TapExpect(TestClose(got, expected), "%s gives %.17g, not %.17Lg", name, got, expected);
		if (kernel.normalized && OracleCompare(texts[0], texts[i]) == 0 && texts[0].length > 0)
			TapExpect(got == 1, "%s gives %a, not exactly 1", name, got);
		if (kernel.normalized && kernel.kind != SSK_KIND_LP)
			TapExpect(got >= 0 && got <= 1, "%s gives %a, outside [0, 1]", name, got);
		FOR_EACH_PATH()
		{
			double reversed = Similarity(&kernel, texts[i], texts[0]);

			TapExpect(reversed == got, "%s gives %a, but %a afresh and reversed", name, got,
					  reversed);
		}
	}
}

static void
CheckRandomCases(SskKind kind, const Lengths *lengths)
{
	for (int done = 0; done < lengths->cases;)
	{
		uint64_t mark = TestMemoryMark();
		Oracle oracle = {.kernel = CaseKernel(kind)};
		SskText *texts = CaseTexts(&oracle.kernel, TEXTS, RANDOM_CHOICE(lengths->choices));

		if (OracleCost(&oracle, texts[0], texts[1]) <= lengths->budget &&
			OracleCost(&oracle, texts[0], texts[2]) <= lengths->budget)
		{
			CheckTexts(&oracle.kernel, texts, TEXTS);
			done++;
		}
		TestMemoryRelease(mark);
	}
	TapVerdict("%s on %s", SskKindName(kind), lengths->name);
}

/* Cases that chance would seldom find, each aimed at one algorithm or at one of its limits. */
static void
CheckAimedCases(void)
{
	static const struct
	{
		const char *kernel;
		int32_t s_length;
		int32_t t_length;
		SskChar first;
		int32_t letters;
	} cases[] = {
		/* Bit masks of many words. */
		{"lp", 1500, 1400, 'a', 26},
		{"lp(n=2, theta=7)", 700, 65, 'a', 2},
		{"span(normalized=false)", 3, 5000, 'a', 4},
		{"span(n=1)", 4000, 3000, 0x4E00, 500},
		/* Counts that pass 8 bits, 16 bits and 32 bits. */
		{"lp(n=6, theta=20)", 300, 280, 'a', 26},
		{"lp(n=6, theta=20)", 150, 140, 'a', 2},
		{"lp(n=6, theta=20)", 100, 90, 'a', 1},
		{"lp(n=12, theta=44, lambda=1)", 70, 60, 'a', 1},
		{"lp(n=32, theta=100, lambda=0.001)", 60, 70, 'a', 1},
		{"span(n=8, gap=12, lambda=0.9)", 80, 70, 'a', 2},
		/* Several blocks of columns. */
		{"lp(n=6, theta=20, normalized=false)", 40, 5000, 'a', 8},
		{"lp(n=5, theta=19, normalized=false)", 1100, 1200, 'a', 26},
		{"span(n=7, gap=9, normalized=false)", 3000, 30, 'a', 2},
		/* Hashed features. */
		{"span", 5000, 4000, 'a', 26},
		{"lp", 6000, 5000, 0x1F600, 10},
		{"span(n=9, gap=1)", 3000, 2500, 'a', 2},
		{"ngram(n=32)", 3000, 3000, 'a', 1},
		{"auto", 5000, 4000, 'a', 4},
		/* The limits of auto's table of counts. */
		{"auto", 2000, 1990, 'a', 1},
		{"auto", 2001, 1990, 'a', 2},
		{"auto", 900, 800, 0x430, 99},
		{"auto", 900, 800, 0x430, 100},
		/* All subsequences, by dynamic program and by counting. */
		{"ssk(n=6, normalized=false)", 700, 600, 'a', 26},
		{"ssk(n=32, lambda=0.001)", 130, 120, 'a', 2},
		{"ssk(n=4, lambda=0.001, normalized=false)", 5, 6000, 'a', 40},
		{"ssk(normalized=false)", 1500, 1400, 'a', 26},
		{"ssk(normalized=false)", 1900, 2000, '0', 60}, /* half of the letters are rare */
		{"ssk(lambda=0.001)", 700, 800, 'a', 26},
		{"ssk(n=1..3, lambda=1)", 600, 500, 'a', 4},
		{"ssk(n=2, normalized=false)", 2000, 1500, 0x4E00, 3000},
		{"distinct(n=3)", 3000, 2000, 'a', 4},
		{"distinct(n=9, normalized=false)", 400, 300, 'a', 3},
		/* More subsequences than a double can count. */
		{"distinct(n=all)", 1400, 1380, 'a', 4},
	};

	for (int i = 0; i < SSK_LENGTH_OF(cases); i++)
	{
		uint64_t mark = TestMemoryMark();
		SskKernel kernel = SskKernelParse(cases[i].kernel, NULL);
		SskText texts[] = {RandomText(cases[i].s_length, cases[i].first, cases[i].letters),
						   RandomText(cases[i].t_length, cases[i].first, cases[i].letters)};
		int32_t shared = SSK_MIN(texts[0].length, texts[1].length) / 2;

		/* A shared stretch makes sure that there is something to count. */
		memcpy((SskChar *) texts[1].chars + texts[1].length - shared, texts[0].chars,
			   sizeof(SskChar) * shared);
		CheckTexts(&kernel, texts, 2);
		TapVerdict("%s on %d and %d characters of %d", cases[i].kernel, texts[0].length,
				   texts[1].length, cases[i].letters);
		TestMemoryRelease(mark);
	}
}

/* One shared subsequence, whose weight falls with each character put inside it. */
static void
CheckTinyValues(void)
{
	static const char *const kernels[] = {
		"ssk(n=2, lambda=0.001)",			"ssk(n=3, lambda=0.001)",
		"ssk(n=4, lambda=0.001)",			"ssk(n=4, lambda=0.001, normalized=false)",
		"span(n=4, gap=105, lambda=0.001)", "lp(n=4, theta=112, lambda=0.001)"};

	for (int i = 0; i < SSK_LENGTH_OF(kernels); i++)
		for (int32_t skipped = 2; skipped <= 112; skipped += 10)
		{
			uint64_t mark = TestMemoryMark();
			SskKernel kernel = SskKernelParse(kernels[i], NULL);
			SskText texts[] = {RandomText(kernel.n_min, 0x4E00, 20000),
							   RandomText(kernel.n_min + skipped, 0x20000, 40000)};
			SskChar *spread = (SskChar *) texts[1].chars;

			spread[0] = texts[0].chars[0];
			memcpy(spread + 1 + skipped, texts[0].chars + 1, sizeof(SskChar) * (kernel.n_min - 1));
			CheckTexts(&kernel, texts, 2);
			TestMemoryRelease(mark);
		}
	TapVerdict("values keep their digits down to the smallest normal double");
}

/* In a run, length - n + 1 - g occurrences start each of the ways to skip g characters. */
static void
WeighRun(const SskKernel *kernel, int32_t length, long double *weights, int32_t gap)
{
	long double ways = powl(kernel->lambda, kernel->n_min);

	for (int32_t g = 0; g <= gap; g++)
	{
		weights[g] = ways * (length - kernel->n_min + 1 - g);
		ways *= (long double) kernel->lambda * (kernel->n_min - 1 + g) / (g + 1);
	}
}

/* Millions of terms go into one weight, where rounding errors could add up. */
static void
CheckLongRuns(void)
{
	static const struct
	{
		const char *kernel;
		int32_t gap; /* under ssk, beyond which the terms are negligible */
	} cases[] = {{"span(lambda=0.3, normalized=false)", 3},
				 {"lp(n=4, theta=13, lambda=0.7, normalized=false)", 5},
				 {"ssk(lambda=0.3, normalized=false)", 60}};
	uint64_t mark = TestMemoryMark();
	SskText s = RandomText(150000, 'a', 1);
	SskText t = {s.chars, 140000};

	for (int i = 0; i < SSK_LENGTH_OF(cases); i++)
	{
		SskKernel kernel = SskKernelParse(cases[i].kernel, NULL);
		int32_t gap = cases[i].gap;
		long double weights[2][61];
		long double expected = 0;

		WeighRun(&kernel, s.length, weights[0], gap);
		WeighRun(&kernel, t.length, weights[1], gap);
		for (int32_t g = 0; g <= gap; g++)
			for (int32_t h = 0; h <= (kernel.kind == SSK_KIND_LP ? gap - g : gap); h++)
				expected += weights[0][g] * weights[1][h];
		TapOk(TestClose(Similarity(&kernel, s, t), expected), "%s on long runs of one letter",
			  cases[i].kernel);
	}
	TestMemoryRelease(mark);
}

static void
CountAllSubsequences(void *text)
{
	SskKernel kernel = SskKernelParse("distinct(n=all, normalized=false)", NULL);

	Similarity(&kernel, *(SskText *) text, *(SskText *) text);
}

int
main(void)
{
	SskText text;
	const TestError *error;

	RandomSeed(2);
	for (SskKind kind = 0; kind < SSK_KINDS; kind++)
		for (int i = 0; i < SSK_LENGTH_OF(bands); i++)
			CheckRandomCases(kind, &bands[i]);
	CheckAimedCases();
	CheckTinyValues();
	CheckLongRuns();

	text = RandomText(1200, 'a', 26);
	error = TestCatch(CountAllSubsequences, &text);
	TapOk(error && error->code == SSK_OUT_OF_RANGE, "a raw value that overflows is an error");
	return TapDone();
}
