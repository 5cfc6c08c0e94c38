/* From a table's values to the summaries of their texts. */
#ifndef SSK_ROWS_H
#define SSK_ROWS_H

#include "bound/summary.h"
#include "index/page.h"

typedef struct SskRowReader
{
	MemoryContext context;
	Relation index;
	SskTextBuffer buffer;
	SskSummary *summary;
	bool needs_unicode; /* older Unicode tables might clean the last row differently */
} SskRowReader;

/*
 * Lasts as long as the parent context, and has ssk.max_memory to itself. Only a
 * build gives a kernel.
 */
extern SskRowReader *SskRowReaderCreate(Relation index, const SskKernel *kernel,
										MemoryContext parent);

/* SskSummaryLoad for a text that is not NULL. */
extern void SskRowLoad(SskRowReader *reader, Datum value);

/* Summarizes a row, and returns its number of pieces. */
extern int SskRowSummarize(SskRowReader *reader, ItemPointer tid, Datum value, bool is_null);

#endif
