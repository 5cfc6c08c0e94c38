/*
 * libsvm on a precomputed Gram matrix.
 *
 * A text's row is an array of 16-byte nodes: the first holds the text's number
 * from 1, the others its kernel values. Training reads only their `value`, so
 * the rows are interleaved, an odd number of doubles apart: each row's values
 * lie in its neighbours' unused `index` fields, and a cell takes 8 bytes.
 */
#include <libsvm/svm.h>
#include <math.h>
#include <stdlib.h>

#include "gram/gram.h"
#include "learn/library.h"

_Static_assert(sizeof(struct svm_node) == 2 * sizeof(double) &&
				   offsetof(struct svm_node, value) == sizeof(double),
			   "a node's index takes the room of one double");

#define ALL_LABELS (-1)

/* The defaults of svm-train. */
#define TOLERANCE 1e-3
#define PROBABILITY_FOLDS 5

/* A miss only copies a row of the matrix, so a large cache gains nothing. */
#define MOST_CACHE_BYTES (32.0 * 1024 * 1024)

/* The solver rounds kernel values to float, and adds them up. */
#define LARGEST_CELL 1e30

/* scripts/package/deb reads this line. */
static const int layout_changes[] = {313, 330, 0};

static size_t
RowStride(int32_t text_count)
{
	return ((size_t) text_count + 1) | 1;
}

static double
MatrixBytes(const SskDataSet *data, double entries)
{
	return sizeof(double) * (data->text_count + 2.0) * (double) RowStride(data->text_count);
}

static void
MakeMatrix(SskProblem *problem, const SskKernel *kernel, const SskDataSet *data)
{
	size_t stride = RowStride(data->text_count);
	double *start;

	SskRequireLayout("libsvm", LIBSVM_VERSION, libsvm_version, layout_changes);
	start = SskProblemAlloc(problem, (size_t) MatrixBytes(data, 0));
	problem->input_count = data->text_count;
	SskGramSquare(kernel, data->texts, data->text_count,
				  (SskMatrix){.cells = start + 3, .row_stride = stride, .column_stride = 2});
	for (int32_t text = 0; text < data->text_count; text++)
	{
		double *row = start + text * stride;

		row[1] = text + 1;
		problem->nodes[text] = row;
		if (row[3 + 2 * (size_t) text] > LARGEST_CELL)
			SskError(SSK_OUT_OF_RANGE, "Use a normalized kernel.",
					 "the kernel's values are too large for the solver");
	}
}

static double
CacheBytes(const SskDataSet *data)
{
	return fmin(MOST_CACHE_BYTES,
				(sizeof(float) * (double) data->row_count + 64) * data->row_count);
}

/* Besides the cache: arrays by row, each row's coefficient against each label, and the pairs. */
static double
SolverBytes(const SskDataSet *data, double inputs)
{
	double labels = data->label_count;

	return CacheBytes(data) + data->row_count * (300 + 16 * labels) + 50 * labels * labels;
}

static void
ApplyRow(const SskProblem *problem, const SskWeights *weights, int32_t text, double *sums)
{
	const double *cells = (const double *) problem->nodes[text] + 3;

	for (int32_t other = 0; other < weights->row_count; other++)
		SskWeightsApply(weights, other, cells[2 * (size_t) other], sums);
}

/* Lists a run of support vectors, with their coefficients from one of libsvm's arrays. */
static SskWeightEntry *
ListSupport(SskWeightEntry *entry, const SskJob *job, const struct svm_model *model, int first,
			int count, int array, double sign)
{
	for (int i = first; i < first + count; i++)
	{
		if (model->sv_coef[array][i] != 0)
			*entry++ = (SskWeightEntry){.row = job->data->rows[model->sv_indices[i] - 1].text,
										.value = sign * model->sv_coef[array][i]};
	}
	return entry;
}

/*
 * libsvm numbers labels as they first appear, which is our order, and its
 * functions are positive for a pair's first label, which is the opposite. Its
 * chance for that label is 1 / (1 + exp(A * value + B)).
 */
static void
SendPairs(const SskJob *job, const struct svm_model *model, SskWeightEntry *entries)
{
	int pair = 0;

	for (int i = 0, i_start = 0; i < model->nr_class; i_start += model->nSV[i++])
	{
		for (int j = i + 1, j_start = i_start + model->nSV[i]; j < model->nr_class;
			 j_start += model->nSV[j++], pair++)
		{
			SskAnswer answer = {.intercept = model->rho[pair]};
			SskWeightEntry *end =
				ListSupport(entries, job, model, i_start, model->nSV[i], j - 1, -1);

			end = ListSupport(end, job, model, j_start, model->nSV[j], i, -1);
			answer.entry_count = end - entries;
			if (job->options->probability)
				answer.sigmoid = (SskSigmoid){-model->probA[pair], model->probB[pair]};
			SskSendAnswer(answer, entries);
		}
	}
}

/* Of the labels +1 and -1, libsvm always puts +1 first. */
static void
SendSingle(const SskJob *job, const struct svm_model *model, SskWeightEntry *entries)
{
	SskAnswer answer = {.intercept = -model->rho[0]};

	/* A text on the boundary is typical whatever the rounding. Equal texts all lie there. */
	if (job->options->task == SSK_ONE_CLASS)
		answer.intercept *= 1 - 1e-9;
	if (job->options->probability)
		answer.sigmoid = (SskSigmoid){-model->probA[0], -model->probB[0]};
	answer.entry_count = ListSupport(entries, job, model, 0, model->l, 0, 1) - entries;
	SskSendAnswer(answer, entries);
}

/* Trains one label against the rest, as +1 against -1; or, given ALL_LABELS, on the targets. */
static struct svm_model *
Fit(const SskJob *job, int32_t favoured)
{
	static const int types[] = {
		[SSK_CLASSIFICATION] = C_SVC, [SSK_REGRESSION] = EPSILON_SVR, [SSK_ONE_CLASS] = ONE_CLASS};
	const SskDataSet *data = job->data;
	const SskOptions *options = job->options;
	struct svm_problem problem = {.l = data->row_count,
								  .y = SskSolverAlloc(data->row_count, sizeof(double)),
								  .x = SskSolverAlloc(data->row_count, sizeof(void *))};
	struct svm_parameter parameters = {
		.svm_type = types[options->task],
		.kernel_type = PRECOMPUTED,
		.cache_size = CacheBytes(data) / (1024 * 1024),
		.eps = TOLERANCE,
		.C = options->cost,
		.nr_weight = data->label_count,
		.weight_label = SskSolverAlloc(data->label_count, sizeof(int)),
		.weight = job->class_weights,
		/* At exactly 1 no coefficient is free, and libsvm's threshold is infinite. */
		.nu = fmin(options->nu, 1 - 1e-12),
		.p = options->epsilon,
		.shrinking = 1,
		.probability = options->probability};
	struct svm_model *model;

	for (int32_t i = 0; i < data->row_count; i++)
	{
		problem.x[i] = job->problem->nodes[data->rows[i].text];
		problem.y[i] = data->rows[i].target;
		if (favoured != ALL_LABELS)
			problem.y[i] = (int32_t) data->rows[i].target == favoured ? 1 : -1;
	}
	for (int32_t label = 0; label < data->label_count; label++)
		parameters.weight_label[label] = label;
	if (favoured != ALL_LABELS)
	{
		parameters.nr_weight = 1;
		parameters.weight_label[0] = 1;
		parameters.weight += favoured;
	}

	SskSeedSolver(options);
	model = svm_train(&problem, &parameters);
	free(parameters.weight_label);
	free(problem.x);
	free(problem.y);
	return model;
}

static void
Solve(const SskJob *job)
{
	const SskSvm *shape = &job->svm;
	bool against_rest = shape->label_count > 0 && !shape->by_pairs;
	SskWeightEntry *entries = SskSolverAlloc(job->data->row_count, sizeof(SskWeightEntry));

	SskExpectProblems(shape->weights.function_count *
						  (job->options->probability ? PROBABILITY_FOLDS + 1.0 : 1),
					  1 + job->data->row_count / 2000.0);
	svm_set_print_string_function(SskHearSolver);
	for (int32_t run = 0; run < (against_rest ? shape->label_count : 1); run++)
	{
		struct svm_model *model = Fit(job, against_rest ? run : ALL_LABELS);

		if (shape->by_pairs)
			SendPairs(job, model, entries);
		else
			SendSingle(job, model, entries);
		svm_free_and_destroy_model(&model);
	}
	free(entries);
}

const SskLibrary SskLibsvm = {.problem_bytes = MatrixBytes,
							  .make = MakeMatrix,
							  .solver_bytes = SolverBytes,
							  .solve = Solve,
							  .growth = SSK_BY_ROWS_AND_TEXTS,
							  .apply = ApplyRow};
