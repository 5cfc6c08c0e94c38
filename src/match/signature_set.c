/* A signature set's bytes are all levels, then all extents, then all steps. */
#include "match/signature_set.h"

#include <limits.h>
#include <string.h>

#include "base/simd.h"

#define ENTRY_BYTES (sizeof(SskMagnitude) + sizeof(float))
#define LEAST_WIDTH 128
#define MOST_PER_FEATURE 16
#define SPREAD_SAMPLES 8
#define MANY_ENTRIES 256

/* Keeps a factor far from underflow; raising one is always safe. */
#define LEAST_NORM_SHARE 1e-20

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
SskSignatureSetWidth(double spread, double threshold)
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
	double angle_error = 0;
	int width;

	for (int i = samples; i > 0; i--)
	{
		SskSignerRead(signing->signer, SskTileText(tile, (tile->count - 1) * i / samples));
		spread += SskSignerSpread(signing->signer) / samples;
		angle_error += SskSignerAngleError(signing->signer) / samples;
	}
	width = SskSignatureSetWidth(spread,
								 SskLeastBound(signing->threshold, (SskMagnitude){1, angle_error},
											   (SskMagnitude){1, angle_error}));
	while (width > LEAST_WIDTH && (size_t) width * tile->count > signing->most_bytes)
		width /= 2;
	return width;
}

void *
SskSignatureSetMake(const SskTile *tile, const SskSigning *signing, size_t *size)
{
	size_t width = ChooseWidth(tile, signing);
	uint8_t *levels = SskAlloc(*size = (width + ENTRY_BYTES) * tile->count);
	SskMagnitude *magnitudes = (SskMagnitude *) (levels + width * tile->count);
	float *steps = (float *) (magnitudes + tile->count);

	if (tile->count >= MANY_ENTRIES)
		SskSignerExpectMany(signing->signer);
	for (int32_t i = 0; i < tile->count; i++)
	{
		SskCheckInterrupts();
		steps[i] = SskSignerSign(signing->signer, SskTileText(tile, i), signing->bucket_map,
								 (int) width, levels + width * i, &magnitudes[i]);
	}
	return levels;
}

SskSignatureSet *
SskSignatureSetOpen(const void *bytes, size_t size, int32_t count)
{
	SskSignatureSet *set = SSK_NEW_ZERO(SskSignatureSet, 1);
	size_t width = size / count - ENTRY_BYTES;

	set->magnitudes = (const SskMagnitude *) ((const uint8_t *) bytes + width * count);
	set->whole = (SskSignatureArray){.width = (int) width,
									 .count = count,
									 .levels = bytes,
									 .steps = (const float *) (set->magnitudes + count),
									 .stride = 1};
	set->least_norm = INFINITY;
	for (int32_t i = 0; i < count; i++)
	{
		set->greatest.norm = SSK_MAX(set->greatest.norm, set->magnitudes[i].norm);
		set->greatest.angle_error =
			SSK_MAX(set->greatest.angle_error, set->magnitudes[i].angle_error);
		set->least_norm = SSK_MIN(set->least_norm, set->magnitudes[i].norm);
	}
	return set;
}

static void
FreeArray(SskSignatureArray *array)
{
	SskFree(array->memory[0]);
	SskFree(array->memory[1]);
}

void
SskSignatureSetDropSamples(SskSignatureSet *set)
{
	for (int i = 0; set->samples && i < SSK_ARRAY_WIDTHS; i++)
		FreeArray(&set->samples[i]);
	SskFree(set->samples);
	set->samples = NULL;
}

void
SskSignatureSetClose(SskSignatureSet *set)
{
	FreeArray(&set->whole);
	for (int i = 0; i < SSK_KEPT_ARRAYS; i++)
		FreeArray(&set->arrays[i]);
	SskSignatureSetDropSamples(set);
	SskFree(set);
}

static SskSignatureArray
Narrow(const SskSignatureArray *whole, int width, int32_t stride)
{
	int32_t count = (whole->count + stride - 1) / stride;
	void *memory = SskAlloc((width + sizeof(float)) * count + SSK_CACHE_LINE);
	uint8_t *levels = SskAlignUp(memory);
	float *steps = (void *) (levels + (size_t) width * count);
	void *scratch = SskAlloc(sizeof(float) * width + SSK_CACHE_LINE);

	for (size_t i = 0; i < (size_t) count; i++)
		steps[i] = SSK_DISPATCH(SskSignatureNarrow)(whole->levels + i * stride * whole->width,
													whole->steps[i * stride], whole->width,
													levels + i * width, width, SskAlignUp(scratch));
	SskFree(scratch);
	return (SskSignatureArray){.width = width,
							   .count = count,
							   .levels = levels,
							   .steps = steps,
							   .stride = stride,
							   .memory = {memory}};
}

SskSignatureArray *
SskSignatureSetArray(SskSignatureSet *set, int width)
{
	SskSignatureArray *array = set->arrays;

	if (width == set->whole.width)
		return &set->whole;
	for (int i = 1; i < SSK_KEPT_ARRAYS && array->width != width; i++)
		if (set->arrays[i].width == width || set->arrays[i].last_use < array->last_use)
			array = &set->arrays[i];
	if (array->width != width)
	{
		FreeArray(array);
		*array = Narrow(&set->whole, width, 1);
	}
	array->last_use = ++set->uses;
	return array;
}

int
SskSignatureSetPackedWidth(const SskSignatureSet *set, int width)
{
	int narrowest = set->whole.strips ? set->whole.width : INT_MAX;

	for (int i = 0; i < SSK_KEPT_ARRAYS; i++)
		if (set->arrays[i].strips && set->arrays[i].width >= width)
			narrowest = SSK_MIN(narrowest, set->arrays[i].width);
	return narrowest;
}

SskSignatureArray *
SskSignatureSetSample(SskSignatureSet *set, int index)
{
	if (set->samples == NULL)
		set->samples = SSK_NEW_ZERO(SskSignatureArray, SSK_ARRAY_WIDTHS);
	if (set->samples[index].width == 0)
		set->samples[index] = Narrow(&set->whole, SskArrayWidth(index),
									 (set->whole.count + SSK_STRIP - 1) / SSK_STRIP);
	return &set->samples[index];
}

void
SskSignatureArrayPack(const SskSignatureSet *set, SskSignatureArray *array)
{
	size_t padded = ((size_t) array->count + SSK_STRIP - 1) / SSK_STRIP * SSK_STRIP;
	size_t width = array->width;

	if (array->strips)
		return;
	array->memory[1] = SskAllocZero((width + sizeof(float)) * padded + SSK_CACHE_LINE);
	array->strips = SskAlignUp(array->memory[1]);
	array->factors = (void *) (array->strips + width * padded);
	for (size_t i = 0; i < (size_t) array->count; i++)
	{
		uint8_t *column = array->strips + (i - i % SSK_STRIP) * width + i % SSK_STRIP * 4;
		const uint8_t *levels = array->levels + i * width;
		double share = set->magnitudes[i * array->stride].norm / set->greatest.norm;

		for (size_t bucket = 0; bucket < width; bucket += 4)
			memcpy(column + bucket * SSK_STRIP, levels + bucket, 4);
		array->factors[i] = (float) (array->steps[i] * SSK_MAX(share, LEAST_NORM_SHARE));
	}
}
