/* A form is the operations that one sort of part needs. */
#ifndef SSK_FORM_H
#define SSK_FORM_H

#include "features/features.h"
#include "kernel/pair/chooser.h"

typedef struct SskForm
{
	/* Whether features can be listed; the next two need that. */
	bool (*has_features)(const SskPart *part);

	/* No fewer features than the text has. Takes time linear in its length. */
	double (*feature_bound)(const SskPart *part, SskText text);
	void (*collect)(SskFeatures *features, const SskPart *part, SskText text);

	/* The cheapest way for texts of these lengths. `by_features` may be out of the question. */
	SskPlan (*plan)(const SskPart *part, double shorter, double longer, SskPlan by_features);
} SskForm;

extern const SskForm SskGappedForm;	  /* subsequences that skip at most `gap` characters */
extern const SskForm SskFullForm;	  /* all subsequences */
extern const SskForm SskDistinctForm; /* all subsequences, each counted once */
extern const SskForm SskWordsForm;

SSK_INLINE bool
SskPartHasFeatures(const SskPart *part)
{
	return part->form->has_features(part);
}

SSK_INLINE double
SskFeatureBound(const SskPart *part, SskText text)
{
	return part->form->feature_bound(part, text);
}

/* The features may point into the text, which must outlast them. */
extern void SskFeaturesExtract(SskFeatures *features, const SskPart *part, SskText text);

/* For a text with itself, and for two. They depend on nothing else, so neither do values. */
extern SskPlan SskPlanSelf(const SskPart *part, int32_t length);
extern SskPlan SskPlanPair(const SskPart *part, int32_t shorter, int32_t longer, bool normalized);

#endif
