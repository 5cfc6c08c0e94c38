/* Fitting a kernel's idf weights to texts. */
#ifndef SSK_FIT_H
#define SSK_FIT_H

#include "features/idf.h"
#include "kernel/similarity.h"

typedef struct SskFitter
{
	SskPrepared *prepared;
	SskIdf *idf;
} SskFitter;

SSK_INLINE bool
SskKernelNeedsFitting(const SskKernel *kernel)
{
	return kernel->idf && kernel->weights == NULL;
}

/* Counts one row, unless blank, whose text was prepared for a kernel that needs fitting. */
extern void SskIdfCount(SskIdf *idf, SskPrepared *prepared);

/* For rows that come one by one. If the kernel needs no fitting, these do nothing. */
extern SskFitter SskFitBegin(const SskKernel *kernel);
extern void SskFitAdd(SskFitter fitter, SskText text);
extern void SskFitEnd(SskFitter fitter, SskKernel *kernel);

/* The same for rows at hand. */
extern SskKernel SskKernelFit(const SskKernel *kernel, const SskText *texts, int64_t count);

#endif
