#include "bound/signature.h"

double
SskSignatureAdd(double *masses, int width, const SskFeatures *features, double factor,
				const uint16_t *bucket_map)
{
	const SskKey *keys = features->vocabulary.keys;
	double total = 0;

	for (int32_t id = 0; id < features->vocabulary.count; id++)
	{
		uint32_t hash = SskHashOf(keys[id]);
		double weight = factor * SskFeatureWeight(features, id);
		double mass = weight * weight + SSK_LEAST_MASS;

		masses[(bucket_map ? bucket_map[hash] : hash) & (width - 1)] += mass;
		total += mass;
	}
	return total;
}

void
SskSignatureAddByStem(double *masses, int width, const SskFeatures *features, double factor)
{
	for (int32_t id = 0; id < features->vocabulary.count; id++)
	{
		SskChar room[SSK_MAX_PACKED_LENGTH];
		SskText stem = SskVocabularySpell(&features->vocabulary, id, room);
		double weight = features->weights[id] * factor;

		stem.length--;
		masses[SskHashOf(SskKeyOf(stem)) & (width - 1)] += weight * weight + SSK_LEAST_MASS;
		if ((id & 0xFFFF) == 0xFFFF)
			SskCheckInterrupts();
	}
}

void
SskSignatureAddWhole(double *masses, int width, SskText text)
{
	/* Spread over several buckets, so that unequal texts rarely look alike. */
	uint64_t hash = SskKeyMix(SskTextHash(text));

	for (int shift = 0; shift < 64; shift += 16)
		masses[(hash >> shift) & (width - 1)] += 0.25;
}
