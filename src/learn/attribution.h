/* A text's score, shared out among its own words. */
#ifndef SSK_ATTRIBUTION_H
#define SSK_ATTRIBUTION_H

#include "learn/model.h"

typedef struct SskWordShare
{
	int32_t column;
	int32_t start;		/* the characters before it in that column, as it was given */
	int32_t byte_start; /* and their size in UTF-8 */
	SskText word;
	double amount;
} SskWordShare;

/*
 * A new array with every word of the body, largest amount first; for regression,
 * largest in magnitude. A feature's amount goes to the characters of its
 * occurrences, and that of punctuation to the word beside it.
 */
extern SskWordShare *SskShareAmongWords(const SskModel *model, SskBody body, int32_t outcome,
										int64_t *count);

#endif
