/* Inverse document frequencies: counting them, and their stored form. */
#ifndef SSK_IDF_H
#define SSK_IDF_H

#include "kernel/similarity.h"

/* Starts zeroed. One serves all of a kernel's parts. */
typedef struct SskIdf
{
	int64_t rows;
	SskVocabulary vocabulary;
	int64_t *frequencies; /* by id */
	int32_t capacity;

	/* Set by SskIdfFinish. */
	double *weights; /* by id */
	double unseen_weight;
} SskIdf;

/* Counts a text that was prepared for a kernel without weights, as standing in that many rows. */
extern void SskIdfCount(SskIdf *idf, SskPrepared *prepared, int64_t rows);
extern void SskIdfMerge(SskIdf *idf, const SskIdf *other);

/* Works out the weights; the result can then be a kernel's. */
extern void SskIdfFinish(SskIdf *idf);

/* The kernel itself, unless it has idf without weights: then a copy fitted to these texts. */
extern SskKernel SskKernelFit(const SskKernel *kernel, const SskText *texts, int64_t count);

/* The bytes do not depend on the order in which texts were counted. Reading also finishes. */
extern void SskIdfWrite(const SskIdf *idf, SskWriter *writer);
extern SskIdf *SskIdfRead(SskReader *reader);

#endif
