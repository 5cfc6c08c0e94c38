/* What the files of the join engine share. */
#ifndef SSK_JOIN_STATE_H
#define SSK_JOIN_STATE_H

#include "join/join.h"

#include "executor/tuptable.h"
#include "utils/tuplesort.h"

#include "pg/spool_file.h"
#include "kernel/fit.h"
#include "match/banding.h"
#include "match/signature_set.h"

/* Shares of the memory that a join starts with. The sort's is free again before tiles are held. */
#define SSK_SORT_SHARE 0.25
#define SSK_SPOOL_SHARE 0.375
#define SSK_HELD_SHARE 0.25

#define SSK_TILE_ENTRIES 1024
#define SSK_SKETCHED_BYTES 152 /* for an entry */

/* Each right tile is read and narrowed once for a group of up to this many left tiles. */
#define SSK_MAX_GROUP 16

typedef struct SskStoredTile
{
	int32 bin; /* tiles are in order of this, then of their blocks */
	int32 count;
	int32 longest; /* text */
	int32 first_block;
	int32 last_block;
	bool right;
	double longness; /* the least of its texts' if they are long, and otherwise 0 */
	bool has_view[SSK_VIEWS];
	SskSpooled entries;
	SskSpooled sets[SSK_VIEWS];
	SskSpooled sketches;
} SskStoredTile;

struct SskJoin
{
	SskJoinSpec spec;
	SskKernel kernel;
	double long_from; /* the longness from which a text is long: the long view bounds it better */
	size_t memory;
	size_t signature_bytes; /* the most for one tile's signatures */
	size_t tile_bytes;		/* of a tile with its signatures, roughly */

	/* While rows arrive. */
	Tuplesortstate *sort;
	TupleTableSlot *slot;
	SskTextBuffer buffer;
	SskWriter chars;
	SskFitter fitter;
	int32 row_end; /* past the highest number */
	int64 rows[2]; /* left and right */
	double characters;

	/* The tiles: the left ones, then the right ones. */
	SskSpool *spool;
	SskStoredTile *tiles;
	int32 tile_count;
	int32 tile_capacity;
	int32 left_tile_count;
	double entries;
	double pairs; /* of entries that share a block */

	int workers;
	bool has_signatures;
	uint16 *bucket_map;
	SskBandingChoice choice;
	double exact_seconds;
	SskFound found;
	bool is_stopped;
};

/* See SskSpoolGet for the copy. */
static inline SskTile
SskJoinOpenTile(SskSpool *spool, const SskStoredTile *stored, void **copy)
{
	return SskTileOpen(SskSpoolGet(spool, stored->entries, copy), stored->entries.size,
					   stored->count);
}

static inline double
SskJoinMeanLength(const SskJoin *join)
{
	return join->characters / (double) Max(join->rows[0] + join->rows[1], 1);
}

/* What a text's signature is expected to take. */
static inline double
SskSignatureBytes(double length)
{
	return Min(8 * length + 128, SSK_MAX_WIDTH);
}

/* What is set aside for a left entry's best matches. */
static inline double
SskBestBytes(const SskJoin *join)
{
	return 2 * sizeof(SskMatch) * (double) Min(join->spec.goal.top, SSK_SMALL_TOP);
}

/* join_input.c */
extern void SskJoinStartSort(SskJoin *join);
extern void SskJoinAddCleaned(SskJoin *join, SskJoinRow row, SskText cleaned);
extern void SskJoinCutTiles(SskJoin *join);

/* join_recall.c: sets a banding and returns its seconds, or returns infinity. */
extern double SskJoinPlanRecall(SskJoin *join);

/* What memory is left beside the room that a banding's largest cell needs. */
extern double SskJoinSpareBytes(const SskJoin *join);

/* join_sweeps.c: returns false if the exact join must do the work after all. */
extern bool SskJoinSweep(SskJoin *join);

/* join_work.c */
extern void SskJoinSignTiles(SskJoin *join);
extern void SskJoinMatchTiles(SskJoin *join);

#endif
