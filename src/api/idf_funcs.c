/* The aggregate ssk_idf. */
#include "pg/aggregate.h"

#include "utils/memutils.h"

#include "kernel/fit.h"

typedef struct IdfState
{
	SskKernel kernel; /* with idf, without weights */
	SskIdentity identity;
	SskIdf *counts;
} IdfState;

/* A call site's scratch, which all its groups share. */
typedef struct Counter
{
	SskPrepared *prepared;
	SskDigest kernel; /* that it is prepared for */
	SskTextBuffer buffer;
} Counter;

static SskKernel
UnfittedKernel(FunctionCallInfo fcinfo)
{
	SskKernel kernel = SskAggregateKernel(fcinfo, 2, "ssk_idf");

	return SskKernelWithIdf(&kernel, "ssk_idf");
}

static IdfState *
CreateState(FunctionCallInfo fcinfo, SskKernel kernel)
{
	IdfState *state = SskStateCreate(fcinfo, sizeof(IdfState));

	state->kernel = kernel;
	SskStateEnter(state);
	state->counts = SSK_NEW_ZERO(SskIdf, 1);
	SskStateLeave(state);
	return state;
}

/* The row's text, with its features. */
static SskPrepared *
PrepareRow(FunctionCallInfo fcinfo, const IdfState *state)
{
	FmgrInfo *site = fcinfo->flinfo;
	Counter *counter;
	MemoryContext caller;

	if (site->fn_extra == NULL)
		site->fn_extra =
			MemoryContextAllocZero(SskCallContextCreate(site->fn_mcxt), sizeof(Counter));
	counter = site->fn_extra;
	caller = MemoryContextSwitchTo(GetMemoryChunkContext(counter));
	if (counter->prepared == NULL ||
		memcmp(&counter->kernel, &state->identity.digest, sizeof(SskDigest)) != 0)
	{
		if (counter->prepared != NULL)
			SskPreparedFree(counter->prepared);
		counter->prepared = SskPreparedCreate(&state->kernel);
		counter->kernel = state->identity.digest;
	}
	SskPrepare(counter->prepared,
			   SskTextFromDatum(PG_GETARG_DATUM(1), state->kernel.clean, &counter->buffer));
	for (int part = 0; part < counter->prepared->main_parts; part++)
		SskPreparedFeatures(counter->prepared, part);
	MemoryContextSwitchTo(caller);
	return counter->prepared;
}

PG_FUNCTION_INFO_V1(ssk_idf_step);
Datum
ssk_idf_step(PG_FUNCTION_ARGS)
{
	IdfState *state =
		PG_ARGISNULL(0) ? CreateState(fcinfo, UnfittedKernel(fcinfo)) : SSK_STATE_ARGUMENT(0);

	SskRequireSameKernel(fcinfo, 2, &state->identity, "ssk_idf");
	if (!PG_ARGISNULL(1))
	{
		SskPrepared *prepared = PrepareRow(fcinfo, state);

		SskStateEnter(state);
		SskIdfCount(state->counts, prepared);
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
	SskIdfMerge(state->counts, other->counts);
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
	SskKernelWrite(&state->kernel, &writer);
	SskIdfWrite(state->counts, &writer);
	return SskStateBytes(&writer);
}

PG_FUNCTION_INFO_V1(ssk_idf_deserialize);
Datum
ssk_idf_deserialize(PG_FUNCTION_ARGS)
{
	SskReader reader = SskStateReader(fcinfo);
	IdfState *state = palloc0(sizeof(IdfState));

	memcpy(&state->identity.digest, SskReadBytes(&reader, sizeof(SskDigest)), sizeof(SskDigest));
	state->kernel = SskKernelRead(&reader);
	state->counts = SskIdfRead(&reader);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(ssk_idf_final);
Datum
ssk_idf_final(PG_FUNCTION_ARGS)
{
	const IdfState *state = SSK_STATE_ARGUMENT(0);
	SskKernel fitted = state->kernel;

	if (state->counts->rows == 0)
		PG_RETURN_NULL();
	fitted.weights = state->counts;
	return SskKernelToDatum(&fitted);
}
