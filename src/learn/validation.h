/* Cross-validation of classifiers and regressions. */
#ifndef SSK_VALIDATION_H
#define SSK_VALIDATION_H

#include "learn/data_set.h"
#include "learn/options.h"

#define SSK_ALL_FOLDS (-1)

/* The same for every kernel. */
typedef struct SskValidation
{
	SskExamples examples;
	SskOptions options;
	int32_t fold_count;
	int32_t cost_count;
	double *costs; /* SSK_NO_NUMBER for each kernel's default */

	/* Set by SskValidationSplit. */
	SskDataSet data;
	int32_t *folds; /* by row of that */
} SskValidation;

/*
 * Checks the labels, and deals the rows into stratified folds. Which fold a row
 * gets depends on the seed and not on the examples' order.
 */
extern void SskValidationSplit(SskValidation *validation, const char *function);

/* For passing between processes, which each split for themselves. Reading takes all that is left.
 */
extern void SskValidationWrite(const SskValidation *validation, SskWriter *writer);
extern void SskValidationRead(SskValidation *validation, SskReader *reader);

/* Whether each fold needs features or a matrix of its own. */
extern bool SskTrialIsByFold(const SskValidation *validation, const SskSum *kernel);

/* Roughly the most memory that a kernel's trial needs. */
extern double SskTrialBytes(const SskValidation *validation, const SskSum *kernel);

/* The outcome for one fold and cost. */
typedef struct SskFoldResult
{
	int32_t tag; /* for the receiver to use */
	int32_t fold;
	int32_t cost_index;
	double cost;	/* that was used */
	double seconds; /* with its share of the time for the matrix or features */
	int32_t count;
	struct
	{
		int32_t example;
		double value; /* an estimate, or a label's place in code point order */
	} predictions[];
} SskFoldResult;

typedef void (*SskFoldReceiver)(void *argument, SskFoldResult *result, size_t size);

/* Tests one fold with every cost; or all folds, unless SskTrialIsByFold. */
extern void SskTrialRun(const SskValidation *validation, const SskSum *kernel, int32_t fold,
						SskFoldReceiver receive, void *argument);

#endif
