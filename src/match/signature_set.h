/*
 * A sketch is the signatures of a tile's entries, all of one width, in a block
 * of bytes that is free of pointers. Narrower copies, its planes, are folded
 * from it when they are wanted.
 */
#ifndef SSK_SIGNATURE_SET_H
#define SSK_SIGNATURE_SET_H

#include "bound/signer.h"
#include "match/tile.h"

/* Signatures side by side in a panel, which is laid out [width / 4][SSK_PANEL][4]. */
#define SSK_PANEL 64

/* Planes are 32, 48, 64, 96... buckets wide. */
#define SSK_LEAST_PLANE 32
#define SSK_PLANE_WIDTHS 23
#define SSK_KEPT_PLANES 3

/* An open sketch with its planes takes at most about this many times its bytes. */
#define SSK_SKETCH_GROWTH 4

typedef struct SskPlane
{
	int width; /* 0 if unused */
	int32_t count;
	const uint8_t *levels; /* one signature after another */
	const float *steps;

	/* Set by SskPlanePack. A factor is a step times its entry's share of the greatest reach. */
	uint8_t *panels;
	float *factors;

	int32_t stride; /* signature i is that of entry i * stride */
	uint64_t last_use;
	void *memory[2];
} SskPlane;

typedef struct SskSketch
{
	const SskExtent *extents;
	SskExtent greatest; /* of each field */
	double least_reach;
	SskPlane whole;

	SskPlane planes[SSK_KEPT_PLANES];
	SskPlane *samples; /* SSK_PLANE_WIDTHS, or NULL */
	uint64_t uses;
} SskSketch;

/* How a tile is to be signed. */
typedef struct SskSigning
{
	SskFilter *filter;
	const uint16_t *deal;
	double threshold; /* the lower it is, the wider the signatures */
	size_t most_bytes;
} SskSigning;

/* The width that suits texts of that SskFilterSpread. */
extern int SskSketchWidth(double spread, double threshold);

/* Returns new bytes. */
extern void *SskSketchMake(const SskTile *tile, const SskSigning *signing, size_t *size);

/* The bytes must outlast the sketch, and should start on a cache line. */
extern SskSketch *SskSketchOpen(const void *bytes, size_t size, int32_t count);
extern void SskSketchClose(SskSketch *sketch);

SSK_INLINE int
SskPlaneWidth(int index)
{
	return (SSK_LEAST_PLANE + (index % 2) * SSK_LEAST_PLANE / 2) << (index / 2);
}

/* The two planes last asked for stay valid. */
extern SskPlane *SskSketchPlane(SskSketch *sketch, int width);

/* The narrowest packed plane of at least that width, or INT_MAX. */
extern int SskSketchPackedWidth(const SskSketch *sketch, int width);

/* At most one panel of entries from all over the tile, at SskPlaneWidth(index). */
extern SskPlane *SskSketchSample(SskSketch *sketch, int index);
extern void SskSketchDropSamples(SskSketch *sketch);

extern void SskPlanePack(const SskSketch *sketch, SskPlane *plane);

#endif
