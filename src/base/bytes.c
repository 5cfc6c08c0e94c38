#include "base/bytes.h"

#include <math.h>
#include <string.h>

uint8_t *
SskWriterExtend(SskWriter *writer, size_t size)
{
	if (writer->capacity - writer->size < size)
	{
		size_t capacity =
			SSK_MAX(writer->capacity + writer->capacity / 2, writer->size + size + 64);

		SSK_RESIZE(writer->bytes, capacity);
		writer->capacity = capacity;
	}
	writer->size += size;
	return writer->bytes + writer->size - size;
}

void
SskWriteBytes(SskWriter *writer, const void *bytes, size_t size)
{
	if (size > 0)
		SskCopy(SskWriterExtend(writer, size), bytes, size);
}

void
SskWriteNumber(SskWriter *writer, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		*SskWriterExtend(writer, 1) = (uint8_t) (number | 0x80);
	*SskWriterExtend(writer, 1) = (uint8_t) number;
}

void
SskWriteDouble(SskWriter *writer, double value)
{
	uint8_t *bytes = SskWriterExtend(writer, sizeof(value));
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	for (int i = 0; i < 8; i++)
		bytes[i] = (uint8_t) (bits >> (56 - 8 * i));
}

SskReader
SskReaderOpen(const void *bytes, size_t size, const char *type)
{
	return (SskReader){bytes, (const uint8_t *) bytes + size, type};
}

void
SskReaderFail(const SskReader *reader, const char *fault)
{
	SskError(SSK_MALFORMED, "The value was damaged or cut short. Copy it again from its source.",
			 "invalid %s value: %s", reader->type, fault);
}

const uint8_t *
SskReadBytes(SskReader *reader, size_t size)
{
	if (size > (size_t) (reader->end - reader->next))
		SskReaderFail(reader, "it ends too early");
	reader->next += size;
	return reader->next - size;
}

uint64_t
SskReadNumber(SskReader *reader, uint64_t largest)
{
	uint64_t number = 0;

	for (int shift = 0;; shift += 7)
	{
		uint8_t byte = *SskReadBytes(reader, 1);

		/* One spelling for each number, so that equal values have equal bytes. */
		if ((shift == 63 && byte > 1) || (shift > 0 && byte == 0))
			SskReaderFail(reader, "a number is malformed");
		number |= (uint64_t) (byte & 0x7F) << shift;
		if (byte < 0x80)
			break;
	}
	if (number > largest)
		SskReaderFail(reader, "a number is out of range");
	return number;
}

double
SskReadDouble(SskReader *reader)
{
	const uint8_t *bytes = SskReadBytes(reader, sizeof(double));
	uint64_t bits = 0;
	double value;

	for (int i = 0; i < 8; i++)
		bits = bits << 8 | bytes[i];
	memcpy(&value, &bits, sizeof(value));
	if (!isfinite(value))
		SskReaderFail(reader, "a number is not finite");
	return value;
}

int32_t
SskReadCount(SskReader *reader, size_t least_item_size)
{
	uint64_t count = SskReadNumber(reader, INT32_MAX);

	if (least_item_size > 0 && count > (size_t) (reader->end - reader->next) / least_item_size)
		SskReaderFail(reader, "it ends too early");
	return (int32_t) count;
}

int
SskReadVersion(SskReader *reader, int newest)
{
	int version = (int) SskReadNumber(reader, INT32_MAX);

	if (version < 1 || version > newest)
		SskError(SSK_MALFORMED, "If a later release of ssk made it, upgrade this server's ssk.",
				 "invalid %s value: format version %d is unknown", reader->type, version);
	return version;
}

void
SskReaderClose(const SskReader *reader)
{
	if (reader->next != reader->end)
		SskReaderFail(reader, "bytes follow its end");
}

static void
CopyLittleEndian(uint8_t *to, const void *from, size_t count, size_t size)
{
	SskCopy(to, from, count * size);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	for (size_t i = 0; i < count * size; i++)
		to[i] = ((const uint8_t *) from)[i ^ (size - 1)];
#endif
}

void
SskWriteArray(SskWriter *writer, const void *items, size_t count, size_t size)
{
	if (count > 0)
		CopyLittleEndian(SskWriterExtend(writer, count * size), items, count, size);
}

void *
SskReadArray(SskReader *reader, size_t count, size_t size, size_t spare)
{
	const uint8_t *bytes = SskReadBytes(reader, count * size);
	uint8_t *items = SskAlloc((count + spare) * size);

	CopyLittleEndian(items, bytes, count, size);
	memset(items + count * size, 0, spare * size);
	return items;
}
