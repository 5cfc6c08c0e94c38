#include "learn/validation.h"

#include "base/clock.h"
#include "learn/footprint.h"
#include "learn/holdout.h"
#include "learn/calibration.h"
#include "learn/selection.h"
#include "learn/train.h"

#define MATRIX_HEADROOM 1.2

void
SskValidationSplit(SskValidation *validation, const char *function)
{
	SskDataSet data = SskDataSetMake(&validation->examples, validation->options.seed);
	int32_t *order = SSK_NEW_ZERO(int32_t, data.row_count);
	uint64_t state = SskRandomState(validation->options.seed);
	int32_t first = 0;

	SskRequireLabels(&data, &validation->options, function);

	/*
	 * Shuffles each label's rows, which are together; dealing then runs on from label
	 * to label. In a regression, each run of as many rows as there are folds stands for one.
	 */
	for (int32_t i = 1; i < data.row_count; i++)
	{
		int32_t other;

		if (data.label_count > 0 ? data.rows[i].target != data.rows[first].target
								 : i % validation->fold_count == 0)
			first = i;
		other = first + SskRandomBelow(&state, i - first + 1);
		order[i] = order[other];
		order[other] = i;
	}
	validation->data = data;
	validation->folds = SSK_NEW(int32_t, data.row_count);
	for (int32_t i = 0; i < data.row_count; i++)
		validation->folds[order[i]] = i % validation->fold_count;
	SskFree(order);
}

void
SskValidationWrite(const SskValidation *validation, SskWriter *writer)
{
	SskOptionsWrite(&validation->options, writer);
	SskWriteNumber(writer, validation->fold_count);
	SskWriteNumber(writer, validation->cost_count);
	for (int32_t i = 0; i < validation->cost_count; i++)
		SskWriteDouble(writer, validation->costs[i]);
	SskExamplesWrite(&validation->examples, writer);
}

void
SskValidationRead(SskValidation *validation, SskReader *reader)
{
	*validation = (SskValidation){0};
	validation->options = SskOptionsRead(reader, &validation->examples.arena, SSK_MODEL_FORMAT);
	validation->fold_count = (int32_t) SskReadNumber(reader, INT32_MAX);
	validation->cost_count = SskReadCount(reader, sizeof(double));
	validation->costs = SSK_NEW(double, validation->cost_count);
	for (int32_t i = 0; i < validation->cost_count; i++)
		validation->costs[i] = SskReadDouble(reader);
	while (reader->next < reader->end)
		SskExamplesReadRow(&validation->examples, reader);
	SskValidationSplit(validation, "");
}

bool
SskTrialIsByFold(const SskValidation *validation, const SskSum *kernel)
{
	return SskSumIsAuto(kernel) || SskProblemIsFitted(kernel, &validation->options);
}

/* A matrix is computed in whatever room is left, and slowly if that is little. */
double
SskTrialBytes(const SskValidation *validation, const SskSum *kernel)
{
	SskFootprint footprint = SskTrainingFootprint(kernel, &validation->data, &validation->options);

	return (footprint.solver == SSK_SOLVER_LIBSVM ? MATRIX_HEADROOM : 1) * footprint.solving;
}

typedef struct Trial
{
	const SskValidation *validation;
	SskSum kernel;
	SskOptions options;
	SskProblem problem;
	double shared_seconds;
	SskFoldResult *result;
	SskFoldReceiver receive;
	void *argument;
} Trial;

static void
Record(void *argument, SskRow row, int32_t predicted, const double *scores)
{
	Trial *trial = argument;
	SskFoldResult *result = trial->result;

	result->predictions[result->count].example = row.origin;
	result->predictions[result->count++].value =
		trial->options.task == SSK_REGRESSION ? scores[0] : predicted;
}

static void
TestCosts(Trial *trial, const SskSplit *split, int32_t fold)
{
	SskFoldResult *result = trial->result;

	for (int32_t index = 0; index < trial->validation->cost_count; index++)
	{
		double started = SskClock();
		SskOptions options = trial->options;
		SskSolution solution;

		if (trial->validation->costs[index] != SSK_NO_NUMBER)
			options.cost = trial->validation->costs[index];
		options = SskSettleOptions(&options, &trial->validation->data);
		*result = (SskFoldResult){.fold = fold, .cost_index = index, .cost = options.cost};
		solution = SskSplitSolve(split, &trial->problem, &options);
		if (solution.svm.label_count > 1)
			SskCalibrate(&solution.svm, &trial->problem, &trial->kernel, &split->training,
						 &options);
		SskSplitTest(split, &trial->problem, &solution, Record, trial);
		result->seconds = trial->shared_seconds + SskClock() - started;
		trial->receive(trial->argument, result,
					   sizeof(SskFoldResult) + sizeof(result->predictions[0]) * result->count);
	}
}

void
SskTrialRun(const SskValidation *validation, const SskSum *kernel, int32_t fold,
			SskFoldReceiver receive, void *argument)
{
	const SskDataSet *data = &validation->data;
	int32_t first = fold == SSK_ALL_FOLDS ? 0 : fold;
	int32_t folds = fold == SSK_ALL_FOLDS ? validation->fold_count : 1;
	double started = SskClock();
	SskSplit split = SskSplitMake(data, validation->options.task, validation->folds, first);
	Trial trial = {.validation = validation,
				   .kernel = *kernel,
				   .options = validation->options,
				   .result = SskAlloc(sizeof(SskFoldResult) +
									  sizeof(trial.result->predictions[0]) * data->row_count),
				   .receive = receive,
				   .argument = argument};

	trial.options.probability = false; /* it changes no score */
	if (SskSumIsAuto(kernel))
	{
		trial.options.cost = validation->costs[validation->cost_count / 2];
		trial.kernel = SskSelect(&split.training, &trial.options);
	}

	/* The solver is the one that will train the chosen kernel on all rows. */
	trial.problem = SskProblemMake(SskSolverFor(&trial.kernel, data, &trial.options), &trial.kernel,
								   fold == SSK_ALL_FOLDS ? data : &split.training, &trial.options);
	trial.shared_seconds = (SskClock() - started) / folds;
	for (fold = first; fold < first + folds; fold++)
	{
		if (fold > first)
			split = SskSplitMake(data, validation->options.task, validation->folds, fold);
		TestCosts(&trial, &split, fold);
		SskSplitFree(&split);
	}
	SskProblemFree(&trial.problem);
	SskFree(trial.result);
}
