/* base/spool.h, with memory outside any limit for its file. */
#include "base/spool.h"

#include <stdlib.h>

struct SskSpool
{
	char *file;
	size_t size;
};

SskSpool *
SskSpoolCreate(size_t budget, int writers)
{
	return SSK_NEW_ZERO(SskSpool, 1);
}

void
SskSpoolClose(SskSpool *spool)
{
	free(spool->file);
	SskFree(spool);
}

SskSpooled
SskSpoolPut(SskSpool *spool, const void *bytes, size_t size)
{
	char *file = realloc(spool->file, spool->size + size + 1);

	if (file == NULL)
		abort();
	memcpy(file + spool->size, bytes, size);
	*spool = (SskSpool){file, spool->size + size};
	return (SskSpooled){.offset = (int64_t) (spool->size - size), .size = size};
}

void
SskSpoolReadIsolated(const SskSpool *spool, SskSpooled block, void *room)
{
	memcpy(room, spool->file + block.offset, block.size);
}

void
SskSpoolRead(SskSpool *spool, SskSpooled block, void *room)
{
	SskSpoolReadIsolated(spool, block, room);
}

const void *
SskSpoolGet(SskSpool *spool, SskSpooled block, void **copy)
{
	SskSpoolReadIsolated(spool, block, *copy = SskAlloc(block.size));
	return *copy;
}
