/*
 * Fellegi and Sunter's weights, by expectation-maximization. Three samples of pairs
 * serve: the candidates of some records, which hold nearly all of their matches;
 * random pairs, for how alike values are by chance; and pairs that are equal in one
 * column, for which other columns then agree though they are no match.
 */
#include "link/link_fit.h"

#include "base/random.h"
#include "base/sort.h"

#define ITERATIONS 7

/* The samples' sizes, up to this many columns. They shrink with more. */
#define USUAL_COLUMNS 10
#define LEAST_SAMPLED_RECORDS 1500
#define MOST_SAMPLED_RECORDS 20000
#define SAMPLED_SHARE 0.02
#define MOST_CANDIDATES 40
#define MOST_MISSES 8
#define RANDOM_PAIRS 10000
#define EQUAL_PAIRS 1000
#define SEARCHED_RECORDS 16384

/* What is assumed until the rows say otherwise, and how many pairs that is worth. */
static const double usual_in_matches[SSK_LEVELS + 1] = {0.06, 0.02, 0.03, 0.04, 0.04,
														0.05, 0.05, 0.04, 0.04, 0.63};
static const double usual_by_chance[SSK_LEVELS + 1] = {0.8,	  0.14,	  0.04,	  0.011,  0.003,
													   0.001, 0.0005, 0.0003, 0.0002, 0.004};
#define ASSUMED_MATCHES 30
#define ASSUMED_OTHERS 50
#define ASSUMED_INDEPENDENT 5

/* The start is hopeful: in a table of a few entities, every value looks common. */
#define FIRST_MATCHES_PER_RECORD 0.3
#define FIRST_OWN_COUNT 20

/* A small table's values are taken for rare (SskValueShare), so its matches must be too. */
#define UNSEEN_RECORDS 30

#define SURELY_NO_MATCH 0.9

/* Mistakes come together, so up to this share of matches look like none, and still agree elsewhere.
 */
#define MISJUDGED_SHARE 0.05
#define LEAST_DEPENDENCE 0.02

/* Their agreements, one pair after another. */
typedef struct Pairs
{
	int32_t count;
	SskWriter agreements;
} Pairs;

typedef struct Fit
{
	SskLinker *linker;
	const SskRecordSet *set;
	SskComparer *comparer;
	double scale; /* of the samples */
	int32_t sampled;
	double possible; /* pairs of those records */
	Pairs candidates;
	Pairs random;
	Pairs equal[SSK_MAX_COLUMNS];

	double (*by_chance)[SSK_LEVELS + 1];
	double (*in_matches)[SSK_LEVELS + 1];
	int32_t repeat_count; /* the dependences that the profile found */
	SskDependence *repeats;
} Fit;

static void
Keep(Pairs *pairs, const SskComparer *comparer)
{
	SskWriteBytes(&pairs->agreements, comparer->agreements,
				  sizeof(SskAgreement) * comparer->linker->column_count);
	pairs->count++;
}

static double
AddPair(Fit *fit, Pairs *pairs, int32_t a, int32_t b)
{
	double log_odds;

	SskComparerLoad(fit->comparer, 0, fit->set, a);
	SskComparerLoad(fit->comparer, 1, fit->set, b);
	log_odds = SskCompare(fit->comparer);
	Keep(pairs, fit->comparer);
	return log_odds;
}

static const SskAgreement *
PairAt(const Fit *fit, const Pairs *pairs, int32_t pair)
{
	if (pair % 1024 == 0)
		SskCheckInterrupts();
	return (const SskAgreement *) pairs->agreements.bytes + (size_t) pair * fit->set->columns;
}

/* A record's copies count as one candidate. */
static void
SampleCandidates(Fit *fit, const SskPostings *postings)
{
	SskNeighbors *neighbors = SskNeighborsCreate(postings);
	int32_t first = SskSideOf(fit->set, false).first;

	for (int32_t record = first; record < first + fit->sampled; record++)
	{
		int32_t misses = 0;
		int32_t other;

		if (!fit->set->has_two_sides && SskCopiesOf(fit->set, record) > 1)
			AddPair(fit, &fit->candidates, record, record);
		SskNeighborsFind(neighbors, record, INT32_MAX);
		for (int32_t i = 0; i < MOST_CANDIDATES && misses < MOST_MISSES &&
							(other = SskNextNeighbor(neighbors)) >= 0;
			 i++)
			misses += AddPair(fit, &fit->candidates, record, other) < -3;
	}
	SskNeighborsFree(neighbors);
}

static void
SampleRandom(Fit *fit)
{
	SskSideRange sides[2] = {SskSideOf(fit->set, false), SskSideOf(fit->set, true)};
	double count = fmin(fit->scale * RANDOM_PAIRS, 0.5 * sides[0].count * sides[1].count);

	for (int32_t i = 0; i < count; i++)
	{
		int32_t a = sides[0].first + (int32_t) (SskUniformAt(2 * (uint64_t) i) * sides[0].count);
		int32_t b =
			sides[1].first + (int32_t) (SskUniformAt(2 * (uint64_t) i + 1) * sides[1].count);

		if (a != b)
			AddPair(fit, &fit->random, a, b);
	}
}

/* Pairs each of the first records with the next that has its value. */
static void
SampleEqual(Fit *fit, int32_t column)
{
	uint64_t *last = SSK_NEW_ZERO(uint64_t, SEARCHED_RECORDS);
	SskWriter room = {0};

	for (int32_t step = 0;
		 step < fit->set->count && fit->equal[column].count < fit->scale * EQUAL_PAIRS; step++)
	{
		int32_t number = SskSampledRecord(fit->set, step);
		const SskCell *record = SskRecordAt(fit->set, number, &room);
		uint64_t hash = record[column].hash;
		uint64_t *slot = &last[hash % SEARCHED_RECORDS];

		SskCheckInterrupts();
		if (!SskIsKnown(fit->linker, record, column))
			continue;
		if (*slot != 0 && *slot >> 32 == hash)
		{
			AddPair(fit, &fit->equal[column], (int32_t) (uint32_t) *slot - 1, number);
			*slot = 0;
		}
		if (step < fit->scale * EQUAL_PAIRS * 2 && *slot == 0)
			*slot = hash << 32 | (uint32_t) (number + 1);
	}
	SskFree(room.bytes);
	SskFree(last);
}

/* Adds each pair's levels to one count by its chance of being a match, and to the other by the
 * rest. */
static double
CountLevels(const Fit *fit, const Pairs *pairs, double (*matches)[SSK_UNKNOWN + 1],
			double (*others)[SSK_UNKNOWN + 1])
{
	double total = 0;

	for (int32_t pair = 0; pair < pairs->count; pair++)
	{
		const SskAgreement *agreements = PairAt(fit, pairs, pair);
		double ratios[SSK_MAX_COLUMNS];
		double chance;

		SskColumnRatios(fit->linker, agreements, ratios);
		chance = SskProbabilityOf(fit->linker->prior + SskSumOfLogs(ratios, fit->set->columns));
		for (int32_t column = 0; column < fit->set->columns; column++)
		{
			matches[column][agreements[column].level] += chance;
			others[column][agreements[column].level] += 1 - chance;
		}
		total += chance;
	}
	return total;
}

/* Returns the share of the pairs in which the column is known. */
static double
Shares(const double *counts, const double *usual, double assumed, double *shares)
{
	double total = assumed;

	for (int level = 0; level <= SSK_EQUAL; level++)
		total += counts[level];
	for (int level = 0; level <= SSK_EQUAL; level++)
		shares[level] = (counts[level] + assumed * usual[level]) / total;
	return total / (total + counts[SSK_UNKNOWN]);
}

/* No level may be worth less than a lower one: such neighbors are pooled. */
static void
SetRatios(SskLinkerColumn *column, const double *in_matches, const double *by_chance)
{
	for (int first = 0; first < SSK_LEVELS;)
	{
		double sums[2] = {0};
		double least = INFINITY;
		int end = first + 1;

		for (int level = first; level < SSK_LEVELS; level++)
		{
			sums[0] += in_matches[level];
			sums[1] += by_chance[level];
			if (sums[0] / sums[1] < least)
			{
				least = sums[0] / sums[1];
				end = level + 1;
			}
		}
		while (first < end)
			column->ratios[first++] = least;
	}
	column->ratios[0] = fmin(column->ratios[0], 1);
	column->equal_share = in_matches[SSK_EQUAL];
}

static void
SetPrior(Fit *fit, double matches)
{
	double each = matches / fmax(fit->sampled, 1);

	fit->linker->prior =
		SskLogOddsOf((matches + 0.5) / (fit->possible + UNSEEN_RECORDS * (fit->sampled + 1.0)));
	fit->linker->own_count = fmax(2, 1 + each);
}

/* The candidates are all there, so they give a floor for levels too rare for the random pairs. */
static void
FitLevels(Fit *fit)
{
	int32_t columns = fit->set->columns;
	double(*counts)[SSK_UNKNOWN + 1] = SskAllocZero(sizeof(*counts) * 4 * columns);
	double(*matches)[SSK_UNKNOWN + 1] = counts;
	double(*candidates)[SSK_UNKNOWN + 1] = counts + columns;
	double(*random)[SSK_UNKNOWN + 1] = counts + 2 * (size_t) columns;

	CountLevels(fit, &fit->random, counts + 3 * (size_t) columns, random);
	SetPrior(fit, CountLevels(fit, &fit->candidates, matches, candidates));
	for (int32_t column = 0; column < columns; column++)
	{
		double *by_chance = fit->by_chance[column];
		double known = Shares(random[column], usual_by_chance, ASSUMED_OTHERS, by_chance);

		Shares(matches[column], usual_in_matches, ASSUMED_MATCHES, fit->in_matches[column]);
		for (int level = 0; level < SSK_LEVELS; level++)
			by_chance[level] = fmax(by_chance[level], candidates[column][level] /
														  (known * fit->possible + ASSUMED_OTHERS));
		SetRatios(&fit->linker->columns[column], fit->in_matches[column], by_chance);
	}
	SskFree(counts);
}

static double
AgreeingShare(const SskLinkerColumn *column, const double *shares)
{
	double sum = shares[SSK_EQUAL];

	for (int level = 0; level < SSK_LEVELS; level++)
		sum += column->ratios[level] > 1 ? shares[level] : 0;
	return sum;
}

/*
 * Of the pairs that are equal in one column, takes those that are surely no match
 * whatever a second says. That one then agrees more often than the model expects
 * by as much as it repeats the first.
 */
static void
MeasureDependence(const Fit *fit, int32_t equal, double *shares)
{
	const SskLinker *linker = fit->linker;
	double excess[SSK_MAX_COLUMNS] = {0};
	double room[SSK_MAX_COLUMNS] = {0};
	double in_matches[SSK_MAX_COLUMNS];
	double by_chance[SSK_MAX_COLUMNS];

	for (int32_t column = 0; column < linker->column_count; column++)
	{
		in_matches[column] = AgreeingShare(&linker->columns[column], fit->in_matches[column]);
		by_chance[column] = AgreeingShare(&linker->columns[column], fit->by_chance[column]);
	}
	for (int32_t pair = 0; pair < fit->equal[equal].count; pair++)
	{
		const SskAgreement *agreements = PairAt(fit, &fit->equal[equal], pair);
		double ratios[SSK_MAX_COLUMNS];
		double odds;

		SskColumnRatios(linker, agreements, ratios);
		odds = exp(linker->prior + SskSumOfLogs(ratios, linker->column_count));
		for (int32_t column = 0; column < linker->column_count; column++)
		{
			int level = agreements[column].level;
			double other = 1 / (1 + odds / ratios[column]);

			if (level == SSK_UNKNOWN)
				continue;
			excess[column] -= MISJUDGED_SHARE * (1 - other);
			if (other < SURELY_NO_MATCH)
				continue;
			excess[column] += (level == SSK_EQUAL || linker->columns[column].ratios[level] > 1) -
							  (1 - other) * in_matches[column] - other * by_chance[column];
			room[column] += other * fmax(in_matches[column] - by_chance[column], 0.1);
		}
	}
	for (int32_t column = 0; column < linker->column_count; column++)
	{
		double noise = sqrt(fmax(excess[column], 0) + by_chance[column] * room[column]);

		shares[column] = fmin((excess[column] - noise) / (room[column] + ASSUMED_INDEPENDENT), 1);
	}
}

static void
FitDependences(Fit *fit)
{
	SskLinker *linker = fit->linker;
	int32_t columns = linker->column_count;
	double *shares = SSK_NEW(double, columns *columns);
	const SskDependence *repeat = fit->repeats;

	for (int32_t column = 0; column < columns; column++)
		MeasureDependence(fit, column, shares + (size_t) column * columns);
	linker->dependence_count = 0;
	for (int32_t a = 0; a < columns; a++)
		for (int32_t b = a + 1; b < columns; b++)
		{
			SskDependence found = {{a, b}, 0, 0};

			if (repeat < fit->repeats + fit->repeat_count && repeat->columns[0] == a &&
				repeat->columns[1] == b)
				found = *repeat++;
			found.in_agreement =
				fmax(found.in_agreement, fmax(shares[a * columns + b], shares[b * columns + a]));
			if (found.in_agreement >= LEAST_DEPENDENCE)
				linker->dependences[linker->dependence_count++] = found;
		}
	SskFree(shares);
}

static Fit
Begin(SskLinker *linker, const SskRecordSet *set)
{
	size_t repeat_bytes = sizeof(SskDependence) * linker->dependence_count;
	double wanted =
		fmin(fmax(LEAST_SAMPLED_RECORDS, SAMPLED_SHARE * set->count), MOST_SAMPLED_RECORDS);
	Fit fit = {.linker = linker,
			   .set = set,
			   .comparer = SskComparerCreate(linker),
			   .scale = fmin((double) USUAL_COLUMNS / set->columns, 1),
			   .by_chance = SskAlloc(sizeof(*fit.by_chance) * set->columns),
			   .in_matches = SskAlloc(sizeof(*fit.in_matches) * set->columns),
			   .repeat_count = linker->dependence_count,
			   .repeats = memcpy(SskAlloc(repeat_bytes), linker->dependences, repeat_bytes)};

	fit.sampled = (int32_t) fmin(fit.scale * wanted, SskSideOf(set, false).count);
	fit.possible = (double) fit.sampled * SskSideOf(set, true).count;
	SetPrior(&fit, FIRST_MATCHES_PER_RECORD * fit.sampled);
	linker->own_count = FIRST_OWN_COUNT;
	for (int32_t column = 0; column < set->columns; column++)
		SetRatios(&linker->columns[column], usual_in_matches, usual_by_chance);
	return fit;
}

void
SskFitColumns(SskLinker *linker, const SskRecordSet *set, const SskPostings *postings)
{
	Fit fit = Begin(linker, set);

	if (SskHasPairs(set))
	{
		SampleCandidates(&fit, postings);
		SampleRandom(&fit);
	}
	for (int32_t column = 0; column < set->columns; column++)
		SampleEqual(&fit, column);
	for (int iteration = 0; iteration < ITERATIONS; iteration++)
	{
		FitLevels(&fit);
		FitDependences(&fit);
	}
	for (int32_t column = 0; column < set->columns; column++)
		SskFree(fit.equal[column].agreements.bytes);
	SskFree(fit.candidates.agreements.bytes);
	SskFree(fit.random.agreements.bytes);
	SskFree(fit.by_chance);
	SskFree(fit.in_matches);
	SskFree(fit.repeats);
	SskComparerFree(fit.comparer);
}
