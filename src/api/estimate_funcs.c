/* ssk_estimate: reads a query once, keeping a uniform sample, and asks the task's own model. */
#include "join/join_estimate.h"
#include "pg/text_cast.h"
#include "pg/query.h"

#include <math.h>

#include "access/htup_details.h"
#include "common/pg_prng.h"
#include "funcapi.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "base/clock.h"
#include "gram/gram.h"
#include "learn/training_estimate.h"

#define GRAM_SAMPLE_ROWS 2000

typedef enum Task
{
	TASK_GRAM,
	TASK_PAIRS,
	TASK_TRAIN
} Task;

typedef struct Sample
{
	int32 count;
	int64 rows;
	double seconds; /* of the query */
	Datum *texts;	/* in random order */
	Datum *labels;	/* as text; only for training */
} Sample;

typedef struct Estimate
{
	double seconds;
	double bytes;
	double pairs;
} Estimate;

static Task
ParseTask(const char *name)
{
	static const char *const names[] = {
		[TASK_GRAM] = "gram", [TASK_PAIRS] = "pairs", [TASK_TRAIN] = "train"};

	for (int task = 0; task < SSK_LENGTH_OF(names); task++)
		if (pg_strcasecmp(name, names[task]) == 0)
			return (Task) task;
	SskError(SSK_BAD_PARAMETER, "The tasks are 'gram', 'pairs' and 'train'.",
			 "task of ssk_estimate is unknown: \"%.*s\"",
			 pg_mbcliplen(name, (int) strlen(name), NAMEDATALEN), name);
}

/* Puts a value at a place in a shuffled reservoir, moving what was there to the end if there is
 * room. */
static void
Keep(Datum *values, int32 count, bool full, int32 place, Datum value)
{
	if (full)
		pfree(DatumGetPointer(values[place]));
	else if (place < count)
		values[count] = values[place];
	values[place] = value;
}

static Sample
ReadSample(Datum sql, bool labelled, int32 most)
{
	double start = SskClock();
	SskQuery *query = SskQueryOpen(sql, "query", labelled ? "(text, label)" : "(id, text)", 2, 2);
	SskTextCast *cast =
		labelled ? SskTextCastCreate(TupleDescAttr(SskQueryColumns(query), 1)->atttypid) : NULL;
	Sample sample = {.texts = SSK_NEW(Datum, most), .labels = SSK_NEW(Datum, most)};
	pg_prng_state random;

	SskQueryRequireText(query, labelled ? 0 : 1);
	pg_prng_seed(&random, 0);
	while (SskQueryNext(query))
	{
		bool no_body;
		bool no_label = false;
		Datum body = SskQueryValue(query, labelled ? 0 : 1, &no_body);
		Datum label = labelled ? SskQueryValue(query, 1, &no_label) : (Datum) 0;
		bool full = sample.count == most;
		uint64 place;

		if (no_body || no_label)
			continue;
		place = pg_prng_uint64_range(&random, 0, sample.rows++);
		if (place >= (uint64) most)
			continue;
		SskRequireMemory(VARSIZE_ANY(DatumGetPointer(body)), "ssk_estimate",
						 "Estimate with fewer rows.");
		Keep(sample.texts, sample.count, full, (int32) place, datumCopy(body, false, -1));
		if (labelled)
			Keep(sample.labels, sample.count, full, (int32) place,
				 SskTextToDatum(SskLabelText(cast, label)));
		sample.count += !full;
	}
	SskQueryClose(query);
	sample.seconds = SskClock() - start;
	return sample;
}

static Estimate
EstimateGram(const Sample *sample, const SskKernel *kernel)
{
	double rows = (double) sample->rows;
	double limit = (double) SskMaxMemory();
	double start = SskClock();
	SskTextList list = {0};
	double held = 0;
	double reading;
	SskGramCost cost;

	for (int32 i = 0; i < sample->count; i++)
	{
		SskTextListAppendDatum(&list, sample->texts[i], kernel->clean);
		held +=
			(list.texts[i].length * sizeof(SskChar) + 2 * sizeof(SskText)) * rows / sample->count;
	}
	reading = (SskClock() - start) * rows / sample->count;

	/* A matrix too large for memory is left to ssk_gram_rows, which computes both its halves. */
	if (held + rows * rows * sizeof(double) < limit)
		held += rows * rows * sizeof(double);
	else
		held += SSK_GRAM_BATCH_SHARE * limit;
	cost = SskEstimateGram(kernel, list.texts, list.count, rows, fmax(limit - held, limit / 10));
	if (held < rows * rows * sizeof(double))
		cost.seconds *= 2;
	return (Estimate){reading + cost.seconds, held + cost.bytes, rows * (rows + 1) / 2};
}

static Estimate
EstimateTraining(const Sample *sample, const SskKernel *kernel)
{
	SskOptions options = SskOptionsDefault(SSK_CLASSIFICATION);
	SskTextBuffer buffers[2] = {{0}};
	SskExamples examples = {0};
	SskTrainingCost cost;

	for (int32 i = 0; i < sample->count; i++)
		SskExamplesAddLabelled(&examples,
							   SskTextFromDatum(sample->texts[i], kernel->clean, &buffers[0]),
							   SskTextFromDatum(sample->labels[i], SSK_CLEAN_NONE, &buffers[1]));
	cost = SskEstimateTraining(&examples, (double) sample->rows, kernel, &options);
	return (Estimate){cost.seconds, cost.bytes, 0};
}

static SskKernel
CheckArguments(FunctionCallInfo fcinfo, Task task)
{
	SskKernel kernel = PG_ARGISNULL(2)
						   ? SskKernelDefault(task == TASK_PAIRS ? SSK_KIND_AUTO : SSK_KIND_SPAN)
						   : SskKernelFromDatum(PG_GETARG_DATUM(2));

	if (task == TASK_PAIRS)
	{
		if (PG_ARGISNULL(3))
			SskError(SSK_BAD_PARAMETER,
					 "Add the one that ssk_pairs will get, such as threshold => 0.8.",
					 "threshold of ssk_estimate is needed for the task 'pairs'");
		SskRequireThreshold(&kernel, PG_GETARG_FLOAT8(3), "ssk_estimate");
		return kernel;
	}
	if (!PG_ARGISNULL(3))
		SskError(SSK_BAD_PARAMETER, "Leave it out.",
				 "threshold of ssk_estimate is only for the task 'pairs'");
	SskRequireBilinear(&kernel, "ssk_estimate");
	return kernel;
}

PG_FUNCTION_INFO_V1(ssk_estimate);
Datum
ssk_estimate(PG_FUNCTION_ARGS)
{
	static const int32 sample_rows[] = {[TASK_GRAM] = GRAM_SAMPLE_ROWS,
										[TASK_PAIRS] = SSK_JOIN_SAMPLE_ROWS,
										[TASK_TRAIN] = SSK_TRAINING_SAMPLE_ROWS};
	MemoryContext context = SskCallContextCreate(CurrentMemoryContext);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Estimate estimate = {0};
	Datum values[4];
	bool nulls[4] = {false};
	TupleDesc columns;
	SskKernel kernel;
	Sample sample;
	Task task;

	SskRequireArgument(fcinfo, 0, "task", "ssk_estimate");
	SskRequireArgument(fcinfo, 1, "query", "ssk_estimate");
	task = ParseTask(text_to_cstring(PG_GETARG_TEXT_PP(0)));
	kernel = CheckArguments(fcinfo, task);
	sample = ReadSample(PG_GETARG_DATUM(1), task == TASK_TRAIN, sample_rows[task]);
	if (sample.count > 0 && task == TASK_PAIRS)
	{
		SskJoinEstimate join = SskEstimatePairs(&kernel, PG_GETARG_FLOAT8(3), sample.texts,
												sample.count, (double) sample.rows);

		estimate = (Estimate){join.seconds, join.bytes, join.pairs};
	}
	else if (sample.count > 0)
		estimate =
			task == TASK_GRAM ? EstimateGram(&sample, &kernel) : EstimateTraining(&sample, &kernel);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(context);

	values[0] = Int64GetDatum(sample.rows);
	values[1] = Float8GetDatum(sample.seconds + estimate.seconds);
	values[2] = DirectFunctionCall1(dtoi8, Float8GetDatum(estimate.bytes));
	values[3] = DirectFunctionCall1(dtoi8, Float8GetDatum(estimate.pairs));
	nulls[3] = task == TASK_TRAIN;
	get_call_result_type(fcinfo, NULL, &columns);
	return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}
