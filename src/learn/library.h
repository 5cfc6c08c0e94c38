/* What solver.c needs of each library, and offers to the code that drives it. */
#ifndef SSK_LIBRARY_H
#define SSK_LIBRARY_H

#include "base/pilot.h"
#include "learn/solver.h"

typedef struct SskJob
{
	const SskProblem *problem;
	const SskDataSet *data;
	const SskOptions *options;
	double *class_weights; /* by label */
	SskSvm svm;			   /* its shape; the rest is filled from the solver's answers */
} SskJob;

/* One decision function. That many entries follow it. */
typedef struct SskAnswer
{
	double intercept;
	SskSigmoid sigmoid;
	int64_t entry_count;
} SskAnswer;

typedef struct SskLibrary
{
	double (*problem_bytes)(const SskDataSet *data, double entries); /* of all texts' vectors */
	void (*make)(SskProblem *problem, const SskKernel *kernel, const SskDataSet *data);

	/* What the solver allocates for itself, given that many inputs. */
	double (*solver_bytes)(const SskDataSet *data, double inputs);

	/* Runs in isolation, and sends an answer for each function in turn. */
	void (*solve)(const SskJob *job);
	SskGrowth growth; /* of its time */

	/* Adds the text's inputs, weighted, to the sums. */
	void (*apply)(const SskProblem *problem, const SskWeights *weights, int32_t text, double *sums);
} SskLibrary;

extern const SskLibrary SskLibsvm;
extern const SskLibrary SskLiblinear;

/* A large block that is freed with the problem. */
extern void *SskProblemAlloc(SskProblem *problem, size_t size);

/*
 * The libraries' structures have changed under the same file name. `changes`
 * lists the versions that did so, and ends with 0.
 */
extern void SskRequireLayout(const char *library, int compiled, int loaded, const int *changes);

/* The rest is for use in isolation. */

/* malloc, or the end of the solver. */
extern void *SskSolverAlloc(size_t count, size_t size);
extern void SskSendAnswer(SskAnswer answer, const SskWeightEntry *entries);

/* Seed 0 gives the sequence that the libraries' own tools use. */
extern void SskSeedSolver(const SskOptions *options);

/*
 * Progress is read from what the libraries print: a dot every so many
 * iterations, and a line as each problem is finished.
 */
extern void SskExpectProblems(double count, double typical_dots);
extern void SskHearSolver(const char *printed);

#endif
