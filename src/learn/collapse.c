#include "learn/collapse.h"

#include <math.h>

#include "base/sort.h"

/* With gaps of any length, a large alphabet gives far more features than there is text. */
double
SskMostCollapsedFeatures(const SskKernel *kernel)
{
	return SskKernelLongestPart(kernel).any_gap ? SSK_MOST_CUBED_FEATURES : 4e6;
}

/* The sum of the support vectors' right vectors, each times its coefficient in each function. */
typedef struct Sum
{
	SskVocabulary features;
	double *cells; /* [index in the vector * functions + function] */
	size_t capacity;
} Sum;

static bool
AddSupportVector(Sum *sum, const SskModelTerm *term, int32_t text, SskPrepared *prepared,
				 SskVector *vector)
{
	const SskWeights *coefficients = &term->weights;
	size_t functions = coefficients->function_count;
	int slots = SskKernelSlots(&term->kernel);
	double most_features = SskMostCollapsedFeatures(&term->kernel);
	size_t needed;

	if (SskVectorBound(&term->kernel, term->support[text]) > most_features * slots)
		return false;
	SskPrepare(prepared, term->support[text]);
	SskVectorizeAdding(prepared, SSK_RIGHT, &sum->features, vector);
	needed = functions * sum->features.count * slots;
	if ((double) needed > SSK_MOST_COLLAPSED_CELLS || sum->features.count > most_features)
		return false;
	if (needed >= sum->capacity)
	{
		size_t capacity = needed + needed / 2 + 1;

		SSK_RESIZE(sum->cells, capacity);
		SskZero(sum->cells + sum->capacity, sizeof(double) * (capacity - sum->capacity));
		sum->capacity = capacity;
	}
	for (int32_t i = 0; i < vector->count; i++)
		SskWeightsApply(coefficients, text, vector->values[i],
						sum->cells + vector->indexes[i] * functions);
	return true;
}

void
SskCollapse(SskModelTerm *term)
{
	SskWeights *weights = &term->weights;
	int32_t functions = weights->function_count;
	SskPrepared *prepared = SskPreparedCreate(&term->kernel);
	SskVector vector = {0};
	Sum sum = {0};
	bool fits = true;

	for (int32_t text = 0; text < term->support_count && fits; text++)
	{
		SskCheckInterrupts();
		SskReportProgress("summing support vectors", text, term->support_count);
		if (SskWeightsHasRows(weights, text, 1))
			fits = AddSupportVector(&sum, term, text, prepared, &vector);
	}
	if (fits)
	{
		SskWeightsFree(weights);
		*weights = SskWeightsFromDense(
			sum.cells, sum.features.count * SskKernelSlots(&term->kernel), functions);
		term->features = sum.features;
		term->inputs = SSK_FEATURES;
	}
	else
		SskVocabularyFree(&sum.features);
	SskFree(sum.cells);
	SskVectorFree(&vector);
	SskPreparedFree(prepared);
}

static float
Magnitude(const SskModelTerm *term, int32_t feature)
{
	const SskWeights *weights = &term->weights;
	int slots = SskKernelSlots(&term->kernel);
	double sum = 0;

	SskCheckInterrupts();
	for (uint32_t entry = weights->starts[feature * slots];
		 entry < weights->starts[(feature + 1) * slots]; entry++)
		sum += fabs(weights->values[entry]);
	return (float) sum;
}

void
SskKeepHeaviest(SskModelTerm *terms, int32_t count, int32_t most)
{
	size_t total = 0;
	float *magnitudes;
	float *next;
	float least;

	for (SskModelTerm *term = terms; term < terms + count; term++)
		total += term->features.count;
	if (total <= (size_t) most)
		return;
	next = magnitudes = SSK_NEW(float, total);
	for (SskModelTerm *term = terms; term < terms + count; term++)
		for (int32_t id = 0; id < term->features.count; id++)
			*next++ = Magnitude(term, id);
	least = SskNthLargest(magnitudes, total, most);
	for (size_t i = 0; i < total; i++)
		most -= magnitudes[i] > least;
	next = magnitudes;
	for (SskModelTerm *term = terms; term < terms + count; term++)
	{
		SskWeights *weights = &term->weights;
		int slots = SskKernelSlots(&term->kernel);

		for (int32_t id = 0; id < term->features.count; id++, next++)
			if (*next < least || (*next == least && most-- <= 0))
				SskZero(weights->values + weights->starts[id * slots],
						sizeof(double) *
							(weights->starts[(id + 1) * slots] - weights->starts[id * slots]));
		SskWeightsCompact(weights);
	}
	SskFree(magnitudes);
}
