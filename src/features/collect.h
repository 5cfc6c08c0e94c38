/*
 * Adding up the weights of a text's occurrences by feature. Each function fills
 * features that are empty and have their slots set, from a text of at least n
 * characters.
 */
#ifndef SSK_COLLECT_H
#define SSK_COLLECT_H

#include "features/features.h"

extern void SskCollectGapped(SskFeatures *features, const SskPart *part, SskText text);
extern void SskCollectWords(SskFeatures *features, const SskPart *part, SskText text);

/* Every subsequence, whatever it skips; n is at most SSK_CUBE_MAX_N. */
extern void SskCollectAll(SskFeatures *features, const SskPart *part, SskText text);

#endif
