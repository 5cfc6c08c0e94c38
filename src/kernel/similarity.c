/* From the values of a kernel's parts to its own. */
#include "kernel/similarity.h"

#include "base/costs.h"
#include "features/words.h"
#include "kernel/auto.h"
#include "kernel/kinds.h"
#include "kernel/normalize.h"

/* Up to this length, counting bits beats every other algorithm that could apply. */
#define ALWAYS_POPCOUNT 256

/* Past both, a text is better prepared once than counted again for each shorter one. */
#define ALWAYS_COUNTED 256
#define MOST_COUNTED_RATIO 4

SskPrepared *
SskPreparedCreate(const SskKernel *kernel)
{
	int count = SskKernelPartCount(kernel);
	SskPrepared *prepared = SskAllocZero(sizeof(SskPrepared) + count * sizeof(SskPreparedPart));

	prepared->kernel = *kernel;
	prepared->part_count = count;
	prepared->main_parts = count - !SskKernelIsBilinear(kernel);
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
	prepared->longness = -1;
	for (int i = 0; i < prepared->part_count; i++)
		prepared->parts[i].has_self = prepared->parts[i].has_features = false;
}

/* With lambda^(2n) factored out. `a` must be no longer than `b`; they may be the same. */
static SskBigFloat
PartValue(SskPrepared *a, SskPrepared *b, int index)
{
	const SskPart *part = &a->parts[index].part;
	SskPlan plan = {SSK_BY_POPCOUNT, 0, 0};
	const SskFeatures *features;

	if (a->text.length < part->n)
		return (SskBigFloat){0, 0};
	if (b->text.length > ALWAYS_POPCOUNT || !SskCanPopcount(part))
		plan = a == b ? SskPlanSelf(part, a->text.length)
					  : SskPlanPair(part, a->text.length, b->text.length, a->kernel.normalized);
	if (plan.algorithm != SSK_BY_FEATURES)
		return SskRunPlan(part, plan, a->text, b->text);

	SskRequireSteps(part, plan.steps, a->text, b->text);
	features = SskPreparedFeatures(a, index);
	return (SskBigFloat){
		a == b ? features->self : SskFeaturesProduct(features, SskPreparedFeatures(b, index)), 0};
}

SskBigFloat
SskPreparedSelf(SskPrepared *prepared, int part)
{
	if (!prepared->parts[part].has_self)
		SskPreparedSetSelf(prepared, part, PartValue(prepared, prepared, part));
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

double
SskPreparedLongness(SskPrepared *prepared)
{
	if (prepared->longness < 0)
		prepared->longness = SskLongness(&prepared->kernel, prepared->text);
	return prepared->longness;
}

static double
PairLongness(SskPrepared *a, SskPrepared *b)
{
	return fmax(SskPreparedLongness(a), SskPreparedLongness(b));
}

int
SskLiveParts(const SskPrepared *prepared)
{
	const SskPart *longest = &prepared->parts[prepared->main_parts - 1].part;
	int32_t length = prepared->text.length;
	int count = 0;

	if (longest->by_words && longest->n > 1)
		length = SskCountWords(prepared->text, longest->n);
	while (count < prepared->main_parts && prepared->parts[count].part.n <= length)
		count++;
	return count;
}

double
SskPreparedScale(SskPrepared *prepared, int part)
{
	const SskPreparedPart *own = &prepared->parts[part];
	SskBigFloat self = {own->features.self, 0};

	if (prepared->kernel.normalized && !own->has_features)
		self = SskPreparedSelf(prepared, part);
	return SskPartScale(&prepared->kernel, &own->part, self,
						part < prepared->main_parts ? SskLiveParts(prepared) : 1);
}

double
SskPairScale(SskPrepared *a, SskPrepared *b, int part)
{
	if (!a->kernel.normalized)
		return SskPreparedScale(a, part) * SskPreparedScale(b, part);
	return SskNormalize((SskBigFloat){1, 0}, SskPreparedSelf(a, part), SskPreparedSelf(b, part)) /
		   (part < a->main_parts ? sqrt(SskLiveParts(a) * SskLiveParts(b)) : 1);
}

/* The longer text's own value costs the most, so it comes first and meets any limit early. */
static double
NormalizedPart(SskPrepared *a, SskPrepared *b, int part)
{
	SskBigFloat b_self;

	if (a->text.length < a->parts[part].part.n)
		return 0;
	b_self = SskPreparedSelf(b, part);
	return SskNormalize(PartValue(a, b, part), SskPreparedSelf(a, part), b_self);
}

static double
RawValue(SskPrepared *a, SskPrepared *b)
{
	double sum = 0;

	for (int part = a->part_count - 1; part >= 0; part--)
	{
		SskBigFloat value = PartValue(a, b, part);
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
MainValue(SskPrepared *a, SskPrepared *b)
{
	double sum = 0;

	for (int part = a->main_parts - 1; part >= 0; part--)
		sum += NormalizedPart(a, b, part);
	if (a->main_parts > 1 && sum > 0)
		sum /= sqrt(SskLiveParts(a) * SskLiveParts(b));
	return sum > 1 && !SskKernelMayPassOne(&a->kernel) ? 1 : sum;
}

static bool
SuitsCounting(const SskKernel *kernel, int32_t shorter, int32_t longer)
{
	return !SskKernelIsBilinear(kernel) && !kernel->idf && longer <= SSK_LONGEST_COUNTED &&
		   longer <= SSK_MAX(ALWAYS_COUNTED, MOST_COUNTED_RATIO * shorter);
}

static double
NormalizedValue(SskPrepared *a, SskPrepared *b)
{
	SskProducts products[SSK_MAIN_PARTS + 1];
	double longness;
	double long_value;

	if (a->main_parts == a->part_count)
		return MainValue(a, b);
	longness = PairLongness(a, b);
	if (SuitsCounting(&a->kernel, a->text.length, b->text.length) &&
		SSK_DISPATCH(SskAutoProducts)(a->text, b->text, longness > 0, products))
		return SskMix(
			fmin((SskProductsCosine(products[0]) + SskProductsCosine(products[1])) / 2, 1),
			longness > 0 ? SskProductsCosine(products[SSK_MAIN_PARTS]) : 0, longness);

	long_value = longness > 0 ? NormalizedPart(a, b, a->main_parts) : 0;
	return longness == 1 && long_value == 0 ? 0 : SskMix(MainValue(a, b), long_value, longness);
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
	if (first->text.length == 0)
		return 0;
	return order == 0 ? 1 : NormalizedValue(first, second);
}

void
SskViewShares(SskPrepared *a, SskPrepared *b, double shares[SSK_VIEWS])
{
	SskPrepared *first = a->text.length <= b->text.length ? a : b;
	SskPrepared *second = first == a ? b : a;
	double longness = PairLongness(a, b);

	shares[SSK_VIEW_LONG] =
		longness > 0 && NormalizedPart(first, second, a->main_parts) < MainValue(first, second)
			? longness
			: 0;
	shares[SSK_VIEW_MAIN] = 1 - shares[SSK_VIEW_LONG];
}

double
SskSimilarityCost(const SskKernel *kernel, int32_t a_length, int32_t b_length)
{
	int32_t shorter = SSK_MIN(a_length, b_length);
	int32_t longer = SSK_MAX(a_length, b_length);
	int parts =
		SskKernelPartCount(kernel) - (!SskKernelIsBilinear(kernel) && longer <= SSK_USUALLY_SHORT);
	double cost = SSK_COST_SIMILARITY;

	if (SuitsCounting(kernel, shorter, longer))
		return cost + SSK_COST_COUNTED_CHAR * (shorter + longer);
	for (int i = 0; i < parts; i++)
	{
		SskPart part = SskKernelPart(kernel, i);

		if (shorter >= part.n)
			cost += SskUsualCost(&part, SskPlanPair(&part, shorter, longer, false),
								 (double) shorter + longer);
	}
	return cost;
}
