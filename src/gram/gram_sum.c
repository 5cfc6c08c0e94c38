/* The first term fills the matrix, and the others are added relative to its weight. */
#include "gram/gram_sum.h"

#include "kernel/fit.h"

SskSum
SskSumFit(const SskSum *sum, SskText *const *texts, int32_t count)
{
	SskSum fitted = SskSumCopy(sum);

	for (int32_t i = 0; i < sum->count; i++)
		fitted.terms[i].kernel = SskKernelFit(&sum->terms[i].kernel, texts[i], count);
	return fitted;
}

static SskMatrix
ForTerm(SskMatrix matrix, const SskSum *sum, int32_t term)
{
	matrix.weight = term == 0 ? 0 : sum->terms[term].weight / sum->terms[0].weight;
	return matrix;
}

/* The divisor is added up as the cells were, so that equal texts give exactly 1. */
static void
Divide(SskMatrix matrix, const SskSum *sum, int32_t rows, int32_t columns)
{
	bool normalized = sum->terms[0].kernel.normalized;
	double divisor = 1;

	for (int32_t term = 1; term < sum->count; term++)
	{
		normalized &= sum->terms[term].kernel.normalized;
		divisor += ForTerm(matrix, sum, term).weight;
	}
	if (!normalized)
		divisor = 1 / sum->terms[0].weight;
	for (int32_t row = 0; row < rows && !SskSumIsPlain(sum); row++)
	{
		double *cell = matrix.cells + row * matrix.row_stride;

		SskCheckInterrupts();
		for (int32_t column = 0; column < columns; column++, cell += matrix.column_stride)
			*cell = SskSumValue(*cell, divisor);
	}
}

void
SskSumGramSquare(const SskSum *sum, SskText *const *texts, int32_t count, SskMatrix matrix)
{
	for (int32_t i = 0; i < sum->count; i++)
		SskGramSquare(&sum->terms[i].kernel, texts[i], count, ForTerm(matrix, sum, i));
	Divide(matrix, sum, count, count);
}

SskSumGram
SskSumGramCreate(const SskSum *sum, SskText *const *columns, int32_t count, double expected_rows)
{
	SskSumGram gram = {sum, count, SSK_NEW(SskGram *, sum->count)};

	for (int32_t i = 0; i < sum->count; i++)
		gram.terms[i] = SskGramCreate(&sum->terms[i].kernel, columns[i], count, expected_rows);
	return gram;
}

void
SskSumGramRows(const SskSumGram *gram, SskText *const *rows, int32_t first, int32_t count,
			   SskMatrix matrix)
{
	for (int32_t i = 0; i < gram->sum->count; i++)
		SskGramRows(gram->terms[i], rows[i] + first, count, ForTerm(matrix, gram->sum, i));
	Divide(matrix, gram->sum, count, gram->width);
}
