#include "index/ranking.h"

#include <math.h>

#include "base/heap.h"

/*
 * A rank has, from the top: 15 bits of distance, 32 of block, 16 of offset, and
 * one that marks a piece. The unit is a power of two, so distances are exact.
 */
#define DISTANCE_SHIFT 49
#define DISTANCE_UNITS 16384
#define NULL_DISTANCE (DISTANCE_UNITS + 1)

void
SskRankingReset(SskRanking *ranking, int32 capacity)
{
	ranking->capacity = capacity;
	ranking->count = 0;
}

float
SskRankingLeast(const SskRanking *ranking)
{
	int worst = NULL_DISTANCE;

	if (ranking->count == ranking->capacity)
		worst = (int) (ranking->ranks[0] >> DISTANCE_SHIFT);

	/* One unit lower, since a bound is rounded up to become a distance. */
	return worst == NULL_DISTANCE ? -1 : 1 - (float) (worst + 1) / DISTANCE_UNITS;
}

static uint64
Rank(SskCandidate candidate)
{
	const ItemPointerData *tid = &candidate.tid;
	uint64 distance = NULL_DISTANCE;

	if (candidate.bound >= 0)
		distance = DISTANCE_UNITS - (int) ceilf(Min(candidate.bound, 1) * DISTANCE_UNITS);
	return distance << DISTANCE_SHIFT | (uint64) ItemPointerGetBlockNumberNoCheck(tid) << 17 |
		   (uint64) ItemPointerGetOffsetNumberNoCheck(tid) << 1 | candidate.is_piece;
}

static int
BestFirst(const void *a, const void *b, void *unused)
{
	return (*(const uint64 *) a > *(const uint64 *) b) -
		   (*(const uint64 *) a < *(const uint64 *) b);
}

static int
WorstFirst(const void *a, const void *b, void *unused)
{
	return BestFirst(b, a, NULL);
}

void
SskRankingOffer(SskRanking *ranking, SskCandidate candidate)
{
	uint64 rank = Rank(candidate);

	if (ranking->count == ranking->capacity)
	{
		if (rank < ranking->ranks[0])
			SskHeapReplaceTop(ranking->ranks, ranking->count, sizeof(rank), &rank, WorstFirst,
							  NULL);
		return;
	}
	if (ranking->count == ranking->allocated)
	{
		ranking->allocated = Min(2 * ranking->allocated + 512, ranking->capacity);
		SSK_RESIZE(ranking->ranks, ranking->allocated);
	}
	SskHeapPush(ranking->ranks, ranking->count++, sizeof(rank), &rank, WorstFirst, NULL);
}

void
SskRankingSort(SskRanking *ranking)
{
	SskSort(ranking->ranks, ranking->count, sizeof(uint64), BestFirst, NULL);
}

SskCandidate
SskRankingGet(const SskRanking *ranking, int32 place)
{
	uint64 rank = ranking->ranks[place];
	int distance = (int) (rank >> DISTANCE_SHIFT);
	SskCandidate candidate = {
		.is_piece = rank & 1,
		.bound = distance == NULL_DISTANCE ? -1 : 1 - (float) distance / DISTANCE_UNITS};

	ItemPointerSet(&candidate.tid, (BlockNumber) (rank >> 17), (OffsetNumber) (rank >> 1));
	return candidate;
}
