/*
 * A trained SVM's decision functions, and the labels, scores and
 * probabilities that follow from their values.
 */
#ifndef SSK_SVM_H
#define SSK_SVM_H

#include "learn/options.h"
#include "learn/probability.h"

/*
 * With two labels there is one function, positive for the second; regression
 * has one too, and no labels. With more, and for tags, there is one for each label
 * against the rest; or one for each pair, in the order (0, 1), (0, 2) ... (1, 2)
 * ..., positive for the pair's second label.
 */
typedef struct SskSvm
{
	int32_t label_count;
	bool by_pairs; /* true for two labels */
	bool has_tags;
	int32_t function_count;
	double *intercepts; /* by function */

	/*
	 * Probabilities are the softmax of the labels' scores times this, unless it is
	 * 0. Tags, and models from format 1, have a sigmoid for each function instead.
	 */
	double sharpness;
	SskSigmoid *sigmoids;
} SskSvm;

/* It has no intercepts as yet. */
extern SskSvm SskSvmShape(SskLearningTask task, int32_t label_count, bool by_pairs);

SSK_INLINE bool
SskHasProbabilities(const SskSvm *svm)
{
	return svm->sharpness > 0 || svm->sigmoids != NULL;
}

/*
 * The predicted label: the one with most votes or the largest value, the first
 * of equals. `votes` is scratch, by label.
 */
extern int32_t SskDecide(const SskSvm *svm, const double *decisions, int32_t *votes);

/* Each fills an array by label. No score is above the predicted label's. */
extern void SskLabelScores(const SskSvm *svm, const double *decisions, int32_t predicted,
						   double *scores);
extern void SskLabelProbabilities(const SskSvm *svm, const double *decisions, const double *scores,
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
