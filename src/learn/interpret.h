/* A model's weights, and a text's score, taken apart by subsequence. */
#ifndef SSK_INTERPRET_H
#define SSK_INTERPRET_H

#include "kernel/explain.h"
#include "learn/model.h"

/* Gets each finding in turn. The subsequence lasts only for the call. */
typedef void (*SskFindingReceiver)(void *argument, int32_t outcome, SskText subsequence,
								   double amount);

/*
 * Both report at most `top` subsequences for an outcome (model.h), largest amount
 * first; for regression, largest in magnitude. Where terms or columns have the
 * same subsequence, its amounts are added up.
 */
extern void SskListFeatures(const SskModel *model, int64_t top, SskFindingReceiver receive,
							void *argument);
extern void SskExplainOutcome(const SskModel *model, SskBody body, int32_t outcome, int64_t top,
							  SskFindingReceiver receive, void *argument);

/* Adds what each subsequence of the work's text does for an outcome. */
extern void SskTallyOutcome(SskTally *tally, const SskModel *model, SskTermWork *work,
							int32_t outcome);

#endif
