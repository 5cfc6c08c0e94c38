/*
 * How much of a text a term has seen before: the letters and digits that lie in a
 * known word, or in a known run of four characters, or of the nearest length that
 * the kernel has. In scripts without spaces, its shortest runs count. A character
 * that repeats the two before it does not count at all, so padding changes little.
 */
#ifndef SSK_COVERAGE_H
#define SSK_COVERAGE_H

#include "learn/term.h"

typedef struct SskCovered
{
	int64_t letters; /* in a text without any, its other characters but spaces */
	int64_t known;
} SskCovered;

/* Those of a term's support vectors, once needed. Starts zeroed. */
typedef SskVocabulary SskKnownRuns;

extern SskCovered SskCover(const SskModelTerm *term, SskKnownRuns *known, SskText text);

SSK_INLINE double
SskCoverage(SskCovered covered)
{
	return covered.letters > 0 ? (double) covered.known / (double) covered.letters : 0;
}

#endif
