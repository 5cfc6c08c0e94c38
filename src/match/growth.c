#include "match/growth.h"

#include <math.h>

#include "features/damping.h"
#include "features/idf.h"
#include "features/keys.h"

#define CHAR_BITS 21

/* The occurrences of the main view that end at one position. */
#define MAIN_TERMS 5

/* Those, a character and an n-gram, in a table that is at most half full. */
#define SLOTS_PER_CHAR (2 * (MAIN_TERMS + 2))

/* A feature or a character. Those that the phrase lacks hold their slot for one passage only. */
typedef struct SskTerm
{
	SskKey key;
	uint32_t stamp; /* of the passage that the count is for */
	int32_t count;	/* in halves, under the main view */
	double idf;
	double phrase_weight; /* times idf once more, for the passage's */
} SskTerm;

SSK_INLINE SskTerm *
Find(SskGrowingPassage *passage, SskKey key)
{
	size_t slot = key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - passage->term_bits);

	for (;; slot = (slot + 1) & (((size_t) 1 << passage->term_bits) - 1))
	{
		SskTerm *term = passage->terms + slot;
		bool is_old = term->stamp != passage->stamp;

		if (term->key == key || (is_old && term->phrase_weight == 0))
		{
			term->idf = term->key == key ? term->idf : 0;
			term->key = key;
			term->count = is_old ? 0 : term->count;
			term->stamp = passage->stamp;
			return term;
		}
	}
}

static SskKey
NgramKey(const SskChar *chars)
{
	return SskTextHash((SskText){chars, SSK_LONG_N}) | UINT64_C(1) << 63;
}

static double
IdfOf(const SskIdf *idf, SskKey key)
{
	const SskKey mask = (1 << CHAR_BITS) - 1;
	SskChar chars[3] = {key & mask, key >> CHAR_BITS & mask, key >> (2 * CHAR_BITS)};

	return SskIdfWeight(idf, (SskText){chars, chars[2] == 0 ? 2 : 3});
}

void
SskGrowthSetPhrase(SskGrowingPassage *passage, SskPrepared *phrase, int32_t longest)
{
	SskText text = phrase->text;
	int bits = 32 - __builtin_clz(SLOTS_PER_CHAR * (longest + text.length + 2));

	SSK_ASSERT(SskKeyCharBits(3) == CHAR_BITS);
	SSK_RESIZE(passage->chars, longest + 2);
	SSK_RESIZE(passage->terms, (size_t) 1 << bits);
	memset(passage->terms, 0, sizeof(SskTerm) << bits);
	passage->term_bits = bits;
	passage->stamp = 1;
	passage->idf = phrase->kernel.weights;
	passage->damped = SskDampingTable(SSK_FEW_HALVES);
	passage->phrase_longness = SskPreparedLongness(phrase);

	for (int part = 0; part < SSK_MAIN_PARTS; part++)
	{
		const SskFeatures *features = SskPreparedFeatures(phrase, part);

		for (int32_t id = 0; id < features->vocabulary.count; id++)
		{
			SskKey key = features->vocabulary.keys[id];

			/* Without a weight, its slot would later end the search for those behind it. */
			if (features->weights[id] > 0)
				Find(passage, key)->phrase_weight =
					features->weights[id] * (passage->idf ? IdfOf(passage->idf, key) : 1);
		}
		passage->products[part].selves[1] = features->self;
	}
	passage->products[SSK_MAIN_PARTS].selves[1] = 0;
	for (int32_t i = 0; i + SSK_LONG_N <= text.length; i++)
	{
		SskTerm *term = Find(passage, NgramKey(text.chars + i));

		passage->products[SSK_MAIN_PARTS].selves[1] += term->phrase_weight == 0;
		term->phrase_weight = 1;
	}
}

void
SskGrowthRestart(SskGrowingPassage *passage)
{
	if (passage->stamp == UINT32_MAX)
	{
		for (size_t slot = 0; slot < (size_t) 1 << passage->term_bits; slot++)
			passage->terms[slot].stamp = 0;
		passage->stamp = 0;
	}
	passage->stamp++;
	passage->chars[0] = ' ';
	passage->length = 1;
	passage->long_length = 0;
	passage->coincidences = 0;
	for (int part = 0; part <= SSK_MAIN_PARTS; part++)
		passage->products[part].selves[0] = passage->products[part].shared = 0;
}

SSK_INLINE SskTerm *
AddTerm(SskGrowingPassage *passage, SskProducts *products, SskKey key, int32_t halves)
{
	SskTerm *term = Find(passage, key);
	double before = SskDamp(passage->damped, term->count);
	double after = SskDamp(passage->damped, term->count + halves);
	double square = key == SSK_TWO_SPACES ? 0 : after * after - before * before;

	if (passage->idf != NULL)
	{
		if (term->idf == 0)
			term->idf = IdfOf(passage->idf, key);
		square *= term->idf * term->idf;
	}
	term->count += halves;
	products->selves[0] += square;
	products->shared += (after - before) * term->phrase_weight;
	return term;
}

/* By the order of AddTerms. */
static const int32_t term_halves[MAIN_TERMS] = {2, 1, 2, 1, 1};

/* Adds the occurrences that a next character would end, and returns how many there are. */
SSK_INLINE int
AddTerms(SskGrowingPassage *passage, SskProducts products[SSK_MAIN_PARTS], SskKey c,
		 SskTerm *terms[MAIN_TERMS])
{
	const SskChar *end = passage->chars + passage->length;
	SskKey near = end[-1];
	SskKey far = passage->length > 1 ? end[-2] : 0;
	SskKey first = passage->length > 2 ? end[-3] : 0;
	SskKey last = c << (2 * CHAR_BITS);
	SskKey keys[MAIN_TERMS] = {near | c << CHAR_BITS, far | c << CHAR_BITS,
							   far | near << CHAR_BITS | last, first | near << CHAR_BITS | last,
							   first | far << CHAR_BITS | last};
	int count = SSK_MIN(2 * passage->length - 1, MAIN_TERMS);

#pragma GCC unroll 5
	for (int i = 0; i < MAIN_TERMS; i++)
		if (i < count)
			terms[i] = AddTerm(passage, products + (i >= 2), keys[i], term_halves[i]);
	return count;
}

void
SskGrowthAdd(SskGrowingPassage *passage, SskChar c)
{
	SskTerm *terms[MAIN_TERMS];

	AddTerms(passage, passage->products, c, terms);
	passage->chars[passage->length++] = c;
}

/* Adds the n-gram that ends there, unless the passage has it. */
static SskTerm *
AddNgram(SskGrowingPassage *passage, SskProducts *products, int32_t end)
{
	SskTerm *term = Find(passage, NgramKey(passage->chars + end - SSK_LONG_N));

	products->selves[0] += term->count == 0;
	products->shared += term->count == 0 ? term->phrase_weight : 0;
	return term;
}

/* Few passages get this far, so the long view catches up only now. */
static double
MixInLongView(SskGrowingPassage *passage, double main_value)
{
	SskProducts products;
	double longness;

	for (; passage->long_length < passage->length; passage->long_length++)
	{
		passage->coincidences += Find(passage, passage->chars[passage->long_length])->count++;
		if (passage->long_length + 1 >= SSK_LONG_N)
			AddNgram(passage, passage->products + SSK_MAIN_PARTS, passage->long_length + 1)->count =
				1;
	}
	longness = fmax(
		passage->phrase_longness,
		SskAutoLongness(passage->length + 1, passage->coincidences + Find(passage, ' ')->count));
	products = passage->products[SSK_MAIN_PARTS];
	passage->chars[passage->length] = ' ';
	if (passage->length + 1 >= SSK_LONG_N)
		AddNgram(passage, &products, passage->length + 1);
	return SskMix(main_value, SskProductsCosine(products), longness);
}

double
SskGrowthSimilarity(SskGrowingPassage *passage, double least)
{
	SskProducts products[SSK_MAIN_PARTS] = {passage->products[0], passage->products[1]};
	SskTerm *terms[MAIN_TERMS];
	int count = AddTerms(passage, products, ' ', terms);
	double value =
		(SskProductsCosine(products[0]) + SskProductsCosine(products[1])) / SSK_MAIN_PARTS;

	for (int i = 0; i < count; i++)
		terms[i]->count -= term_halves[i];
	if (value < least || (passage->length < SSK_ALWAYS_SHORT && passage->phrase_longness == 0))
		return value;
	return MixInLongView(passage, value);
}
