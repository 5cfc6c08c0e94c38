#include "planner/bulk_join.h"

#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/paramassign.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "utils/lsyscache.h"

#include "base/costs.h"
#include "planner/comparison.h"
#include "planner/planner.h"

bool SskEnableBulkJoin = true;

static set_join_pathlist_hook_type next_hook;

/* What the two paths of one join share. Each array is for the outer side, and the inner. */
typedef struct Draft
{
	JoinType type;
	Relids relids;
	RelOptInfo *sides[2];
	RestrictInfo *clause;
	SskComparisonClause comparison; /* with its texts in that order */
	List *equalities;
	List *blocks[2];
	List *hashes[2];
	List *collations;
	bool wants_one;
	int parameter;
} Draft;

typedef struct BulkPath
{
	CustomPath path;
	Draft *draft;
	int side;
} BulkPath;

/* The input goes where the executor passes changed parameters on by itself. */
static Plan *
MakePlan(PlannerInfo *root, RelOptInfo *relation, CustomPath *path, List *targets, List *clauses,
		 List *inputs)
{
	Draft *draft = ((BulkPath *) path)->draft;
	int side = ((BulkPath *) path)->side;
	const SskComparisonClause *comparison = &draft->comparison;
	CustomScan *scan = makeNode(CustomScan);
	Plan *input = linitial(inputs);

	if (side == 0)
		draft->parameter = assign_special_exec_param(root);
	scan->methods = &SskBulkScans[side];
	scan->scan.plan.lefttree = input;
	scan->scan.plan.targetlist = targets;
	scan->custom_scan_tlist = copyObjectImpl(targets);
	scan->custom_exprs = copyObjectImpl(
		list_concat(list_make3(comparison->texts[side], comparison->bound, comparison->kernel),
					draft->blocks[side]));
	scan->custom_private =
		list_make5(makeInteger(draft->parameter), makeInteger(comparison->relation),
				   makeInteger(draft->wants_one), draft->hashes[side], draft->collations);
	return &scan->scan.plan;
}

static const CustomPathMethods path_methods = {.CustomName = "ssk bulk join",
											   .PlanCustomPath = MakePlan};

/* Which side has the first of two expressions, if the other side has the second; or -1. */
static int
SideOfFirst(PlannerInfo *root, const Draft *draft, Node *first, Node *second)
{
	Relids needs[2] = {pull_varnos(root, first), pull_varnos(root, second)};

	for (int side = 0; side < 2 && !bms_is_empty(needs[0]) && !bms_is_empty(needs[1]); side++)
		if (bms_is_subset(needs[0], draft->sides[side]->relids) &&
			bms_is_subset(needs[1], draft->sides[!side]->relids))
			return side;
	return -1;
}

/* Whether a pair that fails the clause is no match, and its parts give the same when asked twice.
 */
static bool
IsUsable(const Draft *draft, RestrictInfo *clause)
{
	return !(IS_OUTER_JOIN(draft->type) && RINFO_IS_PUSHED_DOWN(clause, draft->relids)) &&
		   !contain_volatile_functions((Node *) clause) &&
		   !contain_subplans((Node *) clause->clause);
}

static void
TakeComparison(PlannerInfo *root, Draft *draft, RestrictInfo *clause)
{
	SskComparisonClause found;
	int side;

	if (draft->clause != NULL || !SskRecognizeComparison((Node *) clause->clause, &found) ||
		!IsUsable(draft, clause) || contain_var_clause(found.bound) ||
		contain_var_clause(found.kernel))
		return;
	side = SideOfFirst(root, draft, found.texts[0], found.texts[1]);
	if (side < 0 ||
		(IsA(found.kernel, Const) && (((Const *) found.kernel)->constisnull ||
									  !SskKernelCanFilter(((Const *) found.kernel)->constvalue))))
		return;
	draft->clause = clause;
	draft->comparison = found;
	draft->comparison.texts[0] = found.texts[side];
	draft->comparison.texts[1] = found.texts[!side];
}

/* Rows whose hashes collide share a block, and the nested loop tells them apart. */
static void
TakeEquality(PlannerInfo *root, Draft *draft, RestrictInfo *clause)
{
	const OpExpr *equality = (const OpExpr *) clause->clause;
	RegProcedure hashes[2];
	int first;

	if (!OidIsValid(clause->hashjoinoperator) || !IsUsable(draft, clause) ||
		!op_strict(equality->opno) ||
		!get_op_hash_functions(equality->opno, &hashes[0], &hashes[1]))
		return;
	first = SideOfFirst(root, draft, linitial(equality->args), lsecond(equality->args));
	if (first < 0)
		return;
	for (int side = 0; side < 2; side++)
	{
		draft->blocks[side] = lappend(draft->blocks[side], list_nth(equality->args, side ^ first));
		draft->hashes[side] = lappend_oid(draft->hashes[side], hashes[side ^ first]);
	}
	draft->collations = lappend_oid(draft->collations, equality->inputcollid);
	draft->equalities = lappend(draft->equalities, clause);
}

static Path *
MakePath(Draft *draft, int side, double rows, Cost startup_cost)
{
	Path *input = draft->sides[side]->cheapest_total_path;
	BulkPath *bulk = palloc0(sizeof(BulkPath));
	Path *path = &bulk->path.path;

	NodeSetTag(bulk, T_CustomPath);
	bulk->draft = draft;
	bulk->side = side;
	bulk->path.methods = &path_methods;
	bulk->path.custom_paths = list_make1(input);
	path->pathtype = T_CustomScan;
	path->parent = input->parent;
	path->pathtarget = input->pathtarget;
	path->pathkeys = input->pathkeys;
	path->rows = rows;
	path->startup_cost = startup_cost;
	path->total_cost = startup_cost + cpu_tuple_cost * rows;
#if PG_VERSION_NUM >= 180000
	path->disabled_nodes = input->disabled_nodes;
#endif
	return path;
}

static void
AddPath(PlannerInfo *root, RelOptInfo *join, Draft *draft, JoinPathExtraData *extra)
{
	JoinType type = draft->type;
	const Path *outer = draft->sides[0]->cheapest_total_path;
	const Path *inner = draft->sides[1]->cheapest_total_path;
	double block_rows =
		inner->rows * clauselist_selectivity(root, draft->equalities, 0, JOIN_INNER, extra->sjinfo);
	double matches = draft->wants_one
						 ? 1
						 : block_rows * clause_selectivity(root, (Node *) draft->clause, 0,
														   JOIN_INNER, extra->sjinfo);
	double comparisons = SSK_BULK_SETUP + SSK_BULK_ROW * (outer->rows + inner->rows) +
						 outer->rows * (SSK_BULK_PAIR * block_rows + matches);
	Cost each = SskComparisonCost(
		root, list_make2(draft->comparison.texts[0], draft->comparison.texts[1]), false);
	Cost inputs = outer->total_cost + inner->total_cost;
	Path *paths[2] = {MakePath(draft, 0, outer->rows, inputs + comparisons * each),
					  MakePath(draft, 1, clamp_row_est(matches), 0)};
	JoinCostWorkspace workspace;
	Path *loop;

	initial_cost_nestloop(root, &workspace, type, paths[0], paths[1], extra);
	loop = (Path *) create_nestloop_path(
		root, join, type, &workspace, extra, paths[0], paths[1], extra->restrictlist,
		build_join_pathkeys(root, join, type, outer->pathkeys), NULL);

	/* A hashed semi or anti join is charged only for the comparisons that pass, so allow for the
	 * rest. */
	if (draft->equalities != NIL && (type == JOIN_SEMI || type == JOIN_ANTI))
	{
		loop->total_cost = Max(loop->total_cost - outer->rows * block_rows * each, inputs);
		loop->startup_cost = Min(loop->startup_cost, loop->total_cost);
	}
	add_path(join, loop);
}

static bool
StandsAlone(const RelOptInfo *side)
{
	return side->cheapest_total_path != NULL && side->cheapest_total_path->param_info == NULL;
}

static void
OnJoin(PlannerInfo *root, RelOptInfo *join, RelOptInfo *outer, RelOptInfo *inner, JoinType type,
	   JoinPathExtraData *extra)
{
	Draft draft = {.type = type, .relids = join->relids, .sides = {outer, inner}};
	ListCell *cell;

	if (next_hook != NULL)
		next_hook(root, join, outer, inner, type, extra);
	if (!SskEnableBulkJoin ||
		(type != JOIN_INNER && type != JOIN_LEFT && type != JOIN_SEMI && type != JOIN_ANTI) ||
		!bms_is_empty(join->lateral_relids) || !StandsAlone(outer) || !StandsAlone(inner))
		return;
	foreach (cell, extra->restrictlist)
		TakeComparison(root, &draft, lfirst(cell));
	if (draft.clause == NULL)
		return;
	foreach (cell, extra->restrictlist)
		TakeEquality(root, &draft, lfirst(cell));
	draft.wants_one =
		(type == JOIN_SEMI || type == JOIN_ANTI) && list_length(extra->restrictlist) == 1;
	AddPath(root, join, memcpy(palloc(sizeof(Draft)), &draft, sizeof(Draft)), extra);
}

void
SskInstallBulkJoin(void)
{
	RegisterCustomScanMethods(&SskBulkScans[0]);
	RegisterCustomScanMethods(&SskBulkScans[1]);
	next_hook = set_join_pathlist_hook;
	set_join_pathlist_hook = OnJoin;
}
