/* ssk_pairs, ssk_join, and their forms for ids of any type. */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "join/ids.h"
#include "join/one_to_one.h"
#include "pg/query.h"

#define QUERY_SHAPE "(id, text) or (id, text, block)"
#define ID_COLUMN 0
#define TEXT_COLUMN 1
#define BLOCK_COLUMN 2
#define ONE_TO_ONE_ARGUMENT 5

/* Of ssk.max_memory, for ids. */
#define ID_SHARE 0.125

PG_FUNCTION_INFO_V1(ssk_pairs);
PG_FUNCTION_INFO_V1(ssk_pairs_as);
PG_FUNCTION_INFO_V1(ssk_join);
PG_FUNCTION_INFO_V1(ssk_join_as);

typedef struct Call
{
	FunctionCallInfo fcinfo;
	bool typed; /* the first argument gives the ids' type, and the others follow it */
	Oid id_type;
	MemoryContext caller;
	SskKernel kernel;
	SskJoinSpec spec;
	bool is_one_to_one;

	/* One of these, once the first query has shown its columns. */
	SskJoin *join;
	SskOneToOne *one_to_one;
	SskIds *ids;
	int64 rows;
} Call;

static bool
ReturnMatches(void *argument, const SskMatch *matches, int count)
{
	Call *call = argument;

	for (int i = 0; i < count; i++)
		SskReturnMatch(call->fcinfo, call->ids, matches[i], true);
	return true;
}

static void
Begin(Call *call, FunctionCallInfo fcinfo, const char *function, bool typed, int kernel_argument,
	  int recall_argument)
{
	SskRequireArgument(fcinfo, typed + kernel_argument, "kernel", function);
	SskBeginRows(fcinfo);
	*call = (Call){
		.fcinfo = fcinfo,
		.typed = typed,
		.id_type = SskIdType(fcinfo, typed),
		.caller = SskBeginCall(),
		.spec = {.function = function,
				 .kernel = &call->kernel,
				 .miss_share = SskMissShareArgument(fcinfo, typed + recall_argument, function),
				 .receive = ReturnMatches,
				 .argument = call}};
	call->kernel = SskKernelFromDatum(PG_GETARG_DATUM(typed + kernel_argument));
	call->ids = SskIdsCreate(call->id_type, (size_t) ((double) SskMaxMemory() * ID_SHARE));
}

static Datum
Finish(Call *call)
{
	SskIdsFinish(call->ids);
	if (call->is_one_to_one)
		SskOneToOneRun(call->one_to_one);
	else
		SskJoinRun(call->join);
	SskIdsClose(call->ids);
	return SskEndCall(call->caller);
}

/* The type as which a query's blocks are compared, or InvalidOid if it has none. */
static Oid
BlockType(const SskQuery *query)
{
	Oid type;

	if (SskQueryColumns(query)->natts <= BLOCK_COLUMN)
		return InvalidOid;
	type = SskQueryType(query, BLOCK_COLUMN);
	if (type == INT2OID || type == INT4OID)
		return INT8OID;
	if (type == VARCHAROID)
		return TEXTOID;
	if (!OidIsValid(lookup_type_cache(type, TYPECACHE_LT_OPR)->lt_opr))
		SskQueryRefuseType(query, BLOCK_COLUMN, "a type that can be sorted",
						   "Cast the block to text.");
	return type;
}

/* Only equality matters, and that is the same under every deterministic collation. */
static Oid
BlockCollation(const SskQuery *query)
{
	Oid collation = TupleDescAttr(SskQueryColumns(query), BLOCK_COLUMN)->attcollation;

	if (!type_is_collatable(SskQueryType(query, BLOCK_COLUMN)))
		return InvalidOid;
	return OidIsValid(collation) && !get_collation_isdeterministic(collation) ? collation
																			  : C_COLLATION_OID;
}

static void
CheckBlocks(Call *call, const SskQuery *query)
{
	Oid type = BlockType(query);
	Oid collation = OidIsValid(type) ? BlockCollation(query) : InvalidOid;

	if (call->join == NULL && call->one_to_one == NULL)
	{
		call->spec.block_type = type;
		call->spec.block_collation = collation;
		if (call->is_one_to_one)
			call->one_to_one = SskOneToOneCreate(&call->spec);
		else
			call->join = SskJoinCreate(&call->spec);
	}
	else if (OidIsValid(type) != OidIsValid(call->spec.block_type))
		SskError(SSK_BAD_PARAMETER, "Give both queries a third column, or neither.",
				 "only one of left_query and right_query returns a block");
	else if (type != call->spec.block_type)
		SskQueryRefuseType(query, BLOCK_COLUMN, format_type_be(call->spec.block_type),
						   "Cast the blocks of both queries to one type.");
	else if (collation != call->spec.block_collation)
		SskError(SSK_BAD_PARAMETER, "Give both blocks the same COLLATE clause.",
				 "the blocks of left_query and right_query have different collations");
}

static void
ReadQuery(Call *call, int argument, const char *name, bool right)
{
	SskQuery *query;

	SskRequireArgument(call->fcinfo, call->typed + argument, name, call->spec.function);
	query = SskQueryOpen(call->fcinfo->args[call->typed + argument].value, name, QUERY_SHAPE, 2, 3);
	SskQueryRequireId(query, ID_COLUMN, call->id_type, call->spec.function);
	SskQueryRequireText(query, TEXT_COLUMN);
	CheckBlocks(call, query);
	while (SskQueryNext(query))
	{
		bool is_null;
		SskJoinRow row = {.right = right, .text = SskQueryValue(query, TEXT_COLUMN, &is_null)};

		if (is_null)
			continue;
		row.number = SskJoinRowNumber(call->rows++, call->spec.function);
		if (OidIsValid(call->spec.block_type))
			row.block =
				SskQueryId(query, BLOCK_COLUMN,
						   call->spec.block_type == INT8OID ? InvalidOid : call->spec.block_type);
		SskIdsAppend(call->ids, SskQueryId(query, ID_COLUMN, call->id_type));
		if (call->is_one_to_one)
			SskOneToOneAdd(call->one_to_one, row);
		else
			SskJoinAdd(call->join, row);
	}
	SskQueryClose(query);
}

/* (query, threshold, kernel, part, parts, recall) */
static Datum
PairQuery(FunctionCallInfo fcinfo, const char *function, bool typed)
{
	Call call;
	double threshold;
	int32 part;
	int32 parts;

	SskRequireArgument(fcinfo, typed + 1, "threshold", function);
	SskRequireArgument(fcinfo, typed + 3, "part", function);
	SskRequireArgument(fcinfo, typed + 4, "parts", function);
	threshold = PG_GETARG_FLOAT8(typed + 1);
	part = PG_GETARG_INT32(typed + 3);
	parts = PG_GETARG_INT32(typed + 4);
	if (part < 1 || part > parts)
		SskError(SSK_BAD_PARAMETER, "Make one call for each part from 1 to parts.",
				 "part must be between 1 and parts, but part is %d and parts is %d", part, parts);

	Begin(&call, fcinfo, function, typed, 2, 5);
	SskRequireThreshold(&call.kernel, threshold, function);
	call.spec.goal = (SskGoal){.kind = SSK_GOAL_PAIRS,
							   .self = true,
							   .threshold = threshold,
							   .shard = part - 1,
							   .shards = parts};
	ReadQuery(&call, 0, "query", false);
	return Finish(&call);
}

/* (left_query, right_query, threshold, top, kernel, one_to_one, recall) */
static Datum
JoinQueries(FunctionCallInfo fcinfo, const char *function, bool typed)
{
	Call call;
	SskGoal *goal = &call.spec.goal;
	bool one_to_one = false;

	/* Until the extension is updated, the function lacks it. */
	if (PG_NARGS() > typed + ONE_TO_ONE_ARGUMENT)
	{
		SskRequireArgument(fcinfo, typed + ONE_TO_ONE_ARGUMENT, "one_to_one", function);
		one_to_one = PG_GETARG_BOOL(typed + ONE_TO_ONE_ARGUMENT);
	}
	if (PG_ARGISNULL(typed + 2) && PG_ARGISNULL(typed + 3) && !one_to_one)
		SskError(SSK_BAD_PARAMETER,
				 "Pass threshold => 0.8 for all close matches, or top => 1 for each row's best.",
				 "%s needs a threshold, a top or both", function);

	Begin(&call, fcinfo, function, typed, 4, 6);
	call.is_one_to_one = one_to_one;
	*goal = (SskGoal){.kind = SSK_GOAL_PAIRS, .threshold = SSK_NO_THRESHOLD};
	if (!PG_ARGISNULL(typed + 2))
	{
		goal->threshold = PG_GETARG_FLOAT8(typed + 2);
		SskRequireThreshold(&call.kernel, goal->threshold, function);
	}
	else if (call.spec.miss_share > 0)
		SskError(SSK_BAD_PARAMETER, "Add a threshold, or leave recall out.",
				 "recall of %s needs a threshold", function);
	if (!PG_ARGISNULL(typed + 3))
	{
		goal->kind = SSK_GOAL_BEST;
		goal->top = PG_GETARG_INT32(typed + 3);
		if (goal->top < 1)
			SskError(SSK_BAD_PARAMETER,
					 "Leave top out to get every match at or over the threshold.",
					 "top must be at least 1, not %d", goal->top);
	}
	ReadQuery(&call, 0, "left_query", false);
	ReadQuery(&call, 1, "right_query", true);
	return Finish(&call);
}

Datum
ssk_pairs(PG_FUNCTION_ARGS)
{
	return PairQuery(fcinfo, "ssk_pairs", false);
}

Datum
ssk_pairs_as(PG_FUNCTION_ARGS)
{
	return PairQuery(fcinfo, "ssk_pairs_as", true);
}

Datum
ssk_join(PG_FUNCTION_ARGS)
{
	return JoinQueries(fcinfo, "ssk_join", false);
}

Datum
ssk_join_as(PG_FUNCTION_ARGS)
{
	return JoinQueries(fcinfo, "ssk_join_as", true);
}
