/* How ssk.max_memory is applied to what base/host.h allocates. */
#ifndef SSK_MEMORY_H
#define SSK_MEMORY_H

#include "postgres.h"

#include "base/host.h"

/* The setting, in kB. */
extern int SskMaxMemoryKb;

/*
 * A memory context that has ssk.max_memory to itself: while it or any context
 * below it is current, all of them count together. Never reset one.
 */
extern MemoryContext SskCallContextCreate(MemoryContext parent);

/* The same, with only a share of ssk.max_memory. */
extern MemoryContext SskLimitedContextCreate(MemoryContext parent, size_t bytes);

/* For unpacking a stored value, whose size bounds the work, and which must open under any limit. */
extern MemoryContext SskUnlimitedContextCreate(MemoryContext parent);

/*
 * An aggregate's groups share one context, since hashing slows with the square
 * of their number if each has its own. So a group counts its own allocations,
 * between entering and leaving. It starts with its context and no bytes.
 */
typedef struct SskGroupMemory
{
	MemoryContext context;
	int64 bytes;
	MemoryContext caller;
} SskGroupMemory;

extern void SskGroupMemoryEnter(SskGroupMemory *group);
extern void SskGroupMemoryLeave(SskGroupMemory *group);

/* The least that SskMemoryAvailable has been, to within 256 kB, since the last call. */
extern size_t SskLeastAvailable(void);

/* SskAlloc for a result that has been counted already, among those of other calls. */
extern void *SskAllocResult(size_t size);

#endif
