/*
 * Chooses the cheapest banding that finds a share of a join's pairs. It goes by a
 * sample of the join's entries, and by the pairs that an exact join finds in that.
 *
 * With m such pairs, about 3 / m of all may be unlike any of them. Those are taken
 * to be of the hardest kind: a sampled text, and a copy with as many typing errors
 * as the threshold allows. The banding may miss half of what the caller allows,
 * both on average and with its own bands on those very pairs.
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
	double verified_share; /* of the candidates */

	int32_t count;
	SskSampled *sampled;
	int64_t pair_count;
	const SskSampledPair *pairs;
} SskBandingTask;

typedef struct SskBandingChoice
{
	SskBanding banding;
	double seconds; /* in one process; infinite if no banding will do */
	double largest_cell;
	double pair_seconds; /* for the true pairs, which any join must work out */
} SskBandingChoice;

/* Whether the kernel's features are close enough to shingles. */
extern bool SskKernelHasShingles(const SskKernel *kernel);

/* No banding takes less for entries of that many characters in all. */
extern double SskLeastBandingSeconds(double entries, double characters);
extern SskBandingChoice SskChooseBanding(const SskBandingTask *task);

#endif
