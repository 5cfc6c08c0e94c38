/*
 * Making vectors is timed on part of the sample. The other steps are charged at
 * fixed rates, in proportion to what the sample says they will have to do.
 */
#include "learn/training_estimate.h"

#include <math.h>

#include "base/clock.h"
#include "gram/gram.h"
#include "kernel/vector.h"
#include "learn/screen.h"
#include "learn/train.h"

/* Vectors are made until they have this many entries, or this share of the rows is done. */
#define MOST_ENTRIES 400000
#define MOST_SHARE 0.03
#define LEAST_TEXTS 16

#define SECONDS_PER_FORK 3e-3
#define SECONDS_PER_ROW 1e-6		 /* reading and sorting it */
#define SECONDS_PER_CHARACTER 4e-9	 /* cleaning and copying it */
#define SECONDS_PER_FRESH_BYTE 7e-10 /* page faults */
#define SECONDS_PER_FEATURE 3e-7	 /* sorting and writing it */
#define SECONDS_PER_WEIGHT 2e-8
#define LIBSVM_SECONDS_PER_CELL 5e-9
#define LIBLINEAR_SECONDS_PER_ENTRY 1.8e-8 /* for each function */

#define BYTES_PER_ROW 100
#define BYTES_PER_NODE 16
#define BYTES_PER_FEATURE 60
#define BYTES_PER_WEIGHT 30

/* How many rows become support vectors is not known before solving. */
#define SUPPORT_SHARE 0.5
#define SCREENED_SHARE 0.3

/* A trial on this share of the rows tells whether the task is easy enough for screening. */
#define TRIAL_SHARE 0.08
#define HELD_OUT_EVERY 3
#define EASY_SEPARATION 1.0

/* For all the rows. */
typedef struct Vectors
{
	double seconds;
	double entries;
	double features;
} Vectors;

/* The vocabulary is taken to keep growing as the same power of the text that it has so far. */
static Vectors
SampleVectors(const SskKernel *kernel, const SskText *texts, int32_t count, double rows,
			  double characters)
{
	SskPrepared *prepared = SskPreparedCreate(kernel);
	SskVocabulary vocabulary = {0};
	SskVector vector = {0};
	int32_t most = (int32_t) fmin(count, fmax(LEAST_TEXTS, MOST_SHARE * rows));
	double *features = SSK_NEW(double, most);
	double *entries = SSK_NEW(double, most);
	double seen = 0;
	double started = SskClock();
	int32_t done = 0;
	double scale;
	double power = 1;
	Vectors all;

	do
	{
		SskPrepare(prepared, texts[done]);
		SskVectorizeAdding(prepared, SSK_LEFT, &vocabulary, &vector);
		seen += texts[done].length + 1;
		features[done] = vocabulary.count + 1;
		entries[done] = (done > 0 ? entries[done - 1] : 1) + vector.count;
		done++;
	} while (done < most && entries[done - 1] < MOST_ENTRIES);

	scale = (characters + rows) / seen;
	if (entries[done - 1] > entries[done / 2])
		power = log(features[done - 1] / features[done / 2]) /
				log(entries[done - 1] / entries[done / 2]);
	all = (Vectors){(SskClock() - started) * scale, entries[done - 1] * scale,
					features[done - 1] * pow(scale, fmin(power, 1))};
	SskFree(entries);
	SskFree(features);
	SskVectorFree(&vector);
	SskVocabularyFree(&vocabulary);
	SskPreparedFree(prepared);
	return all;
}

static SskTrainingCost
LiblinearCost(const SskKernel *kernel, Vectors vectors, double functions)
{
	double bytes =
		BYTES_PER_NODE * vectors.entries + (1 + kernel->idf) * BYTES_PER_FEATURE * vectors.features;

	/* Against the rest, most rows of most functions are soon set aside. */
	return (SskTrainingCost){(1 + kernel->idf) * vectors.seconds + SECONDS_PER_FRESH_BYTE * bytes +
								 LIBLINEAR_SECONDS_PER_ENTRY * vectors.entries *
									 pow(functions, 0.8),
							 bytes};
}

/* The solver goes over the matrix in that many runs. */
static SskTrainingCost
LibsvmCost(const SskKernel *kernel, const SskText *texts, int32_t count, double distinct,
		   double rows, double runs)
{
	double matrix = sizeof(double) * distinct * distinct;
	double available = (double) SskMemoryAvailable();
	SskGramCost gram =
		SskEstimateGram(kernel, texts, count, distinct, fmax(available - matrix, available / 4));

	return (SskTrainingCost){gram.seconds + LIBSVM_SECONDS_PER_CELL * rows * distinct * runs,
							 matrix + gram.bytes};
}

/* How many standard deviations lie between the two labels' mean scores on held-out rows. */
static double
Separation(const SskDataSet *data, const SskKernel *kernel, const SskOptions *options)
{
	SskKernel fitted = SskKernelFitRows(kernel, data);
	SskProblem vectors = SskProblemMake(SSK_SOLVER_LIBLINEAR, &fitted, data);
	SskDataSet training = *data;
	SskSvm svm;
	double moments[2][3] = {{0}}; /* by label: the sums of 1, the score and its square */
	double means[2];
	double variance = 1e-12;

	training.rows = SSK_NEW(SskRow, data->row_count);
	training.row_count = 0;
	for (int32_t i = 0; i < data->row_count; i++)
	{
		if (i % HELD_OUT_EVERY != 0)
			training.rows[training.row_count++] = data->rows[i];
	}
	svm = SskSolve(&vectors, &training, options);
	for (int32_t i = 0; i < data->row_count; i += HELD_OUT_EVERY)
	{
		double score;

		SskProblemDecisions(&vectors, &svm, data->rows[i].text, &score);
		for (int power = 0; power < 3; power++)
			moments[data->rows[i].target > 0][power] += pow(score, power);
	}
	for (int label = 0; label < 2; label++)
	{
		means[label] = moments[label][1] / moments[label][0];
		variance += moments[label][2] / moments[label][0] - means[label] * means[label];
	}
	SskProblemFree(&vectors);
	return (means[1] - means[0]) / sqrt(variance);
}

/* The share of all rows that libsvm will get. */
static double
ScreenedShare(const SskExamples *sample, double rows, const SskKernel *kernel,
			  const SskOptions *options)
{
	SskExamples first = *sample;
	SskDataSet data;
	const int32_t *counts;

	first.count = (int32_t) fmin(sample->count, TRIAL_SHARE * rows);
	data = SskDataSetMake(&first);
	counts = SskCountLabels(&data);

	/* Few rows are near a rare label. */
	if (SSK_MIN(counts[0], counts[1]) < 2 * HELD_OUT_EVERY)
		return SCREENED_SHARE;
	return Separation(&data, kernel, options) >= EASY_SEPARATION ? SCREENED_SHARE : 1;
}

/*
 * Lists the sample's different texts, and returns how many all rows have, by
 * Haas and Stokes's estimator, as in ANALYZE. Training prepares each only once.
 */
static double
DistinctTexts(const SskExamples *sample, double rows, SskText *texts, int32_t *count)
{
	int32_t *copies = SSK_NEW_ZERO(int32_t, sample->count);
	SskVocabulary seen = {0};
	double singles = 0;

	for (int32_t i = 0; i < sample->count; i++)
	{
		int32_t id = SskVocabularyAdd(&seen, sample->rows[i].text);

		texts[id] = sample->rows[i].text;
		singles += copies[id] == 0 ? 1 : -(copies[id] == 1);
		copies[id]++;
	}
	*count = seen.count;
	SskVocabularyFree(&seen);
	SskFree(copies);
	return (double) sample->count * *count /
		   (sample->count - singles + singles * sample->count / rows);
}

SskTrainingCost
SskEstimateTraining(const SskExamples *sample, double rows, const SskKernel *kernel,
					const SskOptions *options)
{
	int32_t labels = sample->labels.count;
	SskSolver solver = SskChooseSolver(options, kernel, rows, labels);
	SskSvm shape = SskSvmShape(labels, SskChoosePairs(options, solver, labels));
	double functions = shape.weights.function_count;
	SskText *texts = SSK_NEW(SskText, sample->count);
	int32_t count;
	double distinct = DistinctTexts(sample, rows, texts, &count);
	double characters = 0;
	bool has_vectors = SskKernelHasVectors(kernel);
	Vectors vectors = {0};
	SskTrainingCost cost;
	double weights;

	for (int32_t i = 0; i < count; i++)
	{
		characters += texts[i].length * rows / count;
		has_vectors =
			has_vectors && SskVectorBound(kernel, texts[i]) <= SskMostCollapsedFeatures(kernel);
	}
	if (has_vectors)
		vectors = SampleVectors(kernel, texts, count, distinct, characters * distinct / rows);

	if (solver == SSK_SOLVER_LIBLINEAR)
		cost = LiblinearCost(kernel, vectors, functions);
	else
	{
		SskTrainingCost screening = {0};
		double share = 1;

		if (SskScreeningSuits(kernel, options, labels) &&
			SskScreeningPays(BYTES_PER_NODE * vectors.entries,
							 sizeof(double) * distinct * distinct))
		{
			screening = LiblinearCost(kernel, vectors, 1);
			share = ScreenedShare(sample, rows, kernel, options);
		}
		cost = LibsvmCost(kernel, texts, count, share * distinct, share * rows,
						  shape.by_pairs ? 1 : functions);
		cost.seconds += screening.seconds + (share < 1 ? 0 : SUPPORT_SHARE * vectors.seconds);
		cost.bytes += share < 1 ? screening.bytes : 0;
	}

	/* A feature has a weight only in the functions whose support vectors have it. */
	weights = fmin(vectors.features * functions, SUPPORT_SHARE * vectors.entries * sqrt(functions));
	if (solver == SSK_SOLVER_LIBSVM)
	{
		weights = fmin(weights, SSK_MOST_COLLAPSED_CELLS);
		cost.bytes = fmax(cost.bytes, BYTES_PER_WEIGHT * weights);
	}
	else
		cost.bytes += BYTES_PER_WEIGHT * weights;
	cost.seconds += SECONDS_PER_FORK + SECONDS_PER_ROW * rows + SECONDS_PER_CHARACTER * characters +
					SECONDS_PER_FEATURE * fmin(vectors.features, weights) +
					SECONDS_PER_WEIGHT * weights;
	cost.bytes += BYTES_PER_ROW * rows + sizeof(SskChar) * characters;
	SskFree(texts);
	return cost;
}
