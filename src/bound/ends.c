#include "bound/ends.h"

#include "features/damping.h"

SskEndBounds *
SskEndBoundsCreate(SskPrepared *phrase, const SskPresence *presence)
{
	SskEndBounds *ends = SSK_NEW(SskEndBounds, 1);
	const double *damped = SskDampingTable(SSK_MOST_HALVES + 2);
	size_t room = presence->window_span + 1 + SSK_ENDS_SLACK;
	int32_t *next = SSK_NEW_ZERO(int32_t, room * (4 * SSK_MAIN_PARTS + 1));

	SskLookupFill(&ends->lookup, phrase);
	ends->longest = presence->passage_span - 2;
	for (int added = 1; added <= 2; added++)
	{
		double least = 1;

		for (int halves = 0; halves < SSK_MOST_HALVES; halves++)
		{
			least = SSK_MIN(least, damped[halves + added] * damped[halves + added] -
									   damped[halves] * damped[halves]);
			ends->rises[added - 1][halves] = (int32_t) (least * SSK_SQUARE_UNIT);
		}
		ends->rises[added - 1][SSK_MOST_HALVES] = 0;
	}
	for (int part = 0; part < SSK_MAIN_PARTS; part++, next += 4 * room)
	{
		ends->products[part] = next;
		ends->squares[part] = next + room;
		ends->padded_products[part] = next + 2 * room;
		ends->padded_squares[part] = next + 3 * room;
	}
	ends->factors = SSK_NEW_ZERO(float, 2 * room);
	ends->bounds = ends->factors + room;
	ends->bytes = (uint8_t *) next;
	return ends;
}

void
SskEndBoundsFree(SskEndBounds *ends)
{
	SskFree(ends->products[0]);
	SskFree(ends->factors);
	SskFree(ends);
}
