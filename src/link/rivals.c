#include "link/rivals.h"

#include "base/sort.h"

#define ITERATIONS 40
#define FIRST_SHARE 0.3
#define MOST_BONUS 8.0

/* Keeps sums of odds accurate enough to take one away again. */
#define MOST_LOG_ODDS 18.0

/*
 * Twins are sought for a record's first few pairs, among those with this share of the
 * first's probability. Two records are one thing only past these log-odds.
 */
#define MOST_GAINING 8
#define LEAST_TWIN 0.02
#define TWIN_LOG_ODDS 5.0

/* Past half the limit, log-odds rise ever more slowly. A record's pairs keep their differences. */
static double *
OddsOf(SskRivalry rivalry)
{
	double *odds = SSK_NEW(double, rivalry.count);
	double shift = 0;

	for (int32_t i = 0; i < rivalry.count; i++)
	{
		double own = rivalry.pairs[i].similarity;
		double excess = fmax(own - MOST_LOG_ODDS / 2, 0);

		if (i == 0 || rivalry.pairs[i].left != rivalry.pairs[i - 1].left)
			shift = fmax(excess - 2 * log1p(excess), 0);
		odds[i] = exp(fmin(own - shift, MOST_LOG_ODDS));
	}
	return odds;
}

/*
 * A pair's claim on its other record is its odds over those of the scanned record's
 * other choices. `totals` has the claims' sum for each record.
 */
static double
Propagate(SskRivalry rivalry, const double *odds, double factor, double *claims, double *totals,
		  double *probabilities)
{
	const SskMatch *pairs = rivalry.pairs;
	double partners = 0;

	for (int32_t first = 0, end = 0; first < rivalry.count; first = end)
	{
		double sum = 0;

		if (first % 1024 < 8)
			SskCheckInterrupts();
		for (; end < rivalry.count && pairs[end].left == pairs[first].left; end++)
		{
			double *total = &totals[pairs[end].right];

			*total = fmax(*total - claims[end], 0);
			sum += probabilities[end] = factor * odds[end] / (1 + *total);
		}
		for (int32_t i = first; i < end; i++)
		{
			claims[i] = factor * odds[i] / (1 + fmax(sum - probabilities[i], 0));
			totals[pairs[i].right] += claims[i];
			probabilities[i] /= 1 + sum;
		}
		partners += sum / (1 + sum);
	}
	return partners;
}

double
SskWeighRivals(SskRivalry rivalry, bool learns_prior, double *probabilities)
{
	double smaller = SskSideOf(rivalry.set, false).count + 1.0;
	double larger = SskSideOf(rivalry.set, true).count + 1.0;
	double *odds = OddsOf(rivalry);
	double *claims = SSK_NEW_ZERO(double, rivalry.count);
	double *totals = SSK_NEW_ZERO(double, rivalry.set->count);
	double share = FIRST_SHARE;

	for (int iteration = 0; iteration < ITERATIONS; iteration++)
	{
		double linked = share * (smaller - 1);
		double bonus = log(smaller / (smaller - linked) * larger / (larger - linked));
		double factor = exp(fmin(fmax(bonus, rivalry.linker->lone_bonus), MOST_BONUS));

		share = (0.5 + Propagate(rivalry, odds, learns_prior ? share * factor : factor, claims,
								 totals, probabilities)) /
				(rivalry.scanned + 1);
	}
	SskFree(odds);
	SskFree(claims);
	SskFree(totals);
	return share;
}

typedef struct Assignment
{
	SskRivalry rivalry;
	double *probabilities;
	SskComparer *comparer;
	bool by_other; /* record of each pair, and not the scanned one */
} Assignment;

static int32_t
RecordOf(const Assignment *assignment, int32_t pair, bool other)
{
	return other ? assignment->rivalry.pairs[pair].right : assignment->rivalry.pairs[pair].left;
}

/* By one of their records, and then the likeliest first. */
static int
CompareByRecord(const void *a, const void *b, void *argument)
{
	const Assignment *assignment = argument;
	int32_t first = *(const int32_t *) a;
	int32_t second = *(const int32_t *) b;
	int order = RecordOf(assignment, first, assignment->by_other) -
				RecordOf(assignment, second, assignment->by_other);

	return order != 0 ? order
					  : (assignment->probabilities[first] < assignment->probabilities[second]) -
							(assignment->probabilities[first] > assignment->probabilities[second]);
}

/* Duplicates within a table are no rivals: either is right. So a pair gains the probability of its
 * twins. */
static void
AddTwins(const Assignment *assignment, const int32_t *rivals, int32_t count, double *sums)
{
	const SskRecordSet *set = assignment->rivalry.set;
	const double *probabilities = assignment->probabilities;

	while (probabilities[rivals[count - 1]] < LEAST_TWIN * probabilities[rivals[0]])
		count--;
	for (int32_t i = 0; i < SSK_MIN(count - 1, MOST_GAINING); i++)
	{
		SskComparerLoad(assignment->comparer, 0, set,
						RecordOf(assignment, rivals[i], !assignment->by_other));
		for (int32_t k = i + 1; k < count; k++)
		{
			double same;

			SskComparerLoad(assignment->comparer, 1, set,
							RecordOf(assignment, rivals[k], !assignment->by_other));
			same = SskProbabilityOf(SskCompare(assignment->comparer) - TWIN_LOG_ODDS);
			sums[rivals[i]] += same * probabilities[rivals[k]];
			sums[rivals[k]] += same * probabilities[rivals[i]];
		}
	}
}

static void
AddAllTwins(Assignment *assignment, bool by_other, int32_t *listed, int32_t count, double *sums)
{
	assignment->by_other = by_other;
	SskSort(listed, count, sizeof(int32_t), CompareByRecord, assignment);
	for (int32_t first = 0, end = 0; first < count; first = end)
	{
		double total = 0;

		for (; end < count && RecordOf(assignment, listed[end], by_other) ==
								  RecordOf(assignment, listed[first], by_other);
			 end++)
			total += assignment->probabilities[listed[end]];
		if (total >= LEAST_TWIN)
			AddTwins(assignment, listed + first, end - first, sums);
	}
}

static int32_t
FirstRow(const SskRecordSet *set, const SskMatch *pair, bool right)
{
	return set->rows[set->starts[right ? SSK_MAX(pair->left, pair->right)
									   : SSK_MIN(pair->left, pair->right)]];
}

static int
CompareLikeliest(const void *a, const void *b, void *argument)
{
	const Assignment *assignment = argument;
	const SskRecordSet *set = assignment->rivalry.set;
	const SskMatch *first = &assignment->rivalry.pairs[*(const int32_t *) a];
	const SskMatch *second = &assignment->rivalry.pairs[*(const int32_t *) b];
	double first_chance = assignment->probabilities[*(const int32_t *) a];
	double second_chance = assignment->probabilities[*(const int32_t *) b];

	if (first_chance != second_chance)
		return first_chance < second_chance ? 1 : -1;
	if (FirstRow(set, first, false) != FirstRow(set, second, false))
		return FirstRow(set, first, false) - FirstRow(set, second, false);
	return FirstRow(set, first, true) - FirstRow(set, second, true);
}

void
SskAssignPartners(SskRivalry rivalry, double threshold, SskLinkReceiver receive, void *argument)
{
	const SskRecordSet *set = rivalry.set;
	Assignment assignment = {rivalry, SSK_NEW(double, rivalry.count),
							 SskComparerCreate(rivalry.linker), false};
	int32_t *listed = SSK_NEW(int32_t, rivalry.count);
	int32_t count = 0;
	int32_t *taken;
	double *sums;

	SskWeighRivals(rivalry, false, assignment.probabilities);
	sums = SskCopy(SSK_NEW(double, rivalry.count), assignment.probabilities,
				   sizeof(double) * rivalry.count);
	for (int32_t i = 0; i < rivalry.count; i++)
		listed[i] = i;
	AddAllTwins(&assignment, false, listed, rivalry.count, sums);
	AddAllTwins(&assignment, true, listed, rivalry.count, sums);
	for (int32_t i = 0; i < rivalry.count; i++)
		if (sums[i] >= threshold)
			listed[count++] = i;
	SskSort(listed, count, sizeof(int32_t), CompareLikeliest, &assignment);

	taken = SSK_NEW_ZERO(int32_t, set->count);
	for (const int32_t *index = listed; index < listed + count; index++)
	{
		int32_t left = SSK_MIN(rivalry.pairs[*index].left, rivalry.pairs[*index].right);
		int32_t right = SSK_MAX(rivalry.pairs[*index].left, rivalry.pairs[*index].right);

		while (taken[left] < SskCopiesOf(set, left) && taken[right] < SskCopiesOf(set, right))
			receive(argument, (SskMatch){set->rows[set->starts[left] + taken[left]++],
										 set->rows[set->starts[right] + taken[right]++],
										 fmin(sums[*index], 1)});
	}
	SskFree(taken);
	SskFree(sums);
	SskFree(listed);
	SskFree(assignment.probabilities);
	SskComparerFree(assignment.comparer);
}
