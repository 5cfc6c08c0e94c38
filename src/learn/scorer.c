#include "learn/scorer.h"

#include <math.h>
#include <string.h>

#include "gram/gram.h"
#include "kernel/vector.h"
#include "learn/table.h"

/* How many texts a model with support vectors should be prepared for. */
#define EXPECTED_TEXTS 1000

struct SskScorer
{
	const SskModel *model;
	SskSvm svm;
	double *decisions;
	int32_t *votes;

	/* With features. */
	SskPrepared *prepared;
	SskVector vector;
	SskTable *table;		/* or NULL */
	SskVocabulary alphabet; /* of the features, once needed */

	/* With support vectors. */
	SskGram *gram;
	double *cells;
};

SskSvm
SskOutcomeSvm(const SskModel *model)
{
	SskSvm svm = model->svm;

	if (model->options.task == SSK_ONE_CLASS)
	{
		svm.label_count = 2;
		svm.by_pairs = true;
	}
	return svm;
}

int32_t
SskOutcomeCount(const SskModel *model)
{
	return SSK_MAX(1, SskOutcomeSvm(model).label_count);
}

SskText
SskOutcomeName(const SskModel *model, int32_t outcome)
{
	static const SskChar no[] = {'f', 'a', 'l', 's', 'e'};
	static const SskChar yes[] = {'t', 'r', 'u', 'e'};

	if (model->options.task == SSK_CLASSIFICATION)
		return model->labels[outcome];
	if (model->options.task == SSK_REGRESSION)
		return (SskText){NULL, 0};
	return outcome == 1 ? (SskText){yes, SSK_LENGTH_OF(yes)} : (SskText){no, SSK_LENGTH_OF(no)};
}

SskScorer *
SskScorerCreate(const SskModel *model)
{
	SskScorer *scorer = SSK_NEW_ZERO(SskScorer, 1);

	scorer->model = model;
	scorer->svm = SskOutcomeSvm(model);
	scorer->decisions = SSK_NEW(double, model->svm.weights.function_count);
	scorer->votes = SSK_NEW(int32_t, scorer->svm.label_count);
	if (!model->keeps_support)
	{
		scorer->prepared = SskPreparedCreate(&model->kernel);
		scorer->table = SskTableCreate(model);
	}
	else if (model->support_count > 0)
	{
		scorer->gram =
			SskGramCreate(&model->kernel, model->support, model->support_count, EXPECTED_TEXTS);
		scorer->cells = SSK_NEW(double, model->support_count);
	}
	return scorer;
}

/* A new copy of the text in which all characters that no feature has are the same one. */
static SskChar *
MaskUnknown(SskScorer *scorer, SskText text)
{
	const SskVocabulary *features = &scorer->model->features;
	SskChar *masked = SSK_NEW(SskChar, text.length);
	SskChar unknown = 0;

	for (int32_t id = scorer->alphabet.count > 0 ? features->count : 0; id < features->count; id++)
	{
		SskChar room[SSK_MAX_PACKED_LENGTH];
		SskText feature = SskVocabularySpell(features, id, room);

		SskCheckInterrupts();
		for (int32_t i = 0; i < feature.length; i++)
			SskVocabularyAdd(&scorer->alphabet, (SskText){feature.chars + i, 1});
	}
	for (int32_t i = 0; i < text.length; i++)
	{
		SskCheckInterrupts();
		masked[i] = text.chars[i];
		if (SskVocabularyFind(&scorer->alphabet, (SskText){text.chars + i, 1}) == SSK_NOT_FOUND)
			masked[i] = unknown = unknown != 0 ? unknown : text.chars[i];
	}
	return masked;
}

/*
 * For a text with too many features to list, as when it is in another script
 * than the model. Masking keeps the weights of all features that the model has,
 * and the norm comes from the text itself.
 */
static void
AddMasked(SskScorer *scorer, SskText text)
{
	SskPrepared *prepared = scorer->prepared;
	SskChar *masked = MaskUnknown(scorer, text);

	for (int part = 0; part < prepared->part_count; part++)
	{
		double scale;
		const SskFeatures *features;
		int32_t *ids;

		SskPrepare(prepared, text);
		scale = SskPreparedScale(prepared, part);
		SskPrepare(prepared, (SskText){masked, text.length});
		features = SskPreparedFeatures(prepared, part);
		ids = SSK_NEW(int32_t, features->vocabulary.count);
		SskVocabularyFindAll(&scorer->model->features, &features->vocabulary, ids);
		for (int32_t i = 0; i < features->vocabulary.count; i++)
		{
			if (ids[i] != SSK_NOT_FOUND)
				SskWeightsApply(&scorer->svm.weights, ids[i], scale * features->weights[i],
								scorer->decisions);
		}
		SskFree(ids);
	}
	SskFree(masked);
}

static void
AddFeatures(SskScorer *scorer, SskText text)
{
	SskVector *vector = &scorer->vector;

	if (scorer->table != NULL && SskTableApply(scorer->table, text, scorer->decisions))
		return;
	if (SskKernelLongestPart(&scorer->model->kernel).any_gap &&
		SskVectorBound(&scorer->model->kernel, text) > SSK_MOST_CUBED_FEATURES)
	{
		AddMasked(scorer, text);
		return;
	}
	SskPrepare(scorer->prepared, text);
	SskVectorizeKnown(scorer->prepared, SSK_LEFT, &scorer->model->features, vector);
	for (int32_t i = 0; i < vector->count; i++)
		SskWeightsApply(&scorer->svm.weights, vector->indexes[i], vector->values[i],
						scorer->decisions);
}

static void
AddSupport(SskScorer *scorer, SskText text)
{
	int32_t count = scorer->model->support_count;

	SskGramRows(scorer->gram, &text, 1,
				(SskMatrix){.cells = scorer->cells, .row_stride = count, .column_stride = 1});
	for (int32_t i = 0; i < count; i++)
		SskWeightsApply(&scorer->svm.weights, i, scorer->cells[i], scorer->decisions);
}

const double *
SskScorerDecisions(SskScorer *scorer, SskText text)
{
	int32_t functions = scorer->svm.weights.function_count;

	memcpy(scorer->decisions, scorer->svm.intercepts, sizeof(double) * functions);
	if (scorer->prepared != NULL)
		AddFeatures(scorer, text);
	else if (scorer->gram != NULL)
		AddSupport(scorer, text);

	for (int32_t function = 0; function < functions; function++)
	{
		if (!isfinite(scorer->decisions[function]))
			SskError(SSK_OUT_OF_RANGE, "Train with a normalized kernel.",
					 "the model's score for a text overflows");
	}
	return scorer->decisions;
}

int32_t
SskScorerOutcome(SskScorer *scorer)
{
	return SskDecide(&scorer->svm, scorer->decisions, scorer->votes);
}
