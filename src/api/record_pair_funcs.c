/* ssk_link_probability and ssk_explain_link. */
#include "postgres.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "api/linker_type.h"
#include "link/compare.h"

/* One record argument of a call site. */
typedef struct Argument
{
	Oid type;
	int32 typmod;
	TupleDesc description;
	SskPacker *packer;
	Datum *values;
	bool *nulls;
} Argument;

/* All but `stored` is made anew when the linker or a record's type changes. */
typedef struct Site
{
	SskStoredArgument *stored;
	const SskLinker *linker; /* NULL while it is being made */
	MemoryContext context;
	Argument arguments[2];
	SskComparer *comparer;
} Site;

static Argument
ArgumentFor(HeapTupleHeader record, const char *name, const SskLinker *linker)
{
	Argument argument = {.type = HeapTupleHeaderGetTypeId(record),
						 .typmod = HeapTupleHeaderGetTypMod(record)};

	argument.description = lookup_rowtype_tupdesc_copy(argument.type, argument.typmod);
	argument.packer = SskPackerCreate(argument.description, 0, name);
	argument.values = SSK_NEW(Datum, argument.description->natts);
	argument.nulls = SSK_NEW(bool, argument.description->natts);
	SskRequireLinkerColumns(argument.packer, name, linker);
	return argument;
}

static const SskCell *
Pack(const Argument *argument, HeapTupleHeader record)
{
	HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(record), .t_data = record};
	int kept = 0;

	heap_deform_tuple(&tuple, argument->description, argument->values, argument->nulls);
	for (int i = 0; i < argument->description->natts; i++)
	{
		argument->values[kept] = argument->values[i];
		argument->nulls[kept] = argument->nulls[i];
		kept += !TupleDescAttr(argument->description, i)->attisdropped;
	}
	SskPack(argument->packer, argument->values, argument->nulls);
	return (const SskCell *) argument->packer->record.bytes;
}

static bool
IsOfType(HeapTupleHeader record, const Argument *argument)
{
	return HeapTupleHeaderGetTypeId(record) == argument->type &&
		   HeapTupleHeaderGetTypMod(record) == argument->typmod;
}

/* Leaves the site's memory context current. */
static SskComparer *
LoadPair(FunctionCallInfo fcinfo)
{
	HeapTupleHeader records[2] = {PG_GETARG_HEAPTUPLEHEADER(1), PG_GETARG_HEAPTUPLEHEADER(2)};
	Site *site = fcinfo->flinfo->fn_extra;
	const SskLinker *linker;

	if (site == NULL)
	{
		site = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(Site));
		site->stored = SskLinkerArgumentCreate(fcinfo->flinfo->fn_mcxt);
		fcinfo->flinfo->fn_extra = site;
	}
	linker = SskStoredOpen(site->stored, PG_GETARG_DATUM(0));
	if (linker != site->linker || !IsOfType(records[0], &site->arguments[0]) ||
		!IsOfType(records[1], &site->arguments[1]))
	{
		site->linker = NULL;
		if (site->context != NULL)
			MemoryContextDelete(site->context);
		site->context = NULL;
		site->context = SskCallContextCreate(fcinfo->flinfo->fn_mcxt);
		MemoryContextSwitchTo(site->context);
		site->arguments[0] = ArgumentFor(records[0], "a", linker);
		site->arguments[1] = ArgumentFor(records[1], "b", linker);
		site->comparer = SskComparerCreate(linker);
		site->linker = linker;
	}
	MemoryContextSwitchTo(site->context);
	for (int side = 0; side < 2; side++)
		SskComparerSet(site->comparer, side, Pack(&site->arguments[side], records[side]));
	return site->comparer;
}

PG_FUNCTION_INFO_V1(ssk_link_probability);
Datum
ssk_link_probability(PG_FUNCTION_ARGS)
{
	MemoryContext caller = CurrentMemoryContext;
	double log_odds = SskCompare(LoadPair(fcinfo));

	MemoryContextSwitchTo(caller);
	PG_RETURN_FLOAT8(SskProbabilityOf(log_odds));
}

/* A negative similarity is returned as NULL. */
static void
ReturnWeight(FunctionCallInfo fcinfo, Datum field, double similarity, double weight)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Datum values[] = {field, Float8GetDatum(similarity), Float8GetDatum(weight)};
	bool nulls[] = {false, similarity < 0, false};

	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

PG_FUNCTION_INFO_V1(ssk_explain_link);
Datum
ssk_explain_link(PG_FUNCTION_ARGS)
{
	MemoryContext caller = CurrentMemoryContext;
	SskComparer *comparer = LoadPair(fcinfo);
	const SskLinker *linker = comparer->linker;
	double weights[SSK_MAX_COLUMNS];
	double row_weight = SskExplainPair(comparer, weights);

	MemoryContextSwitchTo(caller);
	SskBeginRows(fcinfo);
	for (int32 column = 0; column < linker->column_count; column++)
		ReturnWeight(
			fcinfo, SskTextToDatum(linker->columns[column].type.name),
			comparer->agreements[column].level == SSK_UNKNOWN ? -1 : comparer->similarities[column],
			weights[column]);
	if (SskHasRowWeight(linker))
		ReturnWeight(fcinfo, CStringGetTextDatum("(whole row)"), comparer->row_similarity,
					 row_weight);
	ReturnWeight(fcinfo, CStringGetTextDatum("(prior)"), -1, linker->prior);
	return (Datum) 0;
}
