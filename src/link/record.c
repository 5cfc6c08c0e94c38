#include "link/record.h"

#include "base/random.h"

_Static_assert(SSK_MAX_COLUMNS *(sizeof(SskCell) + sizeof(double) +
								 sizeof(SskChar) * SSK_COMPARED_CHARS) < 1 << 19,
			   "a cell can say where its contents start");

const char *
SskValueKindName(SskValueKind kind)
{
	static const char *const names[] = {"text", "number", "date", "time"};

	return names[kind];
}

void
SskRecordBegin(SskWriter *record, int32_t columns)
{
	record->size = 0;
	memset(SskWriterExtend(record, sizeof(SskCell) * columns), 0, sizeof(SskCell) * columns);
}

static size_t
ContentsSize(SskCell cell)
{
	return (cell.has_quantity ? sizeof(double) : 0) +
		   (cell.is_wide ? sizeof(SskChar) * cell.length : (size_t) (cell.length + 3) / 4 * 4);
}

static void
SetValue(SskWriter *record, int32_t column, SskText text, uint64_t hash, const double *quantity)
{
	SskCell cell = {.hash = (uint32_t) (SskRandomAt(hash) >> 32),
					.start = record->size,
					.length = SSK_MIN(text.length, SSK_COMPARED_CHARS),
					.has_quantity = quantity != NULL};
	int32_t length = cell.length;
	SskChar all_bits = 0;
	uint8_t *contents;

	if (length == 0)
		return;
	for (int32_t i = 0; i < length; i++)
		all_bits |= text.chars[i];
	cell.is_wide = all_bits > UINT8_MAX;
	contents = memset(SskWriterExtend(record, ContentsSize(cell)), 0, ContentsSize(cell));
	if (quantity != NULL)
		contents = (uint8_t *) memcpy(contents, quantity, sizeof(double)) + sizeof(double);
	if (cell.is_wide)
		memcpy(contents, text.chars, sizeof(SskChar) * length);
	else
		for (int32_t i = 0; i < length; i++)
			contents[i] = (uint8_t) text.chars[i];
	((SskCell *) record->bytes)[column] = cell;
}

/*
 * What forms and exports write for no value. Other placeholders are known by how many
 * different rows have them, which tells nothing if a row has no other value.
 */
static bool
SaysUnknown(SskText text)
{
	static const char *const words[] = {" n a ", " null ", " none ", " unknown ",
										" - ",	 " -- ",   " ? ",	 " . "};

	for (int word = 0; word < SSK_LENGTH_OF(words); word++)
	{
		int32_t i = 0;

		while (i < text.length && text.chars[i] == (SskChar) words[word][i])
			i++;
		if (i == text.length && words[word][i] == '\0')
			return true;
	}
	return false;
}

void
SskRecordSetText(SskWriter *record, int32_t column, SskText cleaned)
{
	if (!SaysUnknown(cleaned))
		SetValue(record, column, cleaned, SskTextHash(cleaned), NULL);
}

void
SskRecordSetQuantity(SskWriter *record, int32_t column, double quantity, const char *spelling,
					 SskTextBuffer *buffer)
{
	size_t size = strlen(spelling);
	uint64_t hash = SskTextHash(SskCleanText(spelling, size, SSK_CLEAN_NONE, buffer));

	SetValue(record, column, SskCleanText(spelling, size, SSK_VALUE_CLEANING, buffer), hash,
			 &quantity);
}

uint64_t
SskRecordHash(const SskWriter *record)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < record->size; i += sizeof(uint64_t))
	{
		uint64_t word = 0;

		memcpy(&word, record->bytes + i, record->size - i < sizeof(word) ? 4 : sizeof(word));
		hash = SskRandomAt(hash ^ word);
	}
	return hash;
}

SskText
SskValueText(const SskCell *record, int32_t column, SskTextBuffer *buffer)
{
	SskCell cell = record[column];
	const uint8_t *restrict contents =
		(const uint8_t *) record + cell.start + (cell.has_quantity ? sizeof(double) : 0);
	int32_t length = cell.length;
	SskChar *restrict chars;

	if (cell.is_wide)
		return (SskText){(const SskChar *) contents, length};
	chars = buffer->capacity > length ? buffer->chars : SskTextBufferReserve(buffer, length + 1);
	for (int32_t i = 0; i < length; i++)
		chars[i] = contents[i];
	return (SskText){chars, length};
}

double
SskValueQuantity(const SskCell *record, int32_t column)
{
	double quantity;

	memcpy(&quantity, (const uint8_t *) record + record[column].start, sizeof(quantity));
	return quantity;
}

bool
SskValuesEqual(const SskCell *a, const SskCell *b, int32_t column)
{
	return a[column].hash == b[column].hash && a[column].length == b[column].length &&
		   a[column].is_wide == b[column].is_wide &&
		   memcmp((const uint8_t *) a + a[column].start, (const uint8_t *) b + b[column].start,
				  ContentsSize(a[column])) == 0;
}
