#include "learn/train.h"

#include "base/pilot.h"
#include "learn/calibration.h"
#include "learn/collapse.h"
#include "learn/footprint.h"
#include "learn/prune.h"
#include "learn/selection.h"

void
SskRequireLabels(const SskDataSet *data, const SskOptions *options, const char *function)
{
	if (options->task == SSK_CLASSIFICATION && data->label_count < 2)
		SskError(SSK_BAD_PARAMETER, "To learn what one class looks like, use ssk_train_one_class.",
				 "%s needs two or more classes, but all rows have the same label", function);
	if (options->task == SSK_TAGGING && data->label_count == 0)
		SskError(SSK_BAD_PARAMETER, "Give some rows a tag.",
				 "ssk_train_tags found no tag in any row");
	for (int32_t i = 0; i < options->class_weight_count; i++)
	{
		SskText label = options->class_weights[i].label;

		if (SskFindLabel(data->labels, data->label_count, label) == SSK_NOT_FOUND)
			SskError(SSK_BAD_PARAMETER,
					 "Spell each label as its cast to text, or use \"balanced\".",
					 "option \"class_weight\" has the label \"%s\", which no row has",
					 SskForMessage(SskTextToUtf8(label, NULL)));
	}
}

static void
ShareOutWeights(SskProblem *problem, const SskWeights *weights, int32_t max_features)
{
	int32_t first = 0;

	for (int32_t t = 0; t < problem->kernel.count; t++)
	{
		SskModelTerm *term = &problem->terms[t];

		if (term->inputs == SSK_LEXICON)
		{
			SskLexiconSetWeights(&term->lexicon, weights, first);
			first += term->lexicon.count;
			continue;
		}
		term->weights =
			SskWeightsSlice(weights, 0, weights->row_count, SskTermShare(&problem->kernel, t));
		if (SskKernelHasVectors(&term->kernel))
			SskCollapse(term);
	}
	if (problem->solver == SSK_SOLVER_LIBSVM && max_features > 0)
		SskKeepHeaviest(problem->terms, problem->kernel.count, max_features);
}

SskModel
SskTrain(const SskExamples *examples, const SskSum *kernel, const SskOptions *options)
{
	SskDataSet data = SskDataSetMake(examples, options->seed);
	const char *unicode = SskUnicodeVersion();
	SskTextBuffer buffer = {0};
	SskModel model = {.kernel = *kernel,
					  .columns = examples->columns,
					  .options = *options,
					  .unicode_version =
						  SskCleanText(unicode, strlen(unicode), SSK_CLEAN_NONE, &buffer),
					  .rows = data.row_count,
					  .labels = data.labels,
					  .label_rows = SskCountLabels(&data)};
	SskProblem problem;
	SskSolution solution;

	SskRequireLabels(&data, options, "ssk_train");
	SskPlanTrainingMemory(kernel, &data, options);
	if (SskSumIsAuto(kernel))
		model.kernel = SskSelect(&data, &model.options);
	model.options = SskSettleOptions(&model.options, &data);
	options = &model.options;
	model.solver = SskSolverFor(&model.kernel, &data, options);

	SskPilotStep(SSK_BY_TEXTS);
	problem = SskProblemMake(model.solver, &model.kernel, &data, options);
	solution = SskSolve(&problem, &data, options);
	model.svm = solution.svm;
	if (options->min_df > 1)
		SskPrune(&problem, &solution.weights);
	if (SskProblemIsFitted(&model.kernel, options))
		SskProblemFreeInputs(&problem);
	SskCalibrate(&model.svm, &problem, &model.kernel, &data, options);
	SskProblemFreeInputs(&problem);

	ShareOutWeights(&problem, &solution.weights, options->max_features);
	SskWeightsFree(&solution.weights);
	model.term_count = problem.kernel.count;
	model.terms = problem.terms;
	return model;
}
