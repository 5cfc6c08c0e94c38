/*
 * From rows to tiles. The sort puts each block's rows in an order that depends
 * on their texts alone, as `parts` needs. Each entry then goes to the length bin for
 * its side and range of lengths, so that a tile's texts are of like length.
 */
#include "join/join_state.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "port/pg_bitutils.h"
#include "utils/datum.h"
#include "utils/guc.h"
#include "utils/sortsupport.h"
#include "utils/typcache.h"

#include "base/sort.h"

/* The sort key's fields, highest first. */
#define RIGHT_SHIFT 62
#define LONG_SHIFT 61
#define LENGTH_SHIFT 36

/* Lengths up to 32, up to 64... up to SSK_MAX_TEXT_LENGTH with padding. */
#define LEAST_CLASS_BITS 5
#define LENGTH_CLASSES 21
#define BINS (4 * LENGTH_CLASSES)

/* Of a join's memory, for the tiles being filled. */
#define BIN_SHARE 0.0625

/* The block comes last in a tuple, so that it can be left out, but first in the order. */
enum
{
	KEY_COLUMN,
	TEXT_COLUMN,
	ROW_COLUMN,
	BLOCK_COLUMN,
	COLUMNS
};

typedef struct Bin
{
	SskTileWriter writer;
	double bytes; /* with signatures and best matches */
} Bin;

typedef struct Cutter
{
	SskJoin *join;
	Bin bins[BINS];
	size_t binned_bytes;
	int bin; /* of the last entry, or -1 at the start of a block */

	SortSupportData block_order;
	Datum block_value;
	int32 block;			 /* its number, from 1 if there are blocks */
	double block_entries[2]; /* left and right */
} Cutter;

static Oid
LessThan(Oid type)
{
	return lookup_type_cache(type, TYPECACHE_LT_OPR)->lt_opr;
}

void
SskJoinStartSort(SskJoin *join)
{
	bool blocked = OidIsValid(join->spec.block_type);
	Oid types[COLUMNS] = {INT8OID, BYTEAOID, INT4OID, join->spec.block_type};
	int count = blocked ? COLUMNS : COLUMNS - 1;
	TupleDesc description = CreateTemplateTupleDesc(count);
	AttrNumber order[COLUMNS];
	Oid operators[COLUMNS];
	Oid collations[COLUMNS] = {blocked ? join->spec.block_collation : InvalidOid};
	bool nulls_first[COLUMNS] = {false};

	for (int i = 0; i < count; i++)
	{
		int column = blocked ? (i + BLOCK_COLUMN) % COLUMNS : i;

		TupleDescInitEntry(description, (AttrNumber) (i + 1), NULL, types[i], -1, 0);
		order[i] = (AttrNumber) (column + 1);
		operators[i] = LessThan(types[column]);
	}

	/* A short header would leave the characters unaligned. */
	TupleDescAttr(description, TEXT_COLUMN)->attstorage = TYPSTORAGE_PLAIN;
#if PG_VERSION_NUM >= 180000
	populate_compact_attribute(description, TEXT_COLUMN);
#endif
	join->slot = MakeSingleTupleTableSlot(description, &TTSOpsMinimalTuple);
	join->sort = tuplesort_begin_heap(
		description, count, order, operators, collations, nulls_first,
		(int) Min((double) join->memory * SSK_SORT_SHARE / 1024, MAX_KILOBYTES), NULL,
		TUPLESORT_NONE);
}

void
SskJoinAdd(SskJoin *join, SskJoinRow row)
{
	SskJoinAddCleaned(join, row, SskTextFromDatum(row.text, join->kernel.clean, &join->buffer));
}

void
SskJoinAddCleaned(SskJoin *join, SskJoinRow row, SskText cleaned)
{
	bool is_long = SskLongness(&join->kernel, cleaned) >= join->long_from;
	bool blocked = OidIsValid(join->spec.block_type);
	TupleTableSlot *slot = join->slot;
	uint32 header = 0;

	CHECK_FOR_INTERRUPTS();
	SskFitAdd(join->fitter, cleaned);
	if (cleaned.length == 0 || (blocked && row.block.isnull))
		return;

	join->chars.size = 0;
	SskWriteBytes(&join->chars, &header, VARHDRSZ);
	SskWriteBytes(&join->chars, cleaned.chars, sizeof(SskChar) * cleaned.length);
	SET_VARSIZE(join->chars.bytes, join->chars.size);

	ExecClearTuple(slot);
	memset(slot->tts_isnull, false, sizeof(bool) * slot->tts_tupleDescriptor->natts);
	slot->tts_values[KEY_COLUMN] =
		Int64GetDatum((int64) row.right << RIGHT_SHIFT | (int64) is_long << LONG_SHIFT |
					  (int64) cleaned.length << LENGTH_SHIFT |
					  (int64) (SskTextHash(cleaned) >> (64 - LENGTH_SHIFT)));
	slot->tts_values[TEXT_COLUMN] = PointerGetDatum(join->chars.bytes);
	slot->tts_values[ROW_COLUMN] = Int32GetDatum(row.number);
	if (blocked)
		slot->tts_values[BLOCK_COLUMN] = row.block.value;
	tuplesort_puttupleslot(join->sort, ExecStoreVirtualTuple(slot));

	join->row_end = Max(join->row_end, row.number + 1);
	join->rows[row.right]++;
	join->characters += cleaned.length;
}

static int
BinOf(int64 key, int32 length)
{
	int bits = length > 1 ? pg_leftmost_one_pos32(length - 1) + 1 : 0;

	return (int) (key >> LONG_SHIFT) * LENGTH_CLASSES + Max(bits - LEAST_CLASS_BITS, 0);
}

static void
StoreTile(Cutter *cutter, int index)
{
	SskJoin *join = cutter->join;
	Bin *bin = &cutter->bins[index];
	SskTile tile = SskTileSoFar(&bin->writer);
	SskStoredTile *stored;
	SskWriter bytes;

	if (tile.count == 0)
		return;
	if (join->tile_count == join->tile_capacity)
	{
		join->tile_capacity += join->tile_capacity / 2 + 4;
		SSK_RESIZE(join->tiles, join->tile_capacity);
	}
	stored = &join->tiles[join->tile_count++];
	*stored = (SskStoredTile){.bin = index,
							  .count = tile.count,
							  .first_block = tile.entries[0].block,
							  .last_block = tile.entries[tile.count - 1].block,
							  .right = index / LENGTH_CLASSES / 2,
							  .longness = index / LENGTH_CLASSES % 2};
	for (int32 entry = 0; entry < tile.count; entry++)
	{
		stored->longest = Max(stored->longest, tile.entries[entry].length);
		if (stored->longness > 0)
			stored->longness =
				fmin(stored->longness, SskLongness(&join->kernel, SskTileText(&tile, entry)));
	}
	join->left_tile_count += !stored->right;

	cutter->binned_bytes -= bin->writer.words.size;
	bytes = SskTileFinish(&bin->writer);
	stored->entries = SskSpoolPut(join->spool, bytes.bytes, bytes.size);
	SskFree(bytes.bytes);
	bin->bytes = 0;
}

static void
StoreAllTiles(Cutter *cutter)
{
	for (int index = 0; index < BINS; index++)
		StoreTile(cutter, index);
}

static void
EndBlock(Cutter *cutter)
{
	double left = cutter->block_entries[0];

	cutter->join->pairs +=
		left * (cutter->join->spec.goal.self ? (left - 1) / 2 : cutter->block_entries[1]);
	cutter->block_entries[0] = cutter->block_entries[1] = 0;
	cutter->bin = -1;
}

static void
TurnToBlock(Cutter *cutter, Datum value)
{
	Form_pg_attribute column = TupleDescAttr(cutter->join->slot->tts_tupleDescriptor, BLOCK_COLUMN);

	if (cutter->block > 0)
	{
		if (ApplySortComparator(value, false, cutter->block_value, false, &cutter->block_order) ==
			0)
			return;
		if (!column->attbyval)
			pfree(DatumGetPointer(cutter->block_value));
	}
	EndBlock(cutter);
	cutter->block_value = datumCopy(value, column->attbyval, column->attlen);
	cutter->block++;
}

static void
AddRow(Cutter *cutter, int32 row)
{
	Bin *bin = &cutter->bins[cutter->bin];

	SskTileAddRow(&bin->writer, row);
	bin->bytes += sizeof(row);
	cutter->binned_bytes += sizeof(row);
}

/* Returns false if the row needs an entry of its own. */
static bool
AddToLastEntry(Cutter *cutter, int index, SskText cleaned, int32 row)
{
	const SskJoinSpec *spec = &cutter->join->spec;
	SskTile tile = SskTileSoFar(&cutter->bins[index].writer);
	int32 last = tile.count - 1;
	bool right = index >= BINS / 2;

	if (index != cutter->bin || !SskTextEqual(cleaned, SskTileText(&tile, last)))
		return false;
	if (spec->receive_copy)
		spec->receive_copy(spec->argument, SskTileRows(&tile, last)[0], row);
	else if (right && spec->goal.kind == SSK_GOAL_BEST &&
			 tile.entries[last].row_count >= spec->goal.top)
		return true; /* earlier rows win a tie */
	else if (tile.entries[last].row_count * sizeof(row) < cutter->join->tile_bytes)
		AddRow(cutter, row);
	else
		return false;
	return true;
}

static void
AddEntry(Cutter *cutter, int index, SskText cleaned, int32 row)
{
	SskJoin *join = cutter->join;
	Bin *bin = &cutter->bins[index];
	bool right = index >= BINS / 2;
	size_t text_bytes = sizeof(SskChar) * cleaned.length;

	if (bin->writer.count == SSK_TILE_ENTRIES || bin->bytes >= (double) join->tile_bytes)
		StoreTile(cutter, index);
	if ((double) cutter->binned_bytes > (double) join->memory * BIN_SHARE)
		StoreAllTiles(cutter);

	SskTileAddEntry(&bin->writer, cutter->block, cleaned);
	bin->bytes +=
		(double) text_bytes + SskSignatureBytes(cleaned.length) + (right ? 0 : SskBestBytes(join));
	cutter->binned_bytes += text_bytes;
	cutter->bin = index;
	cutter->block_entries[right]++;
	join->entries++;
	AddRow(cutter, row);
}

static int
CompareBins(const void *a, const void *b, void *argument)
{
	return ((const SskStoredTile *) a)->bin - ((const SskStoredTile *) b)->bin;
}

void
SskJoinCutTiles(SskJoin *join)
{
	Cutter cutter = {.join = join,
					 .bin = -1,
					 .block_order = {.ssup_cxt = CurrentMemoryContext,
									 .ssup_collation = join->spec.block_collation}};
	bool blocked = OidIsValid(join->spec.block_type);
	const Datum *values = join->slot->tts_values;

	if (blocked)
		PrepareSortSupportFromOrderingOp(LessThan(join->spec.block_type), &cutter.block_order);
	tuplesort_performsort(join->sort);
	while (tuplesort_gettupleslot(join->sort, true, false, join->slot, NULL))
	{
		SskText cleaned;
		int32 row;
		int bin;

		CHECK_FOR_INTERRUPTS();
		slot_getallattrs(join->slot);
		cleaned.chars = (const SskChar *) VARDATA(DatumGetPointer(values[TEXT_COLUMN]));
		cleaned.length =
			(int32) ((VARSIZE(DatumGetPointer(values[TEXT_COLUMN])) - VARHDRSZ) / sizeof(SskChar));
		row = DatumGetInt32(values[ROW_COLUMN]);
		bin = BinOf(DatumGetInt64(values[KEY_COLUMN]), cleaned.length);
		if (blocked)
			TurnToBlock(&cutter, values[BLOCK_COLUMN]);
		if (!AddToLastEntry(&cutter, bin, cleaned, row))
			AddEntry(&cutter, bin, cleaned, row);
	}
	EndBlock(&cutter);
	StoreAllTiles(&cutter);
	ExecDropSingleTupleTableSlot(join->slot);
	tuplesort_end(join->sort);
	SskSort(join->tiles, join->tile_count, sizeof(SskStoredTile), CompareBins, NULL);
}
