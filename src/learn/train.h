/*
 * From labelled texts to a model. For the rows ("win cash", spam), ("lunch?", ham):
 *
 * 1. data_set.h puts them in an order of their own, so that any order of arrival
 *    gives the same model. For auto, selection.h chooses a kernel.
 * 2. problem.h makes two vectors for liblinear, or the 2 x 2 Gram matrix for
 *    libsvm. The library solves that in a process of its own.
 * 3. liblinear's answer is a weight for each feature: positive for "win", negative
 *    for "lun". libsvm's, about K(t, "win cash") - K(t, "lunch?") + b, is collapsed
 *    into the same.
 * 4. calibration.h adds any probabilities. model.h stores it all, and scorer.h
 *    applies it to new texts.
 */
#ifndef SSK_TRAIN_H
#define SSK_TRAIN_H

#include "learn/data_set.h"
#include "learn/model.h"

/* The model points into the examples, and is good only for SskModelWrite. */
extern SskModel SskTrain(const SskExamples *examples, const SskSum *kernel,
						 const SskOptions *options);

/* Raises an error unless there are labels to learn, among them any that class weights name. */
extern void SskRequireLabels(const SskDataSet *data, const SskOptions *options,
							 const char *function);

#endif
