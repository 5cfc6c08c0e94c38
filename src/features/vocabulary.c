/* A hash table with linear probing, kept sparse so that most probes end at once. */
#include "features/keys.h"

#include <string.h>

#define LEAST_SLOT_BITS 6
#define MAX_FEATURES (1 << 29)
#define BATCH 1024

/* The nearer the cache that a table fits, the sparser it is kept. */
#define FAST_SLOTS 8192
#define CACHED_SLOTS 262144

SskKey
SskKeyOf(SskText feature)
{
	if (feature.length <= SSK_MAX_PACKED_LENGTH)
	{
		int bits = SskKeyCharBits(feature.length);
		SskKey key = SskKeyTag(feature.length);
		SskChar all_bits = 0;

		for (int32_t i = 0; i < feature.length; i++)
		{
			key |= (SskKey) feature.chars[i] << (i * bits);
			all_bits |= feature.chars[i];
		}
		if (SskKeyPacks(feature.length, all_bits))
			return key;
	}
	return SskTextHash(feature) | SSK_KEY_HASHED;
}

SSK_INLINE size_t
HomeSlot(SskKey key, int slot_bits)
{
	return (key ^ key >> 29) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - slot_bits);
}

static int
SlotBitsFor(int64_t count)
{
	int64_t slots = SSK_MAX(SSK_MIN(8 * count, FAST_SLOTS),
							SSK_MAX(SSK_MIN(4 * count, CACHED_SLOTS), 2 * count));

	return slots <= 1 << LEAST_SLOT_BITS ? LEAST_SLOT_BITS
										 : 64 - __builtin_clzll((uint64_t) slots - 1);
}

static void
ReserveSlots(SskVocabulary *vocabulary, int slot_bits)
{
	size_t slot_count = (size_t) 1 << slot_bits;

	if (slot_count > vocabulary->slot_capacity)
	{
		int32_t *slots = SSK_NEW(int32_t, slot_count);

		SskFree(vocabulary->slots);
		vocabulary->slots = slots;
		vocabulary->slot_capacity = slot_count;
	}
}

static void
Rehash(SskVocabulary *vocabulary, int slot_bits)
{
	size_t slot_count = (size_t) 1 << slot_bits;

	vocabulary->slot_bits = 0;
	ReserveSlots(vocabulary, slot_bits);
	SskZero(vocabulary->slots, slot_count * sizeof(int32_t));
	for (int32_t id = 0; id < vocabulary->count; id++)
	{
		size_t slot = HomeSlot(vocabulary->keys[id], slot_bits);

		while (vocabulary->slots[slot] != 0)
			slot = (slot + 1) & (slot_count - 1);
		vocabulary->slots[slot] = id + 1;
		if (id % BATCH == BATCH - 1)
			SskCheckInterrupts();
	}
	vocabulary->slot_bits = slot_bits;
}

/* Appended keys are hashed only if somebody looks one up, in room that is already there. */
SSK_INLINE void
RequireSlots(const SskVocabulary *vocabulary)
{
	if (vocabulary->slot_bits == 0)
		Rehash((SskVocabulary *) vocabulary, SlotBitsFor(vocabulary->count));
}

static void
Grow(SskVocabulary *vocabulary, int64_t needed)
{
	int64_t capacity = SSK_MAX(needed, vocabulary->capacity + vocabulary->capacity / 2 + 16);

	if (needed > MAX_FEATURES)
		SskError(SSK_OVER_LIMIT, "Lower n or gap.", "the texts have more than %d features",
				 MAX_FEATURES);
	SSK_RESIZE(vocabulary->keys, capacity);
	if (vocabulary->spellings != NULL)
		SSK_RESIZE(vocabulary->spellings, capacity);
	vocabulary->capacity = (int32_t) capacity;
}

SSK_INLINE void
Reserve(SskVocabulary *vocabulary, int32_t more)
{
	int64_t needed = (int64_t) vocabulary->count + more;
	int slot_bits = SlotBitsFor(needed);

	if (needed > vocabulary->capacity)
		Grow(vocabulary, needed);
	if (slot_bits > vocabulary->slot_bits)
		Rehash(vocabulary, slot_bits);
}

void
SskVocabularyReset(SskVocabulary *vocabulary, int32_t expected)
{
	vocabulary->count = 0;
	vocabulary->slot_bits = 0;
	SskArenaReset(&vocabulary->arena);
	if (expected > 0)
		Reserve(vocabulary, expected);
}

SskKey *
SskVocabularyAppend(SskVocabulary *vocabulary, int32_t most)
{
	int64_t needed = (int64_t) vocabulary->count + most;

	if (needed > vocabulary->capacity)
		Grow(vocabulary, needed);
	vocabulary->slot_bits = 0;
	ReserveSlots(vocabulary, SlotBitsFor(needed));
	return vocabulary->keys + vocabulary->count;
}

void
SskVocabularyFree(SskVocabulary *vocabulary)
{
	SskFree(vocabulary->keys);
	SskFree(vocabulary->slots);
	SskFree(vocabulary->spellings);
	SskArenaFree(&vocabulary->arena);
	memset(vocabulary, 0, sizeof(*vocabulary));
}

/* The slot that holds the feature, or the empty one where it belongs. */
SSK_INLINE size_t
Probe(const SskVocabulary *vocabulary, SskKey key, const SskText *spelling)
{
	size_t mask = ((size_t) 1 << vocabulary->slot_bits) - 1;

	for (size_t slot = HomeSlot(key, vocabulary->slot_bits);; slot = (slot + 1) & mask)
	{
		int32_t id = vocabulary->slots[slot] - 1;

		if (id < 0 ||
			(vocabulary->keys[id] == key &&
			 (key < SSK_KEY_HASHED || SskTextEqual(vocabulary->spellings[id], *spelling))))
			return slot;
	}
}

/* Room must have been reserved. */
SSK_INLINE int32_t
Insert(SskVocabulary *vocabulary, SskKey key, const SskText *spelling, bool copy)
{
	size_t slot = Probe(vocabulary, key, spelling);

	if (vocabulary->slots[slot] == 0)
	{
		if (key >= SSK_KEY_HASHED)
		{
			if (vocabulary->spellings == NULL)
				vocabulary->spellings = SSK_NEW(SskText, vocabulary->capacity);
			vocabulary->spellings[vocabulary->count] =
				copy ? SskTextCopy(*spelling, &vocabulary->arena) : *spelling;
		}
		vocabulary->keys[vocabulary->count] = key;
		vocabulary->slots[slot] = ++vocabulary->count;
	}
	return vocabulary->slots[slot] - 1;
}

int32_t
SskVocabularyAdd(SskVocabulary *vocabulary, SskText feature)
{
	Reserve(vocabulary, 1);
	return Insert(vocabulary, SskKeyOf(feature), &feature, true);
}

int32_t
SskVocabularyBorrow(SskVocabulary *vocabulary, SskText feature)
{
	Reserve(vocabulary, 1);
	return Insert(vocabulary, SskKeyOf(feature), &feature, false);
}

int32_t
SskVocabularyFind(const SskVocabulary *vocabulary, SskText feature)
{
	if (vocabulary->count == 0)
		return SSK_NOT_FOUND;
	RequireSlots(vocabulary);
	return vocabulary->slots[Probe(vocabulary, SskKeyOf(feature), &feature)] - 1;
}

/*
 * Whether a key is new is a coin toss, so nothing branches on it: the key is
 * first stored as the next id, which an empty slot then stands for.
 */
void
SskVocabularyAddKeys(SskVocabulary *vocabulary, const SskKey *keys, int32_t count, int32_t *ids)
{
	SskKey *known;
	int32_t *slots;
	int32_t next;
	int slot_bits;
	size_t mask;

	Reserve(vocabulary, count);
	known = vocabulary->keys;
	slots = vocabulary->slots;
	next = vocabulary->count;
	slot_bits = vocabulary->slot_bits;
	mask = ((size_t) 1 << slot_bits) - 1;

	/* In a large table, a pass that depends on nothing lets the cache misses overlap. */
	if (mask >= CACHED_SLOTS / 2)
		for (int32_t i = 0; i < count; i++)
			__builtin_prefetch(known + slots[HomeSlot(keys[i], slot_bits)]);
	for (int32_t i = 0; i < count; i++)
	{
		SskKey key = keys[i];

		known[next] = key;
		for (size_t slot = HomeSlot(key, slot_bits);; slot = (slot + 1) & mask)
		{
			int32_t empty = -(slots[slot] == 0);
			int32_t id = slots[slot] - 1 + (empty & (next + 1));

			if (__builtin_expect(known[id] == key, 1))
			{
				slots[slot] = id + 1;
				ids[i] = id;
				next -= empty;
				break;
			}
		}
	}
	vocabulary->count = next;
}

void
SskVocabularyAddAll(SskVocabulary *vocabulary, const SskVocabulary *from, int32_t *ids)
{
	for (int32_t first = 0; first < from->count; first += BATCH)
	{
		int32_t count = SSK_MIN(BATCH, from->count - first);

		SskCheckInterrupts();
		if (from->spellings == NULL)
		{
			SskVocabularyAddKeys(vocabulary, from->keys + first, count, ids + first);
			continue;
		}
		Reserve(vocabulary, count);
		for (int32_t id = first; id < first + count; id++)
			ids[id] = Insert(vocabulary, from->keys[id], &from->spellings[id], true);
	}
}

/*
 * Two passes without branches read each key's home slot and the key it holds,
 * so that their cache misses overlap. Only collisions and hashes are left over.
 */
void
SskVocabularyFindSome(const SskVocabulary *vocabulary, const SskVocabulary *from, int32_t first,
					  int32_t count, int32_t *ids)
{
	for (int32_t done = 0; done < count; done += BATCH)
	{
		const SskKey *keys = from->keys + first + done;
		int32_t *found = ids + done;
		int32_t batch = SSK_MIN(BATCH, count - done);
		int16_t unsettled[BATCH] = {0};
		int32_t unsettled_count = 0;

		SskCheckInterrupts();
		if (vocabulary->count == 0)
		{
			memset(found, SSK_NOT_FOUND, (size_t) batch * sizeof(int32_t));
			continue;
		}
		RequireSlots(vocabulary);
		for (int32_t i = 0; i < batch; i++)
			found[i] = vocabulary->slots[HomeSlot(keys[i], vocabulary->slot_bits)] - 1;
		for (int32_t i = 0; i < batch; i++)
		{
			int32_t taken = found[i] >= 0;

			unsettled[unsettled_count] = (int16_t) i;
			unsettled_count += taken & ((vocabulary->keys[found[i] & -taken] != keys[i]) |
										(keys[i] >= SSK_KEY_HASHED));
		}
		for (int32_t k = 0; k < unsettled_count; k++)
		{
			int32_t i = unsettled[k];
			SskText spelling =
				keys[i] >= SSK_KEY_HASHED ? from->spellings[first + done + i] : (SskText){0};

			found[i] = vocabulary->slots[Probe(vocabulary, keys[i], &spelling)] - 1;
		}
	}
}

void
SskVocabularyFindAll(const SskVocabulary *vocabulary, const SskVocabulary *from, int32_t *ids)
{
	SskVocabularyFindSome(vocabulary, from, 0, from->count, ids);
}

SskText
SskKeySpell(SskKey key, SskChar room[SSK_MAX_PACKED_LENGTH])
{
	int32_t most = key >> 63 ? (int32_t) (key >> SSK_KEY_TAG_SHIFT) - 4 : SSK_ALWAYS_PACKED_LENGTH;
	int32_t length = 0;
	int bits = SskKeyCharBits(most);

	for (; length < most && key != 0; key >>= bits)
		room[length++] = (SskChar) key & ((1U << bits) - 1);
	return (SskText){room, length};
}

SskText
SskVocabularySpell(const SskVocabulary *vocabulary, int32_t id, SskChar room[SSK_MAX_PACKED_LENGTH])
{
	SskKey key = vocabulary->keys[id];

	return key >= SSK_KEY_HASHED ? vocabulary->spellings[id] : SskKeySpell(key, room);
}
