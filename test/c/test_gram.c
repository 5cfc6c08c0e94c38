/* Square and rectangular matrices against the oracle, on every vector path. */
#include <math.h>

#include "gram/gram.h"
#include "kernel/fit.h"
#include "oracle.h"

/* The oracle checks all cells of a matrix up to this many, and so many of a larger one. */
#define CELLS_CHECKED 600

typedef struct Case
{
	Oracle oracle;
	SskKernel kernel; /* fitted */
	const SskText *texts;
	int32_t count;
	size_t memory;
	long double *expected; /* count by count; negative where unchecked */
} Case;

static Case
MakeCase(SskKernel kernel, const SskText *texts, int32_t count, size_t memory)
{
	Case c = {.oracle = {.kernel = kernel, .rows = OracleTexts(texts, count), .row_count = count},
			  .kernel = SskKernelFit(&kernel, texts, count),
			  .texts = texts,
			  .count = count,
			  .memory = memory,
			  .expected = SSK_NEW(long double, count *count)};

	for (int32_t i = 0; i < count; i++)
		for (int32_t j = 0; j <= i; j++)
			c.expected[i * count + j] = c.expected[j * count + i] =
				RandomBetween(1, count * count) <= CELLS_CHECKED
					? OracleValue(&c.oracle, &c.oracle.rows[i], &c.oracle.rows[j])
					: -1;
	return c;
}

/* Rows are padded, and half of all matrices are transposed. The padding is NaN. */
static SskMatrix
MakeMatrix(int32_t rows, int32_t columns)
{
	size_t size = (size_t) 2 * (rows + 1) * (columns + 1);
	double *cells = SSK_NEW(double, size);
	size_t spacing = RandomBetween(1, 2);

	for (size_t i = 0; i < size; i++)
		cells[i] = NAN;
	if (RandomBetween(0, 1))
		return (SskMatrix){cells, spacing * (columns + 1), spacing, 0};
	return (SskMatrix){cells, spacing, spacing * (rows + 1), 0};
}

static double
Cell(SskMatrix matrix, int32_t i, int32_t j)
{
	return matrix.cells[i * matrix.row_stride + j * matrix.column_stride];
}

/* The matrix has the texts from first_row on against the first `columns` texts. */
static void
CheckCells(const Case *c, SskMatrix matrix, int32_t first_row, int32_t rows, int32_t columns)
{
	for (int32_t i = 0; i < rows; i++)
	{
		for (int32_t j = 0; j < columns; j++)
		{
			SskText s = c->texts[first_row + i];
			long double expected = c->expected[(first_row + i) * c->count + j];
			double got = Cell(matrix, i, j);
			bool right = expected < 0 ? got >= 0 : TestClose(got, expected);

			if (c->kernel.normalized && OracleCompare(s, c->texts[j]) == 0)
				right = got == (s.length > 0);
			TapExpect(right, "%s gives %.17g, not %.17Lg",
					  right ? "" : CaseDescribe(&c->kernel, s, c->texts[j]), got, expected);
		}
		TapExpect(isnan(Cell(matrix, i, columns)), "wrote past the end of a row");
	}
}

static SskMatrix
CheckSquare(const Case *c)
{
	SskMatrix matrix = MakeMatrix(c->count, c->count);

	TestLimitMemory(c->memory);
	SskGramSquare(&c->kernel, c->texts, c->count, matrix);
	TestLimitMemory(TEST_DEFAULT_MEMORY);
	CheckCells(c, matrix, 0, c->count, c->count);
	for (int32_t i = 0; i < c->count; i++)
		for (int32_t j = 0; j < i; j++)
			TapExpect(Cell(matrix, i, j) == Cell(matrix, j, i), "not symmetric at %d, %d", i, j);
	return matrix;
}

/* Two batches of rows, which also bring the oracle's word to the square's unchecked cells. */
static void
CheckRectangles(const Case *c, SskMatrix square)
{
	int32_t columns = RandomBetween(c->count / 2, c->count);
	int32_t split = RandomBetween(0, c->count);
	SskMatrix upper = MakeMatrix(split, columns);
	SskMatrix lower = MakeMatrix(c->count - split, columns);
	size_t before = TestMemoryUsed();
	SskGram *gram;

	TestLimitMemory(c->memory);
	gram = SskGramCreate(&c->kernel, c->texts, columns, RandomBetween(0, 1) ? c->count : 1e6);
	SskGramRows(gram, c->texts, split, upper);
	SskGramRows(gram, c->texts + split, c->count - split, lower);
	SskGramFree(gram);
	TestLimitMemory(TEST_DEFAULT_MEMORY);
	TapExpect(TestMemoryUsed() == before, "%zu bytes left behind", TestMemoryUsed() - before);
	CheckCells(c, upper, 0, split, columns);
	CheckCells(c, lower, split, c->count - split, columns);
	for (int32_t i = 0; i < c->count; i++)
		for (int32_t j = 0; j < columns; j++)
			TapExpect(TestClose(i < split ? Cell(upper, i, j) : Cell(lower, i - split, j),
								Cell(square, i, j)),
					  "differs from the square at %d, %d", i, j);
}

static void
CheckCase(const Case *c)
{
	FOR_EACH_PATH()
	{
		CheckRectangles(c, CheckSquare(c));
	}
}

static void
CheckRandomCases(SskKind kind)
{
	static const int32_t counts[] = {0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 24, 33};
	static const int32_t lengths[] = {2, 4, 8, 16, 32, 64, 130};

	for (int done = 0; done < 30;)
	{
		uint64_t mark = TestMemoryMark();
		Oracle oracle = {.kernel = CaseKernel(kind)};
		int32_t count = RANDOM_CHOICE(counts);
		SskText *texts = CaseTexts(&oracle.kernel, count + 1, RANDOM_CHOICE(lengths));

		if (OracleCost(&oracle, texts[0], texts[0]) * count * count < 3e7)
		{
			Case c = MakeCase(oracle.kernel, texts, count, TEST_DEFAULT_MEMORY);

			CheckCase(&c);
			done++;
		}
		TestMemoryRelease(mark);
	}
	TapVerdict("small matrices of %s", SskKindName(kind));
}

/* As in a language, a few characters are frequent and many are rare. */
static SskText *
SkewedTexts(int32_t count, int32_t length)
{
	SskText *texts = SSK_NEW(SskText, count);

	for (int32_t i = 0; i < count; i++)
	{
		SskText text = RandomText(RandomBetween(0, 2 * length), 'a', 1);

		for (int32_t j = 0; j < text.length; j++)
			((SskChar *) text.chars)[j] = ' ' + (SskChar) (90 * pow(RandomFraction(), 4));
		texts[i] = i % 50 == 49 ? texts[i / 2] : text;
	}
	return texts;
}

static void
CheckLargeCases(void)
{
	static const struct
	{
		const char *kernel;
		int32_t count;
		int32_t length;
		size_t memory;
	} cases[] = {
		{"span", 300, 40, TEST_DEFAULT_MEMORY},
		{"lp", 270, 30, TEST_DEFAULT_MEMORY},
		{"ssk", 140, 20, TEST_DEFAULT_MEMORY},
		{"ngram(n=1..4, idf=true)", 130, 40, TEST_DEFAULT_MEMORY},
		{"ssk(n=5, normalized=false)", 70, 15, TEST_DEFAULT_MEMORY},
		{"span", 300, 40, 1 << 20},
		{"lp(normalized=false)", 150, 30, 1 << 20},
		{"ssk", 100, 25, 1 << 20},
		{"word(clean=none)", 200, 40, 1 << 17},
	};

	for (int i = 0; i < SSK_LENGTH_OF(cases); i++)
	{
		uint64_t mark = TestMemoryMark();
		Case c =
			MakeCase(SskKernelParse(cases[i].kernel, NULL),
					 SkewedTexts(cases[i].count, cases[i].length), cases[i].count, cases[i].memory);

		CheckCase(&c);
		TapVerdict("%d texts under %s in %zu kB", c.count, cases[i].kernel, c.memory / 1024);
		TestMemoryRelease(mark);
	}
}

int
main(void)
{
	RandomSeed(4);
	for (SskKind kind = SSK_KIND_DISTINCT; kind < SSK_KINDS; kind++)
		CheckRandomCases(kind);
	CheckLargeCases();
	return TapDone();
}
