/* Drops the weights that hardly move a score, and the features that are left without any. */
#ifndef SSK_PRUNE_H
#define SSK_PRUNE_H

#include "learn/problem.h"

/* For a problem of liblinear's, whose unknown features do not count. Its terms get new lexicons. */
extern void SskPrune(SskProblem *problem, SskWeights *weights);

#endif
