/* Kernel values taken apart by subsequence, for every kind of kernel. */
#ifndef SSK_EXPLAIN_H
#define SSK_EXPLAIN_H

#include "kernel/similarity.h"

/* A tally refuses more features than this. */
#define SSK_MAX_EXPLAINED 10000000

/* An amount for each subsequence. Starts zeroed. */
typedef struct SskTally
{
	SskVocabulary vocabulary;
	double *amounts; /* by id */
	int32_t capacity;
} SskTally;

extern void SskTallyAdd(SskTally *tally, SskText feature, double amount);
extern void SskTallyFree(SskTally *tally);

/* Adds factor times each shared subsequence's part in SskSimilarity(a, b). */
extern void SskTallyShared(SskTally *tally, SskPrepared *a, SskPrepared *b, double factor);

/*
 * Adds factor times the text's weight for each of its subsequences. Under lp
 * that is the weight met by an occurrence without gaps. Only for bilinear kernels.
 */
extern void SskTallyOwn(SskTally *tally, SskPrepared *prepared, double factor);

/* A new array of all ids, largest amount first, ties in code point order. */
extern int32_t *SskTallyOrder(const SskTally *tally);

#endif
