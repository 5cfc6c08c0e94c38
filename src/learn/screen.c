/*
 * A row beyond the margin has no say in the solution, and most rows of an easy
 * task are. liblinear finds roughly where the margin lies in linear time. libsvm
 * then solves for the rows within or near it, and its solution is checked on all
 * the others. If none of them is within the margin, it meets libsvm's conditions
 * for the whole problem; otherwise those rows join, and libsvm runs again.
 */
#include "learn/screen.h"

/* Rows this near are kept, as the margin will still move a little. */
#define NEAR_MARGIN 1.05

/* Past this, liblinear may need very many iterations. */
#define MOST_COST 32

/* A smaller matrix takes less time than the solver's start. */
#define LEAST_MATRIX_BYTES 4e6

bool
SskScreeningSuits(const SskKernel *kernel, const SskOptions *options, int32_t labels)
{
	/* libsvm fits probabilities to all rows. */
	return labels == 2 && !options->probability && options->cost <= MOST_COST &&
		   kernel->normalized && SskKernelIsLinear(kernel);
}

bool
SskScreeningPays(double vector_bytes, double matrix_bytes)
{
	return matrix_bytes >= LEAST_MATRIX_BYTES &&
		   vector_bytes <= matrix_bytes * (1 - SSK_MOST_SCREENED_SHARE * SSK_MOST_SCREENED_SHARE);
}

/* Keeps the rows near the SVM's margin. Returns whether one within it was missing. */
static bool
KeepNearRows(const SskProblem *vectors, const SskSvm *svm, const SskDataSet *data, bool *kept)
{
	bool was_missing = false;

	for (int32_t i = 0; i < data->row_count; i++)
	{
		double margin;

		if (kept[i])
			continue;
		SskCheckInterrupts();
		SskProblemDecisions(vectors, svm, data->rows[i].text, &margin);
		margin = data->rows[i].target > 0 ? margin : -margin;
		kept[i] = margin < NEAR_MARGIN;
		was_missing |= margin < 1;
	}
	return was_missing;
}

/* The kept rows with their texts, of which `sources` gets the numbers in the whole data set. */
static SskDataSet
Subset(const SskDataSet *data, const bool *kept, int32_t *sources)
{
	SskDataSet subset = {.label_count = data->label_count,
						 .labels = data->labels,
						 .texts = SSK_NEW(SskText, data->text_count),
						 .rows = SSK_NEW(SskRow, data->row_count)};
	int32_t *numbers = SSK_NEW_ZERO(int32_t, data->text_count); /* from 1 */

	for (int32_t i = 0; i < data->row_count; i++)
	{
		SskRow row = data->rows[i];

		if (!kept[i])
			continue;
		if (numbers[row.text] == 0)
		{
			sources[subset.text_count] = row.text;
			subset.texts[subset.text_count] = data->texts[row.text];
			numbers[row.text] = ++subset.text_count;
		}
		row.text = numbers[row.text] - 1;
		subset.rows[subset.row_count++] = row;
	}
	SskFree(numbers);
	return subset;
}

/* libsvm's SVM for the subset, with weights for the vectors' features. */
static SskSvm
SolveSubset(const SskKernel *kernel, const SskOptions *options, const SskProblem *vectors,
			const SskDataSet *subset, const int32_t *sources)
{
	SskProblem matrix = SskProblemMake(SSK_SOLVER_LIBSVM, kernel, subset);
	SskSvm svm = SskSolve(&matrix, subset, options);
	double *weights;

	SskProblemFree(&matrix);
	weights = SSK_NEW_ZERO(double, vectors->input_count);
	for (int32_t text = 0; text < subset->text_count; text++)
	{
		double coefficient = 0;

		SskCheckInterrupts();
		SskWeightsApply(&svm.weights, text, 1, &coefficient);
		SskProblemAddVector(vectors, sources[text], coefficient, weights);
	}
	SskWeightsFree(&svm.weights);
	svm.weights = SskWeightsFromDense(weights, vectors->input_count, 1);
	SskFree(weights);
	return svm;
}

static bool
IsWorthSolving(const SskDataSet *subset, const SskDataSet *data)
{
	return subset->row_count > 0 &&
		   subset->text_count <= SSK_MOST_SCREENED_SHARE * data->text_count &&
		   subset->rows[0].target < subset->rows[subset->row_count - 1].target;
}

bool
SskTrainScreened(SskModel *model, const SskDataSet *data)
{
	SskProblem vectors = SskProblemMake(SSK_SOLVER_LIBLINEAR, &model->kernel, data);
	SskSvm svm = SskSolve(&vectors, data, &model->options);
	bool *kept = SSK_NEW_ZERO(bool, data->row_count);
	int32_t *sources = SSK_NEW(int32_t, data->text_count);
	bool is_solved;

	/* Balanced weights must come from all the rows. */
	double *factors = SskClassWeights(data, &model->options);
	SskClassWeight class_weights[2] = {{data->labels[0], factors[0]},
									   {data->labels[1], factors[1]}};
	SskOptions options = model->options;

	options.class_weights = class_weights;
	options.class_weight_count = 2;

	KeepNearRows(&vectors, &svm, data, kept);
	do
	{
		SskDataSet subset = Subset(data, kept, sources);

		SskSvmFree(&svm);
		is_solved = IsWorthSolving(&subset, data);
		if (is_solved)
			svm = SolveSubset(&model->kernel, &options, &vectors, &subset, sources);
		SskFree(subset.texts);
		SskFree(subset.rows);
	} while (is_solved && KeepNearRows(&vectors, &svm, data, kept));

	SskProblemFree(&vectors);
	if (is_solved)
	{
		model->svm = svm;
		model->features = vectors.vocabulary;
	}
	else
		SskVocabularyFree(&vectors.vocabulary);
	SskFree(factors);
	SskFree(sources);
	SskFree(kept);
	return is_solved;
}
