/*
 * The binary form of a kernel: the version, the kind, each option that the kind
 * takes in printing order, and with idf whether weights follow.
 *
 * Format 1 has no clean=loose, sublinear, idf for auto or n for word. Whatever it
 * can express is written in it, so that equal kernels have equal bytes whichever
 * release stored them.
 */
#include "features/idf.h"
#include "kernel/kinds.h"
#include "kernel/sum.h"

#define WEIGHTS_VERSION 1

static bool
Stores(SskKind kind, SskOption option, int version)
{
	bool is_later = option == SSK_OPTION_SUBLINEAR ||
					(option == SSK_OPTION_IDF && kind == SSK_KIND_AUTO) ||
					(option == SSK_OPTION_N && kind == SSK_KIND_WORD);

	return SskKindTakes(kind, option) && (version > 1 || !is_later);
}

static bool
FitsFormat1(const SskKernel *kernel)
{
	return SskUnpadded(kernel->clean) != SSK_CLEAN_LOOSE && !kernel->sublinear &&
		   (!kernel->idf || Stores(kernel->kind, SSK_OPTION_IDF, 1)) &&
		   (kernel->n_max == SskKernelDefault(kernel->kind).n_max ||
			Stores(kernel->kind, SSK_OPTION_N, 1));
}

void
SskKernelWrite(const SskKernel *kernel, SskWriter *writer)
{
	SskKind kind = kernel->kind;
	int version = FitsFormat1(kernel) ? 1 : SSK_KERNEL_FORMAT;

	SskWriteNumber(writer, version);
	SskWriteNumber(writer, kind);
	if (Stores(kind, SSK_OPTION_N, version))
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
	SskWriteNumber(writer, SskUnpadded(kernel->clean));
	if (Stores(kind, SSK_OPTION_IDF, version))
		SskWriteNumber(writer, kernel->idf);
	if (SskKindTakes(kind, SSK_OPTION_BINARY))
		SskWriteNumber(writer, kernel->binary);
	if (Stores(kind, SSK_OPTION_SUBLINEAR, version))
		SskWriteNumber(writer, kernel->sublinear);
	if (kernel->idf)
		SskWriteNumber(writer, kernel->weights != NULL);
	if (kernel->weights != NULL)
		SskIdfWrite(kernel->weights, writer);
}

SskKernel
SskKernelRead(SskReader *reader)
{
	int version;
	SskKind kind;
	SskKernel kernel;

	if (SskSumComesNext(reader))
		SskRefuseSum();
	version = SskReadVersion(reader, SSK_KERNEL_FORMAT);
	kind = (SskKind) SskReadNumber(reader, SSK_KINDS - 1);
	kernel = SskKernelDefault(kind);
	if (Stores(kind, SSK_OPTION_N, version))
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
	if (Stores(kind, SSK_OPTION_IDF, version))
		kernel.idf = SskReadNumber(reader, 1) == 1;
	if (SskKindTakes(kind, SSK_OPTION_BINARY))
		kernel.binary = SskReadNumber(reader, 1) == 1;
	if (Stores(kind, SSK_OPTION_SUBLINEAR, version))
		kernel.sublinear = SskReadNumber(reader, 1) == 1;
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
