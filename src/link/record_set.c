#include "link/record_set.h"

#include "base/sort.h"

typedef struct RowHash
{
	uint64_t hash; /* the top bit is the side */
	int32_t row;
} RowHash;

void
SskRecordSetAdd(SskRecordSet *set, const SskWriter *record, bool right)
{
	SskPagePlace page = SskPagesAppend(&set->pages, record->bytes, record->size);
	SskRecordPlace place = {page.page, page.offset, record->size};
	RowHash hash = {SskRecordHash(record) >> 1 | (uint64_t) right << 63, set->row_count++};

	SskWriteBytes(&set->row_places, &place, sizeof(place));
	SskWriteBytes(&set->row_hashes, &hash, sizeof(hash));
}

static int
CompareHashes(const void *a, const void *b, void *argument)
{
	uint64_t first = ((const RowHash *) a)->hash;
	uint64_t second = ((const RowHash *) b)->hash;

	return (first > second) - (first < second);
}

void
SskRecordSetFinish(SskRecordSet *set)
{
	RowHash *hashes = (RowHash *) set->row_hashes.bytes;

	SskPagesClose(&set->pages);
	SskSort(hashes, set->row_count, sizeof(RowHash), CompareHashes, NULL);
	set->rows = SSK_NEW(int32_t, set->row_count);
	set->starts = SSK_NEW(int32_t, (size_t) set->row_count + 1);
	set->places = SSK_NEW(SskRecordPlace, set->row_count);
	for (int32_t i = 0; i < set->row_count; i++)
	{
		set->rows[i] = hashes[i].row;
		if (i > 0 && hashes[i].hash == hashes[i - 1].hash)
			continue;
		set->split += hashes[i].hash >> 63 == 0;
		set->places[set->count] = ((const SskRecordPlace *) set->row_places.bytes)[hashes[i].row];
		set->starts[set->count++] = i;
		if (set->count % 65536 == 0)
			SskCheckInterrupts();
	}
	set->starts[set->count] = set->row_count;
	SskFree(set->row_hashes.bytes);
	SskFree(set->row_places.bytes);
}

SskSideRange
SskSideOf(const SskRecordSet *set, bool larger)
{
	int32_t rights = set->count - set->split;

	return !set->has_two_sides || (set->split > rights) == larger
			   ? (SskSideRange){0, set->split}
			   : (SskSideRange){set->split, rights};
}

bool
SskHasPairs(const SskRecordSet *set)
{
	return SskSideOf(set, false).count > 0;
}

int32_t
SskSampledRecord(const SskRecordSet *set, int32_t step)
{
	SskSideRange smaller = SskSideOf(set, false);

	if (!set->has_two_sides)
		return step;
	if (step / 2 < smaller.count)
		return (step % 2 == 0 ? smaller : SskSideOf(set, true)).first + step / 2;
	return SskSideOf(set, true).first + step - smaller.count;
}

void
SskRecordSetShare(const SskRecordSet *set, SskWriter *writer)
{
	SskWriteNumber(writer, set->columns);
	SskWriteNumber(writer, set->has_two_sides);
	SskWriteNumber(writer, set->count);
	SskWriteNumber(writer, set->split);
	SskWriteArray(writer, set->places, set->count, sizeof(SskRecordPlace));
	SskPagesShare(&set->pages, writer);
}

SskRecordSet
SskRecordSetAttach(SskReader *reader, SskStorage *storage)
{
	SskRecordSet set = {.columns = SskReadCount(reader, 0)};

	set.has_two_sides = SskReadNumber(reader, 1);
	set.count = SskReadCount(reader, 0);
	set.split = SskReadCount(reader, 0);
	set.places = SskReadArray(reader, set.count, sizeof(SskRecordPlace), 0);
	set.pages = SskPagesAttach(reader, storage);
	return set;
}
