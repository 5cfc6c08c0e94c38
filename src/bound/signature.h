/*
 * Upper bounds on a similarity, which let joins and the index skip most pairs.
 * The first is a signature: a short vector that stands for a text's features,
 * such that the product of two is never below that of their features.
 *
 * Put the features into buckets and keep each bucket's Euclidean norm. Within
 * one bucket, Cauchy-Schwarz gives <a, b> <= |a| |b|; the sum over the buckets
 * is the product of the two signatures. With four features in two buckets:
 *
 *		a = (.6, 0 | .8, 0)		signature (.6, .8)
 *		b = (0, 1 | 0, 0)		signature (1, 0)
 *
 * the product is 0 and the bound .6, which rules the pair out at any higher
 * threshold. signer.h signs texts, and bucket_map.h learns which features should
 * share a bucket. The other bounds are in matrix.h, in presence.h and ends.h for
 * phrases, and in search.h for stored rows.
 *
 * A norm is kept as a level from 0 to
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

/*
 * Adds the squares of factor times the features' weights to their buckets'
 * masses, which start at zero. The width is a power of two. The bucket map has
 * SSK_HASHES entries, or is NULL. Returns the mass added.
 */
extern double SskSignatureAdd(double *masses, int width, const SskFeatures *features, double factor,
							  const uint16_t *bucket_map);

/*
 * Gapped features come in families that differ in the last character. With each
 * family in one bucket, a signature is sparser and bounds as well as one that is
 * half as wide again. A bucket map does better still.
 */
extern void SskSignatureAddByStem(double *masses, int width, const SskFeatures *features,
								  double factor);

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

#endif
