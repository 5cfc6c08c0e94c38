#include "kernel/vector.h"

/* Those of lp at its defaults, for which loops are unrolled. */
#define USUAL_SLOTS 4

bool
SskKernelHasVectors(const SskKernel *kernel)
{
	SskPart part = SskKernelLongestPart(kernel);

	return SskKernelIsBilinear(kernel) && SskPartHasFeatures(&part);
}

int
SskKernelSlots(const SskKernel *kernel)
{
	SskPart part = SskKernelLongestPart(kernel);

	return SskPartSlots(&part);
}

double
SskVectorBound(const SskKernel *kernel, SskText text)
{
	double bound = 1;

	for (int i = 0; i < SskKernelPartCount(kernel); i++)
	{
		SskPart part = SskKernelPart(kernel, i);

		bound += SskFeatureBound(&part, text) * SskPartSlots(&part);
	}
	return bound;
}

void
SskVectorReserve(SskVector *vector, int64_t needed)
{
	if (needed <= vector->capacity)
		return;
	if (needed > INT32_MAX / 2)
		SskError(SSK_OVER_LIMIT, "Lower n, gap or theta.", "a text has more than %d features",
				 INT32_MAX / 2);
	needed += needed / 2;
	SSK_RESIZE(vector->indexes, needed);
	SSK_RESIZE(vector->values, needed);
	SSK_RESIZE(vector->ids, needed);
	vector->capacity = (int32_t) needed;
}

/* On the right side, slot g holds all that slot g of the left may meet. */
SSK_INLINE void
Append(SskVector *vector, const SskFeatures *features, int slots, int stride, SskSide side,
	   double scale)
{
	const int32_t feature_count = features->vocabulary.count;
	const double *weights = features->weights;
	const int32_t *ids = vector->ids;
	int32_t *restrict indexes = vector->indexes;
	double *restrict values = vector->values;
	int32_t count = vector->count;

	for (int32_t i = 0; i < feature_count; i++, weights += slots)
	{
		double weight = 0;

		for (int slot = 0; slot < slots; slot++)
		{
			weight = side == SSK_LEFT || slots == 1 ? weights[slot] : weight + weights[slot];
			indexes[count] = ids[i] * stride + (side == SSK_LEFT ? slot : slots - 1 - slot);
			values[count] = weight * scale;
			count += (ids[i] != SSK_NOT_FOUND) & (slots == 1 || weight != 0);
		}
	}
	vector->count = count;
}

/* The vocabulary is changed only if `adding`. */
static void
Vectorize(SskPrepared *prepared, SskSide side, SskVocabulary *vocabulary, bool adding,
		  SskVector *vector)
{
	int stride = SskPartSlots(&prepared->parts[prepared->part_count - 1].part);
	bool featureless = true;

	vector->count = 0;
	for (int part = 0; part < prepared->part_count; part++)
	{
		const SskFeatures *features = SskPreparedFeatures(prepared, part);

		featureless &= features->vocabulary.count == 0;
		SskVectorReserve(vector, vector->count +
									 (int64_t) features->vocabulary.count * features->slots + 1);
		if (adding)
			SskVocabularyAddAll(vocabulary, &features->vocabulary, vector->ids);
		else
			SskVocabularyFindAll(vocabulary, &features->vocabulary, vector->ids);
		if (((int64_t) vocabulary->count + 1) * stride > INT32_MAX)
			SskError(SSK_OVER_LIMIT, "Lower n or theta.", "the texts have more than %d features",
					 INT32_MAX / stride);
		if (features->slots == 1)
			Append(vector, features, 1, stride, side, SskPreparedScale(prepared, part));
		else if (features->slots == USUAL_SLOTS && side == SSK_LEFT)
			Append(vector, features, USUAL_SLOTS, stride, SSK_LEFT,
				   SskPreparedScale(prepared, part));
		else
			Append(vector, features, features->slots, stride, side,
				   SskPreparedScale(prepared, part));
	}

	/* Such a text is too short to be any other's feature. A blank one gets none. */
	if (featureless && prepared->kernel.normalized)
	{
		int32_t id = adding && prepared->text.length > 0
						 ? SskVocabularyAdd(vocabulary, prepared->text)
						 : SskVocabularyFind(vocabulary, prepared->text);

		vector->indexes[0] = id * stride;
		vector->values[0] = 1;
		vector->count = id != SSK_NOT_FOUND;
	}
}

void
SskVectorizeAdding(SskPrepared *prepared, SskSide side, SskVocabulary *vocabulary,
				   SskVector *vector)
{
	Vectorize(prepared, side, vocabulary, true, vector);
}

void
SskVectorizeKnown(SskPrepared *prepared, SskSide side, const SskVocabulary *vocabulary,
				  SskVector *vector)
{
	Vectorize(prepared, side, (SskVocabulary *) vocabulary, false, vector);
}

/*
 * A feature's entries are adjacent. They are spread out over all its slots, then
 * summed in place.
 */
SSK_INLINE void
RightOfLeft(SskVector *right, const int32_t *indexes, const double *values, int32_t count,
			uint32_t slots)
{
	double *weights = right->values;
	int32_t *ids = right->ids;
	int32_t previous = SSK_NOT_FOUND;
	size_t features = 0;
	int32_t filled = 0;

	memset(weights, 0, (size_t) count * slots * sizeof(double));
	for (int32_t k = 0; k < count; k++)
	{
		int32_t id = (int32_t) ((uint32_t) indexes[k] / slots);

		features += id != previous;
		ids[features - 1] = previous = id;
		weights[(features - 1) * slots + (uint32_t) indexes[k] % slots] = values[k];
	}
	for (size_t feature = 0; feature < features; feature++)
	{
		double weight = 0;

		for (uint32_t slot = 0; slot < slots; slot++)
		{
			weight += weights[feature * slots + slot];
			right->indexes[filled] = (int32_t) ((ids[feature] + 1) * slots - 1 - slot);
			weights[filled] = weight;
			filled += weight > 0;
		}
	}
	right->count = filled;
}

void
SskVectorRightOfLeft(SskVector *right, const int32_t *indexes, const double *values, int32_t count,
					 int slots)
{
	SskVectorReserve(right, (int64_t) count * slots + 1);
	if (slots == USUAL_SLOTS)
		RightOfLeft(right, indexes, values, count, USUAL_SLOTS);
	else
		RightOfLeft(right, indexes, values, count, (uint32_t) slots);
}

void
SskVectorFree(SskVector *vector)
{
	SskFree(vector->indexes);
	SskFree(vector->values);
	SskFree(vector->ids);
	*vector = (SskVector){0};
}
