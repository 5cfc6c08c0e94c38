#include "learn/interpret.h"

#include <math.h>

#include "base/sort.h"
#include "kernel/explain.h"
#include "kernel/vector.h"
#include "learn/scorer.h"

typedef struct Finding
{
	double rank;
	double amount;
	int32_t id;
} Finding;

/* The best findings for one outcome, among others that have yet to be dropped. */
typedef struct Ranking
{
	const SskVocabulary *vocabulary;
	int64_t top;
	bool by_magnitude;
	double least; /* a rank below this cannot be among the best */
	Finding *findings;
	int64_t count;
	int64_t capacity;
} Ranking;

/* What every listing needs. */
typedef struct Listing
{
	const SskModel *model;
	const SskRivals *rivals;
	int64_t top;
	SskFindingReceiver receive;
	void *argument;
} Listing;

static Ranking
RankingMake(const Listing *listing, const SskVocabulary *vocabulary)
{
	return (Ranking){.vocabulary = vocabulary,
					 .top = listing->top,
					 .by_magnitude = listing->model->options.task == SSK_REGRESSION,
					 .least = -HUGE_VAL};
}

static int
CompareFindings(const void *a, const void *b, void *argument)
{
	const Ranking *ranking = argument;
	const Finding *first = a;
	const Finding *second = b;
	SskChar rooms[2][SSK_MAX_PACKED_LENGTH];

	if (first->rank != second->rank)
		return first->rank > second->rank ? -1 : 1;
	return SskTextCompare(SskVocabularySpell(ranking->vocabulary, first->id, rooms[0]),
						  SskVocabularySpell(ranking->vocabulary, second->id, rooms[1]));
}

static void
KeepBest(Ranking *ranking)
{
	SskSort(ranking->findings, ranking->count, sizeof(Finding), CompareFindings, ranking);
	if (ranking->count > ranking->top)
	{
		ranking->least = ranking->findings[ranking->top].rank;
		ranking->count = ranking->top;
	}
}

static void
Offer(Ranking *ranking, int32_t id, double amount)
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
	ranking->findings[ranking->count++] = (Finding){rank, amount, id};
}

static void
Report(const Listing *listing, Ranking *ranking, int32_t outcome)
{
	SskChar room[SSK_MAX_PACKED_LENGTH];

	KeepBest(ranking);
	for (int64_t i = 0; i < ranking->count; i++)
	{
		SskCheckInterrupts();
		listing->receive(listing->argument, outcome,
						 SskVocabularySpell(ranking->vocabulary, ranking->findings[i].id, room),
						 ranking->findings[i].amount);
	}
	SskFree(ranking->findings);
}

static void
ReportTally(const Listing *listing, SskTally *tally, int32_t outcome)
{
	Ranking ranking = RankingMake(listing, &tally->vocabulary);

	for (int32_t id = 0; id < tally->vocabulary.count; id++)
	{
		SskCheckInterrupts();
		Offer(&ranking, id, tally->amounts[id]);
	}
	Report(listing, &ranking, outcome);
	SskTallyFree(tally);
}

/* One input's weight for an outcome. */
static double
WeightFor(const Listing *listing, int32_t row, int32_t outcome)
{
	const SskWeights *weights = &listing->model->svm.weights;
	double sum = 0;

	for (uint32_t entry = weights->starts[row]; entry < weights->starts[row + 1]; entry++)
	{
		const SskRivals *rivals = &listing->rivals[weights->functions[entry]];

		if (rivals->favoured == outcome)
			sum += rivals->share * weights->values[entry];
		else if (rivals->opposed == outcome)
			sum -= rivals->share * weights->values[entry];
	}
	return sum;
}

/* Tallies the support vectors' own subsequences or, given a text, those shared with it. */
static void
ReportSupport(const Listing *listing, int32_t outcome, SskPrepared *text)
{
	const SskModel *model = listing->model;
	SskPrepared *support = SskPreparedCreate(&model->kernel);
	SskTally tally = {0};

	for (int32_t i = 0; i < model->support_count; i++)
	{
		double coefficient = WeightFor(listing, i, outcome);

		SskCheckInterrupts();
		if (coefficient == 0)
			continue;
		SskPrepare(support, model->support[i]);
		if (text == NULL)
			SskTallyOwn(&tally, support, coefficient);
		else
			SskTallyShared(&tally, text, support, coefficient);
	}
	ReportTally(listing, &tally, outcome);
	SskPreparedFree(support);
}

/* Ranks for all outcomes in one pass. Under lp, slot 0 is what an occurrence without gaps meets. */
static void
ReportWeights(const Listing *listing)
{
	const SskModel *model = listing->model;
	const SskWeights *weights = &model->svm.weights;
	int32_t outcomes = SskOutcomeCount(model);
	int slots = SskKernelSlots(&model->kernel);
	Ranking *rankings = SSK_NEW(Ranking, outcomes);
	double *sums = SSK_NEW_ZERO(double, outcomes);

	for (int32_t outcome = 0; outcome < outcomes; outcome++)
		rankings[outcome] = RankingMake(listing, &model->features);
	for (int32_t id = 0; id < model->features.count; id++)
	{
		const uint32_t *bounds = &weights->starts[id * slots];

		SskCheckInterrupts();
		for (uint32_t entry = bounds[0]; entry < bounds[1]; entry++)
		{
			const SskRivals *rivals = &listing->rivals[weights->functions[entry]];

			sums[rivals->favoured] += rivals->share * weights->values[entry];
			if (rivals->opposed >= 0)
				sums[rivals->opposed] -= rivals->share * weights->values[entry];
		}
		for (int32_t outcome = 0; outcome < outcomes; outcome++)
		{
			Offer(&rankings[outcome], id, sums[outcome]);
			sums[outcome] = 0;
		}
	}
	for (int32_t outcome = 0; outcome < outcomes; outcome++)
		Report(listing, &rankings[outcome], outcome);
}

static Listing
ListingMake(const SskModel *model, int64_t top, SskFindingReceiver receive, void *argument)
{
	SskSvm svm = SskOutcomeSvm(model);

	return (Listing){model, SskSvmRivals(&svm), top, receive, argument};
}

void
SskListFeatures(const SskModel *model, int64_t top, SskFindingReceiver receive, void *argument)
{
	Listing listing = ListingMake(model, top, receive, argument);

	if (!model->keeps_support)
	{
		ReportWeights(&listing);
		return;
	}
	for (int32_t outcome = 0; outcome < SskOutcomeCount(model); outcome++)
		ReportSupport(&listing, outcome, NULL);
}

void
SskExplainOutcome(const SskModel *model, SskText text, int32_t outcome, int64_t top,
				  SskFindingReceiver receive, void *argument)
{
	Listing listing = ListingMake(model, top, receive, argument);
	SskPrepared *prepared = SskPreparedCreate(&model->kernel);
	int slots = SskKernelSlots(&model->kernel);
	SskChar room[SSK_MAX_PACKED_LENGTH];
	SskVector vector = {0};
	SskTally tally = {0};

	SskPrepare(prepared, text);
	if (model->keeps_support)
	{
		ReportSupport(&listing, outcome, prepared);
		return;
	}
	SskVectorizeKnown(prepared, SSK_LEFT, &model->features, &vector);
	for (int32_t i = 0; i < vector.count; i++)
	{
		SskCheckInterrupts();
		SskTallyAdd(&tally, SskVocabularySpell(&model->features, vector.indexes[i] / slots, room),
					vector.values[i] * WeightFor(&listing, vector.indexes[i], outcome));
	}
	ReportTally(&listing, &tally, outcome);
}
