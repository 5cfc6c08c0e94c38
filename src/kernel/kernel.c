/* The kinds of kernel: their defaults, their limits and their parts. */
#include "features/alphabet.h"
#include "kernel/kinds.h"

#include <math.h>

#define DEFAULT_N 3
#define DEFAULT_LAMBDA 0.5
#define DEFAULT_GAP 3

#define AUTO_NGRAM_LENGTH 10
#define AUTO_ALWAYS_SHORT 16

#define TAKES(option) (1U << SSK_OPTION_##option)
#define USUAL (TAKES(N) | TAKES(NORMALIZED) | TAKES(CLEAN))

static const struct
{
	const char *name;
	SskForm form;
	unsigned options;
} kinds[SSK_KINDS] = {
	[SSK_KIND_AUTO] = {"auto", SSK_FORM_GAPPED, TAKES(CLEAN)},
	[SSK_KIND_DISTINCT] = {"distinct", SSK_FORM_DISTINCT, USUAL},
	[SSK_KIND_LP] = {"lp", SSK_FORM_GAPPED, USUAL | TAKES(LAMBDA) | TAKES(THETA)},
	[SSK_KIND_NGRAM] = {"ngram", SSK_FORM_GAPPED, USUAL | TAKES(IDF) | TAKES(BINARY)},
	[SSK_KIND_SPAN] = {"span", SSK_FORM_GAPPED, USUAL | TAKES(LAMBDA) | TAKES(GAP) | TAKES(IDF)},
	[SSK_KIND_SSK] = {"ssk", SSK_FORM_FULL, USUAL | TAKES(LAMBDA)},
	[SSK_KIND_WORD] = {"word", SSK_FORM_WORDS, (USUAL & ~TAKES(N)) | TAKES(IDF) | TAKES(BINARY)},
};

const char *
SskKindName(SskKind kind)
{
	return kinds[kind].name;
}

bool
SskKindTakes(SskKind kind, SskOption option)
{
	return (kinds[kind].options >> option & 1) != 0;
}

SskKernel
SskKernelDefault(SskKind kind)
{
	bool words = kind == SSK_KIND_WORD;

	return (SskKernel){.kind = kind,
					   .n_min = words ? 1 : DEFAULT_N,
					   .n_max = words ? 1 : DEFAULT_N,
					   .lambda = DEFAULT_LAMBDA,
					   .theta = SSK_DEFAULT_THETA,
					   .gap = DEFAULT_GAP,
					   .normalized = true,
					   .clean = words ? SSK_CLEAN_WORDS : SSK_CLEAN_FOLD};
}

static void
ValidateLengths(const SskKernel *kernel)
{
	if (kernel->kind == SSK_KIND_DISTINCT && kernel->n_min == SSK_ALL_LENGTHS &&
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
	else if (kernel->kind == SSK_KIND_LP && kernel->n_min == kernel->n_max)
		kernel->theta = 3 * kernel->n_min;
	if (kernel->kind == SSK_KIND_WORD && kernel->clean == SSK_CLEAN_FOLD)
		kernel->clean = SSK_CLEAN_WORDS;
	if (kernel->idf && !SskKernelIsLinear(kernel))
		SskError(SSK_OVER_LIMIT, "Lower n or gap.",
				 "idf needs at most %d patterns a position, but n=%d with gap=%d has %.0f",
				 SSK_MAX_PATTERNS, kernel->n_max, kernel->gap,
				 SskKernelPart(kernel, SskKernelPartCount(kernel) - 1).patterns);
}

int
SskKernelPartCount(const SskKernel *kernel)
{
	return kernel->kind == SSK_KIND_AUTO ? 2 : kernel->n_max - kernel->n_min + 1;
}

double
SskPatternCount(int32_t n, int32_t gap)
{
	double count = 1;

	for (int i = 1; i < n; i++)
		count = count * ((double) gap + i) / i;
	return count;
}

SskPart
SskKernelPart(const SskKernel *kernel, int index)
{
	SskPart part = {.form = kinds[kernel->kind].form,
					.n = kernel->n_min + index,
					.lambda = SskKindTakes(kernel->kind, SSK_OPTION_LAMBDA) ? kernel->lambda : 1,
					.work_share = kernel->kind == SSK_KIND_AUTO || index == 0
									  ? 1
									  : (kernel->n_min + index) /
											((index + 1) * (kernel->n_min + index / 2.0)),
					.binary = kernel->binary,
					.idf = kernel->weights};

	if (kernel->kind == SSK_KIND_AUTO && index == SSK_AUTO_SPAN)
	{
		part.lambda = DEFAULT_LAMBDA;
		part.gap = DEFAULT_GAP;
	}
	else if (kernel->kind == SSK_KIND_AUTO)
	{
		part.n = AUTO_NGRAM_LENGTH;
		part.binary = true;
	}
	else if (kernel->kind == SSK_KIND_SPAN)
		part.gap = kernel->gap;
	else if (kernel->kind == SSK_KIND_LP)
		part.gap = kernel->theta == SSK_DEFAULT_THETA ? part.n : kernel->theta - 2 * part.n;

	/* Single characters skip nothing, so every kind just counts them. */
	if (part.n == 1 && part.form != SSK_FORM_WORDS)
	{
		part.binary |= part.form == SSK_FORM_DISTINCT;
		part.form = SSK_FORM_GAPPED;
		part.gap = 0;
	}
	part.gap = SSK_MIN(part.gap, 2 * SSK_MAX_TEXT_LENGTH);
	part.shared_gap = kernel->kind == SSK_KIND_LP && part.gap > 0;
	part.patterns = SskPatternCount(part.n, part.gap);
	return part;
}

bool
SskIsLongText(SskText text)
{
	int32_t enough;

	if (text.length <= AUTO_ALWAYS_SHORT || text.length > SSK_AUTO_ALWAYS_LONG)
		return text.length > SSK_AUTO_ALWAYS_LONG;
	enough = (int32_t) ceil(sqrt(text.length));
	return SskCountDistinct(text, enough) < enough;
}

bool
SskKernelIsLinear(const SskKernel *kernel)
{
	return SskKindTakes(kernel->kind, SSK_OPTION_IDF) &&
		   SskKernelPart(kernel, SskKernelPartCount(kernel) - 1).patterns <= SSK_MAX_PATTERNS;
}

void
SskRequireBilinear(const SskKernel *kernel, const char *function)
{
	if (kernel->kind == SSK_KIND_AUTO)
		SskError(SSK_BAD_PARAMETER,
				 "auto is for comparing texts. Use 'span' for matrices and learning.",
				 "kernel of %s cannot be auto, which is not an inner product", function);
}

void
SskRequireNormalized(const SskKernel *kernel, const char *function)
{
	if (!kernel->normalized)
		SskError(SSK_BAD_PARAMETER, "Leave that option out.",
				 "kernel of %s must be normalized, but has normalized=false", function);
}

void
SskRequireFitted(const SskKernel *kernel, const char *function)
{
	if (kernel->idf && kernel->weights == NULL)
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
