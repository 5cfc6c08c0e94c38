/* How well predicted labels agree with actual ones. The definitions are scikit-learn's. */
#ifndef SSK_METRICS_H
#define SSK_METRICS_H

#include "base/host.h"

/* Rows that have a label, that were given it, and both. */
typedef struct SskLabelCounts
{
	int64_t actual;
	int64_t predicted;
	int64_t correct;
} SskLabelCounts;

typedef struct SskMetrics
{
	double accuracy;
	double macro_f1; /* over the labels that occur, as actual or as predicted */
} SskMetrics;

/* Each is 0 where it would divide by zero. */
extern double SskPrecision(SskLabelCounts counts);
extern double SskRecall(SskLabelCounts counts);
extern double SskF1(SskLabelCounts counts);

extern SskMetrics SskMetricsOfCounts(const SskLabelCounts *labels, int32_t label_count);

/* Labels are numbers below label_count. */
extern SskMetrics SskMetricsOfLabels(const double *actual, const double *predicted, int64_t rows,
									 int32_t label_count);

/* The root of the mean squared error; and Pearson's correlation, or 0 if a side is constant. */
extern double SskRmse(const double *actual, const double *predicted, int64_t rows);
extern double SskCorrelation(const double *actual, const double *predicted, int64_t rows);

#endif
