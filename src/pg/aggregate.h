/* What aggregates with an internal state have in common. */
#ifndef SSK_AGGREGATE_H
#define SSK_AGGREGATE_H

#include "pg/call.h"

/* An aggregate's state, or NULL before its first row. */
#define SSK_STATE_ARGUMENT(n) (PG_ARGISNULL(n) ? NULL : (void *) PG_GETARG_POINTER(n))

/* Returns a state that may be NULL. */
#define SSK_RETURN_STATE(state)                                                                    \
	do                                                                                             \
	{                                                                                              \
		fcinfo->isnull = (state) == NULL;                                                          \
		PG_RETURN_POINTER(state);                                                                  \
	} while (0)

/*
 * A zeroed state that lasts as long as its group. What is allocated between
 * entering and leaving it does so too, and counts against its ssk.max_memory.
 */
extern void *SskStateCreate(FunctionCallInfo fcinfo, size_t size);
extern void SskStateEnter(void *state);
extern void SskStateLeave(void *state);

/* What the group has left of ssk.max_memory, for its final function. */
extern size_t SskStateMemoryLeft(void *state);

/* The kernel of an aggregate: its argument, or `usual` if it was called without. */
extern SskSum SskAggregateKernel(FunctionCallInfo fcinfo, int argument, SskKernel usual,
								 const char *function);

/*
 * For each row of an aggregate: refuses a kernel argument that differs from the
 * first row's. Keep `first` in the aggregate's state; it starts zeroed.
 */
extern void SskRequireSameKernel(FunctionCallInfo fcinfo, int argument, SskIdentity *first,
								 const char *function);

/* The same for the digest of another state, when two are combined. */
extern void SskRequireSameDigest(SskDigest *first, SskDigest digest, const char *function);

/* A state on its way between processes, as bytea. */
extern void SskRequireStateSize(double bytes);
extern Datum SskStateBytes(const SskWriter *writer);
extern SskReader SskStateReader(FunctionCallInfo fcinfo);

#endif
