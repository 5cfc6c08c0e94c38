/*
 * Numbered pages that are written once, and then read in any order or in part.
 * Unlike a spool's blocks, those in memory can be dropped one by one.
 */
#ifndef SSK_PAGES_H
#define SSK_PAGES_H

#include "base/bytes.h"
#include "base/spool.h"

#define SSK_PAGE_BITS 16

/* Several lists of pages can share one. */
typedef struct SskStorage
{
	size_t budget;	 /* what is left of it */
	SskSpool *spool; /* takes the rest, and has no budget of its own */
} SskStorage;

/* Starts zeroed, but for its storage. */
typedef struct SskPages
{
	SskStorage *storage;
	int32_t count;
	SskWriter list; /* of SskSpooled */
	SskWriter open; /* the page that items are being appended to */
} SskPages;

/* An offset is under 1 << SSK_PAGE_BITS. */
typedef struct SskPagePlace
{
	int32_t page;
	uint32_t offset;
} SskPagePlace;

/* Adds a whole page, and returns its number. Not while one is open. */
extern int32_t SskPagesPut(SskPages *pages, const void *bytes, size_t size);

/* Adds an item, which can be read once its page has been closed. */
extern SskPagePlace SskPagesAppend(SskPages *pages, const void *bytes, size_t size);
extern void SskPagesClose(SskPages *pages);

SSK_INLINE const SskSpooled *
SskPageAt(const SskPages *pages, int32_t page)
{
	return (const SskSpooled *) pages->list.bytes + page;
}

/* If they have to be read from a file, the bytes last until the room's next use. */
extern const void *SskPagesRead(const SskPages *pages, SskPagePlace place, size_t size,
								SskWriter *room);

SSK_INLINE void
SskPagesPrefetch(const SskPages *pages, SskPagePlace place, size_t size)
{
	const char *memory = SskPageAt(pages, place.page)->memory;

	for (size_t line = 0; memory != NULL && line < SSK_MIN(size, 256); line += 64)
		__builtin_prefetch(memory + place.offset + line);
}

extern void SskPagesDrop(SskPages *pages, int32_t page);
extern void SskPagesFree(SskPages *pages);

/*
 * For a process that shares the spool. The first puts every page in a file too,
 * and lists them. The second loads as many as its storage has room for.
 */
extern void SskPagesShare(const SskPages *pages, SskWriter *writer);
extern SskPages SskPagesAttach(SskReader *reader, SskStorage *storage);

#endif
