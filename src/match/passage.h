/*
 * Finds a text's best passage for a phrase (kernel/phrase.h). Under any kernel
 * but auto, that is SskSimilarity for each passage in turn, but for stretches that have
 * too few of the phrase's features. Under auto:
 *
 * 1. bound/presence.h rules out most windows of a long text.
 * 2. In the others, bound/ends.h rules out most passages. The likeliest go first,
 *    so that the rest have much to beat.
 * 3. From each start that is left, a passage grows a character at a time, with its
 *    products kept up to date (growth.h).
 *
 * SskSimilarity then gives the value for the passage that was found.
 */
#ifndef SSK_PASSAGE_H
#define SSK_PASSAGE_H

#include "kernel/phrase.h"

/* Of a cleaned text, not counting its padding. Its similarity is 0 if there is none. */
typedef struct SskPassage
{
	int32_t start;
	int32_t length;
	double similarity;
} SskPassage;

typedef struct SskPhrase SskPhrase;

/* The kernel must be normalized and, with idf, fitted. */
extern SskPhrase *SskPhraseCreate(const SskKernel *kernel);

/* Turns to a cleaned phrase, without copying it. */
extern void SskPhraseSet(SskPhrase *phrase, SskText text);

/*
 * Of equals, the first and then the shortest. If the best is under `least`, any
 * passage that is under it may be returned.
 */
extern SskPassage SskBestPassage(SskPhrase *phrase, SskText body, double least);

#endif
