#include "pg/aggregate.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

static MemoryContext
GroupContext(FunctionCallInfo fcinfo)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "aggregate function called in non-aggregate context");
	return context;
}

/* It lies just before the state. */
static SskGroupMemory *
MemoryOf(void *state)
{
	return (SskGroupMemory *) state - 1;
}

void *
SskStateCreate(FunctionCallInfo fcinfo, size_t size)
{
	MemoryContext context = GroupContext(fcinfo);
	SskGroupMemory *memory = MemoryContextAllocZero(context, sizeof(SskGroupMemory) + size);

	memory->context = context;
	return memory + 1;
}

void
SskStateEnter(void *state)
{
	SskGroupMemoryEnter(MemoryOf(state));
}

void
SskStateLeave(void *state)
{
	SskGroupMemoryLeave(MemoryOf(state));
}

size_t
SskStateMemoryLeft(void *state)
{
	return SskMaxMemory() - Min(SskMaxMemory(), (size_t) MemoryOf(state)->bytes);
}

Datum
SskStateBytes(const SskWriter *writer)
{
	if (writer->size > MaxAllocSize - VARHDRSZ)
		SskError(SSK_OVER_LIMIT, "Set max_parallel_workers_per_gather to 0 for this query.",
				 "an aggregate's state is too large to pass between processes");
	return PointerGetDatum(
		cstring_to_text_with_len((const char *) writer->bytes, (int) writer->size));
}

SskReader
SskStateReader(FunctionCallInfo fcinfo)
{
	const bytea *bytes = PG_GETARG_BYTEA_PP(0);

	GroupContext(fcinfo);
	return SskReaderOpen(VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes), "aggregate state");
}
