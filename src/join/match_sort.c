#include "join/match_sort.h"

#include "catalog/pg_type.h"
#include "executor/tuptable.h"
#include "utils/guc.h"
#include "utils/tuplesort.h"
#include "utils/typcache.h"

#define LEAST_KILOBYTES 64

/* The first column is the left row and, unless its best come first, the right row below it. */
enum
{
	KEY_COLUMN,
	NEGATED_SIMILARITY_COLUMN,
	RIGHT_COLUMN,
	COLUMNS
};

struct SskMatchSort
{
	Tuplesortstate *sort;
	TupleTableSlot *slot;
	bool best_first;
	bool is_sorted;
};

SskMatchSort *
SskMatchSortBegin(SskMatchOrder order, double bytes)
{
	static const Oid types[COLUMNS] = {INT8OID, FLOAT8OID, INT4OID};
	SskMatchSort *sort = SSK_NEW_ZERO(SskMatchSort, 1);
	TupleDesc description = CreateTemplateTupleDesc(COLUMNS);
	AttrNumber keys[COLUMNS];
	Oid operators[COLUMNS];
	Oid collations[COLUMNS] = {InvalidOid};
	bool nulls_first[COLUMNS] = {false};

	for (int i = 0; i < COLUMNS; i++)
	{
		int column = order == SSK_BEST_OF_ALL && i < RIGHT_COLUMN ? !i : i;

		TupleDescInitEntry(description, (AttrNumber) (i + 1), NULL, types[i], -1, 0);
		keys[i] = (AttrNumber) (column + 1);
		operators[i] = lookup_type_cache(types[column], TYPECACHE_LT_OPR)->lt_opr;
	}
	sort->best_first = order == SSK_BEST_OF_EACH;
	sort->slot = MakeSingleTupleTableSlot(description, &TTSOpsMinimalTuple);
	sort->sort = tuplesort_begin_heap(description, order == SSK_BY_LEFT_ROW ? 1 : COLUMNS, keys,
									  operators, collations, nulls_first,
									  (int) Min(Max(bytes / 1024, LEAST_KILOBYTES), MAX_KILOBYTES),
									  NULL, TUPLESORT_NONE);
	return sort;
}

bool
SskMatchSortAdd(void *argument, const SskMatch *matches, int count)
{
	const SskMatchSort *sort = argument;
	TupleTableSlot *slot = sort->slot;

	for (const SskMatch *match = matches; match < matches + count; match++)
	{
		ExecClearTuple(slot);
		memset(slot->tts_isnull, false, sizeof(bool) * COLUMNS);
		slot->tts_values[KEY_COLUMN] =
			Int64GetDatum((int64) match->left << 32 | (sort->best_first ? 0 : match->right));
		slot->tts_values[NEGATED_SIMILARITY_COLUMN] = Float8GetDatum(-match->similarity);
		slot->tts_values[RIGHT_COLUMN] = Int32GetDatum(match->right);
		tuplesort_puttupleslot(sort->sort, ExecStoreVirtualTuple(slot));
	}
	return true;
}

bool
SskMatchSortNext(SskMatchSort *sort, SskMatch *match)
{
	const Datum *values = sort->slot->tts_values;

	if (!sort->is_sorted)
		tuplesort_performsort(sort->sort);
	sort->is_sorted = true;
	if (!tuplesort_gettupleslot(sort->sort, true, false, sort->slot, NULL))
		return false;
	slot_getallattrs(sort->slot);
	*match = (SskMatch){(int32) (DatumGetInt64(values[KEY_COLUMN]) >> 32),
						DatumGetInt32(values[RIGHT_COLUMN]),
						-DatumGetFloat8(values[NEGATED_SIMILARITY_COLUMN])};
	return true;
}

void
SskMatchSortEnd(SskMatchSort *sort)
{
	ExecDropSingleTupleTableSlot(sort->slot);
	tuplesort_end(sort->sort);
	SskFree(sort);
}
