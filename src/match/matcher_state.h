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

	/* The two tiles at hand. */
	SskOperand *left;
	SskOperand *right;
	SskView view;
	double longness; /* the least of any pair */
	SskSignatureSet *left_set;
	SskSignatureSet *right_set;
	int fine_width;				  /* the narrower signature set's, or 0 without signature sets */
	SskSignatureArray *coarse[2]; /* left and right; NULL until chosen */
	SskSignatureArray *fine[2];	  /* NULL until needed */
	int32_t prepared_entries[2];  /* or -1 */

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

extern void SskReadyArrays(SskMatcher *matcher, int width, SskSignatureArray *arrays[2]);

/* What the view at hand must reach for a pair to have that similarity. */
SSK_INLINE double
SskViewNeed(const SskMatcher *matcher, double need)
{
	return matcher->view == SSK_VIEW_MAIN ? need : SskLeastLongValue(need, matcher->longness);
}

/* Whether the whole signatures allow the similarity that the left entry needs by now. */
SSK_INLINE bool
SskMayMatch(SskMatcher *matcher, int32_t i, int32_t j)
{
	size_t width = matcher->fine_width;
	double need = matcher->left->thresholds.needs[i];
	const SskSignatureArray *a;
	const SskSignatureArray *b;

	if (need == INFINITY || width == 0)
		return need < INFINITY;
	if (matcher->fine[0] == NULL)
		SskReadyArrays(matcher, (int) width, matcher->fine);
	a = matcher->fine[0];
	b = matcher->fine[1];
	return (double) a->steps[i] * b->steps[j] *
			   SSK_DISPATCH(SskSignatureProduct)(a->levels + i * width, b->levels + j * width,
												 (int) width) >=
		   SskLeastBound(SskViewNeed(matcher, need), matcher->left_set->magnitudes[i],
						 matcher->right_set->magnitudes[j]);
}

#endif
