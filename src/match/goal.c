#include "match/goal.h"

#include <math.h>

#include "base/heap.h"
#include "match/union_find.h"

/* The thresholds of the rounds for best matches, before the goal's own. */
static const double round_floors[] = {0.8, 0.5, 0.35};

typedef struct Candidate
{
	double similarity;
	int32_t row;
} Candidate;

/* One entry's best matches so far: a heap with the worst first. */
typedef struct SskBest
{
	Candidate *heap;
	int32_t count;
	int32_t capacity;
	bool is_put_off;
} SskBest;

double
SskGoalUsualNeed(const SskGoal *goal)
{
	if (goal->kind != SSK_GOAL_BEST)
		return goal->threshold;
	return SSK_MAX(goal->threshold, goal->top <= 2 ? 0.45 : 0.35);
}

SskCollector *
SskCollectorCreate(const SskGoal *goal, SskSink sink, int32_t rows)
{
	SskCollector *collector = SSK_NEW(SskCollector, 1);

	collector->goal = *goal;
	collector->sink = sink;
	collector->parents =
		goal->kind == SSK_GOAL_CLUSTERS ? SskUnionFindInit(SSK_NEW(int32_t, rows), rows) : NULL;
	collector->stopped = false;
	collector->pending = 0;
	return collector;
}

bool
SskCollectorAdvance(SskCollector *collector, double pairs)
{
	SskCheckInterrupts();
	if (collector->pending > 0)
		collector->sink.emit(collector->sink.argument, collector->matches, collector->pending);
	collector->pending = 0;
	collector->stopped = !collector->sink.advance(collector->sink.argument, pairs);
	return !collector->stopped;
}

static void
Emit(SskCollector *collector, int32_t left, int32_t right, double similarity)
{
	bool swap = collector->goal.self && right < left;

	collector->matches[collector->pending++] =
		(SskMatch){swap ? right : left, swap ? left : right, similarity};
	if (collector->pending == SSK_MATCH_BATCH)
		SskCollectorAdvance(collector, 0);
}

static void
EmitAll(SskCollector *collector, const SskTile *left, int32_t entry, int32_t right_row,
		double similarity)
{
	const int32_t *rows = SskTileRows(left, entry);

	for (int32_t i = 0; i < left->entries[entry].row_count; i++)
		Emit(collector, rows[i], right_row, similarity);
}

/* The pairs within one entry. */
static void
EmitCopies(SskCollector *collector, const SskTile *tile, int32_t entry)
{
	const int32_t *rows = SskTileRows(tile, entry);

	for (int32_t second = 1; second < tile->entries[entry].row_count; second++)
		for (int32_t first = 0; first < second; first++)
			Emit(collector, rows[first], rows[second], 1);
}

static double
FloorBelow(const SskGoal *goal, double above)
{
	for (int i = 0; i < SSK_LENGTH_OF(round_floors); i++)
		if (round_floors[i] < above)
			return SSK_MAX(round_floors[i], goal->threshold);
	return goal->threshold;
}

SskThresholds
SskThresholdsBegin(SskCollector *collector, const SskTile *tile, bool in_rounds)
{
	const SskGoal *goal = &collector->goal;
	SskThresholds thresholds = {.tile = tile,
								.needs = SSK_NEW(double, tile->count),
								.best_room = (int64_t) (goal->best_bytes / sizeof(Candidate)),
								.floor = goal->threshold};

	if (goal->kind == SSK_GOAL_BEST)
		thresholds.best = SSK_NEW_ZERO(SskBest, tile->count);
	if (goal->kind == SSK_GOAL_BEST && in_rounds)
		thresholds.floor = FloorBelow(goal, INFINITY);
	for (int32_t entry = 0; entry < tile->count; entry++)
	{
		bool mine = SskGoalOwns(goal, SskTileText(tile, entry));

		thresholds.needs[entry] = mine ? thresholds.floor : INFINITY;
		if (mine && goal->self)
			EmitCopies(collector, tile, entry);
	}
	return thresholds;
}

static int
WorstFirst(const void *a, const void *b, void *unused)
{
	const Candidate *x = a;
	const Candidate *y = b;

	if (x->similarity != y->similarity)
		return x->similarity < y->similarity ? -1 : 1;
	return (x->row < y->row) - (x->row > y->row);
}

static void
ClearBest(SskThresholds *thresholds, int32_t entry, bool is_put_off)
{
	SskBest *best = &thresholds->best[entry];

	thresholds->best_room += SSK_MAX(best->capacity - SSK_SMALL_TOP, 0);
	thresholds->needs[entry] = INFINITY;
	SskFree(best->heap);
	*best = (SskBest){.is_put_off = is_put_off};
}

/* Returns whether the candidate is among the entry's best. */
static bool
Offer(SskThresholds *thresholds, int32_t entry, int32_t top, Candidate candidate)
{
	SskBest *best = &thresholds->best[entry];

	if (best->count == top)
	{
		if (WorstFirst(best->heap, &candidate, NULL) >= 0)
			return false;
		SskHeapReplaceTop(best->heap, best->count, sizeof(candidate), &candidate, WorstFirst, NULL);
		return true;
	}
	if (best->count == best->capacity)
	{
		int32_t capacity = (int32_t) SSK_MIN(2 * (int64_t) best->capacity + 4, top);
		int32_t growth = SSK_MAX(capacity - SSK_MAX(best->capacity, SSK_SMALL_TOP), 0);

		if (growth > thresholds->best_room)
		{
			ClearBest(thresholds, entry, true);
			return false;
		}
		SSK_RESIZE(best->heap, capacity);
		best->capacity = capacity;
		thresholds->best_room -= growth;
	}
	SskHeapPush(best->heap, best->count++, sizeof(candidate), &candidate, WorstFirst, NULL);
	return true;
}

/* Best first, for each row. */
static void
EmitBest(SskCollector *collector, SskThresholds *thresholds, int32_t entry)
{
	const int32_t *rows = SskTileRows(thresholds->tile, entry);
	SskBest *best = &thresholds->best[entry];

	SskSort(best->heap, best->count, sizeof(Candidate), WorstFirst, NULL);
	for (int32_t i = 0; best->count > 0 && i < thresholds->tile->entries[entry].row_count; i++)
		for (int32_t rank = best->count - 1; rank >= 0; rank--)
			Emit(collector, rows[i], best->heap[rank].row, best->heap[rank].similarity);
	ClearBest(thresholds, entry, best->is_put_off);
}

/* Returns whether any entry may have better matches below the last floor. */
static bool
LowerFloor(const SskGoal *goal, SskThresholds *thresholds)
{
	double done = thresholds->floor;
	bool more = false;

	/* A matrix costs the same at any floor, so after a round of those only the last is worth it. */
	thresholds->floor = FloorBelow(goal, thresholds->matrix_lead > 0 ? 0 : done);
	thresholds->matrix_lead = 0;
	for (int32_t entry = 0; entry < thresholds->tile->count; entry++)
	{
		SskBest *best = &thresholds->best[entry];
		double worst = best->count == goal->top ? best->heap[0].similarity : 0;

		if (worst >= done || best->is_put_off)
		{
			thresholds->needs[entry] = INFINITY;
			continue;
		}

		/* The next round finds these again, unless it finds better. */
		thresholds->needs[entry] = SSK_MAX(thresholds->floor, worst);
		best->count = 0;
		more = true;
	}
	return more;
}

/* Takes up as many entries as are sure to fit, and at least one. Returns false if none is left. */
static bool
ResumePutOff(const SskGoal *goal, SskThresholds *thresholds)
{
	size_t room = SSK_MAX(goal->best_bytes / sizeof(Candidate) / goal->top, 1);
	bool any = false;

	thresholds->floor = goal->threshold;
	thresholds->best_room = INT64_MAX / 2;
	for (int32_t entry = 0; entry < thresholds->tile->count && room > 0; entry++)
		if (thresholds->best[entry].is_put_off)
		{
			thresholds->best[entry].is_put_off = false;
			thresholds->needs[entry] = thresholds->floor;
			any = true;
			room--;
		}
	return any;
}

bool
SskThresholdsNextRound(SskCollector *collector, SskThresholds *thresholds)
{
	const SskGoal *goal = &collector->goal;

	if (thresholds->best == NULL)
		return false;
	if (thresholds->floor > goal->threshold && LowerFloor(goal, thresholds))
		return true;
	for (int32_t entry = 0; entry < thresholds->tile->count; entry++)
		EmitBest(collector, thresholds, entry);
	return ResumePutOff(goal, thresholds);
}

void
SskThresholdsEnd(SskCollector *collector, SskThresholds *thresholds)
{
	SskFree(thresholds->best);
	SskFree(thresholds->needs);
	SskCollectorAdvance(collector, 0);
}

static int32_t
ClusterOf(SskCollector *collector, const SskTile *tile, int32_t entry)
{
	return SskUnionFindRoot(collector->parents, SskTileRows(tile, entry)[0]);
}

static bool
AllIn(SskCollector *collector, const SskTile *tile, int32_t cluster)
{
	for (int32_t entry = 0; entry < tile->count; entry++)
		if (ClusterOf(collector, tile, entry) != cluster)
			return false;
	return true;
}

bool
SskTilesSettled(SskCollector *collector, const SskTile *left, const SskTile *right)
{
	int32_t cluster;

	if (collector->parents == NULL)
		return false;
	cluster = ClusterOf(collector, left, 0);
	return AllIn(collector, left, cluster) && AllIn(collector, right, cluster);
}

bool
SskPairSettled(SskCollector *collector, const SskTile *left, int32_t left_entry,
			   const SskTile *right, int32_t right_entry)
{
	return collector->parents &&
		   ClusterOf(collector, left, left_entry) == ClusterOf(collector, right, right_entry);
}

void
SskCollect(SskCollector *collector, SskThresholds *thresholds, int32_t left_entry,
		   const SskTile *right, int32_t right_entry, double similarity)
{
	const SskGoal *goal = &collector->goal;
	const int32_t *rows = SskTileRows(right, right_entry);
	int32_t row_count = right->entries[right_entry].row_count;
	double *need = &thresholds->needs[left_entry];

	if (similarity < goal->threshold || *need == INFINITY)
		return;
	if (goal->kind == SSK_GOAL_BEST)
	{
		SskBest *best = &thresholds->best[left_entry];

		for (int32_t i = 0; i < row_count; i++)
			if (!Offer(thresholds, left_entry, goal->top, (Candidate){similarity, rows[i]}))
				break;
		if (best->heap != NULL && best->count == goal->top)
			*need = SSK_MAX(*need, best->heap[0].similarity);
		return;
	}

	if (goal->kind == SSK_GOAL_ANY)
		*need = INFINITY;
	if (goal->kind == SSK_GOAL_CLUSTERS)
		SskUnionFindMerge(collector->parents, SskTileRows(thresholds->tile, left_entry)[0],
						  rows[0]);
	for (int32_t i = 0; i < (goal->kind == SSK_GOAL_PAIRS ? row_count : 1); i++)
		EmitAll(collector, thresholds->tile, left_entry, rows[i], similarity);
}
