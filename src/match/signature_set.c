/* A sketch's bytes are all levels, then all extents, then all steps. */
#include "match/signature_set.h"

#include <limits.h>
#include <string.h>

#include "base/simd.h"

#define ENTRY_BYTES (sizeof(SskExtent) + sizeof(float))
#define LEAST_WIDTH 128
#define MOST_PER_FEATURE 16
#define SPREAD_SAMPLES 8
#define MANY_ENTRIES 256

/* Keeps a factor far from underflow; raising one is always safe. */
#define LEAST_REACH_SHARE 1e-20

/*
 * The lower the threshold, the more buckets it takes to rule a pair out. A
 * short text then needs many too, since it limits the width for those it meets.
 */
static const struct
{
	double threshold;
	double per_feature;
	double at_least;
} widths[] = {{0.7, 1.25, 0}, {0.5, 2.5, 0}, {0.4, 2.5, 1024}, {0, 5, 2048}};

int
SskSketchWidth(double spread, double threshold)
{
	int row = 0;
	int width = LEAST_WIDTH;
	double wanted;

	while (threshold < widths[row].threshold)
		row++;
	wanted = SSK_MAX(spread * widths[row].per_feature,
					 SSK_MIN(spread * MOST_PER_FEATURE, widths[row].at_least));
	while (width < wanted && width < SSK_MAX_WIDTH)
		width *= 2;
	return width;
}

static int
ChooseWidth(const SskTile *tile, const SskSigning *signing)
{
	int samples = SSK_MIN(SPREAD_SAMPLES, 1 + tile->count / SPREAD_SAMPLES);
	double spread = 0;
	double slack = 0;
	int width;

	for (int i = samples; i > 0; i--)
	{
		SskFilterRead(signing->filter, SskTileText(tile, (tile->count - 1) * i / samples));
		spread += SskFilterSpread(signing->filter) / samples;
		slack += SskFilterSlack(signing->filter) / samples;
	}
	width = SskSketchWidth(
		spread, SskLeastBound(signing->threshold, (SskExtent){1, slack}, (SskExtent){1, slack}));
	while (width > LEAST_WIDTH && (size_t) width * tile->count > signing->most_bytes)
		width /= 2;
	return width;
}

void *
SskSketchMake(const SskTile *tile, const SskSigning *signing, size_t *size)
{
	size_t width = ChooseWidth(tile, signing);
	uint8_t *levels = SskAlloc(*size = (width + ENTRY_BYTES) * tile->count);
	SskExtent *extents = (SskExtent *) (levels + width * tile->count);
	float *steps = (float *) (extents + tile->count);

	if (tile->count >= MANY_ENTRIES)
		SskFilterExpectMany(signing->filter);
	for (int32_t i = 0; i < tile->count; i++)
	{
		SskCheckInterrupts();
		steps[i] = SskFilterSign(signing->filter, SskTileText(tile, i), signing->deal, (int) width,
								 levels + width * i, &extents[i]);
	}
	return levels;
}

SskSketch *
SskSketchOpen(const void *bytes, size_t size, int32_t count)
{
	SskSketch *sketch = SSK_NEW_ZERO(SskSketch, 1);
	size_t width = size / count - ENTRY_BYTES;

	sketch->extents = (const SskExtent *) ((const uint8_t *) bytes + width * count);
	sketch->whole = (SskPlane){.width = (int) width,
							   .count = count,
							   .levels = bytes,
							   .steps = (const float *) (sketch->extents + count),
							   .stride = 1};
	sketch->least_reach = INFINITY;
	for (int32_t i = 0; i < count; i++)
	{
		sketch->greatest.reach = SSK_MAX(sketch->greatest.reach, sketch->extents[i].reach);
		sketch->greatest.slack = SSK_MAX(sketch->greatest.slack, sketch->extents[i].slack);
		sketch->least_reach = SSK_MIN(sketch->least_reach, sketch->extents[i].reach);
	}
	return sketch;
}

static void
FreePlane(SskPlane *plane)
{
	SskFree(plane->memory[0]);
	SskFree(plane->memory[1]);
}

void
SskSketchDropSamples(SskSketch *sketch)
{
	for (int i = 0; sketch->samples && i < SSK_PLANE_WIDTHS; i++)
		FreePlane(&sketch->samples[i]);
	SskFree(sketch->samples);
	sketch->samples = NULL;
}

void
SskSketchClose(SskSketch *sketch)
{
	FreePlane(&sketch->whole);
	for (int i = 0; i < SSK_KEPT_PLANES; i++)
		FreePlane(&sketch->planes[i]);
	SskSketchDropSamples(sketch);
	SskFree(sketch);
}

static SskPlane
Fold(const SskPlane *whole, int width, int32_t stride)
{
	int32_t count = (whole->count + stride - 1) / stride;
	void *memory = SskAlloc((width + sizeof(float)) * count + SSK_CACHE_LINE);
	uint8_t *levels = SskAlignUp(memory);
	float *steps = (void *) (levels + (size_t) width * count);
	void *scratch = SskAlloc(sizeof(float) * width + SSK_CACHE_LINE);

	for (size_t i = 0; i < (size_t) count; i++)
		steps[i] = SSK_DISPATCH(SskSignatureFold)(whole->levels + i * stride * whole->width,
												  whole->steps[i * stride], whole->width,
												  levels + i * width, width, SskAlignUp(scratch));
	SskFree(scratch);
	return (SskPlane){.width = width,
					  .count = count,
					  .levels = levels,
					  .steps = steps,
					  .stride = stride,
					  .memory = {memory}};
}

SskPlane *
SskSketchPlane(SskSketch *sketch, int width)
{
	SskPlane *plane = sketch->planes;

	if (width == sketch->whole.width)
		return &sketch->whole;
	for (int i = 1; i < SSK_KEPT_PLANES && plane->width != width; i++)
		if (sketch->planes[i].width == width || sketch->planes[i].last_use < plane->last_use)
			plane = &sketch->planes[i];
	if (plane->width != width)
	{
		FreePlane(plane);
		*plane = Fold(&sketch->whole, width, 1);
	}
	plane->last_use = ++sketch->uses;
	return plane;
}

int
SskSketchPackedWidth(const SskSketch *sketch, int width)
{
	int narrowest = sketch->whole.panels ? sketch->whole.width : INT_MAX;

	for (int i = 0; i < SSK_KEPT_PLANES; i++)
		if (sketch->planes[i].panels && sketch->planes[i].width >= width)
			narrowest = SSK_MIN(narrowest, sketch->planes[i].width);
	return narrowest;
}

SskPlane *
SskSketchSample(SskSketch *sketch, int index)
{
	if (sketch->samples == NULL)
		sketch->samples = SSK_NEW_ZERO(SskPlane, SSK_PLANE_WIDTHS);
	if (sketch->samples[index].width == 0)
		sketch->samples[index] = Fold(&sketch->whole, SskPlaneWidth(index),
									  (sketch->whole.count + SSK_PANEL - 1) / SSK_PANEL);
	return &sketch->samples[index];
}

void
SskPlanePack(const SskSketch *sketch, SskPlane *plane)
{
	size_t padded = ((size_t) plane->count + SSK_PANEL - 1) / SSK_PANEL * SSK_PANEL;
	size_t width = plane->width;

	if (plane->panels)
		return;
	plane->memory[1] = SskAllocZero((width + sizeof(float)) * padded + SSK_CACHE_LINE);
	plane->panels = SskAlignUp(plane->memory[1]);
	plane->factors = (void *) (plane->panels + width * padded);
	for (size_t i = 0; i < (size_t) plane->count; i++)
	{
		uint8_t *column = plane->panels + (i - i % SSK_PANEL) * width + i % SSK_PANEL * 4;
		const uint8_t *levels = plane->levels + i * width;
		double share = sketch->extents[i * plane->stride].reach / sketch->greatest.reach;

		for (size_t bucket = 0; bucket < width; bucket += 4)
			memcpy(column + bucket * SSK_PANEL, levels + bucket, 4);
		plane->factors[i] = (float) (plane->steps[i] * SSK_MAX(share, LEAST_REACH_SHARE));
	}
}
