/*
 * If a row has at most one partner, its pairs are rivals: a likely one makes the
 * others less so. And the more rows have a partner, the likelier is the best pair
 * left to a row that has none. Belief propagation weighs both.
 */
#ifndef SSK_RIVALS_H
#define SSK_RIVALS_H

#include "link/compare.h"
#include "match/goal.h"

/* The pairs of some of the smaller side's first records, as SskLinkScan gives them. */
typedef struct SskRivalry
{
	const SskLinker *linker;
	const SskRecordSet *set;
	const SskMatch *pairs;
	int32_t count;
	int32_t scanned;
} SskRivalry;

/*
 * Sets each pair's probability, and returns the share of the scanned records that
 * have a partner. With `learns_prior`, the logarithm of that share is added to the
 * log-odds.
 */
extern double SskWeighRivals(SskRivalry rivalry, bool learns_prior, double *probabilities);

/* Gets a left row, a right row, and their probability. */
typedef void (*SskLinkReceiver)(void *argument, SskMatch link);

/* Given the pairs of the whole side, links rows one to one, the likeliest first. */
extern void SskAssignPartners(SskRivalry rivalry, double threshold, SskLinkReceiver receive,
							  void *argument);

#endif
