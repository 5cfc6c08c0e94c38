/* From a piece of a cleaned text back to the text as it was given. */
#ifndef SSK_LOCATE_H
#define SSK_LOCATE_H

#include "text/text.h"

/* Characters from `start` up to `end`. */
typedef struct SskSpan
{
	int32_t start;
	int32_t end;
} SskSpan;

/* The piece is not empty, does not count padding, and neither starts nor ends with a space. */
extern SskSpan SskLocate(SskText given, SskCleaning cleaning, SskSpan piece);

#endif
