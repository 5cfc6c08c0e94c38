#ifndef SSK_SORT_H
#define SSK_SORT_H

#include "base/host.h"

typedef int (*SskComparison)(const void *a, const void *b, void *argument);

/* A stable sort that can be cancelled. It borrows half as much memory as the items take. */
extern void SskSort(void *items, size_t count, size_t size, SskComparison compare, void *argument);

/* Puts indexes into `values` in falling order of those, stably. */
extern void SskSortFalling(int32_t *indexes, size_t count, const double *values);

/* The value that would be nth, from 1, in falling order. None may be negative. */
extern float SskNthLargest(const float *values, size_t count, size_t n);

#endif
