#include "learn/train.h"

#include <string.h>

#include "base/pilot.h"
#include "kernel/vector.h"
#include "learn/footprint.h"
#include "learn/solver.h"

void
SskRequireClasses(const SskDataSet *data, const char *function)
{
	if (data->label_count < 2)
		SskError(SSK_BAD_PARAMETER, "To learn what one class looks like, use ssk_train_one_class.",
				 "%s needs two or more classes, but all rows have the same label", function);
}

/* With gaps of any length, a large alphabet gives far more features than there is text. */
double
SskMostCollapsedFeatures(const SskKernel *kernel)
{
	return SskKernelLongestPart(kernel).any_gap ? SSK_MOST_CUBED_FEATURES : 4e6;
}

/* The sum of the support vectors' right vectors, each times its coefficient in each function. */
typedef struct Sum
{
	SskVocabulary features;
	double *cells; /* [index in the vector * functions + function] */
	size_t capacity;
} Sum;

static bool
AddSupportVector(Sum *sum, const SskModel *model, int32_t text, SskPrepared *prepared,
				 SskVector *vector)
{
	const SskWeights *coefficients = &model->svm.weights;
	size_t functions = coefficients->function_count;
	int slots = SskKernelSlots(&model->kernel);
	double most_features = SskMostCollapsedFeatures(&model->kernel);
	size_t needed;

	if (SskVectorBound(&model->kernel, model->support[text]) > most_features * slots)
		return false;
	SskPrepare(prepared, model->support[text]);
	SskVectorizeAdding(prepared, SSK_RIGHT, &sum->features, vector);
	needed = functions * sum->features.count * slots;
	if ((double) needed > SSK_MOST_COLLAPSED_CELLS || sum->features.count > most_features)
		return false;
	if (needed >= sum->capacity)
	{
		size_t capacity = needed + needed / 2 + 1;

		SSK_RESIZE(sum->cells, capacity);
		SskZero(sum->cells + sum->capacity, sizeof(double) * (capacity - sum->capacity));
		sum->capacity = capacity;
	}
	for (int32_t i = 0; i < vector->count; i++)
		SskWeightsApply(coefficients, text, vector->values[i],
						sum->cells + vector->indexes[i] * functions);
	return true;
}

/* Replaces support vectors by one weight for each feature, unless there are too many. */
static void
Collapse(SskModel *model)
{
	SskWeights *weights = &model->svm.weights;
	int32_t functions = weights->function_count;
	SskPrepared *prepared = SskPreparedCreate(&model->kernel);
	SskVector vector = {0};
	Sum sum = {0};
	bool fits = true;

	for (int32_t text = 0; text < model->support_count && fits; text++)
	{
		SskCheckInterrupts();
		SskReportProgress("summing support vectors", text, model->support_count);
		if (SskWeightsHasRows(weights, text, 1))
			fits = AddSupportVector(&sum, model, text, prepared, &vector);
	}
	if (fits)
	{
		SskWeightsFree(weights);
		*weights = SskWeightsFromDense(
			sum.cells, sum.features.count * SskKernelSlots(&model->kernel), functions);
		model->features = sum.features;
		model->keeps_support = false;
	}
	else
		SskVocabularyFree(&sum.features);
	SskFree(sum.cells);
	SskVectorFree(&vector);
	SskPreparedFree(prepared);
}

SskModel
SskTrain(const SskExamples *examples, const SskKernel *kernel, const SskOptions *options)
{
	SskDataSet data = SskDataSetMake(examples);
	const char *unicode = SskUnicodeVersion();
	SskTextBuffer buffer = {0};
	SskModel model = {
		.options = *options,
		.solver =
			SskChooseSolver(options, kernel, data.row_count * SskPilotScale(), data.label_count),
		.unicode_version = SskCleanText(unicode, strlen(unicode), SSK_CLEAN_NONE, &buffer),
		.rows = data.row_count,
		.labels = data.labels,
		.label_rows = SskCountLabels(&data)};
	SskProblem problem;

	if (options->task == SSK_CLASSIFICATION)
		SskRequireClasses(&data, "ssk_train");
	SskRequireWeightedLabels(options, &data);
	SskPlanTrainingMemory(model.solver, kernel, &data, options);

	model.kernel = SskKernelFitRows(kernel, &data);
	SskPilotStep(SSK_BY_TEXTS);
	problem = SskProblemMake(model.solver, &model.kernel, &data);
	model.svm = SskSolve(&problem, &data, options);
	SskProblemFree(&problem);

	model.features = problem.vocabulary;
	if (model.solver == SSK_SOLVER_LIBSVM)
	{
		model.keeps_support = true;
		model.support = data.texts;
		model.support_count = data.text_count;
		if (SskKernelHasVectors(kernel))
			Collapse(&model);
	}
	return model;
}
