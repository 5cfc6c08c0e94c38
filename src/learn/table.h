/* A faster way to score, for texts that keep to a model's commonest characters. */
#ifndef SSK_TABLE_H
#define SSK_TABLE_H

#include "learn/term.h"

typedef struct SskTable SskTable;

/* NULL if a term with SSK_FEATURES does not suit one. The term must outlast it. */
extern SskTable *SskTableCreate(const SskModelTerm *term);

/* Adds the text's weighted features to the decisions, or returns false and does nothing. */
extern bool SskTableApply(SskTable *table, SskText text, double *decisions);

#endif
