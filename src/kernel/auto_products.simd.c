/*
 * The two texts' characters become digits, and a subsequence the number that
 * they spell. That is the place of its two counts, so there is no hashing.
 */
#include "kernel/auto.h"

#include "base/simd.h"
#include "features/alphabet.h"
#include "features/damping.h"

#define MOST_LETTERS 100
#define LANES (SSK_VECTOR_BYTES / 4)

/*
 * In a run of one character, the three patterns of a position add this many
 * halves to one triple.
 */
#define MOST_HALVES 4

/* Of the table of n-grams, which is at most a quarter full. */
#define MOST_SLOT_BITS 14

_Static_assert(MOST_HALVES *SSK_LONGEST_COUNTED < SSK_DAMPING_TABLE, "counts index the table");
_Static_assert(8 * SSK_LONGEST_COUNTED <= 1 << MOST_SLOT_BITS, "n-grams fit their table");

/* In halves, for each text. All zero between calls; pages never touched take no memory. */
static uint16_t counts[MOST_LETTERS * MOST_LETTERS * MOST_LETTERS][2];

/* One text's occurrences under one part: first those that skip nothing. */
typedef struct Occurrences
{
	int32_t whole;
	int32_t count;
	uint32_t places[3 * SSK_LONGEST_COUNTED + LANES];
} Occurrences;

/* Puts the digits of both texts one after the other, and returns the radix, or 0. A space is 0. */
static uint32_t
Encode(const SskText texts[2], uint32_t *digits)
{
	static SskChar letters[MOST_LETTERS + 1];
	uint32_t radix = 1;

	letters[0] = ' ';
	SskCharTable[' '] = 1;
	for (int side = 0; side < 2; digits += texts[side++].length)
	{
		const SskChar *chars = texts[side].chars;

		for (int32_t i = 0, length = texts[side].length; i < length && radix <= MOST_LETTERS; i++)
		{
			SskChar c = chars[i];
			uint32_t digit = SSK_MIN((uint32_t) SskCharTable[c] - 1, radix);

			letters[radix] = c;
			digits[i] = digit;
			SskCharTable[c] = digit + 1;
			radix += digit == radix;
		}
	}
	for (uint32_t i = 0; i < radix; i++)
		SskCharTable[letters[i]] = 0;
	return radix <= MOST_LETTERS ? radix : 0;
}

/* For a pair, `second` is 0. Reads and writes whole vectors. */
SSK_INLINE void
List(Occurrences *list, const uint32_t *digits, int32_t length, uint32_t radix, int second,
	 int last)
{
	uint32_t *places = list->places + list->count;

	for (int32_t i = 0; i < length - last; i += LANES)
	{
		SskUint32s prefixes = *(const SskUint32s *) (digits + i);

		if (second > 0)
			prefixes = prefixes * radix + *(const SskUint32s *) (digits + i + second);
		*(SskUint32s *) (places + i) = prefixes * radix + *(const SskUint32s *) (digits + i + last);
	}
	list->count += SSK_MAX(length - last, 0);
}

SSK_INLINE void
Count(Occurrences *list, int side, const uint32_t *digits, int32_t length, uint32_t radix, int n)
{
	list->count = 0;
	List(list, digits, length, radix, n - 2, n - 1);
	list->whole = list->count;
	List(list, digits, length, radix, n - 2, n);
	if (n == 3)
		List(list, digits, length, radix, 2, 3);
	for (int32_t i = 0; i < list->whole; i++)
		counts[list->places[i]][side] += 2;
	for (int32_t i = list->whole; i < list->count; i++)
		counts[list->places[i]][side]++;
}

/* A feature counts at its first occurrence, which clears it. Two sums, as each addition waits. */
SSK_INLINE void
Gather(Occurrences *list, int side, const double *damped, SskProducts *products)
{
	double self[2] = {0};
	double shared[2] = {0};

	list->places[list->count] = list->places[0];
	for (int32_t i = 0; i < list->count; i += 2)
		for (int k = 0; k < 2; k++)
		{
			uint16_t *count = counts[list->places[i + k]];
			double weight = damped[count[side]];

			count[side] = 0;
			self[k] += weight * weight;
			if (side == 0)
				shared[k] += weight * damped[count[1]];
		}
	products->selves[side] = self[0] + self[1];
	if (side == 0)
		products->shared = shared[0] + shared[1];
}

SSK_INLINE void
MainProducts(const SskText texts[2], const uint32_t *digits, uint32_t radix, int n,
			 SskProducts *products)
{
	static Occurrences lists[2];
	const double *damped = SskDampingTable(MOST_HALVES * SSK_MAX(texts[0].length, texts[1].length));

	Count(lists, 0, digits, texts[0].length, radix, n);
	Count(lists + 1, 1, digits + texts[0].length, texts[1].length, radix, n);
	if (n == 2)
		counts[0][0] = counts[0][1] = 0; /* two spaces */
	Gather(lists, 0, damped, products);
	Gather(lists + 1, 1, damped, products);
}

/* A slot holds 1 + the place of the last n-gram of its kind among the digits. */
static void
LongProducts(const SskText texts[2], const uint32_t *digits, SskProducts *products)
{
	uint16_t slots[1 << MOST_SLOT_BITS];
	uint8_t bytes[2 * SSK_LONGEST_COUNTED];
	int bits = 32 - __builtin_clz(4 * (texts[0].length + texts[1].length));
	int32_t shared = 0;

	for (int32_t i = 0; i < texts[0].length + texts[1].length; i++)
		bytes[i] = (uint8_t) digits[i];
	memset(slots, 0, sizeof(uint16_t) << bits);
	for (int side = 0, first = 0; side < 2; first += texts[side++].length)
	{
		int32_t distinct = 0;

		for (int32_t i = first; i + SSK_LONG_N <= first + texts[side].length; i++)
		{
			size_t slot = SskNgramHash(bytes + i, UINT8_MAX) >> (64 - bits);

			while (slots[slot] != 0 && memcmp(bytes + slots[slot] - 1, bytes + i, SSK_LONG_N) != 0)
				slot = (slot + 1) & ((1U << bits) - 1);
			distinct += slots[slot] <= first;
			shared += (slots[slot] != 0) & (slots[slot] <= first);
			slots[slot] = (uint16_t) (i + 1);
		}
		products->selves[side] = distinct;
	}
	products->shared = shared;
}

bool
SSK_VARIANT(SskAutoProducts)(SskText a, SskText b, bool with_long_view,
							 SskProducts products[SSK_MAIN_PARTS + 1])
{
	const SskText texts[2] = {a, b};
	static uint32_t digits[2 * SSK_LONGEST_COUNTED + LANES];
	uint32_t radix = Encode(texts, digits);

	SSK_ASSERT(SSK_MAX(a.length, b.length) <= SSK_LONGEST_COUNTED);
	if (radix == 0)
		return false;
	MainProducts(texts, digits, radix, 2, products);
	MainProducts(texts, digits, radix, 3, products + 1);
	if (with_long_view)
		LongProducts(texts, digits, products + SSK_MAIN_PARTS);
	return true;
}
