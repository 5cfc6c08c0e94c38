/* Divides any number of 64-bit items among partitions, each of which is later read whole. */
#ifndef SSK_PARTITIONS_H
#define SSK_PARTITIONS_H

#include "base/pages.h"

#define SSK_PARTITION_BUFFER 512

typedef struct SskPartition
{
	uint64_t *buffer;
	int32_t buffered;
	int32_t last_page; /* each page starts with the number of the one before, or -1 */
	int64_t paged;	   /* items */
} SskPartition;

typedef struct SskPartitions
{
	int32_t count;
	SskPartition *partitions;
	SskPages pages;
} SskPartitions;

extern SskPartitions SskPartitionsMake(int32_t count, SskStorage *storage);
extern void SskPartitionsFree(SskPartitions *partitions);
extern void SskPartitionFlush(SskPartitions *partitions, SskPartition *partition);

SSK_INLINE void
SskPartitionsAdd(SskPartitions *partitions, int32_t number, uint64_t item)
{
	SskPartition *partition = &partitions->partitions[number];

	partition->buffer[++partition->buffered] = item;
	if (partition->buffered == SSK_PARTITION_BUFFER - 1)
		SskPartitionFlush(partitions, partition);
}

/* Empties a partition into the room, in order of arrival. Returns how many items it had. */
extern int32_t SskPartitionsTake(SskPartitions *partitions, int32_t number, SskWriter *room);

#endif
