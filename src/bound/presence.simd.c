/* Each lane of a vector is one window. */
#include "bound/presence.h"

#include <math.h>

#include "bound/letters.h"
#include "bound/levels.h"

#define LANES SSK_DOUBLE_LANES
#define PIECES (64 / SSK_VECTOR_BYTES)

/* Covers SskRoughRoots, and a few roundings of a float. */
#define MARGIN 1.001F

/* Where each of the phrase's letters stands, in one word of each window. */
typedef struct Bits
{
	SskUint64s of[SSK_FIRST_LETTER + 256];
	SskUint64s after_words; /* SSK_AFTER_PASSAGE, but for passages of whole words */
} Bits;

SSK_INLINE uint64_t
Equal(const SskUint8s bytes[PIECES], uint8_t value)
{
	uint64_t bits = 0;

	for (int piece = 0; piece < PIECES; piece++)
		bits |= SskEqualBits(bytes[piece], value) << (piece * SSK_VECTOR_BYTES);
	return bits;
}

SSK_INLINE void
FindLetters(Bits *bits, int lane, const SskPresence *presence, SskWindow window, int32_t start)
{
	int32_t length = SSK_MAX(SSK_MIN(window.length - start, 64), 0);
	uint64_t valid = length > 0 ? ~UINT64_C(0) << (64 - length) : 0;
	SskUint8s bytes[PIECES];
	uint64_t other = 0;
	uint64_t symbol;

	memcpy(bytes, window.bytes + SSK_MIN(start + 64, window.length) - 64, sizeof(bytes));
	for (int piece = 0; piece < PIECES; piece++)
	{
		bytes[piece] = SskWithoutMarks(bytes[piece], window.marks_repeats);
		other |= SskNonLetters(bytes[piece]) << (piece * SSK_VECTOR_BYTES);
	}
#pragma GCC unroll 4
	for (int letter = 0, count = presence->letter_count; letter < count; letter++)
		bits->of[SSK_FIRST_LETTER + letter][lane] = Equal(bytes, presence->letters[letter]) & valid;
	symbol = other & ~Equal(bytes, ' ');
	bits->of[SSK_BEFORE_PASSAGE][lane] = (other | symbol >> 1) & valid;
	bits->of[SSK_AFTER_PASSAGE][lane] = valid;
	bits->after_words[lane] = (other | symbol << 1) & valid;
}

/* The places that come one or two after those, and before. */
SSK_INLINE SskUint64s
After(SskUint64s places)
{
	return places << 1 | places << 2;
}

SSK_INLINE SskUint64s
Before(SskUint64s places)
{
	return places >> 1 | places >> 2;
}

/* The masses of the features found in this word, or with `several` in any word so far. */
SSK_INLINE SskUint64s
PresentMass(const Bits *bits, const SskPresence *presence, bool several)
{
	const SskPhrasePosition *position = presence->positions + 1;
	SskUint64s *found = presence->found;
	SskUint64s after_near = After(bits->of[position[-1].first]);
	SskUint64s after_far = {0};
	SskUint64s before_near = Before(bits->of[position[1].last]);
	SskUint64s masses[2] = {{0}};

	for (int32_t i = presence->length - 1; i > 0; i--, position++)
	{
		SskUint64s before_far = Before(bits->of[position[2].last]);
		SskUint64s last = bits->of[position->last];
		SskUint64s middle = bits->of[position->middle];
		SskUint64s places[SSK_POSITION_FEATURES] = {
			last & after_near, last & after_far, middle & after_near & before_near,
			middle & after_near & before_far, middle & after_far & before_near};

#pragma GCC unroll 5
		for (int shape = 0; shape < SSK_POSITION_FEATURES; shape++)
		{
			if (several)
				places[shape] = *found++ |= places[shape];
			masses[shape % 2] =
				SskAddUint64sWhere(masses[shape % 2], position->masses[shape], places[shape]);
		}
		after_far = after_near;
		after_near = After(bits->of[position->first]);
		before_near = before_far;
	}
	return masses[0] + masses[1];
}

/* Each window's bound is in the lower half of its lane. */
SSK_INLINE SskFloats
BoundsOf(SskUint64s masses)
{
	SskFloats numbers = __builtin_convertvector((SskSums) masses, SskFloats);

	/* No mass gives exactly 0, so that the rows tied there need no recheck. */
	SskFloats roots = numbers * SskReciprocalRoots(numbers + 1e-20F);

	return (roots + (SskFloats) ((SskUint64s) roots >> 32)) *
		   (MARGIN / SSK_MAIN_PARTS / sqrtf(SSK_WHOLE_MASS));
}

static SskUint64s
Masses(const SskPresence *presence, const SskWindow *windows, int count, bool whole_words)
{
	int32_t longest = 0;
	SskUint64s masses;
	Bits bits;

	for (int lane = 0; lane < count; lane++)
		longest = SSK_MAX(longest, windows[lane].length);
	if (longest > 64)
		memset(presence->found, 0, sizeof(SskUint64s) * SSK_POSITION_FEATURES * presence->length);
	for (int32_t start = 0;; start += SSK_WORD_STRIDE)
	{
		for (int lane = 0; lane < LANES; lane++)
			FindLetters(&bits, lane, presence, windows[SSK_MIN(lane, count - 1)], start);
		if (whole_words)
			bits.of[SSK_AFTER_PASSAGE] = bits.after_words;
		masses =
			longest > 64 ? PresentMass(&bits, presence, true) : PresentMass(&bits, presence, false);
		if (start + 64 >= longest)
			return masses;
	}
}

/* A passage that stops inside a word has more features to choose from, but scores less. */
static void
Tighten(const SskPresence *presence, SskWindow *all, const int32_t *chosen, int count)
{
	SskWindow windows[LANES];
	SskFloats bounds;

	for (int lane = 0; lane < LANES; lane++)
		windows[lane] = all[chosen[SSK_MIN(lane, count - 1)]];
	bounds = BoundsOf(Masses(presence, windows, count, true));
	for (int lane = 0; lane < count; lane++)
		all[chosen[lane]].bound =
			SSK_MAX(windows[lane].bound * (float) SSK_PREFIX_FACTOR, SSK_MIN(bounds[2 * lane], 1));
}

void
SSK_VARIANT(SskPresenceBound)(const SskPresence *presence, SskWindow *windows, int32_t count,
							  float least)
{
	int32_t chosen[2 * LANES] = {0};
	int waiting = 0;

	for (int32_t first = 0; first < count; first += LANES)
	{
		int lanes = SSK_MIN(count - first, LANES);
		SskFloats bounds = BoundsOf(Masses(presence, windows + first, lanes, false));

		for (int lane = 0; lane < lanes; lane++)
		{
			float bound = SSK_MIN(bounds[2 * lane], 1);

			windows[first + lane].bound = bound;
			chosen[waiting] = first + lane;
			waiting += bound >= least;
		}
		if (waiting >= LANES)
		{
			waiting -= LANES;
			Tighten(presence, windows, chosen + waiting, LANES);
		}
	}
	if (waiting > 0)
		Tighten(presence, windows, chosen, waiting);
}
