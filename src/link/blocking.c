/*
 * A record's keys, of which a match is likely to share a rare one:
 *
 *		values and words			in whatever column
 *		pairs of values				for columns; they stay rare in a large table
 *		runs of four characters		for whole rows
 *		MinHash bands of the row	for when every value has a typo
 */
#include "link/blocking.h"

#include "base/random.h"
#include "match/minhash.h"

#define MOST_WORDS 64
#define RUN_LENGTH 4
#define MOST_RUNS 250
#define MOST_PAIRS 48

/* A value that fewer records have is key enough by itself. */
#define LEAST_PAIRED_COUNT 8

#define BANDS 12
#define SHINGLE 3

/* Postings for a record. */
#define COLUMN_BUDGET 250
#define ROW_BUDGET 600

#define PREFETCH_AHEAD 8

typedef struct Blocker
{
	const SskLinker *linker;
	double records;
	double largest_bucket;
	SskPartitions keys;
	int32_t record;
	SskTextBuffer row;
	SskTextBuffer value;
} Blocker;

typedef enum KeyKind
{
	WORD_KEY,
	VALUE_KEY,
	PAIR_KEY,
	RUN_KEY,
	BAND_KEY
} KeyKind;

SSK_INLINE void
AddKey(Blocker *blocker, int kind, uint64_t hash)
{
	SskKeySortAdd(&blocker->keys, (uint32_t) (SskRandomAt(hash * 32 + kind) >> 32),
				  blocker->record);
}

static void
AddWords(Blocker *blocker, SskText text)
{
	int32_t most = MOST_WORDS;
	uint64_t hash = 0;

	for (int32_t i = 1; i < text.length && most > 0; i++)
	{
		if (text.chars[i] != ' ')
		{
			hash = (hash + text.chars[i]) * UINT64_C(0x100000001B3);
			continue;
		}
		AddKey(blocker, WORD_KEY, hash);
		hash = 0;
		most--;
	}
}

static void
AddRuns(Blocker *blocker, SskText row)
{
	for (int32_t i = 0; i + RUN_LENGTH <= row.length && i < MOST_RUNS; i++)
		AddKey(blocker, RUN_KEY, SskTextHash((SskText){row.chars + i, RUN_LENGTH}));
}

static void
AddBands(Blocker *blocker, SskText row)
{
	SskSketch sketch;

	SskSketchText(&(SskBanding){.shingle = SHINGLE}, row, 0, &sketch);
	for (int band = 0; band < BANDS; band++)
	{
		uint32_t minima;

		memcpy(&minima, sketch.minima + sizeof(minima) * band, sizeof(minima));
		AddKey(blocker, BAND_KEY + band, minima);
	}
}

/* With many columns, each is paired with its nearest. */
static void
AddValues(Blocker *blocker, const SskCell *record)
{
	const SskLinker *linker = blocker->linker;
	int32_t columns = linker->column_count;
	int32_t reach = columns * (columns - 1) / 2 <= MOST_PAIRS ? columns : 1 + MOST_PAIRS / columns;
	double counts[SSK_MAX_COLUMNS];

	for (int32_t b = 0; b < columns; b++)
	{
		counts[b] = 0;
		if (!SskIsKnown(linker, record, b))
			continue;
		counts[b] = SskValueCount(linker, b, record[b].hash);
		if (counts[b] <= blocker->largest_bucket)
			AddKey(blocker, VALUE_KEY, record[b].hash);
		for (int32_t a = SSK_MAX(b - reach, 0); a < b && counts[b] >= LEAST_PAIRED_COUNT; a++)
			if (counts[a] >= LEAST_PAIRED_COUNT &&
				counts[a] * counts[b] <= blocker->largest_bucket * blocker->records &&
				SSK_MAX(counts[a], counts[b]) < blocker->records / 4)
				AddKey(blocker, PAIR_KEY, (uint64_t) record[a].hash * record[b].hash);
	}
}

static void
AddRecord(Blocker *blocker, const SskCell *record)
{
	SskText row = SskRowText(blocker->linker, record, &blocker->row, &blocker->value);

	if (row.length == 0)
		return;
	AddValues(blocker, record);
	AddWords(blocker, row);
	AddBands(blocker, row);
	if (blocker->linker->weighs_rows)
		AddRuns(blocker, row);
}

/* By the sizes of the first records. */
static double
ExpectedKeys(const SskLinker *linker, const SskRecordSet *set)
{
	int32_t sampled = SSK_MIN(set->count, 100);
	double chars = 0;

	for (int32_t step = 0; step < sampled; step++)
		chars += (double) set->places[SskSampledRecord(set, step)].size / sampled;
	return set->count *
		   (BANDS + 3 * set->columns + (linker->weighs_rows ? fmin(chars, MOST_RUNS) : 0));
}

SskPostings
SskBlockRecords(const SskLinker *linker, const SskRecordSet *set, SskStorage *scratch)
{
	SskPostings postings = {.count = set->count,
							.split = set->split,
							.budget = linker->weighs_rows ? ROW_BUDGET : COLUMN_BUDGET,
							.buckets.storage = set->pages.storage,
							.chunks.storage = scratch};
	Blocker blocker = {.linker = linker,
					   .records = set->count,
					   .largest_bucket = SskLargestBucket(&postings),
					   .keys = SskKeySortBegin(ExpectedKeys(linker, set), scratch)};
	SskWriter room = {0};

	for (; blocker.record < set->count && SskHasPairs(set); blocker.record++)
	{
		SskCheckInterrupts();
		if (blocker.record % SSK_CHUNK_ITEMS == 0)
			SskReportProgress("finding candidates", blocker.record, 2.0 * set->count);
		SskRecordPrefetch(set, blocker.record + PREFETCH_AHEAD);
		AddRecord(&blocker, SskRecordAt(set, blocker.record, &room));
	}
	SskFree(room.bytes);
	SskFree(blocker.row.chars);
	SskFree(blocker.value.chars);
	SskPostingsBuild(&postings, &blocker.keys);
	return postings;
}
