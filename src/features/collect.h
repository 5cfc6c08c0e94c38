/* Finding the occurrences in a text and adding up their weights by feature. */
#ifndef SSK_COLLECT_H
#define SSK_COLLECT_H

#include "features/features.h"

/* The occurrences of a part's subsequences in a text of that length, or a little over. */
extern double SskOccurrenceBound(const SskPart *part, int32_t length);

/* Replaces the vocabulary and the weights, before binary and idf. The slots must be set. */
extern void SskCollectFeatures(SskFeatures *features, const SskPart *part, SskText text);

#endif
