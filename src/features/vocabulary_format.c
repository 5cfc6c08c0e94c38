/*
 * The stored form of a vocabulary: the number of features, then each in code
 * point order, as the length of the prefix it shares with the one before and
 * the rest of its characters.
 */
#include "features/part.h"
#include "features/vocabulary.h"

#include "base/sort.h"

#include <string.h>

/* Sharing is capped so that a small value cannot unpack into a huge one. */
#define MAX_SHARED SSK_MAX_N

#define FEATURES_PER_CHECK 4096

typedef struct Entry
{
	uint64_t prefix; /* the first three characters, which settle most comparisons */
	int32_t id;
} Entry;

static int
CompareEntries(const void *a, const void *b, void *vocabulary)
{
	const Entry *x = a;
	const Entry *y = b;
	SskChar rooms[2][SSK_MAX_PACKED_LENGTH];

	if (x->prefix != y->prefix)
		return x->prefix < y->prefix ? -1 : 1;
	return SskTextCompare(SskVocabularySpell(vocabulary, x->id, rooms[0]),
						  SskVocabularySpell(vocabulary, y->id, rooms[1]));
}

int32_t *
SskVocabularyOrder(const SskVocabulary *vocabulary)
{
	int32_t *ids = SSK_NEW(int32_t, vocabulary->count);
	Entry *entries = SSK_NEW(Entry, vocabulary->count);

	for (int32_t id = 0; id < vocabulary->count; id++)
	{
		SskChar room[SSK_MAX_PACKED_LENGTH];
		SskText feature = SskVocabularySpell(vocabulary, id, room);

		entries[id] = (Entry){0, id};
		for (int32_t i = 0; i < 3; i++)
			entries[id].prefix =
				entries[id].prefix << 21 | (i < feature.length ? feature.chars[i] : 0);
		if (id % FEATURES_PER_CHECK == 0)
			SskCheckInterrupts();
	}
	SskSort(entries, (size_t) vocabulary->count, sizeof(Entry), CompareEntries,
			(void *) vocabulary);
	for (int32_t i = 0; i < vocabulary->count; i++)
		ids[i] = entries[i].id;
	SskFree(entries);
	return ids;
}

static int32_t
SharedLength(SskText a, SskText b)
{
	int32_t most = SSK_MIN(a.length, b.length);
	int32_t shared = 0;

	while (shared < most && shared < MAX_SHARED && a.chars[shared] == b.chars[shared])
		shared++;
	return shared;
}

void
SskVocabularyWrite(const SskVocabulary *vocabulary, const int32_t *ids, int32_t count,
				   SskWriter *writer)
{
	SskChar rooms[2][SSK_MAX_PACKED_LENGTH];
	SskText previous = {0};

	SskWriteNumber(writer, (uint64_t) count);
	for (int32_t i = 0; i < count; i++)
	{
		SskText feature = SskVocabularySpell(vocabulary, ids[i], rooms[i % 2]);
		int32_t shared = SharedLength(previous, feature);

		SskWriteNumber(writer, (uint64_t) shared);
		SskTextWrite((SskText){feature.chars + shared, feature.length - shared}, writer);
		previous = feature;
		if (i % FEATURES_PER_CHECK == 0)
			SskCheckInterrupts();
	}
}

void
SskVocabularyRead(SskVocabulary *vocabulary, SskReader *reader)
{
	int32_t count = SskReadCount(reader, 2);
	SskTextBuffer buffers[3] = {{0}};
	SskText previous = {SskTextBufferReserve(&buffers[1], 0), 0};

	SskVocabularyReset(vocabulary, count);
	for (int32_t i = 0; i < count; i++)
	{
		int32_t shared =
			(int32_t) SskReadNumber(reader, (uint64_t) SSK_MIN(previous.length, MAX_SHARED));
		SskText rest = SskTextRead(reader, &buffers[2]);
		SskChar *chars = SskTextBufferReserve(&buffers[i % 2], (int64_t) shared + rest.length);
		SskText feature = {chars, shared + rest.length};

		for (int32_t k = 0; k < shared; k++)
			chars[k] = previous.chars[k];
		memcpy(chars + shared, rest.chars, (size_t) rest.length * sizeof(SskChar));
		if (i > 0 &&
			(SskTextCompare(previous, feature) >= 0 || SharedLength(previous, feature) != shared))
			SskReaderFail(reader, "its features are out of order");
		SskVocabularyAdd(vocabulary, feature);
		previous = feature;
		if (i % FEATURES_PER_CHECK == 0)
			SskCheckInterrupts();
	}
	for (int i = 0; i < SSK_LENGTH_OF(buffers); i++)
		SskFree(buffers[i].chars);
}
