#include "index/rows.h"

#include "pg/memory.h"
#include "pg/text_datum.h"

SskRowReader *
SskRowReaderCreate(Relation index, const SskKernel *kernel, MemoryContext parent)
{
	MemoryContext context = SskCallContextCreate(parent);
	MemoryContext caller = MemoryContextSwitchTo(context);
	SskRowReader *reader = SSK_NEW(SskRowReader, 1);
	SskKernel fitted = kernel != NULL ? *kernel : SskIndexOpenKernel(index);

	*reader =
		(SskRowReader){.context = context, .index = index, .summary = SskSummaryCreate(&fitted)};
	MemoryContextSwitchTo(caller);
	return reader;
}

void
SskRowLoad(SskRowReader *reader, Datum value)
{
	MemoryContext caller = MemoryContextSwitchTo(reader->context);

	SskSummaryLoad(reader->summary,
				   SskTextFromDatum(value, reader->summary->kernel.clean, &reader->buffer));
	MemoryContextSwitchTo(caller);
}

/* The greatest character, or SSK_CODE_POINTS if any is not SskCleaningIsSettled. */
static SskChar
GreatestChar(SskText given)
{
	SskChar greatest = 0;

	for (int32 i = 0; i < given.length; i++)
	{
		if (given.chars[i] >= 0x80 && !SskCleaningIsSettled(given.chars[i]))
			return SSK_CODE_POINTS;
		greatest = Max(greatest, given.chars[i]);
	}
	return greatest;
}

int
SskRowSummarize(SskRowReader *reader, ItemPointer tid, Datum value, bool is_null)
{
	SskSummary *summary = reader->summary;

	reader->needs_unicode = false;
	SskSummarizeAs(summary, is_null ? SSK_ENTRY_NULL : SSK_ENTRY_OPAQUE);
	if (!is_null && !SskIndexGetMeta(reader->index).is_outdated)
	{
		MemoryContext caller = MemoryContextSwitchTo(reader->context);
		Datum whole = PointerGetDatum(PG_DETOAST_DATUM_PACKED(value));
		SskChar greatest = GreatestChar(SskTextFromDatum(whole, SSK_CLEAN_NONE, &reader->buffer));

		if (greatest < SSK_CODE_POINTS)
		{
			SskRowLoad(reader, whole);
			SskSummarize(summary, SskIndexGetBucketMap(reader->index));
			reader->needs_unicode = greatest >= 0x80;
		}
		if (whole != value)
			pfree(DatumGetPointer(whole));
		MemoryContextSwitchTo(caller);
	}
	memcpy(summary->entry.tid, tid, sizeof(ItemPointerData));
	return summary->entry.pieces;
}
