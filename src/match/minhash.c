#include "match/minhash.h"

#include "base/random.h"
#include "features/stream.h"

#define WINDOW 8

static const uint32_t *
Factors(void)
{
	static uint32_t factors[SSK_MINIMA];

	for (int i = SSK_MINIMA - 1; factors[0] == 0; i--)
		factors[i] = (uint32_t) SskRandomAt(i) | 1;
	return factors;
}

static void
AddShingles(uint32_t *minima, const SskKey *keys, int32_t count)
{
	uint32_t values[SSK_STREAM_BATCH];

	for (int32_t i = 0; i < count; i++)
		values[i] = (uint32_t) (SskKeyMix(keys[i]) >> 32) | 1;
	SSK_DISPATCH(SskLowerMinima)(minima, Factors(), values, count);
}

void
SskSketchText(const SskBanding *banding, SskText text, int32_t block, SskSketch *sketch)
{
	SskPart part = {
		.n = banding->shingle, .by_words = banding->by_words, .lambda = 1, .patterns = 1};
	uint32_t salt = (uint32_t) SskRandomAt(block);
	uint32_t minima[SSK_MINIMA];
	SskStream stream;
	bool has_any = false;

	memset(minima, UINT8_MAX, sizeof(minima));
	for (SskStreamBegin(&stream, &part, text); SskStreamNext(&stream); has_any = true)
		AddShingles(minima, stream.keys, stream.count);
	if (!has_any)
		AddShingles(minima, &(SskKey){SskTextHash(text)}, 1);
	for (int i = 0; i < SSK_MINIMA; i++)
		sketch->minima[i] = (uint8_t) ((minima[i] ^ salt) * 0x9E3779B1 >> 24);
}

static void
AddPlace(SskPlaces *places, int place)
{
	places->bits[place / 64] |= UINT64_C(1) << place % 64;
}

static bool
InWindow(int place, int window)
{
	return place >= window && place < window + WINDOW;
}

static void
AddWindow(SskBand *band, int which, int count, int pivot, uint64_t *seed)
{
	uint8_t mask[WINDOW] = {0};
	int window;

	do
		window = (int) (SskRandomAt((*seed)++) % (SSK_MINIMA - WINDOW + 1));
	while (InWindow(pivot, window) || (which > 0 && (InWindow(window, band->windows[0]) ||
													 InWindow(band->windows[0], window))));
	while (count > 0)
	{
		int place = (int) (SskRandomAt((*seed)++) % WINDOW);

		count -= mask[place] == 0;
		mask[place] = UINT8_MAX;
		AddPlace(&band->places, window + place);
	}
	band->windows[which] = window;
	memcpy(&band->masks[which], mask, WINDOW);
}

SskBand *
SskBandsMake(const SskBanding *banding)
{
	int32_t rounds = banding->sweeps * SSK_SWEEP_ROUNDS;
	SskBand *bands = SSK_NEW_ZERO(SskBand, rounds);
	uint64_t seed = SSK_MINIMA;

	for (int32_t round = 0; round < rounds; round++)
	{
		int pivot = SskPivotOf(banding, round / SSK_SWEEP_ROUNDS);

		AddPlace(&bands[round].places, pivot);
		AddWindow(&bands[round], 0, banding->width / 2, pivot, &seed);
		AddWindow(&bands[round], 1, (banding->width - 1) / 2, pivot, &seed);
	}
	return bands;
}
