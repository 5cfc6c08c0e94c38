/*
 * A run of a matrix's columns, as vectors laid out for multiplying many rows.
 *
 * A rare feature has a list of the columns that have it, which each row that has
 * it walks. For common features it is cheaper to spread a batch of rows out in
 * full, one to a vector lane, and let each column pick its features from that.
 */
#ifndef SSK_PANEL_H
#define SSK_PANEL_H

#include "base/dispatch.h"
#include "kernel/vector.h"

/* The rows multiplied at one go. */
#define SSK_PANEL_BATCH 96

/* The share of the free memory that a panel may fill. */
#define SSK_PANEL_SHARE 0.75

typedef struct SskPanel SskPanel;

/*
 * Takes as many of the texts as fit in that memory, and at least one; *count
 * becomes that number. With `square`, the same texts can serve as rows without
 * being prepared again.
 */
extern SskPanel *SskPanelCreate(SskPrepared *scratch, const SskText *texts, int32_t *count,
								bool square, double bytes);

/*
 * Multiplies up to SSK_PANEL_BATCH rows with the columns. Returns the products,
 * *stride apart for each row. If the rows are the panel's own texts, the first
 * being number `own`, only the cells up to the diagonal are right; else `own` is -1.
 */
extern const double *SskPanelMultiply(SskPanel *panel, const SskText *rows, int32_t count,
									  int32_t own, size_t *stride);
extern void SskPanelFree(SskPanel *panel);

/* The columns' entries for a block of common features, small enough to stay in the cache. */
typedef struct SskBlock
{
	const int64_t *starts;	  /* by column, and one more */
	const uint16_t *features; /* counted from the block's first */
	const double *values;
} SskBlock;

/* sums[column][row] += the product over the block with rows[feature][row], for `count` rows. */
SSK_DECLARE_VARIANTS(void, SskMultiplyBlock,
					 (double *sums, SskBlock block, int32_t columns, const double *rows,
					  int32_t count));

#endif
