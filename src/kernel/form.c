#include "kernel/form.h"

#include <math.h>

#include "features/alphabet.h"
#include "features/collect.h"
#include "features/cube.h"
#include "features/occurrences.h"

static bool
HasFewPatterns(const SskPart *part)
{
	return part->patterns <= SSK_MAX_PATTERNS && SskPartSlots(part) <= SSK_MAX_SLOTS;
}

static bool
FitsCube(const SskPart *part)
{
	return part->n != SSK_ALL_LENGTHS && part->n <= SSK_CUBE_MAX_N;
}

static double
SubsequenceBound(const SskPart *part, SskText text)
{
	return fmin(SskOccurrenceBound(part, text.length),
				pow(SskCountDistinct(text, text.length), part->n));
}

static double
WordBound(const SskPart *part, SskText text)
{
	return (text.length + 1) * 0.5;
}

static SskPlan
AlwaysByFeatures(const SskPart *part, double shorter, double longer, SskPlan by_features)
{
	return by_features;
}

/* With designated initializers, a missing operation would compile. */
#define FORM(has_features, feature_bound, collect, plan)                                           \
	{                                                                                              \
		has_features, feature_bound, collect, plan                                                 \
	}
#pragma GCC diagnostic error "-Wmissing-field-initializers"

const SskForm SskGappedForm =
	FORM(HasFewPatterns, SubsequenceBound, SskCollectGapped, SskPlanGapped);
const SskForm SskFullForm = FORM(FitsCube, SubsequenceBound, SskCollectAll, SskPlanFull);
const SskForm SskDistinctForm = FORM(FitsCube, SubsequenceBound, SskCollectAll, SskPlanDistinct);
const SskForm SskWordsForm = FORM(HasFewPatterns, WordBound, SskCollectWords, AlwaysByFeatures);

void
SskFeaturesExtract(SskFeatures *features, const SskPart *part, SskText text)
{
	SSK_ASSERT(SskPartHasFeatures(part));
	features->slots = SskPartSlots(part);
	SskVocabularyReset(&features->vocabulary, 0);
	if (text.length >= part->n)
		part->form->collect(features, part, text);
	SskFeaturesFinish(features, part);
}

/* `extraction` is the cost of the features that are not needed anyway. */
static SskPlan
Plan(const SskPart *part, double shorter, double longer, double extraction)
{
	SskPlan by_features = {SSK_BY_FEATURES, extraction + SskExtractionCost(part, shorter) / 2,
						   (shorter + longer) * part->patterns};

	if (!SskPartHasFeatures(part))
		by_features.cost = INFINITY;
	return part->form->plan(part, shorter, longer, by_features);
}

SskPlan
SskPlanSelf(const SskPart *part, int32_t length)
{
	return Plan(part, length, length, SskExtractionCost(part, length) / 2);
}

/* Normalizing may need a text's features for its own value, and then they come free. */
SskPlan
SskPlanPair(const SskPart *part, int32_t shorter, int32_t longer, bool normalized)
{
	double extraction = 0;

	if (!normalized || SskPlanSelf(part, shorter).algorithm != SSK_BY_FEATURES)
		extraction += SskExtractionCost(part, shorter);
	if (!normalized || SskPlanSelf(part, longer).algorithm != SSK_BY_FEATURES)
		extraction += SskExtractionCost(part, longer);
	return Plan(part, shorter, longer, extraction);
}
