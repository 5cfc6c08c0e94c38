/*
 * A scan reads every page for the rows that its bounds cannot rule out, so the
 * bounds affect only speed. A bitmap scan leaves it to the executor to recheck
 * those rows against the table. Any other rechecks them itself, and is exact.
 *
 * Rows are returned without a pin on their page, which needs an MVCC snapshot.
 */
#include "index/index.h"

#include "pgstat.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "pg/call.h"
#include "index/nearest.h"

typedef struct SskScan
{
	SskRecheck *recheck; /* NULL until a row is asked for */

	/* From the first row of each rescan on; else NULL. */
	MemoryContext context;
	SskCandidates *candidates;
	SskNearest *nearest; /* if there is an order to keep */

	/* If there is none: the last page read. */
	int count;
	int next;
	SskCandidate found[SSK_MAX_PAGE_ENTRIES];
} SskScan;

IndexScanDesc
SskIndexBeginScan(Relation index, int key_count, int order_count)
{
	IndexScanDesc descriptor = RelationGetIndexScan(index, key_count, order_count);
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "ssk scan", ALLOCSET_SMALL_SIZES);

	descriptor->opaque = MemoryContextAllocZero(context, sizeof(SskScan));
	descriptor->xs_orderbyvals = MemoryContextAllocZero(context, order_count * sizeof(Datum));
	descriptor->xs_orderbynulls = MemoryContextAlloc(context, order_count * sizeof(bool));
	memset(descriptor->xs_orderbynulls, true, order_count * sizeof(bool));
	return descriptor;
}

static void
Stop(SskScan *scan)
{
	if (scan->nearest != NULL)
		SskNearestClose(scan->nearest);
	if (scan->candidates != NULL)
		SskCandidatesRewind(scan->candidates);
	if (scan->context != NULL)
		MemoryContextDelete(scan->context);
	scan->context = NULL;
	scan->candidates = NULL;
	scan->nearest = NULL;
	scan->count = scan->next = 0;
}

void
SskIndexRescan(IndexScanDesc descriptor, ScanKey keys, int key_count, ScanKey orders,
			   int order_count)
{
	Stop(descriptor->opaque);
	if (keys != NULL && descriptor->numberOfKeys > 0)
		memmove(descriptor->keyData, keys, descriptor->numberOfKeys * sizeof(ScanKeyData));
	if (orders != NULL && descriptor->numberOfOrderBys > 0)
		memmove(descriptor->orderByData, orders,
				descriptor->numberOfOrderBys * sizeof(ScanKeyData));
}

void
SskIndexEndScan(IndexScanDesc descriptor)
{
	SskScan *scan = descriptor->opaque;

	Stop(scan);
	if (scan->recheck != NULL)
		SskRecheckClose(scan->recheck);
	MemoryContextDelete(GetMemoryChunkContext(scan));
}

/* Reads the keys, and leaves the scan's memory context current. */
static void
Start(IndexScanDesc descriptor)
{
	SskScan *scan = descriptor->opaque;
	const ScanKeyData *order = NULL;

	if (!IsMVCCSnapshot(descriptor->xs_snapshot) || descriptor->xs_want_itup)
		elog(ERROR, "an ssk index needs an MVCC snapshot and a visit to the table");
	pgstat_count_index_scan(descriptor->indexRelation);
#if PG_VERSION_NUM >= 180000
	if (descriptor->instrument)
		descriptor->instrument->nsearches++;
#endif

	/* All rows are tied under a NULL key. */
	for (int i = descriptor->numberOfOrderBys - 1; i >= 0; i--)
		if (!(descriptor->orderByData[i].sk_flags & SK_ISNULL))
			order = descriptor->orderByData + i;

	scan->context = SskCallContextCreate(GetMemoryChunkContext(scan));
	MemoryContextSwitchTo(scan->context);
	scan->candidates = SskCandidatesCreate(descriptor, order);
	if (order != NULL)
		scan->nearest = SskNearestCreate(descriptor, (int) (order - descriptor->orderByData),
										 scan->candidates, scan->recheck);
}

int64
SskIndexGetBitmap(IndexScanDesc descriptor, TIDBitmap *bitmap)
{
	SskScan *scan = descriptor->opaque;
	MemoryContext caller = CurrentMemoryContext;
	int64 total = 0;
	int count;

	Start(descriptor);
	while ((count = SskCandidatesRead(scan->candidates, -1, scan->found)) >= 0)
	{
		for (int i = 0; i < count; i++)
			tbm_add_tuples(bitmap, &scan->found[i].tid, 1, true);
		total += count;
	}
	MemoryContextSwitchTo(caller);
	return total;
}

static bool
NextInAnyOrder(IndexScanDesc descriptor)
{
	SskScan *scan = descriptor->opaque;

	do
	{
		while (scan->next < scan->count)
		{
			SskCandidate candidate = scan->found[scan->next++];

			if (SskCandidateIsNew(scan->candidates, candidate) &&
				SskRecheckRow(scan->recheck, candidate.tid) != NULL)
			{
				descriptor->xs_heaptid = candidate.tid;
				return true;
			}
		}
		scan->count = SskCandidatesRead(scan->candidates, -1, scan->found);
		scan->next = 0;
	} while (scan->count >= 0);
	return false;
}

bool
SskIndexGetTuple(IndexScanDesc descriptor, ScanDirection direction)
{
	SskScan *scan = descriptor->opaque;
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(scan));
	bool found;

	if (scan->recheck == NULL)
		scan->recheck = SskRecheckCreate(descriptor);
	if (scan->context == NULL)
	{
		SskRecheckRescan(scan->recheck);
		Start(descriptor);
	}
	MemoryContextSwitchTo(scan->context);
	found = scan->nearest != NULL ? SskNearestNext(scan->nearest) : NextInAnyOrder(descriptor);
	descriptor->xs_recheck = false;
	descriptor->xs_recheckorderby = false;
	MemoryContextSwitchTo(caller);
	return found;
}
