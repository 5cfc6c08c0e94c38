#include "learn/interpret.h"

#include <math.h>

#include "base/sort.h"

typedef struct Finding
{
	double rank;
	double amount;
	SskText subsequence;
} Finding;

/* The best findings for one outcome, among others that have yet to be dropped. */
typedef struct Ranking
{
	int64_t top;
	bool by_magnitude;
	double least; /* a rank below this cannot be among the best */
	Finding *findings;
	int64_t count;
	int64_t capacity;
	SskArena arena;
} Ranking;

/* Turns a row's weights, by function, into amounts by outcome. */
typedef struct Weigher
{
	SskRivals *rivals;
	SskWeightEntry *entries;
} Weigher;

static Ranking
RankingMake(const SskModel *model, int64_t top)
{
	return (Ranking){
		.top = top, .by_magnitude = model->options.task == SSK_REGRESSION, .least = -HUGE_VAL};
}

static int
CompareFindings(const void *a, const void *b, void *argument)
{
	const Finding *first = a;
	const Finding *second = b;

	if (first->rank != second->rank)
		return first->rank > second->rank ? -1 : 1;
	return SskTextCompare(first->subsequence, second->subsequence);
}

static void
KeepBest(Ranking *ranking)
{
	SskSort(ranking->findings, ranking->count, sizeof(Finding), CompareFindings, NULL);
	if (ranking->findings != NULL && ranking->count > ranking->top)
	{
		ranking->least = ranking->findings[ranking->top].rank;
		ranking->count = ranking->top;
	}
}

static void
Offer(Ranking *ranking, SskText subsequence, double amount)
{
	double rank = ranking->by_magnitude ? fabs(amount) : amount;

	if (!isfinite(amount))
		SskError(SSK_OUT_OF_RANGE, "Train with a normalized kernel.",
				 "a subsequence's weight overflows");
	if (amount == 0 || rank < ranking->least)
		return;
	if (ranking->count == ranking->capacity)
	{
		if (ranking->count / 2 > ranking->top)
			KeepBest(ranking);
		else
		{
			ranking->capacity = SSK_MAX(64, 2 * ranking->capacity);
			SSK_RESIZE(ranking->findings, ranking->capacity);
		}
	}
	ranking->findings[ranking->count++] =
		(Finding){rank, amount, SskTextCopy(subsequence, &ranking->arena)};
}

static void
Report(Ranking *ranking, int32_t outcome, SskFindingReceiver receive, void *argument)
{
	KeepBest(ranking);
	for (int64_t i = 0; i < ranking->count; i++)
	{
		SskCheckInterrupts();
		receive(argument, outcome, ranking->findings[i].subsequence, ranking->findings[i].amount);
	}
	SskFree(ranking->findings);
	SskArenaFree(&ranking->arena);
}

static void
OfferTally(Ranking *ranking, SskTally *tally)
{
	for (int32_t id = 0; id < tally->vocabulary.count; id++)
	{
		SskChar room[SSK_MAX_PACKED_LENGTH];

		SskCheckInterrupts();
		Offer(ranking, SskVocabularySpell(&tally->vocabulary, id, room), tally->amounts[id]);
	}
	SskTallyFree(tally);
}

static Weigher
WeigherMake(const SskModel *model)
{
	SskSvm svm = SskOutcomeSvm(model);

	return (Weigher){SskSvmRivals(&svm), SSK_NEW(SskWeightEntry, svm.function_count)};
}

static void
WeigherFree(Weigher *weigher)
{
	SskFree(weigher->rivals);
	SskFree(weigher->entries);
}

static double
WeightFor(const Weigher *weigher, const SskModelTerm *term, int32_t row, int32_t outcome)
{
	int32_t count = SskTermRow(term, row, weigher->entries);
	double sum = 0;

	SskCheckInterrupts();
	for (const SskWeightEntry *entry = weigher->entries; entry < weigher->entries + count; entry++)
	{
		const SskRivals *rivals = &weigher->rivals[entry->function];

		if (rivals->favoured == outcome)
			sum += rivals->share * entry->value;
		else if (rivals->opposed == outcome)
			sum -= rivals->share * entry->value;
	}
	return sum;
}

/* Tallies the support vectors' own subsequences or, given a text, those shared with it. */
static void
TallySupport(SskTally *tally, const Weigher *weigher, const SskModelTerm *term, int32_t outcome,
			 SskPrepared *text)
{
	SskPrepared *support = SskPreparedCreate(&term->kernel);

	for (int32_t i = 0; i < term->support_count; i++)
	{
		double coefficient = WeightFor(weigher, term, i, outcome);

		if (coefficient == 0)
			continue;
		SskPrepare(support, term->support[i]);
		if (text == NULL)
			SskTallyOwn(tally, support, coefficient);
		else
			SskTallyShared(tally, text, support, coefficient);
	}
	SskPreparedFree(support);
}

/* Under lp, slot 0 is what an occurrence without gaps meets. */
static void
TallyWeights(SskTally *tally, const Weigher *weigher, const SskModelTerm *term, int32_t outcome)
{
	SskTermWork work = SskTermWorkMake(term);
	int slots = SskKernelSlots(&term->kernel);

	for (int32_t id = 0; id < SskTermFeatureCount(term); id++)
		SskTallyAdd(tally, SskTermSpell(&work, id), WeightFor(weigher, term, id * slots, outcome));
	SskTermWorkFree(&work);
}

/* Adds a feature's weights in the terms from `first` on. Returns false if an earlier one has it. */
static bool
AddUpFeature(const SskModel *model, const Weigher *weigher, int32_t first, SskText feature,
			 double *sums)
{
	for (int32_t t = 0; t < model->term_count; t++)
	{
		const SskModelTerm *term = &model->terms[t];
		int32_t id = SskTermFind(term, feature);

		if (id == SSK_NOT_FOUND)
			continue;
		if (t < first)
			return false;
		for (int32_t i = SskTermRow(term, id * SskKernelSlots(&term->kernel), weigher->entries);
			 i-- > 0;)
		{
			const SskRivals *rivals = &weigher->rivals[weigher->entries[i].function];

			sums[rivals->favoured] += rivals->share * weigher->entries[i].value;
			if (rivals->opposed >= 0)
				sums[rivals->opposed] -= rivals->share * weigher->entries[i].value;
		}
	}
	return true;
}

/* Ranks for all outcomes in one pass. */
static void
OfferWeights(const SskModel *model, const Weigher *weigher, Ranking *rankings)
{
	int32_t outcomes = SskOutcomeCount(model);
	double *sums = SSK_NEW_ZERO(double, outcomes);

	for (int32_t t = 0; t < model->term_count; t++)
	{
		SskTermWork work = SskTermWorkMake(&model->terms[t]);

		for (int32_t id = 0; id < SskTermFeatureCount(work.term); id++)
		{
			SskText feature = SskTermSpell(&work, id);

			SskCheckInterrupts();
			if (!AddUpFeature(model, weigher, t, feature, sums))
				continue;
			for (int32_t outcome = 0; outcome < outcomes; outcome++)
			{
				Offer(&rankings[outcome], feature, sums[outcome]);
				sums[outcome] = 0;
			}
		}
		SskTermWorkFree(&work);
	}
	SskFree(sums);
}

void
SskListFeatures(const SskModel *model, int64_t top, SskFindingReceiver receive, void *argument)
{
	int32_t outcomes = SskOutcomeCount(model);
	bool keeps_support = SskModelKeepsSupport(model);
	Ranking *rankings = SSK_NEW(Ranking, outcomes);
	Weigher weigher = WeigherMake(model);

	for (int32_t outcome = 0; outcome < outcomes; outcome++)
		rankings[outcome] = RankingMake(model, top);
	if (!keeps_support)
		OfferWeights(model, &weigher, rankings);
	for (int32_t outcome = 0; outcome < outcomes; outcome++)
	{
		SskTally tally = {0};

		for (int32_t t = 0; t < model->term_count && keeps_support; t++)
		{
			if (model->terms[t].inputs == SSK_SUPPORT)
				TallySupport(&tally, &weigher, &model->terms[t], outcome, NULL);
			else
				TallyWeights(&tally, &weigher, &model->terms[t], outcome);
		}
		OfferTally(&rankings[outcome], &tally);
		Report(&rankings[outcome], outcome, receive, argument);
	}
	WeigherFree(&weigher);
	SskFree(rankings);
}

void
SskTallyOutcome(SskTally *tally, const SskModel *model, SskTermWork *work, int32_t outcome)
{
	const SskModelTerm *term = work->term;
	Weigher weigher = WeigherMake(model);

	if (term->inputs == SSK_SUPPORT)
		TallySupport(tally, &weigher, term, outcome, work->prepared);
	else
	{
		const SskVector *vector = &work->vector;
		int slots = SskKernelSlots(&term->kernel);

		SskTermVectorize(work);
		for (int32_t i = 0; i < vector->count; i++)
			SskTallyAdd(tally, SskTermSpell(work, vector->indexes[i] / slots),
						vector->values[i] * WeightFor(&weigher, term, vector->indexes[i], outcome));
	}
	WeigherFree(&weigher);
}

void
SskExplainOutcome(const SskModel *model, SskBody body, int32_t outcome, int64_t top,
				  SskFindingReceiver receive, void *argument)
{
	Ranking ranking = RankingMake(model, top);
	SskTally tally = {0};

	for (int32_t t = 0; t < model->term_count; t++)
	{
		SskTermWork work = SskTermWorkMake(&model->terms[t]);

		SskTermLoad(&work, body);
		SskTallyOutcome(&tally, model, &work, outcome);
		SskTermWorkFree(&work);
	}
	OfferTally(&ranking, &tally);
	Report(&ranking, outcome, receive, argument);
}
