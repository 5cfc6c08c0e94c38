#include "pg/call.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

/* Without the flag, each call would leave a copy of its row type behind until the query ends. */
void
SskBeginRows(FunctionCallInfo fcinfo)
{
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
}

MemoryContext
SskBeginCall(void)
{
	return MemoryContextSwitchTo(SskCallContextCreate(CurrentMemoryContext));
}

Datum
SskEndCall(MemoryContext caller)
{
	SSK_ASSERT(MemoryContextGetParent(CurrentMemoryContext) == caller);
	MemoryContextDelete(MemoryContextSwitchTo(caller));
	return (Datum) 0;
}

void
SskRequireArgument(FunctionCallInfo fcinfo, int argument, const char *name, const char *function)
{
	if (PG_ARGISNULL(argument))
		SskError(SSK_BAD_PARAMETER, "Give it a value, or leave it out if it has a default.",
				 "%s of %s must not be NULL", name, function);
}

bool
SskBodyIsArray(FunctionCallInfo fcinfo, int argument)
{
	Oid *types;
	int count;

	get_func_signature(fcinfo->flinfo->fn_oid, &types, &count);
	return types[argument] == TEXTARRAYOID;
}
