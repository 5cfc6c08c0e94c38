/* The type ssk_probe. Its text form is the kernel's, a space, and the text. */
#include "pg/probe.h"

#include "libpq/pqformat.h"
#include "utils/builtins.h"

#include "pg/kernel_datum.h"

PG_FUNCTION_INFO_V1(ssk_query);
Datum
ssk_query(PG_FUNCTION_ARGS)
{
	return SskProbeExpanded((SskProbe){PG_GETARG_DATUM(1), PG_GETARG_DATUM(0)});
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
	return SskProbeFlat((SskProbe){SskKernelFromString(pnstrdup(source, end + 1 - source)),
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

	return SskProbeFlat((SskProbe){kernel, CStringGetTextDatum(pq_getmsgtext(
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
