/*
 * Matching with a matrix of kernel values as the bound. It costs far more than
 * signatures, but far less than SskSimilarity for every pair, and rules out
 * nearly all that fails.
 */
#ifndef SSK_BY_MATRIX_H
#define SSK_BY_MATRIX_H

#include "match/matcher_state.h"

/* Of the rows, `wanting` still want matches. */
extern bool SskMatrixPays(SskMatcher *matcher, SskRange rows, int32_t open_rows, SskRange columns);

/* Returns the first row that is still to be matched, as when memory is short. */
extern int32_t SskMatchByMatrix(SskMatcher *matcher, SskRange rows, SskRange columns);

#endif
