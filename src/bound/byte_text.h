/*
 * A byte text is a cleaned text with each character cut down to one byte. Taking
 * different characters for equal can only raise a product of features, so it
 * gives bounds. All of this is part of the index's stored format.
 *
 * Under span, ASCII stays as it is, and other characters keep seven bits. Under
 * auto, the letters of the small alphabets pass for lower case ASCII instead. Most
 * texts then leave two bits of each byte free, which mark where a pair repeats.
 */
#ifndef SSK_BYTE_TEXT_H
#define SSK_BYTE_TEXT_H

#include "text/text.h"

/* So many bytes before the end of a byte text can be read, however short it is. */
#define SSK_BYTE_TEXT_REACH 64

/* Under auto, these stand for characters that no word begins or ends between, as do the digits. */
#define SSK_FIRST_LETTER_BYTE 0x60
#define SSK_LETTER_BYTES 32

/*
 * Each flips if the pair that ends here, with the character before or with the one
 * before that, has a weight of 1 without it. Near pairs count first.
 */
#define SSK_NEAR_REPEAT 0x80
#define SSK_SKIPPING_REPEAT 0x20
#define SSK_REPEAT_BITS (SSK_NEAR_REPEAT | SSK_SKIPPING_REPEAT)
#define SSK_NO_REPEAT 0x20

/* Room for one byte text at a time. Starts zeroed. */
typedef struct SskByteBuffer
{
	uint8_t *memory;
	int32_t capacity;
} SskByteBuffer;

extern uint8_t SskAutoByte(SskChar c);
extern uint8_t *SskAutoByteText(SskByteBuffer *buffer, SskText text);
extern uint8_t *SskSpanByteText(SskByteBuffer *buffer, SskText text);

/* For a byte text under auto. Returns false, having done nothing, if the bits are not free. */
extern bool SskMarkRepeats(uint8_t *bytes, SskText text);

#endif
