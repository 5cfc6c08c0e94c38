#include "features/collect.h"
#include "features/alphabet.h"
#include "features/cube.h"
#include "features/keys.h"
#include "features/occurrences.h"
#include "features/walk.h"
#include "features/words.h"

#define BATCH 512

/* Short features of a text with few different characters index a table, without hashing. */
#define MAX_CODES 128
#define CODE_BITS (7 * SSK_ALWAYS_PACKED_LENGTH)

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

typedef struct Accumulator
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
} Accumulator;

/*
 * For each string of codes, first_stamp + its id. Every text gets a new range
 * of stamps, so the table seldom needs clearing.
 */
static uint32_t stamps[1 << CODE_BITS];
static uint32_t next_stamp = 1;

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

/* Its arrays are large, and need no clearing. */
static Accumulator *
Begin(Accumulator *accumulator, SskFeatures *features)
{
	SSK_ASSERT(features->vocabulary.count == 0);
	memset(accumulator, 0, offsetof(Accumulator, keys));
	accumulator->features = features;
	accumulator->weight = 1;
	return accumulator;
}

/* Gives the features added since the last call a weight of zero. */
static void
WeighNew(Accumulator *accumulator)
{
	SskFeatures *features = accumulator->features;
	size_t used = (size_t) accumulator->weighed * features->slots;
	size_t needed = (size_t) features->vocabulary.count * features->slots;

	ZeroNew(&features->weights, &features->weight_capacity, used, needed);
	if (accumulator->compensated)
		ZeroNew(&accumulator->errors, &accumulator->error_capacity, used, needed);
	accumulator->weighed = features->vocabulary.count;
}

/* Until the text is done, the vocabulary holds strings of codes in place of keys. */
static void
AddCodes(Accumulator *accumulator)
{
	SskVocabulary *vocabulary = &accumulator->features->vocabulary;
	SskKey *keys = SskVocabularyAppend(vocabulary, accumulator->count) - vocabulary->count;
	const uint32_t first_stamp = accumulator->first_stamp;
	const int32_t count = accumulator->count;
	uint32_t next = (uint32_t) vocabulary->count;

	for (int32_t i = 0; i < count; i++)
	{
		SskKey code = accumulator->keys[i];
		uint32_t stamped = stamps[code] - first_stamp;
		uint32_t id = SSK_MIN(stamped, next);

		stamps[code] = first_stamp + id;
		keys[next] = code;
		accumulator->ids[i] = (int32_t) id;
		next += stamped >= next;
	}
	vocabulary->count = (int32_t) next;
}

static void
Flush(Accumulator *accumulator)
{
	SskFeatures *features = accumulator->features;
	size_t slots = (size_t) features->slots;
	double weight = accumulator->weight;
	double *weights;

	if (accumulator->count == 0)
		return;
	SskCheckInterrupts();
	if (accumulator->lookup == BY_CODES)
		AddCodes(accumulator);
	else if (accumulator->lookup == BY_KEY)
		SskVocabularyAddKeys(&features->vocabulary, accumulator->keys, accumulator->count,
							 accumulator->ids);
	WeighNew(accumulator);
	weights = features->weights + accumulator->slot;
	if (!accumulator->compensated)
		for (int32_t i = 0; i < accumulator->count; i++)
			weights[accumulator->ids[i] * slots] += weight;
	else
		for (int32_t i = 0; i < accumulator->count; i++)
		{
			size_t at = accumulator->ids[i] * slots;
			double *error = &accumulator->errors[at + accumulator->slot];
			double addend = weight - *error;
			double sum = weights[at] + addend;

			*error = (sum - weights[at]) - addend;
			weights[at] = sum;
		}
	accumulator->count = 0;
}

static void
PackKeys(Accumulator *accumulator, const SskChar *chars, int32_t count, const int32_t *offsets,
		 int n)
{
	SskKey *restrict keys = accumulator->keys + accumulator->count;
	const SskKey tag = accumulator->tag;
	const int bits = accumulator->bits;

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

static void
CollectPattern(Accumulator *accumulator, SskText text, const SskPattern *pattern, int n)
{
	const int32_t *offsets = pattern->offsets;
	int32_t starts = pattern->starts;

	for (int32_t done = 0; done < starts;)
	{
		int32_t count = SSK_MIN(starts - done, BATCH - accumulator->count);

		if (accumulator->lookup != BY_SPELLING)
			PackKeys(accumulator, text.chars + done, count, offsets, n);
		else
			SpellIds(&accumulator->features->vocabulary, accumulator->ids + accumulator->count,
					 text.chars + done, count, offsets, n);
		done += count;
		accumulator->count += count;
		if (accumulator->count == BATCH)
			Flush(accumulator);
	}
}

static void
CollectPatterns(Accumulator *accumulator, const SskPart *part, SskText text)
{
	SskPattern pattern;
	int32_t gap = 0;

	SSK_FOR_EACH_PATTERN (pattern, part, text.length)
	{
		if (pattern.gap != gap)
			Flush(accumulator);
		gap = pattern.gap;
		accumulator->weight = pattern.weight;
		accumulator->slot = part->shared_gap ? gap : 0;
		CollectPattern(accumulator, text, &pattern, part->n);
	}
	Flush(accumulator);
	SskFree(accumulator->errors);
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
CollectByCodes(Accumulator *accumulator, const SskPart *part, SskText text)
{
	SskChar chars[MAX_CODES];
	SskChar *codes = SSK_NEW(SskChar, text.length);
	int32_t size = SskEncodeText(text, MAX_CODES, chars, codes);

	if (size > 0)
	{
		if (next_stamp > UINT32_MAX - (2U << CODE_BITS))
		{
			memset(stamps, 0, sizeof(stamps));
			next_stamp = 1;
		}
		accumulator->lookup = BY_CODES;
		accumulator->bits = 32 - __builtin_clz((unsigned) (size - 1) | 1);
		accumulator->first_stamp = next_stamp;
		next_stamp += (uint32_t) SSK_MIN(part->patterns * text.length, 1 << CODE_BITS);
		CollectPatterns(accumulator, part, (SskText){codes, text.length});
		if (part->n == 3)
			DecodeKeys(&accumulator->features->vocabulary, chars, accumulator->bits, 3);
		else
			DecodeKeys(&accumulator->features->vocabulary, chars, accumulator->bits, 2);
	}
	SskFree(codes);
	return size > 0;
}

void
SskCollectGapped(SskFeatures *features, const SskPart *part, SskText text)
{
	Accumulator room;
	Accumulator *accumulator = Begin(&room, features);
	double occurrences = SskOccurrenceBound(part, text.length);
	SskChar all_bits = 0;

	accumulator->compensated = part->lambda < 1 && occurrences > PLAIN_SUM_LIMIT;
	if (part->n > SSK_ALWAYS_PACKED_LENGTH)
		for (int32_t i = 0; i < text.length; i++)
			all_bits |= text.chars[i];
	else if (part->gap > 0 && CollectByCodes(accumulator, part, text))
		return;
	if (SskKeyPacks(part->n, all_bits))
	{
		accumulator->lookup = BY_KEY;
		accumulator->bits = SskKeyCharBits(part->n);
		accumulator->tag = SskKeyTag(part->n);
	}
	SskVocabularyReset(&accumulator->features->vocabulary,
					   (int32_t) SSK_MIN(occurrences, USUAL_FEATURES));
	CollectPatterns(accumulator, part, text);
}

void
SskCollectWords(SskFeatures *features, const SskPart *part, SskText text)
{
	Accumulator room;
	Accumulator *accumulator = Begin(&room, features);
	SskVocabulary *vocabulary = &features->vocabulary;
	SskWordRuns runs;
	SskText run;

	SskVocabularyReset(vocabulary, SSK_MIN(text.length / 4, USUAL_FEATURES));
	SskWordRunsBegin(&runs, text, part->n);
	while (SskWordRunsNext(&runs, &run))
	{
		accumulator->ids[accumulator->count++] =
			runs.is_copy ? SskVocabularyAdd(vocabulary, run) : SskVocabularyBorrow(vocabulary, run);
		if (accumulator->count == BATCH)
			Flush(accumulator);
	}
	Flush(accumulator);
}

static void
CollectWalked(SskText feature, double weight, void *argument)
{
	Accumulator *accumulator = argument;
	int32_t id = SskVocabularyAdd(&accumulator->features->vocabulary, feature);

	WeighNew(accumulator);
	accumulator->features->weights[id] = weight;
}

/* Adds the cube's non-zero cells for one middle and last character. */
static void
CollectCubeRow(Accumulator *accumulator, const SskAlphabet *alphabet, const double *cells,
			   SskKey rest)
{
	SskFeatures *features = accumulator->features;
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
	WeighNew(accumulator);
	memcpy(features->weights + first_id, weights, (size_t) count * sizeof(double));
}

void
SskCollectAll(SskFeatures *features, const SskPart *part, SskText text)
{
	Accumulator room;
	Accumulator *accumulator = Begin(&room, features);
	SskAlphabet alphabet = SskAlphabetShared(text, text);
	int bits = SskKeyCharBits(part->n);

	if (alphabet.size > SSK_CUBE_MAX_ALPHABET)
		SskWalkOwn(part, text, CollectWalked, accumulator);
	else
	{
		SskCube cube = SskCubeCreate(part->n, part->lambda, alphabet.size);

		SSK_DISPATCH(SskCubeAdd)(&cube, alphabet.codes[0], text.length);
		for (int32_t middle = 0; middle < alphabet.size; middle++)
		{
			SskCheckInterrupts();
			for (int32_t last = 0; last < (part->n == 3 ? alphabet.size : 1); last++)
				CollectCubeRow(
					accumulator, &alphabet, SskCubeRow(&cube, middle, last),
					(SskKey) alphabet.chars[middle] << bits |
						(part->n == 3 ? (SskKey) alphabet.chars[last] << (2 * bits) : 0));
		}
		SskFree(cube.memory);
	}
	SskAlphabetFree(&alphabet);
}
