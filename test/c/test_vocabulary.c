/* The vocabulary against a plain list of its features. */
#include <stdlib.h>

#include "features/vocabulary.h"
#include "oracle.h"

#define FEATURES 400

typedef struct List
{
	SskText features[FEATURES];
	int32_t count;
} List;

static int32_t
ListFind(const List *list, SskText feature)
{
	for (int32_t id = 0; id < list->count; id++)
		if (OracleCompare(list->features[id], feature) == 0)
			return id;
	return SSK_NOT_FOUND;
}

/* Lengths and characters on both sides of what fits in a key. */
static SskText
RandomFeature(void)
{
	static const SskChar letters[] = {1,	  'a',	   'b',		0x7F,	 0x80,	 0xFF,
									  0x100,  0x161,   0x7FF,	0xFFF,	 0x1000, 0x7FFF,
									  0xFFFF, 0x10000, 0x10061, 0x10FFFF};
	SskText feature = RandomText(RandomBetween(0, RandomBetween(0, 3) ? 10 : 40), 'a', 1);
	int32_t widest = RandomBetween(0, SSK_LENGTH_OF(letters) - 1);
	int32_t narrowest = RandomBetween(0, 1) ? 0 : SSK_MAX(0, widest - 1);

	for (int32_t i = 0; i < feature.length; i++)
		((SskChar *) feature.chars)[i] = letters[RandomBetween(narrowest, widest)];
	return feature;
}

static bool
Spells(const SskVocabulary *vocabulary, int32_t id, SskText feature)
{
	SskChar room[SSK_MAX_PACKED_LENGTH];

	return OracleCompare(SskVocabularySpell(vocabulary, id, room), feature) == 0;
}

static void
Fill(SskVocabulary *vocabulary, List *list)
{
	SskVocabularyReset(vocabulary, RandomBetween(0, FEATURES));
	list->count = 0;
	for (int left = RandomBetween(0, FEATURES); left > 0; left--)
	{
		SskText feature = RandomFeature();
		SskText copy = RandomEdit(feature, 0);
		int32_t id = ListFind(list, feature);

		TapExpect(SskVocabularyFind(vocabulary, feature) == id, "finding feature %d", id);
		if (id == SSK_NOT_FOUND)
			list->features[id = list->count++] = feature;
		TapExpect(SskVocabularyAdd(vocabulary, copy) == id, "adding feature %d", id);
		SskFree((void *) copy.chars);
	}
	TapExpect(vocabulary->count == list->count, "%d features", vocabulary->count);
	for (int32_t id = 0; id < list->count; id++)
		TapExpect(Spells(vocabulary, id, list->features[id]) &&
					  vocabulary->keys[id] == SskKeyOf(list->features[id]),
				  "spelling feature %d", id);
}

static void
CheckMerging(SskVocabulary *into, const List *into_list, const SskVocabulary *from,
			 const List *from_list)
{
	int32_t found[FEATURES];
	int32_t added[FEATURES];
	int32_t next = into->count;

	SskVocabularyFindAll(into, from, found);
	SskVocabularyAddAll(into, from, added);
	for (int32_t id = 0; id < from_list->count; id++)
	{
		int32_t known = ListFind(into_list, from_list->features[id]);

		TapExpect(found[id] == known, "finding all, at %d", id);
		TapExpect(added[id] == (known == SSK_NOT_FOUND ? next++ : known) &&
					  Spells(into, added[id], from_list->features[id]),
				  "adding all, at %d", id);
	}
}

static void
CheckStoring(const SskVocabulary *vocabulary, const List *list)
{
	int32_t *order = SskVocabularyOrder(vocabulary);
	int32_t kept = 0;
	SskWriter writer = {0};
	SskVocabulary read = {0};
	SskReader reader;

	for (int32_t i = 1; i < list->count; i++)
		TapExpect(OracleCompare(list->features[order[i - 1]], list->features[order[i]]) < 0,
				  "out of order at %d", i);
	for (int32_t i = 0; i < list->count; i++)
		if (RandomBetween(0, 9) > 0)
			order[kept++] = order[i];
	SskVocabularyWrite(vocabulary, order, kept, &writer);
	reader = SskReaderOpen(writer.bytes, writer.size, "vocabulary");
	SskVocabularyRead(&read, &reader);
	TapExpect(read.count == kept && reader.next == reader.end, "read %d of %d", read.count, kept);
	for (int32_t id = 0; id < read.count; id++)
		TapExpect(SskVocabularyFind(&read, list->features[order[id]]) == id, "reading %d", id);
	SskVocabularyFree(&read);
}

int
main(void)
{
	static List lists[2];
	SskVocabulary vocabularies[2] = {{0}};

	RandomSeed(6);
	for (int round = 0; round < 50; round++)
		Fill(&vocabularies[0], &lists[0]);
	TapVerdict("features are numbered in order of arrival, and never merged");

	for (int round = 0; round < 30; round++)
	{
		Fill(&vocabularies[0], &lists[0]);
		Fill(&vocabularies[1], &lists[1]);
		CheckMerging(&vocabularies[0], &lists[0], &vocabularies[1], &lists[1]);
	}
	TapVerdict("one vocabulary is found in another, and added to it");

	for (int round = 0; round < 30; round++)
	{
		Fill(&vocabularies[0], &lists[0]);
		CheckStoring(&vocabularies[0], &lists[0]);
	}
	TapVerdict("features are ordered by code point, written and read back");
	return TapDone();
}
