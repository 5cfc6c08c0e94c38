#include "stored_rows.h"

#include <math.h>
#include <string.h>

SskItem *
StoreRow(SskSummary *summary, SskText text, const uint16_t *bucket_map)
{
	SskItem *items;

	SskSummaryLoad(summary, text);
	SskSummarize(summary, bucket_map);
	items = SSK_NEW(SskItem, summary->entry.pieces);
	for (int piece = 0; piece < summary->entry.pieces; piece++)
	{
		SskItem item = SskSummaryPiece(summary, piece);

		items[piece].entry =
			memcpy(SskAlloc(SskEntrySize(item.entry)), item.entry, SskEntrySize(item.entry));
		items[piece].byte_text =
			memcpy((char *) SskAllocZero(SSK_BYTE_TEXT_REACH + item.entry->byte_text_size) +
					   SSK_BYTE_TEXT_REACH,
				   item.byte_text, item.entry->byte_text_size);
	}
	return items;
}

/* Five copies take every loop of the search. */
float
RowBound(const SskSearch *search, const SskItem *pieces, float least)
{
	float highest = -1;

	for (int piece = 0; piece < pieces->entry->pieces; piece++)
	{
		SskItem items[5];
		int kept;

		for (int i = 0; i < SSK_LENGTH_OF(items); i++)
			items[i] = pieces[piece];
		kept = SSK_DISPATCH(SskSearchPrune)(search, least, items, SSK_LENGTH_OF(items));
		if (kept == SSK_LENGTH_OF(items))
			highest = fmaxf(highest, fminf(items[0].bound, items[kept - 1].bound));
	}
	return highest;
}
