/*
 * A short text's masses, straight from its subsequences' occurrences: three
 * times as fast as listing its features first. Features that share a hash are
 * taken for one, which can only raise a mass, and in a short text seldom does.
 */
#ifndef SSK_SHORT_TEXT_H
#define SSK_SHORT_TEXT_H

#include "bound/signature.h"
#include "kernel/pair/algorithms.h"

#define SSK_MAX_OCCURRENCES 4096

/* Starts zeroed. */
typedef struct SskOccurrences
{
	float weights[SSK_HASHES]; /* zero again after each text */
	uint32_t hashes[SSK_MAX_OCCURRENCES];
} SskOccurrences;

/* Whether this way applies, and the text's value with itself needs no features either. */
SSK_INLINE bool
SskFewOccurrences(const SskPart *part, int32_t length)
{
	return SskCanPopcount(part) && length * part->patterns <= SSK_MAX_OCCURRENCES;
}

/* Adds no less to any bucket than SskSignatureAdd would. Returns the mass added. */
SSK_DECLARE_VARIANTS(double, SskSignatureAddOccurrences,
					 (double *masses, int width, const SskPart *part, SskText text, double factor,
					  const uint16_t *bucket_map, SskOccurrences *scratch));

#endif
