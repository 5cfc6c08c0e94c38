/*
 * An index condition has one value on its right, so the planner is told that
 *
 *		ssk_similar(column, t, threshold, kernel)
 *
 * is the same as  column <~ ROW(t, threshold, kernel)::ssk_neighborhood,
 * and ssk_phrase_similar the same with <~~.
 */
#include "planner/planner.h"

#include "access/htup_details.h"
#include "catalog/pg_amop.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/catcache.h"
#include "utils/syscache.h"

/* Returns the operator, and sets the type of its right side. */
static Oid
FindOperator(Oid family, int strategy, Oid *type)
{
	CatCList *members = SearchSysCacheList1(AMOPSTRATEGY, ObjectIdGetDatum(family));
	Oid found = InvalidOid;

	for (int i = 0; i < members->n_members; i++)
	{
		Form_pg_amop member = (Form_pg_amop) GETSTRUCT(&members->members[i]->tuple);

		if (member->amopstrategy == strategy)
		{
			found = member->amopopr;
			*type = member->amoprighttype;
		}
	}
	ReleaseCatCacheList(members);
	return found;
}

List *
SskIndexCondition(SupportRequestIndexCondition *request, bool is_phrase)
{
	const FuncExpr *call = (const FuncExpr *) request->node;
	RowExpr *row;
	Oid within;

	if (!is_funcclause(call) || request->indexarg > !is_phrase ||
		request->index->amcostestimate != (void *) SskIndexCostEstimate)
		return NIL;

	row = makeNode(RowExpr);
	row->args = list_make3(list_nth(call->args, 1 - request->indexarg), lthird(call->args),
						   lfourth(call->args));
	row->row_format = COERCE_EXPLICIT_CAST;
	row->location = -1;
	within =
		FindOperator(request->opfamily, SSK_WITHIN_STRATEGY + (is_phrase ? SSK_PHRASE_OFFSET : 0),
					 &row->row_typeid);
	if (!OidIsValid(within) ||
		!is_pseudo_constant_for_index(request->root, (Node *) row, request->index) ||
		!SskIndexMayServe(request->root, request->index, lfourth(call->args), is_phrase))
		return NIL;

	request->lossy = false;
	return list_make1(make_opclause(within, BOOLOID, false, list_nth(call->args, request->indexarg),
									(Expr *) eval_const_expressions(request->root, (Node *) row),
									InvalidOid, request->indexcollation));
}
