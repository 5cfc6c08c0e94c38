/*
 * ssk_cross_validate and its form for regression. An item of work is a kernel with
 * all folds and costs or, if it is fitted to the rows, with one fold. Whoever claims
 * it makes the matrix or features once, and sends the leader each fold's predictions.
 */
#include "pg/call.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "parser/parse_coerce.h"
#include "utils/array.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/tuplestore.h"

#include "pg/text_cast.h"
#include "pg/query.h"
#include "api/training_options.h"
#include "pg/workers.h"
#include "base/costs.h"
#include "base/sort.h"
#include "learn/footprint.h"
#include "learn/metrics.h"
#include "learn/validation.h"

/* Beyond its problem, a member needs room to make that, and for its copy of the rows. */
#define PROBLEM_HEADROOM 1.5
#define BYTES_PER_CHARACTER 64

/* Earlier kernels win ties. */
static const char *const default_grid[] = {
	"auto",
	"span",									/* short and noisy texts, protein */
	"span(n=1..3)",							/* scripts in which a character is nearly a word */
	"ngram(n=3..5, idf=true, clean=words)", /* prose, by its stems */
	"ngram(n=5, idf=true, clean=words)",	/* long prose */
	"span(n=6, gap=1)",						/* DNA and other small alphabets */
};

/* What every member knows. */
typedef struct Search
{
	SskValidation validation;
	int kernel_count;
	SskSum *kernels;
} Search;

typedef struct Candidate
{
	int kernel;
	double *costs;	   /* by fold */
	double *predicted; /* by example */
	double seconds;
	double figures[2]; /* accuracy and macro F1, or RMSE and correlation */
	double rank;	   /* the first of them, such that higher is better */
} Candidate;

typedef struct Leader
{
	Search search;
	Candidate *candidates; /* [kernel * cost_count + cost] */
} Leader;

typedef struct Member
{
	SskTeam *team;
	int kernel;
} Member;

PGDLLEXPORT void SskValidateKernels(SskTeam *team);

static int32
ItemsOf(const Search *search, int kernel)
{
	return SskTrialIsByFold(&search->validation, &search->kernels[kernel])
			   ? search->validation.fold_count
			   : 1;
}

static void
WriteSearch(const Search *search, SskWriter *writer)
{
	SskWriteNumber(writer, search->kernel_count);
	for (int i = 0; i < search->kernel_count; i++)
		SskSumWrite(&search->kernels[i], writer);
	SskValidationWrite(&search->validation, writer);
}

static const Search *
SearchOf(const SskTeam *team)
{
	SskReader reader = SskReaderOpen(team->input, team->input_size, "internal");
	Search *search;

	if (team->argument != NULL)
		return &((Leader *) team->argument)->search;
	search = SSK_NEW(Search, 1);
	search->kernel_count = SskReadCount(&reader, 1);
	search->kernels = SSK_NEW(SskSum, search->kernel_count);
	for (int i = 0; i < search->kernel_count; i++)
		search->kernels[i] = SskSumRead(&reader);
	SskValidationRead(&search->validation, &reader);
	return search;
}

static void
SendResult(void *argument, SskFoldResult *result, size_t size)
{
	const Member *member = argument;

	result->tag = member->kernel;
	SskTeamSend(member->team, result, size);
	SskTeamAdvance(member->team, 1);
}

void
SskValidateKernels(SskTeam *team)
{
	MemoryContext outer = CurrentMemoryContext;
	MemoryContext share = SskLimitedContextCreate(outer, team->memory);
	MemoryContext work = AllocSetContextCreate(share, "ssk trial", ALLOCSET_DEFAULT_SIZES);
	const Search *search;
	int64 item;

	MemoryContextSwitchTo(share);
	search = SearchOf(team);
	MemoryContextSwitchTo(outer);

	while (SskTeamClaim(team, &item))
	{
		Member member = {team, 0};

		for (; item >= ItemsOf(search, member.kernel); member.kernel++)
			item -= ItemsOf(search, member.kernel);
		MemoryContextSwitchTo(work);
		SskTrialRun(&search->validation, &search->kernels[member.kernel],
					ItemsOf(search, member.kernel) == 1 ? SSK_ALL_FOLDS : (int32) item, SendResult,
					&member);
		MemoryContextSwitchTo(outer);
		MemoryContextReset(work);
	}
}

static void
ReceiveResult(void *argument, const void *message, size_t size)
{
	const Leader *leader = argument;
	const SskFoldResult *result = message;
	Candidate *candidate =
		&leader->candidates[(int64) result->tag * leader->search.validation.cost_count +
							result->cost_index];

	candidate->costs[result->fold] = result->cost;
	candidate->seconds += result->seconds;
	for (int32 i = 0; i < result->count; i++)
		candidate->predicted[result->predictions[i].example] = result->predictions[i].value;
}

static Datum *
Elements(FunctionCallInfo fcinfo, int argument, const char *name, const char *function, int *count)
{
	ArrayType *array = PG_GETARG_ARRAYTYPE_P(argument);
	Datum *elements;
	int16 length;
	bool by_value;
	char alignment;

	if (ARR_NDIM(array) == 0 || array_contains_nulls(array))
		SskError(SSK_BAD_PARAMETER, NULL, "%s of %s must not be empty or hold a NULL", name,
				 function);
	get_typlenbyvalalign(ARR_ELEMTYPE(array), &length, &by_value, &alignment);
	deconstruct_array(array, ARR_ELEMTYPE(array), length, by_value, alignment, &elements, NULL,
					  count);
	return elements;
}

static void
ReadKernels(Search *search, FunctionCallInfo fcinfo, const char *function)
{
	Datum *given = NULL;

	search->kernel_count = SSK_LENGTH_OF(default_grid);
	if (!PG_ARGISNULL(1))
		given = Elements(fcinfo, 1, "kernels", function, &search->kernel_count);
	search->kernels = SSK_NEW(SskSum, search->kernel_count);
	for (int i = 0; i < search->kernel_count; i++)
	{
		SskCheckInterrupts();
		search->kernels[i] =
			given != NULL ? SskSumFromDatum(given[i]) : SskSumParse(default_grid[i], NULL);
		SskRequireSolver(&search->validation.options, &search->kernels[i]);
	}
}

static void
ReadSetting(SskValidation *validation, FunctionCallInfo fcinfo, SskLearningTask task,
			const char *function)
{
	Datum *costs = NULL;

	SskRequireArgument(fcinfo, 0, "query", function);
	SskRequireArgument(fcinfo, 3, "folds", function);
	SskRequireArgument(fcinfo, 4, "options", function);

	validation->options =
		SskOptionsFromJson(PG_GETARG_JSONB_P(4), task, &validation->examples.arena);
	validation->fold_count = PG_GETARG_INT32(3);
	if (validation->fold_count < 2)
		SskError(SSK_BAD_PARAMETER, NULL, "folds must be at least 2, not %d",
				 validation->fold_count);

	validation->cost_count = 1;
	if (!PG_ARGISNULL(2))
		costs = Elements(fcinfo, 2, "costs", function, &validation->cost_count);
	if (costs != NULL && validation->options.cost != SSK_NO_NUMBER && validation->options.cost != 1)
		SskError(SSK_BAD_PARAMETER, "Put every cost to try in costs.",
				 "%s takes either costs or the option \"cost\"", function);
	validation->costs = SSK_NEW(double, validation->cost_count);
	validation->costs[0] = validation->options.cost;
	for (int i = 0; costs != NULL && i < validation->cost_count; i++)
	{
		validation->costs[i] = DatumGetFloat8(costs[i]);
		SskRequireCost(validation->costs[i], "each of costs");
	}
}

static void
ReadExamples(SskValidation *validation, Datum sql, const char *function)
{
	bool is_regression = validation->options.task == SSK_REGRESSION;
	SskExamples *examples = &validation->examples;
	SskQuery *query =
		SskQueryOpen(sql, "query", is_regression ? "(text, target)" : "(text, label)", 2, 2);
	SskTextCast *cast = SskTextCastCreate(TupleDescAttr(SskQueryColumns(query), 1)->atttypid);
	bool is_array = SskQueryRequireBody(query, 0);
	MemoryContext outer = CurrentMemoryContext;
	MemoryContext row = AllocSetContextCreate(outer, "ssk row", ALLOCSET_DEFAULT_SIZES);

	if (is_regression && TypeCategory(SskQueryType(query, 1)) != TYPCATEGORY_NUMERIC)
		SskQueryRefuseType(query, 1, "a number", "For labels, use ssk_cross_validate.");
	while (SskQueryNext(query))
	{
		bool no_body;
		bool no_label;
		Datum body = SskQueryValue(query, 0, &no_body);
		Datum label = SskQueryValue(query, 1, &no_label);
		SskBody given;
		double target;

		if (no_body || no_label)
			continue;
		MemoryContextReset(row);
		MemoryContextSwitchTo(row);
		given = SskBodyFromDatum(body, is_array);
		target = is_regression ? SskRequireTarget(SskLabelNumber(cast, label), function) : 0;
		MemoryContextSwitchTo(outer);
		if (is_regression)
			SskExamplesAdd(examples, given, target);
		else
			SskExamplesAddLabelled(
				examples, given, &(SskChar){SskExamplesLabel(examples, SskLabelText(cast, label))},
				1);
	}
	SskQueryClose(query);
}

/*
 * Returns the most memory that one kernel's problem takes. If that is more than
 * there is, it is an error; but a kernel of the default grid is just left out. The
 * first is not, since it can do with less.
 */
static double
CheckMemory(Search *search, bool is_default)
{
	MemoryContext outer = CurrentMemoryContext;
	MemoryContext work = AllocSetContextCreate(outer, "ssk trial", ALLOCSET_DEFAULT_SIZES);
	double most = 0;
	int kept = 0;

	MemoryContextSwitchTo(work);
	for (int i = 0; i < search->kernel_count; i++)
	{
		double bytes = SskTrialBytes(&search->validation, &search->kernels[i]);

		if (is_default && i > 0 && bytes > (double) SskMemoryAvailable())
			ereport(NOTICE,
					errmsg("leaving out kernel %s, which needs %.0f MB", default_grid[i],
						   bytes / (1024 * 1024)),
					errhint("Validate on a sample, or have a superuser raise ssk.max_memory."));
		else
		{
			SskPlanTrainingMemory(&search->kernels[i], &search->validation.data,
								  &search->validation.options);
			search->kernels[kept++] = search->kernels[i];
			most = Max(most, bytes);
		}
		MemoryContextReset(work);
	}
	MemoryContextSwitchTo(outer);
	search->kernel_count = kept;
	return most;
}

static void
RunTrials(Leader *leader, double problem_bytes)
{
	const Search *search = &leader->search;
	const SskValidation *validation = &search->validation;
	double characters = validation->examples.bytes;
	SskWriter input = {0};
	SskTask task = {SSK_TASK_WORK(SskValidateKernels), .receive = ReceiveResult, .argument = leader,
					.progress_name = "cross-validation",
					.progress_total = (double) search->kernel_count * validation->fold_count *
									  validation->cost_count};

	for (int i = 0; i < search->kernel_count; i++)
		task.items += ItemsOf(search, i);
	task.workers =
		SskPlanWorkers(SSK_COST_TRAINING_CHAR / 1e9 * characters * task.progress_total, task.items,
					   PROBLEM_HEADROOM * problem_bytes + BYTES_PER_CHARACTER * characters);
	if (task.workers > 0)
		WriteSearch(search, &input);
	task.input = input.bytes;
	task.input_size = input.size;
	SskTaskRun(&task);
}

static void
Judge(Candidate *candidate, const SskDataSet *data)
{
	double *actual = SSK_NEW(double, data->row_count);
	double *predicted = SSK_NEW(double, data->row_count);

	/* In the data set's order, so that the query's changes no bit. */
	SskCheckInterrupts();
	for (int32 i = 0; i < data->row_count; i++)
	{
		actual[i] = data->rows[i].target;
		predicted[i] = candidate->predicted[data->rows[i].origin];
	}
	if (data->label_count > 0)
	{
		SskMetrics metrics =
			SskMetricsOfLabels(actual, predicted, data->row_count, data->label_count);

		candidate->rank = candidate->figures[0] = metrics.accuracy;
		candidate->figures[1] = metrics.macro_f1;
	}
	else
	{
		candidate->figures[0] = SskRmse(actual, predicted, data->row_count);
		candidate->figures[1] = SskCorrelation(actual, predicted, data->row_count);
		candidate->rank = -candidate->figures[0];
	}
	SskFree(actual);
	SskFree(predicted);
}

static int
CompareCandidates(const void *a, const void *b, void *argument)
{
	const Candidate *first = a;
	const Candidate *second = b;

	if (first->rank != second->rank)
		return first->rank > second->rank ? -1 : 1;
	return (first->figures[1] < second->figures[1]) - (first->figures[1] > second->figures[1]);
}

static int
CompareCosts(const void *a, const void *b, void *argument)
{
	return (*(const double *) a > *(const double *) b) -
		   (*(const double *) a < *(const double *) b);
}

/* Under auto, each fold chooses its cost, and the middle one stands for them. */
static void
PutCandidates(const Leader *leader, int64 count, ReturnSetInfo *result)
{
	int32 folds = leader->search.validation.fold_count;

	SskSort(leader->candidates, count, sizeof(Candidate), CompareCandidates, NULL);
	for (const Candidate *candidate = leader->candidates; candidate < leader->candidates + count;
		 candidate++)
	{
		SskSort(candidate->costs, folds, sizeof(double), CompareCosts, NULL);
		tuplestore_putvalues(result->setResult, result->setDesc,
							 (Datum[]){SskSumToDatum(&leader->search.kernels[candidate->kernel]),
									   Float8GetDatum(candidate->costs[folds / 2]),
									   Float8GetDatum(candidate->figures[0]),
									   Float8GetDatum(candidate->figures[1]),
									   Float8GetDatum(candidate->seconds)},
							 (bool[5]){false});
	}
}

static Datum
CrossValidate(FunctionCallInfo fcinfo, SskLearningTask task, const char *function)
{
	Leader leader = {0};
	SskValidation *validation = &leader.search.validation;
	const SskExamples *examples = &validation->examples;
	MemoryContext caller;
	double problem_bytes;
	int64 count;

	SskBeginRows(fcinfo);
	caller = SskBeginCall();
	ReadSetting(validation, fcinfo, task, function);
	ReadKernels(&leader.search, fcinfo, function);
	ReadExamples(validation, PG_GETARG_DATUM(0), function);
	if (validation->fold_count > examples->count)
		SskError(SSK_BAD_PARAMETER, "Use fewer folds, or more rows.",
				 "folds is %d, more than the %d rows that have a text and a label",
				 validation->fold_count, examples->count);
	SskValidationSplit(validation, function);
	problem_bytes = CheckMemory(&leader.search, PG_ARGISNULL(1));

	count = (int64) leader.search.kernel_count * validation->cost_count;
	SskRequireMemory((double) count *
						 (sizeof(Candidate) +
						  sizeof(double) * ((double) examples->count + validation->fold_count)),
					 "cross-validation", "Try fewer kernels or costs at a time.");
	leader.candidates = SSK_NEW(Candidate, count);
	for (int64 i = 0; i < count; i++)
		leader.candidates[i] = (Candidate){.kernel = (int) (i / validation->cost_count),
										   .costs = SSK_NEW(double, validation->fold_count),
										   .predicted = SSK_NEW(double, examples->count)};
	RunTrials(&leader, problem_bytes);

	for (int64 i = 0; i < count; i++)
		Judge(&leader.candidates[i], &validation->data);
	PutCandidates(&leader, count, (ReturnSetInfo *) fcinfo->resultinfo);
	return SskEndCall(caller);
}

PG_FUNCTION_INFO_V1(ssk_cross_validate);
Datum
ssk_cross_validate(PG_FUNCTION_ARGS)
{
	return CrossValidate(fcinfo, SSK_CLASSIFICATION, "ssk_cross_validate");
}

PG_FUNCTION_INFO_V1(ssk_cross_validate_regression);
Datum
ssk_cross_validate_regression(PG_FUNCTION_ARGS)
{
	return CrossValidate(fcinfo, SSK_REGRESSION, "ssk_cross_validate_regression");
}
