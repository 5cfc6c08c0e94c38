/*
 * The server's side of a call. A set-returning function, for example, goes:
 *
 *		SskBeginRows(fcinfo);
 *		caller = SskBeginCall();				memory now counts against ssk.max_memory
 *		kernel = SskKernelFromDatum(...);		from the cache of stored values
 *		query = SskQueryOpen(...);				rows, whose texts SskTextFromDatum cleans
 *		...										the work, perhaps with workers and a spool
 *		return SskEndCall(caller);				frees it all, as an error would
 */
#ifndef SSK_CALL_H
#define SSK_CALL_H

#include "pg/kernel_datum.h"
#include "pg/memory.h"
#include "pg/text_datum.h"

/* Readies a set-returning function to put its rows in its ReturnSetInfo's setResult. */
extern void SskBeginRows(FunctionCallInfo fcinfo);

/* Makes a new call context current, and returns the one before. */
extern MemoryContext SskBeginCall(void);

/* Deletes the current context, which must be that one. Returns 0. */
extern Datum SskEndCall(MemoryContext caller);

/* For SskQueryRequireId: the first argument's type in an _as form, and otherwise InvalidOid. */
extern Oid SskIdType(FunctionCallInfo fcinfo, bool typed);

/* The argument `body`, which the function declares as text or as text[]. */
extern bool SskBodyIsArray(FunctionCallInfo fcinfo, int argument);

/* The argument `recall` as a join's miss_share. Until the extension is updated, functions lack it.
 */
extern double SskMissShareArgument(FunctionCallInfo fcinfo, int argument, const char *function);
extern double SskMissShare(double recall, const char *function);

/* Raises an error that names the argument if it is NULL. */
extern void SskRequireArgument(FunctionCallInfo fcinfo, int argument, const char *name,
							   const char *function);

#endif
