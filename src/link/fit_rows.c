/*
 * One similarity is too little to learn a curve from, so its shape is fixed. What
 * is learnt is how common matches are and, for two tables, how alike they can be.
 */
#include "link/link_fit.h"

#include "base/sort.h"
#include "kernel/fit.h"
#include "link/link_scan.h"
#include "link/rivals.h"

#define SLOPE 18.0
#define MIDPOINT 0.6
#define SAMPLED_RECORDS 3000

/* The logarithm of the matches for each record is added to the log-odds, down to this. */
#define LEAST_PRIOR (-3.0)

/* However small the table, rows that say nothing are no match. */
#define MOST_PRIOR 0.1

#define FITTED_CHARS 300000
#define MANY_SPELLINGS 2
#define SPELLING 0.6

#define CLOSE 0.7
#define MOST_CANDIDATES 100
#define MOST_MISSES 8

/*
 * A pair is clear if it is this much more alike than any rival. In tables that
 * describe things alike, such pairs are at least this similar on the median.
 */
#define CLEAR_LEAD 1.3
#define USUAL_CLEAR 0.8
#define LEAST_SCALE 0.25

/* Up to the first share of the records have a clear pair by chance. From the second, it is no
 * chance. */
#define CLEAR_BY_CHANCE 0.15
#define CLEAR_FOR_SURE 0.28

/* Whether the record is one more spelling of something that has many before it. */
static bool
IsOneOfMany(SskComparer *unweighted, SskNeighbors *neighbors, const SskRecordSet *set,
			int32_t record)
{
	SskNeighborsFind(neighbors, record, record);
	for (int i = 0; i < MANY_SPELLINGS; i++)
	{
		int32_t other = SskNextNeighbor(neighbors);

		if (other < 0)
			return false;
		SskComparerLoad(unweighted, 1, set, other);
		SskCompare(unweighted);
		if (unweighted->row_similarity < SPELLING)
			return false;
	}
	return true;
}

/* An entity with many rows must not make its own name look common, and its typos all that counts.
 */
static void
FitKernel(SskLinker *linker, const SskRecordSet *set, const SskPostings *postings)
{
	SskNeighbors *neighbors = SskNeighborsCreate(postings);
	SskComparer *unweighted;
	SskFitter fitter;
	int64_t chars = 0;

	linker->kernel = SskRowKernel();
	unweighted = SskComparerCreate(linker);
	fitter = SskFitBegin(&linker->kernel);
	for (int32_t step = 0; step < set->count && chars < FITTED_CHARS; step++)
	{
		int32_t record = SskSampledRecord(set, step);
		SskText row;

		SskComparerLoad(unweighted, 0, set, record);
		row = SskComparedRow(unweighted, 0);
		chars += row.length + 1;
		if (set->has_two_sides || !IsOneOfMany(unweighted, neighbors, set, record))
			SskFitAdd(fitter, row);
	}
	SskFitEnd(fitter, &linker->kernel);
	SskComparerFree(unweighted);
	SskNeighborsFree(neighbors);
}

/* Only close pairs are counted: a table in which all rows are somewhat alike has no more matches.
 */
static void
FitOneSide(SskLinker *linker, const SskRecordSet *set, const SskPostings *postings)
{
	SskComparer *comparer = SskComparerCreate(linker);
	SskNeighbors *neighbors = SskNeighborsCreate(postings);
	int32_t sampled = SSK_MIN(set->count, SAMPLED_RECORDS / 3);
	double matches = 1;

	for (int32_t record = 0; record < sampled; record++)
	{
		int32_t other;

		matches += SskCopiesOf(set, record) > 1;
		SskComparerLoad(comparer, 0, set, record);
		SskNeighborsFind(neighbors, record, INT32_MAX);
		for (int i = 0, misses = 0; i < MOST_CANDIDATES && misses < MOST_MISSES &&
									(other = SskNextNeighbor(neighbors)) >= 0;
			 i++)
		{
			double chance;

			SskComparerLoad(comparer, 1, set, other);
			chance = SskProbabilityOf(SskCompare(comparer) - SLOPE * (CLOSE - MIDPOINT));
			matches += chance;
			misses += chance < 0.1;
		}
	}
	linker->prior = fmax(log(matches / (sampled + 1)), LEAST_PRIOR);
	SskNeighborsFree(neighbors);
	SskComparerFree(comparer);
}

/* Matches are less alike if one table says much more than the other. Returns by what factor. */
static double
ScaleOf(SskRivalry rivalry)
{
	float(*best)[2] = SskAllocZero(sizeof(*best) * rivalry.set->count);
	float *clear = SSK_NEW(float, rivalry.count);
	double scale = 1;
	int32_t count = 0;

	for (int pass = 0; pass < 2; pass++)
		for (const SskMatch *pair = rivalry.pairs; pair < rivalry.pairs + rivalry.count; pair++)
		{
			float own = (float) (pair->similarity / SLOPE + MIDPOINT);
			float *sides[2] = {best[pair->left], best[pair->right]};

			for (int side = 0; side < 2 && pass == 0; side++)
			{
				sides[side][1] = fmaxf(sides[side][1], fminf(own, sides[side][0]));
				sides[side][0] = fmaxf(sides[side][0], own);
			}
			if (pass == 1 && own > CLEAR_LEAD * fmaxf(sides[0][1], sides[1][1]))
				clear[count++] = own;
		}
	if (count > 0)
	{
		double sureness = (count / (rivalry.scanned + 20.0) - CLEAR_BY_CHANCE) /
						  (CLEAR_FOR_SURE - CLEAR_BY_CHANCE);
		double typical = SskNthLargest(clear, count, count / 2 + 1) / USUAL_CLEAR;

		scale -= fmin(fmax(sureness, 0), 1) * (1 - fmin(fmax(typical, LEAST_SCALE), 1));
	}
	SskFree(clear);
	SskFree(best);
	return scale;
}

static void
FitTwoSides(SskLinker *linker, const SskRecordSet *set, const SskPostings *postings)
{
	SskLinkScan scan = SskLinkScanBegin(linker, set, postings, (SskLinkGoal){SSK_LINK_RIVALS, 0});
	SskSideRange sample = SskSideOf(set, false);
	SskRivalry rivalry;
	SskMatch *pairs;
	double *probabilities;
	double scale;

	sample.count = SSK_MIN(sample.count, SAMPLED_RECORDS);
	SskLinkScanRun(&scan, sample);
	pairs = (SskMatch *) scan.pairs.bytes;
	rivalry = (SskRivalry){linker, set, pairs, (int32_t) (scan.pairs.size / sizeof(SskMatch)),
						   sample.count};
	scale = ScaleOf(rivalry);
	linker->slope /= scale;
	linker->midpoint *= scale;
	for (int32_t i = 0; i < rivalry.count; i++)
		pairs[i].similarity = (pairs[i].similarity + SLOPE * MIDPOINT) / scale - SLOPE * MIDPOINT;
	probabilities = SSK_NEW(double, rivalry.count);
	linker->prior = fmax(log(SskWeighRivals(rivalry, true, probabilities)), LEAST_PRIOR);
	SskFree(probabilities);
	SskLinkScanEnd(&scan);
}

void
SskFitRows(SskLinker *linker, const SskRecordSet *set, const SskPostings *postings)
{
	double shift;

	FitKernel(linker, set, postings);
	linker->slope = SLOPE;
	linker->midpoint = MIDPOINT;
	if (SskHasPairs(set))
		(set->has_two_sides ? FitTwoSides : FitOneSide)(linker, set, postings);

	/* From matches for a record to the chance for a pair. No log-odds change but a blank row's. */
	shift = fmax(log(SskSideOf(set, true).count + 1.0), linker->prior - SskLogOddsOf(MOST_PRIOR));
	linker->prior -= shift;
	linker->midpoint -= shift / linker->slope;
}
