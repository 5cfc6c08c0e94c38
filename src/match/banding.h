/*
 * Chooses the cheapest banding that finds a share of a join's pairs. It goes by a
 * sample of the join's entries, and by the pairs that an exact join finds in that.
 *
 * With m such pairs, about 3 / m of all may be unlike any of them. Those are taken
 * to be of the hardest kind: a sampled text, and a copy with as many typing errors
 * as the threshold allows. The banding may miss a third of what the caller allows,
 * both on average and with its own bands on those very pairs.
 *
 * The sweeps then find far more pairs than the sample had. Each tells by its
 * agreement how likely it was to be found, and so how many like it were missed
 * (Horvitz and Thompson). If those are too many, the banding is extended.
 */
#ifndef SSK_BANDING_H
#define SSK_BANDING_H

#include "kernel/kernel.h"
#include "match/minhash.h"

typedef struct SskSampled
{
	SskText text;
	int32_t block;
	bool right;
	double entries; /* that it stands for */
	double rows;
} SskSampled;

typedef struct SskSampledPair
{
	int32_t sides[2];
} SskSampledPair;

typedef struct SskBandingTask
{
	const SskKernel *kernel;
	double threshold;
	double recall;
	bool self;
	bool wants_clusters;
	bool is_in_files;
	double verified_share; /* of the candidates */

	int32_t count;
	SskSampled *sampled;
	int64_t pair_count;
	const SskSampledPair *pairs;
} SskBandingTask;

/* What a banding's time depends on, beside its sweeps and least agreement. */
typedef struct SskBandingCosts
{
	double entries;
	double characters;
	double verifying;				   /* nanoseconds for a pair */
	double collisions[SSK_MINIMA + 1]; /* by agreement, the pairs that one round brings together */
} SskBandingCosts;

typedef struct SskBandingChoice
{
	SskBanding banding;
	SskBandingCosts costs;
	double seconds; /* in one process; infinite if no banding will do */
	double largest_cell;
	double pair_seconds; /* for the true pairs, which any join must work out */
} SskBandingChoice;

extern double SskBandingSeconds(const SskBandingCosts *costs, const SskBanding *banding);

/* Whether the kernel's features are close enough to shingles. */
extern bool SskKernelHasShingles(const SskKernel *kernel);

/* No banding takes less for entries of that many characters in all. */
extern double SskLeastBandingSeconds(double entries, double characters);
extern SskBandingChoice SskChooseBanding(const SskBandingTask *task);

/* Pairs of rows, by their sketches' agreement. */
typedef struct SskFound
{
	double pairs[SSK_MINIMA + 1];
} SskFound;

/* Returns false, and changes nothing, if the banding has found enough. Sweeps may pass the most. */
extern bool SskExtendBanding(SskBanding *banding, const SskFound *found, double recall);

#endif
