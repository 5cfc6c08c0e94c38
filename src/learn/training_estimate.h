/* What training would cost, told from a sample. */
#ifndef SSK_TRAINING_ESTIMATE_H
#define SSK_TRAINING_ESTIMATE_H

#include "learn/examples.h"
#include "learn/options.h"

/* More rows than this add little. Only as many as are cheap to prepare get more than a glance. */
#define SSK_TRAINING_SAMPLE_ROWS 1000

typedef struct SskTrainingCost
{
	double seconds;
	double bytes; /* at the peak, as counted against ssk.max_memory */
} SskTrainingCost;

/* The sample is in random order and not empty; its texts are cleaned for the kernel. */
extern SskTrainingCost SskEstimateTraining(const SskExamples *sample, double rows,
										   const SskKernel *kernel, const SskOptions *options);

#endif
