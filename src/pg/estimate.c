#include "pg/estimate.h"

#include <math.h>

#include "common/pg_prng.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "base/clock.h"
#include "base/pilot.h"
#include "features/vocabulary.h"
#include "pg/query.h"
#include "pg/text_cast.h"

#define SAMPLE_ROWS 16000
#define SAMPLE_MEMORY_SHARE 0.25

/*
 * Pilots double until one takes PILOT_SECONDS, up to a share of the rows. The
 * share is larger for a small job, since a few hundred rows are mostly noise.
 */
#define PILOT_SHARE 0.06
#define SMALL_JOB_SHARE 0.2
#define SMALL_JOB_ROWS 5000
#define LEAST_PILOT_ROWS 100
#define PILOT_SECONDS 0.3
#define FIRST_PILOT_ROWS 4

/* Whatever noise suggests, a step's highest order is at least this share of its time. */
#define LEAST_LEADING_SHARE 0.2

typedef struct JobSize
{
	double rows;
	double texts;
} JobSize;

typedef struct Run
{
	JobSize size;
	SskPilot pilot;
	double bytes; /* besides the pilot's pair_bytes */
	double pairs;
} Run;

/* Puts a value at a place in the reservoir, whose old value moves to the end or is dropped. */
static void
Keep(Datum *values, int32 count, bool full, int32 place, Datum value)
{
	if (full)
		pfree(DatumGetPointer(values[place]));
	else if (place < count)
		values[count] = values[place];
	values[place] = value;
}

static SskQuery *
OpenQuery(SskSample *sample, Datum sql, bool right, SskRowShape shape)
{
	const char *name = right ? "right_query" : "query";
	const SskPacker *left = sample->packer;
	SskQuery *query =
		shape == SSK_RECORD_ROWS
			? SskRecordQueryOpen(sql, name, &sample->packer)
			: SskQueryOpen(sql, name, shape == SSK_LABELLED_ROWS ? "(text, label)" : "(id, text)",
						   2, 2);

	if (shape == SSK_LABELLED_ROWS)
		sample->has_arrays = SskQueryRequireBody(query, 0);
	else if (shape == SSK_TEXT_ROWS)
		SskQueryRequireText(query, 1);
	else if (left != NULL)
		SskRequireSameColumns(sample->packer, name, left->types, left->columns, "query");
	return query;
}

static Datum
CopyBody(const SskSample *sample, const SskQuery *query, Datum body)
{
	if (sample->packer == NULL)
		return datumCopy(body, false, -1);
	SskPackRow(sample->packer, query);
	return PointerGetDatum(cstring_to_text_with_len((const char *) sample->packer->record.bytes,
													(int) sample->packer->record.size));
}

static void
AddRows(SskSample *sample, Datum sql, bool right, SskRowShape shape, double *room)
{
	bool labelled = shape == SSK_LABELLED_ROWS;
	SskQuery *query = OpenQuery(sample, sql, right, shape);
	SskTextCast *cast =
		labelled ? SskTextCastCreate(TupleDescAttr(SskQueryColumns(query), 1)->atttypid) : NULL;
	pg_prng_state random;

	pg_prng_seed(&random, right);
	while (SskQueryNext(query))
	{
		bool no_body;
		bool no_label = false;
		Datum body = SskQueryValue(query, labelled ? 0 : 1, &no_body);
		Datum label = labelled ? SskQueryValue(query, 1, &no_label) : (Datum) 0;
		bool full = sample->count == SAMPLE_ROWS || *room < 0;
		uint64 place;

		if ((no_body && shape != SSK_RECORD_ROWS) || no_label)
			continue;
		place = pg_prng_uint64_range(&random, 0, sample->rows++);
		if (full && place >= (uint64) sample->count)
			continue;
		body = CopyBody(sample, query, body);
		*room -= full ? 0 : (double) VARSIZE_ANY(DatumGetPointer(body));
		Keep(sample->texts, sample->count, full, (int32) place, body);
		if (labelled)
			Keep(sample->labels, sample->count, full, (int32) place,
				 SskTextToDatum(SskLabelText(cast, label)));
		if (!full)
			sample->rights[sample->count++] = sample->rights[place];
		sample->rights[place] = right;
	}
	SskQueryClose(query);
}

SskSample
SskSampleRead(Datum sql, const Datum *right_sql, SskRowShape shape)
{
	double start = SskClock();
	SskSample sample = {.texts = SSK_NEW(Datum, SAMPLE_ROWS),
						.labels = SSK_NEW(Datum, SAMPLE_ROWS),
						.rights = SSK_NEW_ZERO(bool, SAMPLE_ROWS)};
	double room = SAMPLE_MEMORY_SHARE * (double) SskMemoryAvailable();

	AddRows(&sample, sql, false, shape, &room);
	if (right_sql != NULL)
		AddRows(&sample, *right_sql, true, shape, &room);
	sample.seconds = SskClock() - start;
	return sample;
}

static uint64
HashOf(const SskEstimatedJob *job, int32 row, SskTextBuffer *buffer)
{
	SskBody body = SskBodyFromDatum(job->sample.texts[row], job->sample.has_arrays);
	uint64 hash = 0;

	for (int32 column = 0; column < body.columns; column++)
		hash = SskKeyMix(hash) ^
			   SskTextHash(SskCleanColumn(body, column, job->merged_cleaning, buffer));
	return hash;
}

/*
 * How many different texts the sample's first rows stand for among `rows`, by
 * Haas and Stokes's estimator, as in ANALYZE. Texts are known by their hashes.
 */
static JobSize
SizeOf(const SskEstimatedJob *job, int32 count, double rows)
{
	MemoryContext caller;
	SskTextBuffer buffer = {0};
	SskVocabulary seen = {0};
	int32 *copies;
	double singles = 0;

	if (!job->merges_copies)
		return (JobSize){rows, rows};
	caller = SskBeginCall();
	copies = SSK_NEW_ZERO(int32, count);
	for (int32 i = 0; i < count; i++)
	{
		uint64 hash = HashOf(job, i, &buffer);
		SskChar name[3] = {1 + (hash & 0xFFFFF), 1 + (hash >> 20 & 0xFFFFF), 1 + (hash >> 44)};
		int32 id = SskVocabularyAdd(&seen, (SskText){name, 3});

		singles += copies[id] == 0 ? 1 : -(copies[id] == 1);
		copies[id]++;
	}
	SskEndCall(caller);
	return (JobSize){rows,
					 (double) count * seen.count / (count - singles + singles * count / rows)};
}

static Run
RunPilot(const SskEstimatedJob *job, int32 rows, JobSize whole)
{
	Run run = {.size = SizeOf(job, rows, rows)};
	MemoryContext caller = SskBeginCall();
	double before;

	SskLeastAvailable();
	before = (double) SskMemoryAvailable();
	SskPilotBegin(whole.rows / rows);
	PG_TRY();
	{
		run.pairs = job->run(job, rows);
	}
	PG_FINALLY();
	{
		run.pilot = SskPilotEnd();
	}
	PG_END_TRY();
	run.bytes = fmax(before - (double) SskLeastAvailable() - run.pilot.pair_bytes,
					 ALLOCSET_DEFAULT_INITSIZE);
	SskEndCall(caller);
	return run;
}

/* The highest order of a growth, and the next lower. */
static void
Orders(SskGrowth growth, JobSize size, double *leading, double *lower)
{
	*lower = growth == SSK_BY_PAIRS || growth == SSK_BY_ROWS_AND_TEXTS ? size.texts : 1;
	*leading = growth == SSK_FIXED								  ? 1
			   : growth == SSK_BY_TEXTS || growth == SSK_BY_PAIRS ? size.texts * *lower
																  : size.rows * *lower;
}

/* Takes an amount for a sum of those two orders, which two runs tell apart. */
static double
Extrapolate(SskGrowth growth, const JobSize sizes[3], double small, double large)
{
	double leading[3];
	double lower[3];
	double apart;
	double share = 1;

	for (int i = 0; i < 3; i++)
		Orders(growth, sizes[i], &leading[i], &lower[i]);
	apart = lower[0] / lower[1] - leading[0] / leading[1];
	if (apart > 0.1 && large > 0)
		share = fmin(fmax((lower[0] / lower[1] - small / large) / apart, LEAST_LEADING_SHARE), 1);
	return large * (share * leading[2] / leading[1] + (1 - share) * lower[2] / lower[1]);
}

SskEstimate
SskEstimateJob(const SskEstimatedJob *job)
{
	double rows = (double) job->sample.rows;
	double most = fmin(job->sample.count,
					   fmax(fmax(PILOT_SHARE * rows, SMALL_JOB_SHARE * fmin(rows, SMALL_JOB_ROWS)),
							LEAST_PILOT_ROWS));
	int halvings = (int) fmax(floor(log2(most / FIRST_PILOT_ROWS)), 0);
	JobSize whole = SizeOf(job, job->sample.count, rows);
	Run large = RunPilot(job, (int32) ldexp(most, -halvings), whole);
	Run small = large;
	SskEstimate estimate = {0};
	JobSize sizes[3];
	double start = SskClock();
	double scale;

	while (halvings > 0 && SskClock() - start < PILOT_SECONDS)
	{
		/* Only the last two count, so quick ones go ahead in larger steps. */
		halvings =
			SskClock() - start < PILOT_SECONDS / 100 && halvings > 3 ? halvings - 3 : halvings - 1;
		small = large;
		start = SskClock();
		large = RunPilot(job, (int32) ldexp(most, -halvings), whole);
	}

	sizes[0] = small.size;
	sizes[1] = large.size;
	sizes[2] = whole;
	for (SskGrowth growth = 0; growth < SSK_GROWTHS; growth++)
		estimate.seconds +=
			Extrapolate(growth, sizes, small.pilot.seconds[growth], large.pilot.seconds[growth]);
	scale = whole.texts / large.size.texts;
	estimate.bytes = Extrapolate(SSK_BY_TEXTS, sizes, small.bytes, large.bytes) +
					 large.pilot.pair_bytes * scale * scale;
	estimate.pairs =
		large.pairs * rows * (rows - 1) / fmax(large.size.rows * (large.size.rows - 1), 1);
	return estimate;
}

double
SskForecastSeconds(const SskEstimatedJob *job)
{
	double rows = (double) job->sample.rows;
	Run run = RunPilot(job, job->sample.count, (JobSize){rows, rows});

	return run.pilot.seconds[SSK_BY_ROWS] * rows / job->sample.count + run.pairs;
}
