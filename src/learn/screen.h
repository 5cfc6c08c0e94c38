/* libsvm's solution for two labels, from only the part of the Gram matrix that decides it. */
#ifndef SSK_SCREEN_H
#define SSK_SCREEN_H

#include "learn/model.h"
#include "learn/solver.h"

/* Screening gives up once it has kept more than this share of the rows. */
#define SSK_MOST_SCREENED_SHARE 0.5

/*
 * Whether the task allows it, and whether it is worth trying, given the bytes of
 * the texts' vectors and of their matrix. If so, it takes no more than the latter.
 */
extern bool SskScreeningSuits(const SskKernel *kernel, const SskOptions *options, int32_t labels);
extern bool SskScreeningPays(double vector_bytes, double matrix_bytes);

/* Sets the SVM and features of a model that has its kernel and options, or returns false. */
extern bool SskTrainScreened(SskModel *model, const SskDataSet *data);

#endif
