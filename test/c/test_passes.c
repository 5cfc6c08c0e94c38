/* Training in passes over a spool comes near the optimum that a plain descent finds. */
#include <math.h>

#include "learn/problem.h"
#include "testing.h"

#define ROWS 3000
#define WORDS 400

/* Each word leans to one label; one row in ten has any. */
static void
MakeExamples(SskExamples *examples, SskLearningTask task, int labels)
{
	for (int i = 0; i < ROWS; i++)
	{
		int label = i % labels;
		char bytes[200];
		SskBody body = {bytes, 0, 1};
		SskChar id;

		for (int k = RandomBetween(10, 40); k > 0; k--)
		{
			int word = RandomBetween(0, WORDS / labels - 1) * labels;

			word += RandomBetween(0, 3) == 0 ? label : RandomBetween(0, labels - 1);
			bytes[body.size++] = (char) ('a' + word % 20);
			bytes[body.size++] = (char) ('a' + word / 20);
			bytes[body.size++] = ' ';
		}
		if (RandomBetween(0, 9) == 0)
			label = RandomBetween(0, labels - 1);
		if (task == SSK_REGRESSION)
		{
			SskExamplesAdd(examples, body, label - (labels - 1) / 2.0);
			continue;
		}
		id = SskExamplesLabel(examples, (SskText){&(SskChar){'A' + label}, 1});
		SskExamplesAddLabelled(examples, body, &id, 1);
	}
}

typedef struct Objective
{
	const SskProblem *problem;
	const SskDataSet *data;
	const SskOptions *options;
	double center;
	double *gradient;
} Objective;

/* Of the last label against the rest, whose weights end with the intercept. Sets the gradient. */
static double
Evaluate(const Objective *objective, const double *weights)
{
	const SskOptions *options = objective->options;
	int32_t width = objective->problem->input_count;
	SskStoreCursor cursor = {.store = &objective->problem->store};
	SskRow *rows = SskRowsByText(objective->data);
	double value = 0;

	for (int32_t i = 0; i <= width; i++)
		value += (objective->gradient[i] = weights[i]) * weights[i] / 2;
	for (const SskRow *row = rows; row < rows + ROWS; row++)
	{
		int32_t count;
		const SskStoredEntry *entries = SskStoredVector(&cursor, row->text, &count);
		double sign = row->target == objective->data->label_count - 1 ? 1 : -1;
		double cost =
			options->cost *
			(sign > 0 && options->class_weight_count > 0 ? options->class_weights->weight : 1);
		double score = weights[width];
		double shortfall;
		double slope;

		for (int32_t i = 0; i < count; i++)
			score += entries[i].value * weights[entries[i].row];
		if (options->task == SSK_REGRESSION)
			sign = row->target - objective->center > score ? 1 : -1;
		shortfall = fmax(0, options->task == SSK_REGRESSION
								? fabs(row->target - objective->center - score) - options->epsilon
								: 1 - sign * score);
		value += cost * (options->squared_loss == SSK_YES ? shortfall * shortfall : shortfall);
		slope = -sign * cost * (options->squared_loss == SSK_YES ? 2 * shortfall : shortfall > 0);
		objective->gradient[width] += slope;
		for (int32_t i = 0; i < count; i++)
			objective->gradient[entries[i].row] += slope * entries[i].value;
	}
	SskFree(cursor.copy);
	SskFree(rows);
	return value;
}

/* Steps of a falling length, each coordinate in its own unit (AdaGrad). */
static double
Descend(const Objective *objective)
{
	int32_t width = objective->problem->input_count + 1;
	double *weights = SSK_NEW_ZERO(double, width);
	double *squares = SSK_NEW_ZERO(double, width);
	double least = HUGE_VAL;

	for (int step = 0; step < 300; step++)
	{
		least = fmin(least, Evaluate(objective, weights));
		for (int32_t i = 0; i < width; i++)
		{
			squares[i] += pow(objective->gradient[i], 2);
			weights[i] -= 0.5 * objective->gradient[i] / sqrt(1e-9 + squares[i]);
		}
	}
	return least;
}

static void
Check(SskLearningTask task, int labels, SskChoice squared, double class_weight)
{
	uint64_t mark = TestMemoryMark();
	SskSum kernel = SskSumParse("word", NULL);
	SskOptions options = SskOptionsDefault(task);
	SskExamples examples = {0};
	SskDataSet data;
	SskProblem problem;
	SskSolution solution;
	Objective objective = {&problem, &data, &options, 0, NULL};
	double *weights;
	int32_t last;
	double least;
	double got;

	MakeExamples(&examples, task, labels);
	data = SskDataSetMake(&examples, 0);
	options.cost = 0.5;
	options.epsilon = 0.1;
	options.squared_loss = squared;
	options.class_weight_count = class_weight != 1;
	options.class_weights = &(SskClassWeight){{&(SskChar){'A' + labels - 1}, 1}, class_weight};
	problem = SskProblemMake(SSK_SOLVER_LIBLINEAR, &kernel, &data, &options);
	SskStoreSpill(&problem.store);

	/* The 80,000 nodes are now too many to solve whole. */
	TestLimitMemory((size_t) 2900 << 10);
	solution = SskSolve(&problem, &data, &options);
	TestLimitMemory(TEST_DEFAULT_MEMORY);

	last = solution.svm.function_count - 1;
	objective.center = task == SSK_REGRESSION ? SskTargetMean(&data) : 0;
	objective.gradient = SSK_NEW(double, problem.input_count + 1);
	weights = SSK_NEW_ZERO(double, problem.input_count + 1);
	weights[problem.input_count] = solution.svm.intercepts[last] - objective.center;
	for (int32_t row = 0; row < problem.input_count; row++)
		for (uint32_t i = solution.weights.starts[row]; i < solution.weights.starts[row + 1]; i++)
			if (solution.weights.functions[i] == last)
				weights[row] = solution.weights.values[i];
	got = Evaluate(&objective, weights);
	least = Descend(&objective);
	TapOk(fabs(got / least - 1) < 0.05,
		  "%s, %d labels, %s loss, weight %g: the objective is %.1f, by descent %.1f",
		  SskTaskName(task), labels, squared == SSK_YES ? "squared" : "plain", class_weight, got,
		  least);
	SskProblemFree(&problem);
	TestMemoryRelease(mark);
}

int
main(void)
{
	RandomSeed(13);
	for (SskChoice squared = SSK_NO; squared <= SSK_YES; squared++)
	{
		Check(SSK_CLASSIFICATION, 2, squared, 1);
		Check(SSK_CLASSIFICATION, 2, squared, 3);
		Check(SSK_CLASSIFICATION, 10, squared, 1);
	}
	Check(SSK_REGRESSION, 4, SSK_YES, 1);
	return TapDone();
}
