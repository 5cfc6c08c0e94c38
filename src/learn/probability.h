/* From decision values to probabilities. */
#ifndef SSK_PROBABILITY_H
#define SSK_PROBABILITY_H

#include "base/host.h"

/* The logistic function of slope * decision + shift. */
typedef struct SskSigmoid
{
	double slope;
	double shift;
} SskSigmoid;

/* Never quite 0 or 1. */
extern double SskSigmoidValue(SskSigmoid sigmoid, double decision);

/* Platt scaling, from the decision values of held-out rows and their signs. */
extern SskSigmoid SskSigmoidFit(const double *decisions, const double *signs, int32_t count);

/* In proportion to exp(sharpness * score), which may be -HUGE_VAL. */
extern void SskSoftmax(const double *scores, int32_t count, double sharpness,
					   double *probabilities);

/* One probability for each label, from each pair's chance for its second label. */
extern void SskCouplePairs(const double *chances, int32_t label_count, double *probabilities);

#endif
