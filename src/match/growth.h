/*
 * A passage that grows at its end, and its similarity under auto to a phrase. A
 * character adds five occurrences, so each step takes constant time. Features of
 * the long view are known by 63 bits of a hash alone.
 */
#ifndef SSK_GROWTH_H
#define SSK_GROWTH_H

#include "kernel/auto.h"
#include "kernel/similarity.h"

/* Starts zeroed. */
typedef struct SskGrowingPassage
{
	SskChar *chars; /* from its first padding on */
	int32_t length;

	/* By part; selves[0] is the passage's, without its last padding. */
	SskProducts products[SSK_MAIN_PARTS + 1];

	/* The rest is private. */
	struct SskTerm *terms;
	int term_bits;
	uint32_t stamp;
	const struct SskIdf *idf;
	const double *damped;
	double phrase_longness;
	int32_t long_length; /* of what the long view and the coincidences have seen */
	int64_t coincidences;
} SskGrowingPassage;

/* Turns to a phrase, prepared for auto, for passages of up to that many characters. */
extern void SskGrowthSetPhrase(SskGrowingPassage *passage, SskPrepared *phrase, int32_t longest);
extern void SskGrowthRestart(SskGrowingPassage *passage);
extern void SskGrowthAdd(SskGrowingPassage *passage, SskChar c);

/* If the passage ended here, to within rounding. A value under `least` may come out higher. */
extern double SskGrowthSimilarity(SskGrowingPassage *passage, double least);

#endif
