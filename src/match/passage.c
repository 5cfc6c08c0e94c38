#include "match/passage.h"

#include <float.h>
#include <math.h>

#include "bound/ends.h"
#include "match/growth.h"

/* More than the rounding of a bound or of a growing passage's similarity. */
#define MARGIN 1e-5

/* Nearly every stretch of text has enough for less. */
#define LEAST_BOUNDED 0.2

#define WINDOWS_PER_CHECK 64

struct SskPhrase
{
	SskPrepared *prepared;
	SskText core; /* without padding */
	SskPrepared *passage;
	SskTextBuffer padded;
	int32_t *ids; /* scratch */

	/* Under auto, from the first text that lacks the phrase itself; until then NULL. */
	SskPresence *presence;
	SskEndBounds *ends;
	SskGrowingPassage growth;

	/* The text at hand. */
	SskText body;
	int32_t first; /* and `end`: what lies between any padding */
	int32_t end;
	SskPassage best;
	double least;

	SskByteBuffer bytes;
	SskWindow *windows;
	int32_t window_capacity;
};

SskPhrase *
SskPhraseCreate(const SskKernel *kernel)
{
	SskPhrase *phrase = SSK_NEW_ZERO(SskPhrase, 1);

	phrase->prepared = SskPreparedCreate(kernel);
	phrase->passage = SskPreparedCreate(kernel);
	return phrase;
}

void
SskPhraseSet(SskPhrase *phrase, SskText text)
{
	if (phrase->ends != NULL)
	{
		SskPresenceFree(phrase->presence);
		SskEndBoundsFree(phrase->ends);
	}
	phrase->ends = NULL;
	phrase->core = SskWithoutPadding(text, phrase->prepared->kernel.clean);
	SskRequirePhrase(phrase->core.length);
	SskPrepare(phrase->prepared, text);
}

SSK_INLINE bool
IsBoundary(const SskPhrase *phrase, int32_t at)
{
	return at == phrase->first || at == phrase->end ||
		   SskIsWordBoundary(phrase->body.chars[at - 1], phrase->body.chars[at]);
}

SSK_INLINE bool
MayStart(const SskPhrase *phrase, int32_t start)
{
	return IsBoundary(phrase, start) && !SskIsSpace(phrase->body.chars[start]);
}

static int32_t
LastEnd(const SskPhrase *phrase, int32_t start)
{
	if (phrase->end - phrase->first <= SSK_SHORT_BODY)
		return phrase->end;
	return SSK_MIN(start + SskLongestPassage(phrase->core.length), phrase->end);
}

/* What a passage's similarity is multiplied by; 0 if none ends there. */
SSK_INLINE double
EndFactor(const SskPhrase *phrase, int32_t end)
{
	if (SskIsSpace(phrase->body.chars[end - 1]))
		return 0;
	return IsBoundary(phrase, end) ? 1 : SSK_PREFIX_FACTOR;
}

static void
Offer(SskPhrase *phrase, int32_t start, int32_t end, double similarity)
{
	SskPassage *best = &phrase->best;

	if (similarity > best->similarity || (similarity == best->similarity && start < best->start))
		*best = (SskPassage){start, end - start, similarity};
	phrase->least = SSK_MAX(phrase->least, similarity - MARGIN);
}

static double
Similarity(SskPhrase *phrase, int32_t start, int32_t end)
{
	SskText text = {phrase->body.chars + start, end - start};

	if (phrase->first > 0)
	{
		memcpy(SskTextBufferReserve(&phrase->padded, text.length), text.chars,
			   sizeof(SskChar) * text.length);
		text = SskPad(&phrase->padded, text.length);
	}
	SskPrepare(phrase->passage, text);
	return SskSimilarity(phrase->passage, phrase->prepared) * EndFactor(phrase, end);
}

/*
 * Whether a passage within this stretch could reach the least similarity: by the
 * Cauchy-Schwarz inequality, enough of the phrase's norm must be in features that occur
 * there. Padding, and a word cut short, make features that the stretch lacks.
 */
static bool
HasEnough(SskPhrase *phrase, int32_t start, int32_t end)
{
	SskPrepared *prepared = phrase->prepared;
	double sum = 0;

	if (phrase->least < LEAST_BOUNDED || phrase->first > 0 ||
		!SskKernelIsLinear(&prepared->kernel) || prepared->parts[0].part.by_words ||
		SskLiveParts(prepared) < prepared->part_count)
		return true;
	SskPrepare(phrase->passage, (SskText){phrase->body.chars + start, end - start});
	for (int part = 0; part < prepared->part_count; part++)
	{
		const SskFeatures *wanted = SskPreparedFeatures(prepared, part);
		double present = 0;

		SskVocabularyFindAll(&SskPreparedFeatures(phrase->passage, part)->vocabulary,
							 &wanted->vocabulary,
							 SSK_RESIZE(phrase->ids, wanted->vocabulary.count));
		for (int32_t id = 0; id < wanted->vocabulary.count; id++)
			present += phrase->ids[id] == SSK_NOT_FOUND
						   ? 0
						   : SskFeatureWeight(wanted, id) * SskFeatureWeight(wanted, id);
		sum += sqrt(present / wanted->self);
		if (sum / sqrt((part + 1.0) * prepared->part_count) >= phrase->least)
			return true;
	}
	return false;
}

static void
TryEachPassage(SskPhrase *phrase)
{
	SskPart part = SskKernelLongestPart(&phrase->prepared->kernel);
	double longest = SSK_MIN(SskLongestPassage(phrase->core.length), phrase->body.length);

	SskRequireSteps(&part, phrase->body.length * longest * longest, phrase->core, phrase->body);
	for (int32_t first = phrase->first; first < phrase->end; first += (int32_t) longest)
	{
		int32_t last = SSK_MIN(first + (int32_t) longest, phrase->end) - 1;

		SskCheckInterrupts();
		if (!HasEnough(phrase, first, LastEnd(phrase, last)))
			continue;
		for (int32_t start = first; start <= last; start++)
			for (int32_t end = start + 1; MayStart(phrase, start) && end <= LastEnd(phrase, start);
				 end++)
			{
				SskCheckInterrupts();
				if (EndFactor(phrase, end) > 0)
					Offer(phrase, start, end, Similarity(phrase, start, end));
			}
	}
}

/* Returns whether the text has the phrase as whole words, which nothing can beat. */
static bool
FindPhraseItself(SskPhrase *phrase)
{
	SskText core = phrase->core;
	const SskChar *chars = phrase->body.chars;

	for (int32_t start = phrase->first; start + core.length <= phrase->end; start++)
	{
		if ((chars[start] != core.chars[0]) |
			(chars[start + core.length - 1] != core.chars[core.length - 1]))
			continue;
		SskCheckInterrupts();
		if (MayStart(phrase, start) && EndFactor(phrase, start + core.length) == 1 &&
			SskTextEqual(core, (SskText){chars + start, core.length}))
		{
			Offer(phrase, start, start + core.length, 1);
			return true;
		}
	}
	return false;
}

static void
Ready(SskPhrase *phrase)
{
	SskGrowthSetPhrase(&phrase->growth, phrase->prepared,
					   SSK_MAX(SskLongestPassage(phrase->core.length), SSK_SHORT_BODY));
	phrase->presence = SskPresenceCreate(phrase->prepared);
	phrase->ends = SskEndBoundsCreate(phrase->prepared, phrase->presence);
}

/* Tries the passages from one start, as far as any has a chance. The window begins at `offset`. */
static void
Grow(SskPhrase *phrase, int32_t offset, int32_t start)
{
	const float *bounds = phrase->ends->bounds;
	int32_t length = LastEnd(phrase, start) - start;

	if (!MayStart(phrase, start) ||
		SSK_DISPATCH(SskEndBoundsFrom)(phrase->ends, start - offset) < phrase->least)
		return;
	SskCheckInterrupts();
	SskGrowthRestart(&phrase->growth);
	for (int32_t done = 0;; done++)
	{
		double factor;

		while (length > done && bounds[length - 1] < phrase->least)
			length--;
		if (length == done)
			return;
		SskGrowthAdd(&phrase->growth, phrase->body.chars[start + done]);
		if (bounds[done] >= phrase->least && (factor = EndFactor(phrase, start + done + 1)) > 0)
			Offer(phrase, start, start + done + 1,
				  factor * SskGrowthSimilarity(&phrase->growth, phrase->least));
	}
}

static void
SearchWindow(SskPhrase *phrase, int32_t index)
{
	SskWindow window = phrase->windows[index];
	int32_t offset = index * phrase->presence->window_stride;
	int32_t likeliest;

	SskCheckInterrupts();
	if (SSK_DISPATCH(SskEndBoundsLoad)(phrase->ends, window, &likeliest) < phrase->least)
		return;
	Grow(phrase, offset, offset + likeliest);
	for (int32_t start = 1; start < window.starts_end; start++)
		if (start != likeliest && phrase->body.chars[offset + start] != ' ')
			Grow(phrase, offset, offset + start);
}

static void
SearchWindows(SskPhrase *phrase)
{
	const uint8_t *bytes = SskAutoByteText(&phrase->bytes, phrase->body);
	int32_t count = SskWindowCount(phrase->presence, phrase->body.length);
	int32_t likeliest = 0;

	if (count > phrase->window_capacity)
	{
		SSK_RESIZE(phrase->windows, count + count / 2);
		phrase->window_capacity = count + count / 2;
	}
	for (int32_t i = 0; i < count; i++)
		SskWindowSet(phrase->windows + i, phrase->presence, bytes, phrase->body.length, i, false);
	for (int32_t i = 0; i < count; i += WINDOWS_PER_CHECK)
	{
		SskCheckInterrupts();
		SSK_DISPATCH(SskPresenceBound)
		(phrase->presence, phrase->windows + i, SSK_MIN(count - i, WINDOWS_PER_CHECK),
		 (float) phrase->least);
	}
	for (int32_t i = 1; i < count; i++)
		if (phrase->windows[i].bound > phrase->windows[likeliest].bound)
			likeliest = i;

	for (int32_t i = likeliest, done = 0; done < count; done++, i = (i + 1) % count)
		if (phrase->windows[i].bound >= phrase->least)
			SearchWindow(phrase, i);
}

SskPassage
SskBestPassage(SskPhrase *phrase, SskText body, double least)
{
	const SskKernel *kernel = &phrase->prepared->kernel;
	SskText core = SskWithoutPadding(body, kernel->clean);
	SskPassage *best = &phrase->best;

	phrase->body = body;
	phrase->first = (int32_t) (core.chars - body.chars);
	phrase->end = phrase->first + core.length;
	phrase->least = SSK_MAX(least - MARGIN, DBL_MIN);
	*best = (SskPassage){0};
	if (core.length == 0 || phrase->core.length == 0)
		return *best;
	if (SskKernelIsBilinear(kernel))
		TryEachPassage(phrase);
	else if (!FindPhraseItself(phrase))
	{
		if (phrase->ends == NULL)
			Ready(phrase);
		SearchWindows(phrase);
		if (best->similarity > 0)
			best->similarity = Similarity(phrase, best->start, best->start + best->length);
	}
	return (SskPassage){best->start - phrase->first, best->length, best->similarity};
}
