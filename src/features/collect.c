#include "features/collect.h"
#include "features/alphabet.h"
#include "features/cube.h"
#include "features/keys.h"
#include "features/walk.h"

#define BATCH 512

/* Short features of a text with few different characters index a table, without hashing. */
#define MAX_CODES 128
#define CELL_BITS (7 * SSK_ALWAYS_PACKED_LENGTH)

/* A table is first sized for at most this many features, and grows from there. */
#define USUAL_FEATURES 8192

/* With more occurrences than this, rounding errors in a weight could add up to 1e-9. */
#define PLAIN_SUM_LIMIT 1e6

/* How an occurrence finds its feature. */
typedef enum Lookup
{
	BY_SPELLING,
	BY_KEY,
	BY_CODES
} Lookup;

typedef struct Collector
{
	Lookup lookup;
	int bits; /* for each character of a key */
	SskKey tag;
	uint32_t first_stamp;

	SskFeatures *features;
	int32_t weighed; /* features whose weights have been zeroed */
	bool compensated;
	double *errors; /* of Kahan's summation, beside the weights */
	size_t error_capacity;

	/* Occurrences that wait to be added, all of one weight. */
	double weight;
	int slot;
	int32_t count;

	SskKey keys[BATCH]; /* unless looked up by spelling */
	int32_t ids[BATCH];
} Collector;

/*
 * For each string of codes, first_stamp + its id. Every text gets a new range
 * of stamps, so the table seldom needs clearing.
 */
static uint32_t stamps[1 << CELL_BITS];
static uint32_t next_stamp = 1;

double
SskOccurrenceBound(const SskPart *part, int32_t length)
{
	int32_t spare = length - part->n;

	if (spare < 0)
		return 0;
	if (part->form == SSK_FORM_GAPPED && part->gap < spare)
		return part->patterns * (spare + 1);
	return SskPatternCount(part->n + 1, spare);
}

static void
ZeroNew(double **array, size_t *capacity, size_t used, size_t needed)
{
	if (needed > *capacity)
	{
		SSK_RESIZE(*array, needed + needed / 2);
		*capacity = needed + needed / 2;
	}
	if (needed > used)
		memset(*array + used, 0, (needed - used) * sizeof(double));
}

/* Gives the features added since the last call a weight of zero. */
static void
WeighNew(Collector *collector)
{
	SskFeatures *features = collector->features;
	size_t used = (size_t) collector->weighed * features->slots;
	size_t needed = (size_t) features->vocabulary.count * features->slots;

	ZeroNew(&features->weights, &features->weight_capacity, used, needed);
	if (collector->compensated)
		ZeroNew(&collector->errors, &collector->error_capacity, used, needed);
	collector->weighed = features->vocabulary.count;
}

/* Until the text is done, the vocabulary holds strings of codes in place of keys. */
static void
AddCodes(Collector *collector)
{
	SskVocabulary *vocabulary = &collector->features->vocabulary;
	SskKey *keys = SskVocabularyAppend(vocabulary, collector->count) - vocabulary->count;
	const uint32_t first_stamp = collector->first_stamp;
	const int32_t count = collector->count;
	uint32_t next = (uint32_t) vocabulary->count;

	for (int32_t i = 0; i < count; i++)
	{
		SskKey cell = collector->keys[i];
		uint32_t stamped = stamps[cell] - first_stamp;
		uint32_t id = SSK_MIN(stamped, next);

		stamps[cell] = first_stamp + id;
		keys[next] = cell;
		collector->ids[i] = (int32_t) id;
		next += stamped >= next;
	}
	vocabulary->count = (int32_t) next;
}

static void
Flush(Collector *collector)
{
	SskFeatures *features = collector->features;
	size_t slots = (size_t) features->slots;
	double weight = collector->weight;
	double *weights;

	if (collector->count == 0)
		return;
	SskCheckInterrupts();
	if (collector->lookup == BY_CODES)
		AddCodes(collector);
	else if (collector->lookup == BY_KEY)
		SskVocabularyAddKeys(&features->vocabulary, collector->keys, collector->count,
							 collector->ids);
	WeighNew(collector);
	weights = features->weights + collector->slot;
	if (!collector->compensated)
		for (int32_t i = 0; i < collector->count; i++)
			weights[collector->ids[i] * slots] += weight;
	else
		for (int32_t i = 0; i < collector->count; i++)
		{
			size_t at = collector->ids[i] * slots;
			double *error = &collector->errors[at + collector->slot];
			double addend = weight - *error;
			double sum = weights[at] + addend;

			*error = (sum - weights[at]) - addend;
			weights[at] = sum;
		}
	collector->count = 0;
}

static void
PackKeys(Collector *collector, const SskChar *chars, int32_t count, const int32_t *offsets, int n)
{
	SskKey *restrict keys = collector->keys + collector->count;
	const SskKey tag = collector->tag;
	const int bits = collector->bits;

	if (n == 3)
	{
		const SskChar *second = chars + offsets[1];
		const SskChar *third = chars + offsets[2];

		for (int32_t i = 0; i < count; i++)
			keys[i] = chars[i] | (SskKey) second[i] << bits | (SskKey) third[i] << (2 * bits);
		return;
	}
	for (int32_t i = 0; i < count; i++)
		keys[i] = tag | chars[i];
	for (int k = 1; k < n; k++)
	{
		const SskChar *next = chars + offsets[k];

		for (int32_t i = 0; i < count; i++)
			keys[i] |= (SskKey) next[i] << (k * bits);
	}
}

static void
SpellIds(SskVocabulary *vocabulary, int32_t *ids, const SskChar *chars, int32_t count,
		 const int32_t *offsets, int n)
{
	SskChar spelling[SSK_MAX_N];

	if (offsets[n - 1] == n - 1)
		for (int32_t i = 0; i < count; i++)
			ids[i] = SskVocabularyBorrow(vocabulary, (SskText){chars + i, n});
	else
		for (int32_t i = 0; i < count; i++)
		{
			for (int k = 0; k < n; k++)
				spelling[k] = chars[i + offsets[k]];
			ids[i] = SskVocabularyAdd(vocabulary, (SskText){spelling, n});
		}
}

/* Every occurrence whose characters stand at these offsets from its first. */
static void
CollectPattern(Collector *collector, SskText text, const int32_t *offsets, int n)
{
	int32_t starts = text.length - offsets[n - 1];

	for (int32_t done = 0; done < starts;)
	{
		int32_t count = SSK_MIN(starts - done, BATCH - collector->count);

		if (collector->lookup != BY_SPELLING)
			PackKeys(collector, text.chars + done, count, offsets, n);
		else
			SpellIds(&collector->features->vocabulary, collector->ids + collector->count,
					 text.chars + done, count, offsets, n);
		done += count;
		collector->count += count;
		if (collector->count == BATCH)
			Flush(collector);
	}
}

/* Moves to the next pattern with the same first and last offsets. */
static bool
NextPattern(int32_t *offsets, int n)
{
	for (int k = n - 2; k > 0; k--)
		if (offsets[k] + 1 < offsets[k + 1])
		{
			offsets[k]++;
			for (int later = k + 1; later < n - 1; later++)
				offsets[later] = offsets[later - 1] + 1;
			return true;
		}
	return false;
}

static void
CollectPatterns(Collector *collector, const SskPart *part, SskText text)
{
	int32_t most_gap = SSK_MIN(part->gap, text.length - part->n);
	int32_t offsets[SSK_MAX_N] = {0};

	for (int32_t gap = 0; gap <= most_gap; gap++)
	{
		collector->slot = part->shared_gap ? gap : 0;
		for (int k = 0; k < part->n; k++)
			offsets[k] = k;
		offsets[part->n - 1] += gap;
		do
			CollectPattern(collector, text, offsets, part->n);
		while (NextPattern(offsets, part->n));
		Flush(collector);
		collector->weight *= part->lambda;
	}
}

SSK_INLINE void
DecodeKeys(SskVocabulary *vocabulary, const SskChar *chars, int code_bits, int n)
{
	SskKey *keys = vocabulary->keys;

	for (int32_t id = 0, count = vocabulary->count; id < count; id++)
	{
		SskKey key = 0;

		for (int k = 0; k < n; k++)
			key |= (SskKey) chars[keys[id] >> (k * code_bits) & ((1U << code_bits) - 1)]
				   << (k * SskKeyCharBits(n));
		keys[id] = key;
	}
}

/* Returns false, having done nothing, if the text has too many different characters. */
static bool
CollectByCodes(Collector *collector, const SskPart *part, SskText text)
{
	SskChar chars[MAX_CODES];
	SskChar *codes = SSK_NEW(SskChar, text.length);
	int32_t size = SskEncodeText(text, MAX_CODES, chars, codes);

	if (size > 0)
	{
		if (next_stamp > UINT32_MAX - (2U << CELL_BITS))
		{
			memset(stamps, 0, sizeof(stamps));
			next_stamp = 1;
		}
		collector->lookup = BY_CODES;
		collector->bits = 32 - __builtin_clz((unsigned) (size - 1) | 1);
		collector->first_stamp = next_stamp;
		next_stamp += (uint32_t) SSK_MIN(part->patterns * text.length, 1 << CELL_BITS);
		CollectPatterns(collector, part, (SskText){codes, text.length});
		if (part->n == 3)
			DecodeKeys(&collector->features->vocabulary, chars, collector->bits, 3);
		else
			DecodeKeys(&collector->features->vocabulary, chars, collector->bits, 2);
	}
	SskFree(codes);
	return size > 0;
}

static void
CollectGapped(Collector *collector, const SskPart *part, SskText text)
{
	double occurrences = SskOccurrenceBound(part, text.length);
	SskChar all_bits = 0;

	collector->compensated = part->lambda < 1 && occurrences > PLAIN_SUM_LIMIT;
	if (part->n > SSK_ALWAYS_PACKED_LENGTH)
		for (int32_t i = 0; i < text.length; i++)
			all_bits |= text.chars[i];
	else if (part->gap > 0 && CollectByCodes(collector, part, text))
		return;
	if (SskKeyPacks(part->n, all_bits))
	{
		collector->lookup = BY_KEY;
		collector->bits = SskKeyCharBits(part->n);
		collector->tag = SskKeyTag(part->n);
	}
	SskVocabularyReset(&collector->features->vocabulary,
					   (int32_t) SSK_MIN(occurrences, USUAL_FEATURES));
	CollectPatterns(collector, part, text);
}

/* A text without letters, marks or digits is cut at white space instead. */
static void
CollectWords(Collector *collector, SskText text)
{
	bool has_words = false;
	int32_t start = 0;

	SskVocabularyReset(&collector->features->vocabulary, SSK_MIN(text.length / 4, USUAL_FEATURES));
	for (int32_t i = 0; i < text.length && !has_words; i++)
		has_words = SskIsWordChar(text.chars[i]);
	for (int32_t i = 0; i <= text.length; i++)
	{
		if (i < text.length &&
			(has_words ? SskIsWordChar(text.chars[i]) : !SskIsSpace(text.chars[i])))
			continue;
		if (i > start)
			collector->ids[collector->count++] = SskVocabularyBorrow(
				&collector->features->vocabulary, (SskText){text.chars + start, i - start});
		if (collector->count == BATCH)
			Flush(collector);
		start = i + 1;
	}
	Flush(collector);
}

static void
CollectWalked(SskText feature, double weight, void *argument)
{
	Collector *collector = argument;
	int32_t id = SskVocabularyAdd(&collector->features->vocabulary, feature);

	WeighNew(collector);
	collector->features->weights[id] = weight;
}

/* Adds the cube's non-zero cells for one middle and last character. */
static void
CollectCubeRow(Collector *collector, const SskAlphabet *alphabet, const double *cells, SskKey rest)
{
	SskFeatures *features = collector->features;
	int32_t first_id = features->vocabulary.count;
	SskKey *keys = SskVocabularyAppend(&features->vocabulary, alphabet->size);
	double weights[SSK_CUBE_MAX_ALPHABET];
	int32_t count = 0;

	for (int32_t first = 0; first < alphabet->size; first++)
	{
		keys[count] = rest | alphabet->chars[first];
		weights[count] = cells[first];
		count += cells[first] != 0;
	}
	if (count == 0)
		return;
	features->vocabulary.count += count;
	WeighNew(collector);
	memcpy(features->weights + first_id, weights, (size_t) count * sizeof(double));
}

/* Every subsequence, whatever it skips. */
static void
CollectAll(Collector *collector, const SskPart *part, SskText text)
{
	SskAlphabet alphabet = SskAlphabetShared(text, text);
	int bits = SskKeyCharBits(part->n);

	if (alphabet.size > SSK_CUBE_MAX_ALPHABET)
		SskWalkOwn(part, text, CollectWalked, collector);
	else
	{
		SskCube cube = SskCubeCreate(part->n, part->lambda, alphabet.size);

		SSK_DISPATCH(SskCubeAdd)(&cube, alphabet.codes[0], text.length);
		for (int32_t middle = 0; middle < alphabet.size; middle++)
		{
			SskCheckInterrupts();
			for (int32_t last = 0; last < (part->n == 3 ? alphabet.size : 1); last++)
				CollectCubeRow(
					collector, &alphabet, SskCubeRow(&cube, middle, last),
					(SskKey) alphabet.chars[middle] << bits |
						(part->n == 3 ? (SskKey) alphabet.chars[last] << (2 * bits) : 0));
		}
		SskFree(cube.memory);
	}
	SskAlphabetFree(&alphabet);
}

void
SskCollectFeatures(SskFeatures *features, const SskPart *part, SskText text)
{
	Collector collector;

	memset(&collector, 0, offsetof(Collector, keys));
	collector.features = features;
	collector.weight = 1;
	SskVocabularyReset(&features->vocabulary, 0);
	if (text.length < part->n)
		return;
	if (part->form == SSK_FORM_GAPPED)
		CollectGapped(&collector, part, text);
	else if (part->form == SSK_FORM_WORDS)
		CollectWords(&collector, text);
	else
		CollectAll(&collector, part, text);
	SskFree(collector.errors);
}
