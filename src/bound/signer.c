#include "bound/signer.h"

#include "bound/short_text.h"
#include "features/occurrences.h"
#include "kernel/normalize.h"
#include "kernel/similarity.h"

/* The features that stand in for all have at most this many patterns, none lighter than this. */
#define HEAD_PATTERNS 256
#define HEAD_WEIGHT 1e-3

/* ssk's own features are listed while they are no more than this a character. */
#define FEATURES_PER_CHARACTER 400
#define BYTES_PER_FEATURE 48

/* Near 0, an angle moves by the square root of its cosine's rounding. */
#define ANGLE_MARGIN 1e-4

/* Raising a norm is always safe, and keeps the product of two from underflowing. */
#define LEAST_NORM 1e-140

typedef struct SignerPart
{
	SskPart part;
	SskPart head;		 /* span with a short gap: never above the part's vector */
	SskPrepared *vector; /* for lp without features: span with the same gap */
	bool has_head;

	/* Of the text. */
	bool listed; /* if not, it is signed from its occurrences */
	SskFeatures features;
	double self;
	double square; /* of the vector's length, if only the head is listed; else 0 */
	double factor;
} SignerPart;

struct SskSigner
{
	SskPrepared *prepared;
	double *masses;
	int mass_capacity;
	SskOccurrences *occurrences; /* or NULL */

	/* Of the text. */
	double unit; /* what the parts' factors leave out */
	bool opaque; /* it has no signature */

	int part_count;
	SignerPart parts[];
};

bool
SskKernelHasSignatures(const SskKernel *kernel)
{
	SskPart longest = SskKernelLongestPart(kernel);

	/* Features of equal weight have no head. */
	return !longest.binary || SskPartHasFeatures(&longest);
}

static SskPart
HeadOf(const SskPart *part)
{
	int32_t widest = part->any_gap ? HEAD_PATTERNS : SSK_MIN(part->gap, HEAD_PATTERNS);
	int32_t gap = 0;
	SskKernel span;

	while (gap < widest && pow(part->lambda, gap + 1) >= HEAD_WEIGHT &&
		   SskPatternCount(part->n, gap + 1) <= HEAD_PATTERNS)
		gap++;
	span = SskSpanKernel(part->n, part->lambda, gap);
	return SskKernelPart(&span, 0);
}

SskSigner *
SskSignerCreate(const SskKernel *kernel, SskView which)
{
	SskKernel view = SskKernelView(kernel, which);
	int count = SskKernelPartCount(&view);
	SskSigner *signer = SskAllocZero(sizeof(SskSigner) + sizeof(SignerPart) * count);

	signer->prepared = SskPreparedCreate(&view);
	signer->part_count = count;
	for (int i = 0; i < count; i++)
	{
		SignerPart *own = &signer->parts[i];

		own->part = SskKernelPart(&view, i);
		own->has_head = SskPartHasLongTail(&own->part) || !SskPartHasFeatures(&own->part);
		if (own->has_head)
			own->head = HeadOf(&own->part);
		if (own->has_head && own->part.shared_gap)
		{
			SskKernel span = SskSpanKernel(own->part.n, own->part.lambda, own->part.gap);

			own->vector = SskPreparedCreate(&span);
		}
	}
	return signer;
}

void
SskSignerFree(SskSigner *signer)
{
	for (int i = 0; i < signer->part_count; i++)
	{
		SskFeaturesFree(&signer->parts[i].features);
		if (signer->parts[i].vector)
			SskPreparedFree(signer->parts[i].vector);
	}
	SskPreparedFree(signer->prepared);
	SskFree(signer->masses);
	SskFree(signer->occurrences);
	SskFree(signer);
}

static bool
CanList(const SskSigner *signer, const SskPart *part, SskText text)
{
	double features;

	if (!SskPartHasFeatures(part))
		return false;
	if (SskPartHasPatterns(part) && text.length * part->patterns <= SSK_MAX_PATTERNS)
		return true;
	features = SskFeatureBound(part, text);
	if (SskPartHasLongTail(part) && features > (double) FEATURES_PER_CHARACTER * text.length)
		return false;
	return features * BYTES_PER_FEATURE * signer->part_count <= (double) SskMemoryAvailable();
}

static void
ReadPart(SskSigner *signer, int index, SskText text, bool must_list)
{
	SignerPart *own = &signer->parts[index];

	own->square = 0;
	own->listed = must_list || !SskFewOccurrences(&own->part, text.length);
	if (!own->listed)
		own->self = SskPreparedSelf(signer->prepared, index).fraction;
	else if (CanList(signer, &own->part, text))
	{
		SskFeaturesExtract(&own->features, &own->part, text);
		own->self = own->features.self;
	}
	else if (own->has_head && CanList(signer, &own->head, text))
	{
		SskFeaturesExtract(&own->features, &own->head, text);
		own->square = own->self = SskPreparedSelf(signer->prepared, index).fraction;
		if (own->vector)
		{
			SskPrepare(own->vector, text);
			own->square = SskPreparedSelf(own->vector, 0).fraction;
		}
	}
	else
		signer->opaque = true;
}

static void
Read(SskSigner *signer, SskText text, bool must_list)
{
	const SskKernel *kernel = &signer->prepared->kernel;
	double decay = signer->parts[0].part.lambda;
	double weight = 1;
	double total = 0;

	SskPrepare(signer->prepared, text);
	signer->opaque = false;
	for (int i = 0; i < signer->part_count; i++)
	{
		SignerPart *own = &signer->parts[i];

		ReadPart(signer, i, text, must_list);
		if (signer->opaque)
			return;
		own->factor = own->self == 0 ? 0 : weight; /* lambda^n itself could underflow */
		if (kernel->normalized)
			own->factor = SskPartScale(kernel, &own->part, (SskBigFloat){own->self, 0}, 1);
		total += own->factor * own->factor * own->self;
		weight *= decay;
	}
	for (int i = 0; i < signer->part_count && total > 0; i++)
		signer->parts[i].factor /= sqrt(total);
	signer->unit = kernel->normalized ? 1 : sqrt(total) * pow(decay, signer->parts[0].part.n);
}

bool
SskSignerRead(SskSigner *signer, SskText text)
{
	Read(signer, text, true);
	return !signer->opaque;
}

double
SskSignerFeatureCount(const SskSigner *signer)
{
	double count = 0;

	for (int i = 0; i < signer->part_count; i++)
		count += signer->parts[i].features.vocabulary.count;
	return count;
}

double
SskSignerScale(const SskSigner *signer, int part)
{
	return signer->parts[part].factor;
}

static void
ClearMasses(SskSigner *signer, int width)
{
	if (width > signer->mass_capacity)
	{
		SSK_RESIZE(signer->masses, width);
		signer->mass_capacity = width;
	}
	memset(signer->masses, 0, sizeof(double) * width);
}

double *
SskSignerStoredMasses(SskSigner *signer, const uint16_t *bucket_map, int width)
{
	SSK_ASSERT(!signer->opaque);
	ClearMasses(signer, width);
	for (int i = 0; i < signer->part_count; i++)
	{
		const SignerPart *own = &signer->parts[i];

		if (bucket_map == NULL && own->part.gap > 0 && own->part.n >= 3)
			SskSignatureAddByStem(signer->masses, width, &own->features, own->factor);
		else
			SskSignatureAdd(signer->masses, width, &own->features, own->factor, bucket_map);
	}
	return signer->masses;
}

double
SskSignerSpread(const SskSigner *signer)
{
	double sum = 0;
	double squares = 0;

	for (int i = 0; i < signer->part_count && !signer->opaque; i++)
	{
		const SignerPart *own = &signer->parts[i];

		for (int32_t id = 0; id < own->features.vocabulary.count; id++)
		{
			double weight = own->factor * SskFeatureWeight(&own->features, id);

			sum += weight;
			squares += weight * weight;
		}
	}
	return squares > 0 ? sum * sum / squares : 0;
}

/* No weight is negative, so the head's product with the whole vector is at least its own square. */
double
SskSignerAngleError(const SskSigner *signer)
{
	double listed = 0;
	double whole = 0;
	bool truncated = false;

	if (signer->opaque)
		return M_PI_2;
	for (int i = 0; i < signer->part_count; i++)
	{
		const SignerPart *own = &signer->parts[i];
		double square = own->factor * own->factor;

		listed += square * (own->square > 0 ? own->features.self : own->self);
		whole += square * (own->square > 0 ? own->square : own->self);
		truncated |= own->square > 0;
	}
	return truncated ? acos(sqrt(SSK_MIN(listed / whole, 1))) + ANGLE_MARGIN : 0;
}

void
SskSignerSample(const SskSigner *signer, SskBucketSample *sample)
{
	for (int i = 0; i < signer->part_count && !signer->opaque; i++)
		SskBucketSampleAdd(sample, &signer->parts[i].features, signer->parts[i].factor);
	SskBucketSampleEndRow(sample);
}

void
SskSignerExpectMany(SskSigner *signer)
{
	if (signer->occurrences == NULL)
		signer->occurrences = SSK_NEW_ZERO(SskOccurrences, 1);
}

float
SskSignerSign(SskSigner *signer, SskText text, const uint16_t *bucket_map, int width,
			  uint8_t *levels, SskMagnitude *magnitude)
{
	double listed = 0;
	double whole = 0;

	Read(signer, text, signer->occurrences == NULL);
	ClearMasses(signer, width);
	for (int i = 0; i < signer->part_count && !signer->opaque; i++)
	{
		const SignerPart *own = &signer->parts[i];
		double mass =
			own->listed
				? SskSignatureAdd(signer->masses, width, &own->features, own->factor, bucket_map)
				: SSK_DISPATCH(SskSignatureAddOccurrences)(signer->masses, width, &own->part, text,
														   own->factor, bucket_map,
														   signer->occurrences);

		listed += mass;
		whole += SSK_MAX(mass, own->factor * own->factor * own->square);
	}
	if (listed == 0)
	{
		SskSignatureAddWhole(signer->masses, width, text);
		listed = whole = 1;
	}

	magnitude->norm = signer->opaque ? 1 : SSK_MAX(signer->unit * sqrt(whole), LEAST_NORM);
	magnitude->angle_error = SskSignerAngleError(signer);
	return SSK_DISPATCH(SskSignatureRound)(signer->masses, width, levels) / (float) sqrt(listed);
}
