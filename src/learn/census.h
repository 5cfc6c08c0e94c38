/* Counts the training rows' features, and chooses those that liblinear gets. */
#ifndef SSK_CENSUS_H
#define SSK_CENSUS_H

#include "learn/data_set.h"
#include "learn/options.h"
#include "learn/term.h"

/*
 * Fills in a model's term, with a lexicon, for each term of the sum. Returns a
 * new array with a factor for each of their rows in turn. The solver sees the
 * feature so many times as large, and so gives it a weight more readily. That is
 * the root of the term's share, times any supervised weight.
 */
extern float *SskTakeCensus(const SskSum *kernel, const SskDataSet *data, const SskOptions *options,
							SskModelTerm *terms);

#endif
