#include "learn/problem.h"

#include <math.h>

#include "base/costs.h"
#include "base/sort.h"
#include "features/idf.h"
#include "learn/isolate.h"
#include "learn/liblinear.h"

/* Of the targets' standard deviation. */
#define USUAL_EPSILON 0.1

/* Past this share of the memory, vectors go to a file. The system's cache of that is nearly as
 * quick. */
#define STORE_SHARE 0.2

#define WEIGHT_SHARE 0.25

/* Beside its solver, a worker holds the job and the answers. */
#define WORKER_HEADROOM 1.6

static const SskLibrary *
LibraryOf(SskSolver solver)
{
	return solver == SSK_SOLVER_LIBSVM ? &SskLibsvm : &SskLiblinear;
}

SskSolver
SskSolverFor(const SskSum *kernel, const SskDataSet *data, const SskOptions *options)
{
	return SskChooseSolver(options, kernel, data->row_count * SskPilotScale(), data->label_count);
}

SskProblem
SskProblemMake(SskSolver solver, const SskSum *kernel, const SskDataSet *data,
			   const SskOptions *options)
{
	SskProblem problem = {.solver = solver,
						  .kernel = SskSumOverColumns(kernel, data->examples->columns)};

	problem.terms = SSK_NEW_ZERO(SskModelTerm, problem.kernel.count);
	LibraryOf(solver)->make(&problem, data, options);
	return problem;
}

void
SskProblemStore(SskProblem *problem, const SskDataSet *data)
{
	problem->input_count = 0;
	for (int32_t t = 0; t < problem->kernel.count; t++)
		problem->input_count += SskTermRowCount(&problem->terms[t]);
	problem->store = SskStoreMake(problem->terms, problem->kernel.count, data,
								  STORE_SHARE * (double) SskMemoryAvailable());
}

void
SskProblemFreeInputs(SskProblem *problem)
{
	SskStoreFree(&problem->store);
	SskFree(problem->matrix);
	SskFree(problem->factors);
	problem->matrix = NULL;
	problem->factors = NULL;
}

void
SskProblemFree(SskProblem *problem)
{
	SskProblemFreeInputs(problem);
	for (int32_t t = 0; t < problem->kernel.count; t++)
	{
		if (problem->terms[t].kernel.weights != problem->kernel.terms[t].kernel.weights)
			SskIdfFree((struct SskIdf *) problem->terms[t].kernel.weights);
		SskLexiconFree(&problem->terms[t].lexicon);
		SskFree(problem->terms[t].support);
	}
	SskArenaFree(&problem->arena);
	SskFree(problem->terms);
	SskFree(problem->kernel.terms);
}

SskOptions
SskSettleOptions(const SskOptions *options, const SskDataSet *data)
{
	SskOptions settled = *options;
	double unit = options->task == SSK_REGRESSION ? SskTargetSpread(data) : 1;

	if (settled.cost == SSK_NO_NUMBER)
		settled.cost = options->squared_loss == SSK_YES ? 1 : unit;
	if (settled.epsilon == SSK_NO_NUMBER)
		settled.epsilon = USUAL_EPSILON * unit;
	return settled;
}

double *
SskClassWeights(const SskDataSet *data, const SskOptions *options)
{
	double *weights = SSK_NEW(double, data->label_count);
	int32_t *counts = SskCountLabels(data);
	double labels = options->task == SSK_TAGGING ? 2 : data->label_count;

	for (int32_t label = 0; label < data->label_count; label++)
		weights[label] =
			options->balanced ? data->row_count / (labels * SSK_MAX(counts[label], 1)) : 1;
	for (int32_t i = 0; i < options->class_weight_count; i++)
	{
		int32_t label =
			SskFindLabel(data->labels, data->label_count, options->class_weights[i].label);

		if (label != SSK_NOT_FOUND)
			weights[label] = options->class_weights[i].weight;
	}
	SskFree(counts);
	return weights;
}

double
SskMostWeights(SskSolver solver, const SskOptions *options)
{
	if (solver == SSK_SOLVER_LIBSVM || options->max_features == 0)
		return INFINITY;
	return fmin(SSK_MOST_WEIGHTS, WEIGHT_SHARE * (double) SskMaxMemory() / SSK_WEIGHT_BYTES);
}

typedef struct Collector
{
	const SskJob *job;
	double *intercepts;
	SskWeightEntry *entries;
	size_t count;
	size_t capacity;
	bool stopped_short;
} Collector;

static double
RequireFinite(double value)
{
	if (!isfinite(value))
		SskError(SSK_OUT_OF_RANGE, "Use a smaller cost, smaller targets or a normalized kernel.",
				 "the solver's result overflows");
	return value;
}

/* Weights of no greater size than this are left out, so that at most `most` stay. */
static float
Cutoff(const SskAnswer *answer, int64_t most)
{
	float *sizes;
	float cutoff;

	if (answer->entry_count <= most)
		return -1;
	sizes = SSK_NEW(float, answer->entry_count);
	for (int64_t i = 0; i < answer->entry_count; i++)
		sizes[i] = fabsf((float) answer->entries[i].value);
	cutoff = SskNthLargest(sizes, answer->entry_count, most + 1);
	SskFree(sizes);
	return cutoff;
}

static void
Collect(void *argument, const SskAnswer *answer)
{
	Collector *collector = argument;
	const SskJob *job = collector->job;
	int64_t most = (int64_t) fmin(SskMostWeights(job->problem->solver, &job->options) /
									  job->shape.function_count,
								  (double) answer->entry_count);
	float cutoff = Cutoff(answer, most);

	collector->stopped_short |= answer->stopped_short;
	collector->intercepts[answer->function] =
		RequireFinite(job->center + job->spread * answer->intercept);
	SskRequireWeights(collector->count + most);
	if (collector->count + most >= collector->capacity)
	{
		collector->capacity = collector->count + collector->count / 2 + most + 1;
		SSK_RESIZE(collector->entries, collector->capacity);
	}
	for (const SskWeightEntry *entry = answer->entries;
		 entry < answer->entries + answer->entry_count; entry++)
		if (fabsf((float) RequireFinite(entry->value)) > cutoff)
			collector->entries[collector->count++] = (SskWeightEntry){
				entry->row, answer->function, RequireFinite(job->spread * entry->value)};
}

/* liblinear pulls the intercept towards 0, so a regression starts from the best constant. */
static void
Standardize(SskJob *job)
{
	const SskDataSet *data = job->data;
	bool squared = job->options.squared_loss == SSK_YES;

	job->spread = SskTargetSpread(data);
	if (job->problem->starts == NULL)
		job->center = squared ? SskTargetMean(data) : data->rows[data->row_count / 2].target;
	job->options.epsilon /= job->spread;
	if (!squared)
		job->options.cost = RequireFinite(job->options.cost / job->spread);
}

SskSolution
SskSolveShape(SskProblem *problem, const SskDataSet *data, const SskOptions *options, SskSvm shape)
{
	SskJob job = {.problem = problem,
				  .data = data,
				  .options = *options,
				  .shape = shape,
				  .class_weights = SskClassWeights(data, options),
				  .spread = 1,
				  .end = shape.function_count};
	Collector collector = {.job = &job, .intercepts = SSK_NEW(double, shape.function_count)};
	SskSolution solution = {.svm = shape};
	int workers = 0;

	if (options->task == SSK_REGRESSION)
		Standardize(&job);
	if (problem->solver == SSK_SOLVER_LIBLINEAR)
	{
		job.rivals = SskSvmRivals(&shape);
		job.order = SskRowsByText(data);
		job.block_nodes = SskBlockNodes(&job);
	}
	if (problem->solver == SSK_SOLVER_LIBLINEAR && problem->starts == NULL)
		workers = SskPlanSolvers(
			SSK_COST_FUNCTION_ENTRY / 1e9 * problem->store.entries * shape.function_count,
			shape.function_count, WORKER_HEADROOM * SskLiblinear.solver_bytes(&job));
	if (workers > 0)
	{
		SskStoreSpill(&problem->store);
		SskJobShare(&job, workers, Collect, &collector);
	}
	else
		SskJobRun(&job, Collect, &collector);
	if (collector.stopped_short && !SskPilotIsRunning())
		SskWarn(problem->starts != NULL ? "Some of the rows may contradict each other."
										: "Use a lower cost, or a normalized kernel.",
				"the solver reached its limit of iterations, so the model may fit less well");

	solution.svm.intercepts = collector.intercepts;
	solution.weights = SskWeightsFromEntries(collector.entries, collector.count,
											 problem->input_count, shape.function_count);
	SskFree(collector.entries);
	SskFree(job.class_weights);
	SskFree(job.rivals);
	SskFree(job.order);
	return solution;
}

SskSolution
SskSolve(SskProblem *problem, const SskDataSet *data, const SskOptions *options)
{
	return SskSolveShape(problem, data, options,
						 SskSvmShape(options->task, data->label_count,
									 SskChoosePairs(options, problem->solver, data->label_count)));
}

void
SskSolutionFree(SskSolution *solution)
{
	SskWeightsFree(&solution->weights);
	SskFree(solution->svm.intercepts);
}

void
SskProblemTest(const SskProblem *problem, const SskSolution *solution, const SskDataSet *data,
			   SskDecisionReceiver receive, void *argument)
{
	size_t size = sizeof(double) * solution->svm.function_count;
	double *decisions = SskAlloc(size);
	SskRow *order = SskRowsByText(data);
	SskStoreCursor cursor = {.store = &problem->store};

	for (int32_t i = 0; i < data->row_count; i++)
	{
		SskCheckInterrupts();
		memcpy(decisions, solution->svm.intercepts, size);
		LibraryOf(problem->solver)
			->apply(problem, &cursor, &solution->weights, order[i].text, decisions);
		receive(argument, order[i].origin, decisions);
	}
	SskFree(cursor.copy);
	SskFree(order);
	SskFree(decisions);
}
