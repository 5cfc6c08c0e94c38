/*
 * The model's commonest characters become digits, and a subsequence the number
 * that they spell. That number is the place of its record, so scoring needs no
 * hashing. A record holds the subsequence's count in the text at hand, its idf if
 * the kernel has that, and its weight in each function.
 *
 * Whether a text is scored here depends on it and the model alone, so it always
 * gets the same bits.
 */
#include "learn/table.h"

#include <math.h>
#include <string.h>

#include "base/sort.h"
#include "features/damping.h"
#include "features/idf.h"
#include "features/occurrences.h"
#include "kernel/normalize.h"

/* Latin, Greek, Cyrillic, Hebrew and Arabic, and punctuation. Later scripts have too many signs. */
#define CHAR_LIMIT 0x2100
#define NO_DIGIT UINT8_MAX

#define MOST_FUNCTIONS 10
#define MOST_DOUBLES (2.0 * 1024 * 1024)
#define MOST_RECORDS_PER_FEATURE 16

/* A text takes about a nanosecond for each, without a check for interrupts. */
#define MOST_OCCURRENCES 1e7

/* A count must not round to 0, which means untouched. */
#define LEAST_WEIGHT 1e-100

struct SskTable
{
	const SskModelTerm *term;
	uint32_t radix;
	uint8_t digit_of[CHAR_LIMIT];
	bool has_idf;
	int32_t functions;
	int record_size; /* in doubles */
	SskPart parts[SSK_MAX_PARTS];
	double *records[SSK_MAX_PARTS]; /* by part */
	double patterns;				/* the most of any part */

	/* For the text at hand. */
	int32_t capacity;
	uint32_t *digits;  /* times record_size and each power of the radix */
	uint32_t *touched; /* the places of the records with a count */
	int32_t touched_count;
};

static int
CompareUses(const void *a, const void *b, void *argument)
{
	const int32_t *uses = argument;
	int32_t first = uses[*(const SskChar *) a];
	int32_t second = uses[*(const SskChar *) b];

	return (first < second) - (first > second);
}

static double
RecordCount(const SskKernel *kernel, uint32_t radix)
{
	double count = 0;

	for (int32_t n = kernel->n_min; n <= kernel->n_max; n++)
		count += pow(radix, n);
	return count;
}

/* Gives digits to as many characters as there is room for. Returns their share of all uses. */
static double
ChooseDigits(SskTable *table, SskTermWork *work)
{
	const SskModelTerm *term = table->term;
	double most_records = fmin(MOST_DOUBLES / table->record_size,
							   (double) MOST_RECORDS_PER_FEATURE * SskTermFeatureCount(term));
	int32_t *uses = SSK_NEW_ZERO(int32_t, CHAR_LIMIT);
	SskChar *chars = SSK_NEW(SskChar, CHAR_LIMIT);
	uint32_t char_count = 0;
	double all_uses = 1;
	double covered = 0;

	for (int32_t id = 0; id < SskTermFeatureCount(term); id++)
	{
		SskText feature = SskTermSpell(work, id);

		SskCheckInterrupts();
		all_uses += feature.length;
		for (int32_t i = 0; i < feature.length; i++)
		{
			if (feature.chars[i] < CHAR_LIMIT && uses[feature.chars[i]]++ == 0)
				chars[char_count++] = feature.chars[i];
		}
	}
	SskSort(chars, char_count, sizeof(SskChar), CompareUses, uses);

	memset(table->digit_of, NO_DIGIT, sizeof(table->digit_of));
	for (; table->radix < SSK_MIN(char_count, NO_DIGIT) &&
		   RecordCount(&term->kernel, table->radix + 1) <= most_records;
		 table->radix++)
	{
		table->digit_of[chars[table->radix]] = (uint8_t) table->radix;
		covered += uses[chars[table->radix]];
	}
	SskFree(uses);
	SskFree(chars);
	return covered / all_uses;
}

/* NULL unless the feature has a part's length and only characters with digits. */
static double *
RecordOf(const SskTable *table, SskText feature)
{
	const SskKernel *kernel = &table->term->kernel;
	size_t number = 0;

	SskCheckInterrupts();
	if (feature.length < kernel->n_min || feature.length > kernel->n_max)
		return NULL;
	for (int32_t i = 0; i < feature.length; i++)
	{
		if (feature.chars[i] >= CHAR_LIMIT || table->digit_of[feature.chars[i]] == NO_DIGIT)
			return NULL;
		number = number * table->radix + table->digit_of[feature.chars[i]];
	}
	return table->records[feature.length - kernel->n_min] + number * table->record_size;
}

static void
FillRecords(SskTable *table, SskTermWork *work)
{
	const SskModelTerm *term = table->term;
	const SskIdf *idf = term->kernel.weights;
	double unseen = idf != NULL ? idf->unseen_weight : term->lexicon.unseen_idf * SSK_IDF_UNIT;

	for (int32_t n = term->kernel.n_min; n <= term->kernel.n_max; n++)
	{
		size_t size = (size_t) llround(pow(table->radix, n)) * table->record_size;
		double *records = table->records[n - term->kernel.n_min] = SSK_NEW_ZERO(double, size);

		for (size_t place = 0; place < size && table->has_idf; place += table->record_size)
			records[place + 1] = unseen;
	}
	for (int32_t id = 0; idf != NULL && id < idf->vocabulary.count; id++)
	{
		SskChar room[SSK_MAX_PACKED_LENGTH];
		double *record = RecordOf(table, SskVocabularySpell(&idf->vocabulary, id, room));

		if (record != NULL)
			record[1] = idf->weights[id];
	}
	for (int32_t id = 0; id < SskTermFeatureCount(term); id++)
	{
		double *record = RecordOf(table, SskTermSpell(work, id));
		SskWeightEntry entries[MOST_FUNCTIONS];

		if (record == NULL)
			continue;
		if (table->has_idf && term->inputs == SSK_LEXICON)
			record[1] = term->lexicon.idf[id] * SSK_IDF_UNIT;
		for (int32_t i = SskTermRow(term, id, entries); i-- > 0;)
			record[1 + table->has_idf + entries[i].function] = entries[i].value;
	}
}

SskTable *
SskTableCreate(SskTermWork *work, int32_t functions)
{
	const SskModelTerm *term = work->term;
	const SskKernel *kernel = &term->kernel;
	SskPart longest = SskKernelLongestPart(kernel);
	SskTable *table;

	if (!SskPartHasPatterns(&longest) || longest.shared_gap || functions > MOST_FUNCTIONS ||
		pow(longest.lambda, longest.gap) < LEAST_WEIGHT ||
		(term->inputs == SSK_LEXICON && term->lexicon.unseen_idf == 0))
		return NULL;

	table = SSK_NEW_ZERO(SskTable, 1);
	table->term = term;
	table->patterns = longest.patterns;
	table->has_idf = kernel->idf;
	table->functions = functions;
	table->record_size = 1 + table->has_idf + functions;

	/* Features overstate rare characters, so most texts fit long before all uses do. */
	if (ChooseDigits(table, work) < 0.7)
	{
		SskFree(table);
		return NULL;
	}
	for (int index = 0; index < SskKernelPartCount(kernel); index++)
		table->parts[index] = SskKernelPart(kernel, index);
	FillRecords(table, work);
	return table;
}

static void
Reserve(SskTable *table, int32_t length)
{
	const SskKernel *kernel = &table->term->kernel;
	double most_touched;

	if (length <= table->capacity)
		return;
	table->capacity = length + length / 2;
	most_touched = fmin(table->patterns * table->capacity, RecordCount(kernel, table->radix));
	SSK_RESIZE(table->digits, kernel->n_max * (size_t) table->capacity);
	SSK_RESIZE(table->touched, most_touched + 1);
}

SSK_INLINE uint32_t *
Digits(const SskTable *table, int power)
{
	return table->digits + (size_t) power * table->capacity;
}

static void
Scale(uint32_t *restrict to, const uint32_t *restrict from, int32_t length, uint32_t factor)
{
	for (int32_t i = 0; i < length; i++)
		to[i] = from[i] * factor;
}

/* Counts one pattern's occurrences. */
SSK_INLINE void
Count(SskTable *table, const SskPattern *pattern, int n, double *records)
{
	const uint32_t *digits[SSK_MAX_N];
	uint32_t *restrict touched = table->touched + table->touched_count;
	const int32_t starts = pattern->starts;
	const double weight = pattern->weight;

	for (int k = 0; k < n; k++)
		digits[k] = Digits(table, n - 1 - k) + pattern->offsets[k];
	for (int32_t i = 0; i < starts; i++)
	{
		uint32_t place = 0;
		double count;

		for (int k = 0; k < n; k++)
			place += digits[k][i];
		count = records[place];
		*touched = place;
		touched += count <= 0;
		records[place] = count + weight;
	}
	table->touched_count = (int32_t) (touched - table->touched);
}

/* Adds the touched records to the sums and clears them. Returns the text's product with itself. */
SSK_INLINE double
Gather(const SskTable *table, const SskPart *part, double *records, int32_t functions,
	   double *restrict sums)
{
	bool has_idf = table->has_idf;
	bool binary = part->binary;
	bool sublinear = part->sublinear;
	double self = 0;

	for (int32_t i = 0; i < table->touched_count; i++)
	{
		double *record = records + table->touched[i];
		double value = binary ? 1 : record[0];

		record[0] = 0;
		if (sublinear)
			value = SskSublinear(value);
		if (has_idf)
			value *= *++record;
		self += value * value;
		for (int32_t function = 0; function < functions; function++)
			sums[function] += value * record[1 + function];
	}
	return self;
}

bool
SskTableApply(SskTable *table, SskText text, double *decisions)
{
	const SskKernel *kernel = &table->term->kernel;
	int32_t functions = table->functions;
	int parts = SskKernelPartCount(kernel);

	if (text.length < kernel->n_max || text.length * table->patterns > MOST_OCCURRENCES)
		return false;
	Reserve(table, text.length);
	for (int32_t i = 0; i < text.length; i++)
	{
		if (text.chars[i] >= CHAR_LIMIT || table->digit_of[text.chars[i]] == NO_DIGIT)
			return false;
		table->digits[i] = table->digit_of[text.chars[i]] * table->record_size;
	}

	for (int index = 0; index < parts; index++)
	{
		const SskPart *part = &table->parts[index];
		double *records = table->records[index];
		double sums[MOST_FUNCTIONS] = {0};
		SskPattern pattern;
		double self;
		double scale;

		SskCheckInterrupts();
		table->touched_count = 0;
		for (int power = 1; power < part->n; power++)
			Scale(Digits(table, power), Digits(table, power - 1), text.length, table->radix);
		SSK_FOR_EACH_PATTERN (pattern, part, text.length)
			if (pattern.n == 3)
				Count(table, &pattern, 3, records);
			else
				Count(table, &pattern, pattern.n, records);
		if (functions == 1)
			self = Gather(table, part, records, 1, sums);
		else
			self = Gather(table, part, records, functions, sums);

		/* The text is long enough for every part. */
		scale = SskPartScale(kernel, part, (SskBigFloat){self, 0}, parts);
		for (int32_t function = 0; function < functions; function++)
			decisions[function] += scale * sums[function];
	}
	return true;
}
