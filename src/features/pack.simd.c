#include "features/pack.h"

#include "base/simd.h"

SSK_INLINE bool
Pack(SskKey *restrict keys, const SskChar *chars, int32_t count, const int32_t *offsets, int n)
{
	const int bits = SskKeyCharBits(n);
	const SskChar *from[SSK_MAX_PACKED_LENGTH];
	SskKey spilled = 0;

	for (int k = 0; k < n; k++)
		from[k] = chars + offsets[k];
	for (int32_t i = 0; i < count; i++)
	{
		SskKey key = SskKeyTag(n);
		SskKey all_bits = 0;

		for (int k = 0; k < n; k++)
		{
			key |= (SskKey) from[k][i] << (k * bits);
			all_bits |= from[k][i];
		}
		all_bits = n <= SSK_ALWAYS_PACKED_LENGTH ? 0 : all_bits >> bits;
		keys[i] = all_bits == 0 ? key : SSK_KEY_HASHED;
		spilled |= all_bits;
	}
	return spilled == 0;
}

#define LENGTH(n)                                                                                  \
	case n:                                                                                        \
		return Pack(keys, chars, count, pattern->offsets, n)

bool
SSK_VARIANT(SskPackKeys)(SskKey *restrict keys, const SskChar *chars, int32_t count,
						 const SskPattern *pattern)
{
	switch (pattern->n)
	{
		LENGTH(1);
		LENGTH(2);
		LENGTH(3);
		LENGTH(4);
		LENGTH(5);
		LENGTH(6);
		LENGTH(7);
		LENGTH(SSK_MAX_PACKED_LENGTH);
		default:
			for (int32_t i = 0; i < count; i++)
				keys[i] = SSK_KEY_HASHED;
			return false;
	}
}
