/*
 * Texts as Unicode code points, and the ways of cleaning them. Every other
 * folder sees only cleaned texts. Given " Café  Str., 4":
 *
 *		none	" Café  Str., 4"
 *		fold	"café str., 4"
 *		words	" café str 4 "
 *		loose	"cafe str 4"
 *
 * A text with nothing left is blank.
 */
#ifndef SSK_TEXT_H
#define SSK_TEXT_H

#include "base/arena.h"
#include "base/bytes.h"

#define SSK_MAX_TEXT_LENGTH (16 * 1024 * 1024) /* without padding */
#define SSK_CODE_POINTS 0x110000

/* A code point, never 0. */
typedef uint32_t SskChar;

typedef struct SskText
{
	const SskChar *chars;
	int32_t length;
} SskText;

/* Room for one text at a time. Starts zeroed. */
typedef struct SskTextBuffer
{
	SskChar *chars;
	int32_t capacity;
} SskTextBuffer;

/* The numbers are stored. */
typedef enum SskCleaning
{
	SSK_CLEAN_NONE = 0,
	SSK_CLEAN_FOLD = 1,
	SSK_CLEAN_WORDS = 2,
	SSK_CLEAN_LOOSE = 3,

	/* Added to one of those, and not stored: a space at each end of a text that is not blank. */
	SSK_CLEAN_PADDED = 4
} SskCleaning;

SSK_INLINE SskCleaning
SskUnpadded(SskCleaning cleaning)
{
	return (SskCleaning) (cleaning & ~SSK_CLEAN_PADDED);
}

/* Decodes UTF-8 and cleans it. The result lasts until the buffer's next use. */
extern SskText SskCleanText(const char *utf8, size_t size, SskCleaning cleaning,
							SskTextBuffer *buffer);

/* Refuses more than a text may have. */
extern int32_t SskCountChars(const char *utf8, size_t size);

/* Adds padding to the buffer's text; and takes away any that a cleaning has added. */
extern SskText SskPad(SskTextBuffer *buffer, int32_t length);
extern SskText SskWithoutPadding(SskText text, SskCleaning cleaning);

extern const char *SskUnicodeVersion(void);

/* False if another version of utf8proc is known to clean the character differently, or may. */
extern bool SskCleaningIsSettled(SskChar c);

extern bool SskIsWordChar(SskChar c);
extern bool SskIsSpace(SskChar c);
extern bool SskIsMark(SskChar c);

/* A symbol is a word of its own, as is each character of a script without spaces. */
extern bool SskIsWordBoundary(SskChar before, SskChar after);

/* Makes room for that many characters, keeping the contents; refuses more than a text may have. */
extern SskChar *SskTextBufferReserve(SskTextBuffer *buffer, int64_t length);
extern void SskRefuseLongText(void) __attribute__((noreturn));

extern SskText SskTextCopy(SskText text, SskArena *arena);
extern bool SskTextEqual(SskText a, SskText b);
extern bool SskTextIsValid(SskText text);
extern bool SskIsAscii(SskText text);

/* Code point order, which is also the byte order of UTF-8. */
extern int SskTextCompare(SskText a, SskText b);

/* The same on every machine and in every release. */
extern uint64_t SskTextHash(SskText text);

/* Returns a new, NUL-terminated string. */
extern char *SskTextToUtf8(SskText text, size_t *size);

extern void SskTextWrite(SskText text, SskWriter *writer);
extern SskText SskTextRead(SskReader *reader, SskTextBuffer *buffer);

#endif
