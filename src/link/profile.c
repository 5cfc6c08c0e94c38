#include "link/profile.h"

#include "base/sort.h"
#include "link/value_counts.h"

#define SAMPLED_RECORDS 1000

/* Of the rows that have both values, more than this share must have one within the other. */
#define LEAST_CONTAINED 0.3
#define CONTAINED_DOUBT 1.0
#define MOST_SOUGHT_CHARS 100

/* Free text has this many words on average. It takes so many other columns to do without it, and
 * twice as many if it holds some of them, as a product's title holds its brand. */
#define FREE_TEXT_WORDS 7
#define LEAST_OTHER_COLUMNS 3

/* A column tells records apart unless two of them are this likely to be equal in it, or it is this
 * rarely known. */
#define MOST_COINCIDENCE 0.1
#define LEAST_KNOWN 0.1

/* Scripts without spaces. */
#define FIRST_IDEOGRAPH 0x2E80
#define WORDS_PER_IDEOGRAPH 0.4

typedef struct Sample
{
	int32_t columns;
	int32_t known[SSK_MAX_COLUMNS];
	double words[SSK_MAX_COLUMNS];
	int16_t both[SSK_MAX_COLUMNS][SSK_MAX_COLUMNS];
	int16_t holds[SSK_MAX_COLUMNS][SSK_MAX_COLUMNS]; /* the first's value has the second's in it */
} Sample;

/* Both have their padding, so only whole words match. One character could be there by chance. */
static bool
Holds(SskText whole, SskText part)
{
	if (part.length <= 3 || part.length > whole.length)
		return false;
	for (int32_t i = 0; i + part.length <= whole.length; i++)
		if (whole.chars[i + 1] == part.chars[1] &&
			memcmp(whole.chars + i, part.chars,
				   sizeof(SskChar) * SSK_MIN(part.length, MOST_SOUGHT_CHARS)) == 0)
			return true;
	return false;
}

static void
SampleRecord(Sample *sample, const SskLinker *linker, const SskCell *record, SskTextBuffer *buffers)
{
	SskText texts[SSK_MAX_COLUMNS];

	for (int32_t a = 0; a < sample->columns; a++)
	{
		texts[a] = SskIsKnown(linker, record, a) ? SskValueText(record, a, &buffers[a])
												 : (SskText){NULL, 0};
		sample->known[a] += texts[a].length > 0;
		for (int32_t i = 1; i < texts[a].length; i++)
			sample->words[a] += texts[a].chars[i] == ' '			   ? 1
								: texts[a].chars[i] >= FIRST_IDEOGRAPH ? WORDS_PER_IDEOGRAPH
																	   : 0;
	}
	for (int32_t a = 0; a < sample->columns; a++)
	{
		SskCheckInterrupts();
		for (int32_t b = 0; b < sample->columns; b++)
			if (a != b && texts[a].length > 0 && texts[b].length > 0)
			{
				sample->both[a][b]++;
				sample->holds[a][b] = (int16_t) (sample->holds[a][b] + Holds(texts[a], texts[b]));
			}
	}
}

static Sample *
TakeSample(const SskLinker *linker, const SskRecordSet *set)
{
	Sample *sample = SSK_NEW_ZERO(Sample, 1);
	SskTextBuffer buffers[SSK_MAX_COLUMNS] = {0};
	SskWriter room = {0};
	int32_t count = SSK_MIN(set->count, SAMPLED_RECORDS / (1 + set->columns / 20));

	sample->columns = set->columns;
	for (int32_t step = 0; step < count; step++)
		SampleRecord(sample, linker, SskRecordAt(set, SskSampledRecord(set, step), &room), buffers);
	for (int32_t column = 0; column < set->columns; column++)
		SskFree(buffers[column].chars);
	SskFree(room.bytes);
	return sample;
}

static double
HeldShare(const Sample *sample, int32_t whole, int32_t part)
{
	double share = sample->holds[whole][part] / (sample->both[whole][part] + CONTAINED_DOUBT);

	return share > LEAST_CONTAINED ? share : 0;
}

static void
FindRepeats(SskLinker *linker, const Sample *sample)
{
	linker->dependences = SSK_NEW(SskDependence, sample->columns * sample->columns / 2);
	for (int32_t a = 0; a < sample->columns; a++)
		for (int32_t b = a + 1; b < sample->columns; b++)
		{
			double shares[2] = {HeldShare(sample, a, b), HeldShare(sample, b, a)};
			double share = fmax(shares[0], shares[1]);

			if (share == 0)
				continue;
			linker->dependences[linker->dependence_count++] = (SskDependence){{a, b}, share, share};
			if (fabs(shares[0] - shares[1]) > LEAST_CONTAINED)
				linker->columns[shares[0] > shares[1] ? a : b].holds_others = true;
		}
}

/* In a small table, duplicates alone make equal values likely. */
static bool
TellsApart(const SskLinkerColumn *column)
{
	return column->coincidence < MOST_COINCIDENCE + 2.0 / column->known;
}

/* The columns' model needs two that tell records apart, each in its own way. But a quantity is
 * better compared as one. */
static bool
NeedsWholeRows(const SskLinker *linker, const Sample *sample)
{
	bool repeats[SSK_MAX_COLUMNS] = {false};
	bool is_free[SSK_MAX_COLUMNS] = {false};
	int32_t most_known = 0;
	int32_t free_texts = 0;
	int32_t others = 0;
	int32_t quantities = 0;
	bool text_holds_others = false;

	for (int32_t column = 0; column < sample->columns; column++)
	{
		is_free[column] = sample->words[column] > FREE_TEXT_WORDS * sample->known[column];
		most_known = SSK_MAX(most_known, sample->known[column]);
	}
	for (int32_t i = 0; i < linker->dependence_count; i++)
	{
		const int32_t *pair = linker->dependences[i].columns;
		bool is_first_whole = sample->words[pair[0]] > sample->words[pair[1]];

		repeats[pair[!is_first_whole]] = true;
		text_holds_others |= is_free[pair[0]] != is_free[pair[1]];
	}
	for (int32_t column = 0; column < sample->columns; column++)
	{
		if (sample->known[column] <= LEAST_KNOWN * most_known)
			continue;
		free_texts += is_free[column];
		quantities += linker->columns[column].type.kind != SSK_VALUE_TEXT &&
					  TellsApart(&linker->columns[column]);
		others += !is_free[column] && !repeats[column] && TellsApart(&linker->columns[column]);
	}
	if (free_texts > 0)
		return others < LEAST_OTHER_COLUMNS * (1 + text_holds_others);
	return others < 2 && quantities == 0;
}

/* The median distance of unequal quantities. */
static double
SpreadOf(const SskLinker *linker, const SskRecordSet *set, int32_t column)
{
	float distances[SAMPLED_RECORDS];
	SskWriter room = {0};
	int32_t count = 0;
	double last = NAN;

	for (int32_t step = 0; step < SSK_MIN(set->count, SAMPLED_RECORDS); step++)
	{
		const SskCell *record = SskRecordAt(set, SskSampledRecord(set, step), &room);

		if (!SskIsKnown(linker, record, column))
			continue;
		distances[count] = (float) fmin(fabs(SskValueQuantity(record, column) - last), 1e30);
		count += !isnan(last) && distances[count] > 0;
		last = SskValueQuantity(record, column);
	}
	SskFree(room.bytes);
	return count > 0 ? SskNthLargest(distances, count, count / 2 + 1) : 1;
}

SskLinker *
SskProfile(const SskRecordSet *set, SskStorage *scratch)
{
	SskLinker *linker = SSK_NEW(SskLinker, 1);
	Sample *sample;

	*linker = (SskLinker){.rows = set->row_count,
						  .column_count = set->columns,
						  .columns = SSK_NEW_ZERO(SskLinkerColumn, set->columns),
						  .gain = 1,
						  .own_count = 2};
	SskCountValues(linker, set, scratch);
	for (int32_t column = 0; column < set->columns; column++)
	{
		linker->columns[column].type = set->types[column];
		linker->columns[column].spread =
			set->types[column].kind == SSK_VALUE_TEXT ? 1 : SpreadOf(linker, set, column);
	}
	sample = TakeSample(linker, set);
	FindRepeats(linker, sample);
	linker->weighs_rows = NeedsWholeRows(linker, sample);
	SskFree(sample);
	return linker;
}
