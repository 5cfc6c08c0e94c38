/* From libsvm's support vectors to one weight for each feature. */
#ifndef SSK_COLLAPSE_H
#define SSK_COLLAPSE_H

#include "learn/term.h"

/*
 * A term keeps its support vectors if collapsing them would take more cells than
 * this, or more features than the function says. Neither is a share of
 * ssk.max_memory, since no setting may change a model.
 */
#define SSK_MOST_COLLAPSED_CELLS (16.0 * 1024 * 1024)

extern double SskMostCollapsedFeatures(const SskKernel *kernel);
extern void SskCollapse(SskModelTerm *term);

/* Takes the weights from all but that many features of collapsed terms. */
extern void SskKeepHeaviest(SskModelTerm *terms, int32_t count, int32_t most);

#endif
