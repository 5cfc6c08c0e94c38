#include "bound/search.h"

#include <math.h>

#include "bound/levels.h"

/* Covers a few roundings of a float. A bound of 0 stays 0, so that rows tied there need no sort. */
#define MARGIN 1.00001F

/* Below this, too few rows fail by their signatures to pay for reading them. */
#define LEAST_FOR_SIGNATURES 0.45F

#define SIDE_BY_SIDE 4
#define WINDOW_BATCH 256

/* (a + b + 1) / 2 */
SSK_INLINE SskUint8s
Average(SskUint8s a, SskUint8s b)
{
#if defined(SSK_SIMD_AVX512)
	return (SskUint8s) _mm512_avg_epu8((__m512i) a, (__m512i) b);
#elif defined(SSK_SIMD_AVX2)
	return (SskUint8s) _mm256_avg_epu8((__m256i) a, (__m256i) b);
#elif defined(SSK_SIMD_NEON)
	return vrhaddq_u8(a, b);
#else
	return (a | b) - ((a ^ b) >> 1);
#endif
}

SSK_INLINE int32_t
Product(const SskUint8s *stored, const uint8_t *levels, int size)
{
	const SskUint8s *low = (const SskUint8s *) (levels + 2 * size);
	const SskUint8s *high = (const SskUint8s *) (levels + 3 * size);
	SskSums sums = {0};

	for (int i = 0; i < size / SSK_VECTOR_BYTES; i++)
	{
		sums = SskAddProducts(sums, stored[i] & 0x0F, low[i]);
		sums = SskAddProducts(sums, stored[i] >> 4, high[i]);
	}
	return SskSumLanes(sums);
}

SSK_INLINE float
SignatureBound(const SskSearch *search, const SskEntry *entry)
{
	const SskUint8s *stored = (const SskUint8s *) (entry + 1);
	int blocks = entry->signature_units;

	/* The usual width gets a copy without a loop. */
	int32_t product = blocks == 1 ? Product(stored, search->levels, SSK_SIGNATURE_UNIT)
								  : Product(stored, search->levels, blocks * SSK_SIGNATURE_UNIT);

	return (float) product * (entry->step * search->steps[blocks]);
}

/*
 * The state of search.h's recurrence. `two` is kept 1 too high, which makes its
 * average round down.
 */
typedef struct Lanes
{
	SskUint8s one;
	SskUint8s two;
	SskSums sums;
} Lanes;

SSK_INLINE SskUint8s
KeepWhereOdd(SskUint8s values, SskUint8s flags)
{
#if defined(SSK_SIMD_AVX512)
	return (SskUint8s) _mm512_maskz_mov_epi8(
		_mm512_test_epi8_mask((__m512i) flags, _mm512_set1_epi8(1)), (__m512i) values);
#elif defined(SSK_SIMD_AVX2)
	return (SskUint8s) _mm256_sign_epi8((__m256i) values, (__m256i) (flags & 1));
#else
	return values & -(flags & 1);
#endif
}

SSK_INLINE void
Step(Lanes *lanes, const SskStripeRow *row)
{
	SskUint8s first = *(const SskUint8s *) row->first;

	lanes->sums = SskAddProducts(lanes->sums, lanes->two - 1, *(const SskUint8s *) row->last);
	lanes->two = Average(lanes->two, KeepWhereOdd(lanes->one, first));
	lanes->one = Average(lanes->one, first);
}

/* Each step waits for the one before, so several rows take theirs side by side. */
SSK_INLINE void
BoundByteTexts(const SskSearch *search, SskItem *const *items, int count)
{
	const uint8_t *byte_texts[SIDE_BY_SIDE];
	float sums[SIDE_BY_SIDE] = {0};
	int shortest = SSK_PAGE_BYTES;

	for (int k = 0; k < count; k++)
	{
		byte_texts[k] = items[k]->byte_text;
		shortest = SSK_MIN(shortest, items[k]->entry->byte_text_size);
	}
	for (int lane = 0; lane < search->lanes; lane += SSK_VECTOR_BYTES)
	{
		const SskStripe *stripe = search->stripes + lane / SSK_STRIPE_LANES;
		const SskStripeRow *rows =
			(const SskStripeRow *) (stripe->rows->first + lane % SSK_STRIPE_LANES);
		Lanes lanes[SIDE_BY_SIDE];

		for (int k = 0; k < count; k++)
			lanes[k] = (Lanes){.two = (SskUint8s){0} + 1};
		for (int i = 0; i < shortest; i++)
			for (int k = 0; k < count; k++)
				Step(lanes + k, rows + byte_texts[k][i]);
#pragma GCC unroll 4
		for (int k = 0; k < count; k++)
		{
			for (int i = shortest; i < items[k]->entry->byte_text_size; i++)
				Step(lanes + k, rows + byte_texts[k][i]);
			sums[k] += (float) SskSumLanes(lanes[k].sums);
		}
	}
	for (int k = 0; k < count; k++)
		items[k]->bound = sums[k] * search->scale * items[k]->entry->scale * MARGIN;
}

/* Inlined, it would run out of registers. */
static __attribute__((noinline)) void
BoundSeveral(const SskSearch *search, SskItem *const *items)
{
	BoundByteTexts(search, items, SIDE_BY_SIDE);
}

/*
 * The long view is common / sqrt(a b), where a and b
 * count each text's distinct n-grams and `common` those of both. The
 * piece with the most hits has at least its share of the row's.
 */
static float
NgramBound(const SskSearch *search, SskItem item, float least)
{
	const SskBloomFilter *filter = &search->ngrams;
	const SskEntry *entry = item.entry;
	bool is_long = entry->kind == SSK_ENTRY_LONG;
	int ngrams = entry->byte_text_size - SSK_LONG_N + 1;
	float own = is_long ? 1 / (entry->scale * entry->scale) : (float) ngrams;
	float common = SSK_MIN(own, filter->count);
	int hits = 0;

	if (common <= 0)
		return 0;

	/* A short row's count is not stored, but it is no less than `common`. */
	if (common * MARGIN >= least * sqrtf(filter->count * (is_long ? own : common)))
	{
		for (int i = 0; i < ngrams; i++)
		{
			uint64_t hash = SskNgramHash(item.byte_text + i, (uint8_t) ~SSK_REPEAT_BITS);

			hits += (SskNgramBits(hash) & ~filter->words[hash >> filter->shift]) == 0;
		}
	}
	if (hits == 0)
		return 0;
	common = SSK_MIN(common, (float) (hits * entry->pieces));
	return common * MARGIN / sqrtf(filter->count * (is_long ? own : common));
}

/* The bound of an entry, unless both it and the query are ordinary texts. */
static float
OtherBound(const SskSearch *search, SskItem item, float least)
{
	const SskEntry *entry = item.entry;

	if (entry->kind == SSK_ENTRY_NULL)
		return -1;
	if (entry->kind == SSK_ENTRY_OPAQUE)
		return 1;
	if (entry->kind == SSK_ENTRY_BARE || search->kind == SSK_ENTRY_BARE)
		return entry->kind == search->kind && entry->hash == search->hash ? 1 : 0;
	return entry->byte_text_size == 0 ? 1 : NgramBound(search, item, least);
}

SSK_INLINE SskLookupSums
LookUp(const SskLookup *lookup, SskItem item, bool marks_repeats)
{
	SskLookupSums sums = SskLookupBegin(lookup);

#pragma GCC unroll 4
	for (int i = 1, size = item.entry->byte_text_size; i < size; i++)
		SskLookupStep(&sums, lookup, item.byte_text[i], marks_repeats);
	return sums;
}

/* Inlined, it would run out of registers. */
static __attribute__((noinline)) float
MixedBound(const SskSearch *search, SskItem item, float least)
{
	const SskMixture *mixture = SskEntryMixture(item.entry);
	const float *units = search->lookup->units;
	float longness = SSK_MAX(search->longness, (float) mixture->longness / 65536);
	SskLookupSums sums = mixture->marks_repeats ? LookUp(search->lookup, item, true)
												: LookUp(search->lookup, item, false);
	float bound;

	bound = ((float) sums.halves[0] * units[0] * item.entry->scale +
			 (float) sums.halves[1] * units[1] * mixture->scale) *
			MARGIN;
	if (mixture->is_exact)
		bound = SSK_MIN(bound, search->ascii_bound);
	if (longness > 0 && bound >= least)
		bound = (float) SskMix(bound, NgramBound(search, item, 0), longness) * MARGIN;
	return bound;
}

/* Raises each owner's bound to its windows', where those reach `least`. Returns 0. */
static int
BoundWindows(const SskSearch *search, float least, SskWindow *windows, SskItem **owners, int count)
{
	SSK_VARIANT(SskPresenceBound)(search->phrase, windows, count, least);
	for (int i = 0; i < count; i++)
		if (windows[i].bound >= least && windows[i].bound > owners[i]->bound)
		{
			/* Very many rows can tie with `least`; their places in the table settle that. */
			float bound =
				windows[i].bound < least * MARGIN
					? 1
					: SSK_VARIANT(SskEndBoundsLoad)(search->ends, windows[i], &(int32_t){0});

			owners[i]->bound = SSK_MAX(owners[i]->bound, SSK_MIN(bound, windows[i].bound));
		}
	return 0;
}

SSK_INLINE bool
IsAscii(const SskEntry *entry)
{
	return entry->kind == SSK_ENTRY_MIXED ? SskEntryMixture(entry)->is_exact
										  : entry->kind == SSK_ENTRY_LONG && entry->is_exact;
}

/* For a longer phrase than the pieces' overlap allows, nothing is known of a row in pieces. */
static void
BoundPassages(const SskSearch *search, float least, SskItem *items, int count)
{
	const SskPresence *phrase = search->phrase;
	SskWindow windows[WINDOW_BATCH];
	SskItem *owners[WINDOW_BATCH];
	int waiting = 0;

	for (SskItem *item = items; item < items + count; item++)
	{
		const SskEntry *entry = item->entry;
		int32_t size = entry->byte_text_size;
		int32_t window_count = SskWindowCount(phrase, size);
		bool marks_repeats =
			entry->kind == SSK_ENTRY_MIXED && SskEntryMixture(entry)->marks_repeats;

		item->bound = entry->kind == SSK_ENTRY_NULL ? -1 : 0;
		if (search->ascii_bound <= SSK_MAX(least, 0) && IsAscii(entry))
		{
			item->bound = search->ascii_bound;
			continue;
		}
		if (size == 0 || (entry->pieces > 1 && phrase->passage_span > SSK_PIECE_OVERLAP))
		{
			item->bound += entry->kind != SSK_ENTRY_NULL && entry->kind != SSK_ENTRY_BARE;
			continue;
		}
		for (int32_t i = 0; i < window_count; i++)
		{
			if (waiting == WINDOW_BATCH)
				waiting = BoundWindows(search, least, windows, owners, waiting);
			owners[waiting] = item;
			SskWindowSet(windows + waiting++, phrase, item->byte_text, size, i, marks_repeats);
		}
	}
	BoundWindows(search, least, windows, owners, waiting);
}

static int
KeepFrom(float least, SskItem *items, int count)
{
	int kept = 0;

	for (int i = 0; i < count; i++)
		if (items[i].bound >= least)
			items[kept++] = items[i];
	return kept;
}

int
SSK_VARIANT(SskSearchPrune)(const SskSearch *search, float least, SskItem *items, int count)
{
	bool signatures_first =
		least >= LEAST_FOR_SIGNATURES || (search->lanes == 0 && search->lookup == NULL);
	SskItem *waiting[SSK_MAX_PAGE_ENTRIES]; /* for their byte texts to be read */
	int waiting_count = 0;
	int kept = 0;
	int next = 0;

	if (search->phrase != NULL)
	{
		BoundPassages(search, least, items, count);
		return KeepFrom(least, items, count);
	}
	for (int i = 0; i < count; i++)
	{
		const SskEntry *entry = items[i].entry;
		bool are_texts = SskIsOrdinary(entry->kind) && SskIsOrdinary(search->kind);
		float bound = 1;

		if (!are_texts)
			bound = OtherBound(search, items[i], least);
		else if (entry->signature_units > 0 && (signatures_first || entry->byte_text_size == 0))
			bound = SignatureBound(search, entry);
		if (bound < least)
			continue;
		if (are_texts && entry->kind == SSK_ENTRY_MIXED)
			bound = MixedBound(search, items[i], least);
		else if (are_texts && entry->byte_text_size > 0 && search->lanes > 0)
			waiting[waiting_count++] = items + kept;
		items[kept++] = (SskItem){entry, items[i].byte_text, bound};
	}

	for (; next + SIDE_BY_SIDE <= waiting_count; next += SIDE_BY_SIDE)
		BoundSeveral(search, waiting + next);
	for (; next < waiting_count; next++)
		BoundByteTexts(search, waiting + next, 1);
	return KeepFrom(least, items, kept);
}
