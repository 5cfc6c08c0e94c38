/* What a model is trained for, and how. */
#ifndef SSK_OPTIONS_H
#define SSK_OPTIONS_H

#include "kernel/kernel.h"

/* The numbers of both enums are stored. */
typedef enum SskLearningTask
{
	SSK_CLASSIFICATION = 0,
	SSK_REGRESSION = 1,
	SSK_ONE_CLASS = 2
} SskLearningTask;

typedef enum SskSolver
{
	SSK_SOLVER_AUTO = 0,
	SSK_SOLVER_LIBSVM = 1,
	SSK_SOLVER_LIBLINEAR = 2
} SskSolver;

typedef struct SskClassWeight
{
	SskText label;
	double weight;
} SskClassWeight;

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
} SskOptions;

extern SskOptions SskOptionsDefault(SskLearningTask task);
extern const char *SskTaskName(SskLearningTask task);
extern const char *SskSolverName(SskSolver solver);

/* Each raises an error for values out of range. */
extern void SskOptionsValidate(const SskOptions *options);
extern void SskRequireCost(double cost, const char *name);

/* Raises an error if the solver that was asked for cannot serve the task and kernel. */
extern void SskRequireSolver(const SskOptions *options, const SskKernel *kernel);

/* Never SSK_SOLVER_AUTO. */
extern SskSolver SskChooseSolver(const SskOptions *options, const SskKernel *kernel, double rows,
								 int32_t labels);

/* Whether that solver sets pairs of labels against each other, or each label against the rest. */
extern bool SskChoosePairs(const SskOptions *options, SskSolver solver, int32_t labels);

extern void SskOptionsWrite(const SskOptions *options, SskWriter *writer);
extern SskOptions SskOptionsRead(SskReader *reader, SskArena *arena);

#endif
