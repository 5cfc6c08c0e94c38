/*
 * A value of the type ssk_kernel is a weighted sum of kernels, most often of one:
 *
 *		word(idf=true) + 0.5 * span		(K1 + 0.5 K2) / 1.5
 *
 * Each term cleans the texts in its own way. The divisor is 1 unless all terms
 * are normalized.
 */
#ifndef SSK_SUM_H
#define SSK_SUM_H

#include "kernel/kernel.h"

#define SSK_MAX_TERMS 16

typedef struct SskTerm
{
	double weight;
	SskKernel kernel;
	int32_t column; /* of a row with several: SskSumOverColumns */
} SskTerm;

typedef struct SskSum
{
	int32_t count;
	SskTerm *terms;
} SskSum;

/* Each makes new terms. Over columns, each of those gets all of them, in turn. */
extern SskSum SskSumOf(SskKernel kernel);
extern SskSum SskSumOverColumns(const SskSum *sum, int32_t columns);

SSK_INLINE SskSum
SskSumCopy(const SskSum *sum)
{
	return SskSumOverColumns(sum, 1);
}

/* For functions that take no sum: raises an error for one. */
extern const SskKernel *SskOnlyKernel(const SskSum *sum);
extern void SskRefuseSum(void) __attribute__((noreturn));

extern bool SskSumIsPlain(const SskSum *sum);
extern bool SskSumIsAuto(const SskSum *sum);
extern bool SskSumIsLinear(const SskSum *sum);
extern bool SskSumNeedsFitting(const SskSum *sum);
extern double SskSumDivisor(const SskSum *sum);

/* The quotient; an error if the weighted terms have overflowed. */
extern double SskSumValue(double weighted, double divisor);

/* What a term's value counts for in the sum's. */
extern double SskTermShare(const SskSum *sum, int32_t term);

/* As SskKernelParse and SskKernelFormat, with weights by term. Either array may be NULL. */
extern SskSum SskSumParse(const char *source, char *weights[SSK_MAX_TERMS]);
extern char *SskSumFormat(const SskSum *sum, char *const weights[SSK_MAX_TERMS]);

/* One kernel of weight 1 has that kernel's binary form. */
extern void SskSumWrite(const SskSum *sum, SskWriter *writer);
extern SskSum SskSumRead(SskReader *reader);
extern bool SskSumComesNext(const SskReader *reader);

#endif
