#include "learn/svm.h"

#include <math.h>
#include <string.h>

SskSvm
SskSvmShape(SskLearningTask task, int32_t label_count, bool by_pairs)
{
	SskSvm svm = {.label_count = label_count, .has_tags = task == SSK_TAGGING};

	svm.by_pairs = !svm.has_tags && (label_count == 2 || (label_count > 2 && by_pairs));
	svm.function_count =
		svm.by_pairs ? label_count * (label_count - 1) / 2 : SSK_MAX(1, label_count);
	return svm;
}

int32_t
SskDecide(const SskSvm *svm, const double *decisions, int32_t *votes)
{
	int32_t count = svm->label_count;
	int32_t best = 0;

	if (!svm->by_pairs)
	{
		for (int32_t label = 1; label < count; label++)
			best = decisions[label] > decisions[best] ? label : best;
		return best;
	}

	memset(votes, 0, sizeof(int32_t) * count);
	for (int32_t first = 0; first < count; first++)
	{
		for (int32_t second = first + 1; second < count; second++)
			votes[*decisions++ > 0 ? second : first]++;
		best = votes[first] > votes[best] ? first : best;
	}
	return best;
}

/*
 * By pairs, a label's score is its margin over its closest rival: positive only
 * if it beats them all. Where none does, the vote's winner may not have the
 * best margin, so the others are held down to its score.
 */
void
SskLabelScores(const SskSvm *svm, const double *decisions, int32_t predicted, double *scores)
{
	int32_t count = svm->label_count;

	if (!svm->by_pairs)
	{
		memcpy(scores, decisions, sizeof(double) * svm->function_count);
		return;
	}

	for (int32_t label = 0; label < count; label++)
		scores[label] = HUGE_VAL;
	for (int32_t first = 0; first < count; first++)
	{
		for (int32_t second = first + 1; second < count; second++, decisions++)
		{
			scores[first] = SSK_MIN(scores[first], 0 - *decisions);
			scores[second] = SSK_MIN(scores[second], *decisions);
		}
	}
	for (int32_t label = 0; label < count; label++)
		scores[label] = SSK_MIN(scores[label], scores[predicted]);
}

void
SskLabelProbabilities(const SskSvm *svm, const double *decisions, const double *scores,
					  double *probabilities)
{
	double *chances;
	double sum = 0;

	if (svm->sigmoids == NULL)
	{
		SskSoftmax(scores, svm->label_count, svm->sharpness, probabilities);
		return;
	}
	chances = SSK_NEW(double, svm->function_count);
	for (int32_t function = 0; function < svm->function_count; function++)
	{
		chances[function] = SskSigmoidValue(svm->sigmoids[function], decisions[function]);
		sum += chances[function];
	}
	if (svm->by_pairs)
		SskCouplePairs(chances, svm->label_count, probabilities);
	else
	{
		for (int32_t label = 0; label < svm->function_count; label++)
			probabilities[label] = svm->has_tags ? chances[label] : chances[label] / sum;
	}
	SskFree(chances);
}

SskRivals *
SskSvmRivals(const SskSvm *svm)
{
	SskRivals *rivals = SSK_NEW(SskRivals, svm->function_count);
	int32_t count = svm->label_count;
	int32_t function = 0;

	if (!svm->by_pairs)
	{
		for (; function < svm->function_count; function++)
			rivals[function] = (SskRivals){function, -1, 1};
		return rivals;
	}
	for (int32_t first = 0; first < count; first++)
	{
		SskCheckInterrupts();
		for (int32_t second = first + 1; second < count; second++)
			rivals[function++] = (SskRivals){second, first, 1.0 / (count - 1)};
	}
	return rivals;
}
