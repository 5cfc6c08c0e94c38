/* The memory that training takes, told from a sample of the texts. */
#ifndef SSK_FOOTPRINT_H
#define SSK_FOOTPRINT_H

#include "learn/data_set.h"
#include "learn/options.h"

/* In bytes, beyond the data set. */
typedef struct SskFootprint
{
	double least;	/* under this it is sure to fail */
	double solving; /* roughly, until the solver has answered */
	double enough;	/* for the whole model, erring on the high side */
	SskSolver solver;
	const char *hint; /* at what would fit */
} SskFootprint;

/* The kernel need not be fitted. Selection takes memory too, so auto counts as what it usually
 * selects. */
extern SskFootprint SskTrainingFootprint(const SskSum *kernel, const SskDataSet *data,
										 const SskOptions *options);

/* SskPlanMemory for that. */
extern void SskPlanTrainingMemory(const SskSum *kernel, const SskDataSet *data,
								  const SskOptions *options);

#endif
