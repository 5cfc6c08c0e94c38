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
#define SLACK_MARGIN 1e-4

/* Raising a reach is always safe, and keeps the product of two from underflowing. */
#define LEAST_REACH 1e-140

typedef struct FilterPart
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
} FilterPart;

struct SskFilter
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
	FilterPart parts[];
};

bool
SskKernelHasFilter(const SskKernel *kernel)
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

SskFilter *
SskFilterCreate(const SskKernel *kernel, SskView view)
{
	int count = kernel->kind == SSK_KIND_AUTO ? 1 : SskKernelPartCount(kernel);
	SskFilter *filter = SskAllocZero(sizeof(SskFilter) + sizeof(FilterPart) * count);

	filter->prepared = SskPreparedCreate(kernel);
	filter->decays = kernel->kind == SSK_KIND_SSK || kernel->kind == SSK_KIND_LP ||
					 kernel->kind == SSK_KIND_SPAN;
	filter->part_count = count;
	for (int i = 0; i < count; i++)
	{
		FilterPart *own = &filter->parts[i];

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
	return filter;
}

void
SskFilterFree(SskFilter *filter)
{
	for (int i = 0; i < filter->part_count; i++)
	{
		SskFeaturesFree(&filter->parts[i].features);
		if (filter->parts[i].vector)
			SskPreparedFree(filter->parts[i].vector);
	}
	SskPreparedFree(filter->prepared);
	SskFree(filter->masses);
	SskFree(filter->occurrences);
	SskFree(filter);
}

static bool
CanList(const SskFilter *filter, const SskPart *part, SskText text)
{
	double features;

	if (!SskPartHasFeatures(part))
		return false;
	if (part->form == SSK_FORM_GAPPED && text.length * part->patterns <= SSK_MAX_PATTERNS)
		return true;
	features = SskFeatureBound(part, text);
	if (part->form == SSK_FORM_FULL && features > (double) FEATURES_PER_CHARACTER * text.length)
		return false;
	return features * BYTES_PER_FEATURE * filter->part_count <= (double) SskMemoryAvailable();
}

static void
ReadPart(SskFilter *filter, FilterPart *own, SskText text, bool must_list)
{
	own->square = 0;
	own->listed = must_list || !SskFewOccurrences(&own->part, text.length);
	if (!own->listed)
		own->self = SskPreparedSelf(filter->prepared, own->index).fraction;
	else if (CanList(filter, &own->part, text))
	{
		SskFeaturesExtract(&own->features, &own->part, text);
		own->self = own->features.self;
	}
	else if (own->has_head && CanList(filter, &own->head, text))
	{
		SskFeaturesExtract(&own->features, &own->head, text);
		own->square = own->self = SskPreparedSelf(filter->prepared, own->index).fraction;
		if (own->vector)
		{
			SskPrepare(own->vector, text);
			own->square = SskPreparedSelf(own->vector, 0).fraction;
		}
	}
	else
		filter->opaque = true;
}

static void
Read(SskFilter *filter, SskText text, bool must_list)
{
	const SskKernel *kernel = &filter->prepared->kernel;
	double decay = filter->decays ? kernel->lambda : 1;
	double weight = 1;
	double total = 0;

	SskPrepare(filter->prepared, text);
	filter->opaque = false;
	for (int i = 0; i < filter->part_count; i++)
	{
		FilterPart *own = &filter->parts[i];

		ReadPart(filter, own, text, must_list);
		if (filter->opaque)
			return;
		own->factor = own->self == 0 ? 0 : kernel->normalized ? 1 / sqrt(own->self) : weight;
		total += own->factor * own->factor * own->self;
		weight *= decay;
	}
	for (int i = 0; i < filter->part_count && total > 0; i++)
		filter->parts[i].factor /= sqrt(total);
	filter->unit = kernel->normalized ? 1 : sqrt(total) * pow(decay, filter->parts[0].part.n);
}

void
SskFilterRead(SskFilter *filter, SskText text)
{
	Read(filter, text, true);
}

double
SskFilterSpread(const SskFilter *filter)
{
	double sum = 0;
	double squares = 0;

	for (int i = 0; i < filter->part_count && !filter->opaque; i++)
	{
		const FilterPart *own = &filter->parts[i];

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
SskFilterSlack(const SskFilter *filter)
{
	double listed = 0;
	double whole = 0;
	bool truncated = false;

	if (filter->opaque)
		return M_PI_2;
	for (int i = 0; i < filter->part_count; i++)
	{
		const FilterPart *own = &filter->parts[i];
		double square = own->factor * own->factor;

		listed += square * (own->square > 0 ? own->features.self : own->self);
		whole += square * (own->square > 0 ? own->square : own->self);
		truncated |= own->square > 0;
	}
	return truncated ? acos(sqrt(SSK_MIN(listed / whole, 1))) + SLACK_MARGIN : 0;
}

void
SskFilterSample(const SskFilter *filter, SskDealSample *sample)
{
	for (int i = 0; i < filter->part_count && !filter->opaque; i++)
		SskDealSampleAdd(sample, &filter->parts[i].features, filter->parts[i].factor);
	SskDealSampleEndRow(sample);
}

void
SskFilterExpectMany(SskFilter *filter)
{
	if (filter->occurrences == NULL)
		filter->occurrences = SSK_NEW_ZERO(SskOccurrences, 1);
}

float
SskFilterSign(SskFilter *filter, SskText text, const uint16_t *deal, int width, uint8_t *levels,
			  SskExtent *extent)
{
	double listed = 0;
	double whole = 0;

	Read(filter, text, filter->occurrences == NULL);
	if (width > filter->mass_capacity)
	{
		SSK_RESIZE(filter->masses, width);
		filter->mass_capacity = width;
	}
	memset(filter->masses, 0, sizeof(double) * width);
	for (int i = 0; i < filter->part_count && !filter->opaque; i++)
	{
		const FilterPart *own = &filter->parts[i];
		double mass =
			own->listed
				? SskSignatureAdd(filter->masses, width, &own->features, own->factor, deal)
				: SSK_DISPATCH(SskSignatureAddOccurrences)(filter->masses, width, &own->part, text,
														   own->factor, deal, filter->occurrences);

		listed += mass;
		whole += SSK_MAX(mass, own->factor * own->factor * own->square);
	}
	if (listed == 0)
	{
		SskSignatureAddWhole(filter->masses, width, text);
		listed = whole = 1;
	}

	extent->reach = filter->opaque ? 1 : SSK_MAX(filter->unit * sqrt(whole), LEAST_REACH);
	extent->slack = SskFilterSlack(filter);
	return SSK_DISPATCH(SskSignatureRound)(filter->masses, width, levels) / (float) sqrt(listed);
}
