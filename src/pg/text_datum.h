/* Values of the type text. */
#ifndef SSK_TEXT_DATUM_H
#define SSK_TEXT_DATUM_H

#include "postgres.h"

#include "fmgr.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "text/body.h"
#include "text/locate.h"

/* A text or varchar in the database's encoding, cleaned. Lasts until the buffer's next use. */
extern SskText SskTextFromDatum(Datum value, SskCleaning cleaning, SskTextBuffer *buffer);
extern Datum SskTextToDatum(SskText source);

/* A text, or the elements of a text[]. It may point into the value, or into new memory. */
extern SskBody SskBodyFromDatum(Datum value, bool is_array);

/* From a span of the text's code points to one that substr takes. */
extern SskSpan SskSpanInDatum(Datum value, SskSpan span);

/* Whether a short text's bytes are characters, which SskTextFromDatum insists on. */
extern bool SskTextIsDecodable(Datum value);

/* A text as it was passed, still toasted, to tell when it comes again. Starts zeroed. */
typedef struct SskRawText
{
	char *bytes;
	size_t size; /* 0 if there is none */
	size_t capacity;
} SskRawText;

extern bool SskRawTextIs(const SskRawText *raw, Datum value);
extern void SskRawTextKeep(SskRawText *raw, Datum value);

/* A growing list of cleaned texts. Starts zeroed. */
typedef struct SskTextList
{
	SskText *texts;
	int32 count;
	int32 capacity;
	SskArena arena;
	SskTextBuffer buffer;
} SskTextList;

extern void SskTextListAppend(SskTextList *list, SskText cleaned);
extern void SskTextListAppendDatum(SskTextList *list, Datum value, SskCleaning cleaning);

#endif
