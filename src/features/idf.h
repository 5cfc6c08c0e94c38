/* Inverse document frequencies: counting them, and their stored form. */
#ifndef SSK_IDF_H
#define SSK_IDF_H

#include "features/vocabulary.h"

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

/* Adds to each feature's frequency the number given by its id there, or 1 given NULL. */
extern void SskIdfAdd(SskIdf *idf, const SskVocabulary *features, const int64_t *frequencies);
extern void SskIdfMerge(SskIdf *idf, const SskIdf *other);

/* Frees one that was allocated, or nothing given NULL. */
extern void SskIdfFree(SskIdf *idf);

/* The weight of a feature that so many of the rows have. */
extern double SskIdfOf(int64_t rows, int64_t frequency);

/* Works out the weights; the result can then be a kernel's. */
extern void SskIdfFinish(SskIdf *idf);
extern double SskIdfWeight(const SskIdf *idf, SskText feature);

/* The bytes do not depend on the order in which texts were counted. Reading also finishes. */
extern void SskIdfWrite(const SskIdf *idf, SskWriter *writer);
extern SskIdf *SskIdfRead(SskReader *reader);

#endif
