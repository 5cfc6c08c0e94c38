#include "planner/bulk_join.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "features/vocabulary.h"
#include "join/ids.h"
#include "join/join.h"
#include "join/match_sort.h"
#include "planner/comparison.h"

#define NAME "ssk bulk join"

/* Of ssk.max_memory. */
#define ROW_SHARE 0.125
#define MATCH_SHARE 0.0625

/* A row is kept as a bytea, with its tuple aligned. */
#define TUPLE_OFFSET MAXALIGN(VARHDRSZ)

/* One run of the join. The inner rows are numbered after the outer. */
typedef struct Run
{
	MemoryContext context;
	SskIds *rows;
	int32 outer_count;
	int32 count;
	SskMatchSort *matches; /* NULL if every pair must be tried */
	SskMatch match;		   /* the next; past the last, its left row is `count` */

	int32 outer_row;
	int32 inner_row; /* the next, if every pair is tried */
} Run;

typedef struct Side
{
	CustomScanState scan;
	int number; /* 0 for the outer */
	struct Side *other;
	List *settings;
	List *expressions;
	FmgrInfo *hashes;
	TupleTableSlot *stored;
	bool has_read;
	Run *run; /* the outer's, once started */
} Side;

static int
Setting(const Side *side, int which)
{
	return intVal(list_nth(side->settings, which));
}

static NullableDatum
Evaluate(const Side *side, int which)
{
	NullableDatum result;

	result.value = ExecEvalExprSwitchContext(list_nth(side->expressions, which),
											 side->scan.ss.ps.ps_ExprContext, &result.isnull);
	return result;
}

/* The scan's slot must be a virtual one. */
static void
Show(Side *side, TupleTableSlot *row)
{
	TupleTableSlot *slot = ExecClearTuple(side->scan.ss.ss_ScanTupleSlot);
	int columns = slot->tts_tupleDescriptor->natts;

	slot_getallattrs(row);
	memcpy(slot->tts_values, row->tts_values, sizeof(Datum) * columns);
	memcpy(slot->tts_isnull, row->tts_isnull, sizeof(bool) * columns);
	ResetExprContext(side->scan.ss.ps.ps_ExprContext);
	side->scan.ss.ps.ps_ExprContext->ecxt_scantuple = ExecStoreVirtualTuple(slot);
}

static TupleTableSlot *
Stored(Side *side, const Run *run, int32 row)
{
	MemoryContext caller = MemoryContextSwitchTo(run->context);
	char *bytes = DatumGetPointer(SskIdsRead(run->rows, side->number, row).value);

	MemoryContextSwitchTo(caller);
	return ExecStoreMinimalTuple((MinimalTuple) (bytes + TUPLE_OFFSET), side->stored, false);
}

static void
ReadInput(Side *side, Run *run)
{
	PlanState *input = outerPlanState(side);
	SskWriter bytes = {0};

	if (side->scan.ss.ps.chgParam != NULL)
		ExecReScan(&side->scan.ss.ps);
	if (side->has_read && input->chgParam == NULL)
		ExecReScan(input);
	side->has_read = true;
	for (TupleTableSlot *row = ExecProcNode(input); !TupIsNull(row); row = ExecProcNode(input))
	{
		MemoryContext caller = MemoryContextSwitchTo(run->context);
		MinimalTuple tuple = ExecCopySlotMinimalTuple(row);
		const char header[TUPLE_OFFSET] = {0};

		bytes.size = 0;
		SskWriteBytes(&bytes, header, sizeof(header));
		SskWriteBytes(&bytes, tuple, tuple->t_len);
		SET_VARSIZE(bytes.bytes, bytes.size);
		SskIdsAppend(run->rows, (NullableDatum){.value = PointerGetDatum(bytes.bytes)});
		run->count = SskJoinRowNumber((int64) run->count + 1, NAME);
		pfree(tuple);
		MemoryContextSwitchTo(caller);
	}
	SskFree(bytes.bytes);
}

/* A NULL text comes back as a NULL block. The text lasts until the side's next row. */
static SskJoinRow
JoinRow(Side *side, const Run *run, int32 row)
{
	const List *collations = list_nth(side->settings, SSK_BULK_COLLATIONS);
	MemoryContext caller;
	NullableDatum value;
	SskJoinRow result = {.number = row, .right = side->number == 1};
	uint64 block = 0;

	CHECK_FOR_INTERRUPTS();
	Show(side, Stored(side, run, row));
	caller = MemoryContextSwitchTo(side->scan.ss.ps.ps_ExprContext->ecxt_per_tuple_memory);
	value = Evaluate(side, SSK_BULK_TEXT);
	result.text = value.value;
	for (int i = 0; i < list_length(collations) && !value.isnull; i++)
	{
		value = Evaluate(side, SSK_BULK_FIRST_BLOCK + i);
		if (!value.isnull)
			block = SskKeyMix(block) +
					DatumGetUInt32(FunctionCall1Coll(&side->hashes[i], list_nth_oid(collations, i),
													 value.value));
	}
	MemoryContextSwitchTo(caller);
	result.block = (NullableDatum){Int64GetDatum((int64) block), value.isnull};
	return result;
}

/* As in a self-join, which then takes half the work. */
static bool
HaveSameRows(Side *outer, const Run *run)
{
	if (run->count - run->outer_count != run->outer_count)
		return false;
	for (int32 row = 0; row < run->outer_count; row++)
	{
		SskJoinRow a = JoinRow(outer, run, row);
		SskJoinRow b = JoinRow(outer->other, run, run->outer_count + row);

		if (a.block.isnull != b.block.isnull ||
			(!a.block.isnull && (DatumGetInt64(a.block.value) != DatumGetInt64(b.block.value) ||
								 !datumIsEqual(a.text, b.text, false, -1))))
			return false;
	}
	return true;
}

static bool
AddBothWays(void *argument, const SskMatch *matches, int count)
{
	const Run *run = argument;

	for (const SskMatch *match = matches; match < matches + count; match++)
	{
		SskMatch both[2] = {{match->left, run->outer_count + match->right, 0},
							{match->right, run->outer_count + match->left, 0}};

		SskMatchSortAdd(run->matches, both, match->left == match->right ? 1 : 2);
	}
	return true;
}

static void
JoinRows(Side *outer, Run *run, Datum kernel_value, double threshold)
{
	SskKernel kernel = SskKernelFromDatum(kernel_value);
	bool wants_one = Setting(outer, SSK_BULK_WANTS_ONE);
	bool self = !wants_one && HaveSameRows(outer, run);
	SskJoin *join = SskJoinCreate(&(SskJoinSpec){
		.function = NAME,
		.kernel = &kernel,
		.goal = {.kind = wants_one ? SSK_GOAL_ANY : SSK_GOAL_PAIRS,
				 .self = self,
				 .threshold = threshold},
		.block_type = list_length(outer->expressions) > SSK_BULK_FIRST_BLOCK ? INT8OID : InvalidOid,
		.receive = self ? AddBothWays : SskMatchSortAdd,
		.argument = self ? (void *) run : run->matches});

	for (int32 row = 0; row < (self ? run->outer_count : run->count); row++)
	{
		SskJoinRow own = JoinRow(row < run->outer_count ? outer : outer->other, run, row);

		if (own.block.isnull)
			continue;
		SskJoinAdd(join, own);
		if (self)
			AddBothWays(run, &(SskMatch){row, row, 1}, 1);
	}
	SskJoinRun(join);
}

static void
NextMatch(Run *run)
{
	CHECK_FOR_INTERRUPTS();
	if (!SskMatchSortNext(run->matches, &run->match))
		run->match.left = run->count;
}

/* Where the engine cannot help, the nested loop gets every pair, and raises any error itself. */
static void
FindMatches(Side *outer, Run *run)
{
	NullableDatum bound = Evaluate(outer, SSK_BULK_BOUND);
	NullableDatum kernel = Evaluate(outer, SSK_BULK_KERNEL);
	bool is_null = bound.isnull || kernel.isnull;
	double threshold =
		is_null ? 0
				: SskLeastPassing(Setting(outer, SSK_BULK_RELATION), DatumGetFloat8(bound.value));
	MemoryContext work = AllocSetContextCreate(run->context, "ssk join", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(work);

	if (is_null || (threshold > 0 && SskKernelCanFilter(kernel.value)))
	{
		MemoryContextSwitchTo(run->context);
		run->matches = SskMatchSortBegin(SSK_BY_LEFT_ROW, MATCH_SHARE * (double) SskMaxMemory());
		MemoryContextSwitchTo(work);
		if (!is_null)
			JoinRows(outer, run, kernel.value, threshold);
		NextMatch(run);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(work);
}

static void
Start(Side *outer)
{
	MemoryContext context = SskCallContextCreate(outer->scan.ss.ps.state->es_query_cxt);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Run *run = SSK_NEW(Run, 1);

	*run = (Run){.context = context,
				 .rows = SskIdsCreate(BYTEAOID, (size_t) (ROW_SHARE * (double) SskMaxMemory())),
				 .outer_row = -1};
	MemoryContextSwitchTo(caller);
	ReadInput(outer, run);
	run->outer_count = run->count;
	if (run->count > 0)
		ReadInput(outer->other, run);
	MemoryContextSwitchTo(context);
	SskIdsFinish(run->rows);
	MemoryContextSwitchTo(caller);
	if (run->count > run->outer_count)
		FindMatches(outer, run);
	outer->run = run;
}

static void
Stop(Side *side)
{
	if (side->run == NULL)
		return;
	if (side->run->matches != NULL)
		SskMatchSortEnd(side->run->matches);
	SskIdsClose(side->run->rows);
	MemoryContextDelete(side->run->context);
	side->run = NULL;
}

static TupleTableSlot *
NextOuter(Side *outer)
{
	Run *run;

	if (outer->run == NULL)
		Start(outer);
	run = outer->run;
	if (run->outer_row + 1 == run->outer_count)
		return NULL;
	run->inner_row = run->outer_count;
	return Stored(outer, run, ++run->outer_row);
}

static TupleTableSlot *
NextInner(Side *inner)
{
	Run *run = inner->other->run;
	int32 row;

	if (run->matches == NULL)
		return run->inner_row < run->count ? Stored(inner, run, run->inner_row++) : NULL;
	while (run->match.left < run->outer_row)
		NextMatch(run);
	if (run->match.left > run->outer_row)
		return NULL;
	row = run->match.right;
	NextMatch(run);
	return Stored(inner, run, row);
}

/* In rechecking a locked row that has changed, the inputs give just the rows in question. */
static bool
IsRechecking(const CustomScanState *scan)
{
	return scan->ss.ps.state->es_epq_active != NULL;
}

static TupleTableSlot *
Next(CustomScanState *scan)
{
	Side *side = (Side *) scan;
	TupleTableSlot *row = IsRechecking(scan)  ? ExecProcNode(outerPlanState(scan))
						  : side->number == 0 ? NextOuter(side)
											  : NextInner(side);

	if (TupIsNull(row))
		return NULL;
	Show(side, row);
	return scan->ss.ps.ps_ProjInfo != NULL ? ExecProject(scan->ss.ps.ps_ProjInfo)
										   : scan->ss.ss_ScanTupleSlot;
}

static void
Begin(CustomScanState *scan, EState *state, int flags)
{
	const CustomScan *plan = (const CustomScan *) scan->ss.ps.plan;
	Side *side = (Side *) scan;
	const List *hashes = list_nth(plan->custom_private, SSK_BULK_HASHES);
	ParamExecData *link;

	side->settings = plan->custom_private;
	outerPlanState(scan) = ExecInitNode(
		outerPlan(plan), state, flags & ~(EXEC_FLAG_REWIND | EXEC_FLAG_BACKWARD | EXEC_FLAG_MARK));
	side->expressions = ExecInitExprList(plan->custom_exprs, &scan->ss.ps);
	side->stored = ExecInitExtraTupleSlot(state, scan->ss.ss_ScanTupleSlot->tts_tupleDescriptor,
										  &TTSOpsMinimalTuple);
	side->hashes = palloc(sizeof(FmgrInfo) * list_length(hashes));
	for (int i = 0; i < list_length(hashes); i++)
		fmgr_info(list_nth_oid(hashes, i), &side->hashes[i]);

	link = &state->es_param_exec_vals[Setting(side, SSK_BULK_PARAMETER)];
	if (side->number == 0)
		link->value = PointerGetDatum(side);
	else
	{
		side->other = (Side *) DatumGetPointer(link->value);
		side->other->other = side;
	}
}

static void
End(CustomScanState *scan)
{
	Stop((Side *) scan);
	ExecEndNode(outerPlanState(scan));
}

/* The inner scan is restarted for each outer row, and has nothing to forget. */
static void
Restart(CustomScanState *scan)
{
	Stop((Side *) scan);
	if (IsRechecking(scan) && outerPlanState(scan)->chgParam == NULL)
		ExecReScan(outerPlanState(scan));
}

static const CustomExecMethods exec_methods = {.CustomName = NAME,
											   .BeginCustomScan = Begin,
											   .ExecCustomScan = Next,
											   .EndCustomScan = End,
											   .ReScanCustomScan = Restart};

static Node *
Create(CustomScan *plan)
{
	Side *side = palloc0(sizeof(Side));

	NodeSetTag(side, T_CustomScanState);
	side->scan.methods = &exec_methods;
	side->number = plan->methods == &SskBulkScans[1];
	return (Node *) side;
}

const CustomScanMethods SskBulkScans[2] = {{NAME, Create}, {"ssk matches", Create}};
