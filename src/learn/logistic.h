/* Logistic regression on a few dense inputs, by liblinear. */
#ifndef SSK_LOGISTIC_H
#define SSK_LOGISTIC_H

#include "base/host.h"

typedef struct SskLogisticProblem
{
	int32_t count;
	int32_t inputs;		  /* there is no intercept, unless one of them is constant */
	const double *values; /* one example after another */
	const bool *outcomes; /* both occur */
} SskLogisticProblem;

/* Returns new weights. Their prior is the standard normal distribution. */
extern double *SskFitLogistic(SskLogisticProblem problem);

#endif
