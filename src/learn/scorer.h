/* Applies a model to texts. */
#ifndef SSK_SCORER_H
#define SSK_SCORER_H

#include "learn/model.h"

/* Holds what is worth keeping from text to text. After an error in it, make a new one. */
typedef struct SskScorer SskScorer;

/* The model must outlast it. */
extern SskScorer *SskScorerCreate(const SskModel *model);

/* The values of the model's functions for a cleaned text. They last until the next call. */
extern const double *SskScorerDecisions(SskScorer *scorer, SskText text);

/*
 * What a model can predict: its labels; "false" and "true" for one class; and
 * for regression one outcome without a name, whose characters are NULL.
 */
extern int32_t SskOutcomeCount(const SskModel *model);
extern SskText SskOutcomeName(const SskModel *model, int32_t outcome);

/* The outcome that the last decisions stand for. */
extern int32_t SskScorerOutcome(SskScorer *scorer);

/* The model's SVM as one with those outcomes for labels. Shares its arrays. */
extern SskSvm SskOutcomeSvm(const SskModel *model);

#endif
