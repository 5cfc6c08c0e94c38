/*
 * Signatures for one view of any kernel.
 *
 * Each text has a vector such that no similarity is above the product of two of
 * them: its features' weights, or under lp those of span with the same gap.
 * That vector's length is the text's norm. The signature stands for a vector
 * of length 1, which is at most `angle_error` radians from it. That is 0 except
 * where the features are too many to list, so that those with short gaps stand
 * in for all. By the triangle inequality of angles,
 *
 *		similarity <= norm * norm' * cos(max(0, acos(bound) - error - error'))
 *
 * where the bound is the product of the signatures.
 */
#ifndef SSK_SIGNER_H
#define SSK_SIGNER_H

#include <math.h>

#include "bound/bucket_map.h"
#include "kernel/kernel.h"

typedef struct SskMagnitude
{
	double norm;
	double angle_error;
} SskMagnitude;

typedef struct SskSigner SskSigner;

/* False if signatures could say nothing, so that every pair must be tested. */
extern bool SskKernelHasSignatures(const SskKernel *kernel);

/* A kernel with idf must be fitted. */
extern SskSigner *SskSignerCreate(const SskKernel *kernel, SskView view);
extern void SskSignerFree(SskSigner *signer);

/* Turns to a text, for the functions below. False if its features do not fit in memory. */
extern bool SskSignerRead(SskSigner *signer, SskText text);
extern double SskSignerFeatureCount(const SskSigner *signer);

/* SskPartScale, under a normalized kernel. */
extern double SskSignerScale(const SskSigner *signer, int part);

/* The masses that the index stores. They last until the next call, and may be changed. */
extern double *SskSignerStoredMasses(SskSigner *signer, const uint16_t *bucket_map, int width);

/* How many features of equal weight would be as spread out as the text's. */
extern double SskSignerSpread(const SskSigner *signer);
extern double SskSignerAngleError(const SskSigner *signer);
extern void SskSignerSample(const SskSigner *signer, SskBucketSample *sample);

/* Takes more memory, to sign many texts sooner. */
extern void SskSignerExpectMany(SskSigner *signer);

/* Turns to a text and signs it. Returns the step. */
extern float SskSignerSign(SskSigner *signer, SskText text, const uint16_t *bucket_map, int width,
						   uint8_t *levels, SskMagnitude *magnitude);

/* The least product of their signatures that two texts of that similarity can have. */
SSK_INLINE double
SskLeastBound(double similarity, SskMagnitude a, SskMagnitude b)
{
	double cosine = similarity / (a.norm * b.norm);
	double angle;

	if (similarity <= 0)
		return 0;
	if (a.angle_error + b.angle_error == 0)
		return SSK_MAX(cosine, 1e-30);
	angle = acos(SSK_MIN(cosine, 1)) + a.angle_error + b.angle_error;
	return angle < M_PI_2 ? cos(angle) : 0;
}

#endif
