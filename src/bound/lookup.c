#include "bound/lookup.h"

#include <math.h>

#include "features/damping.h"
#include "features/idf.h"

/* What each of the text's occurrences is multiplied by: its own idf is the query's. */
static double
Weight(const SskFeatures *features, int32_t id, const SskIdf *idf, SskText feature)
{
	return features->weights[id] * (idf != NULL ? SskIdfWeight(idf, feature) : 1);
}

SSK_INLINE void
Raise(uint8_t *cell, double weight)
{
	int level = (int) weight;

	level += level < weight;
	*cell = SSK_MAX(*cell, SSK_MIN(level, UINT8_MAX));
}

/* A repeat adds no more than the first one after a weight of 1. */
static void
AddPair(SskLookup *lookup, const size_t digits[2], double weight)
{
	static const uint8_t repeats[2] = {SSK_NEAR_REPEAT, SSK_SKIPPING_REPEAT};
	const double *damped = SskDampingTable(4);
	const double shares[2] = {damped[4] - 1, (damped[3] - 1) * 2};

	for (int skips = 0; skips < 2; skips++)
		for (size_t byte = digits[1]; byte < 256; byte += SSK_LOOKUP_RADIX)
			Raise(&lookup->rows[digits[0]].pairs[skips][byte],
				  (byte ^ SSK_NO_REPEAT) & repeats[skips] ? weight * shares[skips] : weight);
}

static void
FillPart(SskLookup *lookup, SskPrepared *query, int part)
{
	const SskFeatures *features = SskPreparedFeatures(query, part);
	SskChar room[SSK_MAX_PACKED_LENGTH];
	double top = 1;
	double factor;

	for (int32_t id = 0; id < features->vocabulary.count; id++)
		top = fmax(top, Weight(features, id, query->kernel.weights,
							   SskVocabularySpell(&features->vocabulary, id, room)));

	/* With a power of two, the usual weights lose nothing. */
	factor = exp2(floor(log2(UINT8_MAX / top)));
	for (int32_t id = 0; id < features->vocabulary.count; id++)
	{
		SskText feature = SskVocabularySpell(&features->vocabulary, id, room);
		double weight = factor * Weight(features, id, query->kernel.weights, feature);
		size_t digits[3] = {0};

		for (int k = 0; k < feature.length; k++)
			digits[k] = SskAutoByte(feature.chars[k]) % SSK_LOOKUP_RADIX;
		if (feature.length == 2)
			AddPair(lookup, digits, weight);
		else
			Raise(&lookup->rows[digits[0]].triples[digits[1]][digits[2]], weight);
		if (feature.chars[0] == ' ')
			Raise(&lookup->top_after_space[part], weight);
	}
	lookup->units[part] = (float) (SskPreparedScale(query, part) / factor / 2);
}

void
SskLookupFill(SskLookup *lookup, SskPrepared *query)
{
	memset(lookup, 0, sizeof(*lookup));
	for (int part = 0; part < SSK_MAIN_PARTS; part++)
		FillPart(lookup, query, part);
}
