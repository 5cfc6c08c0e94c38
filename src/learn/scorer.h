/* Applies a model to texts. */
#ifndef SSK_SCORER_H
#define SSK_SCORER_H

#include "learn/model.h"

/* Holds what is worth keeping from text to text. After an error in it, make a new one. */
typedef struct SskScorer SskScorer;

/* The model must outlast it. */
extern SskScorer *SskScorerCreate(const SskModel *model);

/* Takes a body for all that follows. Results last until the next. */
extern void SskScorerLoad(SskScorer *scorer, SskBody body);

/* From 0 to 1: coverage.h. */
extern double SskScorerCoverage(SskScorer *scorer);

/* The values of the model's functions. The rest needs them. */
extern const double *SskScorerDecisions(SskScorer *scorer);

/* The predicted outcome; of tags, the best. */
extern int32_t SskScorerOutcome(SskScorer *scorer);

typedef struct SskVerdict
{
	const int32_t *order;		 /* all outcomes, the predicted one first */
	int32_t chosen;				 /* how many of them hold: one, but for tags */
	const double *scores;		 /* by outcome */
	const double *probabilities; /* or NULL */
} SskVerdict;

extern SskVerdict SskScorerVerdict(SskScorer *scorer);

#endif
