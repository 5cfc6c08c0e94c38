#include "learn/lexicon.h"

#include <math.h>

/* A row with a weight for one function in this many is quicker to add in full than by pairs. */
#define FULL_FROM 5

#define CHECK_EVERY 4096
#define ROWS_PER_MARK 32

uint16_t
SskRoundIdf(double idf)
{
	return (uint16_t) lround(idf / SSK_IDF_UNIT);
}

/* The count is part of the stored format, since it decides the order of rows. */
static void
AllocateBuckets(SskLexicon *lexicon)
{
	lexicon->bucket_count = (uint32_t) lexicon->count / 3 * 2 + 1;
	lexicon->buckets = SSK_NEW_ZERO(uint32_t, lexicon->bucket_count + 1);
}

/* From each bucket's size, one place up, to its first row. */
static void
AddUpBuckets(SskLexicon *lexicon)
{
	for (uint32_t bucket = 0; bucket < lexicon->bucket_count; bucket++)
		lexicon->buckets[bucket + 1] += lexicon->buckets[bucket];
}

static SskReader
SpellingAt(const uint8_t *spellings, size_t size, size_t start)
{
	return SskReaderOpen(spellings + start, size - start, "ssk_model");
}

SskText
SskLexemeSpell(SskLexeme lexeme, const uint8_t *spellings, size_t size, SskTextBuffer *buffer)
{
	SskReader reader;

	if (lexeme.key < SSK_KEY_HASHED)
		return SskKeySpell(lexeme.key, SskTextBufferReserve(buffer, SSK_MAX_PACKED_LENGTH));
	reader = SpellingAt(spellings, size, lexeme.spelling);
	return SskTextRead(&reader, buffer);
}

/* The bytes of the spelling that starts there. */
static size_t
SpellingSize(const uint8_t *spellings, size_t size, size_t start)
{
	SskReader reader = SpellingAt(spellings, size, start);

	for (int32_t left = SskReadCount(&reader, 1); left > 0 && reader.next < reader.end;)
		left -= *reader.next++ < 0x80;
	return reader.next - (spellings + start);
}

static size_t
MarkCount(const SskLexicon *lexicon)
{
	return lexicon->spelling_bytes > 0 ? (size_t) lexicon->count / ROWS_PER_MARK + 1 : 0;
}

SskText
SskLexiconSpell(const SskLexicon *lexicon, int32_t row, SskTextBuffer *buffer)
{
	SskLexeme lexeme = {.key = lexicon->keys[row]};

	if (lexeme.key >= SSK_KEY_HASHED && lexicon->spelling_bytes > 0)
	{
		lexeme.spelling = SSK_MIN(lexicon->marks[row / ROWS_PER_MARK], lexicon->spelling_bytes);
		for (int32_t before = row - row % ROWS_PER_MARK; before < row; before++)
			if (lexicon->keys[before] >= SSK_KEY_HASHED)
				lexeme.spelling +=
					SpellingSize(lexicon->spellings, lexicon->spelling_bytes, lexeme.spelling);
	}
	return SskLexemeSpell(lexeme, lexicon->spellings, lexicon->spelling_bytes, buffer);
}

SskLexicon
SskLexiconMake(SskLexeme *lexemes, int32_t count, const SskWriter *spellings, uint16_t unseen_idf)
{
	SskLexicon lexicon = {.count = count,
						  .keys = SSK_NEW_ZERO(SskKey, count + SSK_LEXICON_PROBE),
						  .idf = SSK_NEW(uint16_t, count),
						  .unseen_idf = unseen_idf};
	size_t *starts = SSK_NEW(size_t, count);
	SskWriter kept = {0};

	AllocateBuckets(&lexicon);
	for (int32_t i = 0; i < count; i++)
	{
		if (i % CHECK_EVERY == 0)
			SskCheckInterrupts();
		lexemes[i].row =
			(int32_t) lexicon.buckets[SskLexiconBucket(&lexicon, lexemes[i].key) + 1]++;
	}
	AddUpBuckets(&lexicon);
	for (int32_t i = 0; i < count; i++)
	{
		int32_t row = lexemes[i].row +=
			(int32_t) lexicon.buckets[SskLexiconBucket(&lexicon, lexemes[i].key)];

		if (i % CHECK_EVERY == 0)
			SskCheckInterrupts();
		lexicon.keys[row] = lexemes[i].key;
		lexicon.idf[row] = lexemes[i].idf;
		starts[row] = lexemes[i].spelling;
	}
	lexicon.marks = SSK_NEW_ZERO(uint32_t, count / ROWS_PER_MARK + 1);
	for (int32_t row = 0; row < count; row++)
	{
		if (row % ROWS_PER_MARK == 0)
		{
			SskCheckInterrupts();
			lexicon.marks[row / ROWS_PER_MARK] = (uint32_t) kept.size;
		}
		if (lexicon.keys[row] >= SSK_KEY_HASHED)
			SskWriteBytes(&kept, spellings->bytes + starts[row],
						  SpellingSize(spellings->bytes, spellings->size, starts[row]));
	}
	lexicon.spellings = SskRealloc(kept.bytes, kept.size);
	lexicon.spelling_bytes = kept.size;
	SskFree(starts);
	return lexicon;
}

SskLexeme *
SskLexiconList(const SskLexicon *lexicon, int32_t spare)
{
	SskLexeme *lexemes = SSK_NEW(SskLexeme, (size_t) lexicon->count + spare);
	size_t start = 0;

	for (int32_t row = 0; row < lexicon->count; row++)
	{
		if (row % CHECK_EVERY == 0)
			SskCheckInterrupts();
		lexemes[row] = (SskLexeme){lexicon->keys[row], start, lexicon->idf[row], row};
		if (lexicon->keys[row] >= SSK_KEY_HASHED)
			start += SpellingSize(lexicon->spellings, lexicon->spelling_bytes, start);
	}
	return lexemes;
}

static void
ChooseUnits(SskLexicon *lexicon, const SskWeights *weights, const uint32_t *bounds)
{
	lexicon->units = SSK_NEW_ZERO(double, weights->function_count);
	for (uint32_t entry = bounds[0]; entry < bounds[lexicon->count]; entry++)
	{
		double *unit = &lexicon->units[weights->functions[entry]];
		double needed = fabs(weights->values[entry]) / INT16_MAX;

		if (entry % CHECK_EVERY == 0)
			SskCheckInterrupts();
		*unit = SSK_MAX(*unit, needed);
	}
}

/* Writes a row's cells, and returns how many. */
static uint32_t
PackRow(const SskLexicon *lexicon, const SskWeights *weights, const uint32_t *bounds,
		int16_t *cells)
{
	uint32_t functions = lexicon->function_count;
	bool is_full = lexicon->starts == NULL || FULL_FROM * (bounds[1] - bounds[0]) >= functions;
	uint32_t count = 0;

	if (is_full)
		memset(cells, 0, sizeof(int16_t) * functions);
	for (uint32_t entry = bounds[0]; entry < bounds[1]; entry++)
	{
		int32_t function = weights->functions[entry];
		double unit = lexicon->units[function];
		double scaled = unit > 0 ? weights->values[entry] / unit : 0;
		int16_t cell =
			(int16_t) (SSK_MAX(SSK_MIN(scaled, INT16_MAX), -INT16_MAX) + copysign(0.5, scaled));

		if (is_full)
			cells[function] = cell;
		else if (cell != 0)
		{
			cells[count++] = (int16_t) function;
			cells[count++] = cell;
		}
	}
	return is_full ? functions : count;
}

void
SskLexiconSetWeights(SskLexicon *lexicon, const SskWeights *weights, int32_t first_row)
{
	const uint32_t *bounds = weights->starts + first_row;
	size_t most = (size_t) lexicon->count * weights->function_count;
	size_t used = 0;

	lexicon->function_count = weights->function_count;
	ChooseUnits(lexicon, weights, bounds);
	if (lexicon->function_count > SSK_MOST_FULL_FUNCTIONS)
	{
		lexicon->starts = SSK_NEW_ZERO(uint32_t, lexicon->count + 1);
		most = SSK_MIN(most, FULL_FROM * (size_t) (bounds[lexicon->count] - bounds[0]));
	}
	lexicon->cells = SSK_NEW(int16_t, most);
	for (int32_t row = 0; row < lexicon->count; row++)
	{
		if (row % 256 == 0)
			SskCheckInterrupts();
		used += PackRow(lexicon, weights, bounds + row, lexicon->cells + used);
		if (lexicon->starts != NULL)
			lexicon->starts[row + 1] = (uint32_t) used;
	}
}

int32_t
SskLexiconRow(const SskLexicon *lexicon, int32_t row, SskWeightEntry *entries)
{
	const int16_t *cells = lexicon->cells + SskLexiconRowStart(lexicon, row);
	int32_t size =
		(int32_t) (SskLexiconRowStart(lexicon, row + 1) - SskLexiconRowStart(lexicon, row));
	int32_t count = 0;

	for (int32_t i = 0; i < size; i++)
	{
		int32_t function = size == lexicon->function_count ? i : cells[i++];

		if (cells[i] != 0)
			entries[count++] = (SskWeightEntry){row, function, cells[i] * lexicon->units[function]};
	}
	return count;
}

void
SskLexiconFree(SskLexicon *lexicon)
{
	SskFree(lexicon->keys);
	SskFree(lexicon->idf);
	SskFree(lexicon->spellings);
	SskFree(lexicon->marks);
	SskFree(lexicon->buckets);
	SskFree(lexicon->units);
	SskFree(lexicon->starts);
	SskFree(lexicon->cells);
	*lexicon = (SskLexicon){0};
}

void
SskLexiconWrite(const SskLexicon *lexicon, SskWriter *writer)
{
	SskWriteNumber(writer, lexicon->count);
	SskWriteNumber(writer, lexicon->unseen_idf);
	SskWriteArray(writer, lexicon->keys, lexicon->count, sizeof(SskKey));
	SskWriteArray(writer, lexicon->idf, lexicon->count, sizeof(uint16_t));
	SskWriteNumber(writer, lexicon->spelling_bytes);
	SskWriteBytes(writer, lexicon->spellings, lexicon->spelling_bytes);
	SskWriteArray(writer, lexicon->marks, MarkCount(lexicon), sizeof(uint32_t));
	for (int32_t function = 0; function < lexicon->function_count; function++)
		SskWriteDouble(writer, lexicon->units[function]);
	if (lexicon->starts != NULL)
		SskWriteArray(writer, lexicon->starts, (size_t) lexicon->count + 1, sizeof(uint32_t));
	SskWriteArray(writer, lexicon->cells, SskLexiconRowStart(lexicon, lexicon->count),
				  sizeof(int16_t));
}

static void
FindBuckets(SskLexicon *lexicon, const SskReader *reader)
{
	uint32_t last = 0;

	AllocateBuckets(lexicon);
	for (int32_t row = 0; row < lexicon->count; row++)
	{
		uint32_t bucket = SskLexiconBucket(lexicon, lexicon->keys[row]);

		if (row % CHECK_EVERY == 0)
			SskCheckInterrupts();
		if (bucket < last || !SskKeyIsValid(lexicon->keys[row]) || lexicon->idf[row] == 0)
			SskReaderFail(reader, "its features are damaged or out of order");
		lexicon->buckets[(last = bucket) + 1]++;
	}
	AddUpBuckets(lexicon);
}

static void
CheckRows(const SskLexicon *lexicon, const SskReader *reader)
{
	const uint32_t *starts = lexicon->starts;
	uint32_t functions = lexicon->function_count;

	for (int32_t row = 0; row < lexicon->count; row++)
	{
		uint32_t size = starts[row + 1] - starts[row];
		bool is_right = starts[row] <= starts[row + 1] &&
						starts[row + 1] <= starts[lexicon->count] &&
						(size == functions || (size < functions && size % 2 == 0));

		if (row % 256 == 0)
			SskCheckInterrupts();
		for (uint32_t i = 0; is_right && i < size && size < functions; i += 2)
			is_right = (uint16_t) lexicon->cells[starts[row] + i] < functions;
		if (!is_right)
			SskReaderFail(reader, "a row of its weights is damaged");
	}
}

SskLexicon
SskLexiconRead(SskReader *reader, int32_t function_count)
{
	SskLexicon lexicon = {.count = SskReadCount(reader, sizeof(SskKey)),
						  .function_count = function_count};

	lexicon.unseen_idf = (uint16_t) SskReadNumber(reader, UINT16_MAX);
	lexicon.keys = SskReadArray(reader, lexicon.count, sizeof(SskKey), SSK_LEXICON_PROBE);
	lexicon.idf = SskReadArray(reader, lexicon.count, sizeof(uint16_t), 0);
	lexicon.spelling_bytes = SskReadCount(reader, 1);
	lexicon.spellings = SskReadArray(reader, lexicon.spelling_bytes, 1, 0);
	lexicon.marks = SskReadArray(reader, MarkCount(&lexicon), sizeof(uint32_t), 0);
	lexicon.units = SSK_NEW(double, function_count);
	for (int32_t function = 0; function < function_count; function++)
		lexicon.units[function] = SskReadDouble(reader);
	if (function_count > SSK_MOST_FULL_FUNCTIONS)
		lexicon.starts = SskReadArray(reader, (size_t) lexicon.count + 1, sizeof(uint32_t), 0);
	lexicon.cells =
		SskReadArray(reader, SskLexiconRowStart(&lexicon, lexicon.count), sizeof(int16_t), 0);
	FindBuckets(&lexicon, reader);
	if (lexicon.starts != NULL)
		CheckRows(&lexicon, reader);
	return lexicon;
}

void
SskLexiconCheck(const SskLexicon *lexicon)
{
	SskLexeme *lexemes = SskLexiconList(lexicon, 0);
	SskReader reader = SpellingAt(lexicon->spellings, 0, 0);
	SskTextBuffer buffer = {0};

	for (int32_t row = 0; row < lexicon->count; row++)
	{
		SskText feature =
			SskLexemeSpell(lexemes[row], lexicon->spellings, lexicon->spelling_bytes, &buffer);
		int32_t found;

		SskCheckInterrupts();
		SSK_DISPATCH(SskLexiconFind)(lexicon, &lexemes[row].key, 1, &found);
		if (found != row || SskKeyOf(feature) != lexemes[row].key || !SskTextIsValid(feature) ||
			(row % ROWS_PER_MARK == 0 && lexicon->spelling_bytes > 0 &&
			 lexicon->marks[row / ROWS_PER_MARK] != lexemes[row].spelling))
			SskReaderFail(&reader, "a feature is damaged");
	}
	SskFree(buffer.chars);
	SskFree(lexemes);
}
