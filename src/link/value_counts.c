#include "link/value_counts.h"

#include "base/sort.h"
#include "match/key_sort.h"

/* Any pair that agrees makes two. */
#define LEAST_COUNT 3

/*
 * Placeholders are the commonest values, if they fill this many records and this
 * share, are this much commoner than the next value, and the other values seldom
 * coincide. So "male" is none, and nor is the commonest surname.
 */
#define PLACEHOLDER_RECORDS 4
#define PLACEHOLDER_SHARE 0.005
#define PLACEHOLDER_LEAD 4
#define PLACEHOLDER_COINCIDENCE 0.05

#define PREFETCH_AHEAD 8

typedef struct ColumnTally
{
	double equal_pairs;
	uint64_t commonest[SSK_MOST_PLACEHOLDERS + 1]; /* falling: a count above its key */
} ColumnTally;

typedef struct Tally
{
	SskValueCounts *counts;
	SskWriter entries;
	ColumnTally columns[SSK_MAX_COLUMNS];
} Tally;

/* Raises the least count until few enough are left. */
static void
Prune(Tally *tally)
{
	uint64_t *entries = (uint64_t *) tally->entries.bytes;

	while (tally->entries.size > sizeof(uint64_t) * SSK_MOST_VALUE_COUNTS)
	{
		size_t kept = 0;

		SskCheckInterrupts();
		tally->counts->least += 1 + tally->counts->least / 4;
		for (size_t i = 0; i < tally->entries.size / sizeof(uint64_t); i++)
			if ((int32_t) (uint32_t) entries[i] >= tally->counts->least)
				entries[kept++] = entries[i];
		tally->entries.size = sizeof(uint64_t) * kept;
	}
}

static void
CountValue(void *argument, uint32_t key, const int32_t *columns, int32_t count)
{
	Tally *tally = argument;
	ColumnTally *own = &tally->columns[columns[count / 2]];
	uint64_t entry = (uint64_t) key << 32 | (uint32_t) SSK_MIN(count, SSK_MOST_COUNT);
	uint64_t rank = (uint64_t) count << 32 | key;

	own->equal_pairs += (double) count * (count - 1);
	for (int i = 0; i < SSK_LENGTH_OF(own->commonest); i++)
	{
		uint64_t lesser = SSK_MIN(rank, own->commonest[i]);

		own->commonest[i] = SSK_MAX(rank, own->commonest[i]);
		rank = lesser;
	}
	if (count >= tally->counts->least)
		SskWriteBytes(&tally->entries, &entry, sizeof(entry));
	Prune(tally);
}

static double
Coincidence(double equal_pairs, double known)
{
	return fmin(fmax(equal_pairs / fmax(known * (known - 1), 1), 0), 1);
}

static double
FindPlaceholders(SskLinkerColumn *own, int32_t column, const ColumnTally *tally)
{
	double coincidence = Coincidence(tally->equal_pairs, own->known);
	double equal_pairs = tally->equal_pairs;
	double least = fmax(PLACEHOLDER_RECORDS, PLACEHOLDER_SHARE * own->known);
	int32_t rest = own->known;

	for (int i = 0; i < SSK_MOST_PLACEHOLDERS; i++)
	{
		double count = (double) (tally->commonest[i] >> 32);
		double next = fmax((double) (tally->commonest[i + 1] >> 32), 1);

		own->placeholders[i] = (uint32_t) tally->commonest[i] - SskValueKey(column, 0);
		equal_pairs -= count * (count - 1);
		rest -= (int32_t) count;
		if (count >= least && count >= PLACEHOLDER_LEAD * next && rest >= PLACEHOLDER_RECORDS &&
			Coincidence(equal_pairs, rest) < PLACEHOLDER_COINCIDENCE)
		{
			own->placeholder_count = i + 1;
			own->known = rest;
			coincidence = Coincidence(equal_pairs, rest);
		}
	}
	return coincidence;
}

static int
CompareEntries(const void *a, const void *b, void *argument)
{
	uint64_t first = *(const uint64_t *) a;
	uint64_t second = *(const uint64_t *) b;

	return (first > second) - (first < second);
}

void
SskCountValues(SskLinker *linker, const SskRecordSet *set, SskStorage *scratch)
{
	SskPartitions sort = SskKeySortBegin((double) set->count * set->columns, scratch);
	SskValueCounts *counts = &linker->counts;
	Tally tally = {.counts = counts};
	SskWriter room = {0};

	for (int32_t number = 0; number < set->count; number++)
	{
		const SskCell *record = SskRecordAt(set, number, &room);

		SskCheckInterrupts();
		SskRecordPrefetch(set, number + PREFETCH_AHEAD);
		for (int32_t column = 0; column < set->columns; column++)
			if (record[column].length > 0)
			{
				SskKeySortAdd(&sort, SskValueKey(column, record[column].hash), column);
				linker->columns[column].known++;
			}
	}
	SskFree(room.bytes);
	counts->least = LEAST_COUNT;
	SskKeySortEnd(&sort, CountValue, &tally);
	counts->entries = (uint64_t *) tally.entries.bytes;
	counts->count = (int32_t) (tally.entries.size / sizeof(uint64_t));
	SskSort(counts->entries, counts->count, sizeof(uint64_t), CompareEntries, NULL);
	SskValueCountsIndex(counts);
	for (int32_t column = 0; column < set->columns; column++)
		linker->columns[column].coincidence =
			FindPlaceholders(&linker->columns[column], column, &tally.columns[column]);
}
