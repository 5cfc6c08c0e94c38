/* The memory functions of base/host.h. A table records which contexts have a limit. */
#include "pg/memory.h"

#include <math.h>
#include <sys/mman.h>

#include "utils/hsearch.h"
#include "utils/memutils.h"

/* Usage is added up again after this much has been allocated. */
#define UNCOUNTED_BYTES ((size_t) 256 * 1024)

/* Larger blocks would waste much of a small limit. */
#define LARGEST_BLOCK ((size_t) 256 * 1024)

/* Page faults on large arrays cost more than filling them, unless the pages are large. */
#define HUGE_PAGE ((size_t) 2 << 20)

#define MEGABYTE (1024.0 * 1024.0)

typedef enum Scope
{
	WHOLE_CONTEXT, /* with the contexts below it */
	EACH_GROUP,
	UNLIMITED /* whatever limits the contexts above it have */
} Scope;

typedef struct Need
{
	double bytes; /* for the whole call */
	const char *task;
	const char *hint;
} Need;

typedef struct Limit
{
	MemoryContext context; /* the key */
	Scope scope;
	size_t bytes; /* ssk.max_memory holds too, even if it changes */
	MemoryContextCallback forget;
	Need planned;
} Limit;

int SskMaxMemoryKb = 2 * 1024 * 1024;

static HTAB *limits;
static size_t least_available = SIZE_MAX;

/* Of the group that was last entered. An error may leave this set, which does no harm. */
static bool counts_group;
static int64 group_bytes;

size_t
SskMaxMemory(void)
{
	return (size_t) SskMaxMemoryKb * 1024;
}

static void
Forget(void *context)
{
	hash_search(limits, &context, HASH_REMOVE, NULL);
}

/* It lasts until the context is reset. */
static void
RecordLimit(MemoryContext context, Scope scope, size_t bytes)
{
	Limit *limit;
	bool found;

	if (limits == NULL)
		limits =
			hash_create("ssk memory limits", 16,
						&(HASHCTL){.keysize = sizeof(MemoryContext), .entrysize = sizeof(Limit)},
						HASH_ELEM | HASH_BLOBS);
	limit = hash_search(limits, &context, HASH_ENTER, &found);
	if (found)
		return;
	*limit = (Limit){.context = context,
					 .scope = scope,
					 .bytes = bytes,
					 .forget = {.func = Forget, .arg = context}};
	MemoryContextRegisterResetCallback(context, &limit->forget);
}

MemoryContext
SskLimitedContextCreate(MemoryContext parent, size_t bytes)
{
	MemoryContext context = AllocSetContextCreate(parent, "ssk call", ALLOCSET_DEFAULT_MINSIZE,
												  ALLOCSET_DEFAULT_INITSIZE, LARGEST_BLOCK);

	RecordLimit(context, WHOLE_CONTEXT, bytes);
	return context;
}

MemoryContext
SskCallContextCreate(MemoryContext parent)
{
	return SskLimitedContextCreate(parent, SIZE_MAX);
}

MemoryContext
SskUnlimitedContextCreate(MemoryContext parent)
{
	MemoryContext context = AllocSetContextCreate(
		parent, "ssk stored value", ALLOCSET_SMALL_MINSIZE, ALLOCSET_SMALL_INITSIZE, LARGEST_BLOCK);

	RecordLimit(context, UNLIMITED, SIZE_MAX);
	return context;
}

void
SskGroupMemoryEnter(SskGroupMemory *group)
{
	if (group->bytes == 0)
		RecordLimit(group->context, EACH_GROUP, SIZE_MAX);
	group->caller = MemoryContextSwitchTo(group->context);
	group_bytes = group->bytes;
	counts_group = true;
}

void
SskGroupMemoryLeave(SskGroupMemory *group)
{
	counts_group = false;
	group->bytes = group_bytes;
	MemoryContextSwitchTo(group->caller);
}

static size_t
Left(size_t bytes, size_t used)
{
	bytes = Min(bytes, SskMaxMemory());
	return bytes - Min(bytes, used);
}

/* The limit of this context or of the nearest above it, or NULL. */
static Limit *
LimitOver(MemoryContext context)
{
	Limit *limit = NULL;

	for (; context != NULL && limits != NULL && limit == NULL; context = context->parent)
		limit = hash_search(limits, &context, HASH_FIND, NULL);
	return limit;
}

size_t
SskMemoryAvailable(void)
{
	const Limit *limit = LimitOver(CurrentMemoryContext);
	size_t available = SIZE_MAX;

	if (limit == NULL)
		return Left(SIZE_MAX, MemoryContextMemAllocated(CurrentMemoryContext, true));
	for (; limit != NULL && limit->scope != UNLIMITED; limit = LimitOver(limit->context->parent))
	{
		size_t used = limit->scope == EACH_GROUP ? (size_t) Max(group_bytes, 0)
												 : MemoryContextMemAllocated(limit->context, true);

		available = Min(available, Left(limit->bytes, used));
	}
	return available;
}

static Need
NeedFor(double more_bytes, const char *task, const char *hint)
{
	return (Need){(double) SskMaxMemory() - (double) SskMemoryAvailable() + more_bytes, task, hint};
}

static void __attribute__((noreturn)) Refuse(Need need, const char *certainty)
{
	ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("%s needs %s %.0f MB of memory, but ssk.max_memory is %.0f MB", need.task,
				   certainty, ceil(need.bytes / MEGABYTE), (double) SskMaxMemory() / MEGABYTE),
			errhint("%s%sA superuser can raise ssk.max_memory.", need.hint != NULL ? need.hint : "",
					need.hint != NULL ? " " : ""));
}

void
SskRequireMemory(double bytes, const char *task, const char *hint)
{
	if (bytes > (double) SskMemoryAvailable())
		Refuse(NeedFor(bytes, task, hint), "about");
}

void
SskPlanMemory(double least, double enough, const char *task, const char *hint)
{
	Limit *limit = LimitOver(CurrentMemoryContext);
	Need need = NeedFor(enough, task, hint);

	if (least > (double) SskMemoryAvailable())
		Refuse(need, "about");
	if (limit != NULL && need.bytes > limit->planned.bytes)
		limit->planned = need;
}

size_t
SskLeastAvailable(void)
{
	size_t available = SskMemoryAvailable();
	size_t least = Min(least_available, available);

	least_available = SIZE_MAX;
	return least;
}

static void
Count(size_t size)
{
	static size_t uncounted = 0;
	size_t available;
	Need need;

	uncounted += Min(size, UNCOUNTED_BYTES);
	if (uncounted < UNCOUNTED_BYTES)
		return;
	uncounted = 0;
	available = SskMemoryAvailable();
	least_available = Min(least_available, available - Min(available, size));
	if (size <= available)
		return;
	need = NeedFor((double) size, "this call",
				   "Use fewer or shorter texts, or a lower n, gap or theta.");
	for (const Limit *limit = LimitOver(CurrentMemoryContext); limit != NULL;
		 limit = LimitOver(limit->context->parent))
		if (limit->planned.bytes > need.bytes)
			Refuse(limit->planned, "about");
	Refuse(need, "at least");
}

static void *
Adopt(void *memory, size_t size)
{
	if (unlikely(counts_group))
		group_bytes += (int64) GetMemoryChunkSpace(memory);
#ifdef MADV_HUGEPAGE
	if (size >= 2 * HUGE_PAGE)
	{
		/* The whole mapping, or the kernel would split it and could no longer move it. */
		size_t lead = (uintptr_t) memory % 4096;

		(void) madvise((char *) memory - lead, size + lead, MADV_HUGEPAGE);
	}
#endif
	return memory;
}

void *
SskAllocResult(size_t size)
{
	return Adopt(MemoryContextAllocHuge(CurrentMemoryContext, size), size);
}

void *
SskAlloc(size_t size)
{
	Count(size);
	return SskAllocResult(size);
}

void *
SskAllocZero(size_t size)
{
	void *memory = SskAlloc(size);

	SskZero(memory, size);
	return memory;
}

void *
SskRealloc(void *pointer, size_t size)
{
	size_t before;

	if (pointer == NULL)
		return SskAlloc(size);
	before = GetMemoryChunkSpace(pointer);
	Count(size - Min(size, before));
	if (unlikely(counts_group))
		group_bytes -= (int64) before;
	return Adopt(repalloc_huge(pointer, size), size);
}

void
SskFree(void *pointer)
{
	if (pointer == NULL)
		return;
	if (unlikely(counts_group))
		group_bytes -= (int64) GetMemoryChunkSpace(pointer);
	pfree(pointer);
}
