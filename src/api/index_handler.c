/* What the access method tells PostgreSQL about itself: abilities, options and operators. */
#include "index/index.h"

#include "access/amvalidate.h"
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/reloptions.h"
#include "catalog/pg_amop.h"
#include "catalog/pg_opclass.h"
#include "catalog/pg_type.h"
#include "commands/vacuum.h"
#include "utils/catcache.h"
#include "utils/regproc.h"
#include "utils/rel.h"
#include "utils/syscache.h"

typedef struct Options
{
	int32 varlena_header;
	int kernel; /* the offset of a string */
} Options;

static relopt_kind option_kind;

static SskKernel
ParseKernel(const char *source)
{
	char *weights = NULL;
	SskKernel kernel = SskKernelParse(source, &weights);

	if (kernel.kind != SSK_KIND_AUTO &&
		(!SskKernelIsLinear(&kernel) || !kernel.normalized || kernel.idf))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("an ssk index cannot use kernel %s", SskKernelFormat(&kernel, NULL)),
			errhint(
				"Use auto, or a normalized span, ngram or word kernel without idf and with at most %d patterns a position.",
				SSK_MAX_PATTERNS));
	return kernel;
}

static void
ValidateKernel(const char *source)
{
	if (source != NULL)
		ParseKernel(source);
}

void
SskDefineIndexOptions(void)
{
	option_kind = add_reloption_kind();
	add_string_reloption(option_kind, "kernel", "The kernel whose searches the index serves", NULL,
						 ValidateKernel, AccessExclusiveLock);
}

static bytea *
ParseOptions(Datum options, bool validate)
{
	static const relopt_parse_elt table[] = {
		{.optname = "kernel", .opttype = RELOPT_TYPE_STRING, .offset = offsetof(Options, kernel)}};

	return build_reloptions(options, validate, option_kind, sizeof(Options), table,
							lengthof(table));
}

SskKernel
SskIndexKernelOption(Relation index)
{
	const Options *options = (const Options *) index->rd_options;

	if (options == NULL || options->kernel == 0)
		return SskKernelDefault(SSK_KIND_AUTO);
	return ParseKernel((const char *) options + options->kernel);
}

static bool
IsValidMember(Form_pg_amop member)
{
	bool orders = member->amopstrategy != SSK_WITHIN_STRATEGY;

	return member->amoppurpose == (orders ? AMOP_ORDER : AMOP_SEARCH) &&
		   check_amop_signature(member->amopopr, orders ? FLOAT8OID : BOOLOID, TEXTOID,
								member->amoprighttype) &&
		   (member->amoprighttype == TEXTOID) ==
			   (member->amopstrategy == SSK_TEXT_DISTANCE_STRATEGY) &&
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
	routine->amoptions = ParseOptions;
	routine->amproperty = GetProperty;
	routine->amvalidate = ValidateOperatorClass;
	routine->ambeginscan = SskIndexBeginScan;
	routine->amrescan = SskIndexRescan;
	routine->amgettuple = SskIndexGetTuple;
	routine->amgetbitmap = SskIndexGetBitmap;
	routine->amendscan = SskIndexEndScan;
	PG_RETURN_POINTER(routine);
}
