/*
 * A part says which features a text has: its subsequences of one length, or its
 * runs of words. A kernel is made of parts (kernel/kernel.h), and the algorithms see
 * only those.
 */
#ifndef SSK_PART_H
#define SSK_PART_H

#include "text/text.h"

#define SSK_MAX_N 32

/* As n: subsequences of every length. */
#define SSK_ALL_LENGTHS 0

/* Explicit features are listed only up to this many patterns a position. */
#define SSK_MAX_PATTERNS 2000

/*
 * Throughout, lambda^n is factored out of each text's weights: an occurrence
 * that skips g characters weighs lambda^g.
 */
typedef struct SskPart
{
	const struct SskForm *form; /* its operations: kernel/form.h */
	int32_t n;					/* characters, or words */
	double lambda;
	bool by_words;
	bool any_gap;	 /* an occurrence may skip any number of characters */
	int32_t gap;	 /* if not, at most this many */
	bool shared_gap; /* two occurrences skip at most `gap` between them, as under lp */
	bool binary;	 /* a feature weighs 1 however often it occurs */
	bool sublinear;	 /* a summed weight w over 1 becomes 1 + ln(w) */
	bool damped;	 /* as under auto: damping.h */
	const struct SskIdf *idf;
	double work_share; /* of the work for this length and all shorter ones of a range */
	double patterns;   /* the ways to skip at most `gap` characters from one position */
} SskPart;

/* Whether its occurrences are those of occurrences.h. */
SSK_INLINE bool
SskPartHasPatterns(const SskPart *part)
{
	return !part->by_words && !part->any_gap;
}

/* Whether a feature's weight is the plain sum of its occurrences'. */
SSK_INLINE bool
SskPartIsAdditive(const SskPart *part)
{
	return !part->binary && !part->sublinear && !part->damped && part->idf == NULL;
}

/* Whether a text has ever more features of ever less weight, as under ssk. */
SSK_INLINE bool
SskPartHasLongTail(const SskPart *part)
{
	return part->any_gap && !part->binary;
}

/* How many weights a feature has: with a shared gap, one for each number of characters skipped. */
SSK_INLINE int
SskPartSlots(const SskPart *part)
{
	return part->shared_gap ? part->gap + 1 : 1;
}

#endif
