/*
 * The weights of a model's decision functions, as a sparse matrix. A row
 * belongs to one input, a feature or a support vector, and lists the functions
 * in which that has a weight.
 */
#ifndef SSK_WEIGHTS_H
#define SSK_WEIGHTS_H

#include "base/bytes.h"

/* Keeps a model's text form under the 1 GB that a value may take. */
#define SSK_MOST_WEIGHTS 60000000

extern void SskRequireWeights(size_t count);

/* Starts zeroed but for function_count. */
typedef struct SskWeights
{
	int32_t function_count;
	int32_t row_count;
	uint32_t *starts;	/* row r has the entries from starts[r] up to starts[r + 1] */
	int32_t *functions; /* ascending within a row */
	double *values;
} SskWeights;

typedef struct SskWeightEntry
{
	int32_t row;
	int32_t function;
	double value;
} SskWeightEntry;

/* From entries that, within a row, are in order of function. Those for the same row and function
 * are added up. */
extern SskWeights SskWeightsFromEntries(const SskWeightEntry *entries, size_t count,
										int32_t row_count, int32_t function_count);

/* From values[row * function_count + function], leaving out zeros. */
extern SskWeights SskWeightsFromDense(const double *values, int32_t row_count,
									  int32_t function_count);

/* Adds up a row's neighbouring entries for one function, and drops zeros. */
extern void SskWeightsCompact(SskWeights *weights);

/* New weights: some rows, times a factor; and the sum of two with the same rows. */
extern SskWeights SskWeightsSlice(const SskWeights *weights, int32_t first, int32_t count,
								  double factor);
extern SskWeights SskWeightsAdd(const SskWeights *a, const SskWeights *b);
extern void SskWeightsFree(SskWeights *weights);

SSK_INLINE bool
SskWeightsHasRows(const SskWeights *weights, int32_t first, int32_t count)
{
	return weights->starts[first + count] > weights->starts[first];
}

/* Adds the row, times the input's value, to each function's sum. */
SSK_INLINE void
SskWeightsApply(const SskWeights *weights, int32_t row, double input, double *restrict sums)
{
	const int32_t *functions = weights->functions + weights->starts[row];
	const double *values = weights->values + weights->starts[row];
	int32_t count = (int32_t) (weights->starts[row + 1] - weights->starts[row]);

	/* Common features have full rows, which need no indexes. */
	if (count == weights->function_count)
	{
		for (int32_t i = 0; i < count; i++)
			sums[i] += input * values[i];
		return;
	}
	for (int32_t i = 0; i < count; i++)
		sums[functions[i]] += input * values[i];
}

/* Writes the `slots` rows of each input in the list. Reading takes the total of rows. */
extern void SskWeightsWrite(const SskWeights *weights, const int32_t *inputs, int32_t count,
							int slots, SskWriter *writer);
extern SskWeights SskWeightsRead(SskReader *reader, int64_t row_count, int32_t function_count);

#endif
