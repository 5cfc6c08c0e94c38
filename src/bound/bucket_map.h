/*
 * Learns which bucket each cell of features should go to. Any deal gives a true
 * bound, for any texts; a good one gives a tight bound from few buckets.
 *
 * The mean bound of two rows is the sum over the buckets of the square of that
 * bucket's mean norm. That is small when features that occur together share a
 * bucket, so that each row fills few. On titles, a learnt deal needs a third
 * of the buckets that hashing does.
 */
#ifndef SSK_BUCKET_MAP_H
#define SSK_BUCKET_MAP_H

#include "bound/signature.h"

/* Cells are first dealt into this many buckets, which are then halved again and again. */
#define SSK_DEAL_BASE 64

/* What learning takes for each entry of a sample. */
#define SSK_DEAL_BYTES_PER_ENTRY 28
#define SSK_DEAL_SECONDS_PER_ENTRY 6e-8

/* A row of the sample, or a cell, with the mass that the other has in it. */
typedef struct SskDealEntry
{
	int32_t index;
	float mass;
} SskDealEntry;

/* Some rows' features. Starts zeroed. */
typedef struct SskDealSample
{
	int32_t rows;
	int32_t *row_ends;
	int32_t row_capacity;
	int32_t count;
	SskDealEntry *entries; /* cells, row by row */
	int32_t capacity;
} SskDealSample;

/* Adds features to the next row, with the factor that SskSignatureAdd would get. */
extern void SskDealSampleAdd(SskDealSample *sample, const SskFeatures *features, double factor);
extern void SskDealSampleEndRow(SskDealSample *sample);

/* Returns a new deal, good for all widths up to about that one, and empties the sample. */
extern uint16_t *SskDealLearn(SskDealSample *sample, int width);

/* The sample's mass in each base bucket of each row, and its roots. */
typedef struct SskDealState
{
	float (*rows)[2][SSK_DEAL_BASE];
	float root_sums[SSK_DEAL_BASE];
} SskDealState;

/*
 * Takes a cell, given by its entries, out of a bucket (unless that is -1) and
 * puts it where it raises the mean bound least. Returns that bucket.
 */
SSK_DECLARE_VARIANTS(int, SskDealPlace,
					 (SskDealState * state, const SskDealEntry *entries, int32_t count, int from));

#endif
