#include "learn/metrics.h"

#include <math.h>

static double
Share(int64_t part, int64_t whole)
{
	return whole == 0 ? 0 : (double) part / (double) whole;
}

double
SskPrecision(SskLabelCounts counts)
{
	return Share(counts.correct, counts.predicted);
}

double
SskRecall(SskLabelCounts counts)
{
	return Share(counts.correct, counts.actual);
}

double
SskF1(SskLabelCounts counts)
{
	return Share(2 * counts.correct, counts.actual + counts.predicted);
}

SskMetrics
SskMetricsOfCounts(const SskLabelCounts *labels, int32_t label_count)
{
	int64_t rows = 0;
	int64_t correct = 0;
	int32_t occurring = 0;
	double f1_sum = 0;

	for (int32_t label = 0; label < label_count; label++)
	{
		rows += labels[label].actual;
		correct += labels[label].correct;
		occurring += labels[label].actual + labels[label].predicted > 0;
		f1_sum += SskF1(labels[label]);
	}
	return (SskMetrics){Share(correct, rows), f1_sum / SSK_MAX(occurring, 1)};
}

SskMetrics
SskMetricsOfLabels(const double *actual, const double *predicted, int64_t rows, int32_t label_count)
{
	SskLabelCounts *labels = SSK_NEW_ZERO(SskLabelCounts, label_count);
	SskMetrics metrics;

	for (int64_t row = 0; row < rows; row++)
	{
		labels[(int32_t) actual[row]].actual++;
		labels[(int32_t) predicted[row]].predicted++;
		labels[(int32_t) actual[row]].correct += actual[row] == predicted[row];
	}
	metrics = SskMetricsOfCounts(labels, label_count);
	SskFree(labels);
	return metrics;
}

double
SskRmse(const double *actual, const double *predicted, int64_t rows)
{
	double norm = 0;

	for (int64_t row = 0; row < rows; row++)
		norm = hypot(norm, (actual[row] - predicted[row]) / sqrt((double) rows));
	return norm;
}

double
SskCorrelation(const double *actual, const double *predicted, int64_t rows)
{
	const double *sides[2] = {actual, predicted};
	double means[2] = {0, 0};
	double norms[2] = {0, 0};
	double sum = 0;

	/* From the first value, so that a constant side has a norm of exactly 0. */
	for (int side = 0; side < 2; side++)
	{
		for (int64_t row = 0; row < rows; row++)
			means[side] += (sides[side][row] - sides[side][0]) / (double) rows;
		means[side] += sides[side][0];
		for (int64_t row = 0; row < rows; row++)
			norms[side] = hypot(norms[side], sides[side][row] - means[side]);
	}
	for (int64_t row = 0; row < rows && norms[0] > 0 && norms[1] > 0; row++)
		sum += (actual[row] - means[0]) / norms[0] * ((predicted[row] - means[1]) / norms[1]);
	return fmax(fmin(sum, 1), -1);
}
