/*
 * An index condition has one value on its right, so the planner is told that
 *
 *		ssk_similar(column, t, threshold, kernel)
 *
 * is the same as  column <~ ROW(t, threshold, kernel)::ssk_neighborhood.
 */
#include "index/index.h"

#include "access/htup_details.h"
#include "catalog/pg_amop.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/catcache.h"
#include "utils/syscache.h"

extern Datum ssk_similar(PG_FUNCTION_ARGS);

bool
SskNeighborhoodOpen(Datum value, Datum fields[SSK_FIELDS])
{
	HeapTupleHeader row = DatumGetHeapTupleHeader(value);
	bool is_null = false;

	for (int field = 0; field < SSK_FIELDS && !is_null; field++)
		fields[field] = GetAttributeByNum(row, (AttrNumber) (field + 1), &is_null);
	return !is_null;
}

PG_FUNCTION_INFO_V1(ssk_within);
Datum
ssk_within(PG_FUNCTION_ARGS)
{
	LOCAL_FCINFO(call, 1 + SSK_FIELDS);
	Datum fields[SSK_FIELDS];

	if (!SskNeighborhoodOpen(PG_GETARG_DATUM(1), fields))
		PG_RETURN_NULL();

	/* ssk_similar keeps its cache in our fn_extra. */
	InitFunctionCallInfoData(*call, fcinfo->flinfo, 1 + SSK_FIELDS, InvalidOid, NULL, NULL);
	call->args[0] = fcinfo->args[0];
	for (int field = 0; field < SSK_FIELDS; field++)
		call->args[1 + field] = (NullableDatum){.value = fields[field]};
	return ssk_similar(call);
}

/* Returns the operator <~, and sets the type of its right side. */
static Oid
FindOperator(Oid family, Oid *type)
{
	CatCList *members = SearchSysCacheList1(AMOPSTRATEGY, ObjectIdGetDatum(family));
	Oid found = InvalidOid;

	for (int i = 0; i < members->n_members; i++)
	{
		Form_pg_amop member = (Form_pg_amop) GETSTRUCT(&members->members[i]->tuple);

		if (member->amopstrategy == SSK_WITHIN_STRATEGY)
		{
			found = member->amopopr;
			*type = member->amoprighttype;
		}
	}
	ReleaseCatCacheList(members);
	return found;
}

static List *
MakeIndexCondition(SupportRequestIndexCondition *request)
{
	const FuncExpr *call = (const FuncExpr *) request->node;
	RowExpr *row;
	Oid within;

	if (!is_funcclause(call) || request->indexarg > 1 ||
		request->index->amcostestimate != (void *) SskIndexCostEstimate)
		return NIL;

	row = makeNode(RowExpr);
	row->args = list_make3(list_nth(call->args, 1 - request->indexarg), lthird(call->args),
						   lfourth(call->args));
	row->row_format = COERCE_EXPLICIT_CAST;
	row->location = -1;
	within = FindOperator(request->opfamily, &row->row_typeid);
	if (!OidIsValid(within) ||
		!is_pseudo_constant_for_index(request->root, (Node *) row, request->index) ||
		!SskIndexMayServe(request->root, request->index, lfourth(call->args)))
		return NIL;

	request->lossy = false;
	return list_make1(make_opclause(within, BOOLOID, false, list_nth(call->args, request->indexarg),
									(Expr *) eval_const_expressions(request->root, (Node *) row),
									InvalidOid, request->indexcollation));
}

PG_FUNCTION_INFO_V1(ssk_similar_support);
Datum
ssk_similar_support(PG_FUNCTION_ARGS)
{
	Node *request = (Node *) PG_GETARG_POINTER(0);

	if (IsA(request, SupportRequestIndexCondition))
		PG_RETURN_POINTER(MakeIndexCondition((SupportRequestIndexCondition *) request));
	if (IsA(request, SupportRequestSelectivity))
	{
		SupportRequestSelectivity *estimate = (SupportRequestSelectivity *) request;

		estimate->selectivity = SskSimilarSelectivity(estimate);
		PG_RETURN_POINTER(estimate);
	}
	if (IsA(request, SupportRequestCost))
	{
		SupportRequestCost *cost = (SupportRequestCost *) request;

		cost->startup = 0;
		cost->per_tuple = SskComparisonCost(cost->root, cost->node);
		PG_RETURN_POINTER(cost);
	}
	PG_RETURN_POINTER(NULL);
}
