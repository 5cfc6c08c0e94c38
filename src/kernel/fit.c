#include "kernel/fit.h"

void
SskIdfCount(SskIdf *idf, SskPrepared *prepared)
{
	for (int part = 0; part < prepared->main_parts; part++)
		SskIdfAdd(idf, &SskPreparedFeatures(prepared, part)->vocabulary, NULL);
	idf->rows += prepared->text.length > 0;
}

SskFitter
SskFitBegin(const SskKernel *kernel)
{
	if (!SskKernelNeedsFitting(kernel))
		return (SskFitter){NULL, NULL};
	return (SskFitter){SskPreparedCreate(kernel), SSK_NEW_ZERO(SskIdf, 1)};
}

void
SskFitAdd(SskFitter fitter, SskText text)
{
	if (fitter.idf == NULL)
		return;
	SskCheckInterrupts();
	SskPrepare(fitter.prepared, text);
	SskIdfCount(fitter.idf, fitter.prepared);
}

void
SskFitEnd(SskFitter fitter, SskKernel *kernel)
{
	if (fitter.idf == NULL)
		return;
	SskPreparedFree(fitter.prepared);
	SskIdfFinish(fitter.idf);
	kernel->weights = fitter.idf;
}

SskKernel
SskKernelFit(const SskKernel *kernel, const SskText *texts, int64_t count)
{
	SskKernel fitted = *kernel;
	SskFitter fitter = SskFitBegin(kernel);

	for (int64_t i = 0; i < count; i++)
		SskFitAdd(fitter, texts[i]);
	SskFitEnd(fitter, &fitted);
	return fitted;
}
