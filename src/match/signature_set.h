/*
 * A signature set is the signatures of a tile's entries, all of one width, in a block
 * of bytes that is free of pointers. Narrower copies, its arrays, are made
 * from it when they are wanted.
 */
#ifndef SSK_SIGNATURE_SET_H
#define SSK_SIGNATURE_SET_H

#include "bound/signer.h"
#include "match/tile.h"

/* Signatures side by side in a strip, which is laid out [width / 4][SSK_STRIP][4]. */
#define SSK_STRIP 64

/* Arrays are 32, 48, 64, 96... buckets wide. */
#define SSK_LEAST_ARRAY 32
#define SSK_ARRAY_WIDTHS 23
#define SSK_KEPT_ARRAYS 3

/* An open signature set with its arrays takes at most about this many times its bytes. */
#define SSK_SIGNATURE_SET_GROWTH 4

typedef struct SskSignatureArray
{
	int width; /* 0 if unused */
	int32_t count;
	const uint8_t *levels; /* one signature after another */
	const float *steps;

	/* Set by SskSignatureArrayPack. A factor is a step times its entry's share of the greatest
	 * norm. */
	uint8_t *strips;
	float *factors;

	int32_t stride; /* signature i is that of entry i * stride */
	uint64_t last_use;
	void *memory[2];
} SskSignatureArray;

typedef struct SskSignatureSet
{
	const SskMagnitude *magnitudes;
	SskMagnitude greatest; /* of each field */
	double least_norm;
	SskSignatureArray whole;

	SskSignatureArray arrays[SSK_KEPT_ARRAYS];
	SskSignatureArray *samples; /* SSK_ARRAY_WIDTHS, or NULL */
	uint64_t uses;
} SskSignatureSet;

/* How a tile is to be signed. */
typedef struct SskSigning
{
	SskSigner *signer;
	const uint16_t *bucket_map;
	double threshold; /* the lower it is, the wider the signatures */
	size_t most_bytes;
} SskSigning;

/* The width that suits texts of that SskSignerSpread. */
extern int SskSignatureSetWidth(double spread, double threshold);

/* Returns new bytes. */
extern void *SskSignatureSetMake(const SskTile *tile, const SskSigning *signing, size_t *size);

/* The bytes must outlast the signature set, and should start on a cache line. */
extern SskSignatureSet *SskSignatureSetOpen(const void *bytes, size_t size, int32_t count);
extern void SskSignatureSetClose(SskSignatureSet *set);

SSK_INLINE int
SskArrayWidth(int index)
{
	return (SSK_LEAST_ARRAY + (index % 2) * SSK_LEAST_ARRAY / 2) << (index / 2);
}

/* The two arrays last asked for stay valid. */
extern SskSignatureArray *SskSignatureSetArray(SskSignatureSet *set, int width);

/* The narrowest packed array of at least that width, or INT_MAX. */
extern int SskSignatureSetPackedWidth(const SskSignatureSet *set, int width);

/* At most one strip of entries from all over the tile, at SskArrayWidth(index). */
extern SskSignatureArray *SskSignatureSetSample(SskSignatureSet *set, int index);
extern void SskSignatureSetDropSamples(SskSignatureSet *set);

extern void SskSignatureArrayPack(const SskSignatureSet *set, SskSignatureArray *array);

#endif
