/* Rows as the index holds them, without an index. */
#ifndef SSK_STORED_ROWS_H
#define SSK_STORED_ROWS_H

#include "bound/search.h"

/* Copies a row's entries, as a page would hold them. */
extern SskItem *StoreRow(SskSummary *summary, SskText text, const uint16_t *bucket_map);

/* The row's highest bound, or -1 if it is ruled out. */
extern float RowBound(const SskSearch *search, const SskItem *pieces, float least);

#endif
