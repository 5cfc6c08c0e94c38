#include "learn/options.h"

#include <math.h>

/* Past either, auto prefers liblinear. */
#define MOST_LIBSVM_ROWS 10000
#define MOST_LIBSVM_LABELS 16

#define MOST_PAIRED_LABELS 4

SskOptions
SskOptionsDefault(SskLearningTask task)
{
	return (SskOptions){.task = task, .cost = SSK_NO_NUMBER, .epsilon = SSK_NO_NUMBER, .nu = 0.5};
}

const char *
SskTaskName(SskLearningTask task)
{
	static const char *const names[] = {"classification", "regression", "one_class", "tags"};

	return names[task];
}

const char *
SskSolverName(SskSolver solver)
{
	static const char *const names[] = {"auto", "libsvm", "liblinear"};

	return names[solver];
}

void
SskRequireCost(double cost, const char *name)
{
	if (!(cost > 0 && isfinite(cost)))
		SskError(SSK_BAD_PARAMETER, NULL, "%s must be a finite number above 0, not %g", name, cost);
}

void
SskRequireEpsilon(double epsilon)
{
	if (epsilon < 0)
		SskError(SSK_BAD_PARAMETER, NULL, "option \"epsilon\" must be at least 0, not %g", epsilon);
}

void
SskOptionsValidate(const SskOptions *options)
{
	if (options->cost != SSK_NO_NUMBER)
		SskRequireCost(options->cost, "option \"cost\"");
	for (int32_t i = 0; i < options->class_weight_count; i++)
		SskRequireCost(options->class_weights[i].weight, "each weight in option \"class_weight\"");
	if (options->epsilon != SSK_NO_NUMBER)
		SskRequireEpsilon(options->epsilon);
	if (options->nu <= 0 || options->nu > 1)
		SskError(SSK_BAD_PARAMETER, "It is the share of training rows that may count as atypical.",
				 "option \"nu\" must be above 0 and at most 1, not %g", options->nu);
	if (!SskTaskHasLabels(options->task) &&
		(options->probability || options->balanced || options->class_weight_count > 0))
		SskError(SSK_BAD_PARAMETER, "Leave it out, or use ssk_train.",
				 "option \"%s\" needs two or more classes",
				 options->probability ? "probability" : "class_weight");
}

/* The first option that rules libsvm out, or NULL. */
static const char *
LinearOption(const SskOptions *options)
{
	if (options->squared_loss == SSK_YES)
		return "loss";
	if (options->supervised == SSK_YES)
		return "supervised";
	return options->min_df > 0 ? "min_df" : NULL;
}

void
SskRequireSolver(const SskOptions *options, const SskSum *kernel)
{
	const char *option = LinearOption(options);

	if (SskSumIsAuto(kernel) &&
		(kernel->terms->kernel.idf || kernel->terms->kernel.clean != SskComparingKernel().clean))
		SskError(SSK_BAD_PARAMETER, "Write 'auto', which chooses idf and cleaning itself.",
				 "kernel auto takes no options in training");
	if (option != NULL && options->solver == SSK_SOLVER_LIBSVM)
		SskError(SSK_BAD_PARAMETER, "Leave out one of the two.",
				 "solver \"libsvm\" cannot use option \"%s\"", option);
	if (option == NULL && options->solver != SSK_SOLVER_LIBLINEAR)
		return;
	if (options->task == SSK_ONE_CLASS)
		SskError(SSK_BAD_PARAMETER,
				 "Use the solver \"libsvm\", without the options loss, min_df and supervised.",
				 "solver \"liblinear\" cannot train on one class");
	if (!SskSumIsAuto(kernel) && !SskSumIsLinear(kernel))
		SskError(SSK_BAD_PARAMETER,
				 "Use a span, ngram or word kernel with at most 2000 patterns a position; or the "
				 "solver \"libsvm\", without the options loss, min_df and supervised.",
				 "solver \"liblinear\" cannot use kernel %s", SskSumFormat(kernel, NULL));
}

SskSolver
SskChooseSolver(const SskOptions *options, const SskSum *kernel, double rows, int32_t labels)
{
	if (options->solver != SSK_SOLVER_AUTO)
		return options->solver;
	if ((rows > MOST_LIBSVM_ROWS || labels > MOST_LIBSVM_LABELS || LinearOption(options) != NULL ||
		 options->max_features > 0) &&
		options->task != SSK_ONE_CLASS && SskSumIsLinear(kernel))
		return SSK_SOLVER_LIBLINEAR;
	return SSK_SOLVER_LIBSVM;
}

/*
 * Pairs are libsvm's own way, kept whenever it is asked for by name. But each
 * pair leans to its larger label for a text unlike any it has seen, and among
 * several labels that costs accuracy. Among very many, pairs are much faster.
 */
bool
SskChoosePairs(const SskOptions *options, SskSolver solver, int32_t labels)
{
	return solver == SSK_SOLVER_LIBSVM && options->task != SSK_TAGGING &&
		   (options->solver == SSK_SOLVER_LIBSVM || labels <= MOST_PAIRED_LABELS ||
			labels > MOST_LIBSVM_LABELS);
}

void
SskOptionsWrite(const SskOptions *options, SskWriter *writer)
{
	SskWriteNumber(writer, options->task);
	SskWriteNumber(writer, options->solver);
	SskWriteDouble(writer, options->cost);
	SskWriteDouble(writer, options->epsilon);
	SskWriteDouble(writer, options->nu);
	SskWriteNumber(writer, options->seed);
	SskWriteNumber(writer, options->probability);
	SskWriteNumber(writer, options->balanced);
	SskWriteNumber(writer, options->class_weight_count);
	for (int32_t i = 0; i < options->class_weight_count; i++)
	{
		SskTextWrite(options->class_weights[i].label, writer);
		SskWriteDouble(writer, options->class_weights[i].weight);
	}
	SskWriteNumber(writer, options->max_features);
	SskWriteNumber(writer, options->squared_loss);
	SskWriteNumber(writer, options->supervised);
	SskWriteNumber(writer, options->min_df);
}

SskOptions
SskOptionsRead(SskReader *reader, SskArena *arena, int format)
{
	SskTextBuffer buffer = {0};
	SskOptions options = {0};

	options.task =
		(SskLearningTask) SskReadNumber(reader, format > 1 ? SSK_TAGGING : SSK_ONE_CLASS);
	options.solver = (SskSolver) SskReadNumber(reader, SSK_SOLVER_LIBLINEAR);
	options.cost = SskReadDouble(reader);
	options.epsilon = SskReadDouble(reader);
	options.nu = SskReadDouble(reader);
	options.seed = (int32_t) SskReadNumber(reader, INT32_MAX);
	options.probability = SskReadNumber(reader, 1);
	options.balanced = SskReadNumber(reader, 1);
	options.class_weight_count = SskReadCount(reader, 1 + sizeof(double));
	options.class_weights = SSK_NEW(SskClassWeight, options.class_weight_count);
	for (int32_t i = 0; i < options.class_weight_count; i++)
	{
		SskCheckInterrupts();
		options.class_weights[i].label = SskTextCopy(SskTextRead(reader, &buffer), arena);
		options.class_weights[i].weight = SskReadDouble(reader);
	}
	if (format > 1)
	{
		options.max_features = (int32_t) SskReadNumber(reader, INT32_MAX);
		options.squared_loss = (SskChoice) SskReadNumber(reader, SSK_YES);
		options.supervised = (SskChoice) SskReadNumber(reader, SSK_YES);
		options.min_df = (int32_t) SskReadNumber(reader, INT32_MAX);
	}
	SskFree(buffer.chars);
	SskOptionsValidate(&options);
	return options;
}
