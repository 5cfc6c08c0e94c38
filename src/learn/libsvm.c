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

#include "gram/gram_sum.h"
#include "kernel/fit.h"
#include "learn/library.h"

_Static_assert(sizeof(struct svm_node) == 2 * sizeof(double) &&
				   offsetof(struct svm_node, value) == sizeof(double),
			   "a node's index takes the room of one double");

#define ALL_LABELS (-1)

/* The default of svm-train. */
#define TOLERANCE 1e-3

/* libsvm's limit is no lower. */
#define MOST_ITERATIONS 10000000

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
MatrixBytes(const SskDataSet *data)
{
	return sizeof(double) * (data->text_count + 2.0) * (double) RowStride(data->text_count);
}

static double *
RowOf(const SskProblem *problem, int32_t text)
{
	return problem->matrix + text * RowStride(problem->input_count);
}

static void
Load(void)
{
	SskRequireLayout("libsvm", LIBSVM_VERSION, libsvm_version, layout_changes);
}

/* With all texts for support, and fitted to the rows. */
static SskModelTerm
MakeTerm(const SskTerm *given, const SskDataSet *data, SskArena *arena)
{
	SskModelTerm term = {.kernel = given->kernel,
						 .column = given->column,
						 .inputs = SSK_SUPPORT,
						 .support_count = data->text_count,
						 .support = SskCleanTexts(data, given, data->text_count, arena)};
	SskFitter fitter = SskFitBegin(&term.kernel);

	for (int32_t i = 0; i < data->row_count; i++)
		SskFitAdd(fitter, term.support[data->rows[i].text]);
	SskFitEnd(fitter, &term.kernel);
	return term;
}

static void
MakeMatrix(SskProblem *problem, const SskDataSet *data, const SskOptions *options)
{
	SskSum fitted = SskSumCopy(&problem->kernel);
	SskText **texts = SSK_NEW(SskText *, fitted.count);

	for (int32_t t = 0; t < fitted.count; t++)
	{
		problem->terms[t] = MakeTerm(&fitted.terms[t], data, &problem->arena);
		fitted.terms[t].kernel = problem->terms[t].kernel;
		texts[t] = problem->terms[t].support;
	}
	problem->input_count = data->text_count;
	problem->matrix = SskAlloc((size_t) MatrixBytes(data));
	SskSumGramSquare(&fitted, texts, data->text_count,
					 (SskMatrix){.cells = problem->matrix + 3,
								 .row_stride = RowStride(data->text_count),
								 .column_stride = 2});
	for (int32_t text = 0; text < data->text_count; text++)
	{
		double *row = RowOf(problem, text);

		row[1] = text + 1;
		if (row[3 + 2 * (size_t) text] > LARGEST_CELL)
			SskError(SSK_OUT_OF_RANGE, "Use a normalized kernel.",
					 "the kernel's values are too large for the solver");
	}
	SskFree(texts);
	SskFree(fitted.terms);
}

static double
CacheBytes(const SskDataSet *data)
{
	return fmin(MOST_CACHE_BYTES,
				(sizeof(float) * (double) data->row_count + 64) * data->row_count);
}

/* Besides the cache: arrays by row, each row's coefficient against each label, and the pairs. */
static double
OwnBytes(const SskDataSet *data)
{
	double labels = data->label_count;

	return CacheBytes(data) + data->row_count * (300 + 16 * labels) + 50 * labels * labels;
}

static double
SolverBytes(const SskJob *job)
{
	return OwnBytes(job->data);
}

double
SskLibsvmBytes(const SskDataSet *data)
{
	return MatrixBytes(data) + OwnBytes(data);
}

static void
ApplyRow(const SskProblem *problem, SskStoreCursor *cursor, const SskWeights *weights, int32_t text,
		 double *sums)
{
	const double *cells = RowOf(problem, text) + 3;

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
 * functions are positive for a pair's first label, which is the opposite.
 */
static void
SendPairs(const SskJob *job, const struct svm_model *model, SskAnswer *answer)
{
	int pair = 0;

	for (int i = 0, i_start = 0; i < model->nr_class; i_start += model->nSV[i++])
	{
		for (int j = i + 1, j_start = i_start + model->nSV[i]; j < model->nr_class;
			 j_start += model->nSV[j++], pair++)
		{
			SskWeightEntry *end =
				ListSupport(answer->entries, job, model, i_start, model->nSV[i], j - 1, -1);

			end = ListSupport(end, job, model, j_start, model->nSV[j], i, -1);
			*answer = (SskAnswer){.function = pair,
								  .intercept = model->rho[pair],
								  .entry_count = end - answer->entries};
			SskSendAnswer(answer);
		}
	}
}

/* Of the labels +1 and -1, libsvm always puts +1 first. */
static void
SendSingle(const SskJob *job, int32_t function, const struct svm_model *model, SskAnswer *answer)
{
	*answer = (SskAnswer){.function = function, .intercept = -model->rho[0]};

	/* A text on the boundary is typical whatever the rounding. Equal texts all lie there. */
	if (job->options.task == SSK_ONE_CLASS)
		answer->intercept *= 1 - 1e-9;
	answer->entry_count =
		ListSupport(answer->entries, job, model, 0, model->l, 0, 1) - answer->entries;
	SskSendAnswer(answer);
}

/* Trains one label against the rest, as +1 against -1; or, given ALL_LABELS, on the targets. */
static struct svm_model *
Fit(const SskJob *job, int32_t favoured)
{
	static const int types[] = {[SSK_CLASSIFICATION] = C_SVC,
								[SSK_REGRESSION] = EPSILON_SVR,
								[SSK_ONE_CLASS] = ONE_CLASS,
								[SSK_TAGGING] = C_SVC};
	const SskDataSet *data = job->data;
	const SskOptions *options = &job->options;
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
		.shrinking = 1};
	struct svm_model *model;

	for (int32_t i = 0; i < data->row_count; i++)
	{
		problem.x[i] = (struct svm_node *) RowOf(job->problem, data->rows[i].text);
		problem.y[i] = (data->rows[i].target - job->center) / job->spread;
		if (favoured != ALL_LABELS)
			problem.y[i] = SskRowSign(job, data->rows[i], (SskRivals){favoured, -1, 1});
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
Hear(const char *printed)
{
	const char *iterations = strstr(printed, "#iter = ");

	if (iterations != NULL && strtol(iterations + strlen("#iter = "), NULL, 10) >= MOST_ITERATIONS)
		SskHearShortStop();
	SskHearDot(printed);
}

static void
Solve(const SskJob *job)
{
	const SskSvm *shape = &job->shape;
	bool against_rest = shape->label_count > 0 && !shape->by_pairs;
	SskAnswer *answer = SskSolverAlloc(SskAnswerSize(job->data->row_count), 1);

	SskExpectProblems(0, shape->function_count, 1 + job->data->row_count / 2000.0);
	svm_set_print_string_function(Hear);
	for (int32_t run = 0; run < (against_rest ? shape->label_count : 1); run++)
	{
		struct svm_model *model;

		if (SskSendIfConstant(job, (SskRivals){run, -1, 1}))
			continue;
		model = Fit(job, against_rest ? run : ALL_LABELS);
		if (shape->by_pairs)
			SendPairs(job, model, answer);
		else
			SendSingle(job, run, model, answer);
		svm_free_and_destroy_model(&model);
	}
	free(answer);
}

const SskLibrary SskLibsvm = {.load = Load,
							  .make = MakeMatrix,
							  .solver_bytes = SolverBytes,
							  .solve = Solve,
							  .growth = SSK_BY_ROWS_AND_TEXTS,
							  .apply = ApplyRow};
