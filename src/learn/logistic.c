#include "learn/logistic.h"

#include <stdlib.h>

#include "learn/isolate.h"
#include "learn/liblinear.h"

#define TOLERANCE 1e-7

typedef struct Fit
{
	SskLogisticProblem given;
	double *weights;
} Fit;

static void
Solve(void *argument)
{
	SskLogisticProblem given = ((const Fit *) argument)->given;
	struct feature_node *nodes =
		SskSolverAlloc((size_t) given.count * (given.inputs + 1), sizeof(struct feature_node));
	struct problem problem = {.l = given.count,
							  .n = given.inputs,
							  .y = SskSolverAlloc(given.count, sizeof(double)),
							  .x = SskSolverAlloc(given.count, sizeof(void *))};
	struct feature_node *node = nodes;
	double *weights;

	for (int32_t i = 0; i < given.count; i++)
	{
		problem.y[i] = given.outcomes[i] ? 1 : -1;
		problem.x[i] = node;
		for (int32_t input = 0; input < given.inputs; input++)
			*node++ = (struct feature_node){input + 1, *given.values++};
		node++->index = SSK_END_INDEX;
	}
	SskExpectProblems(0, 1, 1);
	weights = SskLiblinearFit(&(SskJob){.options.cost = 1}, problem,
							  (struct parameter){.solver_type = L2R_LR, .eps = TOLERANCE});
	SskSend(weights, sizeof(double) * given.inputs);
	free(weights);
	free(nodes);
	free(problem.x);
	free(problem.y);
}

static void
Collect(void *argument)
{
	Fit *fit = argument;

	SskReceive(fit->weights, sizeof(double) * fit->given.inputs);
}

double *
SskFitLogistic(SskLogisticProblem problem)
{
	Fit fit = {problem, SSK_NEW(double, problem.inputs)};

	SskRequireMemory(SskSolverBytes((double) problem.count * (problem.inputs + 1), problem.count,
									problem.inputs),
					 "learning from these labels", "Give fewer of them.");
	SskLiblinear.load();
	SskIsolate(Solve, Collect, &fit);
	return fit.weights;
}
