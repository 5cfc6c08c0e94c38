#include "learn/probability.h"

#include <math.h>

/* As in libsvm, which fitted the sigmoids of format 1. */
#define LEAST_CHANCE 1e-7
#define COUPLING_TOLERANCE 0.005

#define MOST_NEWTON_STEPS 100
#define GRADIENT_TOLERANCE 1e-6
#define SHORTEST_STEP 1e-10

/* Keeps the Hessian invertible when all decision values are equal. */
#define RIDGE 1e-9

static double
Logistic(double x)
{
	return 1 / (1 + exp(-x));
}

double
SskSigmoidValue(SskSigmoid sigmoid, double decision)
{
	double chance = Logistic(sigmoid.slope * decision + sigmoid.shift);

	return fmin(fmax(chance, LEAST_CHANCE), 1 - LEAST_CHANCE);
}

void
SskSoftmax(const double *scores, int32_t count, double sharpness, double *probabilities)
{
	double best = scores[0];
	double sum = 0;

	for (int32_t i = 1; i < count; i++)
		best = SSK_MAX(best, scores[i]);
	for (int32_t i = 0; i < count; i++)
		sum += probabilities[i] = exp(sharpness * (scores[i] - best));
	for (int32_t i = 0; i < count; i++)
		probabilities[i] /= sum;
}

/* The cross-entropy of a sigmoid, with its derivatives in slope and shift. */
typedef struct Loss
{
	double value;
	double gradient[2];
	double hessian[3]; /* slope twice, mixed, shift twice */
} Loss;

static Loss
Measure(SskSigmoid sigmoid, const double *decisions, const double *signs, int32_t count,
		const double targets[2])
{
	Loss loss = {.hessian = {RIDGE, 0, RIDGE}};

	for (int32_t i = 0; i < count; i++)
	{
		double x = sigmoid.slope * decisions[i] + sigmoid.shift;
		double target = targets[signs[i] > 0];
		double chance = Logistic(x);
		double curvature = chance * (1 - chance);

		if (i % 4096 == 0)
			SskCheckInterrupts();
		loss.value += fmax(x, 0) + log1p(exp(-fabs(x))) - target * x;
		loss.gradient[0] += (chance - target) * decisions[i];
		loss.gradient[1] += chance - target;
		loss.hessian[0] += curvature * decisions[i] * decisions[i];
		loss.hessian[1] += curvature * decisions[i];
		loss.hessian[2] += curvature;
	}
	return loss;
}

/*
 * Newton's method, halving any step that does not lower the loss. Platt's
 * targets fall short of 0 and 1, so that separable rows give a finite slope.
 */
SskSigmoid
SskSigmoidFit(const double *decisions, const double *signs, int32_t count)
{
	double positives = 0;
	double targets[2];
	SskSigmoid best = {0, 0};
	Loss loss;

	for (int32_t i = 0; i < count; i++)
		positives += signs[i] > 0;
	targets[0] = 1 / (count - positives + 2);
	targets[1] = (positives + 1) / (positives + 2);
	best.shift = log((positives + 1) / (count - positives + 1));
	loss = Measure(best, decisions, signs, count, targets);

	for (int step = 0; step < MOST_NEWTON_STEPS; step++)
	{
		const double *g = loss.gradient;
		const double *h = loss.hessian;
		double determinant = h[0] * h[2] - h[1] * h[1];
		SskSigmoid move = {(h[1] * g[1] - h[2] * g[0]) / determinant,
						   (h[1] * g[0] - h[0] * g[1]) / determinant};
		double length = 1;

		if (fabs(g[0]) + fabs(g[1]) < GRADIENT_TOLERANCE * count)
			break;
		for (;;)
		{
			SskSigmoid next = {best.slope + length * move.slope, best.shift + length * move.shift};
			Loss next_loss = Measure(next, decisions, signs, count, targets);

			if (next_loss.value < loss.value)
			{
				best = next;
				loss = next_loss;
				break;
			}
			length /= 2;
			if (length < SHORTEST_STEP)
				return best;
		}
	}
	return best;
}

/* The matrix of the quadratic form below, row by row. */
static double *
CouplingMatrix(const double *chances, int32_t count)
{
	double *q = SSK_NEW_ZERO(double, (size_t) count *count);

	for (size_t i = 0; i < (size_t) count; i++)
	{
		SskCheckInterrupts();
		for (size_t j = i + 1; j < (size_t) count; j++, chances++)
		{
			q[i * count + i] += *chances * *chances;
			q[j * count + j] += (1 - *chances) * (1 - *chances);
			q[i * count + j] = q[j * count + i] = -*chances * (1 - *chances);
		}
	}
	return q;
}

static double
Dot(const double *a, const double *b, int32_t count)
{
	double sum = 0;

	for (int32_t i = 0; i < count; i++)
		sum += a[i] * b[i];
	return sum;
}

/*
 * The second method of Wu, Lin and Weng (JMLR 2004). With r(i,j) the chance of
 * i against j, it minimizes p'Qp, the sum of (r(j,i) p(i) - r(i,j) p(j))^2, over
 * p that add up to 1. At the minimum every entry of Qp equals p'Qp; each sweep
 * sets one p(i) after another to meet that, and rescales.
 */
void
SskCouplePairs(const double *chances, int32_t label_count, double *probabilities)
{
	double *p = probabilities;
	double *q;

	if (label_count == 2)
	{
		p[0] = 1 - chances[0];
		p[1] = chances[0];
		return;
	}

	q = CouplingMatrix(chances, label_count);
	for (int32_t i = 0; i < label_count; i++)
		p[i] = 1.0 / label_count;
	for (int32_t sweep = 0; sweep < SSK_MAX(100, label_count); sweep++)
	{
		double objective = 0;
		double lowest = HUGE_VAL;
		double highest = -HUGE_VAL;

		for (int32_t i = 0; i < label_count; i++)
		{
			double entry = Dot(q + (size_t) i * label_count, p, label_count);

			objective += p[i] * entry;
			lowest = fmin(lowest, entry);
			highest = fmax(highest, entry);
		}
		if (fmax(highest - objective, objective - lowest) < COUPLING_TOLERANCE / label_count)
			break;

		for (int32_t i = 0; i < label_count; i++)
		{
			const double *row = q + (size_t) i * label_count;
			double entry = Dot(row, p, label_count);
			double change = (objective - entry) / row[i];
			double scale = 1 / (1 + change);

			SskCheckInterrupts();
			objective = (objective + change * (2 * entry + change * row[i])) * scale * scale;
			p[i] += change;
			for (int32_t j = 0; j < label_count; j++)
				p[j] *= scale;
		}
	}
	SskFree(q);
}
