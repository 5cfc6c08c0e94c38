/*
 * base/host.h without a server. All blocks of memory are on one list, newest first,
 * so that an error can free what its call allocated, as a memory context would.
 */
#include <sanitizer/asan_interface.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "testing.h"

/* Headers are poisoned, so that the sanitizer sees an access just before a block. */
#define READS_HEADERS __attribute__((no_sanitize_address, noinline))

/* So much of a new block is filled with rubbish, as a server's reused memory would be. */
#define RUBBISH_BYTES (1 << 20)

typedef struct Block
{
	struct Block *older;
	struct Block *newer;
	size_t size;
	uint64_t serial;
} Block;

static Block ring = {&ring, &ring, 0, 0};
static uint64_t last_serial;
static size_t used;
static size_t peak;
static size_t limit = TEST_DEFAULT_MEMORY;

static jmp_buf *handler;
static TestError last_error;
static int64_t checks_until_cancel;

static void __attribute__((noreturn)) Raise(int code, const char *hint)
{
	last_error.code = code;
	snprintf(last_error.hint, sizeof(last_error.hint), "%s", hint ? hint : "");
	if (handler)
		longjmp(*handler, 1);
	printf("# unexpected error: %s\n", last_error.message);
	fflush(stdout);
	abort();
}

void
SskError(SskErrorCode code, const char *hint, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(last_error.message, sizeof(last_error.message), format, arguments);
	va_end(arguments);
	Raise(code, hint);
}

void
SskWarn(const char *hint, const char *message)
{
}

char *
SskForMessage(const char *utf8)
{
	return memcpy(SskAlloc(strlen(utf8) + 1), utf8, strlen(utf8) + 1);
}

const TestError *
TestCatch(void (*action)(void *), void *argument)
{
	jmp_buf here;
	jmp_buf *volatile outer = handler;
	volatile uint64_t mark = TestMemoryMark();

	if (setjmp(here) != 0)
	{
		handler = outer;
		TestMemoryRelease(mark);
		return &last_error;
	}
	handler = &here;
	action(argument);
	handler = outer;
	return NULL;
}

void
TestCancelAfter(int64_t checks)
{
	checks_until_cancel = checks;
}

void
SskCheckInterrupts(void)
{
	if (checks_until_cancel > 0 && --checks_until_cancel == 0)
	{
		snprintf(last_error.message, sizeof(last_error.message), "cancelled");
		Raise(TEST_CANCELLED, NULL);
	}
}

void
SskReportProgress(const char *task, double done, double total)
{
}

size_t
SskMaxMemory(void)
{
	return limit;
}

size_t
SskMemoryAvailable(void)
{
	return limit > used ? limit - used : 0;
}

void
SskPlanMemory(double least, double enough, const char *task, const char *hint)
{
	SskRequireMemory(least, task, hint);
}

void
SskRequireMemory(double bytes, const char *task, const char *hint)
{
	if (bytes > (double) SskMemoryAvailable())
		SskError(SSK_OVER_LIMIT, hint, "%s needs %.0f bytes of memory", task, bytes);
}

/* Makes a block and puts it on the list, just older than `newer`. */
static READS_HEADERS void *
Insert(size_t size, Block *newer, uint64_t serial)
{
	Block *block = malloc(sizeof(Block) + size);

	if (!block)
		SskError(SSK_OUT_OF_MEMORY, NULL, "out of memory");
	block->older = newer->older;
	block->newer = newer;
	block->size = size;
	block->serial = serial;
	newer->older->newer = block;
	newer->older = block;
	used += size;
	ASAN_POISON_MEMORY_REGION(block, sizeof(Block));
	return memset(block + 1, 0x7B, SSK_MIN(size, RUBBISH_BYTES));
}

void *
SskAlloc(size_t size)
{
	SskRequireMemory((double) size, "this call", NULL);
	peak = SSK_MAX(peak, used + size);
	return Insert(size, &ring, ++last_serial);
}

void *
SskAllocZero(size_t size)
{
	return memset(SskAlloc(size), 0, size);
}

/* As in a server, a block stays with the call that first allocated it. */
READS_HEADERS void *
SskRealloc(void *pointer, size_t size)
{
	Block *block;
	void *moved;

	if (!pointer)
		return SskAlloc(size);
	block = (Block *) pointer - 1;
	SskRequireMemory((double) size - (double) block->size, "this call", NULL);
	moved = Insert(size, block, block->serial);
	memcpy(moved, pointer, SSK_MIN(size, block->size));
	SskFree(pointer);
	peak = SSK_MAX(peak, used);
	return moved;
}

READS_HEADERS void
SskFree(void *pointer)
{
	Block *block;

	if (!pointer)
		return;
	block = (Block *) pointer - 1;
	block->older->newer = block->newer;
	block->newer->older = block->older;
	used -= block->size;
	free(block);
}

uint64_t
TestMemoryMark(void)
{
	return last_serial;
}

READS_HEADERS void
TestMemoryRelease(uint64_t mark)
{
	Block *older;

	for (Block *block = ring.older; block != &ring && block->serial > mark; block = older)
	{
		older = block->older;
		SskFree(block + 1);
	}
}

/* The leak checker cannot follow pointers in poisoned headers. */
static void
ReleaseAll(void)
{
	TestMemoryRelease(0);
}

static void __attribute__((constructor)) ReleaseAllAtExit(void)
{
	atexit(ReleaseAll);
}

void
TestLimitMemory(size_t bytes)
{
	limit = used + bytes;
}

size_t
TestMemoryUsed(void)
{
	return used;
}

size_t
TestMemoryPeak(void)
{
	size_t most = peak;

	peak = used;
	return most;
}
