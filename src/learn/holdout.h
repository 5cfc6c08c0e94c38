/* Training on some rows and testing on the others. */
#ifndef SSK_HOLDOUT_H
#define SSK_HOLDOUT_H

#include "learn/problem.h"

/* Both sides have all the texts. */
typedef struct SskSplit
{
	SskDataSet training;  /* in classification, with only the labels that it has */
	int32_t *full_labels; /* by its label: the label in the whole data set */
	SskDataSet test;
} SskSplit;

/* A new array: each row's fold, dealt out in turn within each label. Copies of a text stay
 * together. */
extern int32_t *SskDealFolds(const SskDataSet *data, int32_t count);

/* Holds out the rows of one fold. */
extern SskSplit SskSplitMake(const SskDataSet *data, SskLearningTask task, const int32_t *folds,
							 int32_t fold);
extern void SskSplitFree(SskSplit *split);

/*
 * Gets a test row with the predicted label and each label's score, which is
 * -HUGE_VAL for one that training lacked. A regression has one score.
 */
typedef void (*SskScoreReceiver)(void *argument, SskRow row, int32_t predicted,
								 const double *scores);

/* Testing frees the solution. With one label, there is nothing to solve. */
extern SskSolution SskSplitSolve(const SskSplit *split, SskProblem *problem,
								 const SskOptions *options);
extern void SskSplitTest(const SskSplit *split, const SskProblem *problem, SskSolution *solution,
						 SskScoreReceiver receive, void *argument);

#endif
