#include "kernel/auto.h"

#include <math.h>

#include "kernel/kinds.h"

SskKernel
SskAutoView(const SskKernel *kernel, SskView view)
{
	SskKernel result = SskKernelDefault(view == SSK_VIEW_MAIN ? SSK_KIND_SPAN : SSK_KIND_NGRAM);

	result.clean = kernel->clean;
	if (view == SSK_VIEW_LONG)
	{
		result.n_min = result.n_max = SSK_LONG_N;
		result.binary = true;
		return result;
	}
	result.n_min = 2;
	result.n_max = 3;
	result.gap = 1;
	result.damped = true;
	result.idf = kernel->idf;
	result.weights = kernel->weights;
	return result;
}

/* The size of the alphabet is judged by coincidences, which one rare character hardly moves. */
double
SskAutoLongness(int32_t length, int64_t coincidences)
{
	double letters = 0.5 * length * (length - 1) / (double) SSK_MAX(coincidences, 1);
	double start = SSK_MAX(SSK_ALWAYS_SHORT, SSK_MIN(letters * letters, SSK_USUALLY_SHORT));

	if (length <= start)
		return 0;
	return length >= SSK_LONGNESS_SPAN * start ? 1 : log(length / start) / log(SSK_LONGNESS_SPAN);
}
