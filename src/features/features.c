/* A text's features with their final weights, and the product of two such lists. */
#include "features/features.h"

#include "features/damping.h"
#include "features/idf.h"
#include "features/keys.h"

#define BATCH 512

static void
ApplyIdf(SskFeatures *features, const SskIdf *idf)
{
	int32_t ids[BATCH];

	for (int32_t first = 0; first < features->vocabulary.count; first += BATCH)
	{
		int32_t count = SSK_MIN(BATCH, features->vocabulary.count - first);

		SskVocabularyFindSome(&idf->vocabulary, &features->vocabulary, first, count, ids);
		for (int32_t i = 0; i < count; i++)
			features->weights[first + i] *=
				*(ids[i] == SSK_NOT_FOUND ? &idf->unseen_weight : &idf->weights[ids[i]]);
	}
}

static void
Damp(SskFeatures *features)
{
	const double *table = SskDampingTable(SSK_FEW_HALVES);
	const SskKey *keys = features->vocabulary.keys;
	double *weights = features->weights;

	for (int32_t id = 0, count = features->vocabulary.count; id < count; id++)
		weights[id] = SskDamp(table, keys[id] == SSK_TWO_SPACES ? 0 : (int32_t) (2 * weights[id]));
}

/* One feature's term: slot g of one text meets the slots up to gap - g of the other. */
SSK_INLINE double
SlotProduct(const double *a, const double *b, int slots)
{
	double reached = b[0];
	double sum = a[slots - 1] * reached;

	for (int slot = 1; slot < slots; slot++)
	{
		reached += b[slot];
		sum += a[slots - 1 - slot] * reached;
	}
	return sum;
}

/* Two running sums, since each addition waits for the one before. */
SSK_INLINE double
SelfProduct(const double *weights, int32_t count, int slots)
{
	double even = 0;
	double odd = 0;

	for (; count >= 2; count -= 2, weights += (ptrdiff_t) 2 * slots)
	{
		even += SlotProduct(weights, weights, slots);
		odd += SlotProduct(weights + slots, weights + slots, slots);
	}
	return even + odd + (count > 0 ? SlotProduct(weights, weights, slots) : 0);
}

/* Sums in batches, which keeps the rounding error small however many features there are. */
SSK_INLINE double
Product(const SskFeatures *a, const SskFeatures *b, int slots)
{
	static const double absent[SSK_MAX_SLOTS] = {0};
	int32_t ids[BATCH];
	double total = 0;

	for (int32_t first = 0; first < a->vocabulary.count; first += BATCH)
	{
		int32_t count = SSK_MIN(BATCH, a->vocabulary.count - first);
		const double *weights = a->weights + (size_t) first * slots;
		double sum = 0;

		if (a == b)
			sum = SelfProduct(weights, count, slots);
		else
		{
			SskVocabularyFindSome(&b->vocabulary, &a->vocabulary, first, count, ids);
			for (int32_t i = 0; i < count; i++, weights += slots)
			{
				const double *const choices[2] = {
					b->weights + (ptrdiff_t) SSK_MAX(ids[i], 0) * slots, absent};

				sum += SlotProduct(weights, choices[ids[i] == SSK_NOT_FOUND], slots);
			}
		}
		total += sum;
	}
	return total;
}

double
SskFeaturesProduct(const SskFeatures *a, const SskFeatures *b)
{
	if (b->vocabulary.count == 0)
		return 0;
	return a->slots == 1 ? Product(a, b, 1) : Product(a, b, a->slots);
}

double
SskFeaturesTerm(const SskFeatures *a, int32_t a_id, const SskFeatures *b, int32_t b_id)
{
	return SlotProduct(a->weights + (size_t) a_id * a->slots, b->weights + (size_t) b_id * a->slots,
					   a->slots);
}

void
SskFeaturesFinish(SskFeatures *features, const SskPart *part)
{
	if (part->binary)
		for (int32_t id = 0; id < features->vocabulary.count; id++)
			features->weights[id] = 1;
	else if (part->sublinear)
		for (int32_t id = 0; id < features->vocabulary.count; id++)
			features->weights[id] = SskSublinear(features->weights[id]);
	if (part->damped)
		Damp(features);
	if (part->idf != NULL)
		ApplyIdf(features, part->idf);
	features->self = SskFeaturesProduct(features, features);
}

void
SskFeaturesFree(SskFeatures *features)
{
	SskVocabularyFree(&features->vocabulary);
	SskFree(features->weights);
	memset(features, 0, sizeof(*features));
}
