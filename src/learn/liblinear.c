/*
 * liblinear on explicit features, with the hinge loss that libsvm has.
 *
 * Each decision function is solved on its own and sent without its zeros, since
 * liblinear would hold a weight for every feature and label at once. The
 * intercept is the weight of a constant feature, which comes first because the
 * others are numbered as they turn up. The dual solvers need no order of indexes.
 */
#include <dlfcn.h>
#include <linear.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernel/vector.h"
#include "learn/library.h"

/* liblinear counts from 1. */
#define CONSTANT_INDEX 1
#define FIRST_FEATURE_INDEX 2
#define END_INDEX (-1)

/* The default of liblinear-train. */
#define TOLERANCE 0.1

#define PROBABILITY_FOLDS 5
#define TYPICAL_DOTS 3
#define MOST_BLOCK_NODES ((size_t) 4 << 20)

#define QUOTED(name) #name
#define NAME_OF(macro) QUOTED(macro)

static const int layout_changes[] = {240, 241, 248, 0};

static struct
{
	__typeof__(&train) train;
	__typeof__(&predict_values) predict_values;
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
	liblinear.predict_values = Symbol(library, "predict_values");
	liblinear.free_model = Symbol(library, "free_and_destroy_model");
	liblinear.set_printer = Symbol(library, "set_print_string_function");
	liblinear.train = Symbol(library, "train");
}

static double
VectorBytes(const SskDataSet *data, double entries)
{
	return sizeof(struct feature_node) * (entries + 2.0 * data->text_count);
}

static void
MakeVectors(SskProblem *problem, const SskKernel *kernel, const SskDataSet *data)
{
	SskPrepared *prepared = SskPreparedCreate(kernel);
	SskVector vector = {0};
	struct feature_node *node = NULL;
	size_t room = 0;
	size_t used = 0;

	Load();
	for (int32_t text = 0; text < data->text_count; text++)
	{
		size_t needed;

		SskCheckInterrupts();
		SskReportProgress("extracting features", text, data->text_count);
		SskPrepare(prepared, data->texts[text]);
		SskVectorizeAdding(prepared, SSK_LEFT, &problem->vocabulary, &vector);

		/* A new block takes what the remaining texts should need, at the rate so far. */
		needed = (size_t) vector.count + 2;
		used += needed;
		if (node == NULL || needed > room)
		{
			room = used / (text + 1) * (data->text_count - text);
			room = SSK_MAX(needed, SSK_MIN(room, MOST_BLOCK_NODES));
			node = SskProblemAlloc(problem, sizeof(struct feature_node) * room);
		}
		room -= needed;

		problem->nodes[text] = node;
		*node++ = (struct feature_node){CONSTANT_INDEX, 1};
		for (int32_t i = 0; i < vector.count; i++)
			*node++ =
				(struct feature_node){vector.indexes[i] + FIRST_FEATURE_INDEX, vector.values[i]};
		*node++ = (struct feature_node){END_INDEX, 0};
	}
	problem->input_count = problem->vocabulary.count;
	SskVectorFree(&vector);
	SskPreparedFree(prepared);
}

static double
SolverBytes(const SskDataSet *data, double inputs)
{
	return 120.0 * data->row_count + (2 * sizeof(double) + sizeof(SskWeightEntry)) * inputs;
}

static void
ApplyVector(const SskProblem *problem, const SskWeights *weights, int32_t text, double *sums)
{
	const struct feature_node *node = problem->nodes[text];

	for (node++; node->index != END_INDEX; node++)
		SskWeightsApply(weights, node->index - FIRST_FEATURE_INDEX, node->value, sums);
}

/* Trains one function on the rows outside a fold, or on all for fold -1. */
static struct model *
Fit(const SskJob *job, int32_t function, const double *targets, int fold)
{
	const SskDataSet *data = job->data;
	bool is_regression = job->options->task == SSK_REGRESSION;
	int signs[2] = {1, -1};
	double weights[2] = {1, 1};
	struct problem problem = {.n = job->problem->input_count + 1,
							  .y = SskSolverAlloc(data->row_count, sizeof(double)),
							  .x = SskSolverAlloc(data->row_count, sizeof(void *)),
							  .bias = -1};
	struct parameter parameters = {.solver_type =
									   is_regression ? L2R_L1LOSS_SVR_DUAL : L2R_L1LOSS_SVC_DUAL,
								   .eps = TOLERANCE,
								   .C = job->options->cost,
								   .nr_weight = is_regression ? 0 : 2,
								   .weight_label = signs,
								   .weight = weights,
								   .p = job->options->epsilon};
	struct model *model;

#if LIBLINEAR_VERSION >= 241
	parameters.regularize_bias = 1;
#endif
	/* Against the rest, liblinear weights only the label's own rows. */
	if (!is_regression)
		weights[0] = job->class_weights[job->svm.by_pairs ? 1 : function];
	if (job->svm.by_pairs)
		weights[1] = job->class_weights[0];

	for (int32_t i = 0; i < data->row_count; i++)
	{
		if (i % PROBABILITY_FOLDS == fold)
			continue;
		problem.y[problem.l] = targets[i];
		problem.x[problem.l++] = job->problem->nodes[data->rows[i].text];
	}
	SskSeedSolver(job->options);
	model = liblinear.train(&problem, &parameters);
	free(problem.x);
	free(problem.y);
	return model;
}

/* The rows are sorted by label, so dealing them out in turn gives stratified folds. */
static SskSigmoid
Calibrate(const SskJob *job, int32_t function, const double *signs)
{
	const SskDataSet *data = job->data;
	double *decisions = SskSolverAlloc(data->row_count, sizeof(double));
	SskSigmoid sigmoid;

	for (int fold = 0; fold < PROBABILITY_FOLDS; fold++)
	{
		struct model *model = Fit(job, function, signs, fold);

		for (int32_t i = fold; i < data->row_count; i += PROBABILITY_FOLDS)
		{
			liblinear.predict_values(model, job->problem->nodes[data->rows[i].text], &decisions[i]);
			decisions[i] *= model->label[0];
		}
		liblinear.free_model(&model);
	}
	sigmoid = SskSigmoidFit(decisions, signs, data->row_count);
	free(decisions);
	return sigmoid;
}

static void
SolveFunction(const SskJob *job, int32_t function, double *targets, SskWeightEntry *entries)
{
	const SskDataSet *data = job->data;
	int32_t favoured = job->svm.by_pairs ? 1 : function;
	SskAnswer answer = {0};
	struct model *model;

	/* liblinear pulls the intercept towards 0, so regression starts from the median. */
	if (job->options->task == SSK_REGRESSION)
		answer.intercept = data->rows[data->row_count / 2].target;
	for (int32_t i = 0; i < data->row_count; i++)
	{
		if (job->options->task == SSK_REGRESSION)
			targets[i] = data->rows[i].target - answer.intercept;
		else
			targets[i] = (int32_t) data->rows[i].target == favoured ? 1 : -1;
	}

	model = Fit(job, function, targets, -1);
	answer.intercept += model->w[CONSTANT_INDEX - 1];
	for (int32_t id = 0; id < job->problem->input_count; id++)
	{
		double weight = model->w[id + FIRST_FEATURE_INDEX - 1];

		if (weight != 0)
			entries[answer.entry_count++] = (SskWeightEntry){.row = id, .value = weight};
	}
	liblinear.free_model(&model);

	if (job->options->probability)
		answer.sigmoid = Calibrate(job, function, targets);
	SskSendAnswer(answer, entries);
}

static void
Solve(const SskJob *job)
{
	int32_t functions = job->svm.weights.function_count;
	double *targets = SskSolverAlloc(job->data->row_count, sizeof(double));
	SskWeightEntry *entries = SskSolverAlloc(job->problem->input_count, sizeof(SskWeightEntry));

	SskExpectProblems(functions * (job->options->probability ? PROBABILITY_FOLDS + 1.0 : 1),
					  TYPICAL_DOTS);
	liblinear.set_printer(SskHearSolver);
	for (int32_t function = 0; function < functions; function++)
		SolveFunction(job, function, targets, entries);
	free(entries);
	free(targets);
}

const SskLibrary SskLiblinear = {.problem_bytes = VectorBytes,
								 .make = MakeVectors,
								 .solver_bytes = SolverBytes,
								 .solve = Solve,
								 .growth = SSK_BY_ROWS,
								 .apply = ApplyVector};
