#include "learn/data_set.h"

#include <math.h>
#include <stdlib.h>

#include "base/sort.h"

typedef struct Sorted
{
	uint64_t prefix; /* the first bytes, which settle most comparisons */
	int32_t example;
} Sorted;

static int
CompareBodies(const void *a, const void *b, void *examples)
{
	const Sorted *sides[2] = {a, b};
	SskBody bodies[2];
	void *copies[2];
	int order;

	if (sides[0]->prefix != sides[1]->prefix)
		return sides[0]->prefix < sides[1]->prefix ? -1 : 1;
	for (int i = 0; i < 2; i++)
		bodies[i] = SskExampleBody(examples, sides[i]->example, &copies[i]);
	order = memcmp(bodies[0].bytes, bodies[1].bytes, SSK_MIN(bodies[0].size, bodies[1].size));
	SskFree(copies[0]);
	SskFree(copies[1]);
	return order != 0 ? order
					  : (bodies[0].size > bodies[1].size) - (bodies[0].size < bodies[1].size);
}

/* Lists the rows by body, and numbers the texts in that order. */
static void
OrderBodies(SskDataSet *data)
{
	const SskExamples *examples = data->examples;
	Sorted *sorted = SSK_NEW_ZERO(Sorted, data->row_count);

	for (int32_t i = 0; i < data->row_count; i++)
	{
		void *copy;
		SskBody body = SskExampleBody(examples, i, &copy);

		SskCheckInterrupts();
		sorted[i].example = i;
		for (size_t k = 0; k < sizeof(uint64_t); k++)
			sorted[i].prefix =
				sorted[i].prefix << 8 | (k < body.size ? (uint8_t) body.bytes[k] : 0);
		SskFree(copy);
	}
	SskSort(sorted, data->row_count, sizeof(Sorted), CompareBodies, (void *) examples);
	for (int32_t i = 0; i < data->row_count; i++)
	{
		SskCheckInterrupts();
		data->text_count +=
			i == 0 || CompareBodies(&sorted[i - 1], &sorted[i], (void *) examples) != 0;
		data->rows[i] = (SskRow){examples->rows[sorted[i].example].target, data->text_count - 1,
								 sorted[i].example};
	}
	SskFree(sorted);
}

static void
ShuffleTexts(SskDataSet *data, int32_t seed)
{
	int32_t *places = SSK_NEW_ZERO(int32_t, data->text_count);
	uint64_t state = SskRandomState(seed);

	for (int32_t i = 0; i < data->text_count; i++)
	{
		int32_t other = SskRandomBelow(&state, i + 1);

		SskCheckInterrupts();
		places[i] = places[other];
		places[other] = i;
	}
	data->texts = SSK_NEW(int32_t, data->text_count);
	for (int32_t i = 0; i < data->row_count; i++)
	{
		SskCheckInterrupts();
		data->rows[i].text = places[data->rows[i].text];
		data->texts[data->rows[i].text] = data->rows[i].origin;
	}
	SskFree(places);
}

/* Lists a vocabulary in code point order. Returns a new array of each id's place there. */
static int32_t *
ListInOrder(const SskVocabulary *vocabulary, SskText **list)
{
	int32_t *order = SskVocabularyOrder(vocabulary);
	int32_t *places = SSK_NEW(int32_t, vocabulary->count);
	SskChar *rooms = SSK_NEW(SskChar, (size_t) vocabulary->count * SSK_MAX_PACKED_LENGTH);

	*list = SSK_NEW(SskText, vocabulary->count);
	for (int32_t i = 0; i < vocabulary->count; i++, rooms += SSK_MAX_PACKED_LENGTH)
	{
		(*list)[i] = SskVocabularySpell(vocabulary, order[i], rooms);
		places[order[i]] = i;
	}
	SskFree(order);
	return places;
}

static void
OrderLabels(SskDataSet *data)
{
	const SskExamples *examples = data->examples;
	int32_t *label_places = ListInOrder(&examples->labels, &data->labels);
	SskChar *ids = SSK_NEW(SskChar, examples->labels.count);
	SskVocabulary sets = {0};
	int32_t *set_places;

	for (int32_t id = 0; id < examples->sets.count; id++)
	{
		SskChar room[SSK_MAX_PACKED_LENGTH];
		SskText set = SskVocabularySpell(&examples->sets, id, room);

		SskCheckInterrupts();
		for (int32_t i = 0; i < set.length; i++)
			ids[i] = label_places[set.chars[i] - 1] + 1;
		SskVocabularyAdd(&sets, (SskText){ids, SskSortLabelSet(ids, set.length)});
	}
	set_places = ListInOrder(&sets, &data->sets);
	data->label_count = examples->labels.count;
	data->set_count = sets.count;
	for (int32_t i = 0; i < data->row_count; i++)
		data->rows[i].target = set_places[(int32_t) data->rows[i].target];
	SskFree(label_places);
	SskFree(set_places);
	SskFree(ids);
}

static int
CompareTargets(const void *a, const void *b, void *argument)
{
	double first = ((const SskRow *) a)->target;
	double second = ((const SskRow *) b)->target;

	return (first > second) - (first < second);
}

SskDataSet
SskDataSetMake(const SskExamples *examples, int32_t seed)
{
	SskDataSet data = {.examples = examples,
					   .row_count = examples->count,
					   .rows = SSK_NEW(SskRow, examples->count)};

	OrderBodies(&data);
	ShuffleTexts(&data, seed);
	if (examples->sets.count > 0)
		OrderLabels(&data);
	SskSort(data.rows, data.row_count, sizeof(SskRow), CompareTargets, NULL);
	return data;
}

SskDataSet
SskDataSetSample(const SskDataSet *data, int32_t texts)
{
	SskDataSet sample = *data;

	sample.text_count = SSK_MIN(texts, data->text_count);
	sample.row_count = 0;
	sample.rows = SSK_NEW(SskRow, data->row_count);
	for (int32_t i = 0; i < data->row_count; i++)
		if (data->rows[i].text < texts)
			sample.rows[sample.row_count++] = data->rows[i];
	SSK_RESIZE(sample.rows, sample.row_count);
	return sample;
}

int32_t
SskTextsWithin(const SskDataSet *data, double bytes)
{
	int32_t count = 0;

	for (; count < data->text_count; count++)
	{
		bytes -= (double) data->examples->rows[data->texts[count]].size;
		if (bytes < 0 && count > 0)
			break;
	}
	return count;
}

SskText *
SskCleanTexts(const SskDataSet *data, const SskTerm *term, int32_t count, SskArena *arena)
{
	SskText *texts = SSK_NEW(SskText, count);
	SskTextBuffer buffer = {0};

	for (int32_t text = 0; text < count; text++)
	{
		void *copy;
		SskBody body = SskDataSetBody(data, text, &copy);

		SskCheckInterrupts();
		texts[text] =
			SskTextCopy(SskCleanColumn(body, term->column, term->kernel.clean, &buffer), arena);
		SskFree(copy);
	}
	SskFree(buffer.chars);
	return texts;
}

int32_t *
SskCountLabels(const SskDataSet *data)
{
	int32_t *counts = SSK_NEW_ZERO(int32_t, data->label_count);

	for (int32_t i = 0; i < data->row_count && data->label_count > 0; i++)
	{
		SskText set = data->sets[(int32_t) data->rows[i].target];

		for (int32_t k = 0; k < set.length; k++)
			counts[set.chars[k] - 1]++;
	}
	return counts;
}

SskRow *
SskRowsByText(const SskDataSet *data)
{
	int32_t *next = SSK_NEW_ZERO(int32_t, data->text_count + 1);
	SskRow *order = SSK_NEW(SskRow, data->row_count);

	for (int32_t i = 0; i < data->row_count; i++)
		next[data->rows[i].text + 1]++;
	for (int32_t text = 0; text < data->text_count; text++)
		next[text + 1] += next[text];
	for (int32_t i = 0; i < data->row_count; i++)
	{
		SskCheckInterrupts();
		order[next[data->rows[i].text]++] = (SskRow){data->rows[i].target, data->rows[i].text, i};
	}
	SskFree(next);
	return order;
}

static int
CompareLabels(const void *a, const void *b)
{
	return SskTextCompare(*(const SskText *) a, *(const SskText *) b);
}

int32_t
SskFindLabel(const SskText *labels, int32_t count, SskText label)
{
	const SskText *found = bsearch(&label, labels, count, sizeof(SskText), CompareLabels);

	return found != NULL ? (int32_t) (found - labels) : SSK_NOT_FOUND;
}

double
SskTargetMean(const SskDataSet *data)
{
	double median = data->rows[data->row_count / 2].target;
	double excess = 0;

	for (int32_t i = 0; i < data->row_count; i++)
		excess += (data->rows[i].target - median) / data->row_count;
	return median + excess;
}

/* Squares are taken in units of the range, so that they neither overflow nor vanish. */
double
SskTargetSpread(const SskDataSet *data)
{
	double range = data->rows[data->row_count - 1].target - data->rows[0].target;
	double mean = SskTargetMean(data);
	double squares = 0;

	if (!isfinite(range))
		SskError(SSK_OUT_OF_RANGE, "Use a larger unit.", "the range of the targets overflows");
	if (range < 1e-300)
		return 1;
	for (int32_t i = 0; i < data->row_count; i++)
		squares += pow((data->rows[i].target - mean) / range, 2);
	return range * sqrt(squares / data->row_count);
}
