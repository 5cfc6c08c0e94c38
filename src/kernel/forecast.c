#include "kernel/forecast.h"

#include <math.h>

#include "kernel/fit.h"
#include "kernel/vector.h"

#define LEAST_STRIDE 32
#define SAMPLE_TEXTS 128

/* For a feature: its key with its hash slots; its count and weight under idf; in the sample. */
#define KEY_BYTES 28
#define IDF_BYTES 28
#define SAMPLING_BYTES 100

/* For each feature of the one text that is being read. */
#define EXTRACTION_BYTES 160
#define FIXED_BYTES 4e6

/* A vocabulary grows ever more slowly, so keeping to the sample's rate overstates it. */
SskForecast
SskForecastVectors(const SskKernel *kernel, const SskText *texts, int32_t count, double scale,
				   double most_features)
{
	int32_t stride = SSK_MAX(LEAST_STRIDE, count / SAMPLE_TEXTS);
	SskPrepared *prepared = SskPreparedCreate(kernel);
	SskVocabulary halves[2] = {{0}}; /* the features of every other text sampled, and of all */
	SskVector vector = {0};
	SskForecast all = {0};
	double most_entries = 0;
	double feature_bytes = KEY_BYTES;
	double entries[2] = {1, 1};
	double sampled_bound = 1;
	double power = 1;

	for (int32_t text = 0; text < count && SskKernelHasVectors(kernel); text++)
	{
		double bound = fmin(SskVectorBound(kernel, texts[text]), most_features);

		SskCheckInterrupts();
		all.entries += bound;
		most_entries = fmax(most_entries, bound);
		if (text % stride != stride / 2 || bound == most_features ||
			(halves[1].count + bound) * SAMPLING_BYTES > (double) SskMemoryAvailable())
			continue;
		SskPrepare(prepared, texts[text]);
		for (int half = text / stride % 2; half < 2; half++)
		{
			SskVectorizeAdding(prepared, SSK_LEFT, &halves[half], &vector);
			entries[half] += vector.count;
		}
		sampled_bound += bound;
	}

	/* Features repeat within a text, so only a share of the bound is needed. */
	all.entries *= scale * entries[1] / sampled_bound;
	if (entries[1] > entries[0])
		power = log((halves[1].count + 1.0) / (halves[0].count + 1)) / log(entries[1] / entries[0]);
	all.features = (halves[1].count + 1) * pow(all.entries / entries[1], fmin(power, 1));
	all.features = fmin(SSK_FORECAST_MARGIN * all.features, most_features);
	if (halves[1].spellings != NULL || halves[1].count == 0)
		feature_bytes += 1.5 * sizeof(SskText) + sizeof(SskChar) * (kernel->n_max + 8.0);
	all.vocabulary_bytes = all.features * feature_bytes;
	all.working_bytes = FIXED_BYTES + most_entries * EXTRACTION_BYTES;
	if (SskKernelNeedsFitting(kernel))
		all.idf_bytes = all.vocabulary_bytes + all.features * IDF_BYTES;

	SskVectorFree(&vector);
	SskVocabularyFree(&halves[0]);
	SskVocabularyFree(&halves[1]);
	SskPreparedFree(prepared);
	return all;
}
