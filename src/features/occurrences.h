/*
 * The occurrences of a part's subsequences, pattern by pattern. A pattern gives
 * the offsets of an occurrence's characters from its first. For n = 3, gap = 1:
 *
 *		{0, 1, 2}, weight 1			"cart" has car and art
 *		{0, 1, 3}, weight lambda	cat
 *		{0, 2, 3}, weight lambda	crt
 *
 * Going through all starts of one pattern is a plain loop that compiles to
 * vector code, so callers bring their own.
 */
#ifndef SSK_OCCURRENCES_H
#define SSK_OCCURRENCES_H

#include "features/part.h"

typedef struct SskPattern
{
	int32_t n;
	int32_t gap;	/* characters skipped; it never falls */
	double weight;	/* lambda^gap */
	int32_t starts; /* it occurs at each position below this */
	int32_t offsets[SSK_MAX_N];
} SskPattern;

SSK_INLINE void
SskPatternBegin(SskPattern *pattern, const SskPart *part, int32_t length)
{
	SSK_ASSERT(part->n >= 1 && part->n <= SSK_MAX_N);
	pattern->n = part->n;
	pattern->gap = 0;
	pattern->weight = 1;
	pattern->starts = length - part->n + 1;
	for (int k = 0; k < pattern->n; k++)
		pattern->offsets[k] = k;
}

/* Leaves no starts if that was the last. */
SSK_INLINE void
SskPatternNext(SskPattern *pattern, const SskPart *part)
{
	int32_t *offsets = pattern->offsets;
	int last = pattern->n - 1;
	int moved = last - 1;

	while (moved > 0 && offsets[moved] + 1 == offsets[moved + 1])
		moved--;
	if (moved > 0)
		offsets[moved]++;
	else
	{
		pattern->starts = pattern->gap < part->gap ? pattern->starts - 1 : 0;
		pattern->gap++;
		pattern->weight *= part->lambda;
		offsets[last]++;
	}
	for (int k = SSK_MAX(moved, 0) + 1; k < last; k++)
		offsets[k] = offsets[k - 1] + 1;
}

#define SSK_FOR_EACH_PATTERN(pattern, part, length)                                                \
	for (SskPatternBegin(&(pattern), part, length); (pattern).starts > 0;                          \
		 SskPatternNext(&(pattern), part))

/* The ways for an occurrence of length n to skip at most `gap` characters. */
SSK_INLINE double
SskPatternCount(int32_t n, int32_t gap)
{
	double count = 1;

	for (int i = 1; i < n; i++)
		count = count * ((double) gap + i) / i;
	return count;
}

/* The occurrences in a text of that length, or a little over. */
SSK_INLINE double
SskOccurrenceBound(const SskPart *part, int32_t length)
{
	int32_t spare = length - part->n;

	if (spare < 0)
		return 0;
	if (!part->any_gap && part->gap < spare)
		return part->patterns * (spare + 1);
	return SskPatternCount(part->n + 1, spare);
}

#endif
