/*
 * Inserts go wherever there is room: the page this backend used last, one that
 * the free space map names, or a new one. A backend that has filled a page gets
 * the next to itself, so busy ones seldom wait for each other.
 */
#include "index/index.h"

#include "access/generic_xlog.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "storage/freespace.h"
#include "storage/smgr.h"
#include "utils/rel.h"

#include "index/rows.h"

/* Adds the item if it fits. If not, tells the free space map. Releases the buffer. */
static bool
TryBuffer(Relation index, Buffer buffer, SskItem item)
{
	BlockNumber block = BufferGetBlockNumber(buffer);
	Page page = BufferGetPage(buffer);
	GenericXLogState *record;
	Size room;

	LockBuffer(buffer, BUFFER_LOCK_EXCLUSIVE);
	room = SskPageFreeSpace(page);
	if (room < SskItemSize(item))
	{
		UnlockReleaseBuffer(buffer);
		RecordPageWithFreeSpace(index, block, room);
		return false;
	}
	record = GenericXLogStart(index);
	SskPageAdd(
		GenericXLogRegisterBuffer(record, buffer, PageIsNew(page) ? GENERIC_XLOG_FULL_IMAGE : 0),
		item);
	GenericXLogFinish(record);
	UnlockReleaseBuffer(buffer);
	RelationSetTargetBlock(index, block);
	return true;
}

static void
InsertItem(Relation index, SskItem item)
{
	BlockNumber block = RelationGetTargetBlock(index);
	bool is_newcomer = block == InvalidBlockNumber;
	BlockNumber first;
	BlockNumber blocks;

	if (!is_newcomer && TryBuffer(index, ReadBuffer(index, block), item))
		return;

	first = SskIndexGetMeta(index).first_entry_block;
	blocks = RelationGetNumberOfBlocks(index);
	while ((block = GetPageWithFreeSpace(index, SskItemSize(item))) != InvalidBlockNumber)
	{
		CHECK_FOR_INTERRUPTS();

		/* The map is not logged, so after a crash it can name a page that is gone. */
		if (block >= blocks || block < first)
			RecordPageWithFreeSpace(index, block, 0);
		else if (TryBuffer(index, ReadBuffer(index, block), item))
			return;
	}

	/* The map learns of new pages only from vacuum, and short sessions must not each add one. */
	if (is_newcomer && blocks > first && TryBuffer(index, ReadBuffer(index, blocks - 1), item))
		return;
	while (!TryBuffer(index, SskIndexExtend(index, MAIN_FORKNUM), item))
		CHECK_FOR_INTERRUPTS();
}

bool
SskIndexInsert(Relation index, Datum *values, bool *is_null, ItemPointer tid, Relation heap,
			   IndexUniqueCheck unique, bool unchanged, IndexInfo *info)
{
	SskRowReader *reader;
	int pieces;

	if (info->ii_AmCache == NULL)
		info->ii_AmCache = SskRowReaderCreate(index, NULL, info->ii_Context);
	reader = info->ii_AmCache;
	pieces = SskRowSummarize(reader, tid, values[0], is_null[0]);
	if (reader->needs_unicode)
		SskIndexRecordUnicode(index);
	for (int piece = 0; piece < pieces; piece++)
	{
		CHECK_FOR_INTERRUPTS();
		InsertItem(index, SskSummaryPiece(reader->summary, piece));
	}
	return false;
}
