/*
 * A longer beginning of a text never cleans to less, so a binary search needs no
 * record of the cleaning.
 */
#include "text/locate.h"

#include "text/loose.h"

typedef struct Locator
{
	const char *utf8;
	size_t size;
	SskCleaning cleaning;
	SskChar first; /* of the whole cleaned text */
	SskTextBuffer buffer;
} Locator;

static SskText
CleanBeginning(Locator *locator, size_t size)
{
	return SskWithoutPadding(SskCleanText(locator->utf8, size, locator->cleaning, &locator->buffer),
							 locator->cleaning);
}

SSK_INLINE bool
StartsChar(char byte)
{
	return (byte & 0xC0) != 0x80;
}

/* Such a first character may yet combine with what follows. */
static bool
IsLetter(SskChar c)
{
	return SskIsWordChar(c) && !SskIsMark(c) && SskLoosen(c) != SSK_DROPPED;
}

/* The fewest characters that clean to that many. */
static int32_t
CharsNeeded(Locator *locator, int32_t wanted)
{
	size_t low = 0;
	size_t high = locator->size;
	int32_t count = 0;

	while (low < high)
	{
		size_t middle = (low + high) / 2;
		size_t size = middle;
		SskText cleaned;

		while (!StartsChar(locator->utf8[size]))
			size--;
		cleaned = CleanBeginning(locator, size);

		/* Punctuation alone is kept, but goes once anything else follows it. */
		if (cleaned.length >= wanted &&
			(cleaned.chars[0] == locator->first || IsLetter(cleaned.chars[0])))
			high = middle;
		else
			low = middle + 1;
	}
	for (size_t i = 0; i < low; i++)
		count += StartsChar(locator->utf8[i]);
	return count;
}

SskSpan
SskLocate(SskText given, SskCleaning cleaning, SskSpan piece)
{
	Locator locator = {.cleaning = SskUnpadded(cleaning)};
	SskSpan span;

	locator.utf8 = SskTextToUtf8(given, &locator.size);
	locator.first = CleanBeginning(&locator, locator.size).chars[0];
	span = (SskSpan){CharsNeeded(&locator, piece.start + 1) - 1, CharsNeeded(&locator, piece.end)};
	while (span.end < given.length && SskIsMark(given.chars[span.end]) &&
		   locator.cleaning != SSK_CLEAN_NONE)
		span.end++;
	return span;
}
