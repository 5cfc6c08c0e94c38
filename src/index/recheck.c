#include "index/recheck.h"

#include <math.h>

#include "access/relscan.h"
#include "access/tableam.h"
#include "catalog/index.h"
#include "executor/executor.h"
#include "miscadmin.h"

#include "pg/call.h"

struct SskRecheck
{
	IndexScanDesc scan;
	IndexInfo *info;
	EState *estate;
	TupleTableSlot *slot;

	/* Of the conditions, then of the ordering keys. The keys' own lose their caches at a rescan. */
	FmgrInfo *functions;

	/* The last row's text and what came of it, since tied rows are mostly copies. */
	SskRawText last;
	bool passed;
	double distances[FLEXIBLE_ARRAY_MEMBER];
};

static ScanKey
KeyAt(IndexScanDesc scan, int i)
{
	return i < scan->numberOfKeys ? scan->keyData + i
								  : scan->orderByData + (i - scan->numberOfKeys);
}

SskRecheck *
SskRecheckCreate(IndexScanDesc scan)
{
	SskRecheck *recheck = palloc0(sizeof(SskRecheck) + scan->numberOfOrderBys * sizeof(double));
	int keys = scan->numberOfKeys + scan->numberOfOrderBys;

	recheck->scan = scan;
	recheck->info = BuildIndexInfo(scan->indexRelation);
	recheck->estate = CreateExecutorState();
	recheck->slot = table_slot_create(scan->heapRelation, NULL);
	GetPerTupleExprContext(recheck->estate)->ecxt_scantuple = recheck->slot;
	recheck->functions = palloc(keys * sizeof(FmgrInfo));
	for (int i = 0; i < keys; i++)
		fmgr_info_copy(recheck->functions + i, &KeyAt(scan, i)->sk_func, CurrentMemoryContext);
	return recheck;
}

void
SskRecheckRescan(SskRecheck *recheck)
{
	recheck->last.size = 0;
}

void
SskRecheckClose(SskRecheck *recheck)
{
	ExecDropSingleTupleTableSlot(recheck->slot);
	FreeExecutorState(recheck->estate);
}

/* The operators are strict. */
static NullableDatum
Apply(const SskRecheck *recheck, int i, NullableDatum body)
{
	ScanKey key = KeyAt(recheck->scan, i);
	LOCAL_FCINFO(call, 2);
	Datum result;

	if (body.isnull || (key->sk_flags & SK_ISNULL))
		return (NullableDatum){.isnull = true};
	InitFunctionCallInfoData(*call, recheck->functions + i, 2, key->sk_collation, NULL, NULL);
	call->args[0] = body;
	call->args[1] = (NullableDatum){.value = key->sk_argument};
	result = FunctionCallInvoke(call);
	return (NullableDatum){result, call->isnull};
}

static bool
ApplyAll(SskRecheck *recheck, NullableDatum body)
{
	int conditions = recheck->scan->numberOfKeys;

	for (int i = 0; i < conditions; i++)
	{
		NullableDatum met = Apply(recheck, i, body);

		if (met.isnull || !DatumGetBool(met.value))
			return false;
	}
	for (int i = 0; i < recheck->scan->numberOfOrderBys; i++)
	{
		NullableDatum distance = Apply(recheck, conditions + i, body);

		recheck->distances[i] = distance.isnull ? INFINITY : DatumGetFloat8(distance.value);
	}
	return true;
}

const double *
SskRecheckRow(SskRecheck *recheck, ItemPointerData tid)
{
	MemoryContext caller;
	NullableDatum body;

	CHECK_FOR_INTERRUPTS();
	recheck->scan->xs_heaptid = tid;
	if (!index_fetch_heap(recheck->scan, recheck->slot))
		return NULL;

	ResetPerTupleExprContext(recheck->estate);
	caller = MemoryContextSwitchTo(GetPerTupleMemoryContext(recheck->estate));
	FormIndexDatum(recheck->info, recheck->slot, recheck->estate, &body.value, &body.isnull);
	if (body.isnull || !SskRawTextIs(&recheck->last, body.value))
	{
		recheck->last.size = 0;
		recheck->passed = ApplyAll(recheck, body);
		MemoryContextSwitchTo(recheck->estate->es_query_cxt);
		if (!body.isnull)
			SskRawTextKeep(&recheck->last, body.value);
	}
	MemoryContextSwitchTo(caller);
	return recheck->passed ? recheck->distances : NULL;
}
