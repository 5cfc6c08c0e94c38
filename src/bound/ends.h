/*
 * A bound under auto on each passage of one window, within about a tenth of its
 * similarity. Unlike presence.h, it counts what a passage has that the phrase lacks.
 *
 * A cosine is a product over a norm. Running sums through the window give both
 * for any start and end: lookup.h no less than the product, and the occurrences'
 * counts so far no more than the square of the norm, since each repeat adds less.
 */
#ifndef SSK_ENDS_H
#define SSK_ENDS_H

#include "bound/lookup.h"
#include "bound/presence.h"

/* Squares are in these units, and halves are counted up to this. */
#define SSK_SQUARE_UNIT 256
#define SSK_MOST_HALVES 63

/* Arrays have room for this many more, so that whole vectors can be used. */
#define SSK_ENDS_SLACK 64

typedef struct SskEndBounds
{
	SskLookup lookup;
	int32_t longest; /* passage */

	/* The least that a skipping occurrence, and a near one, adds to a square after so many halves.
	 */
	int32_t rises[2][SSK_MOST_HALVES + 1];

	/* By part and position: the sums before it, and the same with a passage's padding there. */
	int32_t length;
	int32_t *products[SSK_MAIN_PARTS];
	int32_t *squares[SSK_MAIN_PARTS];
	int32_t *padded_products[SSK_MAIN_PARTS];
	int32_t *padded_squares[SSK_MAIN_PARTS];
	float *factors; /* for a passage that ends there */
	uint8_t *bytes; /* without marks */

	float *bounds; /* from SskEndBoundsFrom, by the passage's length less 1 */
} SskEndBounds;

extern SskEndBounds *SskEndBoundsCreate(SskPrepared *phrase, const SskPresence *presence);
extern void SskEndBoundsFree(SskEndBounds *ends);

/* Turns to a window, and returns the highest bound of its passages, and where that one starts. */
SSK_DECLARE_VARIANTS(float, SskEndBoundsLoad,
					 (SskEndBounds * ends, SskWindow window, int32_t *likeliest));

/* Bounds the passages that start there, and returns the highest. */
SSK_DECLARE_VARIANTS(float, SskEndBoundsFrom, (SskEndBounds * ends, int32_t start));

#endif
