/*
 * Signatures: short vectors whose product is never below that of the feature
 * vectors they stand for.
 *
 * Put the features into buckets and keep each bucket's Euclidean norm. Within
 * one bucket, Cauchy-Schwarz gives <a, b> <= |a| |b|; the sum over the buckets
 * is the product of the two signatures. A norm is kept as a level from 0 to
 * 127, rounded up, times one step for the whole signature. So
 *
 *		similarity <= product of the levels * one step * the other step
 *
 * and each step has a margin for the rounding of that expression, in float or
 * double, and of the similarity. A bucket with any feature has a level over 0.
 *
 * A signature's width is its number of buckets, a multiple of SSK_WIDTH_UNIT.
 * Except in narrowing, every vector path gives the same levels and steps.
 */
#ifndef SSK_SIGNATURE_H
#define SSK_SIGNATURE_H

#include "base/dispatch.h"
#include "features/features.h"

#define SSK_TOP_LEVEL 127
#define SSK_WIDTH_UNIT 64
#define SSK_MAX_WIDTH 65536

/* Keeps a feature whose square underflows from vanishing. */
#define SSK_LEAST_MASS 1e-30

/*
 * A feature's hash, the same in every release. Its bucket is the hash modulo a
 * width that is a power of two, unless a bucket map maps hashes to better places.
 */
#define SSK_HASHES SSK_MAX_WIDTH

SSK_INLINE uint32_t
SskHashOf(SskKey key)
{
	return (uint32_t) (SskKeyMix(key) >> 48);
}

/* lp is never above span with the same gap, whose weight is the sum of the slots. */
SSK_INLINE double
SskBoundingWeight(const SskFeatures *features, int32_t id)
{
	const double *weights = features->weights + (size_t) id * features->slots;
	double weight = weights[0];

	for (int slot = 1; slot < features->slots; slot++)
		weight += weights[slot];
	return weight;
}

/*
 * Adds the squares of factor times the features' weights to their buckets'
 * masses, which start at zero. The width is a power of two. The bucket map has
 * SSK_HASHES entries, or is NULL. Returns the mass added.
 */
extern double SskSignatureAdd(double *masses, int width, const SskFeatures *features, double factor,
							  const uint16_t *bucket_map);

/* The same for the single feature of a text too short for any other. */
extern void SskSignatureAddWhole(double *masses, int width, SskText text);

/* Turns masses that add up to about 1 into levels, and returns the step. */
SSK_DECLARE_VARIANTS(float, SskSignatureRound, (const double *masses, int width, uint8_t *levels));

/*
 * Merges the buckets of a signature whose width is a power of two into a
 * narrower one, of any multiple of 16, and returns its step. If that is a power
 * of two, bucket i goes to i modulo it. The scratch has room for its floats.
 */
SSK_DECLARE_VARIANTS(float, SskSignatureNarrow,
					 (const uint8_t *levels, float step, int width, uint8_t *narrow,
					  int narrow_width, float *scratch));

/* The product of two signatures' levels. */
SSK_DECLARE_VARIANTS(int32_t, SskSignatureProduct, (const uint8_t *a, const uint8_t *b, int width));

/* The products of one signature with `count` others that lie `stride` bytes apart. */
SSK_DECLARE_VARIANTS(void, SskSignatureProducts,
					 (const uint8_t *one, const uint8_t *others, size_t stride, int count,
					  int width, int32_t *products));

#endif
