/*
 * Binary heaps in plain arrays, with the item that sorts first on top. They are
 * inlined, so that a constant size and comparison cost no calls.
 */
#ifndef SSK_HEAP_H
#define SSK_HEAP_H

#include "base/sort.h"

/* Adds an item to a heap of `count`, which must have room for it. */
SSK_INLINE void
SskHeapPush(void *heap, size_t count, size_t size, const void *item, SskComparison compare,
			void *argument)
{
	char *items = heap;
	size_t hole = count;

	for (; hole > 0 && compare(item, items + (hole - 1) / 2 * size, argument) < 0;
		 hole = (hole - 1) / 2)
		memcpy(items + hole * size, items + (hole - 1) / 2 * size, size);
	memcpy(items + hole * size, item, size);
}

/* Drops the top and adds an item, which must lie outside the heap's `count`. */
SSK_INLINE void
SskHeapReplaceTop(void *heap, size_t count, size_t size, const void *item, SskComparison compare,
				  void *argument)
{
	char *items = heap;
	size_t hole = 0;

	for (size_t child = 1; child < count; child = 2 * hole + 1)
	{
		child += child + 1 < count &&
				 compare(items + (child + 1) * size, items + child * size, argument) < 0;
		if (compare(items + child * size, item, argument) >= 0)
			break;
		memcpy(items + hole * size, items + child * size, size);
		hole = child;
	}
	memmove(items + hole * size, item, size);
}

#endif
