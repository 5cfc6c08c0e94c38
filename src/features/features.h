/*
 * A text as a list of features with weights, under one part of a kernel. The
 * part's value for two texts is the product of their lists. With n = 2, gap = 1
 * and lambda = 1/2:
 *
 *		"cat"	ca 1, at 1, ct 1/2
 *		"cart"	ca 1, ar 1, rt 1, cr 1/2, at 1/2
 *
 * and the product is 1 * 1 (ca) + 1 * 1/2 (at). occurrences.h finds the
 * occurrences, collect.h adds them up, a vocabulary numbers the features, and
 * idf.h weighs the rare ones higher. Where features are too many to list,
 * walk.h visits them one by one.
 */
#ifndef SSK_FEATURES_H
#define SSK_FEATURES_H

#include "features/part.h"
#include "features/vocabulary.h"

/* A shared gap has explicit features only up to this many slots. */
#define SSK_MAX_SLOTS 16

/*
 * Weights include idf but not lambda^n or normalization. Under a shared gap,
 * slot g holds a feature's occurrences that skip g characters. The sum of the
 * slots is its weight under a gap that is not shared.
 *
 * Starts zeroed, and can be filled again and again.
 */
typedef struct SskFeatures
{
	SskVocabulary vocabulary;
	int slots;
	double *weights; /* [id * slots + slot] */
	double self;	 /* the product with itself, to within rounding of SskPreparedSelf */
	size_t weight_capacity;
} SskFeatures;

/* Turns collected weights into final ones, and sets `self`. */
extern void SskFeaturesFinish(SskFeatures *features, const SskPart *part);
extern double SskFeaturesProduct(const SskFeatures *a, const SskFeatures *b);

/* What one feature, with these ids in the two lists, adds to their product. */
extern double SskFeaturesTerm(const SskFeatures *a, int32_t a_id, const SskFeatures *b,
							  int32_t b_id);
extern void SskFeaturesFree(SskFeatures *features);

SSK_INLINE double
SskFeatureWeight(const SskFeatures *features, int32_t id)
{
	const double *weights = features->weights + (size_t) id * features->slots;
	double weight = weights[0];

	for (int slot = 1; slot < features->slots; slot++)
		weight += weights[slot];
	return weight;
}

#endif
