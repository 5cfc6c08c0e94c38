/* Matching with bound/matrix.h, where signatures rule out too little. */
#ifndef SSK_BY_MATRIX_H
#define SSK_BY_MATRIX_H

#include "match/matcher_state.h"

/* Of the rows, `open_rows` still want matches. */
extern bool SskMatrixPays(SskMatcher *matcher, SskRange rows, int32_t open_rows, SskRange columns);

/* Returns the first row that is still to be matched, as when memory is short. */
extern int32_t SskMatchByMatrix(SskMatcher *matcher, SskRange rows, SskRange columns);

#endif
