#include "bound/ends.h"

#include "bound/letters.h"
#include "bound/levels.h"

/* Covers SskReciprocalRoots, and a few roundings of a float. */
#define MARGIN 1.001F

/* Features that share a place count as repeats, which only lowers a square. */
#define RADIX 31
#define PAIR_PLACES 1024
#define TRIPLE_PLACES 4096

_Static_assert(SSK_VECTOR_BYTES <= SSK_ENDS_SLACK, "vectors stay within the arrays");

SSK_INLINE int
IsLetter(uint8_t byte)
{
	return ((uint8_t) (byte - SSK_FIRST_LETTER_BYTE) < SSK_LETTER_BYTES) |
		   ((uint8_t) (byte - '0') < 10);
}

/* A bit for each of the next bytes at which a passage may start. */
SSK_INLINE uint64_t
Starts(const uint8_t *bytes)
{
	SskUint8s here = *(const SskUint8s *) bytes;

	return (SskNonLetters(here) | SskNonLetters(*(const SskUint8s *) (bytes - 1))) &
		   ~SskEqualBits(here, ' ');
}

SSK_INLINE int32_t
Rise(const SskEndBounds *ends, uint8_t *count, int added)
{
	size_t halves = *count;

	*count = (uint8_t) SSK_MIN(halves + added, SSK_MOST_HALVES);
	return ends->rises[added - 1][halves];
}

static void
SumSquares(SskEndBounds *ends)
{
	uint8_t pairs[PAIR_PLACES] = {0};
	uint8_t triples[TRIPLE_PLACES] = {0};
	const uint8_t *bytes = ends->bytes;
	int32_t *restrict pair_sums = ends->squares[0];
	int32_t *restrict triple_sums = ends->squares[1];
	uint32_t before[3] = {0};
	int32_t sums[SSK_MAIN_PARTS] = {0};

	/* Two spaces add nothing. */
	pairs[(' ' * RADIX + ' ') % PAIR_PLACES] = SSK_MOST_HALVES;
	for (int32_t i = 0, length = ends->length; i < length; i++)
	{
		uint32_t byte = bytes[i];
		uint32_t near = before[0] + byte;
		uint32_t skipping = before[1] + byte;

		sums[0] += Rise(ends, pairs + near % PAIR_PLACES, 2);
		sums[0] += Rise(ends, pairs + skipping % PAIR_PLACES, 1);
		sums[1] += Rise(ends, triples + (before[1] * 9 + near) % TRIPLE_PLACES, 2);
		sums[1] += Rise(ends, triples + (before[2] * 9 + near) % TRIPLE_PLACES, 1);
		sums[1] += Rise(ends, triples + (before[2] * 9 + skipping) % TRIPLE_PLACES, 1);
		pair_sums[i + 1] = sums[0];
		triple_sums[i + 1] = sums[1];
		before[2] = before[1];
		before[1] = before[0];
		before[0] = byte * RADIX;
	}
}

static void
SumProducts(SskEndBounds *ends)
{
	SskLookupSums sums = SskLookupBegin(&ends->lookup);

	for (ptrdiff_t i = 0, length = ends->length; i < length; i++)
	{
		SskLookupSums padded = sums;

		SskLookupStep(&padded, &ends->lookup, ' ', true);
		SskLookupStep(&sums, &ends->lookup, ends->bytes[i], false);
		for (int part = 0; part < SSK_MAIN_PARTS; part++)
		{
			ends->padded_products[part][i] = (int32_t) padded.halves[part];
			ends->products[part][i + 1] = (int32_t) sums.halves[part];
		}
	}
}

/* Padding adds to a square only where the text has that space. */
static void
MarkEnds(SskEndBounds *ends)
{
	const uint8_t *restrict bytes = ends->bytes;
	float *restrict factors = ends->factors;
	int32_t length = ends->length;

	/* So that the loops end with a whole vector. */
	uint32_t count = ((uint32_t) length + 63) / 64 * 64;

	for (int part = 0; part < SSK_MAIN_PARTS; part++)
	{
		const int32_t *restrict squares = ends->squares[part];
		int32_t *restrict padded = ends->padded_squares[part];

		for (size_t i = 0; i < count; i++)
			padded[i] = squares[i] + (bytes[i] == ' ') * (squares[i + 1] - squares[i]);
	}
	for (size_t i = 1; i <= count; i++)
		factors[i] =
			(float) ((bytes[i - 1] != ' ') *
					 (SSK_SQUARE_UNIT - (IsLetter(bytes[i - 1]) & IsLetter(bytes[i])) *
											(int) (SSK_SQUARE_UNIT * (1 - SSK_PREFIX_FACTOR)))) *
			(MARGIN / SSK_SQUARE_UNIT);
	memset(factors + length, 0, SSK_VECTOR_BYTES);
}

/*
 * The sums at a start take in a few occurrences that begin before the padding:
 * they come off the squares in full. Where the text has no space to stand for the
 * padding, so do those that begin with it, and they get the greatest weight.
 */
float
SSK_VARIANT(SskEndBoundsFrom)(SskEndBounds *ends, int32_t start)
{
	static const int32_t quarters[2][SSK_MAIN_PARTS] = {{1, 2}, {1, 8}};
	bool unspaced = ends->bytes[start - 1] != ' ';
	int32_t count = SSK_MIN(ends->length > SSK_SHORT_BODY + 2 ? ends->longest : SSK_SHORT_BODY,
							ends->length - 1 - start);
	int32_t products[SSK_MAIN_PARTS];
	int32_t squares[SSK_MAIN_PARTS];
	float units[SSK_MAIN_PARTS];
	SskFloats highest = {0};

	for (int part = 0; part < SSK_MAIN_PARTS; part++)
	{
		int32_t at = start + (part == 1 || unspaced);

		products[part] =
			ends->products[part][at] - unspaced * (3 + part) * ends->lookup.top_after_space[part];
		squares[part] = ends->squares[part][at] + quarters[unspaced][part] * SSK_SQUARE_UNIT / 4;
		units[part] = ends->lookup.units[part] * sqrtf((float) SSK_SQUARE_UNIT / SSK_MAIN_PARTS);
	}
	for (int32_t i = 0, end = start + 1; i < count; i += SSK_SUM_LANES, end += SSK_SUM_LANES)
	{
		SskFloats bounds = {0};

		for (int part = 0; part < SSK_MAIN_PARTS; part++)
		{
			SskSums product =
				*(const SskSums *) (ends->padded_products[part] + end) - products[part];
			SskSums square = *(const SskSums *) (ends->padded_squares[part] + end) - squares[part];

			bounds += __builtin_convertvector(product, SskFloats) * units[part] *
					  SskReciprocalRoots(SskGreater(__builtin_convertvector(square, SskFloats),
													(SskFloats){0} + SSK_SQUARE_UNIT));
		}
		bounds *= *(const SskFloats *) (ends->factors + end);
		*(SskFloats *) (ends->bounds + i) = bounds;
		highest = SskGreater(highest, bounds);
	}

	/* Floats from 0 up are in the order of their bits. */
	return (union {
			   int32_t bits;
			   float value;
		   }){SskGreatestLane((SskSums) highest)}
		.value;
}

float
SSK_VARIANT(SskEndBoundsLoad)(SskEndBounds *ends, SskWindow window, int32_t *likeliest)
{
	uint8_t *restrict bytes = ends->bytes;
	float highest = 0;

	memcpy(bytes, window.bytes, window.length);
	for (int32_t i = 0; i < window.length; i += SSK_VECTOR_BYTES)
		*(SskUint8s *) (bytes + i) =
			SskWithoutMarks(*(SskUint8s *) (bytes + i), window.marks_repeats);
	ends->length = window.length;
	SumProducts(ends);
	SumSquares(ends);
	MarkEnds(ends);
	*likeliest = 0;
	for (int32_t first = 1; first < window.starts_end; first += SSK_VECTOR_BYTES)
		for (uint64_t starts = Starts(bytes + first); starts != 0; starts &= starts - 1)
		{
			int32_t start = first + __builtin_ctzll(starts);
			float bound;

			if (start >= window.starts_end)
				break;
			bound = SSK_VARIANT(SskEndBoundsFrom)(ends, start);
			*likeliest = bound > highest ? start : *likeliest;
			highest = SSK_MAX(highest, bound);
		}
	return highest;
}
