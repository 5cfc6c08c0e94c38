/*
 * A probe holds two plain values, each with a full header: the kernel, and after
 * padding the text.
 *
 * ssk_query may be called for every row with a kernel of megabytes. So a probe
 * starts as an expanded value that only points to its parts, and PostgreSQL has
 * them copied together when it keeps one.
 */
#include "pg/probe.h"

#include "access/detoast.h"
#include "access/htup_details.h"
#include "executor/executor.h"
#include "utils/expandeddatum.h"

typedef struct ExpandedProbe
{
	ExpandedObjectHeader header;
	SskProbe parts;
} ExpandedProbe;

static Size
FlatSize(ExpandedObjectHeader *header)
{
	SskProbe parts = ((ExpandedProbe *) header)->parts;

	return VARHDRSZ + INTALIGN(toast_raw_datum_size(parts.kernel)) +
		   toast_raw_datum_size(parts.text);
}

/* Returns the size of the plain copy. */
static Size
CopyPlain(char *to, Datum value)
{
	struct varlena *plain = PG_DETOAST_DATUM(value);
	Size size = VARSIZE(plain);

	memcpy(to, plain, size);
	if (PointerGetDatum(plain) != value)
		pfree(plain);
	return size;
}

static void
Flatten(ExpandedObjectHeader *header, void *result, Size size)
{
	SskProbe parts = ((ExpandedProbe *) header)->parts;
	Size kernel_size = CopyPlain(VARDATA(result), parts.kernel);

	SET_VARSIZE(result, size);
	memset(VARDATA(result) + kernel_size, 0, INTALIGN(kernel_size) - kernel_size);
	CopyPlain(VARDATA(result) + INTALIGN(kernel_size), parts.text);
}

/* Nobody takes over a read-only value's memory, so it needs no context of its own. */
Datum
SskProbeExpanded(SskProbe parts)
{
	static const ExpandedObjectMethods methods = {FlatSize, Flatten};
	ExpandedProbe *probe = palloc(sizeof(ExpandedProbe));

	EOH_init_header(&probe->header, &methods, CurrentMemoryContext);
	probe->parts = parts;
	return EOHPGetRODatum(&probe->header);
}

Datum
SskProbeFlat(SskProbe parts)
{
	return PointerGetDatum(PG_DETOAST_DATUM(SskProbeExpanded(parts)));
}

SskProbe
SskProbeOpen(Datum value)
{
	const char *kernel;

	if (VARATT_IS_EXTERNAL_EXPANDED(DatumGetPointer(value)))
		return ((ExpandedProbe *) DatumGetEOHP(value))->parts;
	kernel = VARDATA(PG_DETOAST_DATUM(value));
	return (SskProbe){PointerGetDatum(kernel), PointerGetDatum(kernel + INTALIGN(VARSIZE(kernel)))};
}

SskProbe
SskProbeOpenCached(SskProbeCache *cache, Datum value, MemoryContext context)
{
	if (!VARATT_IS_EXTERNAL_ONDISK(DatumGetPointer(value)) &&
		!VARATT_IS_COMPRESSED(DatumGetPointer(value)))
		return SskProbeOpen(value);
	if (!SskRawTextIs(&cache->raw, value))
	{
		MemoryContext caller = MemoryContextSwitchTo(context);

		cache->raw.size = 0;
		SskFree(cache->plain);
		cache->plain = NULL;
		cache->plain = PG_DETOAST_DATUM(value);
		SskRawTextKeep(&cache->raw, value);
		MemoryContextSwitchTo(caller);
	}
	return SskProbeOpen(PointerGetDatum(cache->plain));
}

bool
SskNeighborhoodOpen(Datum value, Datum fields[SSK_FIELDS])
{
	HeapTupleHeader row = DatumGetHeapTupleHeader(value);
	bool is_null = false;

	for (int field = 0; field < SSK_FIELDS && !is_null; field++)
		fields[field] = GetAttributeByNum(row, (AttrNumber) (field + 1), &is_null);
	return !is_null;
}
