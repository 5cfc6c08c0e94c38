/*
 * Blocks of bytes that are written once and read often. They stay in memory up
 * to a budget, and go to temporary files beyond it, which are removed however
 * the call ends. Like host.h, this is provided by the program around us; the
 * server's side is pg/spool_file.c.
 */
#ifndef SSK_SPOOL_H
#define SSK_SPOOL_H

#include "base/host.h"

typedef struct SskSpool SskSpool;

/* Where a block is. If it is in a file, any process that shares the spool can read it. */
typedef struct SskSpooled
{
	void *memory; /* NULL if in a file */
	int writer;
	int64_t offset;
	size_t size;
} SskSpooled;

/* Writers are numbered from 0, which is the creator. It uses the current memory context. */
extern SskSpool *SskSpoolCreate(size_t budget, int writers);
extern void SskSpoolClose(SskSpool *spool);

/* From now on, this many more bytes stay in memory. */
extern void SskSpoolSetBudget(SskSpool *spool, size_t budget);

SSK_INLINE SskSpooled
SskSpooledPart(SskSpooled block, size_t start, size_t size)
{
	return (SskSpooled){block.memory != NULL ? (char *) block.memory + start : NULL, block.writer,
						block.offset + (int64_t) start, size};
}

/* Copies a block in. */
extern SskSpooled SskSpoolPut(SskSpool *spool, const void *bytes, size_t size);

/*
 * The block, starting on a cache line. If it had to be read, *copy is set to
 * what the caller must SskFree, and otherwise to NULL.
 */
extern const void *SskSpoolGet(SskSpool *spool, SskSpooled block, void **copy);

/* Reads a block that is in a file. */
extern void SskSpoolRead(SskSpool *spool, SskSpooled block, void *room);

/*
 * For a solver (learn/isolate.h), whose parent has used the block's file: reads
 * the block from there, or ends the solver.
 */
extern void SskSpoolReadIsolated(const SskSpool *spool, SskSpooled block, void *room);

#endif
