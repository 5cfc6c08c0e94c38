/* A text being searched for, and the bounds on its similarity to the index's entries. */
#ifndef SSK_SEARCH_H
#define SSK_SEARCH_H

#include "base/dispatch.h"
#include "bound/ends.h"
#include "bound/summary.h"

/*
 * The bound from a byte text, for span with n = 3, lambda = 1/2 and gap = 3.
 *
 * Each lane stands for one position j of the query, as the middle of a
 * subsequence. For each character c, a stripe of 64 lanes holds
 *
 *		first[c][j]		the weight of c in the four positions before j, made odd if c is at j
 *		last[c][j]		the weight of c in the four positions after j
 *
 * A lane's state is the weight of the partial matches of one and of two
 * characters so far, and each character c of the byte text takes one step:
 *
 *		sum += two * last[c]
 *		two = (two + (first[c] is odd ? one : 0)) / 2
 *		one = (one + first[c]) / 2
 *
 * That counts every term of the kernel, and some with longer gaps. The weights
 * are powers of two large enough that the kernel's own terms stay whole
 * numbers, so rounding loses only some of the others.
 */
#define SSK_STRIPE_LANES 64

typedef struct SskStripeRow
{
	uint8_t first[SSK_STRIPE_LANES];
	uint8_t last[SSK_STRIPE_LANES];
} SskStripeRow;

typedef struct SskStripe
{
	SskStripeRow rows[256];
} SskStripe;

/* A Bloom filter of the query's n-grams, each of which sets two bits of one word. */
typedef struct SskBloomFilter
{
	uint64_t *words;
	int shift;
	float count; /* of distinct n-grams, at least */
} SskBloomFilter;

SSK_INLINE uint64_t
SskNgramBits(uint64_t hash)
{
	return UINT64_C(1) << (hash >> 30 & 63) | UINT64_C(1) << (hash >> 36 & 63);
}

typedef struct SskSearch
{
	SskEntryKind kind; /* any but NULL or opaque */
	uint32_t hash;	   /* if bare */

	/* If ordinary: a signature of each width w, with its levels from levels[w] on. */
	uint8_t *levels;
	float steps[SSK_MOST_INDEX_WIDTH / SSK_LEAST_INDEX_WIDTH + 1]; /* by signature_units */

	/* If text, unless byte texts cannot be used. */
	SskStripe *stripes;
	int lanes;
	float scale;

	/* If the kernel is auto. */
	SskLookup *lookup; /* if ordinary */
	float longness;
	SskBloomFilter ngrams;

	/* Under auto, for rows of ASCII: other letters pass for ASCII in a byte text, but cannot match.
	 */
	float ascii_bound;

	/* In a search for a phrase, only that and these are set. */
	SskPresence *phrase;
	SskEndBounds *ends;
} SskSearch;

/* For the summary's loaded text; NULL if that is opaque. The bucket map is the entries'. */
extern SskSearch *SskSearchCreate(SskSummary *summary, const uint16_t *bucket_map);

/* The same for its similarity to passages; NULL unless the kernel is auto. */
extern SskSearch *SskPhraseSearchCreate(SskSummary *summary);

/*
 * Drops the items whose similarity is provably below `least`, sets the others'
 * bounds, and returns their number. A NULL's bound is -1. For a row of several
 * pieces, only the highest of their bounds holds.
 */
SSK_DECLARE_VARIANTS(int, SskSearchPrune,
					 (const SskSearch *search, float least, SskItem *items, int count));

#endif
