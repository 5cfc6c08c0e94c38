/*
 * A set of features (subsequences or words), numbered from 0 in order of
 * arrival.
 *
 * A feature's key depends on its characters alone, and is the same on every
 * machine and in every release. Short features are packed into it whole. The
 * key of any other is a hash, and its characters are kept and compared, so two
 * features are never merged.
 */
#ifndef SSK_VOCABULARY_H
#define SSK_VOCABULARY_H

#include "text/text.h"

typedef uint64_t SskKey;

#define SSK_NOT_FOUND (-1)
#define SSK_MAX_PACKED_LENGTH 8

/* Starts zeroed. */
typedef struct SskVocabulary
{
	int32_t count;
	SskKey *keys; /* by id */

	/* The rest is private. */
	int32_t capacity;
	int32_t *slots; /* open addressing: id + 1, or 0 */
	int slot_bits;	/* 0 while the slots are not filled in */
	size_t slot_capacity;
	SskText *spellings; /* by id, set for hashed keys only; NULL until there is one */
	SskArena arena;
} SskVocabulary;

/* A key's high bits, well mixed: use the top of the result to pick a bucket. */
SSK_INLINE uint64_t
SskKeyMix(SskKey key)
{
	key *= UINT64_C(0x9E3779B97F4A7C15);
	return (key ^ (key >> 32)) * UINT64_C(0xD6E8FEB86659FD93);
}

extern SskKey SskKeyOf(SskText feature);

/* Empties it, keeping its memory, and makes room for about that many features. */
extern void SskVocabularyReset(SskVocabulary *vocabulary, int32_t expected);
extern void SskVocabularyFree(SskVocabulary *vocabulary);

/* Adding copies the characters. */
extern int32_t SskVocabularyAdd(SskVocabulary *vocabulary, SskText feature);
extern int32_t SskVocabularyFind(const SskVocabulary *vocabulary, SskText feature);

/* For each feature of `from`, sets ids[its id there] to its id in `vocabulary`. */
extern void SskVocabularyAddAll(SskVocabulary *vocabulary, const SskVocabulary *from, int32_t *ids);
extern void SskVocabularyFindAll(const SskVocabulary *vocabulary, const SskVocabulary *from,
								 int32_t *ids);

/* The feature's characters, which may be put in the room given. */
extern SskText SskVocabularySpell(const SskVocabulary *vocabulary, int32_t id,
								  SskChar room[SSK_MAX_PACKED_LENGTH]);

/* A new array of all ids, in code point order of their features. */
extern int32_t *SskVocabularyOrder(const SskVocabulary *vocabulary);

/*
 * Writes the features with these ids, which must be in code point order.
 * Reading numbers them from 0 in that order, into an empty vocabulary.
 */
extern void SskVocabularyWrite(const SskVocabulary *vocabulary, const int32_t *ids, int32_t count,
							   SskWriter *writer);
extern void SskVocabularyRead(SskVocabulary *vocabulary, SskReader *reader);

#endif
