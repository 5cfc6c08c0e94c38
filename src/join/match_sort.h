/* Puts any number of matches in order. */
#ifndef SSK_MATCH_SORT_H
#define SSK_MATCH_SORT_H

#include "postgres.h"

#include "match/goal.h"

typedef struct SskMatchSort SskMatchSort;

/* Ties go by left row, and then by right row. */
typedef enum SskMatchOrder
{
	SSK_BY_LEFT_ROW,
	SSK_BEST_OF_EACH, /* left row */
	SSK_BEST_OF_ALL
} SskMatchOrder;

/* Past that many bytes, it uses temporary files. */
extern SskMatchSort *SskMatchSortBegin(SskMatchOrder order, double bytes);

/* A receiver for a join; it always returns true. */
extern bool SskMatchSortAdd(void *sort, const SskMatch *matches, int count);

/* Returns false after the last. Nothing more may be added. */
extern bool SskMatchSortNext(SskMatchSort *sort, SskMatch *match);
extern void SskMatchSortEnd(SskMatchSort *sort);

#endif
