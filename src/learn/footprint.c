#include "learn/footprint.h"

#include <math.h>

#include "kernel/forecast.h"
#include "features/idf.h"
#include "kernel/vector.h"
#include "learn/solver.h"
#include "learn/train.h"

/* A growing array has up to half as much room again. */
#define SPARE 1.5

/* A feature as it is put in order and stored. */
#define ORDER_BYTES 36

/* A weight as the solver sends it, in the model, and in the stored form. */
#define WEIGHT_BYTES (SPARE * sizeof(SskWeightEntry) + 12 + SPARE * 9)

SskFootprint
SskTrainingFootprint(SskSolver solver, const SskKernel *kernel, const SskDataSet *data,
					 const SskOptions *options)
{
	bool is_libsvm = solver == SSK_SOLVER_LIBSVM;
	double functions =
		SskSvmShape(data->label_count, SskChoosePairs(options, solver, data->label_count))
			.weights.function_count;
	SskForecast vectors =
		SskForecastVectors(kernel, data->texts, data->text_count,
						   is_libsvm && !kernel->idf ? SskMostCollapsedFeatures(kernel) : INFINITY);
	double weights = fmin(vectors.features * SskKernelSlots(kernel) * functions,
						  is_libsvm ? SSK_MOST_COLLAPSED_CELLS : SSK_MOST_WEIGHTS);
	double problem = SskProblemBytes(solver, data, vectors.entries, vectors.features);

	/* libsvm's weights are first those of its rows, and become features' once its matrix is freed.
	 */
	double answers = is_libsvm ? (double) data->row_count * data->label_count : weights;
	double model = vectors.features * ORDER_BYTES + weights * WEIGHT_BYTES;

	if (kernel->weights != NULL)
		model += (double) kernel->weights->vocabulary.count * ORDER_BYTES;
	for (int32_t text = 0; text < data->text_count; text++)
		model += SPARE * sizeof(SskChar) * data->texts[text].length;
	return (SskFootprint){
		.least = SskProblemBytes(solver, data, vectors.entries, 0),
		.solving = problem + (vectors.idf_bytes + (is_libsvm ? 0 : vectors.vocabulary_bytes)) /
								 SSK_FORECAST_MARGIN,
		.enough = vectors.working_bytes + vectors.idf_bytes + vectors.vocabulary_bytes +
				  fmax(SSK_FORECAST_MARGIN * problem + answers * WEIGHT_BYTES, model)};
}

void
SskPlanTrainingMemory(SskSolver solver, const SskKernel *kernel, const SskDataSet *data,
					  const SskOptions *options)
{
	SskFootprint footprint = SskTrainingFootprint(solver, kernel, data, options);
	const char *hint;

	if (solver == SSK_SOLVER_LIBLINEAR)
		hint = "Use a kernel with fewer features, such as ngram or span with a smaller gap, "
			   "or train on a sample.";
	else if (options->task == SSK_ONE_CLASS)
		hint = "One class needs the whole Gram matrix. Train on a sample.";
	else if (SskKernelIsLinear(kernel))
		hint = "The solver \"liblinear\" needs no Gram matrix. Use it, or train on a sample.";
	else
		hint = "This kernel needs the whole Gram matrix. The kernel 'span' does not, as it can use "
			   "liblinear. Use it, or train on a sample.";
	SskPlanMemory(footprint.least, footprint.enough,
				  solver == SSK_SOLVER_LIBSVM ? "training with libsvm" : "training with liblinear",
				  hint);
}
