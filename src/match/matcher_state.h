/* What the ways of matching two tiles share. */
#ifndef SSK_MATCHER_STATE_H
#define SSK_MATCHER_STATE_H

#include "match/matcher.h"
#include "match/strip.h"

struct SskMatcher
{
	SskCollector *collector;
	SskPrepared *prepared[2]; /* left and right */
	SskScanRow *rows;
	SskHit *hits;
	int32_t capacity;
	int64_t verified;
	double readying_seconds;

	/* The two tiles at hand. */
	SskOperand *left;
	SskOperand *right;
	SskView view;
	SskSketch *left_sketch;
	SskSketch *right_sketch;
	int fine_width;				 /* the narrower sketch's, or 0 without sketches */
	SskPlane *coarse[2];		 /* left and right; NULL until chosen */
	SskPlane *fine[2];			 /* NULL until needed */
	int32_t prepared_entries[2]; /* or -1 */

	/* By entry: texts much longer than those they meet, which stay prepared. NULL until needed. */
	SskPrepared **kept[2];
	double keeping_room; /* in bytes; negative until known */
};

/* Entries from `first` up to `end`. */
typedef struct SskRange
{
	int32_t first;
	int32_t end;
} SskRange;

/* Of left entry i and right entry j. The second also tells the collector. */
extern double SskEntrySimilarity(SskMatcher *matcher, int32_t i, int32_t j);
extern void SskVerify(SskMatcher *matcher, int32_t i, int32_t j);

extern void SskReadyPlanes(SskMatcher *matcher, int width, SskPlane *planes[2]);

/* Whether the whole signatures allow the similarity that the left entry needs by now. */
SSK_INLINE bool
SskMayMatch(SskMatcher *matcher, int32_t i, int32_t j)
{
	size_t width = matcher->fine_width;
	double need = matcher->left->wants.needs[i];
	const SskPlane *a;
	const SskPlane *b;

	if (need == INFINITY || width == 0)
		return need < INFINITY;
	if (matcher->fine[0] == NULL)
		SskReadyPlanes(matcher, (int) width, matcher->fine);
	a = matcher->fine[0];
	b = matcher->fine[1];
	return (double) a->steps[i] * b->steps[j] *
			   SSK_DISPATCH(SskSignatureProduct)(a->levels + i * width, b->levels + j * width,
												 (int) width) >=
		   SskLeastBound(need, matcher->left_sketch->extents[i], matcher->right_sketch->extents[j]);
}

#endif
