/* Predicts a self-join by running it, timed, on a sample of its rows. */
#ifndef SSK_JOIN_ESTIMATE_H
#define SSK_JOIN_ESTIMATE_H

#include "pg/call.h"

typedef struct SskJoinEstimate
{
	double seconds; /* with the workers that it would ask for; without the query's own time */
	double bytes;	/* at the peak; never over ssk.max_memory */
	double pairs;
} SskJoinEstimate;

/* The most sampled texts that SskEstimatePairs can use. */
#define SSK_JOIN_SAMPLE_ROWS 8000

/*
 * Takes a uniform sample, in random order, of the texts that are not NULL, not
 * yet cleaned, and how many there are in all. It uses only as many as it can
 * afford. No SskQuery may be open.
 */
extern SskJoinEstimate SskEstimatePairs(const SskKernel *kernel, double threshold,
										const Datum *sample, int32 count, double rows);

#endif
