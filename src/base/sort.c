/* A merge sort. The C library's would leak its scratch memory when cancelled. */
#include "base/sort.h"

#include <string.h>

#define ITEMS_PER_CHECK 1024

typedef struct Order
{
	size_t size;
	SskComparison compare;
	void *argument;
} Order;

/* The usual sizes are copied without a call. */
SSK_INLINE void
CopyItem(char *to, const char *from, size_t size)
{
	if (size == 4)
		memcpy(to, from, 4);
	else if (size == 8)
		memcpy(to, from, 8);
	else if (size == 16)
		memcpy(to, from, 16);
	else
		memcpy(to, from, size);
}

static void
Sort(char *items, size_t count, char *scratch, const Order *order)
{
	size_t size = order->size;
	size_t half = count / 2;
	char *right = items + half * size;
	const char *right_end = items + count * size;
	const char *left = scratch;
	const char *left_end = scratch + half * size;

	if (count < 2)
		return;
	Sort(items, half, scratch, order);
	Sort(right, count - half, scratch, order);

	memcpy(scratch, items, half * size);
	for (size_t merged = 1; left < left_end && right < right_end; merged++, items += size)
	{
		bool from_right = order->compare(left, right, order->argument) > 0;

		CopyItem(items, from_right ? right : left, size);
		right += from_right ? size : 0;
		left += from_right ? 0 : size;
		if (merged % ITEMS_PER_CHECK == 0)
			SskCheckInterrupts();
	}
	memcpy(items, left, (size_t) (left_end - left));
}

void
SskSort(void *items, size_t count, size_t size, SskComparison compare, void *argument)
{
	Order order = {size, compare, argument};
	char *scratch;

	if (count < 2)
		return;
	scratch = SskAlloc(count / 2 * size);
	Sort(items, count, scratch, &order);
	SskFree(scratch);
}

static int
CompareFalling(const void *a, const void *b, void *argument)
{
	const double *values = argument;
	double first = values[*(const int32_t *) a];
	double second = values[*(const int32_t *) b];

	return (first < second) - (first > second);
}

void
SskSortFalling(int32_t *indexes, size_t count, const double *values)
{
	SskSort(indexes, count, sizeof(int32_t), CompareFalling, (void *) values);
}

/* Such floats are in the order of their bits, which are settled a byte at a time. */
float
SskNthLargest(const float *values, size_t count, size_t n)
{
	uint32_t found = 0;
	float result;

	for (int shift = 24; shift >= 0; shift -= 8)
	{
		size_t counts[256] = {0};
		uint32_t digit = 255;

		for (size_t i = 0; i < count; i++)
		{
			uint32_t bits;

			if (i % 65536 == 0)
				SskCheckInterrupts();
			memcpy(&bits, &values[i], sizeof(bits));
			counts[bits >> shift & 255] += (bits ^ found) >> shift >> 8 == 0;
		}
		for (; counts[digit] < n; digit--)
			n -= counts[digit];
		found |= digit << shift;
	}
	memcpy(&result, &found, sizeof(result));
	return result;
}
