/* host.h, as the server provides it. */
#include "api/call.h"

#include <math.h>
#include <sys/mman.h>

#include "access/parallel.h"
#include "access/xact.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

/* Usage is added up again after this much has been allocated. */
#define UNCOUNTED_BYTES ((size_t) 256 * 1024)

/* Page faults on large arrays cost more than filling them, unless the pages are large. */
#define HUGE_PAGE ((size_t) 2 << 20)

#define MEGABYTE (1024.0 * 1024.0)

#define QUIET_MICROSECONDS (3 * USECS_PER_SEC)
#define MICROSECONDS_BETWEEN_NOTICES (5 * USECS_PER_SEC)
#define MAX_TASKS 8

/* Call contexts are known by this address. */
static const char call_context_name[] = "ssk call";

/* A lowered limit hangs on the context's identifier. */
typedef struct Share
{
	char identifier[8];
	size_t bytes;
} Share;

void
SskError(SskErrorCode code, const char *hint, const char *format, ...)
{
	static const int states[] = {[SSK_BAD_PARAMETER] = ERRCODE_INVALID_PARAMETER_VALUE,
								 [SSK_MALFORMED] = ERRCODE_INVALID_TEXT_REPRESENTATION,
								 [SSK_OVER_LIMIT] = ERRCODE_PROGRAM_LIMIT_EXCEEDED,
								 [SSK_OUT_OF_RANGE] = ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE,
								 [SSK_OUT_OF_MEMORY] = ERRCODE_OUT_OF_MEMORY,
								 [SSK_SYSTEM_FAILURE] = ERRCODE_SYSTEM_ERROR};
	char message[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	message[pg_mbcliplen(message, (int) strlen(message), sizeof(message) - 1)] = '\0';
	ereport(ERROR, errcode(states[code]), errmsg("%s", message),
			hint != NULL ? errhint("%s", hint) : 0);
}

void
SskCheckInterrupts(void)
{
	CHECK_FOR_INTERRUPTS();
}

MemoryContext
SskCallContextCreate(MemoryContext parent)
{
	return AllocSetContextCreateInternal(parent, call_context_name, ALLOCSET_DEFAULT_MINSIZE,
										 ALLOCSET_DEFAULT_INITSIZE, (size_t) 256 * 1024);
}

void
SskCallContextLimit(MemoryContext context, size_t bytes)
{
	Share *share = MemoryContextAlloc(context, sizeof(Share));

	*share = (Share){"share", bytes};
	MemoryContextSetIdentifier(context, share->identifier);
}

static size_t
LeftIn(MemoryContext context, size_t limit)
{
	return limit - Min(limit, MemoryContextMemAllocated(context, true));
}

size_t
SskMemoryAvailable(void)
{
	size_t available = SIZE_MAX;

	for (MemoryContext context = CurrentMemoryContext; context != NULL; context = context->parent)
		if (context->name == call_context_name)
		{
			size_t left =
				LeftIn(context, context->ident == NULL ? SskMaxMemory()
													   : ((const Share *) context->ident)->bytes);

			available = Min(available, left);
		}
	return available != SIZE_MAX ? available : LeftIn(CurrentMemoryContext, SskMaxMemory());
}

static void
RequireMemory(double bytes, const char *task, const char *certainty, const char *hint)
{
	double available = (double) SskMemoryAvailable();
	double limit = (double) SskMaxMemory();

	if (bytes > available)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("%s needs %s %.0f MB of memory, but ssk.max_memory is %.0f MB", task,
					   certainty, ceil((limit - available + bytes) / MEGABYTE), limit / MEGABYTE),
				errhint("%s%sA superuser can raise ssk.max_memory.", hint != NULL ? hint : "",
						hint != NULL ? " " : ""));
}

void
SskRequireMemory(double bytes, const char *task, const char *hint)
{
	RequireMemory(bytes, task, "about", hint);
}

static void
Count(size_t size)
{
	static size_t uncounted = 0;

	uncounted += Min(size, UNCOUNTED_BYTES);
	if (uncounted >= UNCOUNTED_BYTES)
	{
		uncounted = 0;
		RequireMemory((double) size, "this call", "at least",
					  "Use fewer or shorter texts, or a lower n, gap or theta.");
	}
}

static void *
PreferHugePages(void *memory, size_t size)
{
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
	return PreferHugePages(MemoryContextAllocHuge(CurrentMemoryContext, size), size);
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
	if (pointer == NULL)
		return SskAlloc(size);
	Count(size - Min(size, GetMemoryChunkSpace(pointer)));
	return PreferHugePages(repalloc_huge(pointer, size), size);
}

void
SskFree(void *pointer)
{
	if (pointer != NULL)
		pfree(pointer);
}

/* Tasks nest, so each has its own clock. */
static TimestampTz *
TaskStart(const char *task, TimestampTz now)
{
	static struct
	{
		char name[NAMEDATALEN];
		TimestampTz start;
	} tasks[MAX_TASKS];
	static int replaced = 0;

	for (int i = 0; i < MAX_TASKS; i++)
		if (strncmp(tasks[i].name, task, NAMEDATALEN - 1) == 0)
			return &tasks[i].start;
	replaced = (replaced + 1) % MAX_TASKS;
	strlcpy(tasks[replaced].name, task, NAMEDATALEN);
	tasks[replaced].start = now;
	return &tasks[replaced].start;
}

void
SskReportProgress(const char *task, double done, double total)
{
	static TimestampTz last_notice = 0;
	TimestampTz now = GetCurrentTimestamp();
	TimestampTz *start = TaskStart(task, now);

	if (done <= 0 || *start < GetCurrentStatementStartTimestamp())
		*start = now;
	if (now - *start < QUIET_MICROSECONDS || now - last_notice < MICROSECONDS_BETWEEN_NOTICES ||
		done >= total || IsParallelWorker())
		return;
	last_notice = now;
	ereport(NOTICE,
			errmsg("%s: %.0f%% done, about %.0f s left", task, floor(100 * done / total),
				   ceil((double) (now - *start) / USECS_PER_SEC * (total - done) / done)),
			errhidestmt(true));
}
