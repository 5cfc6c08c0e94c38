/*
 * Learns which bucket each hash of features should go to. Any bucket map gives a true
 * bound, for any texts; a good one gives a tight bound from few buckets.
 *
 * The mean bound of two rows is the sum over the buckets of the square of that
 * bucket's mean norm. That is small when features that occur together share a
 * bucket, so that each row fills few. On titles, a learnt bucket map needs a third
 * of the buckets that hashing does.
 */
#ifndef SSK_BUCKET_MAP_H
#define SSK_BUCKET_MAP_H

#include "bound/signature.h"

/* Hashes are first put into this many buckets, which are then halved again and again. */
#define SSK_BASE_BUCKETS 64

/* What learning takes for each entry of a sample. */
#define SSK_BUCKET_MAP_BYTES_PER_ENTRY 28

/* A row of the sample, or a hash, with the mass that the other has in it. */
typedef struct SskBucketEntry
{
	int32_t index;
	float mass;
} SskBucketEntry;

/* Some rows' features. Starts zeroed. */
typedef struct SskBucketSample
{
	int32_t rows;
	int32_t *row_ends;
	int32_t row_capacity;
	int32_t count;
	SskBucketEntry *entries; /* hashes, row by row */
	int32_t capacity;
} SskBucketSample;

/* Adds features to the next row, with the factor that SskSignatureAdd would get. */
extern void SskBucketSampleAdd(SskBucketSample *sample, const SskFeatures *features, double factor);
extern void SskBucketSampleEndRow(SskBucketSample *sample);

/* Returns a new bucket map, good for all widths up to about that one, and empties the sample. */
extern uint16_t *SskBucketMapLearn(SskBucketSample *sample, int width);

/* The sample's mass in each base bucket of each row, and its roots. */
typedef struct SskBucketState
{
	float (*rows)[2][SSK_BASE_BUCKETS];
	float root_sums[SSK_BASE_BUCKETS];
} SskBucketState;

/*
 * Takes a hash, given by its entries, out of a bucket (unless that is -1) and
 * puts it where it raises the mean bound least. Returns that bucket.
 */
SSK_DECLARE_VARIANTS(int, SskBucketMapPlace,
					 (SskBucketState * state, const SskBucketEntry *entries, int32_t count,
					  int from));

#endif
