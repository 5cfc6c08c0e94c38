/* Puts any number of matches in order: by left row, perhaps best first, and then by right row. */
#ifndef SSK_MATCH_SORT_H
#define SSK_MATCH_SORT_H

#include "postgres.h"

#include "match/goal.h"

typedef struct SskMatchSort SskMatchSort;

/* Past that many bytes, it uses temporary files. */
extern SskMatchSort *SskMatchSortBegin(bool best_first, double bytes);

/* A receiver for a join; it always returns true. */
extern bool SskMatchSortAdd(void *sort, const SskMatch *matches, int count);

/* Returns false after the last. Nothing more may be added. */
extern bool SskMatchSortNext(SskMatchSort *sort, SskMatch *match);
extern void SskMatchSortEnd(SskMatchSort *sort);

#endif
