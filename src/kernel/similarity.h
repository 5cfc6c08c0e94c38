/*
 * A kernel's value for two texts. Whatever selects rows by similarity must
 * decide with SskSimilarity: its bits depend on the kernel and the two texts
 * alone, not on their order, on the vector path or on what was cached.
 */
#ifndef SSK_SIMILARITY_H
#define SSK_SIMILARITY_H

#include "kernel/form.h"
#include "kernel/kernel.h"

typedef struct SskPreparedPart
{
	SskPart part;
	bool has_self;
	bool has_features;
	SskBigFloat self;
	SskFeatures features;
} SskPreparedPart;

/*
 * A text with what has been worked out about it so far. It is meant to be
 * filled again and again, and grows in the memory context of whichever call
 * needs more room. To keep many texts ready, store their SskPreparedSelf values
 * and put them back with SskPreparedSetSelf.
 */
typedef struct SskPrepared
{
	SskKernel kernel;
	SskText text;
	double longness; /* negative until known */
	int part_count;
	int main_parts; /* those of the main view, which come first */
	SskPreparedPart parts[];
} SskPrepared;

/* A kernel with idf but no weights yields unweighted features, for fitting them. */
extern SskPrepared *SskPreparedCreate(const SskKernel *kernel);
extern void SskPreparedFree(SskPrepared *prepared);

/* Takes a cleaned text, without copying it. Does next to no work. */
extern void SskPrepare(SskPrepared *prepared, SskText text);

/* K(text, text) of one part, with lambda^(2n) factored out; 0 if the text is too short for it. */
extern SskBigFloat SskPreparedSelf(SskPrepared *prepared, int part);
extern void SskPreparedSetSelf(SskPrepared *prepared, int part, SskBigFloat self);

/* Needs SskPartHasFeatures. Valid until the next SskPrepare. */
extern const SskFeatures *SskPreparedFeatures(SskPrepared *prepared, int part);

extern double SskPreparedLongness(SskPrepared *prepared);

/* How many parts of the main view the text is long enough for. */
extern int SskLiveParts(const SskPrepared *prepared);

/* SskPartScale for this text. */
extern double SskPreparedScale(SskPrepared *prepared, int part);

/* The product of the two texts' scales, but exact more often. */
extern double SskPairScale(SskPrepared *a, SskPrepared *b, int part);

/* Both must have been created for the same kernel. */
extern double SskSimilarity(SskPrepared *a, SskPrepared *b);

/* That value is the sum of the views' values, each times its share. */
extern void SskViewShares(SskPrepared *a, SskPrepared *b, double shares[SSK_VIEWS]);

/* Roughly how long SskSimilarity takes for texts of these lengths, in nanoseconds, selves known. */
extern double SskSimilarityCost(const SskKernel *kernel, int32_t a_length, int32_t b_length);

#endif
