/* A join's phases under a banding (match/minhash.h): sketching tiles, and sweeping the sketches. */
#include "join/join_team.h"

#include "miscadmin.h"

#include "base/simd.h"
#include "join/match_sort.h"
#include "kernel/similarity.h"
#include "match/buckets.h"
#include "match/union_find.h"

/* Of what memory is left: for sketches without workers, for a member's cells, and for matches. */
#define SKETCH_SHARE 0.8
#define GATHERED_SHARE 0.4
#define MATCH_SHARE 0.0625

/* Cells are gathered in about this many passes, if those need no file. */
#define PASSES_IN_MEMORY 4

#define REPORT_EVERY 4096
#define FETCHED_AHEAD 8

/* An entry, and what a sweep needs to know of it without its tile. */
typedef struct Sketched
{
	SskSketch sketch;
	SskTileEntry entry;
	int32 first_row;
	uint32 tile : 31;
	uint32 is_mine : 1;
} Sketched;

StaticAssertDecl(sizeof(Sketched) == SSK_SKETCHED_BYTES, "the plan must know a sketch's size");

typedef struct SketchedTile
{
	int32 index;
	SskSpooled sketches;
} SketchedTile;

/* One entry of a candidate, as a tile of its own. */
typedef struct Side
{
	const Sketched *sketched; /* or NULL */
	SskTileEntry entry;
	SskTile tile;
	void *copy;
	SskPrepared *prepared;
} Side;

typedef struct Sweeper
{
	SskJoinMember member;
	const SskBanding *banding;
	SskBand *bands;
	SskCollector *collector;
	int32 *cell_sizes; /* [pivot's turn * SSK_CELLS + cell] */

	Sketched *gathered;
	int32 capacity;
	uint32 *keys;
	SskBuckets buckets;
	int32 round;
	int64 collisions;
	Side sides[2];
	SskFound found;
} Sweeper;

PGDLLEXPORT void SskSketchTiles(SskTeam *team);
PGDLLEXPORT void SskSweep(SskTeam *team);

void
SskSketchTiles(SskTeam *team)
{
	SskJoinMember member = SskJoinEnter(team);
	Sketched *sketched = SSK_NEW(Sketched, SSK_TILE_ENTRIES);
	int64 item;

	while (SskTeamClaim(team, &item))
	{
		SketchedTile result = {.index = member.header->tile_count - 1 - (int32) item};
		const SskStoredTile *stored = &member.tiles[result.index];
		void *copy;
		SskTile tile = SskJoinOpenTile(member.spool, stored, &copy);

		for (int32 i = 0; i < tile.count; i++)
		{
			SskText text = SskTileText(&tile, i);

			sketched[i] = (Sketched){.entry = tile.entries[i],
									 .first_row = SskTileRows(&tile, i)[0],
									 .tile = result.index,
									 .is_mine = SskGoalOwns(&member.header->goal, text)};
			SskSketchText(&member.header->banding, text, tile.entries[i].block,
						  &sketched[i].sketch);
		}
		result.sketches = SskSpoolPut(member.spool, sketched, sizeof(Sketched) * tile.count);
		SskFree(copy);
		SskTeamSend(team, &result, sizeof(result));
		SskTeamAdvance(team, tile.count);
	}
	SskJoinLeave(&member);
}

static void
ReceiveSketched(void *join, const void *message, size_t size)
{
	const SketchedTile *result = message;

	((SskJoin *) join)->tiles[result->index].sketches = result->sketches;
}

static void
Load(Sweeper *sweeper, Side *side, const Sketched *sketched)
{
	SskTileEntry entry = sketched->entry;

	if (side->sketched == sketched)
		return;
	SskFree(side->copy);
	side->tile.words = SskSpoolGet(
		sweeper->member.spool,
		SskSpooledPart(sweeper->member.tiles[sketched->tile].entries, sizeof(uint32) * entry.start,
					   sizeof(uint32) * ((size_t) entry.length + entry.row_count)),
		&side->copy);
	entry.start = 0;
	side->entry = entry;
	side->sketched = sketched;
	SskPrepare(side->prepared, SskTileText(&side->tile, 0));
}

static bool
AreConnected(const Sweeper *sweeper, const Sketched *a, const Sketched *b)
{
	int32 *parents = sweeper->collector->parents;

	return parents != NULL &&
		   SskUnionFindRoot(parents, a->first_row) == SskUnionFindRoot(parents, b->first_row);
}

static bool
IsNewCandidate(const Sweeper *sweeper, int agreement, SskPlaces places)
{
	const SskBanding *banding = sweeper->banding;

	return agreement >= banding->least_agreement &&
		   (agreement < banding->done_agreement ||
			sweeper->round >= banding->done_sweeps * SSK_SWEEP_ROUNDS) &&
		   SskFirstRound(sweeper->bands, sweeper->round + 1, places) == sweeper->round;
}

/* Except for clusters, `left` comes before `right` in the tiles. */
static void
Collide(Sweeper *sweeper, const Sketched *left, const Sketched *right)
{
	Side *sides = sweeper->sides;
	double need = sweeper->collector->goal.threshold;
	SskPlaces places;
	int agreement = SSK_DISPATCH(SskAgree)(&left->sketch, &right->sketch, &places);
	double similarity;

	if (++sweeper->collisions % REPORT_EVERY == 0)
		SskCollectorAdvance(sweeper->collector, 0);
	if (!IsNewCandidate(sweeper, agreement, places) || !left->is_mine ||
		left->entry.block != right->entry.block || AreConnected(sweeper, left, right))
		return;
	CHECK_FOR_INTERRUPTS();
	Load(sweeper, &sides[0], left);
	Load(sweeper, &sides[1], right);
	similarity = SskSimilarity(sides[0].prepared, sides[1].prepared);
	if (similarity >= need)
		sweeper->found.pairs[agreement] += (double) left->entry.row_count * right->entry.row_count;
	SskCollect(sweeper->collector, &(SskThresholds){.tile = &sides[0].tile, .needs = &need}, 0,
			   &sides[1].tile, 0, similarity);
}

/* Once an entry has met all, those in its cluster need not meet each other, as in a template. */
static void
MatchWithin(Sweeper *sweeper, const Sketched *cell, int32 *items, int32 count)
{
	for (int32 first = 0, end = 1; end < count && !sweeper->collector->stopped; first = end++)
	{
		for (int32 j = end; j < count; j++)
		{
			int32 item = items[j];

			Collide(sweeper, &cell[items[first]], &cell[item]);
			if (AreConnected(sweeper, &cell[items[first]], &cell[item]))
			{
				items[j] = items[end];
				items[end++] = item;
			}
		}
		for (int32 i = first + 1; i < end; i++)
			for (int32 j = end; j < count; j++)
				Collide(sweeper, &cell[items[i]], &cell[items[j]]);
	}
}

static void
MatchAcross(Sweeper *sweeper, const Sketched *cell, const int32 *items, int32 count)
{
	int32 lefts = 0;

	while (lefts < count &&
		   (int32) cell[items[lefts]].tile < sweeper->member.header->left_tile_count)
		lefts++;
	for (int32 i = 0; i < lefts && !sweeper->collector->stopped; i++)
		for (int32 j = lefts; j < count; j++)
			Collide(sweeper, &cell[items[i]], &cell[items[j]]);
}

static void
MatchBuckets(Sweeper *sweeper, const Sketched *cell)
{
	const SskBuckets *buckets = &sweeper->buckets;
	int32 items = buckets->starts[buckets->count];
	int32 fetched = 0;

	for (const int32 *start = buckets->starts; start < buckets->starts + buckets->count; start++)
	{
		for (; fetched < items && fetched - FETCHED_AHEAD < start[1]; fetched++)
			for (size_t line = 0; line < sizeof(Sketched); line += SSK_CACHE_LINE)
				__builtin_prefetch((const char *) &cell[buckets->items[fetched]] + line);
		if (start[1] - start[0] < 2)
			continue;
		if (sweeper->collector->goal.self)
			MatchWithin(sweeper, cell, buckets->items + start[0], start[1] - start[0]);
		else
			MatchAcross(sweeper, cell, buckets->items + start[0], start[1] - start[0]);
	}
}

static void
SweepCell(Sweeper *sweeper, int32 sweep, const Sketched *cell, int32 count)
{
	const SskBand *bands = sweeper->bands + (size_t) sweep * SSK_SWEEP_ROUNDS;

	for (int32 i = 0; i < count; i++)
		for (int round = 0; round < SSK_SWEEP_ROUNDS; round++)
			sweeper->keys[(size_t) round * count + i] = SskBandKey(&bands[round], &cell[i].sketch);
	for (int round = 0; round < SSK_SWEEP_ROUNDS; round++)
	{
		sweeper->round = sweep * SSK_SWEEP_ROUNDS + round;
		SskBucketsFill(&sweeper->buckets, sweeper->keys + (size_t) round * count, count);
		MatchBuckets(sweeper, cell);
	}
	SskCollectorAdvance(sweeper->collector, count);
}

/* Copies the cells from `first` up to `end`, each in the tiles' order, to where `next` says. */
static void
Gather(Sweeper *sweeper, int pivot, int first, int end, Sketched **next)
{
	const SskJoinMember *member = &sweeper->member;

	sweeper->sides[0].sketched = sweeper->sides[1].sketched = NULL;
	for (const SskStoredTile *stored = member->tiles;
		 stored < member->tiles + member->header->tile_count; stored++)
	{
		void *copy;
		const Sketched *all = SskSpoolGet(member->spool, stored->sketches, &copy);
		uint16 wanted[SSK_TILE_ENTRIES] = {0};
		int32 count = 0;

		CHECK_FOR_INTERRUPTS();
		for (int32 i = 0; i < stored->count; i++)
		{
			wanted[count] = (uint16) i;
			count += (unsigned) (all[i].sketch.minima[pivot] - first) < (unsigned) (end - first);
		}
		for (int32 i = 0; i < count; i++)
			*next[all[wanted[i]].sketch.minima[pivot]]++ = all[wanted[i]];
		SskFree(copy);
	}
}

static void
Sweep(Sweeper *sweeper, int32 sweep)
{
	const int32 *sizes = sweeper->cell_sizes + (size_t) (sweep % SSK_PIVOTS) * SSK_CELLS;
	Sketched *next[SSK_CELLS];

	for (int first = 0, end = 0; first < SSK_CELLS && !sweeper->collector->stopped; first = end)
	{
		for (int32 used = 0; end < SSK_CELLS && sizes[end] <= sweeper->capacity - used;
			 used += sizes[end++])
			next[end] = sweeper->gathered + used;
		Gather(sweeper, SskPivotOf(sweeper->banding, sweep), first, end, next);
		for (int cell = first; cell < end; cell++)
			SweepCell(sweeper, sweep, next[cell] - sizes[cell], sizes[cell]);
	}
}

/* Counts the cells of every pivot, and makes room for them. */
static void
Reserve(Sweeper *sweeper)
{
	const SskJoinMember *member = &sweeper->member;
	int pivots = Min(sweeper->banding->sweeps, SSK_PIVOTS);
	double wanted = 0;
	int32 largest = 0;

	sweeper->cell_sizes = SSK_NEW_ZERO(int32, pivots * SSK_CELLS);
	for (const SskStoredTile *stored = member->tiles;
		 stored < member->tiles + member->header->tile_count; stored++)
	{
		void *copy;
		const Sketched *all = SskSpoolGet(member->spool, stored->sketches, &copy);

		CHECK_FOR_INTERRUPTS();
		for (int32 i = 0; i < stored->count; i++)
			for (int turn = 0; turn < pivots; turn++)
				sweeper->cell_sizes[turn * SSK_CELLS +
									all[i].sketch.minima[sweeper->banding->pivots[turn]]]++;
		wanted += copy != NULL ? stored->count : (double) stored->count / PASSES_IN_MEMORY;
		SskFree(copy);
	}
	for (int i = 0; i < pivots * SSK_CELLS; i++)
		largest = Max(largest, sweeper->cell_sizes[i]);
	sweeper->keys = SSK_NEW(uint32, (size_t) SSK_SWEEP_ROUNDS * largest);
	sweeper->capacity = (int32) Max(
		Min(wanted, GATHERED_SHARE * (double) SskMemoryAvailable() / sizeof(Sketched)), largest);
	sweeper->gathered = SSK_NEW(Sketched, sweeper->capacity);
}

/* Each sweep takes its turn of the tiles, for the pairs within their entries. */
static void
EmitCopies(Sweeper *sweeper, int32 sweep)
{
	const SskJoinMember *member = &sweeper->member;

	for (int32 index = sweep; index < member->header->tile_count; index += sweeper->banding->sweeps)
	{
		void *copy;
		SskTile tile = SskJoinOpenTile(member->spool, &member->tiles[index], &copy);
		SskThresholds thresholds = SskThresholdsBegin(sweeper->collector, &tile, false);

		SskThresholdsEnd(sweeper->collector, &thresholds);
		SskFree(copy);
	}
}

static int32
FirstSweep(const SskBanding *banding)
{
	return banding->least_agreement < banding->done_agreement ? 0 : banding->done_sweeps;
}

void
SskSweep(SskTeam *team)
{
	Sweeper sweeper = {.member = SskJoinEnter(team)};
	SskGoal goal = sweeper.member.header->goal;
	int64 sweep;

	/* No member sees all of an entry's matches. */
	goal.kind = goal.kind == SSK_GOAL_CLUSTERS ? goal.kind : SSK_GOAL_PAIRS;
	sweeper.collector = SskJoinCollector(&sweeper.member, &goal);
	sweeper.banding = &sweeper.member.header->banding;
	sweeper.bands = SskBandsMake(sweeper.banding);
	for (Side *side = sweeper.sides; side < sweeper.sides + 2; side++)
		*side = (Side){.tile = {1, &side->entry, NULL},
					   .prepared = SskPreparedCreate(&sweeper.member.kernel)};
	Reserve(&sweeper);
	while (SskTeamClaim(team, &sweep))
	{
		if (goal.self && sweeper.banding->done_sweeps == 0)
			EmitCopies(&sweeper, (int32) sweep);
		Sweep(&sweeper, FirstSweep(sweeper.banding) + (int32) sweep);
	}
	SskTeamSend(team, &sweeper.found, sizeof(SskFound));
	SskJoinLeave(&sweeper.member);
}

StaticAssertDecl(sizeof(SskFound) % sizeof(SskMatch) != 0, "a message's size must tell its kind");

static void
ReceiveSwept(void *argument, const void *message, size_t size)
{
	SskJoin *join = argument;

	if (size != sizeof(SskFound))
		SskJoinReceive(join, message, size);
	else
		for (int agreement = 0; agreement <= SSK_MINIMA; agreement++)
			join->found.pairs[agreement] += ((const SskFound *) message)->pairs[agreement];
}

static void
RunSweeps(SskJoin *join)
{
	const SskBanding *banding = &join->choice.banding;
	int32 sweeps = banding->sweeps - FirstSweep(banding);

	elog(DEBUG1, "%s: %d sweeps; bands of %d, shingles of %d, agreement of %d", join->spec.function,
		 sweeps, banding->width, banding->shingle, banding->least_agreement);
	SskJoinRunTask(join,
				   (SskTask){SSK_TASK_WORK(SskSweep), .items = sweeps, .receive = ReceiveSwept,
							 .progress_name = join->spec.function,
							 .progress_total = join->entries * sweeps},
				   NULL, 0);
}

static void
PassOn(SskMatchSort *sort, const SskJoinSpec *spec)
{
	int32 top = spec->goal.kind == SSK_GOAL_BEST ? spec->goal.top : PG_INT32_MAX;
	SskMatch match;
	int32 left = -1;
	int32 rank = 0;

	while (SskMatchSortNext(sort, &match))
	{
		CHECK_FOR_INTERRUPTS();
		rank = match.left == left ? rank + 1 : 0;
		left = match.left;
		if (rank < top && !spec->receive(spec->argument, &match, 1))
			break;
	}
}

static bool
FindEnough(SskJoin *join)
{
	SskBandingChoice *choice = &join->choice;

	if (join->workers == 0)
		SskSpoolSetBudget(join->spool, (size_t) (SKETCH_SHARE * SskJoinSpareBytes(join)));
	SskJoinRunTask(join,
				   (SskTask){SSK_TASK_WORK(SskSketchTiles), .items = join->tile_count,
							 .receive = ReceiveSketched,
							 .progress_name = psprintf("%s, preparing texts", join->spec.function),
							 .progress_total = join->entries},
				   NULL, 0);
	SskSpoolSetBudget(join->spool, 0);
	do
	{
		RunSweeps(join);
		if (join->is_stopped ||
			!SskExtendBanding(&choice->banding, &join->found, 1 - join->spec.miss_share))
			return true;
	} while (SskBandingSeconds(&choice->costs, &choice->banding) - choice->seconds <
			 join->exact_seconds);
	return false;
}

bool
SskJoinSweep(SskJoin *join)
{
	SskJoinSpec spec = join->spec;
	SskMatchSort *held;
	bool is_enough;

	if (spec.takes_repeats)
		return FindEnough(join);
	held = SskMatchSortBegin(spec.goal.kind == SSK_GOAL_BEST ? SSK_BEST_OF_EACH : SSK_BY_LEFT_ROW,
							 MATCH_SHARE * (double) SskMemoryAvailable());
	join->spec.receive = SskMatchSortAdd;
	join->spec.argument = held;
	is_enough = FindEnough(join);
	join->spec = spec;
	if (is_enough)
		PassOn(held, &spec);
	SskMatchSortEnd(held);
	return is_enough;
}
