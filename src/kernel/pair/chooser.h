/* One part of a kernel for two texts, by whichever algorithm is cheapest. */
#ifndef SSK_CHOOSER_H
#define SSK_CHOOSER_H

#include "kernel/similarity.h"

/*
 * With lambda^(2n) factored out. `a` must be no longer than `b`; they may be the
 * same. The choice of algorithm depends on the kernel and the texts alone.
 */
extern SskBigFloat SskPairValue(SskPrepared *a, SskPrepared *b, int part);

/* Roughly its time, in nanoseconds. */
extern double SskPairCost(const SskPart *part, int32_t shorter, int32_t longer);

#endif
