/*
 * Labels adjust what was learnt from the rows, by logistic regression. Its inputs
 * are the log-odds so far, a constant, and the columns' corrections. All but the
 * first are drawn towards 0. Made-up examples draw that one towards 1, so a handful
 * of labels changes little.
 */
#include "link/link_fit.h"

#include "base/random.h"
#include "base/sort.h"
#include "learn/logistic.h"

/* How large each weight is expected to be. The made-up examples stand in for the first's. */
#define GAIN_SCALE 10.0
#define INTERCEPT_SCALE 1.5
#define CORRECTION_SCALE 1.5

/* In fours, of which three have the outcome that their odds of 3 to 1 foretell. */
#define MADE_UP 240
#define LEAST_GAIN 0.05

#define NEWTON_STEPS 12

/* Of more labels, a sample is used. */
#define MOST_VALUES 3000000

enum
{
	GAIN_INPUT,
	INTERCEPT_INPUT,
	FIRST_CORRECTION_INPUT
};

static uint64_t
RankOf(const SskLabelledPair *pair)
{
	return SskRandomAt((uint64_t) SSK_MIN(pair->records[0], pair->records[1]) << 33 |
					   (uint64_t) SSK_MAX(pair->records[0], pair->records[1]) << 1 | pair->same);
}

static int
ComparePairs(const void *a, const void *b, void *argument)
{
	return (RankOf(a) > RankOf(b)) - (RankOf(a) < RankOf(b));
}

static void
SetInputs(SskComparer *comparer, const SskRecordSet *set, const SskLabelledPair *pair,
		  double *inputs)
{
	for (int side = 0; side < 2; side++)
		SskComparerLoad(comparer, side, set, pair->records[side]);
	inputs[GAIN_INPUT] = GAIN_SCALE * SskCompare(comparer);
	inputs[INTERCEPT_INPUT] = INTERCEPT_SCALE;
	inputs += FIRST_CORRECTION_INPUT;
	if (comparer->linker->weighs_rows)
		SskCompareColumns(comparer);
	for (int32_t column = 0; column < set->columns; column++, inputs += SSK_CORRECTIONS)
	{
		SskCorrectionFactors(comparer->agreements[column], comparer->similarities[column], inputs);
		for (int i = 0; i < SSK_CORRECTIONS; i++)
			inputs[i] *= CORRECTION_SCALE;
	}
}

static void
Adjust(SskLinker *linker, const double *weights)
{
	double gain = fmax(GAIN_SCALE * weights[GAIN_INPUT], LEAST_GAIN);

	linker->gain = gain;
	linker->slope *= gain;
	linker->prior = gain * linker->prior + INTERCEPT_SCALE * weights[INTERCEPT_INPUT];
	weights += FIRST_CORRECTION_INPUT;
	for (int32_t column = 0; column < linker->column_count; column++)
		for (int i = 0; i < SSK_CORRECTIONS; i++)
			linker->columns[column].corrections[i] = CORRECTION_SCALE * *weights++;
}

static bool
IsBetter(SskLogisticProblem labelled, size_t a, size_t b)
{
	if (labelled.outcomes[a] != labelled.outcomes[b])
		return labelled.outcomes[a];
	return labelled.values[a * labelled.inputs + GAIN_INPUT] >
		   labelled.values[b * labelled.inputs + GAIN_INPUT];
}

/*
 * Whole rows are told from their like mostly by rivalry. If one of a row's pairs is true, a false
 * one only says that it is worse, so its example is their difference. If none is, the best stands
 * for them all.
 */
static double *
ContrastRivals(const SskRecordSet *set, const SskLabelledPair *pairs, SskLogisticProblem labelled)
{
	int32_t *bests = SSK_NEW_ZERO(int32_t, set->count); /* an example, or 0 */
	size_t inputs = labelled.inputs;
	size_t size = sizeof(double) * inputs * labelled.count;
	double *values = SskCopy(SskAlloc(size), labelled.values, size);

	for (int32_t i = MADE_UP; i < labelled.count; i++)
		for (int side = 0; side < 2; side++)
		{
			int32_t *best = &bests[pairs[i - MADE_UP].records[side]];

			if (*best == 0 || IsBetter(labelled, i, *best))
				*best = i;
		}
	for (int32_t i = MADE_UP; i < labelled.count; i++)
	{
		const int32_t *records = pairs[i - MADE_UP].records;
		int32_t best = bests[records[IsBetter(labelled, bests[records[1]], bests[records[0]])]];

		if (best == i || labelled.outcomes[i])
			continue;
		for (size_t input = 0; input < inputs; input++)
			values[i * inputs + input] =
				labelled.outcomes[best]
					? values[i * inputs + input] - labelled.values[best * inputs + input]
					: 0;
	}
	SskFree(bests);
	return values;
}

/* By how much the weights' log-odds are too high for a pair whose rivals are not known. */
static double
ExcessOf(SskLogisticProblem labelled, const double *weights)
{
	double excess = 0;

	for (int step = 0; step < NEWTON_STEPS; step++)
	{
		double gradient = -excess / 10;
		double curvature = 1.0 / 10;

		SskCheckInterrupts();
		for (int32_t i = MADE_UP; i < labelled.count; i++)
		{
			double log_odds = -excess;
			double chance;

			for (int32_t input = 0; input < labelled.inputs; input++)
				log_odds += weights[input] * labelled.values[(size_t) i * labelled.inputs + input];
			chance = SskProbabilityOf(log_odds);
			gradient += chance - labelled.outcomes[i];
			curvature += chance * (1 - chance);
		}
		excess += fmax(fmin(gradient / curvature, 1), -1);
	}
	return fmax(excess, 0);
}

static SskLogisticProblem
ProblemOf(const SskLinker *linker, const SskRecordSet *set, const SskLabelledPair *pairs,
		  size_t count)
{
	int32_t inputs = FIRST_CORRECTION_INPUT + SSK_CORRECTIONS * set->columns;
	int32_t examples = MADE_UP + (int32_t) SSK_MIN(count, (size_t) (MOST_VALUES / inputs));
	double *values = SSK_NEW_ZERO(double, (size_t) examples *inputs);
	bool *outcomes = SSK_NEW(bool, examples);
	SskComparer *comparer = SskComparerCreate(linker);

	for (int32_t i = 0; i < MADE_UP; i++)
	{
		bool is_likely = i / 4 % 2 == 0;

		values[(size_t) i * inputs + GAIN_INPUT] = GAIN_SCALE * log(3) * (is_likely ? 1 : -1);
		outcomes[i] = is_likely == (i % 4 > 0);
	}
	for (int32_t i = MADE_UP; i < examples; i++)
	{
		SetInputs(comparer, set, &pairs[i - MADE_UP], values + (size_t) i * inputs);
		outcomes[i] = pairs[i - MADE_UP].same;
	}
	SskComparerFree(comparer);
	return (SskLogisticProblem){examples, inputs, values, outcomes};
}

void
SskFitLabels(SskLinker *linker, const SskRecordSet *set, SskLabelledPair *pairs, size_t count)
{
	bool has_rivals = set->has_two_sides && linker->weighs_rows;
	SskLogisticProblem labelled;
	SskLogisticProblem solved;
	double *weights;

	SskSort(pairs, count, sizeof(SskLabelledPair), ComparePairs, NULL);
	solved = labelled = ProblemOf(linker, set, pairs, count);
	if (has_rivals)
		solved.values = ContrastRivals(set, pairs, labelled);
	weights = SskFitLogistic(solved);
	Adjust(linker, weights);
	linker->labels = (int64_t) count;
	linker->lone_bonus = has_rivals ? ExcessOf(labelled, weights) : 0;
	linker->prior -= linker->lone_bonus;
}
