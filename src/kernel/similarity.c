/* From the values of a kernel's parts to its own: normalization, ranges of n, and auto. */
#include "kernel/pair/chooser.h"

#include <math.h>

/* Two numbers below this can be multiplied without overflow. */
#define SAFE_FACTOR 1e150

SskPrepared *
SskPreparedCreate(const SskKernel *kernel)
{
	int count = SskKernelPartCount(kernel);
	SskPrepared *prepared = SskAllocZero(sizeof(SskPrepared) + count * sizeof(SskPreparedPart));

	prepared->kernel = *kernel;
	prepared->part_count = count;
	for (int i = 0; i < count; i++)
		prepared->parts[i].part = SskKernelPart(kernel, i);
	return prepared;
}

void
SskPreparedFree(SskPrepared *prepared)
{
	for (int i = 0; i < prepared->part_count; i++)
		SskFeaturesFree(&prepared->parts[i].features);
	SskFree(prepared);
}

void
SskPrepare(SskPrepared *prepared, SskText text)
{
	prepared->text = text;
	prepared->is_long = prepared->kernel.kind == SSK_KIND_AUTO && SskIsLongText(text);
	for (int i = 0; i < prepared->part_count; i++)
		prepared->parts[i].has_self = prepared->parts[i].has_features = false;
}

SskBigFloat
SskPreparedSelf(SskPrepared *prepared, int part)
{
	if (!prepared->parts[part].has_self)
		SskPreparedSetSelf(prepared, part, SskPairValue(prepared, prepared, part));
	return prepared->parts[part].self;
}

void
SskPreparedSetSelf(SskPrepared *prepared, int part, SskBigFloat self)
{
	prepared->parts[part].self = self;
	prepared->parts[part].has_self = true;
}

const SskFeatures *
SskPreparedFeatures(SskPrepared *prepared, int part)
{
	SskPreparedPart *entry = &prepared->parts[part];

	if (!entry->has_features)
	{
		SskFeaturesExtract(&entry->features, &entry->part, prepared->text);
		entry->has_features = true;
	}
	return &entry->features;
}

int
SskPreparedLengths(const SskPrepared *prepared)
{
	int count = 0;

	while (count < prepared->part_count && prepared->parts[count].part.n <= prepared->text.length)
		count++;
	return count;
}

double
SskNormalize(SskBigFloat value, SskBigFloat a_self, SskBigFloat b_self)
{
	double a = a_self.fraction;
	double b = b_self.fraction;
	int32_t exponent = value.exponent - (a_self.exponent + b_self.exponent) / 2;
	double ratio;

	if (value.fraction == 0)
		return 0;

	/* One root is exact more often: proportional counts then give exactly 1. */
	ratio = value.fraction / (a < SAFE_FACTOR && b < SAFE_FACTOR ? sqrt(a * b) : sqrt(a) * sqrt(b));
	return exponent == 0 ? ratio : ldexp(ratio, exponent);
}

double
SskPartFactor(const SskPart *part)
{
	double factor = 1;

	for (int i = 0; i < part->n; i++)
		factor *= part->lambda;
	return factor;
}

/* The longer text's own value costs the most, so it comes first and meets any limit early. */
static double
NormalizedPart(SskPrepared *a, SskPrepared *b, int part)
{
	SskBigFloat b_self;

	if (a->text.length < a->parts[part].part.n)
		return 0;
	b_self = SskPreparedSelf(b, part);
	return SskNormalize(SskPairValue(a, b, part), SskPreparedSelf(a, part), b_self);
}

static double
RawValue(SskPrepared *a, SskPrepared *b)
{
	double sum = 0;

	for (int part = a->part_count - 1; part >= 0; part--)
	{
		SskBigFloat value = SskPairValue(a, b, part);
		double factor = SskPartFactor(&a->parts[part].part);

		sum += (value.exponent == 0 ? value.fraction : ldexp(value.fraction, value.exponent)) *
			   factor * factor;
	}
	if (!isfinite(sum))
		SskError(SSK_OUT_OF_RANGE, "Use normalized=true, which cannot overflow.",
				 "the value of kernel %s overflows double precision", SskKindName(a->kernel.kind));
	return sum;
}

static double
NormalizedValue(SskPrepared *a, SskPrepared *b)
{
	double sum = 0;

	if (a->kernel.kind == SSK_KIND_AUTO)
	{
		double ngram = a->is_long || b->is_long ? NormalizedPart(a, b, SSK_AUTO_NGRAM) : 1;
		double span = ngram > 0 ? NormalizedPart(a, b, SSK_AUTO_SPAN) : 0;

		return SSK_MIN(ngram, span);
	}
	for (int part = a->part_count - 1; part >= 0; part--)
		sum += NormalizedPart(a, b, part);
	if (a->part_count > 1 && sum > 0)
		sum /= sqrt(SskPreparedLengths(a) * SskPreparedLengths(b));

	/* An inner product passes 1 only by rounding. */
	return a->kernel.kind == SSK_KIND_LP ? sum : SSK_MIN(sum, 1);
}

double
SskSimilarity(SskPrepared *a, SskPrepared *b)
{
	/* The algorithms are not symmetric in their rounding, so the texts go in a fixed order. */
	int order = a->text.length != b->text.length ? a->text.length - b->text.length
												 : SskTextCompare(a->text, b->text);
	SskPrepared *first = order > 0 ? b : a;
	SskPrepared *second = order < 0 ? b : a;

	if (!a->kernel.normalized)
		return RawValue(first, second);
	return order == 0 ? 1 : NormalizedValue(first, second);
}

int
SskAutoPart(SskPrepared *a, SskPrepared *b)
{
	SskPrepared *first = a->text.length <= b->text.length ? a : b;
	SskPrepared *second = first == a ? b : a;

	if ((a->is_long || b->is_long) && NormalizedPart(first, second, SSK_AUTO_NGRAM) <
										  NormalizedPart(first, second, SSK_AUTO_SPAN))
		return SSK_AUTO_NGRAM;
	return SSK_AUTO_SPAN;
}

double
SskSimilarityCost(const SskKernel *kernel, int32_t a_length, int32_t b_length)
{
	double cost = 20;

	for (int i = 0; i < SskKernelPartCount(kernel); i++)
	{
		SskPart part = SskKernelPart(kernel, i);

		if (kernel->kind != SSK_KIND_AUTO || i == SSK_AUTO_SPAN ||
			SSK_MAX(a_length, b_length) > SSK_AUTO_ALWAYS_LONG)
			cost += SskPairCost(&part, SSK_MIN(a_length, b_length), SSK_MAX(a_length, b_length));
	}
	return cost;
}
