/* ssk_auc and ssk_roc. */
#include "pg/aggregate.h"
#include "pg/query.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "learn/metrics.h"
#include "learn/roc.h"

PG_FUNCTION_INFO_V1(ssk_auc_step);
Datum
ssk_auc_step(PG_FUNCTION_ARGS)
{
	SskCases *cases =
		PG_ARGISNULL(0) ? SskStateCreate(fcinfo, sizeof(SskCases)) : SSK_STATE_ARGUMENT(0);

	SskStateEnter(cases);
	if (!PG_ARGISNULL(1) && !PG_ARGISNULL(2))
		SskCasesAdd(cases, PG_GETARG_FLOAT8(1), PG_GETARG_BOOL(2));
	SskStateLeave(cases);
	PG_RETURN_POINTER(cases);
}

PG_FUNCTION_INFO_V1(ssk_auc_combine);
Datum
ssk_auc_combine(PG_FUNCTION_ARGS)
{
	SskCases *cases =
		PG_ARGISNULL(0) ? SskStateCreate(fcinfo, sizeof(SskCases)) : SSK_STATE_ARGUMENT(0);
	const SskCases *other = SSK_STATE_ARGUMENT(1);

	SskStateEnter(cases);
	for (int truth = 0; other != NULL && truth < 2; truth++)
		for (int64 i = 0; i < other->counts[truth]; i++)
		{
			SskCheckInterrupts();
			SskCasesAdd(cases, other->scores[truth][i], truth);
		}
	SskStateLeave(cases);
	PG_RETURN_POINTER(cases);
}

PG_FUNCTION_INFO_V1(ssk_auc_serialize);
Datum
ssk_auc_serialize(PG_FUNCTION_ARGS)
{
	const SskCases *cases = SSK_STATE_ARGUMENT(0);
	SskWriter writer = {0};

	for (int truth = 0; truth < 2; truth++)
	{
		SskWriteNumber(&writer, cases->counts[truth]);
		for (int64 i = 0; i < cases->counts[truth]; i++)
		{
			SskCheckInterrupts();
			SskWriteDouble(&writer, cases->scores[truth][i]);
		}
	}
	return SskStateBytes(&writer);
}

PG_FUNCTION_INFO_V1(ssk_auc_deserialize);
Datum
ssk_auc_deserialize(PG_FUNCTION_ARGS)
{
	SskReader reader = SskStateReader(fcinfo);
	SskCases *cases = palloc0(sizeof(SskCases));

	for (int truth = 0; truth < 2; truth++)
		for (int32 left = SskReadCount(&reader, sizeof(double)); left > 0; left--)
		{
			SskCheckInterrupts();
			SskCasesAdd(cases, SskReadDouble(&reader), truth);
		}
	PG_RETURN_POINTER(cases);
}

PG_FUNCTION_INFO_V1(ssk_auc_final);
Datum
ssk_auc_final(PG_FUNCTION_ARGS)
{
	SskCases *cases = SSK_STATE_ARGUMENT(0);

	if (cases->counts[false] == 0 || cases->counts[true] == 0)
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(SskRocArea(cases));
}

/* NULL if the score is float8 already. */
static PGFunction
ScoreCast(const SskQuery *query)
{
	switch (SskQueryType(query, 0))
	{
		case FLOAT8OID:
			return NULL;
		case FLOAT4OID:
			return ftod;
		case INT2OID:
			return i2tod;
		case INT4OID:
			return i4tod;
		case INT8OID:
			return i8tod;
		case NUMERICOID:
			return numeric_float8;
		default:
			SskQueryRefuseType(query, 0, "a number", NULL);
	}
}

static SskCases
ReadCases(Datum sql)
{
	SskQuery *query = SskQueryOpen(sql, "query", "(score, truth)", 2, 2);
	PGFunction cast = ScoreCast(query);
	MemoryContext row_context =
		AllocSetContextCreate(CurrentMemoryContext, "ssk row", ALLOCSET_SMALL_SIZES);
	SskCases cases = {0};

	if (SskQueryType(query, 1) != BOOLOID)
		SskQueryRefuseType(query, 1, "boolean", "Turn it into a comparison, such as label = 1.");
	while (SskQueryNext(query))
	{
		bool nulls[2];
		Datum score = SskQueryValue(query, 0, &nulls[0]);
		Datum truth = SskQueryValue(query, 1, &nulls[1]);
		MemoryContext caller;
		double number;

		if (nulls[0] || nulls[1])
			continue;
		caller = MemoryContextSwitchTo(row_context);
		number = DatumGetFloat8(cast == NULL ? score : DirectFunctionCall1(cast, score));
		MemoryContextSwitchTo(caller);
		MemoryContextReset(row_context);
		SskCasesAdd(&cases, number, DatumGetBool(truth));
	}
	SskQueryClose(query);
	return cases;
}

PG_FUNCTION_INFO_V1(ssk_roc);
Datum
ssk_roc(PG_FUNCTION_ARGS)
{
	const ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	MemoryContext caller;
	SskCases cases;
	SskRocPoint point;

	SskRequireArgument(fcinfo, 0, "query", "ssk_roc");
	SskBeginRows(fcinfo);
	caller = SskBeginCall();
	cases = ReadCases(PG_GETARG_DATUM(0));
	point = SskRocStart(&cases);
	while (SskRocNext(&cases, &point))
	{
		SskLabelCounts counts = {cases.counts[true], point.reached[true] + point.reached[false],
								 point.reached[true]};
		Datum values[] = {
			Float8GetDatum(point.threshold), Float8GetDatum(SskRecall(counts)),
			Float8GetDatum((double) point.reached[false] / (double) Max(cases.counts[false], 1)),
			Float8GetDatum(SskPrecision(counts)), Float8GetDatum(SskF1(counts))};
		bool nulls[] = {false, cases.counts[true] == 0, cases.counts[false] == 0, false, false};

		tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
	}
	return SskEndCall(caller);
}
