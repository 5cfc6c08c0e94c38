#ifndef SSK_PACK_H
#define SSK_PACK_H

#include "base/dispatch.h"
#include "features/keys.h"
#include "features/occurrences.h"

/*
 * The keys of a pattern's occurrences at the first `count` characters. Returns
 * whether all pack; one that does not is left as SSK_KEY_HASHED.
 */
SSK_DECLARE_VARIANTS(bool, SskPackKeys,
					 (SskKey *restrict keys, const SskChar *chars, int32_t count,
					  const SskPattern *pattern));

#endif
