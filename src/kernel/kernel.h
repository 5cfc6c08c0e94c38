/*
 * A kernel gives two texts a value. It is a kind with options, and divides into
 * parts (features/part.h), one for each length of subsequence:
 *
 *		span(n=2..3, gap=1)		the parts {n = 2, gap = 1} and {n = 3, gap = 1}
 *
 * A part's form (form.h) says how to list its features and which algorithm of
 * pair/ evaluates it. similarity.h normalizes the parts' values and adds them up.
 *
 * Most kernels are then bilinear: a product of two vectors (vector.h). auto is
 * not. It mixes two bilinear kernels, its views, and has the parts of both.
 *
 * Several kernels can be added up (sum.h).
 *
 * The kinds are a table in kinds.c. Code outside this folder asks for the
 * properties below, and never for a kind.
 */
#ifndef SSK_KERNEL_H
#define SSK_KERNEL_H

#include "features/part.h"

#define SSK_MAX_PARTS SSK_MAX_N

/* As theta: three times each length. */
#define SSK_DEFAULT_THETA 0

/* Options that the kind does not take keep their defaults. */
typedef struct SskKernel
{
	int kind; /* an SskKind (kinds.h) */
	int32_t n_min;
	int32_t n_max;
	double lambda;
	int32_t theta;
	int32_t gap;
	bool normalized;
	bool idf;
	bool binary;
	bool sublinear;
	bool damped; /* only the main view of auto is */
	SskCleaning clean;
	const struct SskIdf *weights; /* with idf: NULL until fitted */
} SskKernel;

/*
 * A kernel's value is SskMix of its views' values (auto.h). A bilinear kernel is
 * its own main view, and all texts have a longness of 0 under it.
 */
typedef enum SskView
{
	SSK_VIEW_MAIN,
	SSK_VIEW_LONG
} SskView;

#define SSK_VIEWS 2

/* A long view is one part: the different runs of this many characters. */
#define SSK_LONG_N 10

/* auto, the default for comparing texts and for training; and span, that of matrices. */
extern SskKernel SskComparingKernel(void);
extern SskKernel SskMatrixKernel(void);

/* The papers' kernels, ssk and lp, for texts as given. theta may be NULL. */
extern SskKernel SskPaperKernel(bool pruned, int32_t n, double lambda, const int32_t *theta,
								bool normalized);
extern SskKernel SskSpanKernel(int32_t n, double lambda, int32_t gap);

/* The same kernel with idf that has yet to be fitted; an error names the function. */
extern SskKernel SskKernelWithIdf(const SskKernel *kernel, const char *function);

extern int SskKernelPartCount(const SskKernel *kernel);
extern SskPart SskKernelPart(const SskKernel *kernel, int index);

/* Of a bilinear kernel, it has the most patterns, slots and features. */
extern SskPart SskKernelLongestPart(const SskKernel *kernel);

extern bool SskKernelIsBilinear(const SskKernel *kernel);
extern SskKernel SskKernelView(const SskKernel *kernel, SskView view);
extern double SskLongness(const SskKernel *kernel, SskText text);

/* It rises with each view and falls with the longness, so bounds can be mixed too. */
SSK_INLINE double
SskMix(double main_value, double long_value, double longness)
{
	double mixed = (1 - longness) * main_value + longness * long_value;

	return SSK_MIN(mixed, main_value);
}

/* The least value of the long view with which a pair of that longness has that similarity. */
SSK_INLINE double
SskLeastLongValue(double similarity, double longness)
{
	return longness == 1 ? similarity : (similarity - (1 - longness)) / longness - 1e-12;
}

/* Normalized, a true inner product passes 1 only by rounding. */
extern bool SskKernelMayPassOne(const SskKernel *kernel);

/* span, ngram or word within SSK_MAX_PATTERNS: what idf and liblinear need. */
extern bool SskKernelIsLinear(const SskKernel *kernel);
extern bool SskKernelIsIndexable(const SskKernel *kernel);

/* Each raises an error that names the function, unless the kernel suits it. */
extern void SskRequireBilinear(const SskKernel *kernel, const char *function);
extern void SskRequireFitted(const SskKernel *kernel, const char *function);
extern void SskRequireNormalized(const SskKernel *kernel, const char *function);

/* Checks that a threshold lies in (0, 1] and that the kernel is normalized. */
extern void SskRequireThreshold(const SskKernel *kernel, double threshold, const char *function);

/*
 * The text form. A fitted kernel's has a last option, weights, whose value the
 * caller encodes and decodes. Given NULL, SskKernelParse refuses that option
 * and SskKernelFormat leaves it out.
 */
extern SskKernel SskKernelParse(const char *source, char **weights);
extern char *SskKernelFormat(const SskKernel *kernel, const char *weights);

/*
 * The binary form, with its format version and any weights. Equal kernels give
 * equal bytes. Reading refuses a sum (sum.h), as does parsing.
 */
extern void SskKernelWrite(const SskKernel *kernel, SskWriter *writer);
extern SskKernel SskKernelRead(SskReader *reader);

/* The bytes that the text form's weights option encodes, with their format version. */
extern void SskKernelWriteWeights(const struct SskIdf *weights, SskWriter *writer);
extern const struct SskIdf *SskKernelReadWeights(SskReader *reader);

#endif
