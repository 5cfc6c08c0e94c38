#include "learn/examples.h"

#include "base/sort.h"
#include "kernel/fit.h"

#define MOST_ROWS (INT32_MAX / 2)

void
SskExamplesAdd(SskExamples *examples, SskText text, double target)
{
	if (examples->count == examples->capacity)
	{
		if (examples->count >= MOST_ROWS)
			SskError(SSK_OVER_LIMIT, "Train on a sample.", "cannot train on more than %d rows",
					 MOST_ROWS);
		examples->capacity = SSK_MIN(MOST_ROWS, SSK_MAX(16, 2 * examples->capacity));
		SSK_RESIZE(examples->rows, examples->capacity);
	}
	/* Adding 0 turns -0 into 0, which would otherwise tie with it and yet differ. */
	examples->rows[examples->count] =
		(SskExample){SskTextCopy(text, &examples->arena), target + 0.0};
	examples->count++;
}

void
SskExamplesAddLabelled(SskExamples *examples, SskText text, SskText label)
{
	int32_t id = SskVocabularyAdd(&examples->labels, label);

	if (id >= SSK_MAX_LABELS)
		SskError(SSK_OVER_LIMIT, "The text comes first, then its label.",
				 "cannot train on more than %d distinct labels", SSK_MAX_LABELS);
	SskExamplesAdd(examples, text, id);
}

void
SskExamplesMerge(SskExamples *examples, const SskExamples *other)
{
	SskChar room[SSK_MAX_PACKED_LENGTH];

	for (int32_t i = 0; i < other->count; i++)
	{
		SskExample row = other->rows[i];

		SskCheckInterrupts();
		if (other->labels.count > 0)
			SskExamplesAddLabelled(examples, row.text,
								   SskVocabularySpell(&other->labels, (int32_t) row.target, room));
		else
			SskExamplesAdd(examples, row.text, row.target);
	}
}

void
SskExamplesWrite(const SskExamples *examples, SskWriter *writer)
{
	SskChar room[SSK_MAX_PACKED_LENGTH];

	SskWriteNumber(writer, examples->labels.count);
	for (int32_t id = 0; id < examples->labels.count; id++)
		SskTextWrite(SskVocabularySpell(&examples->labels, id, room), writer);
	SskWriteNumber(writer, examples->count);
	for (int32_t i = 0; i < examples->count; i++)
	{
		SskCheckInterrupts();
		SskTextWrite(examples->rows[i].text, writer);
		SskWriteDouble(writer, examples->rows[i].target);
	}
}

void
SskExamplesRead(SskExamples *examples, SskReader *reader)
{
	SskTextBuffer buffer = {0};

	for (int32_t left = SskReadCount(reader, 1); left > 0; left--)
		SskVocabularyAdd(&examples->labels, SskTextRead(reader, &buffer));
	for (int32_t left = SskReadCount(reader, 1); left > 0; left--)
	{
		SskText text = SskTextRead(reader, &buffer);

		SskCheckInterrupts();
		SskExamplesAdd(examples, text, SskReadDouble(reader));
	}
	SskFree(buffer.chars);
}

static int
CompareTexts(const void *a, const void *b, void *argument)
{
	const SskExample *examples = argument;

	return SskTextCompare(examples[((const SskRow *) a)->origin].text,
						  examples[((const SskRow *) b)->origin].text);
}

static int
CompareTargets(const void *a, const void *b, void *argument)
{
	double first = ((const SskRow *) a)->target;
	double second = ((const SskRow *) b)->target;

	return (first > second) - (first < second);
}

/* Lists the labels in order, and makes the rows' targets their places in that list. */
static void
OrderLabels(SskDataSet *data, const SskVocabulary *labels)
{
	int32_t *order = SskVocabularyOrder(labels);
	int32_t *places = SSK_NEW(int32_t, labels->count);
	SskChar *rooms = SSK_NEW(SskChar, labels->count * SSK_MAX_PACKED_LENGTH);

	data->label_count = labels->count;
	data->labels = SSK_NEW(SskText, labels->count);
	for (int32_t i = 0; i < labels->count; i++)
	{
		data->labels[i] = SskVocabularySpell(labels, order[i], rooms + i * SSK_MAX_PACKED_LENGTH);
		places[order[i]] = i;
	}
	for (int32_t i = 0; i < data->row_count; i++)
		data->rows[i].target = places[(int32_t) data->rows[i].target];
	SskFree(order);
	SskFree(places);
}

SskDataSet
SskDataSetMake(const SskExamples *examples)
{
	SskDataSet data = {.row_count = examples->count};

	data.rows = SSK_NEW(SskRow, data.row_count);
	data.texts = SSK_NEW(SskText, data.row_count);
	for (int32_t i = 0; i < data.row_count; i++)
		data.rows[i] = (SskRow){.target = examples->rows[i].target, .origin = i};
	if (examples->labels.count > 0)
		OrderLabels(&data, &examples->labels);

	SskSort(data.rows, data.row_count, sizeof(SskRow), CompareTexts, examples->rows);
	for (int32_t i = 0; i < data.row_count; i++)
	{
		SskText text = examples->rows[data.rows[i].origin].text;

		SskCheckInterrupts();
		if (i == 0 || !SskTextEqual(text, data.texts[data.text_count - 1]))
			data.texts[data.text_count++] = text;
		data.rows[i].text = data.text_count - 1;
	}
	SskSort(data.rows, data.row_count, sizeof(SskRow), CompareTargets, NULL);
	return data;
}

int32_t *
SskCountLabels(const SskDataSet *data)
{
	int32_t *counts = SSK_NEW_ZERO(int32_t, data->label_count);

	for (int32_t i = 0; i < data->row_count && data->label_count > 0; i++)
		counts[(int32_t) data->rows[i].target]++;
	return counts;
}

SskKernel
SskKernelFitRows(const SskKernel *kernel, const SskDataSet *data)
{
	SskKernel fitted = *kernel;
	SskFitter fitter = SskFitBegin(kernel);

	for (int32_t i = 0; i < data->row_count; i++)
		SskFitAdd(fitter, data->texts[data->rows[i].text]);
	SskFitEnd(fitter, &fitted);
	return fitted;
}
