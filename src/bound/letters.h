/* The letters and digits of a byte text under auto, for NAME.simd.c files. */
#ifndef SSK_LETTERS_H
#define SSK_LETTERS_H

#include "base/simd.h"
#include "bound/byte_text.h"

/* Adding this much saturates all but the first `count` values from `first`. */
SSK_INLINE uint64_t
SskOutsideBits(SskUint8s bytes, uint8_t first, uint8_t count)
{
	return SskEqualBits(SskAddUint8s(bytes - first, (SskUint8s){0} + (uint8_t) (UINT8_MAX - count)),
						UINT8_MAX);
}

/* A bit for each byte that is neither. */
SSK_INLINE uint64_t
SskNonLetters(SskUint8s bytes)
{
	return SskOutsideBits(bytes, SSK_FIRST_LETTER_BYTE, SSK_LETTER_BYTES) &
		   SskOutsideBits(bytes, '0', 10);
}

SSK_INLINE SskUint8s
SskWithoutMarks(SskUint8s bytes, bool marks_repeats)
{
	uint8_t marks = marks_repeats * SSK_REPEAT_BITS;

	return (bytes & (uint8_t) ~marks) | (uint8_t) (SSK_NO_REPEAT & marks);
}

#endif
