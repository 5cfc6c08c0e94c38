/*
 * The executor could sort rows that come with mere bounds, but its queue has no
 * limit, and in several releases loses each row's ctid. So the sorting is here.
 *
 * A scan is not told how many rows are wanted. A pass over the index ranks the
 * best few candidates by their bounds. These are rechecked one by one into a
 * queue, whose head is returned once no other row can come before it. When that
 * cannot be told any more, another pass starts afresh with room for many more,
 * and skips what has been returned. When memory allows no larger pass, the
 * remaining rows are sorted, in temporary files if need be.
 *
 * Bounds for a phrase are cheap only against a high similarity. Such a pass ranks
 * nothing: it rechecks each candidate that might get into the queue.
 *
 * Passes rely on nothing but that each bound is true, and that the snapshot
 * sees the same rows throughout.
 */
#include "index/nearest.h"

#include <float.h>
#include <math.h>

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "executor/tuptable.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/tuplesort.h"

#include "base/heap.h"
#include "index/ranking.h"

/* Enough for the ten nearest of nearly any query: more rows bring more near misses. */
#define FIRST_CAPACITY 512
#define FIRST_CAPACITY_PER_ROOT_BLOCK 24
#define GROWTH 32
#define MOST_CAPACITY (1 << 20)

/* Where bounds are costly, a pass takes time in step with its capacity. */
#define FIRST_COSTLY_CAPACITY 12
#define COSTLY_GROWTH 8

/* A row's sort key is its distances from the leading one on, then its TID as a number. */
struct SskNearest
{
	IndexScanDesc scan;
	SskCandidates *candidates;
	SskRecheck *recheck;
	int leading;
	int key_length;
	size_t key_size;
	double *returned; /* the last row's key */
	double *scratch;
	const double *distances; /* of the last row rechecked, or NULL if it failed */

	SskRanking ranking;
	int32 most_capacity;
	int32 rechecked; /* of the ranking */

	/* A heap of keys, which is halved when it has twice the ranking's capacity. */
	double *queue;
	int32 queued;
	int32 queue_room;
	bool has_dropped;
	double *dropped; /* the least key that it has left out */

	Tuplesortstate *sort;
	TupleTableSlot *slot;
};

static int
CompareKeys(const void *a, const void *b, void *nearest)
{
	const double *x = a;
	const double *y = b;

	for (int i = 0; i < ((SskNearest *) nearest)->key_length; i++)
		if (x[i] != y[i])
			return x[i] < y[i] ? -1 : 1;
	return 0;
}

static double
TidNumber(ItemPointerData tid)
{
	return (double) ((uint64) ItemPointerGetBlockNumberNoCheck(&tid) << 16 |
					 ItemPointerGetOffsetNumberNoCheck(&tid));
}

static double *
QueuedKey(const SskNearest *nearest, int32 place)
{
	return nearest->queue + (size_t) place * nearest->key_length;
}

SskNearest *
SskNearestCreate(IndexScanDesc scan, int leading, SskCandidates *candidates, SskRecheck *recheck)
{
	SskNearest *nearest = SSK_NEW(SskNearest, 1);
	int key_length = scan->numberOfOrderBys - leading + 1;
	size_t key_size = key_length * sizeof(double);

	/* A rank and two keys for each candidate; sorting borrows half as much; half stays free. */
	size_t fitting = SskMemoryAvailable() / 3 / (sizeof(uint64) + 2 * key_size);

	*nearest = (SskNearest){.scan = scan,
							.candidates = candidates,
							.recheck = recheck,
							.leading = leading,
							.key_length = key_length,
							.key_size = key_size,
							.returned = SskAllocZero(key_size),
							.scratch = SskAlloc(key_size),
							.dropped = SskAlloc(key_size),
							.most_capacity = Max(FIRST_CAPACITY, Min(fitting, MOST_CAPACITY))};
	nearest->returned[0] = -INFINITY;
	return nearest;
}

void
SskNearestClose(SskNearest *nearest)
{
	if (nearest->sort == NULL)
		return;
	ExecDropSingleTupleTableSlot(nearest->slot);
	tuplesort_end(nearest->sort);
}

static void
Enqueue(SskNearest *nearest, const double *key)
{
	if (nearest->queued == 2 * nearest->ranking.capacity)
	{
		/* A sorted array is a heap too. */
		SskSort(nearest->queue, nearest->queued, nearest->key_size, CompareKeys, nearest);
		nearest->queued /= 2;
		nearest->has_dropped = true;
		memcpy(nearest->dropped, QueuedKey(nearest, nearest->queued), nearest->key_size);
	}
	if (nearest->has_dropped && CompareKeys(key, nearest->dropped, nearest) >= 0)
		return;
	if (nearest->queued == nearest->queue_room)
	{
		nearest->queue_room = Min(2 * nearest->queued + 64, 2 * nearest->ranking.capacity);
		SSK_RESIZE(nearest->queue, (size_t) nearest->queue_room * nearest->key_length);
	}
	SskHeapPush(nearest->queue, nearest->queued++, nearest->key_size, key, CompareKeys, nearest);
}

static void
AddToSort(SskNearest *nearest, const double *key)
{
	ExecClearTuple(nearest->slot);
	for (int i = 0; i < nearest->key_length; i++)
	{
		nearest->slot->tts_values[i] = Float8GetDatum(key[i]);
		nearest->slot->tts_isnull[i] = false;
	}
	tuplesort_puttupleslot(nearest->sort, ExecStoreVirtualTuple(nearest->slot));
}

static void
Recheck(SskNearest *nearest, SskCandidate candidate)
{
	double *key = nearest->scratch;

	if (!SskCandidateIsNew(nearest->candidates, candidate))
		return;

	/* A copy needs no visit to the table: the executor passes over it if it is dead. */
	if (!candidate.is_copy || nearest->distances == NULL)
		nearest->distances = SskRecheckRow(nearest->recheck, candidate.tid);
	if (nearest->distances == NULL)
		return;
	SSK_ASSERT(candidate.is_piece || nearest->distances[nearest->leading] >= 1.0 - candidate.bound);
	memcpy(key, nearest->distances + nearest->leading, nearest->key_size - sizeof(double));
	key[nearest->key_length - 1] = TidNumber(candidate.tid);
	if (CompareKeys(key, nearest->returned, nearest) <= 0)
		return;
	if (nearest->sort != NULL)
		AddToSort(nearest, key);
	else
		Enqueue(nearest, key);
}

/* No row with that bound has a lesser key. */
static const double *
LeastKey(SskNearest *nearest, SskCandidate candidate)
{
	double *key = nearest->scratch;

	key[0] = candidate.bound < 0 ? INFINITY : 1.0 - candidate.bound;
	for (int i = 1; i < nearest->key_length - 1; i++)
		key[i] = -INFINITY;
	key[nearest->key_length - 1] = TidNumber(candidate.tid);
	return key;
}

/* A row with a lower bound could enter neither the ranking nor the queue. */
static float
LeastOfUse(const SskNearest *nearest)
{
	double queued = nearest->has_dropped ? 1 - nearest->dropped[0] : -1;

	/* A distance has been rounded. */
	return Max(SskRankingLeast(&nearest->ranking), (float) queued - FLT_EPSILON);
}

/* Rechecks the candidates whose bound is unknown or above `urgent`, and ranks the others. */
static void
Pass(SskNearest *nearest, int32 capacity, double urgent)
{
	SskCandidate found[SSK_MAX_PAGE_ENTRIES];
	int count;

	SskCandidatesRewind(nearest->candidates);
	SskRankingReset(&nearest->ranking, capacity);
	nearest->rechecked = nearest->queued = 0;
	nearest->has_dropped = false;
	while ((count = SskCandidatesRead(nearest->candidates, LeastOfUse(nearest), found)) >= 0)
		for (int i = 0; i < count; i++)
			if (found[i].bound < INFINITY && Min(found[i].bound, 1) <= urgent)
				SskRankingOffer(&nearest->ranking, found[i]);
			else if (!nearest->has_dropped ||
					 CompareKeys(LeastKey(nearest, found[i]), nearest->dropped, nearest) < 0)
				Recheck(nearest, found[i]);
			else if (i + 1 < count)
				found[i + 1].is_copy = false;
	SskRankingSort(&nearest->ranking);
}

static void
SortRemainingRows(SskNearest *nearest)
{
	int count = nearest->key_length;
	TupleDesc description = CreateTemplateTupleDesc(count);
	AttrNumber *columns = SSK_NEW(AttrNumber, count);
	Oid *operators = SSK_NEW(Oid, count);

	for (int i = 0; i < count; i++)
	{
		columns[i] = (AttrNumber) (i + 1);
		operators[i] = Float8LessOperator;
		TupleDescInitEntry(description, columns[i], NULL, FLOAT8OID, -1, 0);
	}
	nearest->slot = MakeSingleTupleTableSlot(description, &TTSOpsMinimalTuple);
	nearest->sort = tuplesort_begin_heap(
		description, count, columns, operators, SSK_NEW_ZERO(Oid, count), SSK_NEW_ZERO(bool, count),
		(int) Min((size_t) work_mem, SskMemoryAvailable() / 2 / 1024), NULL, TUPLESORT_NONE);
	Pass(nearest, 1, -INFINITY);
	tuplesort_performsort(nearest->sort);
}

/*
 * Every row whose bound passes the nearest one known must be rechecked before
 * that is returned. Doing so on the way needs no memory, however many are tied.
 */
static void
NextPass(SskNearest *nearest)
{
	double blocks = RelationGetNumberOfBlocks(nearest->scan->indexRelation);
	double wanted = Max((double) nearest->ranking.capacity * GROWTH,
						Max(FIRST_CAPACITY, FIRST_CAPACITY_PER_ROOT_BLOCK * sqrt(blocks)));
	double known = nearest->queued > 0	  ? nearest->queue[0]
				   : nearest->has_dropped ? nearest->dropped[0]
										  : -INFINITY;

	if (nearest->ranking.capacity == nearest->most_capacity)
		SortRemainingRows(nearest);
	else if (SskCandidatesAreCostly(nearest->candidates))
		Pass(nearest,
			 Min(Max(nearest->ranking.capacity * COSTLY_GROWTH, FIRST_COSTLY_CAPACITY),
				 nearest->most_capacity),
			 -INFINITY);
	else
		Pass(nearest, (int32) Min(wanted, nearest->most_capacity), 1 - known);
}

/* No row that has yet to be rechecked has a lesser key. NULL if there is no such row. */
static const double *
LeastUnchecked(SskNearest *nearest)
{
	const SskRanking *ranking = &nearest->ranking;

	if (nearest->rechecked == ranking->count && ranking->count < ranking->capacity)
		return NULL;

	/* Whatever a full ranking left out comes after its last. */
	return LeastKey(nearest, SskRankingGet(ranking, Min(nearest->rechecked, ranking->count - 1)));
}

/* Sets `returned`. */
static bool
Advance(SskNearest *nearest)
{
	if (nearest->ranking.capacity == 0)
		NextPass(nearest);
	while (nearest->sort == NULL)
	{
		const double *unchecked = LeastUnchecked(nearest);

		if (nearest->queued > 0 &&
			(unchecked == NULL || CompareKeys(nearest->queue, unchecked, nearest) <= 0))
		{
			memcpy(nearest->returned, nearest->queue, nearest->key_size);
			nearest->queued--;
			SskHeapReplaceTop(nearest->queue, nearest->queued, nearest->key_size,
							  QueuedKey(nearest, nearest->queued), CompareKeys, nearest);
			return true;
		}
		if (unchecked == NULL && !nearest->has_dropped)
			return false;
		if (nearest->rechecked < nearest->ranking.count &&
			!(nearest->has_dropped && CompareKeys(unchecked, nearest->dropped, nearest) >= 0))
			Recheck(nearest, SskRankingGet(&nearest->ranking, nearest->rechecked++));
		else
			NextPass(nearest);
	}
	if (!tuplesort_gettupleslot(nearest->sort, true, false, nearest->slot, NULL))
		return false;
	slot_getallattrs(nearest->slot);
	for (int i = 0; i < nearest->key_length; i++)
		nearest->returned[i] = DatumGetFloat8(nearest->slot->tts_values[i]);
	return true;
}

bool
SskNearestNext(SskNearest *nearest)
{
	IndexScanDesc scan = nearest->scan;
	uint64 tid;

	if (!Advance(nearest))
		return false;
	tid = (uint64) nearest->returned[nearest->key_length - 1];
	ItemPointerSet(&scan->xs_heaptid, (BlockNumber) (tid >> 16), (OffsetNumber) tid);
	for (int i = 0; i < scan->numberOfOrderBys; i++)
	{
		double distance = i < nearest->leading ? INFINITY : nearest->returned[i - nearest->leading];

		scan->xs_orderbyvals[i] = Float8GetDatum(distance);
		scan->xs_orderbynulls[i] = distance == INFINITY;
	}
	return true;
}
