/* How large some texts' vectors and their vocabulary will be, told from a sample. */
#ifndef SSK_FORECAST_H
#define SSK_FORECAST_H

#include "kernel/kernel.h"

/* How far out a sample can be. */
#define SSK_FORECAST_MARGIN 1.2

typedef struct SskForecast
{
	double entries; /* of all the vectors */

	/* These err on the high side. */
	double features;
	double vocabulary_bytes;
	double idf_bytes;	  /* if the kernel has yet to be fitted */
	double working_bytes; /* to go through the texts one by one */
} SskForecast;

/*
 * For `scale` times as many texts as these, in a job that gives vectors up at
 * `most_features`, which may be INFINITY.
 */
extern SskForecast SskForecastVectors(const SskKernel *kernel, const SskText *texts, int32_t count,
									  double scale, double most_features);

#endif
