/*
 * The runs of n words in a text, spelt with one space between them. A word is a
 * run of letters, marks and digits; a text without any is cut at white space.
 */
#ifndef SSK_WORDS_H
#define SSK_WORDS_H

#include "features/part.h"
#include "text/locate.h"

typedef struct SskWordRuns
{
	SskSpan span; /* of the last run, in the text */
	bool is_copy; /* its spelling is not a piece of the text, and lasts only until the next */

	/* The rest is private. */
	SskText text;
	int32_t n;
	bool has_letters;
	int32_t count;
	int32_t last_untidy; /* the last word that follows anything but a single space */
	SskSpan words[SSK_MAX_N];
	SskTextBuffer copy;
} SskWordRuns;

extern void SskWordRunsBegin(SskWordRuns *runs, SskText text, int32_t n);

/* Returns false at the end, having freed what it holds. */
extern bool SskWordRunsNext(SskWordRuns *runs, SskText *run);

/* The text's words, but no more than `most`. */
extern int32_t SskCountWords(SskText text, int32_t most);

#endif
