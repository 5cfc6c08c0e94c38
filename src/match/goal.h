/*
 * What a join is after: which entries of a left tile still want matches, how
 * similar those must be, and what becomes of each one found.
 */
#ifndef SSK_GOAL_H
#define SSK_GOAL_H

#include <float.h>

#include "match/tile.h"

typedef enum SskGoalKind
{
	SSK_GOAL_PAIRS,	   /* every pair at or over the threshold */
	SSK_GOAL_BEST,	   /* for each left row, the `top` best of those */
	SSK_GOAL_ANY,	   /* for each left row, one of those */
	SSK_GOAL_CLUSTERS, /* enough pairs to connect all rows that pairs connect */
} SskGoalKind;

/*
 * Room for this many best matches is set aside for each left entry. A larger top
 * is seldom reached.
 */
#define SSK_SMALL_TOP 64

/* The least similarity over 0. */
#define SSK_NO_THRESHOLD DBL_TRUE_MIN

typedef struct SskGoal
{
	SskGoalKind kind;
	bool self;		  /* one set of rows against itself; the earlier row is on the left */
	double threshold; /* over 0 */
	int32_t top;
	size_t best_bytes; /* for one tile's best matches, past SSK_SMALL_TOP an entry */

	/* In a self-join, a pair belongs to the part that its left entry's text hashes to. */
	int32_t shard; /* from 0 */
	int32_t shards;
} SskGoal;

typedef struct SskMatch
{
	int32_t left; /* row numbers */
	int32_t right;
	double similarity;
} SskMatch;

/* Where one process's results go. */
typedef struct SskSink
{
	void (*emit)(void *argument, const SskMatch *matches, int count);

	/* Told often how many more pairs of entries are settled. Returns false to stop the join. */
	bool (*advance)(void *argument, double pairs);
	void *argument;
} SskSink;

#define SSK_MATCH_BATCH 256

/* One process's pursuit of a goal. */
typedef struct SskCollector
{
	SskGoal goal;
	SskSink sink;
	int32_t *parents; /* for clusters */
	bool stopped;
	int pending;
	SskMatch matches[SSK_MATCH_BATCH];
} SskCollector;

/* What the entries of a left tile want. */
typedef struct SskThresholds
{
	const SskTile *tile;
	double *needs;		  /* the least similarity of use; INFINITY if none is */
	struct SskBest *best; /* for SSK_GOAL_BEST */
	int64_t best_room;	  /* how many more matches they may hold */
	double floor;		  /* of this round's needs */
	double matrix_lead;	  /* this round's pairs that needed a matrix, less those that did not */
} SskThresholds;

SSK_INLINE bool
SskGoalOwns(const SskGoal *goal, SskText left)
{
	return goal->shards <= 1 || SskTextHash(left) % goal->shards == (uint64_t) goal->shard;
}

/* The similarity that signatures should be wide enough to rule out. */
extern double SskGoalUsualNeed(const SskGoal *goal);

extern SskCollector *SskCollectorCreate(const SskGoal *goal, SskSink sink, int32_t rows);

/* Passes on pending matches and progress. Returns false once the join is to stop. */
extern bool SskCollectorAdvance(SskCollector *collector, double pairs);

/*
 * A left tile meets all right tiles once in each round. Where signatures can
 * rule out pairs under a threshold, best matches take several rounds with ever
 * lower ones, since a high threshold is cheap and settles most entries. Entries
 * whose matches do not fit are put off to further rounds, a few to each.
 */
extern SskThresholds SskThresholdsBegin(SskCollector *collector, const SskTile *tile,
										bool in_rounds);

/* Ends a round, and returns whether the tile needs another. */
extern bool SskThresholdsNextRound(SskCollector *collector, SskThresholds *thresholds);
extern void SskThresholdsEnd(SskCollector *collector, SskThresholds *thresholds);

/* Whether a match between these could add nothing. */
extern bool SskTilesSettled(SskCollector *collector, const SskTile *left, const SskTile *right);
extern bool SskPairSettled(SskCollector *collector, const SskTile *left, int32_t left_entry,
						   const SskTile *right, int32_t right_entry);

/* Takes note of a pair's similarity, high or low. */
extern void SskCollect(SskCollector *collector, SskThresholds *thresholds, int32_t left_entry,
					   const SskTile *right, int32_t right_entry, double similarity);

#endif
