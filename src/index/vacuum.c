/* Vacuum rewrites each page without its dead entries, and offers the room to inserts. */
#include "index/index.h"

#include "access/generic_xlog.h"
#include "commands/vacuum.h"
#include "storage/bufmgr.h"
#include "storage/freespace.h"
#include "utils/rel.h"

#if PG_VERSION_NUM >= 180000
#define vacuum_delay_point() vacuum_delay_point(false)
#endif

/* Without a callback, only counts. */
static void
VacuumPage(Relation index, Buffer buffer, IndexBulkDeleteResult *stats,
		   IndexBulkDeleteCallback is_dead, void *argument)
{
	SskItem items[SSK_MAX_PAGE_ENTRIES];
	int count = SskPageItems(index, BufferGetPage(buffer), items);
	int kept = 0;

	for (int i = 0; i < count; i++)
	{
		ItemPointerData tid = SskEntryTid(items[i].entry);
		double share_of_row = 1.0 / items[i].entry->pieces;

		if (is_dead != NULL && is_dead(&tid, argument))
			stats->tuples_removed += share_of_row;
		else
		{
			stats->num_index_tuples += share_of_row;
			items[kept++] = items[i];
		}
	}
	if (kept < count)
	{
		GenericXLogState *record = GenericXLogStart(index);
		Page copy = GenericXLogRegisterBuffer(record, buffer, GENERIC_XLOG_FULL_IMAGE);

		PageInit(copy, BLCKSZ, 0);
		for (int i = 0; i < kept; i++)
			SskPageAdd(copy, items[i]);
		GenericXLogFinish(record);
		stats->pages_newly_deleted += kept == 0;
	}
	stats->pages_free += kept == 0;
}

/* Pages added meanwhile hold no row that this vacuum could have found dead. */
IndexBulkDeleteResult *
SskIndexBulkDelete(IndexVacuumInfo *info, IndexBulkDeleteResult *stats,
				   IndexBulkDeleteCallback is_dead, void *argument)
{
	BlockNumber first = SskIndexGetMeta(info->index).first_entry_block;

	if (stats == NULL)
		stats = palloc0(sizeof(IndexBulkDeleteResult));
	stats->num_pages = RelationGetNumberOfBlocks(info->index);
	stats->num_index_tuples = 0;
	stats->pages_free = 0;
	for (BlockNumber block = first; block < stats->num_pages; block++)
	{
		Buffer buffer;
		Size room;

		vacuum_delay_point();
		buffer = ReadBufferExtended(info->index, MAIN_FORKNUM, block, RBM_NORMAL, info->strategy);
		LockBuffer(buffer, is_dead != NULL ? BUFFER_LOCK_EXCLUSIVE : BUFFER_LOCK_SHARE);
		VacuumPage(info->index, buffer, stats, is_dead, argument);
		room = SskPageFreeSpace(BufferGetPage(buffer));
		UnlockReleaseBuffer(buffer);
		RecordPageWithFreeSpace(info->index, block, room);
	}
	stats->pages_deleted = stats->pages_free;
	return stats;
}

IndexBulkDeleteResult *
SskIndexVacuumCleanup(IndexVacuumInfo *info, IndexBulkDeleteResult *stats)
{
	if (info->analyze_only)
		return stats;
	if (stats == NULL)
		stats = SskIndexBulkDelete(info, NULL, NULL, NULL);
	FreeSpaceMapVacuum(info->index);
	return stats;
}
