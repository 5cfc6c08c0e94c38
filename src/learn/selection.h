/* What auto means in training: the rows choose the kernel and the options. */
#ifndef SSK_SELECTION_H
#define SSK_SELECTION_H

#include "learn/data_set.h"
#include "learn/options.h"

/* Returns the kernel, and fills in the options that were not given. */
extern SskSum SskSelect(const SskDataSet *data, SskOptions *options);

/* The same without trying anything: where the choice starts. */
extern SskSum SskUsualSelection(const SskDataSet *data, SskOptions *options);

#endif
