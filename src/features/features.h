/* One text's explicit features, under one part of a kernel. */
#ifndef SSK_FEATURES_H
#define SSK_FEATURES_H

#include "kernel/kernel.h"
#include "features/vocabulary.h"

/* lp has explicit features only up to this many slots. */
#define SSK_MAX_SLOTS 16

/*
 * Weights include idf but not lambda^n or normalization. Each feature has one
 * slot, except under lp, where slot g holds its occurrences that skip g
 * characters. The sum of those is its weight under span with the same gap.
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

/* Gapped parts within the limits above, words, and the others up to n = 3. */
extern bool SskPartHasFeatures(const SskPart *part);
extern int SskPartSlots(const SskPart *part);

/* No fewer than the text has. Takes time linear in its length. */
extern double SskFeatureBound(const SskPart *part, SskText text);

/* The features may point into the text, which must outlast them. */
extern void SskFeaturesExtract(SskFeatures *features, const SskPart *part, SskText text);
extern double SskFeaturesProduct(const SskFeatures *a, const SskFeatures *b);

/* What one feature, with these ids in the two lists, adds to their product. */
extern double SskFeaturesTerm(const SskFeatures *a, int32_t a_id, const SskFeatures *b,
							  int32_t b_id);
extern void SskFeaturesFree(SskFeatures *features);

#endif
