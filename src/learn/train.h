/*
 * From labelled texts to a model. For the rows ("win cash", spam), ("lunch?", ham):
 *
 * 1. examples.h puts them in an order of their own, so that any order of arrival
 *    gives the same model.
 * 2. solver.h makes a problem: the 2 x 2 Gram matrix for libsvm, or two vectors
 *    for liblinear. The library solves it in a process of its own.
 * 3. libsvm's answer, about K(t, "win cash") - K(t, "lunch?") + b, is collapsed
 *    into one weight for each feature: positive for "win", negative for "lun".
 * 4. model.h stores that, and scorer.h applies it to new texts.
 */
#ifndef SSK_TRAIN_H
#define SSK_TRAIN_H

#include "learn/examples.h"
#include "learn/model.h"

/*
 * A model keeps its support vectors if collapsing them would take more cells
 * than this, or more features than the function says. Neither is a share of
 * ssk.max_memory, since no setting may change a model.
 */
#define SSK_MOST_COLLAPSED_CELLS (16.0 * 1024 * 1024)

extern double SskMostCollapsedFeatures(const SskKernel *kernel);

/*
 * The examples' texts have been cleaned for the kernel. The model points into
 * them, and is good only for SskModelWrite.
 */
extern SskModel SskTrain(const SskExamples *examples, const SskKernel *kernel,
						 const SskOptions *options);

/* Raises an error unless there are two labels or more. */
extern void SskRequireClasses(const SskDataSet *data, const char *function);

#endif
