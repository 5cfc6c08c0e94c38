#include "kernel/sum.h"

#include <math.h>
#include <stdlib.h>

#include "kernel/fit.h"
#include "kernel/kinds.h"

#define LEAST_WEIGHT 1e-9
#define MOST_WEIGHT 1e9

static SskSum
Allocate(int32_t count)
{
	return (SskSum){count, SSK_NEW_ZERO(SskTerm, count)};
}

SskSum
SskSumOf(SskKernel kernel)
{
	SskSum sum = Allocate(1);

	sum.terms[0] = (SskTerm){.weight = 1, .kernel = kernel};
	return sum;
}

SskSum
SskSumOverColumns(const SskSum *sum, int32_t columns)
{
	SskSum all = Allocate(sum->count * columns);

	for (int32_t i = 0; i < all.count; i++)
	{
		all.terms[i] = sum->terms[i % sum->count];
		all.terms[i].column += i / sum->count;
	}
	return all;
}

bool
SskSumIsPlain(const SskSum *sum)
{
	return sum->count == 1 && sum->terms[0].weight == 1;
}

void
SskRefuseSum(void)
{
	SskError(SSK_BAD_PARAMETER,
			 "Sums are for learning, matrices, explanations and ssk_similarity. Use one term.",
			 "kernel cannot be a sum here");
}

const SskKernel *
SskOnlyKernel(const SskSum *sum)
{
	if (!SskSumIsPlain(sum))
		SskRefuseSum();
	return &sum->terms[0].kernel;
}

bool
SskSumIsAuto(const SskSum *sum)
{
	return !SskKernelIsBilinear(&sum->terms[0].kernel);
}

bool
SskSumIsLinear(const SskSum *sum)
{
	for (int32_t i = 0; i < sum->count; i++)
		if (!SskKernelIsLinear(&sum->terms[i].kernel))
			return false;
	return true;
}

bool
SskSumNeedsFitting(const SskSum *sum)
{
	for (int32_t i = 0; i < sum->count; i++)
		if (SskKernelNeedsFitting(&sum->terms[i].kernel))
			return true;
	return false;
}

double
SskSumDivisor(const SskSum *sum)
{
	double total = 0;

	for (int32_t i = 0; i < sum->count; i++)
	{
		if (!sum->terms[i].kernel.normalized)
			return 1;
		total += sum->terms[i].weight;
	}
	return total;
}

double
SskSumValue(double weighted, double divisor)
{
	if (!isfinite(weighted / divisor))
		SskError(SSK_OUT_OF_RANGE, "Use normalized=true, which cannot overflow.",
				 "the value of a sum of kernels overflows double precision");
	return weighted / divisor;
}

double
SskTermShare(const SskSum *sum, int32_t term)
{
	return sum->terms[term].weight / SskSumDivisor(sum);
}

static void
Validate(const SskSum *sum)
{
	for (int32_t i = 0; i < sum->count; i++)
	{
		double weight = sum->terms[i].weight;

		if (!(weight >= LEAST_WEIGHT && weight <= MOST_WEIGHT))
			SskError(SSK_BAD_PARAMETER, "Leave out a term that should not count.",
					 "a term's weight must be between %g and %g, not %g", LEAST_WEIGHT, MOST_WEIGHT,
					 weight);
		if (!SskKernelIsBilinear(&sum->terms[i].kernel) && !SskSumIsPlain(sum))
			SskError(SSK_BAD_PARAMETER, "Use word, ngram, span, lp, ssk or distinct.",
					 "auto cannot be a term of a sum");
	}
}

static double
ParseWeight(const char **next)
{
	char *end;
	double weight;

	SskAcceptToken(next, "");
	if (**next == '\0' || strchr("0123456789.-", **next) == NULL)
		return 1;
	weight = strtod(*next, &end);
	*next = end;
	if (!SskAcceptToken(next, "*"))
		SskRefuseKernelSyntax("\"*\" after a term's weight");
	return weight;
}

SskSum
SskSumParse(const char *source, char *weights[SSK_MAX_TERMS])
{
	SskTerm terms[SSK_MAX_TERMS] = {{0}};
	SskSum sum = {0, terms};

	do
	{
		if (sum.count == SSK_MAX_TERMS)
			SskError(SSK_OVER_LIMIT, "A range, such as n=1..5, is one term.",
					 "a sum can have at most %d terms", SSK_MAX_TERMS);
		terms[sum.count].weight = ParseWeight(&source);
		terms[sum.count].kernel =
			SskKernelParseNext(&source, weights != NULL ? &weights[sum.count] : NULL);
		sum.count++;
	} while (SskAcceptToken(&source, "+"));
	Validate(&sum);
	return SskSumCopy(&sum);
}

static void
AppendString(SskWriter *writer, const char *string)
{
	SskWriteBytes(writer, string, strlen(string));
}

char *
SskSumFormat(const SskSum *sum, char *const weights[SSK_MAX_TERMS])
{
	SskWriter writer = {0};

	for (int32_t i = 0; i < sum->count; i++)
	{
		char *kernel = SskKernelFormat(&sum->terms[i].kernel, weights != NULL ? weights[i] : NULL);
		char weight[SSK_DOUBLE_TEXT];

		AppendString(&writer, i > 0 ? " + " : "");
		if (sum->terms[i].weight != 1)
		{
			SskFormatDouble(weight, sum->terms[i].weight);
			AppendString(&writer, weight);
			AppendString(&writer, " * ");
		}
		AppendString(&writer, kernel);
		SskFree(kernel);
	}
	SskWriteBytes(&writer, "", 1);
	return (char *) writer.bytes;
}

/* The version, SSK_SUM_TAG, the count of terms, and each one's weight and kernel. */
void
SskSumWrite(const SskSum *sum, SskWriter *writer)
{
	if (SskSumIsPlain(sum))
	{
		SskKernelWrite(&sum->terms[0].kernel, writer);
		return;
	}
	SskWriteNumber(writer, SSK_KERNEL_FORMAT);
	SskWriteNumber(writer, SSK_SUM_TAG);
	SskWriteNumber(writer, sum->count);
	for (int32_t i = 0; i < sum->count; i++)
	{
		SskWriteDouble(writer, sum->terms[i].weight);
		SskKernelWrite(&sum->terms[i].kernel, writer);
	}
}

bool
SskSumComesNext(const SskReader *reader)
{
	return reader->end - reader->next >= 2 && reader->next[0] == SSK_KERNEL_FORMAT &&
		   reader->next[1] == SSK_SUM_TAG;
}

SskSum
SskSumRead(SskReader *reader)
{
	SskSum sum;

	if (!SskSumComesNext(reader))
		return SskSumOf(SskKernelRead(reader));
	SskReadBytes(reader, 2);
	sum = Allocate((int32_t) SskReadNumber(reader, SSK_MAX_TERMS));
	if (sum.count == 0)
		SskReaderFail(reader, "it is a sum of nothing");
	for (int32_t i = 0; i < sum.count; i++)
	{
		sum.terms[i].weight = SskReadDouble(reader);
		sum.terms[i].kernel = SskKernelRead(reader);
	}
	Validate(&sum);
	return sum;
}
