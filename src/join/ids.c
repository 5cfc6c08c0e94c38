/* A page is the offsets of its ids, then each as datumSerialize writes it. */
#include "join/ids.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "pg/spool_file.h"
#include "base/bytes.h"

#define PAGE_IDS 128

typedef struct IdReader
{
	int32 page; /* -1 at first */
	const char *bytes;
	void *copy;
	NullableDatum id;
} IdReader;

struct SskIds
{
	int16 length;
	bool by_value;
	SskSpool *spool;
	SskWriter pages; /* of SskSpooled */

	/* The page being filled. */
	SskWriter page;
	int count;

	IdReader readers[2];
};

SskIds *
SskIdsCreate(Oid type, size_t budget)
{
	SskIds *ids = SSK_NEW_ZERO(SskIds, 1);

	get_typlenbyval(OidIsValid(type) ? type : INT8OID, &ids->length, &ids->by_value);
	ids->spool = SskSpoolCreate(budget, 1);
	for (int i = 0; i < SSK_LENGTH_OF(ids->readers); i++)
		ids->readers[i] = (IdReader){.page = -1, .id.isnull = true};
	return ids;
}

void
SskIdsFinish(SskIds *ids)
{
	SskSpooled page;

	if (ids->count == 0)
		return;
	page = SskSpoolPut(ids->spool, ids->page.bytes, ids->page.size);
	SskWriteBytes(&ids->pages, &page, sizeof(page));
	ids->page.size = 0;
	ids->count = 0;
}

void
SskIdsAppend(SskIds *ids, NullableDatum id)
{
	static const size_t no_offsets[PAGE_IDS] = {0};
	size_t size = datumEstimateSpace(id.value, id.isnull, ids->by_value, ids->length);
	char *serialized = SskAlloc(size);
	char *end = serialized;

	if (ids->count == 0)
		SskWriteBytes(&ids->page, no_offsets, sizeof(no_offsets));
	((size_t *) ids->page.bytes)[ids->count++] = ids->page.size;
	datumSerialize(id.value, id.isnull, ids->by_value, ids->length, &end);
	SskWriteBytes(&ids->page, serialized, size);
	SskFree(serialized);
	if (ids->count == PAGE_IDS)
		SskIdsFinish(ids);
}

NullableDatum
SskIdsRead(SskIds *ids, int reader, int32 row)
{
	IdReader *own = &ids->readers[reader];
	char *start;

	if (own->page != row / PAGE_IDS)
	{
		SskFree(own->copy);
		own->page = row / PAGE_IDS;
		own->bytes =
			SskSpoolGet(ids->spool, ((SskSpooled *) ids->pages.bytes)[own->page], &own->copy);
	}
	if (!ids->by_value && !own->id.isnull)
		pfree(DatumGetPointer(own->id.value));
	start = (char *) own->bytes + ((const size_t *) own->bytes)[row % PAGE_IDS];
	own->id.value = datumRestore(&start, &own->id.isnull);
	return own->id;
}

void
SskReturnMatch(FunctionCallInfo fcinfo, SskIds *ids, SskMatch match, bool has_number)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	NullableDatum left = SskIdsRead(ids, 0, match.left);
	NullableDatum right = SskIdsRead(ids, 1, match.right);
	Datum values[] = {left.value, right.value, Float8GetDatum(match.similarity)};
	bool nulls[] = {left.isnull, right.isnull, !has_number};

	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

void
SskIdsClose(SskIds *ids)
{
	SskSpoolClose(ids->spool);
}
