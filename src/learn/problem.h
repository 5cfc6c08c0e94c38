/* Support vector machines from libsvm and liblinear, behind one interface. */
#ifndef SSK_PROBLEM_H
#define SSK_PROBLEM_H

#include "learn/store.h"
#include "learn/svm.h"

/*
 * A data set's texts as a solver reads them, for any number of solutions: rows
 * of the Gram matrix for libsvm, feature vectors for liblinear.
 */
typedef struct SskProblem
{
	SskSolver solver;
	SskSum kernel;		 /* over all columns */
	SskModelTerm *terms; /* for each of those; without weights */
	int32_t input_count; /* rows of a solution's weights: texts, or all terms' rows in turn */

	/* For libsvm. Each term has all texts for support. */
	double *matrix;
	SskArena arena;

	/* For liblinear. */
	SskStore store;
	float *factors; /* by input: census.h; 0 leaves it out */

	/*
	 * If set, the solver adds to a model, and leaves its intercepts: each function
	 * starts from this value for each row, at [row * functions + function].
	 */
	const double *starts;
} SskProblem;

typedef struct SskSolution
{
	SskSvm svm;
	SskWeights weights;
} SskSolution;

/* For all the data set's texts; but only its rows count for idf and in the choice of features. */
extern SskProblem SskProblemMake(SskSolver solver, const SskSum *kernel, const SskDataSet *data,
								 const SskOptions *options);

/* Whether a problem would give away something of its rows, were they held out later. */
SSK_INLINE bool
SskProblemIsFitted(const SskSum *kernel, const SskOptions *options)
{
	return SskSumNeedsFitting(kernel) || SskLimitsFeatures(options) ||
		   options->supervised == SSK_YES;
}

/* Makes the vectors of a problem for liblinear whose terms are there. */
extern void SskProblemStore(SskProblem *problem, const SskDataSet *data);

/* The first frees only what the terms do not need. */
extern void SskProblemFreeInputs(SskProblem *problem);
extern void SskProblemFree(SskProblem *problem);

/* The options with a cost and an epsilon. By default, they are in the targets' own unit. */
extern SskOptions SskSettleOptions(const SskOptions *options, const SskDataSet *data);

/*
 * Trains on the rows of a data set that has the problem's texts; in classification,
 * with every label in some row. The options are settled.
 */
extern SskSolution SskSolve(SskProblem *problem, const SskDataSet *data, const SskOptions *options);

/* The same for functions of the caller's choice, whose labels need no rows. */
extern SskSolution SskSolveShape(SskProblem *problem, const SskDataSet *data,
								 const SskOptions *options, SskSvm shape);
extern void SskSolutionFree(SskSolution *solution);

/* Gets the values of a solution's functions for a row, by its index. */
typedef void (*SskDecisionReceiver)(void *argument, int32_t row, const double *decisions);

/* For each row of a data set that has the problem's texts, in no order. */
extern void SskProblemTest(const SskProblem *problem, const SskSolution *solution,
						   const SskDataSet *data, SskDecisionReceiver receive, void *argument);

/* A new array, by label, of the factors on the cost. */
extern double *SskClassWeights(const SskDataSet *data, const SskOptions *options);

/*
 * Under max_features, many labels share what ssk.max_memory has room for: each
 * function keeps its largest weights. A weight takes this much as it is collected.
 */
#define SSK_WEIGHT_BYTES (1.5 * sizeof(SskWeightEntry) + 12)

extern double SskMostWeights(SskSolver solver, const SskOptions *options);

/* SskChooseSolver for these rows; in a pilot, for those that they stand for. */
extern SskSolver SskSolverFor(const SskSum *kernel, const SskDataSet *data,
							  const SskOptions *options);

#endif
