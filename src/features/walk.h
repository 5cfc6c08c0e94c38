/* Visits subsequences one by one, for parts that have no explicit features. */
#ifndef SSK_WALK_H
#define SSK_WALK_H

#include "features/part.h"

typedef void (*SskVisitor)(SskText subsequence, double value, void *argument);

/* Each subsequence of the text once, with its weight. */
extern void SskWalkOwn(const SskPart *part, SskText text, SskVisitor visit, void *argument);

/* Each subsequence of both texts once, with its term in their kernel. */
extern void SskWalkShared(const SskPart *part, SskText a, SskText b, SskVisitor visit,
						  void *argument);

#endif
