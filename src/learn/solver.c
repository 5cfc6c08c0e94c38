#include "learn/solver.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/pilot.h"
#include "learn/isolate.h"
#include "learn/library.h"

/* Only the isolated solver uses these. */
static struct
{
	double problems;
	double typical_dots;
	double finished;
	double dots;
} heard;

static const SskLibrary *
LibraryOf(SskSolver solver)
{
	return solver == SSK_SOLVER_LIBSVM ? &SskLibsvm : &SskLiblinear;
}

void
SskRequireLayout(const char *library, int compiled, int loaded, const int *changes)
{
	for (; *changes != 0; changes++)
		if ((compiled >= *changes) != (loaded >= *changes))
			SskError(
				SSK_SYSTEM_FAILURE, "Build ssk again.",
				"ssk was built for version %d of %s, whose structures differ from those of the "
				"installed version %d",
				compiled, library, loaded);
}

double
SskProblemBytes(SskSolver solver, const SskDataSet *data, double entries, double features)
{
	const SskLibrary *library = LibraryOf(solver);

	return library->problem_bytes(data, entries) + library->solver_bytes(data, features);
}

void *
SskProblemAlloc(SskProblem *problem, size_t size)
{
	void *block = SskAlloc(size);

	SSK_RESIZE(problem->blocks, problem->block_count + 1);
	problem->blocks[problem->block_count++] = block;
	return block;
}

SskProblem
SskProblemMake(SskSolver solver, const SskKernel *kernel, const SskDataSet *data)
{
	SskProblem problem = {.solver = solver, .nodes = SSK_NEW(void *, data->text_count)};

	LibraryOf(solver)->make(&problem, kernel, data);
	return problem;
}

void
SskProblemFree(SskProblem *problem)
{
	for (int32_t i = 0; i < problem->block_count; i++)
		SskFree(problem->blocks[i]);
	SskFree(problem->blocks);
	SskFree(problem->nodes);
}

void
SskProblemDecisions(const SskProblem *problem, const SskSvm *svm, int32_t text, double *decisions)
{
	memcpy(decisions, svm->intercepts, sizeof(double) * svm->weights.function_count);
	LibraryOf(problem->solver)->apply(problem, &svm->weights, text, decisions);
}

static int
CompareLabels(const void *a, const void *b)
{
	return SskTextCompare(*(const SskText *) a, *(const SskText *) b);
}

static const SskText *
FindLabel(const SskDataSet *data, SskText label)
{
	return bsearch(&label, data->labels, data->label_count, sizeof(SskText), CompareLabels);
}

void
SskRequireWeightedLabels(const SskOptions *options, const SskDataSet *data)
{
	for (int32_t i = 0; i < options->class_weight_count; i++)
	{
		if (FindLabel(data, options->class_weights[i].label) == NULL)
			SskError(SSK_BAD_PARAMETER,
					 "Spell each label as its cast to text, or use \"balanced\".",
					 "option \"class_weight\" has the label \"%s\", which no row has",
					 SskForMessage(SskTextToUtf8(options->class_weights[i].label, NULL)));
	}
}

/* A new array, by label, of the factors on the cost. */
static double *
ClassWeights(const SskDataSet *data, const SskOptions *options)
{
	double *weights = SSK_NEW(double, data->label_count);
	int32_t *counts = SskCountLabels(data);

	for (int32_t label = 0; label < data->label_count; label++)
		weights[label] =
			options->balanced ? data->row_count / ((double) data->label_count * counts[label]) : 1;
	for (int32_t i = 0; i < options->class_weight_count; i++)
	{
		const SskText *label = FindLabel(data, options->class_weights[i].label);

		if (label != NULL)
			weights[label - data->labels] = options->class_weights[i].weight;
	}
	SskFree(counts);
	return weights;
}

void *
SskSolverAlloc(size_t count, size_t size)
{
	void *memory = calloc(SSK_MAX(count, 1), size);

	if (memory == NULL)
		abort();
	return memory;
}

void
SskSeedSolver(const SskOptions *options)
{
	srand((unsigned) options->seed + 1);
}

void
SskExpectProblems(double count, double typical_dots)
{
	heard.problems = count;
	heard.typical_dots = typical_dots;
	heard.finished = heard.dots = 0;
}

/* How many iterations a problem will take is unknown, so its share only approaches the whole. */
void
SskHearSolver(const char *printed)
{
	if (strstr(printed, "optimization finished") != NULL)
	{
		heard.finished++;
		heard.dots = 0;
	}
	else if (strcmp(printed, ".") == 0)
		heard.dots++;
	else
		return;
	SskSendProgress(fmin(1, (heard.finished + heard.dots / (heard.dots + heard.typical_dots)) /
								heard.problems));
}

void
SskSendAnswer(SskAnswer answer, const SskWeightEntry *entries)
{
	SskSend(&answer, sizeof(answer));
	SskSend(entries, sizeof(SskWeightEntry) * answer.entry_count);
}

static void
RunLibrary(void *argument)
{
	const SskJob *job = argument;

	SskSend(job, 0);
	LibraryOf(job->problem->solver)->solve(job);
}

static void
RequireFinite(double value)
{
	if (!isfinite(value))
		SskError(SSK_OUT_OF_RANGE, "Use a smaller cost, smaller targets or a normalized kernel.",
				 "the solver's result overflows");
}

static void
CollectAnswers(void *argument)
{
	SskJob *job = argument;
	SskSvm *svm = &job->svm;
	int32_t functions = svm->weights.function_count;
	SskWeightEntry *entries = NULL;
	size_t capacity = 0;
	size_t count = 0;

	/* The solver has started, which takes as long for any problem. */
	SskReceive(job, 0);
	for (int32_t function = 0; function < functions; function++)
	{
		SskAnswer answer;

		SskPilotStep(LibraryOf(job->problem->solver)->growth);
		SskReceive(&answer, sizeof(answer));
		SskPilotStep(SSK_BY_TEXTS);
		RequireFinite(answer.intercept + answer.sigmoid.slope + answer.sigmoid.shift);
		svm->intercepts[function] = answer.intercept;
		if (svm->sigmoids != NULL)
			svm->sigmoids[function] = answer.sigmoid;

		if (count + answer.entry_count >= capacity)
		{
			capacity = count + count / 2 + answer.entry_count + 1;
			SSK_RESIZE(entries, capacity);
		}
		SskReceive(entries + count, sizeof(SskWeightEntry) * answer.entry_count);
		for (int64_t left = answer.entry_count; left > 0; left--, count++)
		{
			entries[count].function = function;
			RequireFinite(entries[count].value);
		}
	}
	svm->weights = SskWeightsFromEntries(entries, count, job->problem->input_count, functions);
	SskFree(entries);
	SskPilotStep(SSK_FIXED);
}

SskSvm
SskSolve(const SskProblem *problem, const SskDataSet *data, const SskOptions *options)
{
	SskJob job = {.problem = problem,
				  .data = data,
				  .options = options,
				  .class_weights = ClassWeights(data, options),
				  .svm = SskSvmShape(data->label_count,
									 SskChoosePairs(options, problem->solver, data->label_count))};
	int32_t functions = job.svm.weights.function_count;

	/* Never touched: it stands for the solver's memory in the call's account. */
	void *reserved =
		SskAlloc((size_t) LibraryOf(problem->solver)->solver_bytes(data, problem->input_count));

	job.svm.intercepts = SSK_NEW(double, functions);
	if (options->probability)
		job.svm.sigmoids = SSK_NEW(SskSigmoid, functions);
	SskPilotStep(SSK_FIXED);
	SskIsolate(RunLibrary, CollectAnswers, &job);
	SskPilotStep(SSK_BY_TEXTS);
	SskFree(reserved);
	SskFree(job.class_weights);
	return job.svm;
}
