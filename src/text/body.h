/* A row's texts before any cleaning: UTF-8, with a zero byte between its columns. */
#ifndef SSK_BODY_H
#define SSK_BODY_H

#include "text/text.h"

#define SSK_MAX_COLUMNS 100

typedef struct SskBody
{
	const char *bytes;
	size_t size;
	int32_t columns;
} SskBody;

SSK_INLINE SskText
SskCleanColumn(SskBody body, int32_t column, SskCleaning cleaning, SskTextBuffer *buffer)
{
	const char *start = body.bytes;
	const char *end = start + body.size;

	for (int32_t passed = 0; passed < column; passed++)
		start = (const char *) memchr(start, 0, end - start) + 1;
	if (column < body.columns - 1)
		end = memchr(start, 0, end - start);
	return SskCleanText(start, end - start, cleaning, buffer);
}

#endif
