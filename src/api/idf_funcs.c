/* The aggregate ssk_idf. */
#include "pg/aggregate.h"

#include "utils/memutils.h"

#include "kernel/fit.h"

typedef struct IdfState
{
	SskSum kernel; /* without weights */
	SskIdentity identity;
	SskIdf *counts; /* by term; used by those with idf */
} IdfState;

/* A call site's scratch, which all its groups share. */
typedef struct Counter
{
	SskPrepared *prepared[SSK_MAX_TERMS];
	SskDigest kernel; /* that they are prepared for */
	SskTextBuffer buffer;
} Counter;

/* Of a sum, the terms that ask for idf; if none does, all. */
static SskSum
UnfittedKernel(FunctionCallInfo fcinfo)
{
	SskSum sum = SskAggregateKernel(fcinfo, 2, SskMatrixKernel(), "ssk_idf");
	bool some_ask = false;

	for (int32 i = 0; i < sum.count; i++)
		some_ask |= sum.terms[i].kernel.idf;
	for (int32 i = 0; i < sum.count; i++)
		if (sum.terms[i].kernel.idf || !some_ask)
			sum.terms[i].kernel = SskKernelWithIdf(&sum.terms[i].kernel, "ssk_idf");
	return sum;
}

static IdfState *
CreateState(FunctionCallInfo fcinfo, SskSum kernel)
{
	IdfState *state = SskStateCreate(fcinfo, sizeof(IdfState));

	SskStateEnter(state);
	state->kernel = SskSumCopy(&kernel);
	state->counts = SSK_NEW_ZERO(SskIdf, kernel.count);
	SskStateLeave(state);
	return state;
}

/* The row's text, with its features under one term. */
static SskPrepared *
PrepareRow(FunctionCallInfo fcinfo, const IdfState *state, int32 term)
{
	const SskKernel *kernel = &state->kernel.terms[term].kernel;
	FmgrInfo *site = fcinfo->flinfo;
	Counter *counter;
	SskPrepared *prepared;
	MemoryContext caller;

	if (site->fn_extra == NULL)
		site->fn_extra =
			MemoryContextAllocZero(SskCallContextCreate(site->fn_mcxt), sizeof(Counter));
	counter = site->fn_extra;
	caller = MemoryContextSwitchTo(GetMemoryChunkContext(counter));
	if (memcmp(&counter->kernel, &state->identity.digest, sizeof(SskDigest)) != 0)
	{
		for (int i = 0; i < SSK_MAX_TERMS; i++)
			if (counter->prepared[i] != NULL)
				SskPreparedFree(counter->prepared[i]);
		*counter = (Counter){.kernel = state->identity.digest, .buffer = counter->buffer};
	}
	if (counter->prepared[term] == NULL)
		counter->prepared[term] = SskPreparedCreate(kernel);
	prepared = counter->prepared[term];
	SskPrepare(prepared, SskTextFromDatum(PG_GETARG_DATUM(1), kernel->clean, &counter->buffer));
	for (int part = 0; part < prepared->main_parts; part++)
		SskPreparedFeatures(prepared, part);
	MemoryContextSwitchTo(caller);
	return prepared;
}

PG_FUNCTION_INFO_V1(ssk_idf_step);
Datum
ssk_idf_step(PG_FUNCTION_ARGS)
{
	IdfState *state =
		PG_ARGISNULL(0) ? CreateState(fcinfo, UnfittedKernel(fcinfo)) : SSK_STATE_ARGUMENT(0);

	SskRequireSameKernel(fcinfo, 2, &state->identity, "ssk_idf");
	for (int32 term = 0; term < state->kernel.count && !PG_ARGISNULL(1); term++)
	{
		SskPrepared *prepared;

		if (!state->kernel.terms[term].kernel.idf)
			continue;
		prepared = PrepareRow(fcinfo, state, term);
		SskStateEnter(state);
		SskIdfCount(&state->counts[term], prepared);
		SskStateLeave(state);
	}
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(ssk_idf_combine);
Datum
ssk_idf_combine(PG_FUNCTION_ARGS)
{
	IdfState *state = SSK_STATE_ARGUMENT(0);
	const IdfState *other = SSK_STATE_ARGUMENT(1);

	if (other == NULL)
		SSK_RETURN_STATE(state);
	if (state == NULL)
		state = CreateState(fcinfo, other->kernel);
	SskRequireSameDigest(&state->identity.digest, other->identity.digest, "ssk_idf");
	SskStateEnter(state);
	for (int32 term = 0; term < state->kernel.count; term++)
		SskIdfMerge(&state->counts[term], &other->counts[term]);
	SskStateLeave(state);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(ssk_idf_serialize);
Datum
ssk_idf_serialize(PG_FUNCTION_ARGS)
{
	const IdfState *state = SSK_STATE_ARGUMENT(0);
	SskWriter writer = {0};

	SskWriteBytes(&writer, &state->identity.digest, sizeof(SskDigest));
	SskSumWrite(&state->kernel, &writer);
	for (int32 term = 0; term < state->kernel.count; term++)
		SskIdfWrite(&state->counts[term], &writer);
	return SskStateBytes(&writer);
}

PG_FUNCTION_INFO_V1(ssk_idf_deserialize);
Datum
ssk_idf_deserialize(PG_FUNCTION_ARGS)
{
	SskReader reader = SskStateReader(fcinfo);
	IdfState *state = palloc0(sizeof(IdfState));

	memcpy(&state->identity.digest, SskReadBytes(&reader, sizeof(SskDigest)), sizeof(SskDigest));
	state->kernel = SskSumRead(&reader);
	state->counts = SSK_NEW(SskIdf, state->kernel.count);
	for (int32 term = 0; term < state->kernel.count; term++)
		state->counts[term] = *SskIdfRead(&reader);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(ssk_idf_final);
Datum
ssk_idf_final(PG_FUNCTION_ARGS)
{
	const IdfState *state = SSK_STATE_ARGUMENT(0);
	SskSum fitted = SskSumCopy(&state->kernel);
	int64 rows = 0;

	for (int32 term = 0; term < fitted.count; term++)
	{
		if (fitted.terms[term].kernel.idf)
			fitted.terms[term].kernel.weights = &state->counts[term];
		rows += state->counts[term].rows;
	}
	if (rows == 0)
		PG_RETURN_NULL();
	return SskSumToDatum(&fitted);
}
