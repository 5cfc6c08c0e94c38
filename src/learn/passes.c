/*
 * Block minimization (Yu, Hsieh, Chang and Lin, KDD 2010), on the rows near the
 * margin only. A pass goes through the store and gathers the rows that have a
 * coefficient or need one. Whenever a block of them is full, their share of the
 * weights is taken out and liblinear fits it again, with the rest held fixed.
 *
 * That needs a margin of each row's own, which liblinear's classifiers lack. But
 * its regression has targets: with an epsilon of FAR, the target FAR + m costs
 * what the hinge at m does. A row's class weight becomes its scale. And since
 * liblinear keeps the coefficients to itself, each row gets a tiny feature of its
 * own, whose weight tells.
 *
 * The weights always lean towards the last block, and would take many passes to
 * settle. Their mean over a pass is as good after two or three.
 */
#include <math.h>
#include <stdlib.h>

#include "learn/dot.h"
#include "learn/liblinear.h"

#define FAR 1e4
#define TELLTALE 0x1p-30

#define MOST_PASSES 30

/* The mean error in the rows' conditions for an optimum at which to stop. */
#define TOLERANCE 0.3

/* liblinear's, for one block. Among many, each matters less. */
#define BLOCK_TOLERANCE 0.15
#define MANY_BLOCKS 8

/*
 * Against many others, a label starts with a sample of their rows. Later passes
 * add those that fall short by more than a limit, which falls each time.
 */
#define OTHERS_FOR_EACH 3
#define LEAST_OTHERS 300
#define FIRST_SHORTFALL 0.5
#define SHORTFALL_STEP 4
#define LEAST_SHORTFALL 0.15

typedef struct Passes
{
	const SskJob *job;
	int32_t function;
	SskStoreCursor *cursor;
	int32_t width;
	double *weights;
	double *totals;		  /* of the weights after each block of this pass */
	float *applied;		  /* by input: its weight times its factor */
	double *coefficients; /* by row of job->order, as all rows here */

	struct problem block;
	int32_t *members;
	struct feature_node *nodes;
	size_t used;

	/* Of the pass at hand. */
	int blocks;
	int32_t admitted;
	int32_t gathered;
	double error;
} Passes;

static int
SignOf(const Passes *passes, int32_t row)
{
	const SskJob *job = passes->job;

	return job->options.task == SSK_REGRESSION
			   ? 1
			   : SskRowSign(job, job->order[row], job->rivals[passes->function]);
}

static double
ScaleOf(const Passes *passes, int sign)
{
	const SskJob *job = passes->job;
	double weight = job->options.task == SSK_REGRESSION
						? 1
						: SskSignWeight(job, job->rivals[passes->function], sign);

	return job->options.squared_loss == SSK_YES ? sqrt(weight) : weight;
}

/* What the weights should give for the row: at least, at most or, in regression, about. */
static double
GoalOf(const Passes *passes, int32_t row)
{
	const SskJob *job = passes->job;
	const double *starts = job->problem->starts;
	double start =
		starts != NULL
			? starts[(size_t) job->order[row].origin * job->shape.function_count + passes->function]
			: 0;

	if (job->options.task == SSK_REGRESSION)
		return (job->order[row].target - job->center - start) / job->spread;
	return SignOf(passes, row) - start;
}

static void
TakeOut(Passes *passes)
{
	for (int32_t k = 0; k < passes->block.l; k++)
	{
		double coefficient = passes->coefficients[passes->members[k]];

		for (const struct feature_node *node = passes->block.x[k];
			 coefficient != 0 && node[1].index != SSK_END_INDEX; node++)
			passes->weights[node->index - 1] -= coefficient * node->value;
	}
}

static void
SetTargets(Passes *passes, bool is_alone)
{
	bool is_regression = passes->job->options.task == SSK_REGRESSION;

	for (int32_t k = 0; k < passes->block.l; k++)
	{
		int sign = SignOf(passes, passes->members[k]);
		double target = ScaleOf(passes, sign) * GoalOf(passes, passes->members[k]);

		for (const struct feature_node *node = passes->block.x[k];
			 !is_alone && node[1].index != SSK_END_INDEX; node++)
			target -= passes->weights[node->index - 1] * node->value;
		passes->block.y[k] = is_regression ? target : target + sign * FAR;
	}
}

/* A block is alone if no row outside it has a coefficient. */
static void
SolveBlock(Passes *passes, bool is_alone)
{
	const SskJob *job = passes->job;
	struct parameter parameters = {
		.solver_type =
			job->options.squared_loss == SSK_YES ? L2R_L2LOSS_SVR_DUAL : L2R_L1LOSS_SVR_DUAL,
		.eps = BLOCK_TOLERANCE * (passes->blocks < MANY_BLOCKS ? 1 : 2),
		.p = job->options.task == SSK_REGRESSION ? job->options.epsilon : FAR};
	double *share;

	if (is_alone)
		memset(passes->weights, 0, sizeof(double) * passes->width);
	else
		TakeOut(passes);
	SetTargets(passes, is_alone);
	passes->block.n = passes->width + passes->block.l;
	share = SskLiblinearFit(job, passes->block, parameters);
	for (int32_t i = 0; i < passes->width; i++)
		passes->totals[i] =
			(passes->blocks > 0 ? passes->totals[i] : 0) + (passes->weights[i] += share[i]);
	for (int32_t input = 0; input < job->problem->input_count; input++)
		passes->applied[input] =
			(float) passes->weights[input + SSK_FIRST_INDEX - 1] * job->problem->factors[input];
	for (int32_t k = 0; k < passes->block.l; k++)
		passes->coefficients[passes->members[k]] = share[passes->width + k] / TELLTALE;
	free(share);
	passes->used = passes->block.l = 0;
	passes->blocks++;
}

static void
Gather(Passes *passes, int32_t row, double scale)
{
	struct feature_node *start = passes->nodes + passes->used;
	struct feature_node *end =
		SskWriteNodes(passes->job, passes->cursor, passes->job->order[row].text, scale, start);

	*end++ = (struct feature_node){passes->width + passes->block.l + 1, TELLTALE};
	end++->index = SSK_END_INDEX;
	passes->used = end - passes->nodes;
	passes->members[passes->block.l] = row;
	passes->block.x[passes->block.l++] = start;
	passes->gathered++;
	if ((double) passes->used >= passes->job->block_nodes)
		SolveBlock(passes, false);
}

/* By how much the weights miss the row's goal; negative if they have room to spare. */
static double
Shortfall(const Passes *passes, int32_t row, int sign)
{
	const SskJob *job = passes->job;
	int32_t count;
	const SskStoredEntry *entries = SskStoredVector(passes->cursor, job->order[row].text, &count);
	double missing = GoalOf(passes, row) - passes->weights[SSK_CONSTANT_INDEX - 1] -
					 SSK_DISPATCH(SskStoredDot)(entries, count, passes->applied);

	return job->options.task == SSK_REGRESSION ? fabs(missing) - job->options.epsilon
											   : sign * missing;
}

/* At the optimum, the squared loss makes a coefficient 2 C times the shortfall; the hinge, C or 0.
 */
static double
OptimalityError(const SskJob *job, double shortfall, double coefficient, double scale)
{
	double share = fabs(coefficient) / job->options.cost;

	if (job->options.squared_loss == SSK_YES)
		return fabs(fmax(shortfall, 0) - share / (2 * scale));
	return shortfall > 0 ? fmin(shortfall, fmax(1 - share, 0)) : fmin(-shortfall, share);
}

/* Of the rows without a coefficient, takes those that fall short by more than `least`. */
static void
Pass(Passes *passes, double least)
{
	const SskJob *job = passes->job;

	for (int32_t row = 0; row < job->data->row_count; row++)
	{
		int sign = SignOf(passes, row);
		double coefficient = passes->coefficients[row];
		double shortfall = sign != 0 ? Shortfall(passes, row, sign) : -HUGE_VAL;
		double scale;

		if (coefficient == 0 && shortfall <= least)
			continue;
		scale = ScaleOf(passes, sign);
		passes->admitted += coefficient == 0;
		passes->error += OptimalityError(job, shortfall, coefficient, scale);
		Gather(passes, row, scale);
	}
}

/* Returns false, having done nothing, unless the label has few of the rows. */
static bool
GatherSample(Passes *passes)
{
	const SskJob *job = passes->job;
	int32_t rows = job->data->row_count;
	int32_t own = 0;
	int32_t others;

	for (int32_t row = 0; row < rows; row++)
		own += SignOf(passes, row) > 0;
	others = (int32_t) fmin(rows, fmax(OTHERS_FOR_EACH * own, LEAST_OTHERS));
	if (job->problem->starts != NULL || 2 * (int64_t) others > rows - own)
		return false;
	for (int32_t row = 0; row < rows; row++)
	{
		int sign = SignOf(passes, row);

		if (sign > 0 || others-- > 0)
			Gather(passes, row, ScaleOf(passes, sign));
	}
	return true;
}

static void
MakePasses(Passes *passes)
{
	bool is_sampled = GatherSample(passes);
	double least = is_sampled ? FIRST_SHORTFALL : 0;

	if (passes->block.l > 0)
		SolveBlock(passes, passes->blocks == 0);
	for (int pass = 0; pass < MOST_PASSES; pass++, least /= SHORTFALL_STEP)
	{
		bool is_final = least <= LEAST_SHORTFALL;

		SskExpectProblems(passes->function + pass / (pass + 2.0), passes->job->shape.function_count,
						  1e9);
		passes->blocks = passes->admitted = passes->gathered = 0;
		passes->error = 0;
		Pass(passes, least);
		if (passes->blocks == 0 && passes->admitted == 0)
			passes->used = passes->block.l = 0;
		else if (passes->block.l > 0)
			SolveBlock(passes, passes->blocks == 0);
		if (is_final &&
			(passes->blocks == 0 || (pass > 0 && passes->error <= TOLERANCE * passes->gathered)))
			return;
	}
	SskHearShortStop();
}

double *
SskSolveInPasses(const SskJob *job, int32_t function, SskStoreCursor *cursor,
				 struct feature_node *nodes)
{
	int32_t rows = job->data->row_count;
	int32_t width = job->problem->input_count + 1;
	Passes passes = {.job = job,
					 .function = function,
					 .cursor = cursor,
					 .width = width,
					 .weights = SskSolverAlloc(width, sizeof(double)),
					 .totals = SskSolverAlloc(width, sizeof(double)),
					 .applied = SskSolverAlloc(width, sizeof(float)),
					 .coefficients = SskSolverAlloc(rows, sizeof(double)),
					 .block = {.y = SskSolverAlloc(rows, sizeof(double)),
							   .x = SskSolverAlloc(rows, sizeof(void *))},
					 .members = SskSolverAlloc(rows, sizeof(int32_t)),
					 .nodes = nodes};

	MakePasses(&passes);
	for (int32_t i = 0; i < width && passes.blocks > 1; i++)
		passes.weights[i] = passes.totals[i] / passes.blocks;
	free(passes.totals);
	free(passes.applied);
	free(passes.coefficients);
	free(passes.block.y);
	free(passes.block.x);
	free(passes.members);
	return passes.weights;
}
