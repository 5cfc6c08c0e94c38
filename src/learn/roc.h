/* How well scores tell true cases from false ones, at every threshold. */
#ifndef SSK_ROC_H
#define SSK_ROC_H

#include "base/host.h"

/* The scores of the false cases, and of the true ones. Starts zeroed. */
typedef struct SskCases
{
	double *scores[2];
	int64_t counts[2];
	int64_t capacities[2];
} SskCases;

/* The false and the true cases whose score reaches a threshold. */
typedef struct SskRocPoint
{
	double threshold;
	int64_t reached[2];
} SskRocPoint;

/* Refuses NaN and infinity. */
extern void SskCasesAdd(SskCases *cases, double score, bool truth);

/* Sorts the cases and returns the point above every score. */
extern SskRocPoint SskRocStart(SskCases *cases);

/* Lowers the threshold to the next score. Returns false if there is none. */
extern bool SskRocNext(const SskCases *cases, SskRocPoint *point);

/* The area under the curve, a tie counting half. Needs cases of both kinds. */
extern double SskRocArea(SskCases *cases);

#endif
