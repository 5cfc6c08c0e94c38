#include "learn/scorer.h"

#include <math.h>

#include "base/sort.h"
#include "gram/gram.h"
#include "learn/coverage.h"
#include "learn/table.h"

/* How many texts a model with support vectors should be prepared for. */
#define EXPECTED_TEXTS 1000

/* Probabilities are the model's own from this coverage on, or this many covered letters. */
#define FULL_COVERAGE 0.5
#define FULL_LETTERS 20

typedef struct TermScorer
{
	SskTermWork work;
	SskKnownRuns known;
	SskTable *table; /* or NULL */

	/* With SSK_FEATURES. */
	SskVocabulary alphabet; /* of the features, once needed */

	/* With SSK_SUPPORT. */
	SskGram *gram;
	double *cells;
} TermScorer;

struct SskScorer
{
	const SskModel *model;
	SskSvm svm;
	TermScorer *terms;

	/* By function. */
	double *decisions;
	double *sums;

	/* By outcome. */
	int32_t *order;
	double *scores;
	double *probabilities;
};

SskScorer *
SskScorerCreate(const SskModel *model)
{
	SskScorer *scorer = SSK_NEW(SskScorer, 1);
	int32_t outcomes = SskOutcomeCount(model);

	*scorer = (SskScorer){.model = model,
						  .svm = SskOutcomeSvm(model),
						  .terms = SSK_NEW_ZERO(TermScorer, model->term_count),
						  .decisions = SSK_NEW(double, model->svm.function_count),
						  .sums = SSK_NEW(double, model->svm.function_count),
						  .order = SSK_NEW(int32_t, outcomes),
						  .scores = SSK_NEW(double, outcomes),
						  .probabilities = SSK_NEW(double, outcomes)};
	for (int32_t t = 0; t < model->term_count; t++)
	{
		const SskModelTerm *term = &model->terms[t];
		TermScorer *own = &scorer->terms[t];

		own->work = SskTermWorkMake(term);
		if (term->inputs != SSK_SUPPORT)
			own->table = SskTableCreate(&own->work, model->svm.function_count);
		else if (term->support_count > 0)
		{
			own->gram =
				SskGramCreate(&term->kernel, term->support, term->support_count, EXPECTED_TEXTS);
			own->cells = SSK_NEW(double, term->support_count);
		}
	}
	return scorer;
}

void
SskScorerLoad(SskScorer *scorer, SskBody body)
{
	SskRequireColumns(scorer->model, body);
	for (int32_t t = 0; t < scorer->model->term_count; t++)
		SskTermLoad(&scorer->terms[t].work, body);
}

/* A new copy of the text in which all characters that no feature has are the same one. */
static SskChar *
MaskUnknown(TermScorer *scorer)
{
	SskText text = scorer->work.text;
	const SskVocabulary *features = &scorer->work.term->features;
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
AddMasked(TermScorer *scorer, double *decisions)
{
	SskText text = scorer->work.text;
	SskPrepared *prepared = scorer->work.prepared;
	SskChar *masked = MaskUnknown(scorer);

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
		SskVocabularyFindAll(&scorer->work.term->features, &features->vocabulary, ids);
		for (int32_t i = 0; i < features->vocabulary.count; i++)
		{
			if (ids[i] != SSK_NOT_FOUND)
				SskWeightsApply(&scorer->work.term->weights, ids[i], scale * features->weights[i],
								decisions);
		}
		SskFree(ids);
	}
	SskPrepare(prepared, text);
	SskFree(masked);
}

static void
AddFeatures(TermScorer *scorer, double *decisions)
{
	const SskModelTerm *term = scorer->work.term;
	const SskVector *vector = &scorer->work.vector;

	if (SskKernelLongestPart(&term->kernel).any_gap &&
		SskVectorBound(&term->kernel, scorer->work.text) > SSK_MOST_CUBED_FEATURES)
	{
		AddMasked(scorer, decisions);
		return;
	}
	SskTermVectorize(&scorer->work);
	for (int32_t i = 0; i < vector->count; i++)
		SskWeightsApply(&term->weights, vector->indexes[i], vector->values[i], decisions);
}

static void
AddSupport(TermScorer *scorer, double *decisions)
{
	const SskModelTerm *term = scorer->work.term;

	SskGramRows(scorer->gram, &scorer->work.text, 1,
				SskMatrixOf(scorer->cells, term->support_count));
	for (int32_t i = 0; i < term->support_count; i++)
		SskWeightsApply(&term->weights, i, scorer->cells[i], decisions);
}

static void
AddLexicon(SskScorer *scorer, SskTermWork *work)
{
	const SskLexicon *lexicon = &work->term->lexicon;
	const SskVector *vector = &work->vector;

	SskTermVectorize(work);
	memset(scorer->sums, 0, sizeof(double) * lexicon->function_count);
	for (int32_t done = 0; done < vector->count; done += SSK_LEXICON_BATCH)
	{
		SskCheckInterrupts();
		SSK_DISPATCH(SskLexiconApply)
		(lexicon, vector->indexes + done, vector->values + done,
		 SSK_MIN(SSK_LEXICON_BATCH, vector->count - done), scorer->sums);
	}
	for (int32_t function = 0; function < lexicon->function_count; function++)
		scorer->decisions[function] += scorer->sums[function] * lexicon->units[function];
}

const double *
SskScorerDecisions(SskScorer *scorer)
{
	int32_t functions = scorer->svm.function_count;

	memcpy(scorer->decisions, scorer->svm.intercepts, sizeof(double) * functions);
	for (TermScorer *own = scorer->terms; own < scorer->terms + scorer->model->term_count; own++)
	{
		if (own->table != NULL && SskTableApply(own->table, own->work.text, scorer->decisions))
			continue;
		if (own->work.term->inputs == SSK_LEXICON)
			AddLexicon(scorer, &own->work);
		else if (own->work.term->inputs == SSK_FEATURES)
			AddFeatures(own, scorer->decisions);
		else if (own->gram != NULL)
			AddSupport(own, scorer->decisions);
	}
	for (int32_t function = 0; function < functions; function++)
	{
		if (!isfinite(scorer->decisions[function]))
			SskError(SSK_OUT_OF_RANGE, "Train with a normalized kernel.",
					 "the model's score for a text overflows");
	}
	return scorer->decisions;
}

/* Each column counts by the term that knows most of it, within its first characters. */
static SskCovered
Cover(SskScorer *scorer, int32_t length)
{
	int32_t each = scorer->model->kernel.count;
	SskCovered total = {0, 0};

	for (int32_t first = 0; first < scorer->model->term_count; first += each)
	{
		SskCovered best = {0, 0};

		for (TermScorer *own = scorer->terms + first; own < scorer->terms + first + each; own++)
		{
			SskText text = {own->work.text.chars, SSK_MIN(own->work.text.length, length)};
			SskCovered covered = SskCover(own->work.term, &own->known, text);

			if (best.letters == 0 || SskCoverage(covered) > SskCoverage(best))
				best = covered;
		}
		total.letters += best.letters;
		total.known += best.known;
	}
	return total;
}

double
SskScorerCoverage(SskScorer *scorer)
{
	return SskCoverage(Cover(scorer, INT32_MAX));
}

/* How far the probabilities follow the scores, and not the labels' shares of the rows. */
static double
Trust(SskScorer *scorer)
{
	SskCovered covered;

	if (scorer->svm.sharpness == 0 && !scorer->svm.has_tags)
		return 1;
	if (Cover(scorer, 2 * FULL_LETTERS).known >= FULL_LETTERS)
		return 1;
	covered = Cover(scorer, INT32_MAX);
	return fmin(fmax(SskCoverage(covered) / FULL_COVERAGE, (double) covered.known / FULL_LETTERS),
				1);
}

SskVerdict
SskScorerVerdict(SskScorer *scorer)
{
	const SskModel *model = scorer->model;
	const SskSvm *svm = &scorer->svm;
	int32_t count = SskOutcomeCount(model);
	int32_t predicted = SskDecide(svm, scorer->decisions, scorer->order);
	SskVerdict verdict = {scorer->order, !svm->has_tags, scorer->scores, NULL};
	double trust;

	/* The sort is stable, so the predicted label stays ahead of its equals. */
	SskLabelScores(svm, scorer->decisions, predicted, scorer->scores);
	for (int32_t i = 0; i < count; i++)
	{
		scorer->order[i] = i == 0 ? predicted : i - (i <= predicted);
		verdict.chosen += svm->has_tags && scorer->scores[i] > 0;
	}
	SskSortFalling(scorer->order, count, scorer->scores);
	if (!SskHasProbabilities(svm))
		return verdict;

	SskLabelProbabilities(svm, scorer->decisions, scorer->scores, scorer->probabilities);
	verdict.probabilities = scorer->probabilities;
	trust = Trust(scorer);
	for (int32_t label = 0; label < count && trust < 1; label++)
		scorer->probabilities[label] =
			trust * scorer->probabilities[label] +
			(1 - trust) * model->label_rows[label] / SSK_MAX(model->rows, 1);
	if (trust < 1 && !svm->has_tags)
		SskSortFalling(scorer->order, count, scorer->probabilities);
	return verdict;
}

int32_t
SskScorerOutcome(SskScorer *scorer)
{
	if (scorer->svm.sharpness > 0 && Trust(scorer) < 1)
		return SskScorerVerdict(scorer).order[0];
	return SskDecide(&scorer->svm, scorer->decisions, scorer->order);
}
