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

SskSum
SskAggregateKernel(FunctionCallInfo fcinfo, int argument, SskKernel usual, const char *function)
{
	if (argument >= PG_NARGS())
		return SskSumOf(usual);
	SskRequireArgument(fcinfo, argument, "kernel", function);
	return SskSumFromDatum(PG_GETARG_DATUM(argument));
}

void
SskRequireSameDigest(SskDigest *first, SskDigest digest, const char *function)
{
	static const SskDigest unset = {{0}};

	if (memcmp(first, &unset, sizeof(digest)) == 0)
		*first = digest;
	else if (memcmp(first, &digest, sizeof(digest)) != 0)
		SskError(SSK_BAD_PARAMETER, "To use several kernels, GROUP BY the kernel.",
				 "kernel of %s must be the same in every row", function);
}

void
SskRequireSameKernel(FunctionCallInfo fcinfo, int argument, SskIdentity *first,
					 const char *function)
{
	SskDigest before = first->digest;

	if (argument >= PG_NARGS())
		return;
	SskRequireArgument(fcinfo, argument, "kernel", function);
	SskRequireSameDigest(&before, SskStoredIdentify(first, PG_GETARG_DATUM(argument)), function);
}

void
SskRequireStateSize(double bytes)
{
	if (bytes > MaxAllocSize - VARHDRSZ)
		SskError(SSK_OVER_LIMIT, "Set max_parallel_workers_per_gather to 0 for this query.",
				 "an aggregate's state is too large to pass between processes");
}

Datum
SskStateBytes(const SskWriter *writer)
{
	SskRequireStateSize((double) writer->size);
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
