/* What is set on the scores of held-out rows, once the solver is done. */
#ifndef SSK_CALIBRATION_H
#define SSK_CALIBRATION_H

#include "learn/problem.h"

/*
 * Fits the SVM's probabilities, if the options ask for them. Under "balanced", it
 * moves the intercepts to where each label's errors count the same; for tags, to
 * the best F1. `problem` has all rows, and serves if it was not fitted to them.
 */
extern void SskCalibrate(SskSvm *svm, SskProblem *problem, const SskSum *kernel,
						 const SskDataSet *data, const SskOptions *options);

#endif
