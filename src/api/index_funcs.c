/* ssk_index_kernel. */
#include "index/index.h"

#include "access/relation.h"
#include "access/xlog.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/rel.h"
#include "utils/rls.h"

/* Weights spell out pieces of the rows, so they are for those who may read all of them. */
static bool
MayReadTexts(Relation index)
{
	Oid table = index->rd_index->indrelid;
	AttrNumber column = index->rd_index->indkey.values[0];

	return (pg_class_aclcheck(table, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
			(column != InvalidAttrNumber &&
			 pg_attribute_aclcheck(table, column, GetUserId(), ACL_SELECT) == ACLCHECK_OK)) &&
		   check_enable_rls(table, InvalidOid, true) != RLS_ENABLED;
}

static void
RequireReadable(Relation index)
{
	if (index->rd_rel->relkind == RELKIND_PARTITIONED_INDEX)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("index \"%s\" is partitioned", RelationGetRelationName(index)),
				errhint("Each partition's index has a kernel of its own: name one of those."));
	if (index->rd_rel->relkind != RELKIND_INDEX || index->rd_indam->ambuild != SskIndexBuild)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is not an ssk index", RelationGetRelationName(index)),
				errhint("Name an index that was created with USING ssk."));
	if (RELATION_IS_OTHER_TEMP(index) || !index->rd_index->indisvalid ||
		(!RelationIsPermanent(index) && RecoveryInProgress()))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("index \"%s\" cannot be read now", RelationGetRelationName(index)),
				errhint("It is invalid, another session's, or unlogged on a standby."));
	if (SskIndexGetMeta(index).kernel.idf && !MayReadTexts(index))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied for the weights of index \"%s\"",
					   RelationGetRelationName(index)),
				errhint("They need the right to read the indexed texts in all rows."));
}

/* A query may call it for every row, so the call site keeps the value. */
PG_FUNCTION_INFO_V1(ssk_index_kernel);
Datum
ssk_index_kernel(PG_FUNCTION_ARGS)
{
	Relation index = relation_open(PG_GETARG_OID(0), AccessShareLock);
	FmgrInfo *site = fcinfo->flinfo;
	SskIndexMeta meta;

	RequireReadable(index);
	meta = SskIndexGetMeta(index);
	if (site->fn_extra == NULL || !SskIndexServes(&meta, PointerGetDatum(site->fn_extra)))
	{
		MemoryContext caller = MemoryContextSwitchTo(site->fn_mcxt);
		void *old = site->fn_extra;

		site->fn_extra = DatumGetPointer(SskIndexReadKernel(index));
		SskFree(old);
		MemoryContextSwitchTo(caller);
	}
	relation_close(index, NoLock);
	PG_RETURN_POINTER(site->fn_extra);
}
