/*
 * A phrase's similarity to a text is its highest to any passage of that text. A
 * passage starts where a word does, and scores less if it stops inside one. In
 * "wireless keyboard", the phrase "keyb" finds the passage "keyb", and scores
 * SSK_PREFIX_FACTOR. match/passage.h does the search.
 */
#ifndef SSK_PHRASE_H
#define SSK_PHRASE_H

#include "kernel/kernel.h"

#define SSK_LONGEST_PHRASE 10000

/* A float holds it exactly, so an index's bounds can tie with it. */
#define SSK_PREFIX_FACTOR 0.9375

/* Lengths are without padding. In a text no longer than this, a passage may have any. */
#define SSK_SHORT_BODY 60

/* In any other. Half of a longer passage could match about as well. */
SSK_INLINE int32_t
SskLongestPassage(int32_t phrase_length)
{
	return 2 * phrase_length + 8;
}

SSK_INLINE void
SskRequirePhrase(int32_t length)
{
	if (length > SSK_LONGEST_PHRASE)
		SskError(
			SSK_OVER_LIMIT,
			"The phrase comes second, after the text to search. Compare long texts with ssk_similarity.",
			"phrase has %d characters, over the limit of %d", length, SSK_LONGEST_PHRASE);
}

#endif
