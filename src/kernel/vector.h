/*
 * Texts as sparse vectors over a shared vocabulary, such that K(s, t) is the
 * product of s's left vector and t's right vector. Normalization, ranges of n
 * and the single feature of a text too short for any other are all included.
 * The two sides differ only under lp.
 */
#ifndef SSK_VECTOR_H
#define SSK_VECTOR_H

#include "kernel/similarity.h"

typedef enum SskSide
{
	SSK_LEFT,
	SSK_RIGHT
} SskSide;

/* Starts zeroed, and can be filled again and again. */
typedef struct SskVector
{
	int32_t count;
	int32_t *indexes; /* id * SskKernelSlots() + slot; no repeats, in no order */
	double *values;
	int32_t capacity;
	int32_t *ids; /* scratch */
} SskVector;

/* Every part has explicit features, and the kernel is not auto. */
extern bool SskKernelHasVectors(const SskKernel *kernel);

/* 1, except under lp. */
extern int SskKernelSlots(const SskKernel *kernel);

/* No fewer than the entries of either of the text's vectors. */
extern double SskVectorBound(const SskKernel *kernel, SskText text);

/* The first adds new features to the vocabulary; the second leaves them out, after normalizing. */
extern void SskVectorizeAdding(SskPrepared *prepared, SskSide side, SskVocabulary *vocabulary,
							   SskVector *vector);
extern void SskVectorizeKnown(SskPrepared *prepared, SskSide side, const SskVocabulary *vocabulary,
							  SskVector *vector);
extern void SskVectorReserve(SskVector *vector, int64_t needed);
extern void SskVectorFree(SskVector *vector);

/* The right vector for the entries of a left one, under lp of a single length. */
extern void SskVectorRightOfLeft(SskVector *right, const int32_t *indexes, const double *values,
								 int32_t count, int slots);

#endif
