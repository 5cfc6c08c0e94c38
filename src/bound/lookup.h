/*
 * A bound on the main view of auto, from a byte text. A table holds the query's
 * weights, and each occurrence in the text looks its feature up. Damping only
 * lowers the text's weights, so the sum is no less than the product of the two.
 * It would be a third too high for pairs, but for the marks on their repeats.
 *
 * Five bits of each byte make the place. Features that share one take the
 * greater weight, which is rounded up to a byte.
 */
#ifndef SSK_LOOKUP_H
#define SSK_LOOKUP_H

#include "bound/byte_text.h"
#include "kernel/auto.h"
#include "kernel/similarity.h"

#define SSK_LOOKUP_RADIX 32

/* The features that begin with one character. */
typedef struct SskLookupRow
{
	uint8_t triples[SSK_LOOKUP_RADIX][SSK_LOOKUP_RADIX];
	uint8_t pairs[2][256]; /* near and skipping, by the whole last byte */
} SskLookupRow;

typedef struct SskLookup
{
	SskLookupRow rows[SSK_LOOKUP_RADIX];

	/* By part. Halves times the unit, times the text's scale, bound that part's share of the view.
	 */
	float units[SSK_MAIN_PARTS];
	uint8_t
		top_after_space[SSK_MAIN_PARTS]; /* the greatest weight of a feature that begins with one */
} SskLookup;

/* For a text prepared for auto. */
extern void SskLookupFill(SskLookup *lookup, SskPrepared *query);

/* Goes through a text. */
typedef struct SskLookupSums
{
	uint32_t halves[SSK_MAIN_PARTS];

	/* Of the last two characters, the near pairs that end in them, and the last skipping pair. */
	const SskLookupRow *single[2];
	const uint8_t *pair[2];
	const uint8_t *skipping_pair;
} SskLookupSums;

/* As if after spaces. */
SSK_INLINE SskLookupSums
SskLookupBegin(const SskLookup *lookup)
{
	const SskLookupRow *row = lookup->rows;

	return (SskLookupSums){{0, 0}, {row, row}, {row->triples[0], row->triples[0]}, row->triples[0]};
}

/* Adds the occurrences that end in this byte. */
SSK_INLINE void
SskLookupStep(SskLookupSums *sums, const SskLookup *lookup, size_t byte, bool marks_repeats)
{
	size_t digit = byte % SSK_LOOKUP_RADIX;
	size_t marked = marks_repeats ? byte : digit | SSK_NO_REPEAT;

	sums->halves[0] += 2 * sums->single[0]->pairs[0][marked] + sums->single[1]->pairs[1][marked];
	sums->halves[1] += 2 * sums->pair[0][digit] + sums->pair[1][digit] + sums->skipping_pair[digit];
	sums->skipping_pair = sums->single[1]->triples[digit];
	sums->pair[1] = sums->pair[0];
	sums->pair[0] = sums->single[0]->triples[digit];
	sums->single[1] = sums->single[0];
	sums->single[0] = lookup->rows + digit;
}

#endif
