/* ssk_dedupe, ssk_link, their forms for ids of any type, and ssk_train_linker. */
#include "postgres.h"

#include "utils/memutils.h"

#include "api/linker_type.h"
#include "join/ids.h"
#include "join/join.h"
#include "join/link_labels.h"
#include "join/record_job.h"
#include "pg/record_datum.h"

/* Of ssk.max_memory, for ids. */
#define ID_SHARE 0.0625

PG_FUNCTION_INFO_V1(ssk_dedupe);
PG_FUNCTION_INFO_V1(ssk_dedupe_as);
PG_FUNCTION_INFO_V1(ssk_link);
PG_FUNCTION_INFO_V1(ssk_link_as);
PG_FUNCTION_INFO_V1(ssk_train_linker);

typedef struct Call
{
	FunctionCallInfo fcinfo;
	const char *function;
	bool typed; /* the first argument gives the ids' type, and the others follow it */
	bool has_two_sides;
	MemoryContext caller;
	const SskLinker *linker; /* if one is given */
	SskIds *ids;			 /* unless it trains */
	SskLinkLabels *labels;
	SskRecordJob *job; /* once the first query has shown its columns */
	const char *first_query;
} Call;

static void
ReadQuery(Call *call, int argument, const char *name)
{
	bool right = call->job != NULL;
	Oid id_type = SskIdType(call->fcinfo, call->typed);
	SskTextCast *id_cast;
	SskPacker *packer;
	SskQuery *query;

	SskRequireArgument(call->fcinfo, call->typed + argument, name, call->function);
	query = SskRecordQueryOpen(call->fcinfo->args[call->typed + argument].value, name, &packer);
	id_cast = call->labels != NULL ? SskTextCastCreate(SskQueryType(query, 0)) : NULL;
	if (call->ids != NULL)
		SskQueryRequireId(query, 0, id_type, call->function);
	if (call->linker != NULL)
		SskRequireLinkerColumns(packer, name, call->linker);
	if (right)
		SskRequireSameColumns(packer, name, call->job->set.types, call->job->set.columns,
							  call->first_query);
	else
		call->job = SskRecordJobCreate(packer->types, packer->columns, call->has_two_sides);
	call->first_query = name;
	while (SskQueryNext(query))
	{
		int32 row = SskJoinRowNumber(call->job->set.row_count, call->function);
		bool is_null;
		Datum id = SskQueryValue(query, 0, &is_null);

		if (call->ids != NULL)
			SskIdsAppend(call->ids, SskQueryId(query, 0, id_type));
		if (call->labels != NULL && !is_null)
			SskLinkLabelsNote(call->labels, SskLabelText(id_cast, id), right, row);
		SskPackRow(packer, query);
		SskRecordSetAdd(&call->job->set, &packer->record, right);
	}
	SskQueryClose(query);
}

/* The linker is the last argument, and the threshold follows the queries. */
static double
Begin(Call *call)
{
	FunctionCallInfo fcinfo = call->fcinfo;
	int argument = call->typed + 1 + call->has_two_sides;
	double threshold;

	SskRequireArgument(fcinfo, argument, "threshold", call->function);
	threshold = PG_GETARG_FLOAT8(argument);
	SskRequireProbability(threshold, call->function);
	SskBeginRows(fcinfo);
	call->caller = SskBeginCall();
	call->ids =
		SskIdsCreate(SskIdType(fcinfo, call->typed), (size_t) (ID_SHARE * (double) SskMaxMemory()));
	if (!PG_ARGISNULL(PG_NARGS() - 1))
		call->linker = SskLinkerPin(PG_GETARG_DATUM(PG_NARGS() - 1));

	ReadQuery(call, 0, call->has_two_sides ? "left_query" : "query");
	if (call->has_two_sides)
		ReadQuery(call, 1, "right_query");
	SskIdsFinish(call->ids);
	if (call->linker != NULL)
		SskRecordJobUse(call->job, call->linker);
	else
		SskRecordJobLearn(call->job);
	return threshold;
}

static Datum
Finish(const Call *call)
{
	SskIdsClose(call->ids);
	SskRecordJobClose(call->job);
	return SskEndCall(call->caller);
}

/* (query, threshold, linker) */
static Datum
Dedupe(Call *call)
{
	double threshold = Begin(call);
	SskEntities entities = SskRecordJobDedupe(call->job, threshold);

	for (int32 row = 0; row < call->job->set.row_count; row++)
	{
		SskCheckInterrupts();
		SskReturnMatch(call->fcinfo, call->ids,
					   (SskMatch){row, entities.first_rows[row], entities.probabilities[row]},
					   !entities.is_alone[row]);
	}
	return Finish(call);
}

static void
ReturnLink(void *argument, SskMatch link)
{
	const Call *call = argument;

	SskCheckInterrupts();
	SskReturnMatch(call->fcinfo, call->ids, link, true);
}

/* (left_query, right_query, threshold, one_to_one, linker) */
static Datum
Link(Call *call)
{
	FunctionCallInfo fcinfo = call->fcinfo;
	double threshold;

	SskRequireArgument(fcinfo, call->typed + 3, "one_to_one", call->function);
	call->has_two_sides = true;
	threshold = Begin(call);
	SskRecordJobLink(call->job, threshold, PG_GETARG_BOOL(call->typed + 3), ReturnLink, call);
	return Finish(call);
}

Datum
ssk_dedupe(PG_FUNCTION_ARGS)
{
	return Dedupe(&(Call){.fcinfo = fcinfo, .function = "ssk_dedupe"});
}

Datum
ssk_dedupe_as(PG_FUNCTION_ARGS)
{
	return Dedupe(&(Call){.fcinfo = fcinfo, .function = "ssk_dedupe_as", .typed = true});
}

Datum
ssk_link(PG_FUNCTION_ARGS)
{
	return Link(&(Call){.fcinfo = fcinfo, .function = "ssk_link"});
}

Datum
ssk_link_as(PG_FUNCTION_ARGS)
{
	return Link(&(Call){.fcinfo = fcinfo, .function = "ssk_link_as", .typed = true});
}

/* (query, right_query, labels) */
Datum
ssk_train_linker(PG_FUNCTION_ARGS)
{
	Call call = {.fcinfo = fcinfo,
				 .function = "ssk_train_linker",
				 .has_two_sides = !PG_ARGISNULL(1),
				 .caller = SskBeginCall()};
	MemoryContext work = CurrentMemoryContext;
	SskWriter writer = {0};
	SskLinker *linker;
	Datum result;

	if (!PG_ARGISNULL(2))
		call.labels = SskLinkLabelsRead(PG_GETARG_DATUM(2), call.has_two_sides);
	ReadQuery(&call, 0, "query");
	if (call.has_two_sides)
		ReadQuery(&call, 1, "right_query");
	linker = SskRecordJobLearn(call.job);
	if (call.labels != NULL)
		SskLinkLabelsFit(call.labels, linker, &call.job->set);
	SskLinkerWrite(linker, &writer);
	SskRecordJobClose(call.job);
	MemoryContextSwitchTo(call.caller);
	result = SskStoredMake(writer.bytes, writer.size);
	MemoryContextDelete(work);
	return result;
}
