#include "learn/holdout.h"

#include <math.h>

typedef struct Test
{
	const SskSplit *split;
	const SskSvm *svm;
	int32_t *votes;
	double *own_scores;
	double *scores;
	SskScoreReceiver receive;
	void *argument;
} Test;

int32_t *
SskDealFolds(const SskDataSet *data, int32_t count)
{
	int32_t *folds = SSK_NEW(int32_t, data->row_count);
	int32_t *by_text = SSK_NEW_ZERO(int32_t, data->text_count);
	int32_t dealt = 0;

	for (int32_t i = 0; i < data->row_count; i++)
	{
		int32_t *fold = &by_text[data->rows[i].text];

		if (*fold == 0)
			*fold = 1 + dealt++ % count;
		folds[i] = *fold - 1;
	}
	SskFree(by_text);
	return folds;
}

static void
DropMissingLabels(SskSplit *split)
{
	SskDataSet *training = &split->training;
	int32_t count = 0;

	for (SskRow *row = training->rows; row < training->rows + training->row_count; row++)
	{
		int32_t label = (int32_t) row->target;

		if (count == 0 || label != split->full_labels[count - 1])
		{
			training->labels[count] = training->labels[label];
			split->full_labels[count++] = label;
		}
		row->target = count - 1;
	}
	training->label_count = training->set_count = count;
}

SskSplit
SskSplitMake(const SskDataSet *data, SskLearningTask task, const int32_t *folds, int32_t fold)
{
	SskSplit split = {*data, SSK_NEW_ZERO(int32_t, data->label_count + 1), *data};

	split.training.rows = SSK_NEW(SskRow, data->row_count);
	split.test.rows = SSK_NEW(SskRow, data->row_count);
	split.training.row_count = split.test.row_count = 0;
	for (int32_t i = 0; i < data->row_count; i++)
	{
		SskDataSet *side = folds[i] == fold ? &split.test : &split.training;

		side->rows[side->row_count++] = data->rows[i];
	}
	split.training.labels = SSK_NEW(SskText, data->label_count);
	for (int32_t label = 0; label < data->label_count; label++)
	{
		split.training.labels[label] = data->labels[label];
		split.full_labels[label] = label;
	}
	if (task == SSK_CLASSIFICATION)
		DropMissingLabels(&split);
	return split;
}

void
SskSplitFree(SskSplit *split)
{
	SskFree(split->training.labels);
	SskFree(split->training.rows);
	SskFree(split->test.rows);
	SskFree(split->full_labels);
}

static void
PassOn(void *argument, int32_t row, const double *decisions)
{
	const Test *test = argument;
	const int32_t *full_labels = test->split->full_labels;
	int32_t predicted = SskDecide(test->svm, decisions, test->votes);

	SskLabelScores(test->svm, decisions, predicted, test->own_scores);
	for (int32_t label = 0; label < SSK_MAX(test->svm->label_count, 1); label++)
		test->scores[full_labels[label]] = test->own_scores[label];
	test->receive(test->argument, test->split->test.rows[row], full_labels[predicted],
				  test->scores);
}

SskSolution
SskSplitSolve(const SskSplit *split, SskProblem *problem, const SskOptions *options)
{
	SskSolution constant = {.svm = SskSvmShape(options->task, 1, false)};

	if (options->task != SSK_CLASSIFICATION || split->training.label_count > 1)
		return SskSolve(problem, &split->training, options);
	constant.svm.intercepts = SSK_NEW_ZERO(double, 1);
	constant.weights = SskWeightsFromEntries(NULL, 0, problem->input_count, 1);
	return constant;
}

void
SskSplitTest(const SskSplit *split, const SskProblem *problem, SskSolution *solution,
			 SskScoreReceiver receive, void *argument)
{
	int32_t labels = SSK_MAX(split->test.label_count, 1);
	Test test = {split,
				 &solution->svm,
				 SSK_NEW(int32_t, labels),
				 SSK_NEW(double, labels),
				 SSK_NEW(double, labels),
				 receive,
				 argument};

	for (int32_t label = 0; label < labels; label++)
		test.scores[label] = -HUGE_VAL;
	SskProblemTest(problem, solution, &split->test, PassOn, &test);
	SskSolutionFree(solution);
	SskFree(test.votes);
	SskFree(test.own_scores);
	SskFree(test.scores);
}
