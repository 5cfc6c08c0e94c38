/* Signatures never rule out a pair that reaches a similarity, at any width and on any path. */
#include "oracle.h"

#include <string.h>

#include "kernel/fit.h"
#include "match/strip.h"

#define TEXTS 70

static const char *const kernels[] = {"auto",
									  "auto(idf=true)",
									  "span",
									  "span(n=1..4, lambda=1)",
									  "span(lambda=1e-170)",
									  "span(idf=true)",
									  "span(n=7, gap=9, lambda=0.3)",
									  "span(n=2..3, normalized=false)",
									  "lp",
									  "lp(n=1..4)",
									  "lp(n=6, theta=23, lambda=0.4)",
									  "lp(n=2, theta=40, lambda=0.9)",
									  "ssk",
									  "ssk(n=1..5, lambda=0.2)",
									  "ssk(n=4, normalized=false)",
									  "ngram(n=2, binary=true)",
									  "word(idf=true)",
									  "word(n=1..2)",
									  "span(sublinear=true)",
									  "distinct(n=1..3)"};

static const char *const short_kernels[] = {
	"auto",	 "span(n=1..4, lambda=0.7)", "lp(n=2..3)",
	"ngram", "span(lambda=1e-60)",		 "span(n=1..2, normalized=false)"};

/* Families of edited texts, from empty to long, with few letters or many. */
static SskTile
RandomTile(SskText texts[TEXTS], bool padded)
{
	static const int32_t lengths[] = {0, 1, 2, 3, 5, 17, 30, 60, 130};
	static const int32_t alphabets[] = {1, 2, 4, 26, 90};
	SskTileWriter writer = {0};
	SskWriter bytes;

	for (int i = 0; i < TEXTS; i++)
	{
		texts[i] = i % 3 > 0 && texts[i - 1].length > 0
					   ? RandomEdit(texts[i - 1], RandomBetween(0, 3))
					   : RandomText(RANDOM_CHOICE(lengths), '!', RANDOM_CHOICE(alphabets));
	}
	for (int i = 0; i < TEXTS; i++)
	{
		texts[i] = padded ? CasePadded(texts[i]) : texts[i];
		SskTileAddEntry(&writer, 0, texts[i]);
		SskTileAddRow(&writer, i);
	}
	bytes = SskTileFinish(&writer);
	return SskTileOpen(bytes.bytes, bytes.size, TEXTS);
}

static int32_t
PlainProduct(const SskSignatureArray *array, int i, int j)
{
	int32_t sum = 0;

	for (int bucket = 0; bucket < array->width; bucket++)
		sum += array->levels[i * array->width + bucket] * array->levels[j * array->width + bucket];
	return sum;
}

static void
CheckBounds(const SskSignatureSet *set, const SskSignatureArray *array,
			double similarities[TEXTS][TEXTS])
{
	for (int i = 0; i < TEXTS; i++)
		for (int j = 0; j <= i; j++)
		{
			double bound = (double) array->steps[i] * array->steps[j] * PlainProduct(array, i, j);

			if (similarities[i][j] > 0)
				TapExpect(bound >= SskLeastBound(similarities[i][j], set->magnitudes[i],
												 set->magnitudes[j]),
						  "width %d: %.17g rules out %.17g", array->width, bound,
						  similarities[i][j]);
		}
}

/* Each row's limit is its own bound with one column, so that ties are tested too. */
static void
CheckScan(const SskSignatureSet *set, SskSignatureArray *array)
{
	SskScanRow rows[TEXTS];
	SskHit hits[TEXTS];
	int32_t count = RandomBetween(1, TEXTS);
	int32_t hit_count;
	int32_t hit = 0;

	SskSignatureArrayPack(set, array);
	for (int i = 0; i < count; i++)
	{
		int j = RandomBetween(0, TEXTS - 1);

		rows[i] = (SskScanRow){i, (float) PlainProduct(array, i, j) * array->factors[j]};
	}
	hit_count = SSK_DISPATCH(SskScanStrip)(array, rows, count, array, 0, hits);
	for (int i = 0; i < count; i++)
	{
		uint64_t needed = 0;
		uint64_t allowed = 0;
		uint64_t got = hit < hit_count && hits[hit].entry == i ? hits[hit++].columns : 0;

		for (int j = 0; j < SSK_STRIP; j++)
		{
			int32_t product = PlainProduct(array, i, j);
			int32_t rounded = product + array->width / 2;

			needed |= (uint64_t) ((float) product * array->factors[j] >= rows[i].limit) << j;
			allowed |= (uint64_t) ((float) rounded * array->factors[j] >= rows[i].limit) << j;
		}
		TapExpect((needed & ~got) == 0 && (got & ~allowed) == 0, "width %d: the scan of row %d",
				  array->width, i);
	}
}

static uint16_t *
LearnBucketMap(SskSigner *signer, const SskText texts[TEXTS])
{
	SskBucketSample sample = {0};

	for (int i = 0; i < TEXTS; i += 2)
	{
		SskSignerRead(signer, texts[i]);
		SskSignerSample(signer, &sample);
	}
	return SskBucketMapLearn(&sample, 256);
}

static void
CheckKernel(const char *source, SskView view, bool many)
{
	SskText texts[TEXTS] = {0};
	SskKernel parsed = SskKernelParse(source, NULL);
	SskTile tile = RandomTile(texts, parsed.clean & SSK_CLEAN_PADDED);
	SskKernel kernel = SskKernelFit(&parsed, texts, TEXTS);
	SskPrepared *a = SskPreparedCreate(&kernel);
	SskPrepared *b = SskPreparedCreate(&kernel);
	SskSigning signing = {SskSignerCreate(&kernel, view), NULL, 0.5, (size_t) 512 * TEXTS};
	static double similarities[TEXTS][TEXTS];

	if (many)
		SskSignerExpectMany(signing.signer);
	for (int i = 0; i < TEXTS; i++)
		for (int j = 0; j <= i; j++)
		{
			SskPrepare(a, texts[i]);
			SskPrepare(b, texts[j]);
			similarities[i][j] = SskSimilarity(a, b);
			if (view == SSK_VIEW_LONG)
			{
				double longness = fmax(SskPreparedLongness(a), SskPreparedLongness(b));

				similarities[i][j] =
					longness > 0 ? SskLeastLongValue(similarities[i][j], longness) : 0;
			}
		}
	FOR_EACH_PATH()
	{
		size_t size;
		void *bytes = SskSignatureSetMake(&tile, &signing, &size);
		SskSignatureSet *set = SskSignatureSetOpen(bytes, size, TEXTS);

		CheckBounds(set, &set->whole, similarities);
		for (int index = SskActivePath; SskArrayWidth(index) <= set->whole.width; index += 3)
		{
			CheckBounds(set, SskSignatureSetArray(set, SskArrayWidth(index)), similarities);
			CheckScan(set, SskSignatureSetArray(set, SskArrayWidth(index)));
		}
		SskSignatureSetClose(set);
		signing.bucket_map = LearnBucketMap(signing.signer, texts);
	}
	TapVerdict("%s: bounds hold, and scans find them%s", source, many ? ", from occurrences" : "");
}

/* The mean bound of unrelated phrases from a small vocabulary, at the narrowest learnt width. */
static double
MeanBound(SskSigner *signer, const uint16_t *bucket_map, const SskText *phrases, int count)
{
	uint8_t levels[2][SSK_BASE_BUCKETS];
	float steps[2];
	SskMagnitude magnitude;
	double sum = 0;

	for (int i = 0; i < count; i++)
	{
		steps[i % 2] = SskSignerSign(signer, phrases[i], bucket_map, SSK_BASE_BUCKETS,
									 levels[i % 2], &magnitude);
		if (i > 0)
			sum += (double) steps[0] * steps[1] *
				   SSK_DISPATCH(SskSignatureProduct)(levels[0], levels[1], SSK_BASE_BUCKETS);
	}
	return sum / (count - 1);
}

static void
CheckBucketMap(void)
{
	enum
	{
		WORDS = 200,
		WORD_LENGTH = 8,
		PHRASE_LENGTH = 5 * WORD_LENGTH,
		PHRASES = 600
	};
	SskKernel kernel = SskKernelDefault(SSK_KIND_SPAN);
	SskSigner *signer = SskSignerCreate(&kernel, SSK_VIEW_MAIN);
	SskText words = RandomText(WORDS * WORD_LENGTH, 'a', 26);
	SskText phrases[PHRASES];
	SskBucketSample sample = {0};
	double hashed;
	double learnt;

	for (int i = 0; i < PHRASES; i++)
	{
		SskChar *chars = SSK_NEW(SskChar, PHRASE_LENGTH);

		for (int at = 0; at < PHRASE_LENGTH; at += WORD_LENGTH)
			memcpy(chars + at, words.chars + RandomBetween(0, WORDS - 1) * WORD_LENGTH,
				   sizeof(SskChar) * WORD_LENGTH);
		phrases[i] = (SskText){chars, PHRASE_LENGTH};
	}
	for (int i = 100; i < PHRASES; i++)
	{
		SskSignerRead(signer, phrases[i]);
		SskSignerSample(signer, &sample);
	}
	hashed = MeanBound(signer, NULL, phrases, 100);
	learnt = MeanBound(signer, SskBucketMapLearn(&sample, SSK_BASE_BUCKETS), phrases, 100);
	TapOk(learnt < hashed - 0.1,
		  "on rows that it has not seen, a bucket map's bound is %.2f, not %.2f", learnt, hashed);
}

int
main(void)
{
	RandomSeed(3);
	for (int i = 0; i < SSK_LENGTH_OF(kernels); i++)
		CheckKernel(kernels[i], SSK_VIEW_MAIN, false);
	CheckKernel("auto", SSK_VIEW_LONG, false);
	for (int i = 0; i < SSK_LENGTH_OF(short_kernels); i++)
		CheckKernel(short_kernels[i], SSK_VIEW_MAIN, true);
	CheckBucketMap();
	return TapDone();
}
