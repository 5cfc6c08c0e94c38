/* What the access method and the functions that it serves tell PostgreSQL about themselves. */
#include "index/index.h"

#include "access/amvalidate.h"
#include "access/genam.h"
#include "access/htup_details.h"
#include "catalog/pg_amop.h"
#include "catalog/pg_opclass.h"
#include "catalog/pg_type.h"
#include "commands/vacuum.h"
#include "utils/catcache.h"
#include "utils/regproc.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "planner/planner.h"

static bool
IsValidMember(Form_pg_amop member)
{
	int strategy = SskWholeTextStrategy(member->amopstrategy);
	bool orders = strategy != SSK_WITHIN_STRATEGY;

	return member->amoppurpose == (orders ? AMOP_ORDER : AMOP_SEARCH) &&
		   check_amop_signature(member->amopopr, orders ? FLOAT8OID : BOOLOID, TEXTOID,
								member->amoprighttype) &&
		   (member->amoprighttype == TEXTOID) == (strategy == SSK_TEXT_DISTANCE_STRATEGY) &&
		   (!orders || opfamily_can_sort_type(member->amopsortfamily, FLOAT8OID));
}

static bool
ValidateOperatorClass(Oid class_id)
{
	HeapTuple tuple = SearchSysCache1(CLAOID, ObjectIdGetDatum(class_id));
	Form_pg_opclass class;
	CatCList *members;
	bool valid = true;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for operator class %u", class_id);
	class = (Form_pg_opclass) GETSTRUCT(tuple);
	members = SearchSysCacheList1(AMOPSTRATEGY, ObjectIdGetDatum(class->opcfamily));
	for (int i = 0; i < members->n_members; i++)
	{
		Form_pg_amop member = (Form_pg_amop) GETSTRUCT(&members->members[i]->tuple);

		if (IsValidMember(member))
			continue;
		ereport(INFO, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("operator %s does not fit strategy %d of ssk operator class \"%s\"",
					   format_operator(member->amopopr), member->amopstrategy,
					   NameStr(class->opcname)));
		valid = false;
	}
	if (class->opcintype != TEXTOID || members->n_members != SSK_STRATEGIES)
	{
		ereport(INFO, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("ssk operator class \"%s\" must be for type text and have %d operators",
					   NameStr(class->opcname), SSK_STRATEGIES));
		valid = false;
	}
	ReleaseCatCacheList(members);
	ReleaseSysCache(tuple);
	return valid;
}

static bool
GetProperty(Oid index, int column, IndexAMProperty property, const char *name, bool *result,
			bool *is_null)
{
	if (property != AMPROP_DISTANCE_ORDERABLE || column == 0)
		return false;
	*result = true;
	return true;
}

static char *
NamePhase(int64 phase)
{
	return phase == SSK_PHASE_SUMMARIZE ? "summarizing texts" : NULL;
}

/* Only upgrade scripts declare it, for indexes of this method. */
PG_FUNCTION_INFO_V1(ssk_index_is_outdated);
Datum
ssk_index_is_outdated(PG_FUNCTION_ARGS)
{
	Relation index = index_open(PG_GETARG_OID(0), AccessShareLock);
	bool is_outdated = SskIndexGetMeta(index).is_outdated;

	index_close(index, AccessShareLock);
	PG_RETURN_BOOL(is_outdated);
}

PG_FUNCTION_INFO_V1(ssk_index_handler);
Datum
ssk_index_handler(PG_FUNCTION_ARGS)
{
	IndexAmRoutine *routine = makeNode(IndexAmRoutine);

	routine->amstrategies = SSK_STRATEGIES;
	routine->amcanorderbyop = true;
	routine->amoptionalkey = true;
	routine->amparallelvacuumoptions =
		VACUUM_OPTION_PARALLEL_BULKDEL | VACUUM_OPTION_PARALLEL_COND_CLEANUP;

	routine->ambuild = SskIndexBuild;
	routine->ambuildempty = SskIndexBuildEmpty;
	routine->ambuildphasename = NamePhase;
	routine->aminsert = SskIndexInsert;
	routine->ambulkdelete = SskIndexBulkDelete;
	routine->amvacuumcleanup = SskIndexVacuumCleanup;
	routine->amcostestimate = SskIndexCostEstimate;
	routine->amoptions = SskIndexOptions;
	routine->amproperty = GetProperty;
	routine->amvalidate = ValidateOperatorClass;
	routine->ambeginscan = SskIndexBeginScan;
	routine->amrescan = SskIndexRescan;
	routine->amgettuple = SskIndexGetTuple;
	routine->amgetbitmap = SskIndexGetBitmap;
	routine->amendscan = SskIndexEndScan;
	PG_RETURN_POINTER(routine);
}

static const List *
ArgumentsOf(const Node *call)
{
	if (call != NULL && IsA(call, FuncExpr))
		return ((const FuncExpr *) call)->args;
	return call != NULL && IsA(call, OpExpr) ? ((const OpExpr *) call)->args : NIL;
}

static Datum
Support(Node *request, bool is_phrase)
{
	if (IsA(request, SupportRequestIndexCondition))
		PG_RETURN_POINTER(SskIndexCondition((SupportRequestIndexCondition *) request, is_phrase));
	if (IsA(request, SupportRequestSelectivity))
	{
		SupportRequestSelectivity *estimate = (SupportRequestSelectivity *) request;

		estimate->selectivity = SskSimilarSelectivity(estimate, is_phrase);
		PG_RETURN_POINTER(estimate);
	}
	if (IsA(request, SupportRequestCost))
	{
		SupportRequestCost *cost = (SupportRequestCost *) request;

		cost->startup = 0;
		cost->per_tuple = SskComparisonCost(cost->root, ArgumentsOf(cost->node), is_phrase);
		PG_RETURN_POINTER(cost);
	}
	PG_RETURN_POINTER(NULL);
}

PG_FUNCTION_INFO_V1(ssk_similar_support);
Datum
ssk_similar_support(PG_FUNCTION_ARGS)
{
	return Support((Node *) PG_GETARG_POINTER(0), false);
}

PG_FUNCTION_INFO_V1(ssk_phrase_support);
Datum
ssk_phrase_support(PG_FUNCTION_ARGS)
{
	return Support((Node *) PG_GETARG_POINTER(0), true);
}
