#include "base/arena.h"

#define SMALLEST_BLOCK ((size_t) 256)

/* Blocks double up to this size, then grow slowly to one that huge pages can back. */
#define QUICK_BLOCK ((size_t) 1 << 20)
#define LARGEST_BLOCK ((size_t) 16 << 20)

typedef struct SskArenaBlock
{
	struct SskArenaBlock *older;
	size_t size;
	char bytes[];
} SskArenaBlock;

void *
SskArenaAlloc(SskArena *arena, size_t size)
{
	SskArenaBlock *block = arena->newest;

	size = (size + 7) & ~(size_t) 7;
	if (block == NULL || block->size - arena->used < size)
	{
		size_t last = block == NULL ? SMALLEST_BLOCK / 2 : block->size;
		size_t usual = SSK_MIN(last + SSK_MIN(last, SSK_MAX(QUICK_BLOCK, last / 8)), LARGEST_BLOCK);
		size_t block_size = SSK_MAX(usual, size);

		block = SskAlloc(sizeof(SskArenaBlock) + block_size);
		block->older = arena->newest;
		block->size = block_size;
		arena->newest = block;
		arena->used = 0;
	}
	arena->used += size;
	return block->bytes + arena->used - size;
}

void
SskArenaReset(SskArena *arena)
{
	while (arena->newest != NULL && arena->newest->older != NULL)
	{
		SskArenaBlock *block = arena->newest->older;

		arena->newest->older = block->older;
		SskFree(block);
	}
	arena->used = 0;
}

void
SskArenaFree(SskArena *arena)
{
	SskArenaReset(arena);
	SskFree(arena->newest);
	arena->newest = NULL;
}
