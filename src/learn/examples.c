#include "learn/examples.h"

#include <math.h>

#include "base/sort.h"

#define MOST_ROWS (INT32_MAX / 2)

void
SskExamplesAdd(SskExamples *examples, SskBody body, double target)
{
	/* Adding 0 turns -0 into 0, which would otherwise tie with it and yet differ. */
	SskExample row = {.size = body.size, .target = target + 0.0};

	if (examples->count > 0 && body.columns != examples->columns)
		SskError(SSK_BAD_PARAMETER, "Give a missing column as NULL.",
				 "body must have as many elements in every row, not %d and %d", examples->columns,
				 body.columns);
	if (examples->count == examples->capacity)
	{
		if (examples->count >= MOST_ROWS)
			SskError(SSK_OVER_LIMIT, "Train on a sample.", "cannot train on more than %d rows",
					 MOST_ROWS);
		examples->capacity = SSK_MIN(MOST_ROWS, examples->capacity + examples->capacity / 2 + 16);
		SSK_RESIZE(examples->rows, examples->capacity);
	}
	if (body.size == 0)
		row.bytes = "";
	else if (examples->spool != NULL)
		row.offset = SskSpoolPut(examples->spool, body.bytes, body.size).offset;
	else
		row.bytes = SskCopy(SskArenaAlloc(&examples->arena, body.size), body.bytes, body.size);
	examples->rows[examples->count++] = row;
	examples->columns = body.columns;
	examples->bytes += (double) body.size;
}

double
SskRequireTarget(double target, const char *function)
{
	if (!isfinite(target))
		SskError(SSK_BAD_PARAMETER, "Leave such rows out, or make their target NULL.",
				 "target of %s must be finite, not %g", function, target);
	return target;
}

SskChar
SskExamplesLabel(SskExamples *examples, SskText label)
{
	int32_t id = SskVocabularyAdd(&examples->labels, label);

	if (id >= SSK_MAX_LABELS)
		SskError(SSK_OVER_LIMIT, "The text comes first, then its label.",
				 "cannot train on more than %d distinct labels", SSK_MAX_LABELS);
	return (SskChar) id + 1;
}

static int
CompareIds(const void *a, const void *b, void *argument)
{
	return (int) *(const SskChar *) a - (int) *(const SskChar *) b;
}

int32_t
SskSortLabelSet(SskChar *ids, int32_t count)
{
	int32_t kept = 0;

	if (count > 1)
		SskSort(ids, count, sizeof(SskChar), CompareIds, NULL);
	for (int32_t i = 0; i < count; i++)
		if (kept == 0 || ids[i] != ids[kept - 1])
			ids[kept++] = ids[i];
	return kept;
}

void
SskExamplesAddLabelled(SskExamples *examples, SskBody body, SskChar *ids, int32_t count)
{
	SskText set = {ids, SskSortLabelSet(ids, count)};

	SskExamplesAdd(examples, body, SskVocabularyAdd(&examples->sets, set));
}

SskBody
SskExampleBody(const SskExamples *examples, int32_t row, void **copy)
{
	const SskExample *example = &examples->rows[row];
	SskBody body = {example->bytes, example->size, examples->columns};

	*copy = NULL;
	if (body.bytes == NULL)
		body.bytes = SskSpoolGet(examples->spool,
								 (SskSpooled){.offset = example->offset, .size = body.size}, copy);
	return body;
}

/* A row is its body; then 0 and its target, or 1 more than the count of its labels, and those. */
void
SskExamplesWrite(const SskExamples *examples, SskWriter *writer)
{
	for (int32_t i = 0; i < examples->count; i++)
	{
		SskChar rooms[2][SSK_MAX_PACKED_LENGTH];
		void *copy;
		SskBody body = SskExampleBody(examples, i, &copy);
		SskText set;

		SskCheckInterrupts();
		SskWriteNumber(writer, body.columns);
		SskWriteNumber(writer, body.size);
		SskWriteBytes(writer, body.bytes, body.size);
		SskFree(copy);
		if (examples->sets.count == 0)
		{
			SskWriteNumber(writer, 0);
			SskWriteDouble(writer, examples->rows[i].target);
			continue;
		}
		set = SskVocabularySpell(&examples->sets, (int32_t) examples->rows[i].target, rooms[0]);
		SskWriteNumber(writer, set.length + 1);
		for (int32_t k = 0; k < set.length; k++)
			SskTextWrite(
				SskVocabularySpell(&examples->labels, (int32_t) set.chars[k] - 1, rooms[1]),
				writer);
	}
}

void
SskExamplesReadRow(SskExamples *examples, SskReader *reader)
{
	SskTextBuffer buffer = {0};
	SskChar ids[SSK_MAX_LABELS];
	SskBody body;
	int32_t count;

	SskCheckInterrupts();
	body.columns = (int32_t) SskReadNumber(reader, SSK_MAX_COLUMNS);
	body.size = SskReadCount(reader, 1);
	body.bytes = (const char *) SskReadBytes(reader, body.size);
	count = (int32_t) SskReadNumber(reader, SSK_MAX_LABELS + 1) - 1;
	for (int32_t k = 0; k < count; k++)
		ids[k] = SskExamplesLabel(examples, SskTextRead(reader, &buffer));
	SskFree(buffer.chars);
	if (count < 0)
		SskExamplesAdd(examples, body, SskReadDouble(reader));
	else
		SskExamplesAddLabelled(examples, body, ids, count);
}
