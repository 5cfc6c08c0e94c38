/* What a model is trained for, and how. */
#ifndef SSK_OPTIONS_H
#define SSK_OPTIONS_H

#include "kernel/sum.h"

/* The numbers of these enums are stored. */
typedef enum SskLearningTask
{
	SSK_CLASSIFICATION = 0,
	SSK_REGRESSION = 1,
	SSK_ONE_CLASS = 2,
	SSK_TAGGING = 3
} SskLearningTask;

typedef enum SskSolver
{
	SSK_SOLVER_AUTO = 0,
	SSK_SOLVER_LIBSVM = 1,
	SSK_SOLVER_LIBLINEAR = 2
} SskSolver;

typedef enum SskChoice
{
	SSK_NOT_GIVEN = 0,
	SSK_NO = 1,
	SSK_YES = 2
} SskChoice;

typedef struct SskClassWeight
{
	SskText label;
	double weight;
} SskClassWeight;

/* A cost or an epsilon that is left to training. */
#define SSK_NO_NUMBER (-1.0)

typedef struct SskOptions
{
	SskLearningTask task;
	SskSolver solver;
	double cost;
	double epsilon;
	double nu;
	int32_t seed;
	bool probability;
	bool balanced;
	int32_t class_weight_count;
	SskClassWeight *class_weights;
	int32_t max_features; /* or 0 */

	/* Only liblinear takes these. */
	SskChoice squared_loss;
	SskChoice supervised;
	int32_t min_df; /* or 0 */
} SskOptions;

extern SskOptions SskOptionsDefault(SskLearningTask task);
extern const char *SskTaskName(SskLearningTask task);
extern const char *SskSolverName(SskSolver solver);

SSK_INLINE bool
SskTaskHasLabels(SskLearningTask task)
{
	return task == SSK_CLASSIFICATION || task == SSK_TAGGING;
}

SSK_INLINE bool
SskLimitsFeatures(const SskOptions *options)
{
	return options->min_df > 0 || options->max_features > 0;
}

/* Each raises an error for values out of range. */
extern void SskOptionsValidate(const SskOptions *options);
extern void SskRequireCost(double cost, const char *name);
extern void SskRequireEpsilon(double epsilon);

/* Raises an error unless some solver serves the task, the kernel and the options. */
extern void SskRequireSolver(const SskOptions *options, const SskSum *kernel);

/* Never SSK_SOLVER_AUTO. */
extern SskSolver SskChooseSolver(const SskOptions *options, const SskSum *kernel, double rows,
								 int32_t labels);

/* Whether that solver sets pairs of labels against each other, or each label against the rest. */
extern bool SskChoosePairs(const SskOptions *options, SskSolver solver, int32_t labels);

/* As in a model of the newest format; reading takes the format. */
#define SSK_MODEL_FORMAT 2

extern void SskOptionsWrite(const SskOptions *options, SskWriter *writer);
extern SskOptions SskOptionsRead(SskReader *reader, SskArena *arena, int format);

#endif
