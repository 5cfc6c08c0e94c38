/* gram.h for a sum of kernels. Texts come by term, each cleaned in its own way. */
#ifndef SSK_GRAM_SUM_H
#define SSK_GRAM_SUM_H

#include "gram/gram.h"
#include "kernel/sum.h"

/* A copy of the sum, with each term that needs it fitted to its texts. */
extern SskSum SskSumFit(const SskSum *sum, SskText *const *texts, int32_t count);

extern void SskSumGramSquare(const SskSum *sum, SskText *const *texts, int32_t count,
							 SskMatrix matrix);

typedef struct SskSumGram
{
	const SskSum *sum;
	int32_t width;
	SskGram **terms;
} SskSumGram;

extern SskSumGram SskSumGramCreate(const SskSum *sum, SskText *const *columns, int32_t count,
								   double expected_rows);

/* For `count` of the rows, from `first` on. */
extern void SskSumGramRows(const SskSumGram *gram, SskText *const *rows, int32_t first,
						   int32_t count, SskMatrix matrix);

#endif
