/* A trained model, and its binary form. */
#ifndef SSK_MODEL_H
#define SSK_MODEL_H

#include "learn/svm.h"
#include "learn/term.h"

typedef struct SskModel
{
	int format;	   /* that it was read from */
	SskSum kernel; /* the terms have any idf */
	int32_t columns;
	SskOptions options;
	SskSolver solver; /* the one that ran */
	SskText unicode_version;
	int32_t rows;
	SskText *labels;	 /* as many as the SVM has, in code point order */
	int32_t *label_rows; /* by label */
	SskSvm svm;
	int32_t term_count;
	SskModelTerm *terms; /* as in SskSumOverColumns */
	SskArena arena;
} SskModel;

extern void SskModelWrite(const SskModel *model, SskWriter *writer);

/*
 * Reading keeps no pointer into the input, and checks all that scoring relies on.
 * A value from outside needs SskModelCheck too, for what only explanations use.
 */
extern SskModel *SskModelRead(SskReader *reader);
extern void SskModelCheck(const SskModel *model);

/*
 * What a model can predict: its labels; "false" and "true" for one class; and
 * for regression one outcome without a name, whose characters are NULL.
 */
extern int32_t SskOutcomeCount(const SskModel *model);
extern SskText SskOutcomeName(const SskModel *model, int32_t outcome);

/* The model's SVM as one with those outcomes for labels. Shares its arrays. */
extern SskSvm SskOutcomeSvm(const SskModel *model);

extern bool SskModelKeepsSupport(const SskModel *model);

/* Raises an error unless the body has as many columns as the model. */
extern void SskRequireColumns(const SskModel *model, SskBody body);

#endif
