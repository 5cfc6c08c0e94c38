/*
 * How many different strings are subsequences of both texts, the
 * kernel of Kontorovich et al. (2006).
 *
 * Such a string that ends in c is a shorter one, common to the texts before
 * their last c, with c added. So count(i, j), for the first i and j characters,
 * has one term for each c. Reading s_i = c replaces only c's term, which changes
 * with j only at the positions of c in t. `terms` remembers it for each of those.
 */
#include "features/alphabet.h"
#include "kernel/pair/algorithms.h"

#include <math.h>

#define STEPS_PER_CHECK (1 << 20)
#define RANK_CELLS (1 << 18)

/* Exponents move in such steps, so that neighbouring counts nearly always share one. */
#define EXPONENT_STEP 256
#define FRACTION_LIMIT 0x1p256

/* The positions in t of one character, ascending. */
typedef struct Places
{
	const int32_t *first;
	const int32_t *end;
} Places;

/* Descending, so that each place reads the count to its left before that changes. */
static void
ExtendLevel(double *counts, double *terms, const double *shorter, Places places, int32_t end)
{
	while (places.end > places.first)
	{
		int32_t place = *--places.end;
		double term = shorter == NULL ? 1 : shorter[place];
		double change = term - terms[place];

		terms[place] = term;
		if (change != 0)
			for (int32_t j = place + 1; j <= end; j++)
				counts[j] += change;
		end = place;
	}
}

SSK_INLINE SskBigFloat
AddBig(SskBigFloat a, SskBigFloat b)
{
	if (a.exponent == b.exponent)
		a.fraction += b.fraction;
	else if (a.exponent > b.exponent)
		a.fraction += ldexp(b.fraction, b.exponent - a.exponent);
	else
		a = (SskBigFloat){b.fraction + ldexp(a.fraction, a.exponent - b.exponent), b.exponent};
	if (a.fraction > FRACTION_LIMIT)
		a = (SskBigFloat){a.fraction / FRACTION_LIMIT, a.exponent + EXPONENT_STEP};
	return a;
}

/* The same for all lengths at once; counts leave out the empty string. */
static void
ExtendAll(SskBigFloat *counts, SskBigFloat *terms, Places places, int32_t end)
{
	while (places.end > places.first)
	{
		int32_t place = *--places.end;
		SskBigFloat term = AddBig(counts[place], (SskBigFloat){1, 0});
		SskBigFloat change =
			AddBig(term, (SskBigFloat){-terms[place].fraction, terms[place].exponent});

		terms[place] = term;
		if (change.fraction != 0)
			for (int32_t j = place + 1; j <= end; j++)
				counts[j] = AddBig(counts[j], change);
		end = place;
	}
}

static SskBigFloat
ByProgram(const SskPart *part, SskAlphabet alphabet, SskText a, SskText b)
{
	int32_t *starts = SSK_NEW(int32_t, alphabet.size + 3);
	int32_t *positions = SSK_NEW(int32_t, a.length);
	size_t row = (size_t) a.length + 1;
	bool all = part->n == SSK_ALL_LENGTHS;

	/* A row of counts, then one of terms; for a given n, that for each length. */
	SskBigFloat *big = SSK_NEW_ZERO(SskBigFloat, all ? 2 * row : 0);
	double *levels = SSK_NEW_ZERO(double, 2 * row * part->n);
	size_t unchecked = 0;
	SskBigFloat result;

	SskSortPositions(alphabet.codes[0], a.length, alphabet.size, starts, positions);
	for (int32_t i = 0; i < b.length; i++)
	{
		int32_t code = alphabet.codes[1][i];
		Places places = {positions + starts[code], positions + starts[code + 1]};

		if (code == alphabet.size)
			continue;
		if (all)
			ExtendAll(big, big + row, places, a.length);
		for (int32_t l = part->n - 1; l >= 0; l--)
		{
			double *counts = levels + 2 * row * l;

			ExtendLevel(counts, counts + row, l == 0 ? NULL : counts - 2 * row, places, a.length);
		}
		unchecked += row * (part->n + 1);
		if (unchecked > STEPS_PER_CHECK)
		{
			SskCheckInterrupts();
			unchecked = 0;
		}
	}
	result = all ? big[a.length] : (SskBigFloat){levels[2 * row * (part->n - 1) + a.length], 0};
	SskFree(levels);
	SskFree(big);
	SskFree(positions);
	SskFree(starts);
	return result;
}

/*
 * For n up to 3, matching greedily is enough. What can follow the earliest
 * occurrence of a prefix is the characters that occur after it, which are the
 * first so many when ordered by their last occurrence from the end.
 */
typedef struct Suffixes
{
	int32_t *ranks;	 /* by character, in that order */
	int32_t *follow; /* how many characters can follow: [first][second], or [first] if n is 2 */
} Suffixes;

static Suffixes
FindSuffixes(const int32_t *codes, int32_t length, int32_t size, int32_t n)
{
	size_t width = n == 3 ? (size_t) size : 1;
	int32_t *memory = SSK_NEW_ZERO(int32_t, (3 + width) * (size + 1));
	int32_t *firsts = memory + size + 1;
	int32_t *after = firsts + size + 1; /* what can follow each character's next occurrence */
	Suffixes suffixes = {memory, after + size + 1};
	int32_t seen = 0;

	for (int32_t i = length - 1; i >= 0; i--)
		firsts[codes[i]] = i;
	for (int32_t i = length - 1; i >= 0; i--)
	{
		int32_t code = codes[i];
		bool is_last = code < size && suffixes.ranks[code] == 0;

		if (firsts[code] == i)
			memcpy(suffixes.follow + code * width, n == 3 ? after : &seen, width * sizeof(int32_t));
		after[code] = seen;
		seen += is_last;
		suffixes.ranks[code] += is_last * seen;
	}
	return suffixes;
}

static double
ByRanks(int32_t n, SskAlphabet alphabet, SskText a, SskText b)
{
	size_t size = (size_t) alphabet.size;
	Suffixes mine = FindSuffixes(alphabet.codes[0], a.length, alphabet.size, n);
	Suffixes theirs = FindSuffixes(alphabet.codes[1], b.length, alphabet.size, n);

	/* [i][j]: the characters among both my first i and their first j. */
	int32_t *common = SSK_NEW_ZERO(int32_t, (size + 1) * (size + 1));
	int64_t count = 0;

	for (size_t code = 0; code < size; code++)
	{
		int32_t *row = common + mine.ranks[code] * (size + 1);

		for (size_t j = (size_t) theirs.ranks[code]; j <= size; j++)
			row[j] = 1;
	}
	for (size_t cell = size + 1; cell < (size + 1) * (size + 1); cell++)
		common[cell] += common[cell - size - 1];
	for (size_t prefix = 0; prefix < (n == 3 ? size * size : size); prefix++)
		count += common[mine.follow[prefix] * (size + 1) + theirs.follow[prefix]];
	SskFree(common);
	SskFree(mine.ranks);
	SskFree(theirs.ranks);
	return (double) count;
}

SskBigFloat
SskDistinctShared(const SskPart *part, SskText a, SskText b)
{
	SskAlphabet alphabet = SskAlphabetShared(a, b);
	SskBigFloat count = {0, 0};

	/* The tables of ranks take the square of the alphabet, which must stay small or linear. */
	if ((part->n == 2 || part->n == 3) &&
		(double) alphabet.size * alphabet.size <= SSK_MAX(RANK_CELLS, b.length))
		count.fraction = ByRanks(part->n, alphabet, a, b);
	else
	{
		SskRequireSteps(part, (double) a.length * b.length * SSK_MAX(part->n, 1), a, b);
		count = ByProgram(part, alphabet, a, b);
	}
	SskAlphabetFree(&alphabet);
	return count;
}
