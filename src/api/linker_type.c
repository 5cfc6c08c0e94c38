/* The type ssk_linker, whose binary form is in link/linker_format.c; and ssk_linker_info. */
#include "api/linker_type.h"

#include "link/compare.h"
#include "pg/checked_value.h"
#include "pg/json.h"

#define TYPE "ssk_linker"

static void *
Unpack(SskReader *reader)
{
	return SskLinkerRead(reader);
}

static void
Check(SskReader *reader)
{
	SskLinkerRead(reader);
}

static const SskCheckedType linker_type = {TYPE, SSK_LINKER_FORMAT,
										   "Linkers come from ssk_train_linker.", Check};

SskStoredArgument *
SskLinkerArgumentCreate(MemoryContext context)
{
	return SskStoredArgumentCreate(context, TYPE, Unpack);
}

const SskLinker *
SskLinkerPin(Datum value)
{
	return SskStoredPin(value, TYPE, Unpack);
}

void
SskRequireLinkerColumns(SskPacker *packer, const char *argument, const SskLinker *linker)
{
	SskColumnType types[SSK_MAX_COLUMNS];

	for (int32 column = 0; column < linker->column_count; column++)
		types[column] = linker->columns[column].type;
	SskRequireSameColumns(packer, argument, types, linker->column_count, "linker");
}

PG_FUNCTION_INFO_V1(ssk_linker_in);
Datum
ssk_linker_in(PG_FUNCTION_ARGS)
{
	return SskCheckedIn(fcinfo, &linker_type);
}

PG_FUNCTION_INFO_V1(ssk_linker_out);
Datum
ssk_linker_out(PG_FUNCTION_ARGS)
{
	return SskCheckedOut(fcinfo, &linker_type);
}

PG_FUNCTION_INFO_V1(ssk_linker_recv);
Datum
ssk_linker_recv(PG_FUNCTION_ARGS)
{
	return SskCheckedReceive(fcinfo, &linker_type);
}

PG_FUNCTION_INFO_V1(ssk_linker_send);
Datum
ssk_linker_send(PG_FUNCTION_ARGS)
{
	return SskCheckedSend(fcinfo, &linker_type);
}

static void
PushWeight(JsonbParseState **state, const char *key, double weight)
{
	SskPushNumberField(state, key, round(weight * 1000) / 1000 + 0.0);
}

static void
PushRepeats(JsonbParseState **state, const SskLinker *linker, int32 column)
{
	SskPushString(state, WJB_KEY, "repeats");
	pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
	for (int32 i = 0; i < linker->dependence_count; i++)
	{
		const SskDependence *dependence = &linker->dependences[i];

		if (dependence->columns[0] != column && dependence->columns[1] != column)
			continue;
		SskPushText(
			state, WJB_KEY,
			linker->columns[dependence->columns[dependence->columns[0] == column]].type.name);
		SskPushNumber(state, WJB_VALUE, round(dependence->in_agreement * 100) / 100);
	}
	pushJsonbValue(state, WJB_END_OBJECT, NULL);
}

static void
PushColumn(JsonbParseState **state, const SskLinker *linker, int32 column)
{
	const SskLinkerColumn *own = &linker->columns[column];
	int32 usual = (int32) (1 + own->coincidence * own->known);

	pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
	SskPushString(state, WJB_KEY, "name");
	SskPushText(state, WJB_VALUE, own->type.name);
	SskPushStringField(state, "type", SskValueKindName(own->type.kind));
	SskPushNumberField(state, "placeholders", own->placeholder_count);
	PushWeight(state, "agreement", SskLoneWeight(linker, column, (SskAgreement){SSK_EQUAL, usual}));
	PushWeight(state, "rare_agreement",
			   SskLoneWeight(linker, column, (SskAgreement){SSK_EQUAL, 1}));
	PushWeight(state, "disagreement", SskLoneWeight(linker, column, (SskAgreement){0, 0}));
	PushRepeats(state, linker, column);
	pushJsonbValue(state, WJB_END_OBJECT, NULL);
}

PG_FUNCTION_INFO_V1(ssk_linker_info);
Datum
ssk_linker_info(PG_FUNCTION_ARGS)
{
	const SskLinker *linker = SskLinkerPin(PG_GETARG_DATUM(0));
	JsonbParseState *state = NULL;

	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	SskPushNumberField(&state, "format", SSK_LINKER_FORMAT);
	SskPushNumberField(&state, "rows", (double) linker->rows);
	SskPushNumberField(&state, "labels", (double) linker->labels);
	SskPushStringField(&state, "weighs", linker->weighs_rows ? "whole rows" : "columns");
	PushWeight(&state, "prior", linker->prior);
	if (SskHasRowWeight(linker))
	{
		SskPushString(&state, WJB_KEY, "whole_row");
		pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
		PushWeight(&state, "agreement", SskRowWeight(linker, 1));
		PushWeight(&state, "disagreement", SskRowWeight(linker, 0));
		pushJsonbValue(&state, WJB_END_OBJECT, NULL);
	}
	SskPushString(&state, WJB_KEY, "columns");
	pushJsonbValue(&state, WJB_BEGIN_ARRAY, NULL);
	for (int32 column = 0; column < linker->column_count; column++)
		PushColumn(&state, linker, column);
	pushJsonbValue(&state, WJB_END_ARRAY, NULL);
	PG_RETURN_JSONB_P(JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL)));
}
