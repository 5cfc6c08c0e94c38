/* The inner loop of a join: many signatures against one strip, as a matrix product. */
#ifndef SSK_STRIP_H
#define SSK_STRIP_H

#include "match/signature_set.h"

/* A signature to compare, and the least product of levels and factor that it accepts. */
typedef struct SskScanRow
{
	int32_t entry;
	float limit;
} SskScanRow;

typedef struct SskHit
{
	uint64_t columns; /* a bit for each in the strip, its padding included */
	int32_t entry;
} SskHit;

/*
 * Returns how many rows reach their limit in some column. The arrays have one
 * width, and the right one is packed. A product may be taken for up to half that width more.
 */
SSK_DECLARE_VARIANTS(int32_t, SskScanStrip,
					 (const SskSignatureArray *left, const SskScanRow *rows, int32_t count,
					  const SskSignatureArray *right, int32_t strip, SskHit *hits));

#endif
