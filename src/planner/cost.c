/* What a scan costs, and whether the index suits a query's kernel. */
#include "planner/planner.h"

#include <math.h>

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "catalog/pg_amop.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "storage/bufmgr.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/selfuncs.h"
#include "utils/spccache.h"
#include "utils/syscache.h"

#include "base/costs.h"
#include "pg/probe.h"

/* A little over the mean width of a column whose values are all toasted. */
#define POINTER_WIDTH 20

/* Up to this many bytes, a text costs no more to compare than any short one. */
#define SHORT_BYTES 300

bool
SskIndexMayServe(PlannerInfo *root, IndexOptInfo *index, Node *kernel, bool is_phrase)
{
	Relation relation;
	SskIndexMeta meta;
	bool is_usable;

	if (index->hypothetical)
		return true;
	relation = index_open(index->indexoid, NoLock);
	meta = SskIndexGetMeta(relation);
	is_usable = SskIndexIsUsable(relation) && !(is_phrase && SskKernelIsBilinear(&meta.kernel));
	index_close(relation, NoLock);
	if (!is_usable || kernel == NULL)
		return is_usable && SskIndexServes(&meta, (Datum) 0);
	kernel = estimate_expression_value(root, kernel);
	return !IsA(kernel, Const) || ((Const *) kernel)->constisnull ||
		   SskIndexServes(&meta, ((Const *) kernel)->constvalue);
}

static int
OrderStrategy(Oid operator, Oid family)
{
	HeapTuple tuple = SearchSysCache3(AMOPOPID, ObjectIdGetDatum(operator),
									  CharGetDatum(AMOP_ORDER), ObjectIdGetDatum(family));
	int strategy;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "operator %u is not in operator family %u", operator, family);
	strategy = ((Form_pg_amop) GETSTRUCT(tuple))->amopstrategy;
	ReleaseSysCache(tuple);
	return strategy;
}

static bool
MayServeOrder(PlannerInfo *root, IndexOptInfo *index, const OpExpr *distance)
{
	Node *query = lsecond(distance->args);
	bool is_phrase = SskIsPhraseStrategy(OrderStrategy(distance->opno, index->opfamily[0]));

	if (getBaseType(exprType(query)) == TEXTOID)
		return SskIndexMayServe(root, index, NULL, is_phrase);

	query = estimate_expression_value(root, query);
	if (IsA(query, Const) && !((Const *) query)->constisnull)
	{
		Datum kernel = SskProbeOpen(((Const *) query)->constvalue).kernel;

		return SskIndexMayServe(
			root, index, (Node *) makeConst(BYTEAOID, -1, InvalidOid, -1, kernel, false, false),
			is_phrase);
	}

	/* The text may be unknown as yet, and the kernel known. */
	if (IsA(query, FuncExpr) && list_length(((FuncExpr *) query)->args) == 2 &&
		strcmp(get_func_name(((FuncExpr *) query)->funcid), "ssk_query") == 0)
		return SskIndexMayServe(root, index, lsecond(((FuncExpr *) query)->args), is_phrase);
	return true;
}

/* Statistics know a toasted value only by its pointer, so the TOAST table's size stands in. */
static double
LongBytes(PlannerInfo *root, Node *argument)
{
	const Var *column = (Var *) strip_implicit_coercions(argument);
	const RelOptInfo *table;
	Relation relation;
	Oid toast;
	double bytes;

	if (!IsA(column, Var) || column->varlevelsup != 0 ||
		column->varno >= root->simple_rel_array_size || column->varno < 1 ||
		root->simple_rel_array == NULL)
		return 0;
	table = root->simple_rel_array[column->varno];
	if (table == NULL || table->rtekind != RTE_RELATION || table->tuples < 1)
		return 0;
	bytes = get_attavgwidth(root->simple_rte_array[column->varno]->relid, column->varattno);

	/* Short texts that are no mere pointers: whatever is toasted is another column's. */
	if (bytes > POINTER_WIDTH && bytes <= SHORT_BYTES)
		return 0;

	relation = relation_open(root->simple_rte_array[column->varno]->relid, NoLock);
	toast = relation->rd_rel->reltoastrelid;
	relation_close(relation, NoLock);
	if (OidIsValid(toast))
	{
		relation = relation_open(toast, AccessShareLock);
		bytes += (double) RelationGetNumberOfBlocks(relation) * BLCKSZ / table->tuples;
		relation_close(relation, AccessShareLock);
	}
	return Max(bytes - SHORT_BYTES, 0);
}

Cost
SskComparisonCost(PlannerInfo *root, const List *arguments, bool is_phrase)
{
	double bytes = 0;

	for (int i = 0; root != NULL && i < Min(list_length(arguments), 2); i++)
		bytes = fmax(bytes, LongBytes(root, list_nth(arguments, i)));
	return ((is_phrase ? SSK_OPERATORS_PHRASE : SSK_OPERATORS_COMPARISON) +
			SSK_OPERATORS_LONG_BYTE * bytes) *
		   cpu_operator_cost;
}

void
SskIndexCostEstimate(PlannerInfo *root, IndexPath *path, double loops, Cost *startup_cost,
					 Cost *total_cost, Selectivity *selectivity, double *correlation, double *pages)
{
	IndexOptInfo *index = path->indexinfo;
	bool serves_order =
		path->indexorderbys == NIL || MayServeOrder(root, index, linitial(path->indexorderbys));
	List *clauses = NIL;
	double page_cost;
	double pages_read = index->pages;
	double row_cost;
	ListCell *cell;

	/* The planner builds one path for both, so drop an order rather than price the filters out. */
	if (!serves_order && path->indexclauses != NIL)
	{
		serves_order = true;
		path->indexorderbys = NIL;
		path->indexorderbycols = NIL;
		path->path.pathkeys = NIL;
	}

	foreach (cell, path->indexclauses)
		clauses = lappend(clauses, lfirst_node(IndexClause, cell)->rinfo);
	*selectivity = clauselist_selectivity(root, add_predicate_to_index_quals(index, clauses),
										  (int) index->rel->relid, JOIN_INNER, NULL);
	*correlation = 0;
	*pages = index->pages;

	/* Every scan reads all pages in order; repeated ones find them cached. */
	get_tablespace_page_costs(index->reltablespace, NULL, &page_cost);
	if (loops > 1)
		pages_read =
			index_pages_fetched(pages_read * loops, index->pages, index->pages, root) / loops;
	row_cost = (path->indexorderbys != NIL ? SSK_OPERATORS_RANKING : SSK_OPERATORS_SEARCH) *
			   cpu_operator_cost;
	*total_cost = pages_read * page_cost * SSK_INDEX_PAGE_SHARE + index->tuples * row_cost +
				  SSK_OPERATORS_SETUP * cpu_operator_cost;
	*startup_cost =
		path->indexorderbys != NIL ? *total_cost : SSK_OPERATORS_SETUP * cpu_operator_cost;
	if (path->indexorderbys != NIL)
		*total_cost +=
			*selectivity * index->rel->tuples * SSK_OPERATORS_REORDER * cpu_operator_cost;

	/* Even a query that needs no column must visit the table. Outbid enable_seqscan = off. */
	if (!serves_order || path->path.pathtype == T_IndexOnlyScan)
	{
		*startup_cost = *total_cost = 100 * disable_cost;
#if PG_VERSION_NUM >= 180000
		path->path.disabled_nodes = 2;
#endif
	}
}
