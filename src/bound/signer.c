#include "bound/signer.h"

#include <string.h>

#include "kernel/similarity.h"
#include "bound/short_text.h"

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
	int index; /* in the kernel */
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
	bool decays; /* lambda^n is factored out */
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
	SskPart longest = SskKernelPart(kernel, SskKernelPartCount(kernel) - 1);

	return longest.form != SSK_FORM_DISTINCT || SskPartHasFeatures(&longest);
}

static SskKernel
SpanLike(const SskPart *part, int32_t gap)
{
	SskKernel span = SskKernelDefault(SSK_KIND_SPAN);

	span.n_min = span.n_max = part->n;
	span.lambda = part->lambda;
	span.gap = gap;
	return span;
}

static SskPart
HeadOf(const SskPart *part)
{
	int32_t widest = part->form == SSK_FORM_GAPPED ? part->gap : HEAD_PATTERNS;
	SskKernel span = SpanLike(part, 0);

	while (span.gap < SSK_MIN(widest, HEAD_PATTERNS) &&
		   pow(part->lambda, span.gap + 1) >= HEAD_WEIGHT)
	{
		SskKernel wider = SpanLike(part, span.gap + 1);

		if (SskKernelPart(&wider, 0).patterns > HEAD_PATTERNS)
			break;
		span = wider;
	}
	return SskKernelPart(&span, 0);
}

SskSigner *
SskSignerCreate(const SskKernel *kernel, SskView view)
{
	int count = kernel->kind == SSK_KIND_AUTO ? 1 : SskKernelPartCount(kernel);
	SskSigner *signer = SskAllocZero(sizeof(SskSigner) + sizeof(SignerPart) * count);

	signer->prepared = SskPreparedCreate(kernel);
	signer->decays = kernel->kind == SSK_KIND_SSK || kernel->kind == SSK_KIND_LP ||
					 kernel->kind == SSK_KIND_SPAN;
	signer->part_count = count;
	for (int i = 0; i < count; i++)
	{
		SignerPart *own = &signer->parts[i];

		own->index = view == SSK_VIEW_LONG ? SSK_AUTO_NGRAM : i;
		own->part = SskKernelPart(kernel, own->index);
		own->has_head = own->part.form == SSK_FORM_FULL ||
						(own->part.form == SSK_FORM_GAPPED && !SskPartHasFeatures(&own->part));
		if (own->has_head)
			own->head = HeadOf(&own->part);
		if (own->has_head && own->part.shared_gap)
		{
			SskKernel span = SpanLike(&own->part, own->part.gap);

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
	if (part->form == SSK_FORM_GAPPED && text.length * part->patterns <= SSK_MAX_PATTERNS)
		return true;
	features = SskFeatureBound(part, text);
	if (part->form == SSK_FORM_FULL && features > (double) FEATURES_PER_CHARACTER * text.length)
		return false;
	return features * BYTES_PER_FEATURE * signer->part_count <= (double) SskMemoryAvailable();
}

static void
ReadPart(SskSigner *signer, SignerPart *own, SskText text, bool must_list)
{
	own->square = 0;
	own->listed = must_list || !SskFewOccurrences(&own->part, text.length);
	if (!own->listed)
		own->self = SskPreparedSelf(signer->prepared, own->index).fraction;
	else if (CanList(signer, &own->part, text))
	{
		SskFeaturesExtract(&own->features, &own->part, text);
		own->self = own->features.self;
	}
	else if (own->has_head && CanList(signer, &own->head, text))
	{
		SskFeaturesExtract(&own->features, &own->head, text);
		own->square = own->self = SskPreparedSelf(signer->prepared, own->index).fraction;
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
	double decay = signer->decays ? kernel->lambda : 1;
	double weight = 1;
	double total = 0;

	SskPrepare(signer->prepared, text);
	signer->opaque = false;
	for (int i = 0; i < signer->part_count; i++)
	{
		SignerPart *own = &signer->parts[i];

		ReadPart(signer, own, text, must_list);
		if (signer->opaque)
			return;
		own->factor = own->self == 0 ? 0 : kernel->normalized ? 1 / sqrt(own->self) : weight;
		total += own->factor * own->factor * own->self;
		weight *= decay;
	}
	for (int i = 0; i < signer->part_count && total > 0; i++)
		signer->parts[i].factor /= sqrt(total);
	signer->unit = kernel->normalized ? 1 : sqrt(total) * pow(decay, signer->parts[0].part.n);
}

void
SskSignerRead(SskSigner *signer, SskText text)
{
	Read(signer, text, true);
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
			double weight = own->factor * SskBoundingWeight(&own->features, id);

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
	if (width > signer->mass_capacity)
	{
		SSK_RESIZE(signer->masses, width);
		signer->mass_capacity = width;
	}
	memset(signer->masses, 0, sizeof(double) * width);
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
