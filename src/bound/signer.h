/*
 * Signatures for any kind of kernel.
 *
 * Each text has a vector such that no similarity is above the product of two of
 * them: its features' weights, or under lp those of span with the same gap.
 * That vector's length is the text's reach. The signature stands for a vector
 * of length 1, which is at most `slack` radians from it. There is slack only
 * where the features are too many to list, so that those with short gaps stand
 * in for all. By the triangle inequality of angles,
 *
 *		similarity <= reach * reach' * cos(max(0, acos(bound) - slack - slack'))
 *
 * where the bound is the product of the signatures.
 */
#ifndef SSK_SIGNER_H
#define SSK_SIGNER_H

#include <math.h>

#include "bound/bucket_map.h"

/*
 * auto is never above span, nor above its n-gram part if either text is long.
 * Each is a view of the texts. Other kernels have only the first.
 */
typedef enum SskView
{
	SSK_VIEW_MAIN,
	SSK_VIEW_LONG
} SskView;

#define SSK_VIEWS 2

typedef struct SskExtent
{
	double reach;
	double slack;
} SskExtent;

typedef struct SskFilter SskFilter;

/* False if signatures could say nothing, so that every pair must be tested. */
extern bool SskKernelHasFilter(const SskKernel *kernel);

/* A kernel with idf must be fitted. */
extern SskFilter *SskFilterCreate(const SskKernel *kernel, SskView view);
extern void SskFilterFree(SskFilter *filter);

/* Turns to a text, for the three functions below. */
extern void SskFilterRead(SskFilter *filter, SskText text);

/* How many features of equal weight would be as spread out as the text's. */
extern double SskFilterSpread(const SskFilter *filter);
extern double SskFilterSlack(const SskFilter *filter);
extern void SskFilterSample(const SskFilter *filter, SskDealSample *sample);

/* Takes more memory, to sign many texts sooner. */
extern void SskFilterExpectMany(SskFilter *filter);

/* Returns the step. */
extern float SskFilterSign(SskFilter *filter, SskText text, const uint16_t *deal, int width,
						   uint8_t *levels, SskExtent *extent);

/* The least product of their signatures that two texts of that similarity can have. */
SSK_INLINE double
SskLeastBound(double similarity, SskExtent a, SskExtent b)
{
	double cosine = similarity / (a.reach * b.reach);
	double angle;

	if (a.slack + b.slack == 0)
		return SSK_MAX(cosine, 1e-30);
	angle = acos(SSK_MIN(cosine, 1)) + a.slack + b.slack;
	return angle < M_PI_2 ? cos(angle) : 0;
}

#endif
