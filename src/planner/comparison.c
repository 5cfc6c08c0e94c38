#include "planner/comparison.h"

#include <math.h>

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/dependency.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "utils/catcache.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "kernel/fit.h"
#include "pg/kernel_datum.h"
#include "pg/probe.h"
#include "planner/planner.h"

static get_relation_info_hook_type next_hook;

static bool
IsOurs(Oid function)
{
	Oid extension = getExtensionOfObject(ProcedureRelationId, function);

	return OidIsValid(extension) && extension == get_extension_oid("ssk", true);
}

/* The arguments, if this calls our function of that name, perhaps as an operator. */
static List *
ArgumentsOf(Node *node, const char *name)
{
	Oid function = IsA(node, FuncExpr) ? ((FuncExpr *) node)->funcid
				   : IsA(node, OpExpr) ? ((OpExpr *) node)->opfuncid
									   : InvalidOid;
	const char *own_name = function >= FirstNormalObjectId ? get_func_name(function) : NULL;

	if (own_name == NULL || strcmp(own_name, name) != 0 || !IsOurs(function))
		return NIL;
	return IsA(node, FuncExpr) ? ((FuncExpr *) node)->args : ((OpExpr *) node)->args;
}

/* Sets the function, and returns the type ssk_kernel. */
static Oid
FindSimilar(Oid *function)
{
	CatCList *list = SearchSysCacheList1(PROCNAMEARGSNSP, CStringGetDatum("ssk_similar"));
	Oid type = InvalidOid;

	for (int i = 0; i < list->n_members; i++)
	{
		Form_pg_proc row = (Form_pg_proc) GETSTRUCT(&list->members[i]->tuple);

		if (IsOurs(row->oid))
		{
			*function = row->oid;
			type = row->proargtypes.values[row->pronargs - 1];
		}
	}
	ReleaseCatCacheList(list);
	return type;
}

static Node *
Constant(Oid type, Datum value)
{
	return (Node *) makeConst(type, -1, get_typcollation(type), -1, datumCopy(value, false, -1),
							  false, false);
}

static bool
IsKnown(const Node *node)
{
	return IsA(node, Const) && !((const Const *) node)->constisnull;
}

static bool
ReadDistance(List *arguments, Oid kernel_type, SskComparisonClause *comparison)
{
	Node *query = lsecond(arguments);
	List *parts = ArgumentsOf(query, "ssk_query");
	SskKernel usual = SskComparingKernel();

	if (!OidIsValid(kernel_type))
		return false;
	if (getBaseType(exprType(query)) == TEXTOID)
		parts = list_make2(query, Constant(kernel_type, SskKernelToDatum(&usual)));
	else if (IsKnown(query))
	{
		SskProbe probe = SskProbeOpen(((Const *) query)->constvalue);

		parts = list_make2(Constant(TEXTOID, probe.text), Constant(kernel_type, probe.kernel));
	}
	if (parts == NIL)
		return false;
	comparison->texts[0] = linitial(arguments);
	comparison->texts[1] = linitial(parts);
	comparison->kernel = lsecond(parts);
	return true;
}

static bool
ReadInequality(Node *higher, Node *lower, bool is_strict, SskComparisonClause *comparison)
{
	List *arguments = ArgumentsOf(higher, "ssk_similarity");

	if (arguments != NIL)
	{
		*comparison = (SskComparisonClause){{linitial(arguments), lsecond(arguments)},
											lthird(arguments),
											is_strict ? SSK_OVER : SSK_AT_LEAST,
											lower,
											InvalidOid};
		return OidIsValid(FindSimilar(&comparison->similar));
	}
	arguments = ArgumentsOf(lower, "ssk_distance");
	*comparison =
		(SskComparisonClause){.relation = is_strict ? SSK_NEARER : SSK_WITHIN, .bound = higher};
	return arguments != NIL &&
		   ReadDistance(arguments, FindSimilar(&comparison->similar), comparison);
}

static bool
RecognizeInequality(const Node *clause, SskComparisonClause *comparison)
{
	const OpExpr *call = (const OpExpr *) clause;

	if (!IsA(clause, OpExpr))
		return false;
	if (call->opfuncid == F_FLOAT8GE || call->opfuncid == F_FLOAT8GT)
		return ReadInequality(linitial(call->args), lsecond(call->args),
							  call->opfuncid == F_FLOAT8GT, comparison);
	if (call->opfuncid == F_FLOAT8LE || call->opfuncid == F_FLOAT8LT)
		return ReadInequality(lsecond(call->args), linitial(call->args),
							  call->opfuncid == F_FLOAT8LT, comparison);
	return false;
}

bool
SskRecognizeComparison(Node *clause, SskComparisonClause *comparison)
{
	List *arguments = IsA(clause, FuncExpr) ? ArgumentsOf(clause, "ssk_similar") : NIL;

	if (arguments == NIL)
		return RecognizeInequality(clause, comparison);
	*comparison = (SskComparisonClause){{linitial(arguments), lsecond(arguments)},
										lfourth(arguments),
										SSK_AT_LEAST,
										lthird(arguments),
										((FuncExpr *) clause)->funcid};
	return true;
}

static bool
Passes(SskRelation relation, double bound, double similarity)
{
	double higher = relation <= SSK_OVER ? similarity : bound;
	double lower = relation <= SSK_OVER ? bound : 1.0 - similarity;

	return relation == SSK_OVER || relation == SSK_NEARER ? higher > lower : higher >= lower;
}

/* By bisection, since a distance is rounded. */
double
SskLeastPassing(SskRelation relation, double bound)
{
	double failing = 0;
	double passing = 1;

	if (Passes(relation, bound, failing) || !Passes(relation, bound, passing))
		return 0;
	while (nextafter(failing, 1) < passing)
	{
		double middle = (failing + passing) / 2;

		*(Passes(relation, bound, middle) ? &passing : &failing) = middle;
	}
	return passing;
}

bool
SskKernelCanFilter(Datum kernel)
{
	SskSum sum = SskSumFromDatum(kernel);

	return SskSumIsPlain(&sum) && sum.terms->kernel.normalized &&
		   !SskKernelNeedsFitting(&sum.terms->kernel);
}

typedef struct Rewriter
{
	PlannerInfo *root;
	Relids indexed; /* the relation at hand, if it may have an ssk index */
} Rewriter;

/* Any other comparison is left as it is, for an index on its expression. */
static bool
Gains(const Rewriter *rewriter, const SskComparisonClause *comparison)
{
	Relids first = pull_varnos(rewriter->root, comparison->texts[0]);
	Relids second = pull_varnos(rewriter->root, comparison->texts[1]);

	return !bms_overlap(first, second) &&
		   ((!bms_is_empty(first) && !bms_is_empty(second)) ||
			bms_overlap(bms_union(first, second), rewriter->indexed));
}

static Node *
Rewrite(const Rewriter *rewriter, Node *clause)
{
	SskComparisonClause found;
	double threshold;

	if (!RecognizeInequality(clause, &found) || !IsKnown(found.bound) || !IsKnown(found.kernel) ||
		!Gains(rewriter, &found))
		return clause;
	threshold =
		SskLeastPassing(found.relation, DatumGetFloat8(((Const *) found.bound)->constvalue));
	if (threshold == 0 || !SskKernelCanFilter(((Const *) found.kernel)->constvalue))
		return clause;
	return (Node *) makeFuncExpr(
		found.similar, BOOLOID,
		list_make4(found.texts[0], found.texts[1],
				   makeConst(FLOAT8OID, -1, InvalidOid, sizeof(float8), Float8GetDatum(threshold),
							 false, FLOAT8PASSBYVAL),
				   found.kernel),
		InvalidOid, DEFAULT_COLLATION_OID, COERCE_EXPLICIT_CALL);
}

/* Goes through the join tree and its conditions, which are lists by now. */
static void
RewriteWithin(const Rewriter *rewriter, Node *node)
{
	ListCell *cell;

	check_stack_depth();
	if (node == NULL)
		return;
	if (IsA(node, FromExpr))
	{
		RewriteWithin(rewriter, (Node *) ((FromExpr *) node)->fromlist);
		RewriteWithin(rewriter, ((FromExpr *) node)->quals);
	}
	else if (IsA(node, JoinExpr))
	{
		RewriteWithin(rewriter, ((JoinExpr *) node)->larg);
		RewriteWithin(rewriter, ((JoinExpr *) node)->rarg);
		RewriteWithin(rewriter, ((JoinExpr *) node)->quals);
	}
	else if (IsA(node, BoolExpr))
		RewriteWithin(rewriter, (Node *) ((BoolExpr *) node)->args);
	else if (IsA(node, List))
		foreach (cell, (List *) node)
			RewriteWithin(rewriter, lfirst(cell) = Rewrite(rewriter, lfirst(cell)));
}

/* The only hook between simplifying a query, which loads ssk, and handing out its conditions. */
static void
OnRelation(PlannerInfo *root, Oid table, bool is_parent, RelOptInfo *relation)
{
	bool may_have_index = is_parent;
	ListCell *cell;

	if (next_hook != NULL)
		next_hook(root, table, is_parent, relation);
	foreach (cell, relation->indexlist)
		may_have_index |=
			lfirst_node(IndexOptInfo, cell)->amcostestimate == (void *) SskIndexCostEstimate;
	if (relation->reloptkind == RELOPT_BASEREL)
		RewriteWithin(&(Rewriter){root, may_have_index ? relation->relids : NULL},
					  (Node *) root->parse->jointree);
}

void
SskInstallComparisonHook(void)
{
	next_hook = get_relation_info_hook;
	get_relation_info_hook = OnRelation;
}
