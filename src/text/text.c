/* Comparing, copying and storing texts. */
#include "text/text.h"

#include <string.h>
#include <utf8proc.h>

void
SskRefuseLongText(void)
{
	SskError(SSK_OVER_LIMIT, "Shorten it with left(), or split it into pieces.",
			 "a text is longer than the limit of %d characters", SSK_MAX_TEXT_LENGTH);
}

SskChar *
SskTextBufferReserve(SskTextBuffer *buffer, int64_t length)
{
	if (length > buffer->capacity || buffer->chars == NULL)
	{
		int64_t capacity =
			SSK_MAX(length, SSK_MIN(2 * buffer->capacity + 128, SSK_MAX_TEXT_LENGTH));

		if (length > SSK_MAX_TEXT_LENGTH + 2)
			SskRefuseLongText();
		SSK_RESIZE(buffer->chars, capacity);
		buffer->capacity = (int32_t) capacity;
	}
	return buffer->chars;
}

SskText
SskTextCopy(SskText text, SskArena *arena)
{
	size_t size = (size_t) text.length * sizeof(SskChar);

	return (SskText){SskCopy(SskArenaAlloc(arena, size), text.chars, size), text.length};
}

bool
SskTextEqual(SskText a, SskText b)
{
	return a.length == b.length &&
		   (a.length == 0 || memcmp(a.chars, b.chars, (size_t) a.length * sizeof(SskChar)) == 0);
}

bool
SskTextIsValid(SskText text)
{
	for (int32_t i = 0; i < text.length; i++)
		if (text.chars[i] == 0 || !utf8proc_codepoint_valid((int32_t) text.chars[i]))
			return false;
	return true;
}

bool
SskIsAscii(SskText text)
{
	SskChar all_bits = 0;

	for (int32_t i = 0; i < text.length; i++)
		all_bits |= text.chars[i];
	return all_bits < 0x80;
}

int
SskTextCompare(SskText a, SskText b)
{
	int32_t shared = SSK_MIN(a.length, b.length);

	for (int32_t i = 0; i < shared; i++)
		if (a.chars[i] != b.chars[i])
			return a.chars[i] < b.chars[i] ? -1 : 1;
	return (a.length > b.length) - (a.length < b.length);
}

SSK_INLINE uint64_t
Absorb(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * UINT64_C(0xBF58476D1CE4E5B9);
	return hash ^ (hash >> 29);
}

uint64_t
SskTextHash(SskText text)
{
	uint64_t hash = UINT64_C(0x9E3779B97F4A7C15);
	int32_t i = 0;

	for (; i + 1 < text.length; i += 2)
		hash = Absorb(hash, text.chars[i] | (uint64_t) text.chars[i + 1] << 32);
	return Absorb(hash, i < text.length ? text.chars[i] : 0);
}

char *
SskTextToUtf8(SskText text, size_t *size)
{
	uint8_t *utf8 = SskAlloc((size_t) text.length * 4 + 1);
	size_t used = 0;

	for (int32_t i = 0; i < text.length; i++)
		used += (size_t) utf8proc_encode_char((int32_t) text.chars[i], utf8 + used);
	utf8[used] = '\0';
	if (size != NULL)
		*size = used;
	return (char *) utf8;
}

void
SskTextWrite(SskText text, SskWriter *writer)
{
	SskWriteNumber(writer, (uint64_t) text.length);
	for (int32_t i = 0; i < text.length; i++)
		SskWriteNumber(writer, text.chars[i]);
}

SskText
SskTextRead(SskReader *reader, SskTextBuffer *buffer)
{
	int32_t length = SskReadCount(reader, 1);
	SskChar *chars = SskTextBufferReserve(buffer, length);

	for (int32_t i = 0; i < length; i++)
		chars[i] = (SskChar) SskReadNumber(reader, SSK_CODE_POINTS - 1);
	if (!SskTextIsValid((SskText){chars, length}))
		SskReaderFail(reader, "a character is invalid");
	return (SskText){chars, length};
}
