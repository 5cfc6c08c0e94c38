/*
 * ssk_cross_validate. An item of work is a kernel with all folds and costs or,
 * if the kernel learns its idf, with one fold. Whoever claims it makes the
 * matrix or features once, and sends the leader each fold's predictions.
 */
#include "pg/call.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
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
#include "kernel/fit.h"
#include "learn/footprint.h"
#include "learn/metrics.h"
#include "learn/validation.h"

#define FUNCTION "ssk_cross_validate"

/* Beyond its problem, a member needs room to make that, and for its copy of the rows. */
#define PROBLEM_HEADROOM 1.5
#define BYTES_PER_CHARACTER 64

/* Earlier kernels win ties. */
static const char *const default_grid[] = {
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
	SskKernel *kernels;
} Search;

typedef struct Candidate
{
	int kernel;
	double cost;
	int32 *predicted; /* by example */
	double seconds;
	SskMetrics metrics;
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
	return SskKernelNeedsFitting(&search->kernels[kernel]) ? search->validation.fold_count : 1;
}

static void
WriteSearch(const Search *search, SskWriter *writer)
{
	SskValidationWrite(&search->validation, writer);
	SskWriteNumber(writer, search->kernel_count);
	for (int i = 0; i < search->kernel_count; i++)
		SskKernelWrite(&search->kernels[i], writer);
}

static const Search *
SearchOf(const SskTeam *team)
{
	SskReader reader = SskReaderOpen(team->input, team->input_size, "internal");
	Search *search;

	if (team->argument != NULL)
		return &((Leader *) team->argument)->search;
	search = SSK_NEW(Search, 1);
	SskValidationRead(&search->validation, &reader);
	search->kernel_count = SskReadCount(&reader, 1);
	search->kernels = SSK_NEW(SskKernel, search->kernel_count);
	for (int i = 0; i < search->kernel_count; i++)
		search->kernels[i] = SskKernelRead(&reader);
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
		SskTrial trial;

		for (; item >= ItemsOf(search, member.kernel); member.kernel++)
			item -= ItemsOf(search, member.kernel);
		MemoryContextSwitchTo(work);
		trial = SskTrialMake(&search->validation, &search->kernels[member.kernel]);
		SskTrialRun(&trial, ItemsOf(search, member.kernel) == 1 ? SSK_ALL_FOLDS : (int32) item,
					SendResult, &member);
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
							result->cost];

	candidate->seconds += result->seconds;
	for (int32 i = 0; i < result->count; i++)
		candidate->predicted[result->predictions[i].example] = result->predictions[i].label;
}

static Datum *
Elements(FunctionCallInfo fcinfo, int argument, const char *name, int *count)
{
	ArrayType *array = PG_GETARG_ARRAYTYPE_P(argument);
	Datum *elements;
	int16 length;
	bool by_value;
	char alignment;

	if (ARR_NDIM(array) == 0 || array_contains_nulls(array))
		SskError(SSK_BAD_PARAMETER, NULL, "%s of " FUNCTION " must not be empty or hold a NULL",
				 name);
	get_typlenbyvalalign(ARR_ELEMTYPE(array), &length, &by_value, &alignment);
	deconstruct_array(array, ARR_ELEMTYPE(array), length, by_value, alignment, &elements, NULL,
					  count);
	return elements;
}

static void
ReadKernels(Search *search, FunctionCallInfo fcinfo)
{
	Datum *given = NULL;

	search->kernel_count = SSK_LENGTH_OF(default_grid);
	if (!PG_ARGISNULL(1))
		given = Elements(fcinfo, 1, "kernels", &search->kernel_count);
	search->kernels = SSK_NEW(SskKernel, search->kernel_count);
	for (int i = 0; i < search->kernel_count; i++)
	{
		SskCheckInterrupts();
		search->kernels[i] =
			given != NULL ? SskKernelFromDatum(given[i]) : SskKernelParse(default_grid[i], NULL);
		SskRequireBilinear(&search->kernels[i], FUNCTION);
		SskRequireSolver(&search->validation.options, &search->kernels[i]);
	}
}

static void
ReadSetting(SskValidation *validation, FunctionCallInfo fcinfo)
{
	Datum *costs;

	SskRequireArgument(fcinfo, 0, "query", FUNCTION);
	SskRequireArgument(fcinfo, 2, "costs", FUNCTION);
	SskRequireArgument(fcinfo, 3, "folds", FUNCTION);
	SskRequireArgument(fcinfo, 4, "options", FUNCTION);

	validation->options =
		SskOptionsFromJson(PG_GETARG_JSONB_P(4), SSK_CLASSIFICATION, &validation->examples.arena);
	validation->fold_count = PG_GETARG_INT32(3);
	if (validation->fold_count < 2)
		SskError(SSK_BAD_PARAMETER, NULL, "folds must be at least 2, not %d",
				 validation->fold_count);

	costs = Elements(fcinfo, 2, "costs", &validation->cost_count);
	validation->costs = SSK_NEW(double, validation->cost_count);
	for (int i = 0; i < validation->cost_count; i++)
	{
		validation->costs[i] = DatumGetFloat8(costs[i]);
		SskRequireCost(validation->costs[i], "each of costs");
	}

	/* The option stands in for the default list, and must not be lost beside another. */
	if (validation->cost_count == 1 && validation->costs[0] == 1)
		validation->costs[0] = validation->options.cost;
	else if (validation->options.cost != 1)
		SskError(SSK_BAD_PARAMETER, "Put every cost to try in costs.",
				 FUNCTION " takes either costs or the option \"cost\"");
}

/* Returns how many characters the texts have. */
static double
ReadExamples(SskExamples *examples, Datum sql)
{
	SskQuery *query = SskQueryOpen(sql, "query", "(text, label)", 2, 2);
	SskTextCast *cast = SskTextCastCreate(TupleDescAttr(SskQueryColumns(query), 1)->atttypid);
	SskTextBuffer buffer = {0};
	double characters = 0;

	SskQueryRequireText(query, 0);
	while (SskQueryNext(query))
	{
		bool no_body;
		bool no_label;
		Datum body = SskQueryValue(query, 0, &no_body);
		Datum label = SskQueryValue(query, 1, &no_label);
		SskText given;

		if (no_body || no_label)
			continue;
		given = SskTextFromDatum(body, SSK_CLEAN_NONE, &buffer);
		SskExamplesAddLabelled(examples, given, SskLabelText(cast, label));
		characters += given.length;
	}
	SskQueryClose(query);
	return characters;
}

/*
 * Returns the most memory that one kernel's problem takes. If that is more than
 * there is, it is an error; but a kernel of the default grid is just left out.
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
		SskTrial trial = SskTrialMake(&search->validation, &search->kernels[i]);
		double bytes = SskTrialBytes(&trial);
		bool is_last_hope = kept == 0 && i == search->kernel_count - 1;

		if (is_default && !is_last_hope && bytes > (double) SskMemoryAvailable())
			ereport(NOTICE,
					errmsg("leaving out kernel %s, which needs %.0f MB", default_grid[i],
						   bytes / (1024 * 1024)),
					errhint("Validate on a sample, or have a superuser raise ssk.max_memory."));
		else
		{
			SskPlanTrainingMemory(trial.solver, trial.kernel, &trial.data,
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
RunTrials(Leader *leader, double characters, double problem_bytes)
{
	const Search *search = &leader->search;
	const SskValidation *validation = &search->validation;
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

static int
CompareCandidates(const void *a, const void *b, void *argument)
{
	const SskMetrics *first = &((const Candidate *) a)->metrics;
	const SskMetrics *second = &((const Candidate *) b)->metrics;

	if (first->accuracy != second->accuracy)
		return first->accuracy > second->accuracy ? -1 : 1;
	return (first->macro_f1 < second->macro_f1) - (first->macro_f1 > second->macro_f1);
}

static void
PutCandidates(const Leader *leader, int64 count, ReturnSetInfo *result)
{
	SskSort(leader->candidates, count, sizeof(Candidate), CompareCandidates, NULL);
	for (int64 i = 0; i < count; i++)
	{
		const Candidate *candidate = &leader->candidates[i];
		Datum values[5] = {
			SskKernelToDatum(&leader->search.kernels[candidate->kernel]),
			Float8GetDatum(candidate->cost), Float8GetDatum(candidate->metrics.accuracy),
			Float8GetDatum(candidate->metrics.macro_f1), Float8GetDatum(candidate->seconds)};
		bool nulls[5] = {0};

		SskCheckInterrupts();
		tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
	}
}

static void
CrossValidate(FunctionCallInfo fcinfo)
{
	Leader leader = {0};
	SskValidation *validation = &leader.search.validation;
	const SskExamples *examples = &validation->examples;
	double characters;
	double problem_bytes;
	int32 *actual;
	int64 count;

	ReadSetting(validation, fcinfo);
	ReadKernels(&leader.search, fcinfo);
	characters = ReadExamples(&validation->examples, PG_GETARG_DATUM(0));
	if (validation->fold_count > examples->count)
		SskError(SSK_BAD_PARAMETER, "Use fewer folds, or more rows.",
				 "folds is %d, more than the %d rows that have a text and a label",
				 validation->fold_count, examples->count);
	actual = SskValidationSplit(validation);
	problem_bytes = CheckMemory(&leader.search, PG_ARGISNULL(1));

	count = (int64) leader.search.kernel_count * validation->cost_count;
	SskRequireMemory((double) count *
						 (sizeof(Candidate) + sizeof(int32) * (double) examples->count),
					 "cross-validation", "Try fewer kernels or costs at a time.");
	leader.candidates = SSK_NEW(Candidate, count);
	for (int64 i = 0; i < count; i++)
		leader.candidates[i] = (Candidate){.kernel = (int) (i / validation->cost_count),
										   .cost = validation->costs[i % validation->cost_count],
										   .predicted = SSK_NEW(int32, examples->count)};
	RunTrials(&leader, characters, problem_bytes);

	for (int64 i = 0; i < count; i++)
		leader.candidates[i].metrics = SskMetricsOfLabels(actual, leader.candidates[i].predicted,
														  examples->count, examples->labels.count);
	PutCandidates(&leader, count, (ReturnSetInfo *) fcinfo->resultinfo);
}

PG_FUNCTION_INFO_V1(ssk_cross_validate);
Datum
ssk_cross_validate(PG_FUNCTION_ARGS)
{
	MemoryContext caller;

	SskBeginRows(fcinfo);
	caller = SskBeginCall();
	CrossValidate(fcinfo);
	return SskEndCall(caller);
}
