/* Plans a join and runs its phases. */
#include "join/join_state.h"

#include "miscadmin.h"
#include "utils/guc.h"

#include "base/costs.h"
#include "base/pilot.h"
#include "pg/workers.h"

/* A tile with its signatures should fit the processor's caches, and many should fit the limit. */
#define MAX_TILE_BYTES (4 * 1024 * 1024)
#define MAX_SIGNATURE_BYTES (16 * 1024 * 1024)
#define TILES_IN_MEMORY 32

/* Signing an entry takes about as long as testing this many pairs. */
#define PAIRS_PER_SIGNATURE 4

/* A text is long if that view must reach this much, but not under this longness. */
#define LEAST_LONG_NEED 0.35
#define LEAST_LONGNESS 0.45

/* A length, and a share of the short texts. */
#define BARELY_LONG 512
#define FEW_LONG 0.02

/* The usual width of a signature, for deciding about workers. */
#define BUCKETS_PER_CHARACTER 4

/* A bucket map is learnt in this share of the time that scanning without one would take. */
#define MAP_TIME_SHARE 0.04
#define LEAST_MAP_ROWS 200
#define PILOT_MAP_ROWS 600
#define MAX_MAP_ROWS 30000
#define MAP_FIXED_BYTES (1024 * 1024)
#define SPREAD_ROWS 16

int32
SskJoinRowNumber(int64 count, const char *function)
{
	if (count >= PG_INT32_MAX)
		SskError(SSK_OVER_LIMIT, "Divide the rows into blocks, and pass fewer blocks at a time.",
				 "%s takes at most %d rows", function, PG_INT32_MAX - 1);
	return (int32) count;
}

SskJoin *
SskJoinCreate(const SskJoinSpec *spec)
{
	SskJoin *join = SSK_NEW_ZERO(SskJoin, 1);

	join->spec = *spec;
	join->kernel = *spec->kernel;
	join->long_from =
		Min(Max((1 - SskGoalUsualNeed(&spec->goal)) / (1 - LEAST_LONG_NEED), LEAST_LONGNESS), 1);
	join->memory = SskMemoryAvailable();
	join->signature_bytes = Min(join->memory / TILES_IN_MEMORY, MAX_SIGNATURE_BYTES);
	join->tile_bytes = Min(join->memory / TILES_IN_MEMORY, MAX_TILE_BYTES);
	join->fitter = SskFitBegin(&join->kernel);
	SskJoinStartSort(join);
	return join;
}

static int
PlanWorkers(const SskJoin *join, double entries, double pairs)
{
	/* A worker's copy of the weights: the stored form, then keys, slots, counts and weights. */
	double idf_bytes = join->kernel.weights ? 64.0 * join->kernel.weights->vocabulary.count : 0;
	double length = SskJoinMeanLength(join);
	double pair_seconds =
		SskKernelHasSignatures(&join->kernel)
			? SSK_COST_SCAN_BUCKET / 1e9 * BUCKETS_PER_CHARACTER * length
			: SskSimilarityCost(&join->kernel, (int32) length, (int32) length) / 1e9;
	double seconds = entries * length * SSK_COST_SIGN_CHAR / 1e9 +
					 pairs * pair_seconds / Max(join->spec.goal.shards, 1);
	double spooled = entries * (sizeof(SskChar) * length + SskSignatureBytes(length));
	double parents = join->spec.goal.kind == SSK_GOAL_CLUSTERS ? sizeof(int32) * join->row_end : 0;

	/* Workers read tiles from files, which one process may not need. */
	if (temp_file_limit >= 0 && 2 * spooled > 1024.0 * temp_file_limit)
		return 0;
	return SskPlanWorkers(seconds, (int64) entries / 2,
						  2.0 * SSK_SIGNATURE_SET_GROWTH * (double) join->signature_bytes +
							  parents + idf_bytes);
}

/*
 * Decides which signatures each tile needs, from the tiles that it will meet.
 * Either view serves for a long text and a short one. The long view is tighter,
 * but a few texts that are barely long are not worth signing all others twice.
 */
static void
ChooseViews(SskJoin *join)
{
	double shorts[2] = {0}; /* entries, by side */
	double longs[2] = {0};
	bool needs_long[2] = {false};

	join->has_signatures = SskKernelHasSignatures(&join->kernel) &&
						   join->pairs * SskPilotScale() > PAIRS_PER_SIGNATURE * join->entries;
	if (!join->has_signatures)
		return;
	for (int32 i = 0; i < join->tile_count; i++)
		(join->tiles[i].longness > 0 ? longs : shorts)[join->tiles[i].right] +=
			join->tiles[i].count;
	for (int32 i = 0; i < join->tile_count; i++)
	{
		SskStoredTile *tile = &join->tiles[i];
		bool other = !join->spec.goal.self && !tile->right;

		tile->has_view[SSK_VIEW_MAIN] =
			shorts[other] > 0 &&
			(tile->longness == 0 ||
			 (tile->longest <= BARELY_LONG && longs[tile->right] <= FEW_LONG * shorts[other]));
		needs_long[other] |= tile->longness > 0 && !tile->has_view[SSK_VIEW_MAIN];
	}
	for (int32 i = 0; i < join->tile_count; i++)
		join->tiles[i].has_view[SSK_VIEW_LONG] =
			join->tiles[i].longness > 0 || needs_long[join->tiles[i].right];
}

/* Adds about that many of the entries with a main view to the sample; returns their spread. */
static double
Sample(SskJoin *join, SskSigner *signer, double entries, double rows, SskBucketSample *sample)
{
	double stride = Max(entries / rows, 1);
	double next = stride / 2;
	double spread = 0;

	for (int32 i = 0; i < join->tile_count; i++)
	{
		const SskStoredTile *stored = &join->tiles[i];
		void *copy;
		SskTile tile;

		if (!stored->has_view[SSK_VIEW_MAIN])
			continue;
		if (next < stored->count)
		{
			tile = SskJoinOpenTile(join->spool, stored, &copy);
			while (next < tile.count)
			{
				CHECK_FOR_INTERRUPTS();
				SskSignerRead(signer, SskTileText(&tile, (int32) next));
				SskSignerSample(signer, sample);
				spread += SskSignerSpread(signer);
				next += stride;
			}
			SskFree(copy);
		}
		next -= stored->count;
	}
	return spread / Max(sample->rows, 1);
}

static void
LearnBucketMap(SskJoin *join)
{
	double scale = SskPilotScale();
	double entries = 0;
	double share;
	SskBucketSample sample = {0};
	SskSigner *signer;
	int width;
	double seconds;
	double row_entries;
	double rows;

	for (int32 i = 0; i < join->tile_count; i++)
		entries += join->tiles[i].has_view[SSK_VIEW_MAIN] ? join->tiles[i].count : 0;
	if (entries == 0 || entries * scale < 10 * LEAST_MAP_ROWS)
		return;

	signer = SskSignerCreate(&join->kernel, SSK_VIEW_MAIN);
	width = SskSignatureSetWidth(Sample(join, signer, entries, SPREAD_ROWS, &sample),
								 SskGoalUsualNeed(&join->spec.goal));
	row_entries = (double) sample.count / sample.rows + SSK_BASE_BUCKETS / 4.0;
	share = scale * entries / join->entries;
	seconds = join->pairs * share * share * width * SSK_COST_SCAN_BUCKET / 1e9 /
			  Max(join->spec.goal.shards, 1) / (join->workers + 1);
	rows = Min(seconds * MAP_TIME_SHARE / (SSK_COST_BUCKET_MAP_ENTRY / 1e9) / row_entries,
			   MAX_MAP_ROWS);
	rows = Min(rows, ((double) SskMemoryAvailable() / 2 - MAP_FIXED_BYTES) /
						 SSK_BUCKET_MAP_BYTES_PER_ENTRY / row_entries);
	if (rows >= LEAST_MAP_ROWS)
	{
		/* A pilot must be quick, and must see how the bucket map does on rows that it was not
		 * learnt from. */
		if (scale > 1)
			rows = Min(Max(Min(rows, entries) / 4, Min(rows, PILOT_MAP_ROWS)), entries / 2);
		Sample(join, signer, entries, rows, &sample);
		join->bucket_map = SskBucketMapLearn(&sample, width);
	}
	SskSignerFree(signer);
}

/* Sweeps read their sketches far more often than the texts, so those have the first claim. */
static size_t
TileBudget(const SskJoin *join)
{
	double budget = (double) join->memory * SSK_SPOOL_SHARE;
	double sketches = SSK_SKETCHED_BYTES * (double) (join->rows[0] + join->rows[1]);

	return join->workers > 0 || (join->spec.miss_share > 0 && sketches > budget) ? 0
																				 : (size_t) budget;
}

static void
EndInput(SskJoin *join)
{
	double left = (double) join->rows[0];
	double right = (double) join->rows[1];
	SskGoal *goal = &join->spec.goal;

	SskFitEnd(join->fitter, &join->kernel);
	goal->top = (int32) Min(goal->top, Max(right, 1));
	goal->best_bytes = goal->top > SSK_SMALL_TOP ? join->tile_bytes : 0;

	/* Tiles go to files from the start if workers may come; the tiles then tell how many do. */
	join->workers = PlanWorkers(join, left + right, left * (goal->self ? left / 2 : right));
	join->spool = SskSpoolCreate(TileBudget(join), join->workers + 1);
	SskJoinCutTiles(join);
	if (join->workers > 0)
		join->workers = Min(join->workers, PlanWorkers(join, join->entries, join->pairs));
}

static void
RunExactly(SskJoin *join)
{
	ChooseViews(join);
	SskPilotStep(SSK_FIXED);
	LearnBucketMap(join);
	SskPilotStep(SSK_BY_TEXTS);
	SskJoinSignTiles(join);
	SskPilotStep(SSK_BY_PAIRS);
	SskJoinMatchTiles(join);
}

double
SskJoinForecastRecall(SskJoin *join)
{
	double seconds;

	EndInput(join);
	SskPilotStep(SSK_FIXED);
	seconds = SskJoinPlanRecall(join);
	SskSpoolClose(join->spool);
	return seconds;
}

void
SskJoinRun(SskJoin *join)
{
	EndInput(join);
	if (SskJoinPlanRecall(join) == INFINITY || !SskJoinSweep(join))
		RunExactly(join);
	SskSpoolClose(join->spool);
}
