/* The inner loop of a join: many signatures against one panel, as a matrix product. */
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
	uint64_t columns; /* a bit for each in the panel, its padding included */
	int32_t entry;
} SskHit;

/*
 * Returns how many rows reach their limit in some column. The planes have one
 * width, and the right one is packed.
 */
SSK_DECLARE_VARIANTS(int32_t, SskScanPanel,
					 (const SskPlane *left, const SskScanRow *rows, int32_t count,
					  const SskPlane *right, int32_t panel, SskHit *hits));

#endif
