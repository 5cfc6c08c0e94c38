/* ssk_estimate, and the jobs that it runs on a sample. */
#include "pg/estimate.h"

#include <math.h>

#include "access/htup_details.h"
#include "funcapi.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"

#include "gram/gram_sum.h"
#include "join/join.h"
#include "join/record_job.h"
#include "learn/train.h"
#include "pg/workers.h"

typedef enum Task
{
	TASK_GRAM,
	TASK_PAIRS,
	TASK_JOIN,
	TASK_DEDUPE,
	TASK_LINK,
	TASK_TRAIN
} Task;

static Task
ParseTask(const char *name)
{
	static const char *const names[] = {
		[TASK_GRAM] = "gram",	  [TASK_PAIRS] = "pairs", [TASK_JOIN] = "join",
		[TASK_DEDUPE] = "dedupe", [TASK_LINK] = "link",	  [TASK_TRAIN] = "train"};

	for (int task = 0; task < SSK_LENGTH_OF(names); task++)
		if (pg_strcasecmp(name, names[task]) == 0)
			return (Task) task;
	SskError(SSK_BAD_PARAMETER,
			 "The tasks are 'gram', 'pairs', 'join', 'dedupe', 'link' and 'train'.",
			 "task of ssk_estimate is unknown: \"%.*s\"",
			 pg_mbcliplen(name, (int) strlen(name), NAMEDATALEN), name);
}

static bool
Matches(Task task)
{
	return task == TASK_PAIRS || task == TASK_JOIN;
}

static bool
TakesRecords(Task task)
{
	return task == TASK_DEDUPE || task == TASK_LINK;
}

static bool
TakesTwoQueries(Task task)
{
	return task == TASK_JOIN || task == TASK_LINK;
}

/* Of one of the sample's first rows, after so many of the right query. A small sample can miss the
 * smaller query. */
static bool
IsRight(const SskEstimatedJob *job, int32 row, int32 rows, int32 rights)
{
	bool right = job->sample.rights[row];

	return right != (job->has_two_queries && row == rows - 1 && rows < job->sample.rows &&
					 rights == right * row);
}

static double
RunGram(const SskEstimatedJob *job, int32 rows)
{
	SskText *texts[SSK_MAX_TERMS];
	SskSum fitted;

	for (int32 term = 0; term < job->kernel.count; term++)
	{
		SskTextList list = {0};

		for (int32 i = 0; i < rows; i++)
			SskTextListAppendDatum(&list, job->sample.texts[i],
								   job->kernel.terms[term].kernel.clean);
		texts[term] = list.texts;
	}
	fitted = SskSumFit(&job->kernel, texts, rows);
	SskSumGramSquare(&fitted, texts, rows, SskMatrixOf(SSK_NEW(double, (size_t) rows *rows), rows));
	return 0;
}

static bool
CountMatches(void *pairs, const SskMatch *matches, int count)
{
	*(double *) pairs += count;
	return true;
}

static SskJoin *
JoinOf(const SskEstimatedJob *job, int32 rows, double miss_share, double *pairs)
{
	SskJoin *join = SskJoinCreate(&(SskJoinSpec){.function = "ssk_estimate",
												 .kernel = SskOnlyKernel(&job->kernel),
												 .goal = {.kind = SSK_GOAL_PAIRS,
														  .self = !job->has_two_queries,
														  .threshold = job->threshold},
												 .miss_share = miss_share,
												 .receive = CountMatches,
												 .argument = pairs});
	int32 rights = 0;

	for (int32 row = 0; row < rows; row++)
	{
		bool right = IsRight(job, row, rows, rights);

		rights += right;
		SskJoinAdd(join,
				   (SskJoinRow){.number = row, .right = right, .text = job->sample.texts[row]});
	}
	return join;
}

static double
RunPairs(const SskEstimatedJob *job, int32 rows)
{
	double pairs = 0;

	SskJoinRun(JoinOf(job, rows, 0, &pairs));
	return pairs;
}

static double
ForecastRecall(const SskEstimatedJob *job, int32 rows)
{
	return SskJoinForecastRecall(JoinOf(job, rows, job->miss_share, NULL));
}

static void
IgnoreLink(void *argument, SskMatch link)
{
}

static double
RunRecords(const SskEstimatedJob *job, int32 rows)
{
	const SskPacker *packer = job->sample.packer;
	SskRecordJob *records =
		SskRecordJobCreate(packer->types, packer->columns, job->has_two_queries);
	int32 rights = 0;

	for (int32 row = 0; row < rows; row++)
	{
		Pointer record = DatumGetPointer(job->sample.texts[row]);
		bool right = IsRight(job, row, rows, rights);

		rights += right;
		SskRecordSetAdd(&records->set,
						&(SskWriter){(uint8 *) VARDATA(record), VARSIZE(record) - VARHDRSZ, 0},
						right);
	}
	SskRecordJobLearn(records);
	if (job->has_two_queries)
		SskRecordJobLink(records, job->threshold, true, IgnoreLink, NULL);
	else
		SskRecordJobDedupe(records, job->threshold);
	SskRecordJobClose(records);
	return 0;
}

static double
RunTraining(const SskEstimatedJob *job, int32 rows)
{
	SskOptions options = SskOptionsDefault(SSK_CLASSIFICATION);
	SskTextBuffer buffer = {0};
	SskExamples examples = {0};
	SskWriter writer = {0};
	SskBody body = {0};
	SskModel model;

	for (int32 i = 0; i < rows; i++)
	{
		SskText label = SskTextFromDatum(job->sample.labels[i], SSK_CLEAN_NONE, &buffer);

		body = SskBodyFromDatum(job->sample.texts[i], job->sample.has_arrays);
		SskExamplesAddLabelled(&examples, body, &(SskChar){SskExamplesLabel(&examples, label)}, 1);
	}

	/* A small sample can miss a rare label. No label of a user's holds a surrogate. */
	if (examples.labels.count == 1)
		SskExamplesAddLabelled(
			&examples, body,
			&(SskChar){SskExamplesLabel(&examples, (SskText){&(SskChar){0xD800}, 1})}, 1);
	model = SskTrain(&examples, &job->kernel, &options);
	SskModelWrite(&model, &writer);
	return 0;
}

static SskEstimate
Estimate(Task task, SskEstimatedJob *job)
{
	double rows = (double) job->sample.rows;
	double limit = (double) SskMaxMemory();
	SskEstimate estimate;

	job->run = task == TASK_GRAM	? RunGram
			   : Matches(task)		? RunPairs
			   : TakesRecords(task) ? RunRecords
									: RunTraining;
	job->merges_copies = task != TASK_GRAM && !TakesRecords(task);
	job->merged_cleaning = Matches(task) ? job->kernel.terms->kernel.clean : SSK_CLEAN_NONE;
	estimate = SskEstimateJob(job);
	if (task == TASK_TRAIN)
		return estimate;

	/* The others keep to the limit. A matrix that passes it is made row by row, both halves. */
	estimate.bytes = fmin(estimate.bytes, limit);
	if (job->miss_share > 0)
	{
		double seconds;

		job->run = ForecastRecall;
		seconds = SskForecastSeconds(job);
		estimate.seconds = seconds < INFINITY ? seconds : estimate.seconds;
	}
	if (Matches(task))
		estimate.seconds /= 1 + SskPlanWorkers(estimate.seconds, job->sample.rows, 0);
	else if (task == TASK_GRAM)
	{
		estimate.pairs = rows * (rows + 1) / 2;
		estimate.seconds *= sizeof(double) * rows * rows < limit ? 1 : 2;
	}
	return estimate;
}

static SskSum
CheckArguments(FunctionCallInfo fcinfo, Task task)
{
	SskSum kernel = PG_ARGISNULL(2)
						? SskSumOf(task == TASK_GRAM ? SskMatrixKernel() : SskComparingKernel())
						: SskSumFromDatum(PG_GETARG_DATUM(2));

	if ((PG_NARGS() > 4 && !PG_ARGISNULL(4)) != TakesTwoQueries(task))
		SskError(SSK_BAD_PARAMETER,
				 "Give the tasks 'join' and 'link' two queries, and any other task one.",
				 "right_query of ssk_estimate goes with the tasks 'join' and 'link'");
	if (TakesRecords(task) && !PG_ARGISNULL(2))
		SskError(SSK_BAD_PARAMETER, "Leave it out.",
				 "kernel of ssk_estimate is not for the tasks 'dedupe' and 'link'");
	if (TakesRecords(task) && !PG_ARGISNULL(3))
		SskRequireProbability(PG_GETARG_FLOAT8(3), "ssk_estimate");
	if (Matches(task))
	{
		if (PG_ARGISNULL(3))
			SskError(SSK_BAD_PARAMETER,
					 "Add the one that ssk_pairs will get, such as threshold => 0.8.",
					 "threshold of ssk_estimate is needed for the tasks 'pairs' and 'join'");
		SskRequireThreshold(SskOnlyKernel(&kernel), PG_GETARG_FLOAT8(3), "ssk_estimate");
		return kernel;
	}
	if ((!PG_ARGISNULL(3) && !TakesRecords(task)) ||
		SskMissShareArgument(fcinfo, 5, "ssk_estimate") > 0)
		SskError(SSK_BAD_PARAMETER, "Leave it out.",
				 "%s of ssk_estimate is only for the tasks 'pairs' and 'join'",
				 PG_ARGISNULL(3) || TakesRecords(task) ? "recall" : "threshold");
	if (task == TASK_GRAM)
		SskRequireBilinear(&kernel.terms->kernel, "ssk_estimate");
	return kernel;
}

PG_FUNCTION_INFO_V1(ssk_estimate);
Datum
ssk_estimate(PG_FUNCTION_ARGS)
{
	MemoryContext caller = SskBeginCall();
	SskEstimatedJob job = {0};
	SskEstimate estimate = {0};
	Datum values[4];
	bool nulls[4] = {false};
	TupleDesc columns;
	Task task;

	SskRequireArgument(fcinfo, 0, "task", "ssk_estimate");
	SskRequireArgument(fcinfo, 1, "query", "ssk_estimate");
	task = ParseTask(text_to_cstring(PG_GETARG_TEXT_PP(0)));
	job.kernel = CheckArguments(fcinfo, task);
	job.threshold = PG_ARGISNULL(3) ? 0.5 : PG_GETARG_FLOAT8(3);
	job.miss_share = SskMissShareArgument(fcinfo, 5, "ssk_estimate");
	job.has_two_queries = TakesTwoQueries(task);
	job.sample = SskSampleRead(PG_GETARG_DATUM(1), job.has_two_queries ? &PG_GETARG_DATUM(4) : NULL,
							   task == TASK_TRAIN	? SSK_LABELLED_ROWS
							   : TakesRecords(task) ? SSK_RECORD_ROWS
													: SSK_TEXT_ROWS);
	if (job.sample.count > 0)
		estimate = Estimate(task, &job);
	SskEndCall(caller);

	values[0] = Int64GetDatum(job.sample.rows);
	values[1] = Float8GetDatum(job.sample.seconds + estimate.seconds);
	values[2] = DirectFunctionCall1(dtoi8, Float8GetDatum(estimate.bytes));
	values[3] = DirectFunctionCall1(dtoi8, Float8GetDatum(estimate.pairs));
	nulls[3] = task == TASK_TRAIN || TakesRecords(task);
	get_call_result_type(fcinfo, NULL, &columns);
	return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}
