/* Whether a banding would be quicker than the exact join, going by a sample of the entries. */
#include "join/join_state.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "base/costs.h"
#include "base/pilot.h"
#include "base/random.h"
#include "match/buckets.h"

/* The sample's join has this share of the pairs, and at most so many for each of all entries. */
#define SAMPLE_PAIR_SHARE 0.03
#define SAMPLE_PAIRS_PER_ENTRY 1500

/* It has this share of the memory; and so many true pairs, or else is drawn again, smaller. */
#define SAMPLE_SHARE 0.1
#define MOST_SAMPLED_PAIRS 200000
#define SAMPLED_BYTES 300
#define LEAST_MEMORY ((size_t) 3 << 20)

/* Sampling and sweeping take at least this many times as long as sketching, and some more. */
#define LEAST_OVERHEAD 3
#define LEAST_SECONDS 0.1

/* A banding may have to be extended, so it must promise this much. */
#define LEAST_GAIN 1.5

/* A cell may be this much larger than the sample says, and take this much of a member's memory. */
#define CELL_MARGIN 1.5
#define CELL_ENTRY_BYTES (SSK_SKETCHED_BYTES + sizeof(int32) * SSK_SWEEP_ROUNDS + SSK_BUCKET_BYTES)
#define CELL_SHARE 0.5

/* An exact join of this many seconds says what this recall would save. */
#define LONG_SECONDS 60
#define ADVISED_RECALL 0.99

typedef struct Sample
{
	SskWriter entries; /* of SskSampled */
	SskWriter pairs;   /* of SskSampledPair */
	SskArena arena;
	size_t most_pair_bytes;
} Sample;

/* An entry is drawn by its rows, since the share to be found is of rows' pairs. */
static void
Draw(Sample *sample, const SskJoin *join, double rate)
{
	uint64 ordinal = 0;

	for (const SskStoredTile *stored = join->tiles; stored < join->tiles + join->tile_count;
		 stored++)
	{
		void *copy;
		SskTile tile = SskJoinOpenTile(join->spool, stored, &copy);

		CHECK_FOR_INTERRUPTS();
		for (int32 i = 0; i < tile.count; i++)
		{
			double chance = Min(rate * tile.entries[i].row_count, 1);
			double scale = SskPilotScale() / chance;

			if (SskUniformAt(ordinal++) < chance)
				SskWriteBytes(&sample->entries,
							  &(SskSampled){SskTextCopy(SskTileText(&tile, i), &sample->arena),
											tile.entries[i].block, stored->right, scale,
											scale * tile.entries[i].row_count},
							  sizeof(SskSampled));
		}
		SskFree(copy);
	}
}

static bool
KeepPairs(void *argument, const SskMatch *matches, int count)
{
	Sample *sample = argument;

	for (int i = 0; i < count; i++)
		SskWriteBytes(&sample->pairs, &(SskSampledPair){{matches[i].left, matches[i].right}},
					  sizeof(SskSampledPair));
	return sample->pairs.size <= sample->most_pair_bytes;
}

/* Returns false if the sample has too many pairs. */
static bool
JoinSample(Sample *sample, const SskJoin *join, SskBandingTask *task)
{
	SskJoinSpec spec = {
		.function = psprintf("%s, measuring a sample", join->spec.function),
		.kernel = &join->kernel,
		.goal = {.kind = SSK_GOAL_PAIRS, .self = task->self, .threshold = task->threshold},
		.block_type = OidIsValid(join->spec.block_type) ? INT4OID : InvalidOid,
		.is_quiet = true,
		.receive = KeepPairs,
		.argument = sample};
	MemoryContext own =
		AllocSetContextCreate(CurrentMemoryContext, "ssk join", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller;
	SskJoin *exact;

	/* The pairs grow in this context. */
	SskWriteBytes(&sample->pairs, &(SskSampledPair){0}, sizeof(SskSampledPair));
	sample->pairs.size = 0;
	sample->most_pair_bytes = (size_t) Min(sizeof(SskSampledPair) * MOST_SAMPLED_PAIRS,
										   SAMPLE_SHARE * (double) SskMemoryAvailable());
	task->sampled = (SskSampled *) sample->entries.bytes;
	task->count = (int32) (sample->entries.size / sizeof(SskSampled));
	caller = MemoryContextSwitchTo(own);
	exact = SskJoinCreate(&spec);
	for (int32 i = 0; i < task->count; i++)
		SskJoinAddCleaned(exact,
						  (SskJoinRow){.number = i,
									   .right = task->sampled[i].right,
									   .block.value = Int32GetDatum(task->sampled[i].block)},
						  task->sampled[i].text);
	SskJoinRun(exact);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(own);
	task->pairs = (const SskSampledPair *) sample->pairs.bytes;
	task->pair_count = (int64) (sample->pairs.size / sizeof(SskSampledPair));
	return sample->pairs.size <= sample->most_pair_bytes;
}

static double
SampleRate(const SskJoin *join)
{
	double bytes = sizeof(SskChar) * join->characters +
				   SAMPLED_BYTES * (double) (join->rows[0] + join->rows[1]);
	double share = Min(SAMPLE_PAIR_SHARE, SAMPLE_PAIRS_PER_ENTRY * join->entries / join->pairs);

	return Min(SskPilotIsRunning() ? 1 : sqrt(share),
			   SAMPLE_SHARE * (double) SskMemoryAvailable() / bytes);
}

static SskBandingChoice
Choose(const SskJoin *join, double recall)
{
	const SskGoal *goal = &join->spec.goal;
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "ssk sample", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	SskBandingTask task = {.kernel = &join->kernel,
						   .threshold = goal->threshold,
						   .recall = recall,
						   .self = goal->self,
						   .is_in_files = join->tiles[join->tile_count - 1].entries.memory == NULL,
						   .wants_clusters = goal->kind == SSK_GOAL_CLUSTERS,
						   .verified_share = 1.0 / Max(goal->shards, 1)};
	SskBandingChoice choice = {.seconds = INFINITY};
	double rate = SampleRate(join);
	Sample sample;

	do
	{
		MemoryContextReset(context);
		sample = (Sample){0};
		Draw(&sample, join, rate);
		rate /= 4;
	} while (!JoinSample(&sample, join, &task));
	if (task.count > 0)
		choice = SskChooseBanding(&task);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(context);
	return choice;
}

/* Without the true pairs. Signatures must be wider for a lower threshold. */
static double
ExactSeconds(const SskJoin *join)
{
	double length = SskJoinMeanLength(join);
	double scale = SskPilotScale();

	return length * scale *
		   (SSK_COST_SIGN_CHAR * join->entries + SskScanCharCost(join->spec.goal.threshold) *
													 scale * join->pairs /
													 Max(join->spec.goal.shards, 1)) /
		   1e9;
}

static void
Advise(const SskJoin *join, double exact, double banded)
{
	int members = join->workers + 1;

	ereport(
		NOTICE,
		errmsg("%s: about %.0f s for all pairs, or %.0f s for 99%% of them", join->spec.function,
			   exact / members, ceil(banded / members)),
		errhint("For the latter, pass recall => 0.99 to ssk_pairs, ssk_join or a window function."),
		errhidestmt(true));
}

double
SskJoinSpareBytes(const SskJoin *join)
{
	return Max((double) SskMemoryAvailable() -
				   CELL_MARGIN * CELL_ENTRY_BYTES * join->choice.largest_cell / CELL_SHARE,
			   0);
}

double
SskJoinPlanRecall(SskJoin *join)
{
	const SskJoinSpec *spec = &join->spec;
	bool is_exact = spec->miss_share == 0;
	double exact = ExactSeconds(join);
	double scale = SskPilotScale();
	double least =
		LEAST_OVERHEAD * SskLeastBandingSeconds(scale * join->entries,
												scale * join->entries * SskJoinMeanLength(join));
	SskBandingChoice choice;

	if (join->pairs == 0 || SskMemoryAvailable() < LEAST_MEMORY || exact < LEAST_SECONDS + least ||
		!SskKernelHasShingles(&join->kernel) ||
		(is_exact &&
		 (spec->is_quiet || SskPilotIsRunning() || spec->goal.threshold == SSK_NO_THRESHOLD ||
		  exact < LONG_SECONDS * (join->workers + 1))))
		return INFINITY;
	choice = Choose(join, is_exact ? ADVISED_RECALL : 1 - spec->miss_share);
	exact += spec->goal.kind == SSK_GOAL_PAIRS ? choice.pair_seconds : 0;
	if (LEAST_GAIN * choice.seconds >= exact ||
		CELL_MARGIN * CELL_ENTRY_BYTES * choice.largest_cell >
			CELL_SHARE * (double) SskMemoryAvailable() / (join->workers + 1))
		return INFINITY;
	if (is_exact)
	{
		Advise(join, exact, choice.seconds);
		return INFINITY;
	}
	join->choice = choice;
	join->exact_seconds = exact;
	return choice.seconds;
}
