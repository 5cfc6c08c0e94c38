/* Support vector machines from libsvm and liblinear, behind one interface. */
#ifndef SSK_SOLVER_H
#define SSK_SOLVER_H

#include "learn/svm.h"
#include "learn/examples.h"

/*
 * A data set's texts as a solver reads them, for any number of solutions: rows
 * of the Gram matrix for libsvm, feature vectors for liblinear.
 */
typedef struct SskProblem
{
	SskSolver solver;
	int32_t input_count;	  /* rows of a SVM's weights: texts or features */
	SskVocabulary vocabulary; /* liblinear's features */

	/* The rest is for the solvers. */
	void **nodes; /* by text */
	void **blocks;
	int32_t block_count;
} SskProblem;

/* What the problem and its solver take, if the texts' vectors have so many entries and features. */
extern double SskProblemBytes(SskSolver solver, const SskDataSet *data, double entries,
							  double features);

extern SskProblem SskProblemMake(SskSolver solver, const SskKernel *kernel, const SskDataSet *data);

/* Frees all but the vocabulary. */
extern void SskProblemFree(SskProblem *problem);

/* Trains on the rows of a data set that has the problem's texts, and every label in some row. */
extern SskSvm SskSolve(const SskProblem *problem, const SskDataSet *data,
					   const SskOptions *options);

/* The values of the SVM's functions for one of the problem's texts. */
extern void SskProblemDecisions(const SskProblem *problem, const SskSvm *svm, int32_t text,
								double *decisions);

/* Raises an error if a class weight names a label that no row has. */
extern void SskRequireWeightedLabels(const SskOptions *options, const SskDataSet *data);

#endif
