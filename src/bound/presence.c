#include "bound/presence.h"

#include <math.h>

#include "base/simd.h"

/* Windows move on by at least this share of their span. */
#define LEAST_STRIDE_SHARE 6

/* Their offsets from a position, in the order of SskPhrasePosition's masses. */
static const struct
{
	int part;
	int offsets[3];
} shapes[SSK_POSITION_FEATURES] = {
	{0, {-1, 0}}, {0, {-2, 0}}, {1, {-1, 0, 1}}, {1, {-1, 0, 2}}, {1, {-2, 0, 1}}};

static void
NumberLetters(SskPresence *presence, SskText phrase)
{
	uint16_t numbers[256] = {0};

	for (int32_t i = 0; i < phrase.length; i++)
	{
		uint8_t byte = SskAutoByte(phrase.chars[i]);
		SskPhrasePosition *position = presence->positions + i;

		if (numbers[byte] == 0)
		{
			numbers[byte] = SSK_FIRST_LETTER + presence->letter_count;
			presence->letters[presence->letter_count++] = byte;
		}
		position->middle = numbers[byte];
		position->first = byte == ' ' ? SSK_BEFORE_PASSAGE : numbers[byte];
		position->last = byte == ' ' ? SSK_AFTER_PASSAGE : numbers[byte];
	}
}

static void
ShareMass(SskPresence *presence, SskPrepared *phrase, int part)
{
	const SskFeatures *features = SskPreparedFeatures(phrase, part);
	bool *placed = SSK_NEW_ZERO(bool, features->vocabulary.count);
	int n = phrase->parts[part].part.n;

	for (int shape = 0; shape < SSK_POSITION_FEATURES; shape++)
	{
		const int *offsets = shapes[shape].offsets;

		for (int32_t i = -offsets[0];
			 shapes[shape].part == part && i + offsets[n - 1] < presence->length; i++)
		{
			SskChar feature[3];
			int32_t id;
			double share;

			for (int k = 0; k < n; k++)
				feature[k] = phrase->text.chars[i + offsets[k]];
			id = SskVocabularyFind(&features->vocabulary, (SskText){feature, n});
			share = placed[id] || features->self == 0
						? 0
						: features->weights[id] * features->weights[id] / features->self;
			presence->positions[i].masses[shape] = (uint64_t) ceil(share * SSK_WHOLE_MASS)
												   << (32 * part);
			placed[id] = true;
		}
	}
	SskFree(placed);
}

SskPresence *
SskPresenceCreate(SskPrepared *phrase)
{
	SskPresence *presence = SSK_NEW_ZERO(SskPresence, 1);
	int32_t length = phrase->text.length;

	SskRequirePhrase(length - 2);
	presence->length = length;
	presence->positions = SSK_NEW_ZERO(SskPhrasePosition, length + 2);
	NumberLetters(presence, phrase->text);
	for (int part = 0; part < SSK_MAIN_PARTS; part++)
		ShareMass(presence, phrase, part);

	presence->passage_span = SskLongestPassage(length - 2) + 2;
	presence->window_span = SSK_WORD_OVERLAP;
	do
	{
		presence->window_span += SSK_WORD_STRIDE;
		presence->window_stride = presence->window_span - presence->passage_span + 1;
	} while (presence->window_stride * LEAST_STRIDE_SHARE < presence->window_span);
	presence->found = SskAlloc((size_t) length * SSK_POSITION_FEATURES * SSK_CACHE_LINE);
	return presence;
}

void
SskPresenceFree(SskPresence *presence)
{
	SskFree(presence->positions);
	SskFree(presence->found);
	SskFree(presence);
}
