/*
 * A trained SVM's decision functions, and the labels, scores and
 * probabilities that follow from their values.
 */
#ifndef SSK_SVM_H
#define SSK_SVM_H

#include "learn/options.h"
#include "learn/probability.h"
#include "learn/weights.h"

/*
 * With two labels there is one function, positive for the second; regression
 * has one too, and no labels. With more, there is one for each label against
 * the rest, or one for each pair, in the order (0, 1), (0, 2) ... (1, 2) ...,
 * positive for the pair's second label.
 */
typedef struct SskSvm
{
	int32_t label_count;
	bool by_pairs; /* true for two labels */
	SskWeights weights;
	double *intercepts;	  /* by function */
	SskSigmoid *sigmoids; /* by function, or NULL */
} SskSvm;

/* A SVM without functions as yet; its weights hold only their count. */
extern SskSvm SskSvmShape(int32_t label_count, bool by_pairs);
extern void SskSvmFree(SskSvm *svm);

/*
 * The predicted label: the one with most votes or the largest value, the first
 * of equals. `votes` is scratch, by label.
 */
extern int32_t SskDecide(const SskSvm *svm, const double *decisions, int32_t *votes);

/* Each fills an array by label. No score is above the predicted label's. */
extern void SskLabelScores(const SskSvm *svm, const double *decisions, int32_t predicted,
						   double *scores);
extern void SskLabelProbabilities(const SskSvm *svm, const double *decisions,
								  double *probabilities);

/*
 * How a function's weights count towards a label's: `share` times for the label
 * `favoured`, and negated for `opposed`, which may be -1. By pairs, a label's
 * weights are thus the mean over its rivals. Regression counts as label 0.
 */
typedef struct SskRivals
{
	int32_t favoured;
	int32_t opposed;
	double share;
} SskRivals;

/* A new array, by function. */
extern SskRivals *SskSvmRivals(const SskSvm *svm);

#endif
