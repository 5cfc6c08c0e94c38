#include "match/banding.h"

#include <math.h>

#include "base/costs.h"
#include "base/random.h"
#include "base/sort.h"
#include "kernel/similarity.h"
#include "match/buckets.h"
#include "match/union_find.h"

#define AGREEMENTS (SSK_MINIMA + 1)

/* Of the share that may be missed: what a banding aims at, and the part of that lost unverified. */
#define MARGIN (1.0 / 3)
#define UNVERIFIED_PART 0.25

/* Candidates under the least agreement that seems needed are verified for this share of the time.
 */
#define SPARE_TIME 0.25

/* As many pairs are taken to lie under the least agreement as this close above it. */
#define EDGE 6

/* Even if one template has nearly all pairs, the others must count. */
#define UNSEEN_PAIRS 3
#define LEAST_UNSEEN_SHARE 0.02

#define MISTYPED_PAIRS 256
#define LONGEST_MISTYPED 2000
#define BISECTIONS 7

/* Collisions are counted in this many rounds, and in a larger bucket than this only in part. */
#define TRIAL_ROUNDS 3
#define MOST_PARTNERS 16

/* A candidate's texts come unprepared, which only auto's way of counting does not mind. */
#define UNPREPARED_FACTOR 4

/* Texts this long on average share most short shingles. */
#define LONG_TEXT 200

typedef struct Chooser
{
	const SskBandingTask *task;
	SskBandingCosts costs;
	SskSketch *sketches;
	int32_t *clusters;
	double unseen_share;
	double shares[AGREEMENTS]; /* of the pairs to be found */
	double pair_rows;		   /* that the sample's pairs stand for */
	double pair_entries;
} Chooser;

bool
SskKernelHasShingles(const SskKernel *kernel)
{
	return !SskKernelIsBilinear(kernel) || SskKernelIsLinear(kernel);
}

double
SskLeastBandingSeconds(double entries, double characters)
{
	return (SSK_COST_SKETCH * entries + SSK_COST_SKETCH_CHAR * characters) / 1e9;
}

static int
Agreement(const Chooser *chooser, int32_t a, int32_t b, SskPlaces *places)
{
	return SSK_DISPATCH(SskAgree)(&chooser->sketches[a], &chooser->sketches[b], places);
}

static double
RowsOf(const SskBandingTask *task, SskSampledPair pair)
{
	return task->sampled[pair.sides[0]].rows * task->sampled[pair.sides[1]].rows;
}

/* A higher rate changes the same characters, and more. */
static SskText
Mistype(SskText text, double rate, uint64_t seed, SskChar *room)
{
	for (int32_t i = 0; i < text.length; i++)
		room[i] = SskUniformAt(seed + i) < rate ? text.chars[SskRandomAt(~(seed + i)) % text.length]
												: text.chars[i];
	return (SskText){room, text.length};
}

static void
AddMistyped(Chooser *chooser, const SskBanding *banding)
{
	const SskBandingTask *task = chooser->task;
	SskPrepared *sides[2] = {SskPreparedCreate(task->kernel), SskPreparedCreate(task->kernel)};
	SskChar room[LONGEST_MISTYPED];

	for (int64_t trial = 0; trial < MISTYPED_PAIRS; trial++)
	{
		SskText text = task->sampled[trial * task->count / MISTYPED_PAIRS].text;
		uint64_t seed = trial * LONGEST_MISTYPED;
		SskSketch sketches[2];
		double rate = 0;

		text.length = SSK_MIN(text.length, LONGEST_MISTYPED);
		SskPrepare(sides[0], text);
		for (int step = 1; step <= BISECTIONS; step++)
		{
			double higher = rate + ldexp(1 - task->threshold, -step);

			SskPrepare(sides[1], Mistype(text, higher, seed, room));
			rate = SskSimilarity(sides[0], sides[1]) >= task->threshold ? higher : rate;
		}
		SskSketchText(banding, text, 0, &sketches[0]);
		SskSketchText(banding, Mistype(text, rate, seed, room), 0, &sketches[1]);
		chooser->shares[SSK_DISPATCH(SskAgree)(&sketches[0], &sketches[1], &(SskPlaces){0})] +=
			chooser->unseen_share / MISTYPED_PAIRS;
	}
	SskPreparedFree(sides[0]);
	SskPreparedFree(sides[1]);
}

/* Sets the shares of the agreements, and the least that is worth verifying. */
static void
MeasurePairs(Chooser *chooser, SskBanding *banding)
{
	const SskBandingTask *task = chooser->task;
	double spare = UNVERIFIED_PART * MARGIN * (1 - task->recall);

	for (int32_t i = 0; i < task->count; i++)
		SskSketchText(banding, task->sampled[i].text, task->sampled[i].block,
					  &chooser->sketches[i]);
	memset(chooser->shares, 0, sizeof(chooser->shares));
	for (const SskSampledPair *pair = task->pairs; pair < task->pairs + task->pair_count; pair++)
		chooser->shares[Agreement(chooser, pair->sides[0], pair->sides[1], &(SskPlaces){0})] +=
			(1 - chooser->unseen_share) * RowsOf(task, *pair) / chooser->pair_rows;
	AddMistyped(chooser, banding);
	for (banding->least_agreement = 0; banding->least_agreement < SSK_MINIMA &&
									   chooser->shares[banding->least_agreement] < spare;)
		spare -= chooser->shares[banding->least_agreement++];
	banding->least_agreement = SSK_MAX(banding->least_agreement - EDGE, 0);
}

static int
CompareCells(const void *a, const void *b, void *largest)
{
	double first = ((const double *) largest)[*(const uint8_t *) a];
	double second = ((const double *) largest)[*(const uint8_t *) b];

	return (first > second) - (first < second);
}

/* The places that divide the sketches most evenly. Returns the entries of their largest cell. */
static double
ChoosePivots(const Chooser *chooser, SskBanding *banding)
{
	const SskBandingTask *task = chooser->task;
	float *cells = SSK_NEW_ZERO(float, SSK_MINIMA *SSK_CELLS);
	double largest[SSK_MINIMA] = {0};
	uint8_t order[SSK_MINIMA];

	for (int32_t i = 0; i < task->count; i++)
		for (int place = 0; place < SSK_MINIMA; place++)
			cells[place * SSK_CELLS + chooser->sketches[i].minima[place]] +=
				(float) task->sampled[i].entries;
	for (int place = 0; place < SSK_MINIMA; place++)
	{
		order[place] = (uint8_t) place;
		largest[place] = SskNthLargest(cells + (size_t) place * SSK_CELLS, SSK_CELLS, 1);
	}
	SskFree(cells);
	SskSort(order, SSK_MINIMA, sizeof(uint8_t), CompareCells, largest);
	memcpy(banding->pivots, order, SSK_PIVOTS);
	return largest[order[SSK_PIVOTS - 1]];
}

/* That a band's places, from its `first` on, are among those that agree, given those before. */
static double
BandChance(const SskBanding *banding, int agreement, int first)
{
	double chance = 1;

	for (int place = first; place < banding->width; place++)
		chance *= fmax(agreement - place, 0) / (SSK_MINIMA - place);
	return chance;
}

static double
SweepMissChance(const SskBanding *banding, int agreement)
{
	if (agreement < banding->least_agreement)
		return 1;
	return 1 - (double) agreement / SSK_MINIMA *
				   (1 - pow(1 - BandChance(banding, agreement, 1), SSK_SWEEP_ROUNDS));
}

/* How many sweeps miss no more than allowed on average; past SSK_MOST_SWEEPS if none do. */
static int32_t
SweepsOnAverage(const SskBanding *banding, const double *shares, double recall)
{
	double missed[SSK_MOST_SWEEPS + 1] = {0};
	int32_t sweeps = 1;

	for (int agreement = 0; agreement < AGREEMENTS; agreement++)
	{
		double chance = SweepMissChance(banding, agreement);
		double share = shares[agreement];

		for (int32_t count = 1; count <= SSK_MOST_SWEEPS && share > 1e-12; count++)
			missed[count] += share *= chance;
	}
	while (sweeps <= SSK_MOST_SWEEPS && missed[sweeps] > MARGIN * (1 - recall))
		sweeps++;
	return sweeps;
}

/* The same for the sample's pairs under the bands themselves, as a template's are found together.
 */
static int32_t
SweepsInFact(const Chooser *chooser, SskBanding banding)
{
	const SskBandingTask *task = chooser->task;
	double found[SSK_MOST_SWEEPS + 1] = {0};
	double missing = chooser->pair_rows * (1 - MARGIN * (1 - task->recall));
	int32_t sweeps = 0;
	SskBand *bands;

	banding.sweeps = SSK_MOST_SWEEPS;
	bands = SskBandsMake(&banding);
	for (const SskSampledPair *pair = task->pairs; pair < task->pairs + task->pair_count; pair++)
	{
		SskPlaces places;

		SskCheckInterrupts();
		if (Agreement(chooser, pair->sides[0], pair->sides[1], &places) >= banding.least_agreement)
			found[SskFirstRound(bands, SSK_MOST_SWEEPS * SSK_SWEEP_ROUNDS, places) /
				  SSK_SWEEP_ROUNDS] += RowsOf(task, *pair);
	}
	SskFree(bands);
	while (missing > 0 && sweeps <= SSK_MOST_SWEEPS)
		missing -= found[sweeps++];
	return sweeps;
}

static bool
MustMeet(const Chooser *chooser, int32_t a, int32_t b)
{
	const SskBandingTask *task = chooser->task;

	if (task->wants_clusters)
		return SskUnionFindRoot(chooser->clusters, a) != SskUnionFindRoot(chooser->clusters, b);
	return task->self || task->sampled[a].right != task->sampled[b].right;
}

static void
CountBucket(const Chooser *chooser, const int32_t *items, int32_t count, double *collisions)
{
	const SskSampled *sampled = chooser->task->sampled;

	for (int32_t i = 1; i < count; i++)
	{
		int32_t step = (i + MOST_PARTNERS - 1) / MOST_PARTNERS;

		for (int32_t j = (int32_t) (SskRandomAt(i) % step); j < i; j += step)
			if (MustMeet(chooser, items[i], items[j]))
				collisions[Agreement(chooser, items[i], items[j], &(SskPlaces){0})] +=
					step * sampled[items[i]].entries * sampled[items[j]].entries / TRIAL_ROUNDS;
	}
}

/* By agreement, the pairs of all entries that one round brings together. */
static void
CountCollisions(const Chooser *chooser, SskBanding banding, double *collisions)
{
	int32_t count = chooser->task->count;
	uint32_t *keys = SSK_NEW(uint32_t, count);
	SskBuckets buckets = {0};
	SskBand *bands;

	banding.sweeps = TRIAL_ROUNDS;
	bands = SskBandsMake(&banding);
	for (int32_t sweep = 0; sweep < TRIAL_ROUNDS; sweep++)
	{
		for (int32_t i = 0; i < count; i++)
			keys[i] = SskBandKey(&bands[(size_t) sweep * SSK_SWEEP_ROUNDS], &chooser->sketches[i]) ^
					  chooser->sketches[i].minima[SskPivotOf(&banding, sweep)] * 0x9E3779B1;
		SskBucketsFill(&buckets, keys, count);
		for (const int32_t *start = buckets.starts; start < buckets.starts + buckets.count; start++)
			CountBucket(chooser, buckets.items + start[0], start[1] - start[0], collisions);
	}
	SskBucketsFree(&buckets);
	SskFree(bands);
	SskFree(keys);
}

static double
SweepingSeconds(const SskBandingCosts *costs, const SskBanding *banding)
{
	return SskLeastBandingSeconds(costs->entries, costs->characters) +
		   SSK_COST_SWEEP * costs->entries * banding->sweeps / 1e9;
}

double
SskBandingSeconds(const SskBandingCosts *costs, const SskBanding *banding)
{
	double cost = 0;

	if (banding->sweeps > SSK_MOST_SWEEPS)
		return INFINITY;
	for (int agreement = banding->width; agreement < AGREEMENTS; agreement++)
	{
		double found = 1 - pow(SweepMissChance(banding, agreement), banding->sweeps);

		cost += costs->collisions[agreement] *
				(SSK_COST_COLLISION * banding->sweeps * SSK_SWEEP_ROUNDS +
				 costs->verifying * found / BandChance(banding, agreement, 0));
	}
	return SweepingSeconds(costs, banding) + cost / 1e9;
}

static void
SpendSpareTime(SskBandingChoice *choice)
{
	SskBanding lower = choice->banding;
	int32_t least = SSK_MAX(lower.least_agreement - 3 * EDGE, 0);

	while (lower.least_agreement-- > least &&
		   SskBandingSeconds(&choice->costs, &lower) < (1 + SPARE_TIME) * choice->seconds)
		choice->banding = lower;
}

/* Wider bands have fewer collisions, and need more sweeps. */
static void
TryWidths(Chooser *chooser, SskBanding banding, SskBandingChoice *best)
{
	SskBandingCosts *costs = &chooser->costs;
	double largest_cell;

	MeasurePairs(chooser, &banding);
	largest_cell = ChoosePivots(chooser, &banding);
	for (banding.width = SSK_LEAST_BAND; banding.width <= SSK_WIDEST_BAND; banding.width++)
	{
		double seconds;

		banding.sweeps = SweepsOnAverage(&banding, chooser->shares, chooser->task->recall);
		if (banding.sweeps > SSK_MOST_SWEEPS || SweepingSeconds(costs, &banding) >= best->seconds)
			return;
		memset(costs->collisions, 0, sizeof(costs->collisions));
		CountCollisions(chooser, banding, costs->collisions);
		if (SskBandingSeconds(costs, &banding) >= best->seconds)
			continue;
		banding.sweeps = SSK_MAX(banding.sweeps, SweepsInFact(chooser, banding));
		seconds = SskBandingSeconds(costs, &banding);
		if (seconds < best->seconds)
			*best = (SskBandingChoice){banding, *costs, seconds, largest_cell, best->pair_seconds};
	}
}

static void
AddUp(Chooser *chooser)
{
	const SskBandingTask *task = chooser->task;
	bool *is_paired = SSK_NEW_ZERO(bool, task->count);
	double paired = 0;
	int32_t length;

	for (const SskSampled *own = task->sampled; own < task->sampled + task->count; own++)
	{
		chooser->costs.entries += own->entries;
		chooser->costs.characters += own->entries * own->text.length;
	}
	for (const SskSampledPair *pair = task->pairs; pair < task->pairs + task->pair_count; pair++)
	{
		chooser->pair_rows += RowsOf(task, *pair);
		chooser->pair_entries +=
			task->sampled[pair->sides[0]].entries * task->sampled[pair->sides[1]].entries;

		SskUnionFindMerge(chooser->clusters, pair->sides[0], pair->sides[1]);

		/* Pairs that share a text are not so much evidence. */
		paired += !is_paired[pair->sides[0]] && !is_paired[pair->sides[1]];
		is_paired[pair->sides[0]] = is_paired[pair->sides[1]] = true;
	}
	SskFree(is_paired);
	chooser->unseen_share = fmax(UNSEEN_PAIRS / (paired + UNSEEN_PAIRS), LEAST_UNSEEN_SHARE);
	length = (int32_t) (chooser->costs.characters / chooser->costs.entries);
	chooser->costs.verifying =
		task->verified_share *
		((task->is_in_files ? SSK_COST_CANDIDATE_IN_FILE : SSK_COST_CANDIDATE) +
		 SskSimilarityCost(task->kernel, length, length) *
			 (task->kernel->idf || SskKernelIsBilinear(task->kernel) ? UNPREPARED_FACTOR : 1));
}

SskBandingChoice
SskChooseBanding(const SskBandingTask *task)
{
	static const int32_t shingles[2][2] = {{3, 2}, {10, 5}};
	Chooser chooser = {.task = task,
					   .sketches = SSK_NEW(SskSketch, task->count),
					   .clusters = SskUnionFindInit(SSK_NEW(int32_t, task->count), task->count)};
	SskPart longest = SskKernelPart(task->kernel, SskKernelPartCount(task->kernel) - 1);
	SskBanding banding = {.by_words = longest.by_words};
	SskBandingChoice best = {.seconds = INFINITY};

	AddUp(&chooser);
	best.pair_seconds = chooser.pair_entries * chooser.costs.verifying / 1e9;
	for (int i = 0; i < 2; i++)
	{
		int32_t shingle =
			longest.by_words
				? SSK_MAX(longest.n - i, 1)
				: SSK_MIN(shingles[chooser.costs.characters > LONG_TEXT * chooser.costs.entries][i],
						  longest.n);

		if (shingle == banding.shingle)
			continue;
		banding.shingle = shingle;
		TryWidths(&chooser, banding, &best);
	}
	if (best.seconds < INFINITY)
		SpendSpareTime(&best);
	SskFree(chooser.sketches);
	SskFree(chooser.clusters);
	return best;
}

bool
SskExtendBanding(SskBanding *banding, const SskFound *found, double recall)
{
	SskBanding next = *banding;
	double shares[AGREEMENTS] = {0};
	double total = 0;
	double edge = 0;

	for (int agreement = SSK_MAX(banding->least_agreement, banding->width); agreement < AGREEMENTS;
		 agreement++)
		total += shares[agreement] =
			found->pairs[agreement] /
			fmax(1 - pow(SweepMissChance(banding, agreement), banding->sweeps), 1e-6);
	for (int agreement = 0; agreement < AGREEMENTS && total > 0; agreement++)
	{
		shares[agreement] /= total;
		edge += agreement < banding->least_agreement + EDGE ? shares[agreement] : 0;
	}
	if (edge > UNVERIFIED_PART * (1 - recall))
		next.least_agreement = SSK_MAX(banding->least_agreement - EDGE, 0);
	next.sweeps = SSK_MAX(SweepsOnAverage(banding, shares, recall), banding->sweeps);
	if (next.sweeps == banding->sweeps && next.least_agreement == banding->least_agreement)
		return false;
	next.done_sweeps = banding->sweeps;
	next.done_agreement = banding->least_agreement;
	*banding = next;
	return true;
}
