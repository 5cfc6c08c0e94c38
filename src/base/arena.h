/* Storage for many small things that never move and are freed together. */
#ifndef SSK_ARENA_H
#define SSK_ARENA_H

#include "base/host.h"

/* Starts zeroed. */
typedef struct SskArena
{
	struct SskArenaBlock *newest;
	size_t used; /* bytes of the newest block */
} SskArena;

/* Aligned for any scalar. */
extern void *SskArenaAlloc(SskArena *arena, size_t size);

/* Forgets the contents, keeping one block for reuse. */
extern void SskArenaReset(SskArena *arena);
extern void SskArenaFree(SskArena *arena);

#endif
