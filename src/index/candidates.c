#include "index/candidates.h"

#include <float.h>
#include <math.h>

#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/datum.h"
#include "utils/hsearch.h"
#include "utils/rel.h"

#include "pg/probe.h"
#include "base/simd.h"
#include "index/index.h"
#include "bound/search.h"
#include "index/rows.h"

#define PINNED_AHEAD 4

/* From here up, signatures rule out most rows. */
#define HIGH_THRESHOLD 0.68

/* A search, and the similarity that a row must reach. */
typedef struct Condition
{
	const SskSearch *search; /* NULL if the index knows nothing of the kernel: all rows pass */
	Datum text;
	float least;
	bool is_phrase;
} Condition;

struct SskCandidates
{
	IndexScanDesc scan;
	SskRowReader *reader;
	bool finds_nothing;
	bool serves_all_keys;
	bool reads_byte_texts; /* of many rows */
	Condition *conditions;
	int condition_count;
	Condition order;
	HTAB *seen_pieces;

	BlockNumber first_block;
	BlockNumber end_block;
	BlockNumber block;
	BlockNumber pinned_end; /* from `block` up to this, blocks are pinned */
	Buffer pinned[PINNED_AHEAD];
};

static Condition
CreateCondition(SskCandidates *candidates, const ScanKeyData *key, Datum value, float least)
{
	SskSummary *summary = candidates->reader->summary;
	bool is_phrase = SskIsPhraseStrategy(key->sk_strategy);

	SskRowLoad(candidates->reader, value);
	return (Condition){
		is_phrase ? SskPhraseSearchCreate(summary)
				  : SskSearchCreate(summary, SskIndexGetBucketMap(candidates->scan->indexRelation)),
		value, least, is_phrase};
}

static void
ReadOrder(SskCandidates *candidates, const SskIndexMeta *meta, const ScanKeyData *key)
{
	SskProbe probe = {.text = key->sk_argument};

	if (SskWholeTextStrategy(key->sk_strategy) == SSK_PROBE_DISTANCE_STRATEGY)
		probe = SskProbeOpen(key->sk_argument);
	if (SskIndexServes(meta, probe.kernel))
		candidates->order = CreateCondition(candidates, key, probe.text, -1);
}

static void
ReadCondition(SskCandidates *candidates, const SskIndexMeta *meta, const ScanKeyData *key)
{
	Condition *order = &candidates->order;
	Datum fields[SSK_FIELDS];
	double threshold;
	Condition condition;
	bool is_phrase = SskIsPhraseStrategy(key->sk_strategy);
	float least;

	if ((key->sk_flags & SK_ISNULL) || !SskNeighborhoodOpen(key->sk_argument, fields))
	{
		candidates->finds_nothing = true;
		return;
	}
	if (!SskIndexServes(meta, fields[SSK_FIELD_KERNEL]))
	{
		candidates->serves_all_keys = false;
		return;
	}
	threshold = DatumGetFloat8(fields[SSK_FIELD_THRESHOLD]);
	SskRequireThreshold(&meta->kernel, threshold, is_phrase ? "ssk_phrase_similar" : "ssk_similar");
	least = Max((float) threshold, FLT_MIN);

	if (order->search && order->is_phrase == is_phrase &&
		datum_image_eq(order->text, fields[SSK_FIELD_TEXT], false, -1))
		order->least = Max(order->least, least);
	else if ((condition = CreateCondition(candidates, key, fields[SSK_FIELD_TEXT], least)).search !=
			 NULL)
		candidates->conditions[candidates->condition_count++] = condition;
}

static bool
ReadsByteTexts(const Condition *condition)
{
	return condition->search != NULL &&
		   (condition->is_phrase || condition->least < HIGH_THRESHOLD ||
			condition->search->kind == SSK_ENTRY_LONG);
}

/* Pages added from now on hold no row that the scan's snapshot sees. */
SskCandidates *
SskCandidatesCreate(IndexScanDesc scan, const ScanKeyData *order)
{
	SskCandidates *candidates = SSK_NEW_ZERO(SskCandidates, 1);
	SskIndexMeta meta = SskIndexGetMeta(scan->indexRelation);

	candidates->scan = scan;
	candidates->reader = SskRowReaderCreate(scan->indexRelation, NULL, CurrentMemoryContext);
	candidates->conditions = SSK_NEW(Condition, scan->numberOfKeys);
	if (SskIndexIsUsable(scan->indexRelation))
	{
		if (order != NULL)
			ReadOrder(candidates, &meta, order);
		candidates->serves_all_keys = candidates->order.search && scan->numberOfOrderBys == 1;
		for (int i = 0; i < scan->numberOfKeys; i++)
			ReadCondition(candidates, &meta, scan->keyData + i);
	}
	candidates->reads_byte_texts = ReadsByteTexts(
		candidates->condition_count > 0 ? candidates->conditions : &candidates->order);
	candidates->first_block = meta.first_entry_block;
	if (!candidates->finds_nothing)
		candidates->end_block = RelationGetNumberOfBlocks(scan->indexRelation);
	SskCandidatesRewind(candidates);
	return candidates;
}

bool
SskCandidatesAreCostly(const SskCandidates *candidates)
{
	return candidates->order.is_phrase;
}

void
SskCandidatesRewind(SskCandidates *candidates)
{
	for (BlockNumber block = candidates->block; block < candidates->pinned_end; block++)
		ReleaseBuffer(candidates->pinned[block % PINNED_AHEAD]);
	candidates->block = candidates->pinned_end = candidates->first_block;
	hash_destroy(candidates->seen_pieces);
	candidates->seen_pieces = NULL;
}

/*
 * Two searches may each pass a different piece of one row, so of those a scan
 * makes, only one may judge pieces. This is for the others.
 */
static int
PruneWholeRows(const Condition *condition, SskItem *items, int count)
{
	int kept = 0;

	for (int i = 0; i < count; i++)
		if (items[i].entry->pieces > 1 ||
			SSK_DISPATCH(SskSearchPrune)(condition->search, condition->least, items + i, 1))
			items[kept++] = items[i];
	return kept;
}

static int
Prune(const SskCandidates *candidates, float least, SskItem *items, int count)
{
	const Condition *order = &candidates->order;

	for (int i = 0; i < candidates->condition_count; i++)
	{
		const Condition *condition = candidates->conditions + i;

		if (i == 0 && order->search == NULL)
			count = SSK_DISPATCH(SskSearchPrune)(condition->search, condition->least, items, count);
		else
			count = PruneWholeRows(condition, items, count);
	}
	if (order->search == NULL)
		return count;
	return SSK_DISPATCH(SskSearchPrune)(order->search, Max(order->least, least), items, count);
}

/*
 * Returns the next page, pinned. Pages lie anywhere in memory, and waiting for
 * them would take most of a scan's time, so later ones are asked for early.
 */
static Buffer
NextBuffer(SskCandidates *candidates)
{
	while (candidates->pinned_end < candidates->end_block &&
		   candidates->pinned_end - candidates->block < PINNED_AHEAD)
	{
		Buffer buffer = ReadBuffer(candidates->scan->indexRelation, candidates->pinned_end);

		candidates->pinned[candidates->pinned_end++ % PINNED_AHEAD] = buffer;
		__builtin_prefetch(BufferGetPage(buffer));
		__builtin_prefetch(BufferGetPage(buffer) + BLCKSZ / 2);
	}
	if (candidates->block + 1 < candidates->pinned_end)
	{
		/* Without a lock, the size is a mere hint. */
		Page page = BufferGetPage(candidates->pinned[(candidates->block + 1) % PINNED_AHEAD]);
		int size = candidates->reads_byte_texts ? BLCKSZ : ((PageHeader) page)->pd_lower;

		for (int at = 0; at < size; at += SSK_CACHE_LINE)
			__builtin_prefetch(page + at);
	}
	return candidates->pinned[candidates->block++ % PINNED_AHEAD];
}

static bool
HaveOneText(SskItem a, SskItem b)
{
	int size = a.entry->byte_text_size;

	return a.bound == b.bound && a.entry->kind == b.entry->kind &&
		   size == b.entry->byte_text_size && memcmp(a.byte_text, b.byte_text, size) == 0 &&
		   SskItemIsExact(a) && SskItemIsExact(b);
}

int
SskCandidatesRead(SskCandidates *candidates, float least, SskCandidate found[SSK_MAX_PAGE_ENTRIES])
{
	Relation index = candidates->scan->indexRelation;
	SskItem items[SSK_MAX_PAGE_ENTRIES];
	Buffer buffer;
	int count;

	if (candidates->block >= candidates->end_block)
		return -1;
	CHECK_FOR_INTERRUPTS();
	buffer = NextBuffer(candidates);
	LockBuffer(buffer, BUFFER_LOCK_SHARE);
#if PG_VERSION_NUM < 170000
	TestForOldSnapshot(candidates->scan->xs_snapshot, index, BufferGetPage(buffer));
#endif
	count = Prune(candidates, least, items, SskPageItems(index, BufferGetPage(buffer), items));
	for (int i = 0; i < count; i++)
		found[i] = (SskCandidate){.tid = SskEntryTid(items[i].entry),
								  .is_piece = items[i].entry->pieces > 1,
								  .is_copy = candidates->serves_all_keys && i > 0 &&
											 HaveOneText(items[i - 1], items[i]),
								  .bound = candidates->order.search ? items[i].bound : INFINITY};
	UnlockReleaseBuffer(buffer);
	return count;
}

bool
SskCandidateIsNew(SskCandidates *candidates, SskCandidate candidate)
{
	bool found;

	if (!candidate.is_piece)
		return true;
	if (candidates->seen_pieces == NULL)
	{
		HASHCTL control = {.keysize = sizeof(ItemPointerData),
						   .entrysize = sizeof(ItemPointerData),
						   .hcxt = CurrentMemoryContext};

		candidates->seen_pieces =
			hash_create("ssk long rows", 64, &control, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	}
	hash_search(candidates->seen_pieces, &candidate.tid, HASH_ENTER, &found);
	if (!found)
		SskRequireMemory(sizeof(ItemPointerData), "an index scan of so many long texts", NULL);
	return !found;
}
