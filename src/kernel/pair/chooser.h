/*
 * One part's value for two texts, without listing their features. Five
 * algorithms give it, and their costs (base/costs.h) choose among them:
 *
 *		popcount	short subsequences with small gaps: span on two titles
 *		gap program	any limited gap: lp(n=6, theta=20)
 *		wavefront	any gap, in the product of the lengths: ssk(n=6)
 *		cube		any gap, n up to 3 and few characters: ssk on 1,500 of English
 *		distinct	each shared subsequence once
 *
 * Under span, two texts of 60 characters cost about 400 ns by popcount and
 * 3,500 ns by their features. The first grows with the product of the lengths
 * and the second with their sum, so features win from about 1,000 characters.
 */
#ifndef SSK_CHOOSER_H
#define SSK_CHOOSER_H

#include "kernel/pair/algorithms.h"

typedef enum SskAlgorithm
{
	SSK_BY_POPCOUNT,
	SSK_BY_GAP_PROGRAM,
	SSK_BY_FULL_PROGRAM, /* the wavefront, or the cube if the alphabet turns out small */
	SSK_BY_DISTINCT_PROGRAM,
	SSK_BY_FEATURES /* left to the caller, who may have them already */
} SskAlgorithm;

typedef struct SskPlan
{
	SskAlgorithm algorithm;
	double cost; /* in nanoseconds */
	double steps;
} SskPlan;

/* The `plan` operations of kernel/form.h. */
extern SskPlan SskPlanGapped(const SskPart *part, double shorter, double longer,
							 SskPlan by_features);
extern SskPlan SskPlanFull(const SskPart *part, double shorter, double longer, SskPlan by_features);
extern SskPlan SskPlanDistinct(const SskPart *part, double shorter, double longer,
							   SskPlan by_features);

/* Of listing one text's features. */
extern double SskExtractionCost(const SskPart *part, double length);

/* The plan's cost on texts with a usual alphabet. */
extern double SskUsualCost(const SskPart *part, SskPlan plan, double total_length);

/* With lambda^(2n) factored out. The texts are as algorithms.h says. */
extern SskBigFloat SskRunPlan(const SskPart *part, SskPlan plan, SskText a, SskText b);

#endif
