/*
 * The algorithms that evaluate one part for two texts; chooser.c chooses among
 * them. Both texts are at least n long, and the first is no longer than the
 * second. Each gives the same bits on every vector path.
 */
#ifndef SSK_ALGORITHMS_H
#define SSK_ALGORITHMS_H

#include "base/dispatch.h"
#include "features/part.h"

/* fraction * 2^exponent. Only distinct(n=all) outgrows a double and has an exponent. */
typedef struct SskBigFloat
{
	double fraction;
	int32_t exponent;
} SskBigFloat;

#define SSK_POPCOUNT_MAX_N 3
#define SSK_POPCOUNT_MAX_GAP 3

SSK_INLINE bool
SskCanPopcount(const SskPart *part)
{
	return SskPartHasPatterns(part) && part->n <= SSK_POPCOUNT_MAX_N &&
		   part->gap <= SSK_POPCOUNT_MAX_GAP && SskPartIsAdditive(part);
}

/* Needs SskCanPopcount. */
SSK_DECLARE_VARIANTS(double, SskPopcountMatches, (const SskPart *part, SskText a, SskText b));

/* Any gapped part with n above 1. */
SSK_DECLARE_VARIANTS(double, SskGapProgram, (const SskPart *part, SskText a, SskText b));

/* Gaps up to this usually count within a byte, which is several times faster. */
#define SSK_GAP_PROGRAM_BYTE_GAP 16

/* Lodhi's kernel for n above 1, whatever the part's form. */
SSK_DECLARE_VARIANTS(double, SskWavefront, (const SskPart *part, SskText a, SskText b));

/* Calls SskRequireSteps itself, once it knows the alphabet. */
extern SskBigFloat SskDistinctShared(const SskPart *part, SskText a, SskText b);

/* Refuses a pair that needs more steps than one may take. */
extern void SskRequireSteps(const SskPart *part, double steps, SskText a, SskText b);

#endif
