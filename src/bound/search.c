#include "bound/search.h"

#include "base/simd.h"
#include "bound/signature.h"

/* The filter has a word for each n-gram, within these powers of two. */
#define LEAST_FILTER_BITS 11
#define MOST_FILTER_BITS 22

/* At most this part of a query's positions join another's lane. */
#define MOST_SHARED 0.2
#define PAIR_SLOTS 1024

/*
 * Weights by the characters skipped. A first weight is halved up to five times,
 * so none is below 32. Two occurrences without gaps add one UNIT to the sum.
 */
#define WINDOW 4
#define UNIT 256
static const uint8_t first_weights[WINDOW] = {128, 64, 32, 32};
static const uint8_t last_weights[WINDOW] = {8, 4, 2, 1};

static void
MakeSignatures(SskSearch *search, SskSummary *summary, const uint16_t *bucket_map)
{
	double *masses = SskSignerStoredMasses(summary->signer, bucket_map, SSK_MOST_INDEX_WIDTH);

	search->levels = SskAlignUp(SskAlloc(2 * SSK_MOST_INDEX_WIDTH + SSK_CACHE_LINE));
	for (int width = SSK_MOST_INDEX_WIDTH; width >= SSK_LEAST_INDEX_WIDTH; width /= 2)
	{
		search->steps[width / SSK_LEAST_INDEX_WIDTH] =
			SSK_DISPATCH(SskSignatureRound)(masses, width, search->levels + width);
		for (int i = 0; i < width / 2; i++)
			masses[i] += masses[width / 2 + i];
	}
}

/*
 * Gives each position a lane, and returns how many there are. Up to `shares`
 * positions join an earlier one that has the same character there and before.
 */
static int
AssignLanes(const uint8_t *byte_text, int length, int shares, int16_t *lanes)
{
	int16_t unshared[PAIR_SLOTS] = {0};
	int count = 0;

	for (int j = 1; j < length - 1; j++)
	{
		int16_t *twin = &unshared[(byte_text[j - 1] * 37 + byte_text[j]) % PAIR_SLOTS];

		if (shares > 0 && *twin > 0 && memcmp(byte_text + *twin - 1, byte_text + j - 1, 2) == 0)
		{
			lanes[j] = lanes[*twin];
			*twin = 0;
			shares--;
		}
		else
		{
			lanes[j] = count++;
			*twin = j;
		}
	}
	return count;
}

/* A lane of two positions has the larger of their first weights and the sum of their last. */
static void
FillLane(SskStripeRow *rows, int lane, const uint8_t *byte_text, int length, int j)
{
	int width = SSK_MIN(WINDOW, j);

	for (int gap = 0; gap < width; gap++)
	{
		uint8_t c = byte_text[j - gap - 1];
		int weight = 0;

		for (int other = 0; other < width; other++)
			weight += byte_text[j - other - 1] == c ? first_weights[other] : 0;

		/* Four equal characters make 256. The step rounds up, which restores the last 1. */
		rows[c].first[lane] = SSK_MAX(rows[c].first[lane], SSK_MIN(weight, 255));
	}
	rows[byte_text[j]].first[lane] |= 1;
	for (int gap = 0; gap < WINDOW && j + gap < length - 1; gap++)
		rows[byte_text[j + gap + 1]].last[lane] += last_weights[gap];
}

static void
MakeStripes(SskSearch *search, const uint8_t *byte_text, int length)
{
	int16_t lanes[SSK_LONGEST_BYTE_TEXT];
	int positions = length - 2;
	int excess = positions % SSK_STRIPE_LANES;
	int stripes;

	/* Sharing lanes loosens the bound a little, which pays if it saves a whole stripe. */
	search->lanes = AssignLanes(byte_text, length, excess, lanes);
	if (search->lanes > positions - excess || excess > MOST_SHARED * positions)
		search->lanes = AssignLanes(byte_text, length, 0, lanes);

	stripes = (search->lanes + SSK_STRIPE_LANES - 1) / SSK_STRIPE_LANES;
	search->stripes = SskAlignUp(SskAllocZero(stripes * sizeof(SskStripe) + SSK_CACHE_LINE));
	for (int j = 1; j < length - 1; j++)
		FillLane(search->stripes[lanes[j] / SSK_STRIPE_LANES].rows, lanes[j] % SSK_STRIPE_LANES,
				 byte_text, length, j);
}

static void
MakeBloomFilter(SskBloomFilter *filter, SskSummary *summary)
{
	int32_t ngrams = summary->text.length - SSK_LONG_N + 1;
	int bits = LEAST_FILTER_BITS;

	filter->count = (float) SskPreparedSelf(summary->prepared, SSK_MAIN_PARTS).fraction;
	while (bits < MOST_FILTER_BITS && (1 << bits) < 4 * filter->count)
		bits++;
	filter->shift = 64 - bits;
	filter->words = SSK_NEW_ZERO(uint64_t, 1 << bits);
	for (int32_t i = 0; i < ngrams; i++)
	{
		uint64_t hash = SskNgramHash(summary->byte_text + i, (uint8_t) ~SSK_REPEAT_BITS);

		filter->words[hash >> filter->shift] |= SskNgramBits(hash);
		if ((i & 0xFFFF) == 0xFFFF)
			SskCheckInterrupts();
	}
}

/* As in presence.h, from the share of each part's mass that is in features of ASCII. */
static float
AsciiBound(SskPrepared *query)
{
	double bound = 0;

	for (int part = 0; part < SSK_MAIN_PARTS; part++)
	{
		const SskFeatures *features = SskPreparedFeatures(query, part);
		double mass = 0;

		for (int32_t id = 0; id < features->vocabulary.count; id++)
			if (SskIsAscii(SskVocabularySpell(&features->vocabulary, id,
											  (SskChar[SSK_MAX_PACKED_LENGTH]){0})))
				mass += features->weights[id] * features->weights[id];
		bound += mass > 0 ? sqrt(mass / features->self) / SSK_MAIN_PARTS : 0;
	}
	return (float) (bound * 1.00001);
}

static void
PrepareViews(SskSearch *search, SskSummary *summary)
{
	search->longness = nextafterf((float) SskPreparedLongness(summary->prepared), 0);
	if (SskIsOrdinary(search->kind))
	{
		search->lookup = SSK_NEW(SskLookup, 1);
		SskLookupFill(search->lookup, summary->prepared);
		search->ascii_bound = AsciiBound(summary->prepared);
	}
	if (summary->text.length >= SSK_LONG_N)
		MakeBloomFilter(&search->ngrams, summary);
}

SskSearch *
SskSearchCreate(SskSummary *summary, const uint16_t *bucket_map)
{
	int32_t length = summary->text.length;
	SskSearch *search;

	if (summary->kind == SSK_ENTRY_OPAQUE)
		return NULL;
	search = SSK_NEW(SskSearch, 1);
	*search = (SskSearch){.kind = summary->kind, .hash = summary->hash};
	if (SskIsOrdinary(search->kind))
		MakeSignatures(search, summary, bucket_map);
	if (!SskKernelIsBilinear(&summary->kernel))
		PrepareViews(search, summary);
	else if (search->kind == SSK_ENTRY_TEXT && summary->has_byte_texts &&
			 length <= SSK_LONGEST_BYTE_TEXT)
	{
		search->scale = summary->scale / UNIT;
		MakeStripes(search, summary->byte_text, length);
	}
	return search;
}

SskSearch *
SskPhraseSearchCreate(SskSummary *summary)
{
	SskSearch *search;

	if (SskKernelIsBilinear(&summary->kernel))
		return NULL;
	if (summary->kind == SSK_ENTRY_BARE)
		return SskSearchCreate(summary, NULL);
	search = SSK_NEW_ZERO(SskSearch, 1);
	search->ascii_bound = AsciiBound(summary->prepared);
	search->phrase = SskPresenceCreate(summary->prepared);
	search->ends = SskEndBoundsCreate(summary->prepared, search->phrase);
	return search;
}
