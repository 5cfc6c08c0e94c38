/*
 * The binary form of a kernel: the version, the kind, each option that the kind
 * takes in printing order, and with idf whether weights follow.
 *
 * Format 1 has no clean=loose, and no idf for auto. Whatever it can express is
 * written in it, so that equal kernels have equal bytes whichever release stored them.
 */
#include "features/idf.h"
#include "kernel/kinds.h"

#define FORMAT_VERSION 2
#define WEIGHTS_VERSION 1

static bool
StoresIdf(const SskKernel *kernel, int version)
{
	return SskKindTakes(kernel->kind, SSK_OPTION_IDF) &&
		   (version > 1 || SskKernelIsBilinear(kernel));
}

void
SskKernelWrite(const SskKernel *kernel, SskWriter *writer)
{
	SskKind kind = kernel->kind;
	SskCleaning clean = SskUnpadded(kernel->clean);
	int version = clean == SSK_CLEAN_LOOSE || (kernel->idf && !StoresIdf(kernel, 1)) ? 2 : 1;

	SskWriteNumber(writer, version);
	SskWriteNumber(writer, kind);
	if (SskKindTakes(kind, SSK_OPTION_N))
	{
		SskWriteNumber(writer, (uint64_t) kernel->n_min);
		SskWriteNumber(writer, (uint64_t) kernel->n_max);
	}
	if (SskKindTakes(kind, SSK_OPTION_LAMBDA))
		SskWriteDouble(writer, kernel->lambda);
	if (SskKindTakes(kind, SSK_OPTION_THETA))
		SskWriteNumber(writer, (uint64_t) kernel->theta);
	if (SskKindTakes(kind, SSK_OPTION_GAP))
		SskWriteNumber(writer, (uint64_t) kernel->gap);
	if (SskKindTakes(kind, SSK_OPTION_NORMALIZED))
		SskWriteNumber(writer, kernel->normalized);
	SskWriteNumber(writer, clean);
	if (StoresIdf(kernel, version))
		SskWriteNumber(writer, kernel->idf);
	if (SskKindTakes(kind, SSK_OPTION_BINARY))
		SskWriteNumber(writer, kernel->binary);
	if (kernel->idf)
		SskWriteNumber(writer, kernel->weights != NULL);
	if (kernel->weights != NULL)
		SskIdfWrite(kernel->weights, writer);
}

SskKernel
SskKernelRead(SskReader *reader)
{
	int version = SskReadVersion(reader, FORMAT_VERSION);
	SskKind kind = (SskKind) SskReadNumber(reader, SSK_KINDS - 1);
	SskKernel kernel = SskKernelDefault(kind);

	if (SskKindTakes(kind, SSK_OPTION_N))
	{
		kernel.n_min = (int32_t) SskReadNumber(reader, SSK_MAX_N);
		kernel.n_max = (int32_t) SskReadNumber(reader, SSK_MAX_N);
	}
	if (SskKindTakes(kind, SSK_OPTION_LAMBDA))
		kernel.lambda = SskReadDouble(reader);
	if (SskKindTakes(kind, SSK_OPTION_THETA))
		kernel.theta = (int32_t) SskReadNumber(reader, INT32_MAX);
	if (SskKindTakes(kind, SSK_OPTION_GAP))
		kernel.gap = (int32_t) SskReadNumber(reader, INT32_MAX);
	if (SskKindTakes(kind, SSK_OPTION_NORMALIZED))
		kernel.normalized = SskReadNumber(reader, 1) == 1;
	kernel.clean =
		(SskCleaning) SskReadNumber(reader, version > 1 ? SSK_CLEAN_LOOSE : SSK_CLEAN_WORDS);
	if (StoresIdf(&kernel, version))
		kernel.idf = SskReadNumber(reader, 1) == 1;
	if (SskKindTakes(kind, SSK_OPTION_BINARY))
		kernel.binary = SskReadNumber(reader, 1) == 1;
	SskKernelValidate(&kernel);
	if (kernel.idf && SskReadNumber(reader, 1) == 1)
		kernel.weights = SskIdfRead(reader);
	return kernel;
}

void
SskKernelWriteWeights(const SskIdf *weights, SskWriter *writer)
{
	SskWriteNumber(writer, WEIGHTS_VERSION);
	SskIdfWrite(weights, writer);
}

const SskIdf *
SskKernelReadWeights(SskReader *reader)
{
	const SskIdf *weights;

	SskReadVersion(reader, WEIGHTS_VERSION);
	weights = SskIdfRead(reader);
	SskReaderClose(reader);
	return weights;
}
