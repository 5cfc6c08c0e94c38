/*
 * The rows of one query or two. Equal rows of a side are one record. Each side's
 * records are in the order of their hashes, so nothing depends on the order of
 * the rows, and the first records are a uniform sample.
 */
#ifndef SSK_RECORD_SET_H
#define SSK_RECORD_SET_H

#include "base/pages.h"
#include "link/record.h"

typedef struct SskRecordPlace
{
	uint64_t page : 29;
	uint64_t offset : SSK_PAGE_BITS;
	uint64_t size : 19;
} SskRecordPlace;

/* Starts zeroed, but for its first three fields and the pages' storage. */
typedef struct SskRecordSet
{
	int32_t columns;
	const SskColumnType *types;
	bool has_two_sides;

	int32_t row_count;
	int32_t count;
	int32_t split;	 /* the first record of the right side, or `count` */
	int32_t *starts; /* record r has the rows from rows[starts[r]] up to the next record's */
	int32_t *rows;	 /* rising within each record */
	SskRecordPlace *places;
	SskPages pages;

	/* Until it is finished. */
	SskWriter row_hashes;
	SskWriter row_places;
} SskRecordSet;

/* A range of records. */
typedef struct SskSideRange
{
	int32_t first;
	int32_t count;
} SskSideRange;

/* Rows are numbered from 0, in this order. */
extern void SskRecordSetAdd(SskRecordSet *set, const SskWriter *record, bool right);
extern void SskRecordSetFinish(SskRecordSet *set);

/* Of a set with one side, that is both the smaller and the larger. */
extern SskSideRange SskSideOf(const SskRecordSet *set, bool larger);
extern bool SskHasPairs(const SskRecordSet *set);

/* Visits both sides in turn, so any number of steps from 0 make a sample of each. */
extern int32_t SskSampledRecord(const SskRecordSet *set, int32_t step);

SSK_INLINE int32_t
SskCopiesOf(const SskRecordSet *set, int32_t record)
{
	return set->starts[record + 1] - set->starts[record];
}

SSK_INLINE const SskCell *
SskRecordAt(const SskRecordSet *set, int32_t record, SskWriter *room)
{
	SskRecordPlace place = set->places[record];

	return SskPagesRead(&set->pages, (SskPagePlace){place.page, place.offset}, place.size, room);
}

/* Does nothing past the last record. */
SSK_INLINE void
SskRecordPrefetch(const SskRecordSet *set, int32_t record)
{
	SskRecordPlace place = set->places[SSK_MIN(record, set->count - 1)];

	SskPagesPrefetch(&set->pages, (SskPagePlace){place.page, place.offset}, place.size);
}

/* For a worker, which gets the records without their rows or types. */
extern void SskRecordSetShare(const SskRecordSet *set, SskWriter *writer);
extern SskRecordSet SskRecordSetAttach(SskReader *reader, SskStorage *storage);

#endif
