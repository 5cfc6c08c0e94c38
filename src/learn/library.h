/* What problem.c needs of each library, and offers to the code that drives it. */
#ifndef SSK_LIBRARY_H
#define SSK_LIBRARY_H

#include "base/pilot.h"
#include "learn/problem.h"

/* A regression is solved for targets less `center`, in units of `spread`; so are cost and epsilon.
 */
typedef struct SskJob
{
	const SskProblem *problem;
	const SskDataSet *data;
	SskOptions options;
	SskSvm shape;
	double *class_weights; /* by label */
	double center;
	double spread;

	/* For liblinear. */
	SskRivals *rivals;	/* by function */
	SskRow *order;		/* SskRowsByText */
	double block_nodes; /* that it is given at once; 0 for the whole problem */

	/* The functions to solve now. */
	int32_t first;
	int32_t end;
} SskJob;

/* One decision function. */
typedef struct SskAnswer
{
	int32_t function;
	bool stopped_short;
	double intercept;
	int64_t entry_count;
	SskWeightEntry entries[];
} SskAnswer;

SSK_INLINE size_t
SskAnswerSize(int64_t entries)
{
	return sizeof(SskAnswer) + sizeof(SskWeightEntry) * entries;
}

typedef void (*SskAnswerReceiver)(void *argument, const SskAnswer *answer);

/* Runs the library in isolation, and passes its answers on in order. */
extern void SskJobRun(const SskJob *job, SskAnswerReceiver receive, void *argument);

/* For passing a job for liblinear to a worker, which shares the store's spool. */
extern void SskJobWrite(const SskJob *job, SskWriter *writer);
extern SskJob SskJobRead(SskReader *reader, SskSpool *spool);

typedef struct SskLibrary
{
	void (*load)(void);
	void (*make)(SskProblem *problem, const SskDataSet *data, const SskOptions *options);

	/* What the solver allocates for itself. */
	double (*solver_bytes)(const SskJob *job);

	/* Runs in isolation, and sends an answer for each of the job's functions in turn. */
	void (*solve)(const SskJob *job);
	SskGrowth growth; /* of its time */

	/* Adds the text's inputs, weighted, to the sums. */
	void (*apply)(const SskProblem *problem, SskStoreCursor *cursor, const SskWeights *weights,
				  int32_t text, double *sums);
} SskLibrary;

extern const SskLibrary SskLibsvm;
extern const SskLibrary SskLiblinear;

/* What libsvm takes for a data set: its matrix, and for itself. */
extern double SskLibsvmBytes(const SskDataSet *data);

/*
 * The libraries' structures have changed under the same file name. `changes`
 * lists the versions that did so, and ends with 0.
 */
extern void SskRequireLayout(const char *library, int compiled, int loaded, const int *changes);

/* The rest is for use in isolation. */

/* calloc, or the end of the solver. The second is for a large block, which it does not clear. */
extern void *SskSolverAlloc(size_t count, size_t size);
extern void *SskSolverBlock(size_t size);
extern void SskSendAnswer(SskAnswer *answer);

/* Seed 0 gives the sequence that the libraries' own tools use. */
extern void SskSeedSolver(const SskOptions *options);

/* 1 if a row should make the function positive, -1 if negative, and 0 if it has no say. */
extern int SskRowSign(const SskJob *job, SskRow row, SskRivals rivals);

/* The factor on the cost of such a row. Against the rest, only the label's own rows have one. */
extern double SskSignWeight(const SskJob *job, SskRivals rivals, int sign);

/* If the rows do not have both signs, sends the function as a constant and returns true. */
extern bool SskSendIfConstant(const SskJob *job, SskRivals rivals);

/*
 * Progress is read from what the libraries print: a dot every so many
 * iterations. So is whether one has stopped at its limit of them.
 */
extern void SskExpectProblems(double finished, double count, double typical_dots);
extern void SskHearDot(const char *printed);
extern void SskHearShortStop(void);

#endif
