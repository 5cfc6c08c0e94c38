/* Cross-validation of classifiers. */
#ifndef SSK_VALIDATION_H
#define SSK_VALIDATION_H

#include "learn/examples.h"
#include "learn/options.h"

#define SSK_ALL_FOLDS (-1)

/* The same for every kernel. */
typedef struct SskValidation
{
	SskExamples examples; /* with their texts as given */
	SskOptions options;
	int32_t fold_count;
	int32_t *folds; /* by example */
	int32_t cost_count;
	double *costs;
} SskValidation;

/*
 * Checks the labels, and deals the examples into stratified folds. Which fold a
 * row gets depends on the seed and not on the examples' order. Returns a new
 * array of each example's label, as its place in code point order.
 */
extern int32_t *SskValidationSplit(SskValidation *validation);

/* For passing between processes. */
extern void SskValidationWrite(const SskValidation *validation, SskWriter *writer);
extern void SskValidationRead(SskValidation *validation, SskReader *reader);

/* One kernel's view of the examples. */
typedef struct SskTrial
{
	const SskValidation *validation;
	const SskKernel *kernel;
	SskSolver solver;
	SskDataSet data; /* cleaned */
} SskTrial;

extern SskTrial SskTrialMake(const SskValidation *validation, const SskKernel *kernel);

/* Roughly the most memory that running it needs. */
extern double SskTrialBytes(const SskTrial *trial);

/* The outcome for one fold and cost. */
typedef struct SskFoldResult
{
	int32_t tag; /* for the receiver to use */
	int32_t fold;
	int32_t cost;	/* an index into the costs */
	double seconds; /* with its share of the time for the matrix or features */
	int32_t count;
	struct
	{
		int32_t example;
		int32_t label;
	} predictions[];
} SskFoldResult;

typedef void (*SskFoldReceiver)(void *argument, SskFoldResult *result, size_t size);

/* Tests one fold with every cost; or all folds, unless the kernel needs fitting to each. */
extern void SskTrialRun(const SskTrial *trial, int32_t fold, SskFoldReceiver receive,
						void *argument);

#endif
