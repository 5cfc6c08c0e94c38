#include "bound/byte_text.h"

#include "features/alphabet.h"

/* Latin, Greek, Cyrillic, Armenian, Hebrew and Arabic lie below this. */
#define SMALL_ALPHABETS_END 0x700

#define MOST_LETTERS 128

static uint8_t *
Reserve(SskByteBuffer *buffer, int32_t length)
{
	if (length >= buffer->capacity)
	{
		SSK_RESIZE(buffer->memory, SSK_BYTE_TEXT_REACH + length + 256);
		memset(buffer->memory, 0, SSK_BYTE_TEXT_REACH);
		buffer->capacity = length + 256;
	}
	return buffer->memory + SSK_BYTE_TEXT_REACH;
}

uint8_t *
SskSpanByteText(SskByteBuffer *buffer, SskText text)
{
	uint8_t *restrict bytes = Reserve(buffer, text.length);

	for (int32_t i = 0; i < text.length; i++)
		bytes[i] = text.chars[i] < 0x80 ? text.chars[i] : 0x80 | (text.chars[i] & 0x7F);
	return bytes;
}

SSK_INLINE bool
KeepsItsByte(SskChar c)
{
	return (c - ' ' < 32) | (c - 'a' < 26);
}

uint8_t
SskAutoByte(SskChar c)
{
	if (KeepsItsByte(c))
		return c;
	if (c >= 0x80 && c < SMALL_ALPHABETS_END && SskIsWordChar(c))
		return SSK_FIRST_LETTER_BYTE + c % SSK_LETTER_BYTES;
	return 0x80 | (c & 0x7F);
}

uint8_t *
SskAutoByteText(SskByteBuffer *buffer, SskText text)
{
	uint8_t *restrict bytes = Reserve(buffer, text.length);
	uint32_t others = 0;

	for (int32_t i = 0; i < text.length; i++)
	{
		bytes[i] = (uint8_t) text.chars[i];
		others |= !KeepsItsByte(text.chars[i]);
	}
	for (int32_t i = 0; others && i < text.length; i++)
		bytes[i] = SskAutoByte(text.chars[i]);
	return bytes;
}

bool
SskMarkRepeats(uint8_t *bytes, SskText text)
{
	static uint8_t halves[MOST_LETTERS][MOST_LETTERS];
	SskChar letters[MOST_LETTERS];
	SskChar *codes = SSK_NEW(SskChar, text.length);
	bool is_free = SskEncodeText(text, MOST_LETTERS, letters, codes) > 0;

	for (int32_t i = 0; i < text.length; i++)
		is_free &= (bytes[i] & SSK_REPEAT_BITS) == SSK_NO_REPEAT;
	for (int step = 1; step <= 2 && is_free; step++)
		for (int32_t i = step; i < text.length; i++)
		{
			uint8_t *count = &halves[codes[i - step]][codes[i]];

			bytes[i] ^= *count < 2 ? 0 : step == 1 ? SSK_NEAR_REPEAT : SSK_SKIPPING_REPEAT;
			*count = SSK_MIN(*count + 3 - step, 2);
		}
	for (int step = 1; step <= 2 && is_free; step++)
		for (int32_t i = step; i < text.length; i++)
			halves[codes[i - step]][codes[i]] = 0;
	SskFree(codes);
	return is_free;
}
