/*
 * From UTF-8 to cleaned code points.
 *
 * utf8proc does the folding, but slowly, so it sees only what needs it. A
 * character that nothing before it can combine with starts a segment, and
 * segments fold independently. Most are one character that folds to one other,
 * which a table remembers.
 */
#include "text/text.h"

#include <string.h>
#include <utf8proc.h>

#include "text/loose.h"

#define FOLDING                                                                                    \
	(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE)

/* Reordering marks takes quadratic time, so longer runs of them are folded in pieces. */
#define MAX_SEGMENT 128

/* The most that one character decomposes into. */
#define MAX_EXPANSION 18

#define CHARS_PER_CHECK 65536

/* Folding deletes it, but in scripts without spaces it divides words. */
#define ZERO_WIDTH_SPACE 0x200B

/* Before 2.11.2, utf8proc dropped it after a Hangul syllable. */
#define HANGUL_O_YAE 0x11A7

/* A character's traits: these flags, above its folded form if that is one character. */
#define FOLDED_MASK 0x1FFFFF
#define KNOWN (1U << 24)
#define STARTS_SEGMENT (1U << 25)
#define ENDS_SEGMENT (1U << 26)
#define WORD_CHAR (1U << 27)

/* Filled on demand; pages never touched take no memory. */
static uint32_t traits[SSK_CODE_POINTS];
static SskChar loosened[SSK_CODE_POINTS];

bool
SskIsMark(SskChar c)
{
	utf8proc_category_t category = utf8proc_category((int32_t) c);

	return category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
}

static bool
CanCombineWithPrevious(int32_t c)
{
	/* Marks, Hangul vowels and finals, and Kirat Rai vowel signs. */
	return SskIsMark((SskChar) c) || (c >= 0x1160 && c <= 0x11FF) || (c >= 0x16D63 && c <= 0x16D6A);
}

static uint32_t
FindTraits(SskChar c)
{
	int32_t pieces[MAX_EXPANSION];
	int unused = 0;
	utf8proc_ssize_t count =
		utf8proc_decompose_char((int32_t) c, pieces, MAX_EXPANSION, FOLDING, &unused);
	utf8proc_category_t category = utf8proc_category((int32_t) c);
	uint32_t found = KNOWN;

	if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO)
		found |= WORD_CHAR;
	if (count > 0 && count <= MAX_EXPANSION && !CanCombineWithPrevious(pieces[0]))
	{
		found |= STARTS_SEGMENT;
		if (utf8proc_normalize_utf32(pieces, count, FOLDING) == 1)
			found |= (uint32_t) pieces[0];
	}
	return found;
}

SSK_INLINE uint32_t
Traits(SskChar c)
{
	if (traits[c] == 0)
		traits[c] = FindTraits(c);
	return traits[c];
}

bool
SskIsWordChar(SskChar c)
{
	return (Traits(c) & WORD_CHAR) != 0;
}

/* Thai to Myanmar, Khmer, Han with kana and Yi, and the later blocks of Han and kana. */
static bool
IsWrittenWithoutSpaces(SskChar c)
{
	return (c >= 0xE00 && c <= 0x109F) || (c >= 0x1780 && c <= 0x17FF) ||
		   (c >= 0x2E80 && c <= 0xA4CF) || (c >= 0xF900 && c <= 0xFAFF) ||
		   (c >= 0xFF66 && c <= 0xFF9F) || (c >= 0x20000 && c <= 0x3FFFF);
}

bool
SskIsWordBoundary(SskChar before, SskChar after)
{
	if (after >= 0x300 && SskIsMark(after))
		return SskIsSpace(before);
	return !(Traits(before) & Traits(after) & WORD_CHAR) || IsWrittenWithoutSpaces(before) ||
		   IsWrittenWithoutSpaces(after);
}

/* Unicode's White_Space property. */
bool
SskIsSpace(SskChar c)
{
	if (c < 0x80)
		return (c == ' ') | (c - '\t' < 5);
	return c == 0x85 || c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || c == 0x2028 ||
		   c == 0x2029 || c == 0x202F || c == 0x205F || c == 0x3000;
}

const char *
SskUnicodeVersion(void)
{
	return utf8proc_unicode_version();
}

bool
SskCleaningIsSettled(SskChar c)
{
	return c != HANGUL_O_YAE && utf8proc_category((int32_t) c) != UTF8PROC_CATEGORY_CN;
}

static void __attribute__((noreturn)) RefuseEncoding(void)
{
	SskError(SSK_MALFORMED,
			 "Convert it with convert_from(), or use a database with a known encoding.",
			 "a text is not valid UTF-8");
}

SSK_INLINE SskChar
NextChar(const uint8_t **next, const uint8_t *end)
{
	int32_t c = **next;
	utf8proc_ssize_t size = c < 0x80 ? 1 : utf8proc_iterate(*next, end - *next, &c);

	if (size < 0 || c == 0)
		RefuseEncoding();
	*next += size;
	return (SskChar) c;
}

static int32_t
Decode(const uint8_t *next, const uint8_t *end, SskChar *chars)
{
	int32_t length = 0;

	while (next < end)
	{
		chars[length++] = NextChar(&next, end);
		if (length % CHARS_PER_CHECK == 0)
			SskCheckInterrupts();
	}
	return length;
}

/* Appends a folded segment, leaving the buffer with room for `reserve` more characters. */
static int32_t
FoldSegment(const uint8_t *start, const uint8_t *end, SskTextBuffer *buffer, int32_t length,
			int32_t reserve)
{
	int32_t folded[MAX_SEGMENT * MAX_EXPANSION];
	utf8proc_ssize_t count =
		utf8proc_decompose(start, end - start, folded, SSK_LENGTH_OF(folded), FOLDING);

	if (count < 0 || count > SSK_LENGTH_OF(folded))
		RefuseEncoding();
	count = utf8proc_normalize_utf32(folded, count, FOLDING);
	SskTextBufferReserve(buffer, length + count + reserve);
	memcpy(buffer->chars + length, folded, (size_t) count * sizeof(SskChar));
	SskCheckInterrupts();
	return length + (int32_t) count;
}

SSK_INLINE uint32_t
NextTraits(const uint8_t **next, const uint8_t *end, bool words)
{
	SskChar c = NextChar(next, end);

	return words && c == ZERO_WIDTH_SPACE ? STARTS_SEGMENT | ENDS_SEGMENT | ' ' : Traits(c);
}

static int32_t
Fold(const uint8_t *next, const uint8_t *end, int32_t remaining, bool words, SskTextBuffer *buffer)
{
	const uint8_t *segment = next;
	uint32_t first = NextTraits(&next, end, words);
	int32_t segment_length = 1;
	int32_t length = 0;

	for (;;)
	{
		const uint8_t *here = next;
		uint32_t current = here < end ? NextTraits(&next, end, words) : STARTS_SEGMENT;

		if (--remaining % CHARS_PER_CHECK == 0)
			SskCheckInterrupts();
		if (!(current & STARTS_SEGMENT) && segment_length < MAX_SEGMENT && !(first & ENDS_SEGMENT))
		{
			segment_length++;
			continue;
		}
		if (segment_length == 1 && (first & FOLDED_MASK) != 0)
			buffer->chars[length++] = first & FOLDED_MASK;
		else
			length = FoldSegment(segment, here, buffer, length, remaining);
		if (here == end)
			return length;
		segment = here;
		first = current;
		segment_length = 1;
	}
}

/* Keeps the runs of word characters, or of anything but white space, with one space between. */
SSK_INLINE int32_t
JoinRuns(SskChar *chars, int32_t length, bool words)
{
	int32_t kept = 0;
	bool after_space = true;

	for (int32_t i = 0; i < length; i++)
	{
		SskChar c = chars[i];
		bool space = words ? !SskIsWordChar(c) : SskIsSpace(c);

		chars[kept] = space ? ' ' : c;
		kept += !(space & after_space);
		after_space = space;
	}
	return kept - (kept > 0 && after_space);
}

/* Returns false, having done nothing, if the text has no word. */
static bool
KeepWords(SskChar *chars, int32_t *length)
{
	int32_t first = 0;

	while (first < *length && !SskIsWordChar(chars[first]))
		first++;
	if (first == *length)
		return false;
	*length = JoinRuns(chars, *length, true);
	return true;
}

SSK_INLINE SskChar
Loosened(SskChar c)
{
	if (loosened[c] == 0)
		loosened[c] = SskIsSpace(c) ? ' ' : SskLoosen(c);
	return loosened[c];
}

/* Returns false, having done nothing, if nothing would be left. */
static bool
Loosen(SskChar *chars, int32_t *length)
{
	int32_t end = *length;
	int32_t first = 0;
	int32_t kept = 0;
	bool after_space = false;

	while (first < end && (Loosened(chars[first]) == ' ' || Loosened(chars[first]) == SSK_DROPPED))
		first++;
	if (first == end)
		return false;
	for (int32_t i = first; i < end; i++)
	{
		SskChar c = Loosened(chars[i]);

		if (c == SSK_DROPPED)
			continue;
		chars[kept] = c;
		kept += !((c == ' ') & after_space);
		after_space = c == ' ';
	}
	*length = kept - after_space;
	return true;
}

SskText
SskPad(SskTextBuffer *buffer, int32_t length)
{
	SskChar *chars = SskTextBufferReserve(buffer, (int64_t) length + 2);

	memmove(chars + 1, chars, (size_t) length * sizeof(SskChar));
	chars[0] = chars[length + 1] = ' ';
	return (SskText){chars, length + 2};
}

SskText
SskWithoutPadding(SskText text, SskCleaning cleaning)
{
	/* Only a text that is not cleaned can start with a space of its own. */
	if (cleaning == SSK_CLEAN_NONE || text.length == 0 || text.chars[0] != ' ')
		return text;
	return (SskText){text.chars + 1, text.length - 2};
}

/* Whether ASCII text has no white space but single spaces between other characters. */
static bool
HasTidySpaces(const uint8_t *bytes, int32_t length)
{
	uint8_t untidy = bytes[0] <= ' ' || bytes[length - 1] <= ' ';

	for (int32_t i = 1; i < length; i++)
		untidy |= (bytes[i] < ' ') | ((bytes[i] == ' ') & (bytes[i - 1] == ' '));
	return !untidy;
}

int32_t
SskCountChars(const char *utf8, size_t size)
{
	int32_t count = 0;

	if (size > (size_t) 4 * SSK_MAX_TEXT_LENGTH)
		SskRefuseLongText();
	for (size_t i = 0; i < size; i++)
		count += (utf8[i] & 0xC0) != 0x80;
	if (count > SSK_MAX_TEXT_LENGTH)
		SskRefuseLongText();
	return count;
}

/* The loops over bytes have no branches, so that they compile to vector code. */
SskText
SskCleanText(const char *utf8, size_t size, SskCleaning cleaning, SskTextBuffer *buffer)
{
	const uint8_t *restrict bytes = (const uint8_t *) utf8;
	bool padded = (cleaning & SSK_CLEAN_PADDED) != 0;
	uint8_t all_bits = 0;
	bool ascii;
	int32_t length;
	SskChar *chars;

	if (size > (size_t) 4 * SSK_MAX_TEXT_LENGTH)
		SskRefuseLongText();
	for (size_t i = 0; i < size; i++)
		all_bits |= bytes[i];
	ascii = all_bits < 0x80;
	length = ascii ? (int32_t) size : SskCountChars(utf8, size);
	if (length > SSK_MAX_TEXT_LENGTH)
		SskRefuseLongText();
	chars = SskTextBufferReserve(buffer, length);
	if (size == 0)
		return (SskText){chars, 0};

	cleaning = SskUnpadded(cleaning);
	if (cleaning == SSK_CLEAN_NONE && ascii)
		for (int32_t i = 0; i < length; i++)
			chars[i] = bytes[i];
	else if (cleaning == SSK_CLEAN_NONE)
		length = Decode(bytes, bytes + size, chars);
	else if (ascii)
		for (int32_t i = 0; i < length; i++)
			chars[i] = (uint8_t) (bytes[i] | ((uint8_t) (bytes[i] - 'A') < 26 ? 0x20 : 0));
	else
		length = Fold(bytes, bytes + size, length, cleaning == SSK_CLEAN_WORDS, buffer);

	if (cleaning == SSK_CLEAN_WORDS && KeepWords(buffer->chars, &length))
		padded = true;
	else if (cleaning != SSK_CLEAN_NONE &&
			 !(cleaning == SSK_CLEAN_LOOSE && Loosen(buffer->chars, &length)) &&
			 !(ascii && HasTidySpaces(bytes, length)))
		length = JoinRuns(buffer->chars, length, false);
	if (length > SSK_MAX_TEXT_LENGTH)
		SskRefuseLongText();
	return padded && length > 0 ? SskPad(buffer, length) : (SskText){buffer->chars, length};
}
