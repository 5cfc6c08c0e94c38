/* What sets the kinds of kernel apart: one table row each. */
#include "kernel/kinds.h"

#include "features/alphabet.h"
#include "features/occurrences.h"
#include "kernel/auto.h"
#include "kernel/form.h"

#define DEFAULT_LAMBDA 0.5
#define DEFAULT_GAP 3

#define TAKES(option) (1U << SSK_OPTION_##option)
#define USUAL (TAKES(N) | TAKES(NORMALIZED) | TAKES(CLEAN))
#define WEIGHTED (TAKES(IDF) | TAKES(SUBLINEAR))
#define COUNTS (WEIGHTED | TAKES(BINARY))

typedef struct Kind
{
	const char *name;
	unsigned options;
	int32_t n;		   /* by default */
	SskCleaning clean; /* by default */

	/* What its parts start from. Without a form, it has those of auto's views. */
	SskPart part;
} Kind;

static const Kind kinds[SSK_KINDS] = {
	[SSK_KIND_AUTO] =
		{"auto", TAKES(CLEAN) | TAKES(IDF), 3, SSK_CLEAN_LOOSE | SSK_CLEAN_PADDED, {.form = NULL}},
	[SSK_KIND_DISTINCT] = {"distinct",
						   USUAL,
						   3,
						   SSK_CLEAN_FOLD,
						   {.form = &SskDistinctForm, .any_gap = true, .binary = true}},
	[SSK_KIND_LP] = {"lp",
					 USUAL | TAKES(LAMBDA) | TAKES(THETA),
					 3,
					 SSK_CLEAN_FOLD,
					 {.form = &SskGappedForm, .shared_gap = true}},
	[SSK_KIND_NGRAM] = {"ngram", USUAL | COUNTS, 3, SSK_CLEAN_FOLD, {.form = &SskGappedForm}},
	[SSK_KIND_SPAN] = {"span",
					   USUAL | TAKES(LAMBDA) | TAKES(GAP) | WEIGHTED,
					   3,
					   SSK_CLEAN_FOLD,
					   {.form = &SskGappedForm}},
	[SSK_KIND_SSK] =
		{"ssk", USUAL | TAKES(LAMBDA), 3, SSK_CLEAN_FOLD, {.form = &SskFullForm, .any_gap = true}},
	[SSK_KIND_WORD] =
		{"word", USUAL | COUNTS, 1, SSK_CLEAN_WORDS, {.form = &SskWordsForm, .by_words = true}},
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

/* Only a count of subsequences needs no lambda^n. */
bool
SskKindTakesAllLengths(SskKind kind)
{
	return kinds[kind].part.any_gap && kinds[kind].part.binary;
}

SskKernel
SskKernelDefault(SskKind kind)
{
	return (SskKernel){.kind = kind,
					   .n_min = kinds[kind].n,
					   .n_max = kinds[kind].n,
					   .lambda = DEFAULT_LAMBDA,
					   .theta = SSK_DEFAULT_THETA,
					   .gap = DEFAULT_GAP,
					   .normalized = true,
					   .clean = kinds[kind].clean};
}

bool
SskKernelIsBilinear(const SskKernel *kernel)
{
	return kinds[kernel->kind].part.form != NULL;
}

bool
SskKernelMayPassOne(const SskKernel *kernel)
{
	return kinds[kernel->kind].part.shared_gap;
}

SskKernel
SskKernelView(const SskKernel *kernel, SskView view)
{
	SSK_ASSERT(view == SSK_VIEW_MAIN || !SskKernelIsBilinear(kernel));
	return SskKernelIsBilinear(kernel) ? *kernel : SskAutoView(kernel, view);
}

double
SskLongness(const SskKernel *kernel, SskText text)
{
	if (SskKernelIsBilinear(kernel) || text.length <= SSK_ALWAYS_SHORT)
		return 0;
	if (text.length >= SSK_LONGNESS_SPAN * SSK_USUALLY_SHORT)
		return 1;
	return SskAutoLongness(text.length, SskCountCoincidences(text));
}

int
SskKernelPartCount(const SskKernel *kernel)
{
	SskKernel main_view = SskKernelView(kernel, SSK_VIEW_MAIN);

	return main_view.n_max - main_view.n_min + 1 + !SskKernelIsBilinear(kernel);
}

static SskPart
BilinearPart(const SskKernel *kernel, int index)
{
	SskPart part = kinds[kernel->kind].part;

	part.n = kernel->n_min + index;
	part.lambda = SskKindTakes(kernel->kind, SSK_OPTION_LAMBDA) ? kernel->lambda : 1;
	part.binary |= kernel->binary;
	part.sublinear = kernel->sublinear;
	part.damped = kernel->damped;
	part.idf = kernel->weights;
	part.work_share = index == 0 ? 1 : part.n / ((index + 1) * (kernel->n_min + index / 2.0));
	if (SskKindTakes(kernel->kind, SSK_OPTION_GAP))
		part.gap = kernel->gap;
	if (SskKindTakes(kernel->kind, SSK_OPTION_THETA))
		part.gap = kernel->theta == SSK_DEFAULT_THETA ? part.n : kernel->theta - 2 * part.n;

	/* Single characters skip nothing, so every kind just counts them. */
	if (part.n == 1 && !part.by_words)
	{
		part.form = &SskGappedForm;
		part.any_gap = false;
		part.gap = 0;
	}
	part.gap = SSK_MIN(part.gap, 2 * SSK_MAX_TEXT_LENGTH);
	part.shared_gap &= part.gap > 0;
	part.patterns = SskPatternCount(part.n, part.gap);
	return part;
}

SskPart
SskKernelPart(const SskKernel *kernel, int index)
{
	bool is_long = !SskKernelIsBilinear(kernel) && index == SskKernelPartCount(kernel) - 1;
	SskKernel view = SskKernelView(kernel, is_long ? SSK_VIEW_LONG : SSK_VIEW_MAIN);

	return BilinearPart(&view, is_long ? 0 : index);
}

SskPart
SskKernelLongestPart(const SskKernel *kernel)
{
	return SskKernelPart(kernel, SskKernelPartCount(kernel) - 1);
}
