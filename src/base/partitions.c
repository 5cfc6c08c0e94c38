#include "base/partitions.h"

SskPartitions
SskPartitionsMake(int32_t count, SskStorage *storage)
{
	SskPartitions made = {count, SSK_NEW(SskPartition, count), {.storage = storage}};

	for (int32_t i = 0; i < count; i++)
		made.partitions[i] =
			(SskPartition){.buffer = SSK_NEW(uint64_t, SSK_PARTITION_BUFFER), .last_page = -1};
	return made;
}

void
SskPartitionsFree(SskPartitions *partitions)
{
	for (int32_t i = 0; i < partitions->count; i++)
		SskFree(partitions->partitions[i].buffer);
	SskFree(partitions->partitions);
	SskPagesFree(&partitions->pages);
}

void
SskPartitionFlush(SskPartitions *partitions, SskPartition *partition)
{
	partition->buffer[0] = (uint64_t) partition->last_page;
	partition->last_page =
		SskPagesPut(&partitions->pages, partition->buffer, sizeof(uint64_t) * SSK_PARTITION_BUFFER);
	partition->paged += partition->buffered;
	partition->buffered = 0;
}

int32_t
SskPartitionsTake(SskPartitions *partitions, int32_t number, SskWriter *room)
{
	SskPartition *partition = &partitions->partitions[number];
	int64_t count = partition->paged + partition->buffered;
	SskWriter page_room = {0};
	uint64_t *items;

	if (count > INT32_MAX)
		SskError(SSK_OVER_LIMIT, "Divide the rows among several calls.",
				 "too many rows have the same value");
	room->size = 0;
	items = (uint64_t *) SskWriterExtend(room, sizeof(uint64_t) * (count + 1));
	memcpy(items + partition->paged, partition->buffer + 1, sizeof(uint64_t) * partition->buffered);
	partition->buffered = 0;
	while (partition->last_page >= 0)
	{
		int32_t page = partition->last_page;
		const uint64_t *stored = SskPagesRead(&partitions->pages, (SskPagePlace){page, 0},
											  sizeof(uint64_t) * SSK_PARTITION_BUFFER, &page_room);

		partition->paged -= SSK_PARTITION_BUFFER - 1;
		memcpy(items + partition->paged, stored + 1, sizeof(uint64_t) * (SSK_PARTITION_BUFFER - 1));
		partition->last_page = (int32_t) stored[0];
		SskPagesDrop(&partitions->pages, page);
	}
	SskFree(page_room.bytes);
	SskCheckInterrupts();
	return (int32_t) count;
}
