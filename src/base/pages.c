#include "base/pages.h"

int32_t
SskPagesPut(SskPages *pages, const void *bytes, size_t size)
{
	SskSpooled page = {.size = size};

	if (size <= pages->storage->budget)
	{
		page.memory = SskCopy(SskAlloc(size), bytes, size);
		pages->storage->budget -= size;
	}
	else
		page = SskSpoolPut(pages->storage->spool, bytes, size);
	SskWriteBytes(&pages->list, &page, sizeof(page));
	return pages->count++;
}

SskPagePlace
SskPagesAppend(SskPages *pages, const void *bytes, size_t size)
{
	if (pages->open.size > 0 && pages->open.size + size >= (size_t) 1 << SSK_PAGE_BITS)
	{
		SskPagesPut(pages, pages->open.bytes, pages->open.size);
		pages->open.size = 0;
	}
	SskWriteBytes(&pages->open, bytes, size);
	return (SskPagePlace){pages->count, (uint32_t) (pages->open.size - size)};
}

void
SskPagesClose(SskPages *pages)
{
	if (pages->open.size > 0)
		SskPagesPut(pages, pages->open.bytes, pages->open.size);
	SskFree(pages->open.bytes);
	pages->open = (SskWriter){0};
}

const void *
SskPagesRead(const SskPages *pages, SskPagePlace place, size_t size, SskWriter *room)
{
	SskSpooled part = SskSpooledPart(*SskPageAt(pages, place.page), place.offset, size);

	if (part.memory != NULL)
		return part.memory;
	room->size = 0;
	SskSpoolRead(pages->storage->spool, part, SskWriterExtend(room, size));
	return room->bytes;
}

void
SskPagesDrop(SskPages *pages, int32_t page)
{
	SskSpooled *dropped = (SskSpooled *) pages->list.bytes + page;

	pages->storage->budget += dropped->memory != NULL ? dropped->size : 0;
	SskFree(dropped->memory);
	*dropped = (SskSpooled){0};
}

void
SskPagesFree(SskPages *pages)
{
	for (int32_t page = 0; page < pages->count; page++)
		SskPagesDrop(pages, page);
	SskFree(pages->list.bytes);
	SskFree(pages->open.bytes);
	*pages = (SskPages){.storage = pages->storage};
}

void
SskPagesShare(const SskPages *pages, SskWriter *writer)
{
	SskWriteNumber(writer, pages->count);
	for (int32_t i = 0; i < pages->count; i++)
	{
		SskSpooled page = *SskPageAt(pages, i);

		if (page.memory != NULL)
			page = SskSpoolPut(pages->storage->spool, page.memory, page.size);
		SskWriteBytes(writer, &page, sizeof(page));
	}
}

SskPages
SskPagesAttach(SskReader *reader, SskStorage *storage)
{
	SskPages pages = {.storage = storage, .count = SskReadCount(reader, sizeof(SskSpooled))};

	for (int32_t i = 0; i < pages.count; i++)
	{
		SskSpooled page;

		memcpy(&page, SskReadBytes(reader, sizeof(page)), sizeof(page));
		if (page.size <= storage->budget)
		{
			void *memory = SskAlloc(page.size);

			SskSpoolRead(storage->spool, page, memory);
			page.memory = memory;
			storage->budget -= page.size;
		}
		SskWriteBytes(&pages.list, &page, sizeof(page));
	}
	return pages;
}
