#include "join/join_estimate.h"

#include "utils/memutils.h"

#include "join/join_state.h"
#include "base/clock.h"

/* The trial takes this share of the rows, and so its square of the pairs. */
#define TRIAL_SHARE 0.0625
#define LEAST_TRIAL_ROWS 250

/* For each row returned, and for each row read besides its text. */
#define RESULT_SECONDS 6e-8
#define ROW_BYTES 110

typedef struct Trial
{
	SskJoin *join;
	double pairs;
	double row_seconds; /* to clean and sort the rows */
	double bucket_map_seconds;
	double sign_seconds;
	double match_seconds;
} Trial;

static bool
CountMatches(void *trial, const SskMatch *matches, int count)
{
	((Trial *) trial)->pairs += count;
	return true;
}

/* The seconds since the last call. */
static double
Lap(double *clock)
{
	double last = *clock;

	*clock = SskClock();
	return *clock - last;
}

/* How many distinct texts all rows have, by Haas and Stokes's estimator, as in ANALYZE. */
static double
CountEntries(SskJoin *join, double scale)
{
	double rows = (double) join->rows[0];
	double singles = 0;

	for (int32 i = 0; i < join->tile_count; i++)
	{
		void *copy;
		SskTile tile = SskJoinOpenTile(join->spool, &join->tiles[i], &copy);

		for (int32 entry = 0; entry < tile.count; entry++)
			singles += tile.entries[entry].row_count == 1;
		SskFree(copy);
	}
	return rows * join->entries / (rows - singles + singles / scale);
}

static double
PeakBytes(const SskJoin *join, double scale, double entry_scale, int workers)
{
	double memory = (double) join->memory;
	double sort = scale * (sizeof(SskChar) * join->characters + ROW_BYTES * (double) join->rows[0]);
	double spool = workers > 0 ? 0 : memory * SSK_SPOOL_SHARE;
	double texts = 0;
	double sets = 0;
	double held;

	for (int32 i = 0; i < join->tile_count; i++)
	{
		texts += entry_scale * (double) join->tiles[i].entries.size;
		for (int view = 0; view < SSK_VIEWS; view++)
			sets += entry_scale * (double) join->tiles[i].sets[view].size;
	}
	held = (workers + 1) * (texts + sets) *
		   Min(SSK_MAX_GROUP * SSK_TILE_ENTRIES / (entry_scale * join->entries), 1);
	sort = Min(sort, memory * SSK_SORT_SHARE);

	/* About half of the sort's memory stays with the process after it is freed. */
	return Min(Max(sort + Min(texts, spool),
				   sort / 2 + Min(texts + sets, spool) + Min(held, memory * SSK_HELD_SHARE)),
			   memory);
}

static SskJoinEstimate
Extrapolate(const Trial *trial, double scale)
{
	SskJoin *join = trial->join;
	double rows = (double) join->rows[0];
	double entries = CountEntries(join, scale);
	double entry_scale = entries / join->entries;
	int workers = SskJoinPlanWorkers(join, entries, join->pairs * entry_scale * entry_scale);
	SskJoinEstimate estimate = {.pairs =
									trial->pairs * scale * (scale * rows - 1) / Max(rows - 1, 1),
								.bytes = PeakBytes(join, scale, entry_scale, workers)};

	estimate.seconds =
		scale * trial->row_seconds + trial->bucket_map_seconds + estimate.pairs * RESULT_SECONDS +
		entry_scale * (trial->sign_seconds + entry_scale * trial->match_seconds) / (workers + 1);
	return estimate;
}

SskJoinEstimate
SskEstimatePairs(const SskKernel *kernel, double threshold, const Datum *sample, int32 count,
				 double rows)
{
	int32 used = (int32) Min(count, Max(rows * TRIAL_SHARE, LEAST_TRIAL_ROWS));
	SskJoinEstimate estimate = {0};
	Trial trial = {0};
	MemoryContext context;
	MemoryContext caller;
	double clock;

	if (used == 0)
		return estimate;
	context = AllocSetContextCreate(CurrentMemoryContext, "ssk trial", ALLOCSET_DEFAULT_SIZES);
	caller = MemoryContextSwitchTo(context);
	clock = SskClock();
	trial.join = SskJoinCreate(
		&(SskJoinSpec){.function = "ssk_estimate",
					   .kernel = kernel,
					   .goal = {.kind = SSK_GOAL_PAIRS, .self = true, .threshold = threshold},
					   .receive = CountMatches,
					   .argument = &trial});
	for (int32 row = 0; row < used; row++)
		SskJoinAdd(trial.join, (SskJoinRow){.number = row, .text = sample[row]});
	SskJoinEndInput(trial.join, rows / used);
	trial.row_seconds = Lap(&clock);
	SskJoinLearnBucketMap(trial.join, rows / used);
	trial.bucket_map_seconds = Lap(&clock);
	SskJoinSignTiles(trial.join);
	trial.sign_seconds = Lap(&clock);
	SskJoinMatchTiles(trial.join);
	trial.match_seconds = Lap(&clock) - trial.join->readying_seconds;

	estimate = Extrapolate(&trial, rows / used);
	SskSpoolClose(trial.join->spool);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(context);
	return estimate;
}
