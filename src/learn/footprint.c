#include "learn/footprint.h"

#include <math.h>

#include "features/idf.h"
#include "kernel/forecast.h"
#include "learn/collapse.h"
#include "learn/liblinear.h"
#include "learn/selection.h"

/* A growing array has up to half as much room again. */
#define SPARE 1.5

/* A feature as it is put in order and stored; and from the census to the lexicon. */
#define ORDER_BYTES 36
#define CENSUS_BYTES 90

/* A weight as the solver sends it, in the model, and in the stored form. */
#define WEIGHT_BYTES (SSK_WEIGHT_BYTES + SPARE * 9)

#define ROW_BYTES 100
#define SAMPLE_BYTES 4e6

/* All terms' forecasts together, and how many characters they clean to. */
static SskForecast
Forecast(const SskSum *kernel, const SskDataSet *data, bool collapses, double *characters,
		 double *rows)
{
	SskSum all = SskSumOverColumns(kernel, data->examples->columns);
	int32_t count = SskTextsWithin(data, fmin(SAMPLE_BYTES, (double) SskMemoryAvailable() / 16));
	double scale = (double) data->text_count / count;
	SskForecast total = {0};

	for (const SskTerm *term = all.terms; term < all.terms + all.count; term++)
	{
		SskArena arena = {0};
		SskText *texts = SskCleanTexts(data, term, count, &arena);
		SskForecast own = SskForecastVectors(
			&term->kernel, texts, count, scale,
			collapses && !term->kernel.idf ? SskMostCollapsedFeatures(&term->kernel) : INFINITY);

		if (term->kernel.weights != NULL)
			own.features += term->kernel.weights->vocabulary.count;
		total.entries += own.entries;
		total.features += own.features;
		total.vocabulary_bytes += own.vocabulary_bytes;
		total.idf_bytes += own.idf_bytes;
		total.working_bytes = fmax(total.working_bytes, own.working_bytes);
		*rows += own.features * SskKernelSlots(&term->kernel);
		for (int32_t text = 0; text < count; text++)
			*characters += scale * (texts[text].length + 6);
		SskFree(texts);
		SskArenaFree(&arena);
	}
	SskFree(all.terms);
	return total;
}

static SskFootprint
FootprintWith(SskSolver solver, const SskSum *kernel, const SskDataSet *data,
			  const SskOptions *options)
{
	double functions = SskSvmShape(options->task, data->label_count,
								   SskChoosePairs(options, solver, data->label_count))
						   .function_count;
	double characters = 0;
	double rows = 0;
	SskForecast all = Forecast(kernel, data, solver == SSK_SOLVER_LIBSVM, &characters, &rows);
	double texts = sizeof(SskChar) * characters;
	double least;
	double model;

	if (solver == SSK_SOLVER_LIBLINEAR)
	{
		double kept =
			options->max_features > 0 ? fmin(all.features, options->max_features) : all.features;
		double solving =
			all.working_bytes + ROW_BYTES * data->row_count + CENSUS_BYTES * kept +
			all.vocabulary_bytes * kept / fmax(all.features, 1) +
			SskSolverBytes(fmin(all.entries, SskMostNodes(options, kept)), data->row_count, kept);

		/* The vectors take a share of whatever there is. */
		return (SskFootprint){
			.solving = solving,
			.enough =
				SPARE * (solving + fmin(kept * functions,
										fmin(SskMostWeights(solver, options), SSK_MOST_WEIGHTS)) *
									   WEIGHT_BYTES)};
	}

	/* libsvm's weights are first those of its rows, and become features' once its matrix is freed.
	 */
	least = SskLibsvmBytes(data);
	model = all.features * ORDER_BYTES + SPARE * texts +
			fmin(rows * functions, kernel->count * SSK_MOST_COLLAPSED_CELLS) * WEIGHT_BYTES;
	return (SskFootprint){
		.least = least,
		.solving = least + texts + all.idf_bytes / SSK_FORECAST_MARGIN,
		.enough = all.working_bytes + 2 * all.idf_bytes + all.vocabulary_bytes + SPARE * texts +
				  fmax(SSK_FORECAST_MARGIN * least +
						   (double) data->row_count * data->label_count * WEIGHT_BYTES,
					   model)};
}

static const char *
Hint(SskSolver solver, const SskSum *kernel, SskLearningTask task)
{
	if (solver == SSK_SOLVER_LIBLINEAR)
		return "Keep fewer features, with the option max_features.";
	if (task == SSK_ONE_CLASS)
		return "One class needs the whole Gram matrix. Train on a sample.";
	if (SskSumIsLinear(kernel))
		return "The solver \"liblinear\" needs no Gram matrix. Use it, or train on a sample.";
	return "This kernel needs the whole Gram matrix. The kernel 'auto' does not, as it uses "
		   "liblinear. Use it, or train on a sample.";
}

SskFootprint
SskTrainingFootprint(const SskSum *kernel, const SskDataSet *data, const SskOptions *options)
{
	SskOptions usual_options = *options;
	SskSum usual = SskSumIsAuto(kernel) ? SskUsualSelection(data, &usual_options) : *kernel;
	SskSolver solver = SskSolverFor(&usual, data, &usual_options);
	SskFootprint footprint = FootprintWith(solver, &usual, data, &usual_options);

	footprint.solver = solver;
	footprint.hint = Hint(solver, &usual, options->task);
	return footprint;
}

void
SskPlanTrainingMemory(const SskSum *kernel, const SskDataSet *data, const SskOptions *options)
{
	SskFootprint footprint = SskTrainingFootprint(kernel, data, options);

	SskPlanMemory(footprint.least, footprint.enough,
				  footprint.solver == SSK_SOLVER_LIBSVM ? "training with libsvm"
														: "training with liblinear",
				  footprint.hint);
}
