/*
 * Probabilities are a softmax of the scores with one fitted factor (temperature
 * scaling), so the label with the highest score is always the most probable.
 */
#include "learn/calibration.h"

#include <math.h>

#include "base/sort.h"
#include "learn/holdout.h"

/* Folds are held out until there are this many rows, and this many of each label under "balanced".
 */
#define FOLDS 5
#define ENOUGH_ROWS 2000
#define ENOUGH_LABEL_ROWS 50

#define MOST_TEXTS 100000
#define MOST_SCORES 1e6

/* A few rows move the sharpness only a little from this. */
#define USUAL_SHARPNESS 2
#define PRIOR_STRENGTH 0.5
#define LEAST_SHARPNESS 0.05
#define MOST_SHARPNESS 100

/* Sharper than this, a shift can end so near a label's scores that the whole model falls past it.
 */
#define MOST_SHIFTING_SHARPNESS 4
#define MOST_SHIFT 2
#define MOST_ROUNDS 200
#define MOST_WORK 3e7

/* The threshold for tags stays at 0 without this many among the held-out rows. */
#define LEAST_TAGS 20

typedef struct HeldOut
{
	const SskDataSet *data;
	bool has_tags;
	int32_t labels;
	int32_t count;
	int32_t capacity;
	SskRow *rows;
	double *scores; /* [row * labels + label] */
	int32_t *label_rows;
	double *class_weights;
} HeldOut;

static void
Keep(void *argument, SskRow row, int32_t predicted, const double *scores)
{
	HeldOut *held = argument;

	if (held->count == held->capacity)
		return;

	/* A row whose label the fold lacked, or was alone in having, tells nothing. */
	if (!held->has_tags)
	{
		int32_t known = 0;

		for (int32_t label = 0; label < held->labels; label++)
			known += isfinite(scores[label]);
		if (known < 2 || !isfinite(scores[(int32_t) row.target]))
			return;
		held->label_rows[(int32_t) row.target]++;
	}
	memcpy(held->scores + (size_t) held->count * held->labels, scores,
		   sizeof(double) * held->labels);
	held->rows[held->count++] = row;
}

static bool
HasEnough(const HeldOut *held, const SskOptions *options)
{
	if (held->count == held->capacity)
		return true;
	for (int32_t label = 0; label < held->labels && options->balanced && !held->has_tags; label++)
		if (held->label_rows[label] < ENOUGH_LABEL_ROWS)
			return false;
	return held->count >= ENOUGH_ROWS;
}

static HeldOut
HoldOut(SskProblem *whole, const SskSum *kernel, const SskDataSet *data, const SskOptions *options)
{
	bool refits = SskProblemIsFitted(kernel, options);
	SskDataSet sample = SskDataSetSample(data, refits ? MOST_TEXTS : data->text_count);
	int32_t *folds = SskDealFolds(&sample, FOLDS);
	HeldOut held = {.data = data,
					.has_tags = options->task == SSK_TAGGING,
					.labels = data->label_count,
					.capacity = (int32_t) fmin(sample.row_count, MOST_SCORES / data->label_count),
					.class_weights = SskClassWeights(data, options)};

	held.rows = SSK_NEW(SskRow, held.capacity);
	held.scores = SSK_NEW(double, (size_t) held.capacity *held.labels);
	held.label_rows = SSK_NEW_ZERO(int32_t, held.labels);
	for (int32_t fold = 0; fold < FOLDS && !HasEnough(&held, options); fold++)
	{
		SskSplit split = SskSplitMake(&sample, options->task, folds, fold);

		if (split.training.row_count > 0 && split.test.row_count > 0)
		{
			SskProblem own = {0};
			SskProblem *problem = refits ? &own : whole;
			SskSolution solution;

			if (refits)
				own = SskProblemMake(whole->solver, kernel, &split.training, options);
			solution = SskSplitSolve(&split, problem, options);
			SskSplitTest(&split, problem, &solution, Keep, &held);
			if (refits)
				SskProblemFree(&own);
		}
		SskSplitFree(&split);
	}
	SskFree(folds);
	SskFree(sample.rows);
	return held;
}

/* The derivatives of the held-out rows' cross-entropy. */
typedef struct Slopes
{
	double gradient; /* in the sharpness */
	double curvature;
	double *wanted; /* by label: its weight among the targets, and among the probabilities */
	double *given;
} Slopes;

/* The prior on the sharpness gives it a limit even if the rows are separable. */
static void
Measure(const HeldOut *held, double sharpness, const double *shifts, Slopes *slopes)
{
	int32_t labels = held->labels;
	double *scores = SSK_NEW(double, 2 * labels);
	double *chances = scores + labels;

	slopes->gradient = PRIOR_STRENGTH * (1 - USUAL_SHARPNESS / sharpness);
	slopes->curvature = PRIOR_STRENGTH * USUAL_SHARPNESS / (sharpness * sharpness);
	for (int32_t label = 0; label < labels; label++)
		slopes->wanted[label] = slopes->given[label] = 1e-3;
	for (int32_t i = 0; i < held->count; i++)
	{
		int32_t own = (int32_t) held->rows[i].target;
		double weight = held->class_weights[own];
		double mean = 0;
		double square = 0;

		SskCheckInterrupts();
		for (int32_t label = 0; label < labels; label++)
			scores[label] = held->scores[(size_t) i * labels + label] + shifts[label];
		SskSoftmax(scores, labels, sharpness, chances);
		for (int32_t label = 0; label < labels; label++)
			if (chances[label] > 0)
			{
				mean += chances[label] * scores[label];
				square += chances[label] * scores[label] * scores[label];
				slopes->given[label] += weight * chances[label];
			}
		slopes->wanted[own] += weight;
		slopes->gradient += weight * (mean - scores[own]);
		slopes->curvature += weight * fmax(square - mean * mean, 0);
	}
	SskFree(scores);
}

/* Newton's steps for the sharpness, and iterative scaling for the shifts. Returns the sharpness. */
static double
FitSoftmax(const HeldOut *held, double *shifts, bool moves)
{
	Slopes slopes = {.wanted = SSK_NEW(double, held->labels),
					 .given = SSK_NEW(double, held->labels)};
	double rounds = fmin(MOST_ROUNDS, MOST_WORK / (1.0 + (double) held->count * held->labels));
	double most = moves ? MOST_SHIFTING_SHARPNESS : MOST_SHARPNESS;
	double sharpness = USUAL_SHARPNESS;
	double change = 1;

	for (int round = 0; round < rounds && change > 1e-4; round++)
	{
		double step;

		Measure(held, sharpness, shifts, &slopes);
		step = fmax(fmin(-slopes.gradient / slopes.curvature, sharpness), -sharpness / 2);
		step = fmax(fmin(sharpness + step, most), LEAST_SHARPNESS) - sharpness;
		sharpness += moves ? step / 2 : step;
		change = fabs(step);
		for (int32_t label = 0; label < held->labels && moves; label++)
		{
			if (held->label_rows[label] == 0)
				continue;
			step = log(slopes.wanted[label] / slopes.given[label]) / fmax(sharpness, 1);
			shifts[label] = fmax(fmin(shifts[label] + step, MOST_SHIFT), -MOST_SHIFT);
			change = fmax(change, fabs(step));
		}
	}
	SskFree(slopes.wanted);
	SskFree(slopes.given);
	return sharpness;
}

static void
CalibrateLabels(SskSvm *svm, const HeldOut *held, const SskOptions *options)
{
	double *shifts = SSK_NEW_ZERO(double, held->labels);
	SskRivals *rivals = SskSvmRivals(svm);

	if (options->balanced)
		FitSoftmax(held, shifts, true);

	/* By pairs, a change of the intercept moves the scores of both labels. */
	for (int32_t function = 0; function < svm->function_count; function++)
	{
		SskRivals own = rivals[function];

		svm->intercepts[function] += own.opposed < 0
										 ? shifts[own.favoured]
										 : (shifts[own.favoured] - shifts[own.opposed]) / 2;
	}
	if (options->probability)
		svm->sharpness = FitSoftmax(held, shifts, false);
	SskFree(rivals);
	SskFree(shifts);
}

/* Halfway between two scores, and within the margins. */
static double
BestThreshold(const double *scores, const double *signs, int32_t count)
{
	int32_t *order = SSK_NEW(int32_t, count);
	int32_t candidates = 0;
	double tags = 0;
	double found = 0;
	double best_f1 = 0;
	double best = 0;

	for (int32_t i = 0; i < count; i++)
	{
		tags += signs[i] > 0;
		order[candidates] = i;
		candidates += scores[i] > -1;
	}
	SskSortFalling(order, candidates, scores);
	for (int32_t i = 0; i < candidates && tags >= LEAST_TAGS; i++)
	{
		double next = i + 1 < candidates ? scores[order[i + 1]] : -1;
		double f1 = 2 * (found += signs[order[i]] > 0) / (tags + i + 1);

		if (f1 > best_f1 && next < scores[order[i]] && next < 1)
		{
			best_f1 = f1;
			best = (fmin(scores[order[i]], 1) + next) / 2;
		}
	}
	SskFree(order);
	return best;
}

/* All tags share one threshold and one sigmoid, so that rare ones need few rows. */
static void
CalibrateTags(SskSvm *svm, const HeldOut *held, const SskOptions *options)
{
	int32_t count = held->count * held->labels;
	double *signs = SSK_NEW(double, count);
	double threshold;
	SskSigmoid sigmoid;

	for (int32_t i = 0; i < count; i++)
		signs[i] =
			SskRowHasLabel(held->data, held->rows[i / held->labels], i % held->labels) ? 1 : -1;
	threshold = options->class_weight_count > 0 ? 0 : BestThreshold(held->scores, signs, count);
	for (int32_t function = 0; function < svm->function_count; function++)
		svm->intercepts[function] -= threshold;
	if (options->probability)
	{
		sigmoid = SskSigmoidFit(held->scores, signs, count);
		if (sigmoid.slope < LEAST_SHARPNESS)
			sigmoid = (SskSigmoid){USUAL_SHARPNESS, 0};
		sigmoid.shift += sigmoid.slope * threshold;
		svm->sigmoids = SSK_NEW(SskSigmoid, svm->function_count);
		for (int32_t function = 0; function < svm->function_count; function++)
			svm->sigmoids[function] = sigmoid;
	}
	SskFree(signs);
}

void
SskCalibrate(SskSvm *svm, SskProblem *problem, const SskSum *kernel, const SskDataSet *data,
			 const SskOptions *options)
{
	HeldOut held;

	if (!options->probability && !options->balanced && !svm->has_tags)
		return;
	held = HoldOut(problem, kernel, data, options);
	if (svm->has_tags)
		CalibrateTags(svm, &held, options);
	else
		CalibrateLabels(svm, &held, options);
	SskFree(held.rows);
	SskFree(held.scores);
	SskFree(held.label_rows);
	SskFree(held.class_weights);
}
