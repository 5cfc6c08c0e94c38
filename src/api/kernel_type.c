/* The type ssk_kernel. */
#include "pg/call.h"

#include "common/hashfn.h"
#include "libpq/pqformat.h"
#include "utils/builtins.h"

PG_FUNCTION_INFO_V1(ssk_kernel_in);
Datum
ssk_kernel_in(PG_FUNCTION_ARGS)
{
	return SskKernelFromString(PG_GETARG_CSTRING(0));
}

PG_FUNCTION_INFO_V1(ssk_kernel_from_text);
Datum
ssk_kernel_from_text(PG_FUNCTION_ARGS)
{
	return SskKernelFromString(text_to_cstring(PG_GETARG_TEXT_PP(0)));
}

PG_FUNCTION_INFO_V1(ssk_kernel_out);
Datum
ssk_kernel_out(PG_FUNCTION_ARGS)
{
	PG_RETURN_CSTRING(SskKernelToString(PG_GETARG_DATUM(0)));
}

PG_FUNCTION_INFO_V1(ssk_kernel_recv);
Datum
ssk_kernel_recv(PG_FUNCTION_ARGS)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	int size = message->len - message->cursor;

	return SskKernelFromBytes(pq_getmsgbytes(message, size), size);
}

PG_FUNCTION_INFO_V1(ssk_kernel_send);
Datum
ssk_kernel_send(PG_FUNCTION_ARGS)
{
	SskReader reader = SskStoredReader(PG_GETARG_DATUM(0), SSK_KERNEL_TYPE);

	PG_RETURN_BYTEA_P(
		cstring_to_text_with_len((const char *) reader.next, (int) (reader.end - reader.next)));
}

/* By binary form, which is by kind and then by options. Index support must not leak memory. */
static int
Compare(FunctionCallInfo fcinfo)
{
	struct varlena *a = PG_DETOAST_DATUM_PACKED(PG_GETARG_DATUM(0));
	struct varlena *b = PG_DETOAST_DATUM_PACKED(PG_GETARG_DATUM(1));
	SskReader x = SskStoredReader(PointerGetDatum(a), SSK_KERNEL_TYPE);
	SskReader y = SskStoredReader(PointerGetDatum(b), SSK_KERNEL_TYPE);
	int longer_by = (int) ((x.end - x.next) - (y.end - y.next));
	int order = memcmp(x.next, y.next, longer_by > 0 ? y.end - y.next : x.end - x.next);

	PG_FREE_IF_COPY(a, 0);
	PG_FREE_IF_COPY(b, 1);
	return order != 0 ? order : longer_by;
}

#define COMPARISON(name, test)                                                                     \
	PG_FUNCTION_INFO_V1(name);                                                                     \
	Datum name(PG_FUNCTION_ARGS)                                                                   \
	{                                                                                              \
		int order = Compare(fcinfo);                                                               \
                                                                                                   \
		PG_RETURN_BOOL(test);                                                                      \
	}                                                                                              \
	extern int no_such_variable

COMPARISON(ssk_kernel_lt, order < 0);
COMPARISON(ssk_kernel_le, order <= 0);
COMPARISON(ssk_kernel_eq, order == 0);
COMPARISON(ssk_kernel_ne, order != 0);
COMPARISON(ssk_kernel_ge, order >= 0);
COMPARISON(ssk_kernel_gt, order > 0);

PG_FUNCTION_INFO_V1(ssk_kernel_cmp);
Datum
ssk_kernel_cmp(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(Compare(fcinfo));
}

PG_FUNCTION_INFO_V1(ssk_kernel_hash);
Datum
ssk_kernel_hash(PG_FUNCTION_ARGS)
{
	SskDigest digest = SskStoredDigest(PG_GETARG_DATUM(0));

	return hash_any(digest.bytes, sizeof(digest.bytes));
}
