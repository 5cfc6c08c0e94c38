#include "join/record_job.h"

#include "base/costs.h"
#include "base/pilot.h"
#include "link/blocking.h"
#include "link/link_fit.h"
#include "link/link_scan.h"
#include "link/profile.h"
#include "pg/spool_file.h"
#include "pg/workers.h"

/* Of ssk.max_memory, less what any job needs; and of a worker's share of it. */
#define RANDOM_SHARE 0.3
#define ORDERED_SHARE 0.12
#define WORKER_SHARE 0.6
#define FIXED_BYTES 8e6
#define ROW_BYTES 80

#define RECORDS_PER_ITEM (4 * SSK_CHUNK_ITEMS)

/* The start of a team's input. For workers, the linker, the records and the postings follow. */
typedef struct Header
{
	SskLinkGoal goal;
	dsm_handle spool;
} Header;

PGDLLEXPORT void SskScanRecords(SskTeam *team);

void
SskRequireProbability(double threshold, const char *function)
{
	if (!(threshold > 0 && threshold <= 1))
		SskError(SSK_BAD_PARAMETER, "It is a probability, such as 0.5 or 0.9.",
				 "threshold of %s must be above 0 and at most 1, not %g", function, threshold);
}

SskRecordJob *
SskRecordJobCreate(const SskColumnType *types, int32 columns, bool has_two_sides)
{
	SskRecordJob *job = SSK_NEW_ZERO(SskRecordJob, 1);
	SskSpool *spool = SskSpoolCreate(0, 1);
	double spare = fmax((double) SskMaxMemory() - FIXED_BYTES, 0);

	job->random = (SskStorage){(size_t) (RANDOM_SHARE * spare), spool};
	job->ordered = (SskStorage){(size_t) (ORDERED_SHARE * spare), spool};
	job->set = (SskRecordSet){.columns = columns,
							  .types = types,
							  .has_two_sides = has_two_sides,
							  .pages.storage = &job->random};
	job->pairs.storage = &job->ordered;
	return job;
}

void
SskRecordJobClose(SskRecordJob *job)
{
	SskSpoolClose(job->random.spool);
}

static void
FinishRows(SskRecordJob *job)
{
	SskPlanMemory(0,
				  (FIXED_BYTES + (double) ROW_BYTES * job->set.row_count) /
					  (1 - RANDOM_SHARE - ORDERED_SHARE),
				  "comparing these records", "Divide the rows among several calls.");
	SskRecordSetFinish(&job->set);
}

SskLinker *
SskRecordJobLearn(SskRecordJob *job)
{
	SskLinker *linker;

	FinishRows(job);
	job->linker = linker = SskProfile(&job->set, &job->ordered);
	job->postings = SskBlockRecords(linker, &job->set, &job->ordered);
	SskPilotStep(SSK_FIXED);
	(linker->weighs_rows ? SskFitRows : SskFitColumns)(linker, &job->set, &job->postings);
	SskPilotStep(SSK_BY_ROWS);
	return linker;
}

void
SskRecordJobUse(SskRecordJob *job, const SskLinker *linker)
{
	FinishRows(job);
	job->linker = linker;
	job->postings = SskBlockRecords(linker, &job->set, &job->ordered);
}

/* A message is an item's pairs, and then its number. */
static void
ScanItems(SskTeam *team, const SskLinker *linker, const SskRecordSet *set,
		  const SskPostings *postings)
{
	SskLinkGoal goal = ((const Header *) team->input)->goal;
	SskLinkScan scan = SskLinkScanBegin(linker, set, postings, goal);
	SskSideRange side = SskScannedSide(set, goal);
	int64 item;

	while (SskTeamClaim(team, &item))
	{
		int32 done = (int32) item * RECORDS_PER_ITEM;
		SskSideRange records = {side.first + done, Min(RECORDS_PER_ITEM, side.count - done)};

		SskLinkScanRun(&scan, records);
		SskWriteBytes(&scan.pairs, &item, sizeof(item));
		SskTeamSend(team, scan.pairs.bytes, scan.pairs.size);
		SskTeamAdvance(team, records.count);
	}
}

void
SskScanRecords(SskTeam *team)
{
	const SskRecordJob *job = team->argument;
	SskReader reader = SskReaderOpen(team->input, team->input_size, "ssk_linker");
	const Header *header = (const Header *) SskReadBytes(&reader, sizeof(Header));
	SskStorage storage;
	SskRecordSet set;
	SskPostings postings;

	if (job != NULL)
	{
		ScanItems(team, job->linker, &job->set, &job->postings);
		return;
	}
	storage = (SskStorage){(size_t) (WORKER_SHARE * (double) team->memory),
						   SskSpoolAttach(header->spool, 0)};
	set = SskRecordSetAttach(&reader, &storage);
	postings = SskPostingsAttach(&reader, &storage, &(SskStorage){0, storage.spool});
	ScanItems(team, SskLinkerRead(&reader), &set, &postings);
	SskSpoolClose(storage.spool);
}

static void
ReceivePairs(void *argument, const void *message, size_t size)
{
	SskRecordJob *job = argument;
	int64 item;

	size -= sizeof(item);
	memcpy(&item, (const char *) message + size, sizeof(item));
	job->pair_order[item] = SskPagesPut(&job->pairs, message, size);
}

static void
Scan(SskRecordJob *job, SskLinkGoal goal)
{
	int32 records = SskScannedSide(&job->set, goal).count;
	double cost =
		job->linker->weighs_rows ? SSK_COST_SCANNED_ROW : SSK_COST_SCANNED_VALUE * job->set.columns;
	SskTask task = {SSK_TASK_WORK(SskScanRecords),
					.items = ((int64) records + RECORDS_PER_ITEM - 1) / RECORDS_PER_ITEM,
					.receive = ReceivePairs,
					.argument = job,
					.progress_name = "comparing records",
					.progress_total = records};
	Header header = {.goal = goal};
	SskWriter input = {0};

	task.workers = SskPlanWorkers(records * cost / 1e9, task.items,
								  4 * FIXED_BYTES + (double) ROW_BYTES * job->set.count);
	header.spool = task.workers > 0 ? SskSpoolShare(job->random.spool) : 0;
	SskWriteBytes(&input, &header, sizeof(header));
	if (task.workers > 0)
	{
		SskRecordSetShare(&job->set, &input);
		SskPostingsShare(&job->postings, &input);
		SskLinkerWrite(job->linker, &input);
	}
	task.input = input.bytes;
	task.input_size = input.size;
	job->pair_order = SSK_NEW(int32, task.items);
	SskTaskRun(&task);
	SskFree(input.bytes);
	SskPostingsFree(&job->postings);
}

SskEntities
SskRecordJobDedupe(SskRecordJob *job, double threshold)
{
	Scan(job, (SskLinkGoal){SSK_LINK_GROUPS, threshold});
	return SskGroupRecords(job->linker, &job->set, &job->pairs, job->pair_order, threshold);
}

static void
LinkCopies(const SskRecordSet *set, SskMatch pair, SskLinkReceiver receive, void *argument)
{
	int32 left = Min(pair.left, pair.right);
	int32 right = Max(pair.left, pair.right);

	for (int32 i = set->starts[left]; i < set->starts[left + 1]; i++)
		for (int32 k = set->starts[right]; k < set->starts[right + 1]; k++)
			receive(argument,
					(SskMatch){set->rows[i], set->rows[k], SskProbabilityOf(pair.similarity)});
}

void
SskRecordJobLink(SskRecordJob *job, double threshold, bool one_to_one, SskLinkReceiver receive,
				 void *argument)
{
	SskLinkGoal goal = {one_to_one ? SSK_LINK_RIVALS : SSK_LINK_PAIRS, threshold};
	SskWriter rivals = {0};
	SskWriter room = {0};

	Scan(job, goal);
	for (int32 item = 0; item < job->pairs.count; item++)
	{
		int32 page = job->pair_order[item];
		size_t size = SskPageAt(&job->pairs, page)->size;
		const SskMatch *pairs = SskPagesRead(&job->pairs, (SskPagePlace){page, 0}, size, &room);

		if (one_to_one)
			SskWriteBytes(&rivals, pairs, size);
		else
			for (size_t i = 0; i < size / sizeof(SskMatch); i++)
				LinkCopies(&job->set, pairs[i], receive, argument);
		SskPagesDrop(&job->pairs, page);
	}
	if (rivals.size / sizeof(SskMatch) > INT32_MAX)
		SskError(SSK_OVER_LIMIT, "Divide the rows among several calls.",
				 "there are too many rows to link one to one");
	if (one_to_one)
		SskAssignPartners((SskRivalry){job->linker, &job->set, (const SskMatch *) rivals.bytes,
									   (int32) (rivals.size / sizeof(SskMatch)),
									   SskScannedSide(&job->set, goal).count},
						  threshold, receive, argument);
}
