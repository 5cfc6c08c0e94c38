/*
 * A probe holds two plain values, each with a full header: the kernel, and after
 * padding the text. Its text form is the kernel's, a space, and the text.
 *
 * ssk_query may be called for every row with a kernel of megabytes. So a probe
 * starts as an expanded value that only points to its parts, and PostgreSQL has
 * them copied together when it keeps one.
 */
#include "pg/probe.h"

#include "access/detoast.h"
#include "libpq/pqformat.h"
#include "utils/builtins.h"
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
static Datum
Expanded(SskProbe parts)
{
	static const ExpandedObjectMethods methods = {FlatSize, Flatten};
	ExpandedProbe *probe = palloc(sizeof(ExpandedProbe));

	EOH_init_header(&probe->header, &methods, CurrentMemoryContext);
	probe->parts = parts;
	return EOHPGetRODatum(&probe->header);
}

static Datum
Flat(SskProbe parts)
{
	return PointerGetDatum(PG_DETOAST_DATUM(Expanded(parts)));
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

PG_FUNCTION_INFO_V1(ssk_query);
Datum
ssk_query(PG_FUNCTION_ARGS)
{
	return Expanded((SskProbe){PG_GETARG_DATUM(1), PG_GETARG_DATUM(0)});
}

PG_FUNCTION_INFO_V1(ssk_probe_in);
Datum
ssk_probe_in(PG_FUNCTION_ARGS)
{
	const char *source = PG_GETARG_CSTRING(0);
	const char *end = strchr(source, ')');

	if (end == NULL || end[1] != ' ')
		SskError(SSK_MALFORMED, "Make one with ssk_query(text, kernel).",
				 "invalid ssk_probe value: expected a kernel with its options, a space and a text");
	return Flat((SskProbe){SskKernelFromString(pnstrdup(source, end + 1 - source)),
						   CStringGetTextDatum(end + 2)});
}

PG_FUNCTION_INFO_V1(ssk_probe_out);
Datum
ssk_probe_out(PG_FUNCTION_ARGS)
{
	SskProbe probe = SskProbeOpen(PG_GETARG_DATUM(0));

	PG_RETURN_CSTRING(
		psprintf("%s %s", SskKernelToString(probe.kernel), TextDatumGetCString(probe.text)));
}

PG_FUNCTION_INFO_V1(ssk_probe_recv);
Datum
ssk_probe_recv(PG_FUNCTION_ARGS)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	int size = (int) pq_getmsgint(message, sizeof(int32));
	Datum kernel = SskKernelFromBytes(pq_getmsgbytes(message, size), size);

	return Flat((SskProbe){kernel, CStringGetTextDatum(pq_getmsgtext(
									   message, message->len - message->cursor, &size))});
}

PG_FUNCTION_INFO_V1(ssk_probe_send);
Datum
ssk_probe_send(PG_FUNCTION_ARGS)
{
	SskProbe probe = SskProbeOpen(PG_GETARG_DATUM(0));
	SskReader kernel = SskStoredReader(probe.kernel, "ssk_probe");
	const char *body = TextDatumGetCString(probe.text);
	StringInfoData message;

	pq_begintypsend(&message);
	pq_sendint32(&message, (uint32) (kernel.end - kernel.next));
	pq_sendbytes(&message, (const char *) kernel.next, (int) (kernel.end - kernel.next));
	pq_sendtext(&message, body, (int) strlen(body));
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}
