/* Small numbers for the characters that two texts share, and where each one stands. */
#ifndef SSK_ALPHABET_H
#define SSK_ALPHABET_H

#include "text/text.h"

/*
 * A word for each code point, to look characters up without hashing. It is all
 * zero between uses: clear what you set before anything can raise an error.
 */
extern uint64_t SskCharTable[SSK_CODE_POINTS];

typedef struct SskAlphabet
{
	int32_t size;
	SskChar *chars;	   /* by code, in order of appearance in the first text */
	int32_t *codes[2]; /* by position in each text; `size` where the other text lacks it */
} SskAlphabet;

extern SskAlphabet SskAlphabetShared(SskText a, SskText b);
extern void SskAlphabetFree(SskAlphabet *alphabet);

/*
 * Sorts positions by their codes, which go up to `size`. Those with code c are
 * then positions[starts[c]] up to positions[starts[c + 1]], ascending. `starts`
 * needs room for size + 3 numbers.
 */
extern void SskSortPositions(const int32_t *codes, int32_t length, int32_t size, int32_t *starts,
							 int32_t *positions);

/*
 * Numbers one text's characters in order of appearance, into `codes`, and lists
 * them in `chars`. Returns how many there are, or 0 on reaching `most` early.
 */
extern int32_t SskEncodeText(SskText text, int32_t most, SskChar *chars, SskChar *codes);

/* The number of different characters, counting no further than `enough`. */
extern int32_t SskCountDistinct(SskText text, int32_t enough);

/* The pairs of positions that hold equal characters. */
extern int64_t SskCountCoincidences(SskText text);

#endif
