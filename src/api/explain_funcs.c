/* ssk_explain. */
#include "pg/call.h"

#include "funcapi.h"

#include "kernel/explain.h"

static SskPrepared *
PrepareArgument(Datum value, const SskKernel *kernel)
{
	SskPrepared *prepared = SskPreparedCreate(kernel);
	SskTextBuffer buffer = {0};

	SskPrepare(prepared, SskTextFromDatum(value, kernel->clean, &buffer));
	return prepared;
}

static void
ReturnLargest(ReturnSetInfo *result, const SskTally *tally, int32 top)
{
	const int32 *order = SskTallyOrder(tally);

	for (int32 i = 0; i < Min(top, tally->vocabulary.count); i++)
	{
		SskChar room[SSK_MAX_PACKED_LENGTH];
		Datum values[2] = {SskTextToDatum(SskVocabularySpell(&tally->vocabulary, order[i], room)),
						   Float8GetDatum(tally->amounts[order[i]])};
		bool nulls[2] = {false, false};

		SskCheckInterrupts();
		tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
		pfree(DatumGetPointer(values[0]));
	}
}

PG_FUNCTION_INFO_V1(ssk_explain);
Datum
ssk_explain(PG_FUNCTION_ARGS)
{
	int32 top = PG_ARGISNULL(3) ? PG_INT32_MAX : PG_GETARG_INT32(3);
	SskTally tally = {0};
	MemoryContext caller;
	SskSum sum;

	SskBeginRows(fcinfo);
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_ARGISNULL(2))
		return (Datum) 0;
	if (top < 1)
		SskError(SSK_BAD_PARAMETER, "Pass NULL for all subsequences.",
				 "top of ssk_explain must be at least 1, not %d", top);

	caller = SskBeginCall();
	sum = SskSumFromDatum(PG_GETARG_DATUM(2));
	for (int32 i = 0; i < sum.count; i++)
	{
		const SskKernel *kernel = &sum.terms[i].kernel;

		SskRequireFitted(kernel, "ssk_explain");
		SskTallyShared(&tally, PrepareArgument(PG_GETARG_DATUM(0), kernel),
					   PrepareArgument(PG_GETARG_DATUM(1), kernel), SskTermShare(&sum, i));
	}
	ReturnLargest((ReturnSetInfo *) fcinfo->resultinfo, &tally, top);
	return SskEndCall(caller);
}
