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

Oid
SskIdType(FunctionCallInfo fcinfo, bool typed)
{
	return typed ? get_fn_expr_argtype(fcinfo->flinfo, 0) : InvalidOid;
}

bool
SskBodyIsArray(FunctionCallInfo fcinfo, int argument)
{
	Oid *types;
	int count;

	get_func_signature(fcinfo->flinfo->fn_oid, &types, &count);
	return types[argument] == TEXTARRAYOID;
}

double
SskMissShare(double recall, const char *function)
{
	if (!(recall > 0 && recall <= 1))
		SskError(SSK_BAD_PARAMETER, "It is the share of pairs to be found, such as 0.99.",
				 "recall of %s must be above 0 and at most 1, not %g", function, recall);
	return 1 - recall;
}

double
SskMissShareArgument(FunctionCallInfo fcinfo, int argument, const char *function)
{
	if (argument >= PG_NARGS())
		return 0;
	SskRequireArgument(fcinfo, argument, "recall", function);
	return SskMissShare(PG_GETARG_FLOAT8(argument), function);
}
