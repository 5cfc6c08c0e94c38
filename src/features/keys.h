/*
 * The layout of a feature's key, and the vocabulary's bulk operations on keys.
 * Stored indexes depend on this layout.
 *
 *   0 ...      up to 3 characters of 21 bits, the first lowest
 *   1 LLL ...  4 + LLL characters (up to 8) that each fit 60 / length bits
 *   1 111 ...  60 bits of a hash
 */
#ifndef SSK_KEYS_H
#define SSK_KEYS_H

#include "features/vocabulary.h"

#define SSK_KEY_TAG_SHIFT 60
#define SSK_KEY_HASHED (UINT64_C(15) << SSK_KEY_TAG_SHIFT)
#define SSK_ALWAYS_PACKED_LENGTH 3

SSK_INLINE int
SskKeyCharBits(int32_t length)
{
	static const int bits[SSK_MAX_PACKED_LENGTH + 1] = {21, 21, 21, 21, 15, 12, 10, 8, 7};

	return bits[length];
}

SSK_INLINE SskKey
SskKeyTag(int32_t length)
{
	return length <= SSK_ALWAYS_PACKED_LENGTH ? 0 : (SskKey) (length + 4) << SSK_KEY_TAG_SHIFT;
}

/* Whether every feature of this length packs, given the OR of the characters it may hold. */
SSK_INLINE bool
SskKeyPacks(int32_t length, SskChar all_bits)
{
	return length <= SSK_MAX_PACKED_LENGTH && all_bits >> SskKeyCharBits(length) == 0;
}

/* Whether a key that was read is not 0, and its tag is one of the above. */
SSK_INLINE bool
SskKeyIsValid(SskKey key)
{
	return key != 0 && (key >= SSK_KEY_HASHED || key < SskKeyTag(SSK_MAX_PACKED_LENGTH + 1));
}

/* For a packed key. */
extern SskText SskKeySpell(SskKey key, SskChar room[SSK_MAX_PACKED_LENGTH]);

/* Compares no spellings: after a hashed key, only this function may use the vocabulary. */
extern void SskVocabularyAddKeys(SskVocabulary *vocabulary, const SskKey *keys, int32_t count,
								 int32_t *ids);

/* Room for up to `most` packed keys that are known to be new. The caller raises the count. */
extern SskKey *SskVocabularyAppend(SskVocabulary *vocabulary, int32_t most);

/* Like SskVocabularyAdd, for characters that will outlast the vocabulary's contents. */
extern int32_t SskVocabularyBorrow(SskVocabulary *vocabulary, SskText feature);

/* Like SskVocabularyFindAll, for `count` features from id `first` on. */
extern void SskVocabularyFindSome(const SskVocabulary *vocabulary, const SskVocabulary *from,
								  int32_t first, int32_t count, int32_t *ids);

#endif
