#include "pg/checked_value.h"

#include "libpq/pqformat.h"
#include "port/pg_bswap.h"
#include "port/pg_crc32c.h"
#include "utils/memutils.h"

#include "pg/stored.h"

/* In network byte order. */
static uint32
Checksum(const uint8 *bytes, size_t size)
{
	pg_crc32c crc;

	INIT_CRC32C(crc);
	COMP_CRC32C(crc, bytes, size);
	FIN_CRC32C(crc);
	return pg_hton32(crc);
}

static Datum
Import(const SskCheckedType *type, SskReader reader)
{
	const uint8 *bytes = reader.next;
	size_t size = reader.end - reader.next;
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext work;
	uint32 checksum;

	SskReadVersion(&reader, type->newest_format);
	SskReadBytes(&reader, sizeof(checksum));
	size -= sizeof(checksum);
	checksum = Checksum(bytes, size);
	if (memcmp(&checksum, bytes + size, sizeof(checksum)) != 0)
		SskReaderFail(&reader, "its checksum does not match");

	work = SskUnlimitedContextCreate(caller);
	MemoryContextSwitchTo(work);
	reader = SskReaderOpen(bytes, size, type->name);
	type->check(&reader);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(work);
	return SskStoredMake(bytes, size);
}

static void
Export(const SskCheckedType *type, Datum value, StringInfo output)
{
	SskReader reader = SskStoredReader(value, type->name);
	uint32 checksum = Checksum(reader.next, reader.end - reader.next);

	enlargeStringInfo(output, (int) (reader.end - reader.next + sizeof(checksum)));
	appendBinaryStringInfo(output, (const char *) reader.next, (int) (reader.end - reader.next));
	appendBinaryStringInfo(output, (const char *) &checksum, sizeof(checksum));
}

Datum
SskCheckedIn(FunctionCallInfo fcinfo, const SskCheckedType *type)
{
	const char *source = PG_GETARG_CSTRING(0);
	char *colon;
	long version = strtol(source, &colon, 10);
	SskReader reader;

	if (colon == source || *colon != ':')
		SskError(SSK_MALFORMED, type->source,
				 "invalid %s: it does not start with a format version and a colon", type->name);
	reader = SskBase64Decode(colon + 1, type->name);
	if (reader.next == reader.end || *reader.next != version)
		SskReaderFail(&reader, "it is not in the format version that it starts with");
	return Import(type, reader);
}

Datum
SskCheckedOut(FunctionCallInfo fcinfo, const SskCheckedType *type)
{
	StringInfo bytes = makeStringInfo();
	StringInfo output = makeStringInfo();

	Export(type, PG_GETARG_DATUM(0), bytes);
	appendStringInfo(output, "%d:", bytes->data[0]);
	appendStringInfoString(output, SskBase64Encode((uint8 *) bytes->data, bytes->len));
	PG_RETURN_CSTRING(output->data);
}

Datum
SskCheckedReceive(FunctionCallInfo fcinfo, const SskCheckedType *type)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	int size = message->len - message->cursor;

	return Import(type, SskReaderOpen(pq_getmsgbytes(message, size), size, type->name));
}

Datum
SskCheckedSend(FunctionCallInfo fcinfo, const SskCheckedType *type)
{
	StringInfoData message;

	pq_begintypsend(&message);
	Export(type, PG_GETARG_DATUM(0), &message);
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}
