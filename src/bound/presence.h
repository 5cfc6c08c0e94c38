/*
 * A bound on a phrase's similarity under auto to any passage of a byte text. By
 * Cauchy-Schwarz, a part's cosine is at most the root of the share of the phrase's
 * mass whose features the passage has at all. If "keyboard" has a quarter of its
 * mass in features that occur in a text, no passage of it gives more than 1/2.
 *
 * A long text has nearly every feature, so it is cut into overlapping windows,
 * such that each passage lies in one. A window is a few words of bits for each of
 * the phrase's characters, which say where it stands; shifts then find features.
 */
#ifndef SSK_PRESENCE_H
#define SSK_PRESENCE_H

#include "bound/byte_text.h"
#include "kernel/auto.h"
#include "kernel/phrase.h"
#include "kernel/similarity.h"

/* An occurrence spans at most four characters, so a window's words overlap by three. */
#define SSK_WORD_STRIDE 61
#define SSK_WORD_OVERLAP 3

_Static_assert(SSK_SHORT_BODY + 2 <= SSK_WORD_STRIDE + SSK_WORD_OVERLAP,
			   "a short text is one window");

/* A whole mass, as a number. */
#define SSK_WHOLE_MASS (1 << 24)

/*
 * A passage's padding need not be in the text, so a space at either end of a
 * feature stands for any place where a passage may begin or end.
 */
#define SSK_BEFORE_PASSAGE 0
#define SSK_AFTER_PASSAGE 1
#define SSK_FIRST_LETTER 2

/* The pairs that end at a position, near and skipping; then the triples around it. */
#define SSK_POSITION_FEATURES 5

typedef struct SskPhrasePosition
{
	/* Its bits, as the first, middle and last character of a feature. */
	uint16_t first;
	uint16_t middle;
	uint16_t last;

	/* A feature has its mass where it first occurs. That of triples is in the high half. */
	uint64_t masses[SSK_POSITION_FEATURES];
} SskPhrasePosition;

typedef struct SskPresence
{
	int32_t length;				  /* padded */
	SskPhrasePosition *positions; /* and two more */
	int letter_count;
	uint8_t letters[256];
	int32_t passage_span; /* the longest, padded */
	int32_t window_span;
	int32_t window_stride;
	void *found; /* scratch for windows of several words */
} SskPresence;

typedef struct SskWindow
{
	const uint8_t *bytes;
	int32_t length;
	int32_t starts_end; /* its own passages start from 1 up to this */
	bool marks_repeats;
	float bound;
} SskWindow;

/* For a phrase that is not blank, prepared for auto. */
extern SskPresence *SskPresenceCreate(SskPrepared *phrase);
extern void SskPresenceFree(SskPresence *presence);

/*
 * Each passage lies in the last window that starts before it. Window i starts at
 * i * window_stride.
 */
SSK_INLINE int32_t
SskWindowCount(const SskPresence *presence, int32_t length)
{
	int32_t over = length - presence->window_span;

	return over <= 0 ? 1 : (over - 1) / presence->window_stride + 2;
}

SSK_INLINE void
SskWindowSet(SskWindow *window, const SskPresence *presence, const uint8_t *bytes, int32_t length,
			 int32_t index, bool marks_repeats)
{
	int32_t start = index * presence->window_stride;
	bool is_last = length - start <= presence->window_span;

	window->bytes = bytes + start;
	window->length = is_last ? length - start : presence->window_span;
	window->starts_end = is_last ? length - start - 1 : presence->window_stride + 1;
	window->marks_repeats = marks_repeats;
}

/* Sets the windows' bounds. Those under `least` may be looser. */
SSK_DECLARE_VARIANTS(void, SskPresenceBound,
					 (const SskPresence *presence, SskWindow *windows, int32_t count, float least));

#endif
