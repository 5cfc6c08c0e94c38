/*
 * ssk_components. Sorting the pairs' ends by id numbers the ids in their order, and
 * sorting those numbers back gives the pairs again. Only a number for each id stays
 * in memory.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "executor/tuptable.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/sortsupport.h"
#include "utils/tuplesort.h"
#include "utils/typcache.h"

#include "join/ids.h"
#include "join/join.h"
#include "join/match_sort.h"
#include "match/union_find.h"
#include "pg/query.h"

/* Of ssk.max_memory: for each of two sorts, and for the ids. */
#define SHARE 0.2

PG_FUNCTION_INFO_V1(ssk_components);
PG_FUNCTION_INFO_V1(ssk_components_as);

/* The ends of the pairs, each an id and its pair's number. */
typedef struct Ends
{
	Tuplesortstate *sort;
	TupleTableSlot *slot;
	SortSupportData order;
} Ends;

static void
BeginEnds(Ends *ends, const SskQuery *query, Oid type)
{
	TupleDesc description = CreateTemplateTupleDesc(2);
	Oid less_than = lookup_type_cache(type, TYPECACHE_LT_OPR)->lt_opr;
	Oid collation = TupleDescAttr(SskQueryColumns(query), 0)->attcollation;

	if (!OidIsValid(less_than))
		SskQueryRefuseType(query, 0, "a type that can be sorted", "Cast the ids to text.");
	if (!OidIsValid(collation) && type_is_collatable(type))
		collation = DEFAULT_COLLATION_OID;
	TupleDescInitEntry(description, 1, NULL, type, -1, 0);
	TupleDescInitEntry(description, 2, NULL, INT4OID, -1, 0);
	*ends = (Ends){.slot = MakeSingleTupleTableSlot(description, &TTSOpsMinimalTuple),
				   .sort = tuplesort_begin_heap(
					   description, 1, &(AttrNumber){1}, &less_than, &collation, &(bool){false},
					   (int) Min(SHARE * (double) SskMaxMemory() / 1024, MAX_KILOBYTES), NULL,
					   TUPLESORT_NONE),
				   .order = {.ssup_cxt = CurrentMemoryContext, .ssup_collation = collation}};
	PrepareSortSupportFromOrderingOp(less_than, &ends->order);
}

static void
ReadEnds(Ends *ends, Datum sql, Oid id_type, const char *function)
{
	SskQuery *query = SskQueryOpen(sql, "query", "(left_id, right_id)", 2, 2);

	SskQueryRequireId(query, 0, id_type, function);
	SskQueryRequireId(query, 1, id_type, function);
	BeginEnds(ends, query, OidIsValid(id_type) ? id_type : INT8OID);
	for (int64 pair = 0; SskQueryNext(query); pair++)
		for (int column = 0; column < 2; column++)
		{
			NullableDatum id = SskQueryId(query, column, id_type);

			if (id.isnull)
				continue;
			ExecClearTuple(ends->slot);
			memset(ends->slot->tts_isnull, false, 2 * sizeof(bool));
			ends->slot->tts_values[0] = id.value;
			ends->slot->tts_values[1] = Int32GetDatum(SskJoinRowNumber(pair, function));
			tuplesort_puttupleslot(ends->sort, ExecStoreVirtualTuple(ends->slot));
		}
	SskQueryClose(query);
	tuplesort_performsort(ends->sort);
}

/* Adds each different id to `ids`, and each end to `numbered` as its pair and its id's number. */
static int32
NumberIds(Ends *ends, SskIds *ids, SskMatchSort *numbered, const char *function)
{
	Form_pg_attribute type = TupleDescAttr(ends->slot->tts_tupleDescriptor, 0);
	const Datum *values = ends->slot->tts_values;
	Datum last = 0;
	int32 count = 0;

	while (tuplesort_gettupleslot(ends->sort, true, false, ends->slot, NULL))
	{
		SskCheckInterrupts();
		slot_getallattrs(ends->slot);
		if (count == 0 || ApplySortComparator(last, false, values[0], false, &ends->order) != 0)
		{
			if (count > 0 && !type->attbyval)
				pfree(DatumGetPointer(last));
			last = datumCopy(values[0], type->attbyval, type->attlen);
			SskIdsAppend(ids, (NullableDatum){.value = last});
			count = SskJoinRowNumber((int64) count + 1, function);
		}
		SskMatchSortAdd(numbered, &(SskMatch){DatumGetInt32(values[1]), count - 1, 0}, 1);
	}
	ExecDropSingleTupleTableSlot(ends->slot);
	tuplesort_end(ends->sort);
	SskIdsFinish(ids);
	return count;
}

static Datum
Components(FunctionCallInfo fcinfo, const char *function, bool typed)
{
	Oid id_type = SskIdType(fcinfo, typed);
	SskMatch last = {.left = -1};
	MemoryContext caller;
	SskMatchSort *numbered;
	SskIds *ids;
	Ends ends;
	int32 *parents;
	int32 count;

	SskRequireArgument(fcinfo, typed, "query", function);
	SskBeginRows(fcinfo);
	caller = SskBeginCall();
	ids = SskIdsCreate(id_type, (size_t) (SHARE * (double) SskMaxMemory()));
	numbered = SskMatchSortBegin(SSK_BY_LEFT_ROW, SHARE * (double) SskMaxMemory());
	ReadEnds(&ends, PG_GETARG_DATUM(typed), id_type, function);
	count = NumberIds(&ends, ids, numbered, function);
	parents = SskUnionFindInit(SSK_NEW(int32, count), count);
	for (SskMatch end; SskMatchSortNext(numbered, &end); last = end)
	{
		SskCheckInterrupts();
		if (end.left == last.left)
			SskUnionFindMerge(parents, last.right, end.right);
	}
	SskMatchSortEnd(numbered);
	for (int32 id = 0; id < count; id++)
	{
		SskCheckInterrupts();
		SskReturnMatch(fcinfo, ids, (SskMatch){id, SskUnionFindRoot(parents, id), 0}, false);
	}
	SskIdsClose(ids);
	return SskEndCall(caller);
}

Datum
ssk_components(PG_FUNCTION_ARGS)
{
	return Components(fcinfo, "ssk_components", false);
}

Datum
ssk_components_as(PG_FUNCTION_ARGS)
{
	return Components(fcinfo, "ssk_components_as", true);
}
