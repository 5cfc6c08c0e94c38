#ifndef SSK_DOT_H
#define SSK_DOT_H

#include "base/dispatch.h"
#include "learn/store.h"

/* The product of a stored vector with weights by row; the same bits on every path. */
SSK_DECLARE_VARIANTS(float, SskStoredDot,
					 (const SskStoredEntry *entries, int32_t count, const float *weights));

#endif
