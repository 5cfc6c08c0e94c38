/* Making kernels, checking their options, and checking that one suits a function. */
#include "kernel/fit.h"
#include "kernel/kinds.h"

static void
ValidateLengths(const SskKernel *kernel)
{
	if (SskKindTakesAllLengths(kernel->kind) && kernel->n_min == SSK_ALL_LENGTHS &&
		kernel->n_max == SSK_ALL_LENGTHS)
		return;
	SskRequireLength(kernel->n_min);
	SskRequireLength(kernel->n_max);
	if (kernel->n_min > kernel->n_max)
		SskError(SSK_BAD_PARAMETER, "Write the smaller length first.",
				 "n is an empty range: %d..%d", kernel->n_min, kernel->n_max);
}

void
SskRequireLength(int32_t n)
{
	if (n < 1 || n > SSK_MAX_N)
		SskError(SSK_BAD_PARAMETER, "n is the length of the subsequences; 3 suits most texts.",
				 "n must be between 1 and %d, not %d", SSK_MAX_N, n);
}

void
SskKernelSetTheta(SskKernel *kernel, int32_t theta)
{
	if (kernel->n_min != kernel->n_max)
		SskError(SSK_BAD_PARAMETER, "Leave it out: each length then takes three times itself.",
				 "theta cannot be given with the range n=%d..%d", kernel->n_min, kernel->n_max);
	if (theta < 2 * kernel->n_min)
		SskError(SSK_BAD_PARAMETER, "theta bounds the sum of two spans; the default is 3n.",
				 "theta must be at least 2n = %d, not %d", 2 * kernel->n_min, theta);
	kernel->theta = theta;
}

void
SskKernelValidate(SskKernel *kernel)
{
	ValidateLengths(kernel);
	if (!(kernel->lambda > 0 && kernel->lambda <= 1))
		SskError(SSK_BAD_PARAMETER,
				 "lambda is the weight of each skipped character; the default is 0.5.",
				 "lambda must be above 0 and at most 1, not %.15g", kernel->lambda);
	if (kernel->gap < 0)
		SskError(SSK_BAD_PARAMETER, "gap is how many characters may be skipped; the default is 3.",
				 "gap must be at least 0, not %d", kernel->gap);
	if (kernel->theta != SSK_DEFAULT_THETA)
		SskKernelSetTheta(kernel, kernel->theta);
	else if (SskKindTakes(kernel->kind, SSK_OPTION_THETA) && kernel->n_min == kernel->n_max)
		kernel->theta = 3 * kernel->n_min;
	if (SskKernelPart(kernel, 0).by_words && kernel->clean == SSK_CLEAN_FOLD)
		kernel->clean = SSK_CLEAN_WORDS;
	kernel->sublinear &= !kernel->binary;
	if (!SskKernelIsBilinear(kernel))
		kernel->clean |= SSK_CLEAN_PADDED;
	else if ((kernel->idf || kernel->sublinear) && !SskKernelIsLinear(kernel))
		SskError(SSK_OVER_LIMIT, "Lower n or gap.",
				 "%s needs at most %d patterns a position, but n=%d with gap=%d has %.0f",
				 kernel->idf ? "idf" : "sublinear", SSK_MAX_PATTERNS, kernel->n_max, kernel->gap,
				 SskKernelLongestPart(kernel).patterns);
}

SskKernel
SskComparingKernel(void)
{
	return SskKernelDefault(SSK_KIND_AUTO);
}

SskKernel
SskMatrixKernel(void)
{
	return SskKernelDefault(SSK_KIND_SPAN);
}

SskKernel
SskPaperKernel(bool pruned, int32_t n, double lambda, const int32_t *theta, bool normalized)
{
	SskKernel kernel = SskKernelDefault(pruned ? SSK_KIND_LP : SSK_KIND_SSK);

	SskRequireLength(n);
	kernel.n_min = kernel.n_max = n;
	kernel.lambda = lambda;
	kernel.normalized = normalized;
	kernel.clean = SSK_CLEAN_NONE;
	if (theta != NULL)
		SskKernelSetTheta(&kernel, *theta);
	SskKernelValidate(&kernel);
	return kernel;
}

SskKernel
SskSpanKernel(int32_t n, double lambda, int32_t gap)
{
	SskKernel span = SskKernelDefault(SSK_KIND_SPAN);

	span.n_min = span.n_max = n;
	span.lambda = lambda;
	span.gap = gap;
	return span;
}

SskKernel
SskKernelWithIdf(const SskKernel *kernel, const char *function)
{
	SskKernel unfitted = *kernel;

	if (!SskKindTakes(kernel->kind, SSK_OPTION_IDF))
		SskError(SSK_BAD_PARAMETER, "Use auto, span, ngram or word.",
				 "kernel of %s cannot be %s, which takes no idf", function,
				 SskKindName(kernel->kind));
	unfitted.idf = true;
	unfitted.weights = NULL;
	SskKernelValidate(&unfitted);
	return unfitted;
}

bool
SskKernelIsLinear(const SskKernel *kernel)
{
	return SskKernelIsBilinear(kernel) && SskKindTakes(kernel->kind, SSK_OPTION_IDF) &&
		   SskKernelLongestPart(kernel).patterns <= SSK_MAX_PATTERNS;
}

bool
SskKernelIsIndexable(const SskKernel *kernel)
{
	SskKernel view = SskKernelView(kernel, SSK_VIEW_MAIN);

	return SskKernelIsLinear(&view) && kernel->normalized;
}

void
SskRequireBilinear(const SskKernel *kernel, const char *function)
{
	if (!SskKernelIsBilinear(kernel))
		SskError(SSK_BAD_PARAMETER,
				 "auto is for comparing texts and for training. Use 'span' for matrices.",
				 "kernel of %s cannot be auto, which is not an inner product", function);
}

void
SskRequireFitted(const SskKernel *kernel, const char *function)
{
	if (SskKernelNeedsFitting(kernel))
		SskError(SSK_BAD_PARAMETER,
				 "Fit it to your texts first, with the aggregate ssk_idf(body, kernel).",
				 "kernel of %s has idf=true but no weights", function);
}

void
SskRequireThreshold(const SskKernel *kernel, double threshold, const char *function)
{
	if (!(threshold > 0 && threshold <= 1))
		SskError(SSK_BAD_PARAMETER, "It is a similarity: 0.8 finds near duplicates.",
				 "threshold of %s must be above 0 and at most 1, not %.15g", function, threshold);
	SskRequireNormalized(kernel, function);
}

void
SskRequireNormalized(const SskKernel *kernel, const char *function)
{
	if (!kernel->normalized)
		SskError(SSK_BAD_PARAMETER, "Leave that option out.",
				 "kernel of %s must be normalized, but has normalized=false", function);
}
