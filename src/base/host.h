/*
 * All that the algorithms know of the program around them: errors, interrupts
 * and memory. The server's side is pg/report.c and pg/memory.c; the C tests
 * bring their own. So this compiles alike with and without a server:
 *
 *		int32_t *ids = SSK_NEW(int32_t, count);		counts against ssk.max_memory
 *		SskCheckInterrupts();						raises an error after a cancel
 *
 * Any of these functions may raise an error and not return. Memory then goes
 * with the call that was running, so no code needs to clean up after one.
 */
#ifndef SSK_HOST_H
#define SSK_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SSK_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SSK_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SSK_LENGTH_OF(array) ((int) (sizeof(array) / sizeof((array)[0])))
#define SSK_INLINE static inline __attribute__((always_inline))

/* The tests build with SSK_ASSERTIONS. Otherwise the condition is compiled, but not run. */
#ifdef SSK_ASSERTIONS
#include <assert.h>
#define SSK_ASSERT(condition) assert(condition)
#else
#define SSK_ASSERT(condition) ((void) (false && (condition)))
#endif

typedef enum SskErrorCode
{
	SSK_BAD_PARAMETER, /* 22023 */
	SSK_MALFORMED,	   /* 22P02 */
	SSK_OVER_LIMIT,	   /* 54000 */
	SSK_OUT_OF_RANGE,  /* 22003 */
	SSK_OUT_OF_MEMORY, /* 53200 */
	SSK_SYSTEM_FAILURE /* 58000 */
} SskErrorCode;

/* The hint may be NULL. Neither it nor the message may quote a user's text. */
extern void SskError(SskErrorCode code, const char *hint, const char *format, ...)
	__attribute__((noreturn, format(printf, 3, 4)));

extern void SskWarn(const char *hint, const char *message);

/* A new copy of a UTF-8 string, such as a label, in the encoding of error messages. */
extern char *SskForMessage(const char *utf8);

/* Long loops call this every few milliseconds at least. */
extern void SskCheckInterrupts(void);

/*
 * Tells the user how far a task has come, once it has run for a few seconds.
 * Cheap to call often. Calling it with nothing done starts the task's clock.
 */
extern void SskReportProgress(const char *task, double done, double total);

/*
 * Memory comes from the current memory context, in any size, and counts
 * against ssk.max_memory. SskRealloc and SskFree accept NULL.
 */
extern void *SskAlloc(size_t size);
extern void *SskAllocZero(size_t size);
extern void *SskRealloc(void *pointer, size_t size);
extern void SskFree(void *pointer);

#define SSK_NEW(type, count) ((type *) SskAlloc(sizeof(type) * (size_t) (count)))
#define SSK_NEW_ZERO(type, count) ((type *) SskAllocZero(sizeof(type) * (size_t) (count)))
#define SSK_RESIZE(pointer, count)                                                                 \
	((pointer) = SskRealloc((pointer), sizeof(*(pointer)) * (size_t) (count)))

/* A memset and a memcpy that can be cancelled: fresh memory is slow to write. */
#define SSK_UNCHECKED_BYTES ((size_t) 8 << 20)

SSK_INLINE void
SskZero(void *memory, size_t size)
{
	for (size_t done = 0; done < size; done += SSK_UNCHECKED_BYTES)
	{
		SskCheckInterrupts();
		memset((char *) memory + done, 0, SSK_MIN(SSK_UNCHECKED_BYTES, size - done));
	}
}

SSK_INLINE void *
SskCopy(void *to, const void *from, size_t size)
{
	for (size_t done = 0; done < size; done += SSK_UNCHECKED_BYTES)
	{
		if (done > 0)
			SskCheckInterrupts();
		memcpy((char *) to + done, (const char *) from + done,
			   SSK_MIN(SSK_UNCHECKED_BYTES, size - done));
	}
	return to;
}

/* ssk.max_memory, and what is left of it to this call. */
extern size_t SskMaxMemory(void);
extern size_t SskMemoryAvailable(void);

/*
 * Fails unless `least` more bytes are available. That error, and any for memory
 * later in the call, says that the task needs `enough` more. The strings must
 * last as long.
 */
extern void SskPlanMemory(double least, double enough, const char *task, const char *hint);

/* Fails, saying how much the task needs, unless that many more bytes are available. */
extern void SskRequireMemory(double bytes, const char *task, const char *hint);

#endif
