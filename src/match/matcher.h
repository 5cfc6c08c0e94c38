/*
 * Finds the matches between two tiles, by three tests of rising cost: narrow
 * signatures in bulk, the whole signatures of the pairs that remain, and then
 * SskSimilarity, which alone decides. Where signatures would rule out too
 * little, a matrix of kernel values takes the place of the first test.
 *
 * For a pair of titles, the first test takes under a nanosecond, the second
 * about twenty and the third several hundred. So of the million pairs of two
 * tiles, the first must rule out all but a few thousand; the matcher tries a
 * sample to find the narrowest signatures that do.
 */
#ifndef SSK_MATCHER_H
#define SSK_MATCHER_H

#include "kernel/similarity.h"
#include "match/goal.h"
#include "match/signature_set.h"

/* The width at which a left tile was last scanned, and for what that was chosen. */
typedef struct SskWidthChoice
{
	int coarse_width;
	int fine_width;
	double floor;
	double pairs; /* that it has served */
} SskWidthChoice;

/* A tile ready to be joined. Fields other than the first three start zeroed. */
typedef struct SskOperand
{
	SskTile tile;
	double longness; /* the least of its texts', or 0 if the main view suits them */
	SskSignatureSet *sets[SSK_VIEWS];  /* without the one needed, every pair is tested */
	SskThresholds thresholds;		   /* on the left */
	SskWidthChoice choices[SSK_VIEWS]; /* on the left */
	SskBigFloat *selves;			   /* by entry and part, once known */
} SskOperand;

typedef struct SskMatcher SskMatcher;

extern SskMatcher *SskMatcherCreate(const SskKernel *kernel, SskCollector *collector);

/* Compares the entries of equal blocks. Given one operand twice, it compares each pair once. */
extern void SskMatchTiles(SskMatcher *matcher, SskOperand *left, SskOperand *right);

/* Closes its signature sets too. */
extern void SskOperandRelease(SskOperand *operand);

#endif
