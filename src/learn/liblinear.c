/*
 * liblinear on explicit features. Each decision function is solved on its own and
 * sent without its zeros, since liblinear would hold a weight for every feature
 * and label at once.
 */
#include "learn/liblinear.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "learn/census.h"

#define TYPICAL_DOTS 3

/*
 * A block fits the processor's cache, unless it must be larger to be worth the
 * work on all weights. Under the squared loss, blocks are as quick and accurate as
 * the whole. Any other problem is solved whole if its nodes take no more than a
 * share of ssk.max_memory, and leave some room.
 */
#define BLOCK_NODES 1e6
#define BLOCK_NODES_PER_INPUT 3
#define WHOLE_SHARE 0.4
#define ROOM_SHARE 0.8
#define LEAST_NODES 5e4

/* The default of liblinear-train. Under the squared loss, going so far changes no accuracy. */
#define TOLERANCE 0.1
#define SQUARED_TOLERANCE 0.4

/* With this many functions and rows, most rows are of no use to any one function. */
#define MANY_FUNCTIONS 6
#define MANY_ROWS 1000

#define QUOTED(name) #name
#define NAME_OF(macro) QUOTED(macro)

static const int layout_changes[] = {240, 241, 248, 0};

static struct
{
	__typeof__(&train) train;
	__typeof__(&free_and_destroy_model) free_model;
	__typeof__(&set_print_string_function) set_printer;
} liblinear;

static void *
Symbol(void *library, const char *name)
{
	void *symbol = library != NULL ? dlsym(library, name) : NULL;

	if (symbol == NULL)
		SskError(SSK_SYSTEM_FAILURE, "Install the liblinear that ssk was built with.",
				 "could not load liblinear: %s", dlerror());
	return symbol;
}

/*
 * liblinear is not linked, because it brings the system's BLAS along. If that is
 * OpenBLAS, it starts threads as it loads unless the environment forbids it.
 */
static void
Load(void)
{
	const char *const variable = "OPENBLAS_NUM_THREADS";
	const char *setting = getenv(variable);
	char before[32] = "";
	void *library;

	if (liblinear.train != NULL)
		return;
	if (setting != NULL)
		(void) snprintf(before, sizeof(before), "%s", setting);
	setenv(variable, "1", true);
	library = dlopen(NAME_OF(SSK_LIBLINEAR), RTLD_NOW);
	if (before[0] != '\0')
		setenv(variable, before, true);
	else
		unsetenv(variable);

	SskRequireLayout("liblinear", LIBLINEAR_VERSION,
					 *(const int *) Symbol(library, "liblinear_version"), layout_changes);
	liblinear.free_model = Symbol(library, "free_and_destroy_model");
	liblinear.set_printer = Symbol(library, "set_print_string_function");
	liblinear.train = Symbol(library, "train");
}

static void
MakeVectors(SskProblem *problem, const SskDataSet *data, const SskOptions *options)
{
	problem->factors = SskTakeCensus(&problem->kernel, data, options, problem->terms);
	SskProblemStore(problem, data);
}

double
SskSolverBytes(double nodes, double rows, double inputs)
{
	return sizeof(struct feature_node) * nodes + 120 * rows +
		   (5 * sizeof(double) + sizeof(SskWeightEntry)) * inputs;
}

static double
NodeCount(const SskJob *job)
{
	double count = 0;

	for (int32_t i = 0; i < job->data->row_count; i++)
		count += job->problem->store.places[job->data->rows[i].text].count + 3;
	return count;
}

static double
UsualBlock(double inputs)
{
	return fmax(BLOCK_NODES, BLOCK_NODES_PER_INPUT * inputs);
}

/* The limit decides, and not what is left of it, so that every plan gives the same model. */
double
SskMostNodes(const SskOptions *options, double inputs)
{
	return fmin(WHOLE_SHARE * (double) SskMaxMemory() / sizeof(struct feature_node),
				options->squared_loss == SSK_YES ? 2 * UsualBlock(inputs) : INFINITY);
}

/* A block ends after the row that fills it, which has at most a chunk's entries. */
static double
Overhang(const SskJob *job)
{
	return (double) job->problem->store.largest_chunk / sizeof(SskStoredEntry) + 3;
}

static double
BytesWithNodes(const SskJob *job, double nodes)
{
	return SskSolverBytes(nodes, job->data->row_count, job->problem->input_count) +
		   (double) job->problem->store.largest_chunk;
}

double
SskBlockNodes(const SskJob *job)
{
	double most = SskMostNodes(&job->options, job->problem->input_count);
	double inputs = job->problem->input_count;
	double weights = fmin(inputs * job->shape.function_count,
						  SskMostWeights(SSK_SOLVER_LIBLINEAR, &job->options));
	double room = (double) SskMemoryAvailable() - BytesWithNodes(job, Overhang(job)) -
				  SSK_WEIGHT_BYTES * (job->options.max_features > 0 ? weights : inputs) -
				  sizeof(SskWeightEntry) * inputs;

	while (most > LEAST_NODES &&
		   fmin(most, NodeCount(job)) * sizeof(struct feature_node) > ROOM_SHARE * room)
		most /= 2;
	if (job->problem->starts == NULL && NodeCount(job) <= most &&
		(job->shape.function_count < MANY_FUNCTIONS || job->data->row_count < MANY_ROWS))
		return 0;
	return fmin(most, UsualBlock(job->problem->input_count));
}

static double
NodeRoom(const SskJob *job)
{
	return fmin(NodeCount(job), job->block_nodes > 0 ? job->block_nodes + Overhang(job) : INFINITY);
}

static double
SolverBytes(const SskJob *job)
{
	return BytesWithNodes(job, NodeRoom(job));
}

static void
ApplyVector(const SskProblem *problem, SskStoreCursor *cursor, const SskWeights *weights,
			int32_t text, double *sums)
{
	int32_t count;
	const SskStoredEntry *entries = SskStoredVector(cursor, text, &count);

	for (int32_t i = 0; i < count; i++)
		SskWeightsApply(weights, entries[i].row, entries[i].value, sums);
}

struct feature_node *
SskWriteNodes(const SskJob *job, SskStoreCursor *cursor, int32_t text, double scale,
			  struct feature_node *nodes)
{
	const float *factors = job->problem->factors;
	int32_t count;
	const SskStoredEntry *entries = SskStoredVector(cursor, text, &count);

	if (job->problem->starts == NULL)
		*nodes++ = (struct feature_node){SSK_CONSTANT_INDEX, scale};
	for (int32_t i = 0; i < count; i++)
	{
		float factor = factors[entries[i].row];

		nodes->index = entries[i].row + SSK_FIRST_INDEX;
		nodes->value = scale * factor * entries[i].value;
		nodes += factor != 0;
	}
	return nodes;
}

static void
Hear(const char *printed)
{
	if (strstr(printed, "reaching max number of iterations") != NULL)
		SskHearShortStop();
	SskHearDot(printed);
}

double *
SskLiblinearFit(const SskJob *job, struct problem problem, struct parameter parameters)
{
	struct model *model;
	double *weights;

#if LIBLINEAR_VERSION >= 241
	parameters.regularize_bias = 1;
#endif
	problem.bias = -1;
	parameters.C = job->options.cost;
	SskSeedSolver(&job->options);
	liblinear.set_printer(Hear);
	model = liblinear.train(&problem, &parameters);
	weights = model->w;
	model->w = NULL;
	liblinear.free_model(&model);
	return weights;
}

/* Copies of a text share its nodes. */
static struct problem
WholeProblem(const SskJob *job, SskStoreCursor *cursor, struct feature_node *nodes)
{
	const SskDataSet *data = job->data;
	struct problem problem = {.l = data->row_count,
							  .n = job->problem->input_count + 1,
							  .y = SskSolverAlloc(data->row_count, sizeof(double)),
							  .x = SskSolverAlloc(data->row_count, sizeof(void *))};

	for (const SskRow *row = job->order; row < job->order + data->row_count; row++)
	{
		if (row > job->order && row->text == row[-1].text)
		{
			problem.x[row->origin] = problem.x[row[-1].origin];
			continue;
		}
		problem.x[row->origin] = nodes;
		nodes = SskWriteNodes(job, cursor, row->text, 1, nodes);
		nodes++->index = SSK_END_INDEX;
	}
	return problem;
}

/* As liblinear's own tools would. */
static double *
SolveWhole(const SskJob *job, int32_t function, struct problem problem)
{
	bool squared = job->options.squared_loss == SSK_YES;
	int signs[2] = {1, -1};
	double weights[2];
	struct parameter parameters = {.eps = TOLERANCE, .p = job->options.epsilon};

	if (job->options.task == SSK_REGRESSION)
	{
		/* Its tolerance is a share of the first errors, which tells little once they are squared.
		 */
		parameters.solver_type = squared ? L2R_L2LOSS_SVR_DUAL : L2R_L1LOSS_SVR_DUAL;
		parameters.eps /= squared ? 4 : 1;
		for (int32_t i = 0; i < problem.l; i++)
			problem.y[i] = (job->data->rows[i].target - job->center) / job->spread;
		return SskLiblinearFit(job, problem, parameters);
	}
	parameters.solver_type = squared ? L2R_L2LOSS_SVC_DUAL : L2R_L1LOSS_SVC_DUAL;
	if (squared)
		parameters.eps = SQUARED_TOLERANCE;
	parameters.nr_weight = 2;
	parameters.weight_label = signs;
	parameters.weight = weights;
	for (int i = 0; i < 2; i++)
		weights[i] = SskSignWeight(job, job->rivals[function], signs[i]);
	for (int32_t i = 0; i < problem.l; i++)
		problem.y[i] = SskRowSign(job, job->data->rows[i], job->rivals[function]);
	return SskLiblinearFit(job, problem, parameters);
}

static void
Send(const SskJob *job, int32_t function, const double *weights, SskAnswer *answer)
{
	*answer = (SskAnswer){.function = function, .intercept = weights[SSK_CONSTANT_INDEX - 1]};
	for (int32_t input = 0; input < job->problem->input_count; input++)
	{
		double weight = weights[input + SSK_FIRST_INDEX - 1] * job->problem->factors[input];

		answer->entries[answer->entry_count] = (SskWeightEntry){.row = input, .value = weight};
		answer->entry_count += weight != 0;
	}
	SskSendAnswer(answer);
}

static void
Solve(const SskJob *job)
{
	const SskProblem *given = job->problem;
	SskStoreCursor cursor = {.store = &given->store,
							 .room = SskSolverAlloc(given->store.largest_chunk, 1)};
	SskAnswer *answer = SskSolverAlloc(SskAnswerSize(given->input_count + 1), 1);
	bool is_whole = job->block_nodes == 0;
	struct feature_node *nodes =
		SskSolverBlock((size_t) NodeRoom(job) * sizeof(struct feature_node));
	struct problem whole = is_whole ? WholeProblem(job, &cursor, nodes) : (struct problem){0};

	for (int32_t function = job->first; function < job->end; function++)
	{
		double *weights;

		SskExpectProblems(function, job->shape.function_count, TYPICAL_DOTS);
		if (SskSendIfConstant(job, job->rivals[function]))
			continue;
		weights = is_whole ? SolveWhole(job, function, whole)
						   : SskSolveInPasses(job, function, &cursor, nodes);
		Send(job, function, weights, answer);
		free(weights);
	}
	free(nodes);
	free(whole.x);
	free(whole.y);
	free(answer);
	free(cursor.room);
}

const SskLibrary SskLiblinear = {.load = Load,
								 .make = MakeVectors,
								 .solver_bytes = SolverBytes,
								 .solve = Solve,
								 .growth = SSK_BY_ROWS,
								 .apply = ApplyVector};
