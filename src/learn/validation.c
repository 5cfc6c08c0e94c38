#include "learn/validation.h"

#include "base/clock.h"
#include "learn/footprint.h"
#include "learn/solver.h"
#include "learn/train.h"

#define MATRIX_HEADROOM 1.2

/* A fold's training rows, with only the labels that they have. */
typedef struct Split
{
	SskDataSet training;
	int32_t *full_labels; /* by its label: the label in the whole data set */
} Split;

int32_t *
SskValidationSplit(SskValidation *validation)
{
	SskDataSet data = SskDataSetMake(&validation->examples);
	int32_t *labels = SSK_NEW(int32_t, data.row_count);
	uint64_t draws = (uint64_t) validation->options.seed << 32;
	int32_t first = 0;

	SskRequireClasses(&data, "ssk_cross_validate");
	SskRequireWeightedLabels(&validation->options, &data);

	/* Shuffles each label's rows, which are together; dealing then runs on from label to label. */
	for (int32_t i = 1; i < data.row_count; i++)
	{
		SskRow row = data.rows[i];
		int32_t other;

		if (row.target != data.rows[first].target)
			first = i;
		other = first + (int32_t) ((SskKeyMix(++draws) >> 32) * (i - first + 1) >> 32);
		data.rows[i] = data.rows[other];
		data.rows[other] = row;
	}
	validation->folds = SSK_NEW(int32_t, data.row_count);
	for (int32_t i = 0; i < data.row_count; i++)
	{
		validation->folds[data.rows[i].origin] = i % validation->fold_count;
		labels[data.rows[i].origin] = (int32_t) data.rows[i].target;
	}
	SskFree(data.rows);
	SskFree(data.texts);
	return labels;
}

void
SskValidationWrite(const SskValidation *validation, SskWriter *writer)
{
	SskExamplesWrite(&validation->examples, writer);
	SskOptionsWrite(&validation->options, writer);
	SskWriteNumber(writer, validation->fold_count);
	for (int32_t i = 0; i < validation->examples.count; i++)
		SskWriteNumber(writer, validation->folds[i]);
	SskWriteNumber(writer, validation->cost_count);
	for (int32_t i = 0; i < validation->cost_count; i++)
		SskWriteDouble(writer, validation->costs[i]);
}

void
SskValidationRead(SskValidation *validation, SskReader *reader)
{
	*validation = (SskValidation){0};
	SskExamplesRead(&validation->examples, reader);
	validation->options = SskOptionsRead(reader, &validation->examples.arena);
	validation->fold_count = (int32_t) SskReadNumber(reader, INT32_MAX);
	validation->folds = SSK_NEW(int32_t, validation->examples.count);
	for (int32_t i = 0; i < validation->examples.count; i++)
		validation->folds[i] = (int32_t) SskReadNumber(reader, INT32_MAX);
	validation->cost_count = SskReadCount(reader, sizeof(double));
	validation->costs = SSK_NEW(double, validation->cost_count);
	for (int32_t i = 0; i < validation->cost_count; i++)
		validation->costs[i] = SskReadDouble(reader);
}

SskTrial
SskTrialMake(const SskValidation *validation, const SskKernel *kernel)
{
	const SskExamples *given = &validation->examples;
	SskExamples cleaned = {.labels = given->labels};
	SskTextBuffer buffer = {0};
	SskTrial trial = {.validation = validation, .kernel = kernel};

	for (int32_t i = 0; i < given->count; i++)
	{
		size_t size;
		char *utf8 = SskTextToUtf8(given->rows[i].text, &size);

		SskCheckInterrupts();
		SskExamplesAdd(&cleaned, SskCleanText(utf8, size, kernel->clean, &buffer),
					   given->rows[i].target);
		SskFree(utf8);
	}
	trial.data = SskDataSetMake(&cleaned);

	/* The solver that will train the chosen kernel on all rows. */
	trial.solver = SskChooseSolver(&validation->options, kernel, given->count, given->labels.count);
	SskFree(cleaned.rows);
	SskFree(buffer.chars);
	return trial;
}

/* A matrix is computed in whatever room is left, and slowly if that is little. */
double
SskTrialBytes(const SskTrial *trial)
{
	return (trial->solver == SSK_SOLVER_LIBSVM ? MATRIX_HEADROOM : 1) *
		   SskTrainingFootprint(trial->solver, trial->kernel, &trial->data,
								&trial->validation->options)
			   .solving;
}

static Split
SplitMake(const SskTrial *trial, int32_t fold)
{
	const SskDataSet *data = &trial->data;
	Split split = {.training = {.texts = data->texts,
								.text_count = data->text_count,
								.labels = SSK_NEW(SskText, data->label_count),
								.rows = SSK_NEW(SskRow, data->row_count)},
				   .full_labels = SSK_NEW(int32_t, data->label_count)};
	SskDataSet *training = &split.training;
	int32_t last = -1;

	for (int32_t i = 0; i < data->row_count; i++)
	{
		SskRow row = data->rows[i];

		if (trial->validation->folds[row.origin] == fold)
			continue;
		if ((int32_t) row.target != last)
		{
			last = (int32_t) row.target;
			split.full_labels[training->label_count] = last;
			training->labels[training->label_count++] = data->labels[last];
		}
		row.target = training->label_count - 1;
		training->rows[training->row_count++] = row;
	}
	return split;
}

static void
SplitFree(Split *split)
{
	SskFree(split->training.labels);
	SskFree(split->training.rows);
	SskFree(split->full_labels);
}

/* Fills in the predictions for the result's fold and cost. */
static void
Test(const SskTrial *trial, const SskProblem *problem, const Split *split, SskFoldResult *result)
{
	SskOptions options = trial->validation->options;
	bool has_choice = split->training.label_count > 1;
	SskSvm svm = {0};
	double *decisions;
	int32_t *votes = SSK_NEW(int32_t, split->training.label_count);

	options.cost = trial->validation->costs[result->cost];
	options.probability = false; /* it changes no prediction */
	if (has_choice)
		svm = SskSolve(problem, &split->training, &options);
	decisions = SSK_NEW(double, svm.weights.function_count);

	result->count = 0;
	for (int32_t i = 0; i < trial->data.row_count; i++)
	{
		SskRow row = trial->data.rows[i];
		int32_t label = 0;

		if (trial->validation->folds[row.origin] != result->fold)
			continue;
		SskCheckInterrupts();
		if (has_choice)
		{
			SskProblemDecisions(problem, &svm, row.text, decisions);
			label = SskDecide(&svm, decisions, votes);
		}
		result->predictions[result->count].example = row.origin;
		result->predictions[result->count++].label = split->full_labels[label];
	}
	SskSvmFree(&svm);
	SskFree(decisions);
	SskFree(votes);
}

void
SskTrialRun(const SskTrial *trial, int32_t fold, SskFoldReceiver receive, void *argument)
{
	const SskValidation *validation = trial->validation;
	int32_t first = fold == SSK_ALL_FOLDS ? 0 : fold;
	int32_t folds = fold == SSK_ALL_FOLDS ? validation->fold_count : 1;
	SskFoldResult *result = SskAllocZero(sizeof(SskFoldResult) +
										 sizeof(result->predictions[0]) * trial->data.row_count);
	double started = SskClock();
	Split split = SplitMake(trial, first);
	SskKernel kernel = SskKernelFitRows(trial->kernel, &split.training);
	SskProblem problem = SskProblemMake(trial->solver, &kernel, &trial->data);
	double shared_seconds = (SskClock() - started) / folds;

	for (result->fold = first; result->fold < first + folds; result->fold++)
	{
		if (result->fold > first)
			split = SplitMake(trial, result->fold);
		for (result->cost = 0; result->cost < validation->cost_count; result->cost++)
		{
			started = SskClock();
			Test(trial, &problem, &split, result);
			result->seconds = shared_seconds + SskClock() - started;
			receive(argument, result,
					sizeof(SskFoldResult) + sizeof(result->predictions[0]) * result->count);
		}
		SplitFree(&split);
	}
	SskProblemFree(&problem);
	SskVocabularyFree(&problem.vocabulary);
	SskFree(result);
}
