/*
 * Candidates without looking at every pair (Broder's MinHash). A text's sketch has,
 * for each of many hash functions, one byte of the least hash of its shingles. Two
 * sketches agree in about the share of places that their texts share of shingles.
 *
 * A round brings together the sketches that agree in one band, a few places. A
 * sweep is several rounds whose bands have one place in common, its pivot: so the
 * sketches are divided by that byte once, into cells that fit the caches.
 *
 * A pair is a candidate in the first round that finds it, if it agrees in enough
 * places. Its two sketches tell which round that is, so sweeps share no state.
 */
#ifndef SSK_MINHASH_H
#define SSK_MINHASH_H

#include "base/dispatch.h"
#include "features/part.h"

#define SSK_MINIMA 128
#define SSK_CELLS 256
#define SSK_SWEEP_ROUNDS 8
#define SSK_MOST_SWEEPS 160
#define SSK_PIVOTS 64
#define SSK_LEAST_BAND 2
#define SSK_WIDEST_BAND 13

typedef struct SskSketch
{
	uint8_t minima[SSK_MINIMA];
} SskSketch;

/* A bit for each place of a sketch. */
typedef struct SskPlaces
{
	uint64_t bits[2];
} SskPlaces;

/* How a join finds its candidates. */
typedef struct SskBanding
{
	int32_t shingle; /* characters, or words */
	bool by_words;
	int32_t width; /* of a band, with its pivot */
	int32_t sweeps;
	int32_t least_agreement;
	int32_t done_sweeps; /* and the least agreement, of which the candidates are known already */
	int32_t done_agreement;
	uint8_t pivots[SSK_PIVOTS]; /* which the sweeps take in turn */
} SskBanding;

/* Besides the pivot, a band's places lie in two windows of eight, which are read at once. */
typedef struct SskBand
{
	SskPlaces places;
	int windows[2];
	uint64_t masks[2];
} SskBand;

/* Sketches of different blocks are unrelated. */
extern void SskSketchText(const SskBanding *banding, SskText text, int32_t block,
						  SskSketch *sketch);

/* A new array, by round. */
extern SskBand *SskBandsMake(const SskBanding *banding);

SSK_INLINE int
SskPivotOf(const SskBanding *banding, int32_t sweep)
{
	return banding->pivots[sweep % SSK_PIVOTS];
}

/* Leaves the pivot out. */
SSK_INLINE uint32_t
SskBandKey(const SskBand *band, const SskSketch *sketch)
{
	uint64_t words[2];

	memcpy(&words[0], sketch->minima + band->windows[0], sizeof(uint64_t));
	memcpy(&words[1], sketch->minima + band->windows[1], sizeof(uint64_t));
	words[0] = (words[0] & band->masks[0]) * UINT64_C(0x9E3779B97F4A7C15);
	words[1] = (words[1] & band->masks[1]) + (words[0] ^ words[0] >> 29);
	return (uint32_t) ((words[1] ^ words[1] >> 32) * UINT64_C(0xD6E8FEB86659FD93) >> 32);
}

/* The first of that many rounds whose band lies within the agreement, or else their count. */
SSK_INLINE int32_t
SskFirstRound(const SskBand *bands, int32_t rounds, SskPlaces agreement)
{
	int32_t round = 0;

	while (round < rounds && ((bands[round].places.bits[0] & ~agreement.bits[0]) |
							  (bands[round].places.bits[1] & ~agreement.bits[1])) != 0)
		round++;
	return round;
}

/* Returns how many places agree. */
SSK_DECLARE_VARIANTS(int, SskAgree, (const SskSketch *a, const SskSketch *b, SskPlaces *places));

/* Lowers each minimum by the hashes of these values. */
SSK_DECLARE_VARIANTS(void, SskLowerMinima,
					 (uint32_t *restrict minima, const uint32_t *restrict factors,
					  const uint32_t *restrict values, int32_t count));

#endif
