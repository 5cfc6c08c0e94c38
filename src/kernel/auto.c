#include "kernel/auto.h"

#include <math.h>

#include "features/alphabet.h"
#include "kernel/kinds.h"

#define ALWAYS_SHORT 16

SskKernel
SskAutoView(const SskKernel *kernel, SskView view)
{
	SskKernel result = SskKernelDefault(view == SSK_VIEW_MAIN ? SSK_KIND_SPAN : SSK_KIND_NGRAM);

	result.clean = kernel->clean;
	if (view == SSK_VIEW_LONG)
	{
		result.n_min = result.n_max = SSK_LONG_N;
		result.binary = true;
	}
	return result;
}

bool
SskAutoIsLong(SskText text)
{
	int32_t enough;

	if (text.length <= ALWAYS_SHORT || text.length > SSK_AUTO_ALWAYS_LONG)
		return text.length > SSK_AUTO_ALWAYS_LONG;
	enough = (int32_t) ceil(sqrt(text.length));
	return SskCountDistinct(text, enough) < enough;
}
