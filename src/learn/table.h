/* A faster way to score, for texts that keep to a model's commonest characters. */
#ifndef SSK_TABLE_H
#define SSK_TABLE_H

#include "learn/term.h"

typedef struct SskTable SskTable;

/* NULL if the term, which has features, does not suit one. It must outlast the table. */
extern SskTable *SskTableCreate(SskTermWork *work, int32_t functions);

/* Adds the text's weighted features to the decisions, or returns false and does nothing. */
extern bool SskTableApply(SskTable *table, SskText text, double *decisions);

#endif
