/* Explicit features, vectors, tallies and stored idf weights against the oracle. */
#include <math.h>
#include <string.h>

#include "kernel/explain.h"
#include "kernel/fit.h"
#include "kernel/vector.h"
#include "oracle.h"

#define TEXTS 3
#define CASES 200
#define BUDGET 6e5

typedef struct Case
{
	Oracle oracle;
	SskKernel kernel; /* fitted */
	SskText *texts;
	SskPrepared *prepared[TEXTS];
} Case;

typedef void (*Check)(Case *c, int s, int t);

static const char *
Describe(const Case *c, int s, int t)
{
	return CaseDescribe(&c->kernel, c->texts[s], c->texts[t]);
}

static long double
Expected(Case *c, int s, int t)
{
	return OracleValue(&c->oracle, &c->oracle.rows[s], &c->oracle.rows[t]);
}

/* The weight of the subsequence of list->terms[*next] in each slot; moves on to the next one. */
static void
ExpectedWeights(Case *c, const SskPart *part, const OracleTerms *list, int32_t *next,
				long double *weights)
{
	SskText spelling = list->terms[*next].spelling;
	long double idf = OracleIdf(&c->oracle, part->n, spelling);

	for (; *next < list->count && OracleCompare(list->terms[*next].spelling, spelling) == 0;
		 ++*next)
	{
		const OracleTerm *term = &list->terms[*next];

		if (c->kernel.binary || c->kernel.kind == SSK_KIND_DISTINCT)
			weights[0] = idf;
		else
			weights[c->kernel.kind == SSK_KIND_LP ? term->skipped : 0] +=
				idf * term->amount * powl(c->kernel.lambda, term->skipped);
	}
	if (c->kernel.sublinear && weights[0] > idf)
		weights[0] = idf * (1 + logl(weights[0] / idf));
}

static void
CheckFeatures(Case *c, int s, int t)
{
	const char *name = Describe(c, s, t);

	for (int index = 0; index < c->prepared[s]->part_count; index++)
	{
		SskPart part = SskKernelPart(&c->kernel, index);
		const OracleTerms *list;
		const SskFeatures *features;
		int32_t found = 0;

		if (!SskPartHasFeatures(&part))
			continue;
		list = OracleList(&c->oracle, part.n, &c->oracle.rows[s]);
		features = SskPreparedFeatures(c->prepared[s], index);
		for (int32_t next = 0; next < list->count;)
		{
			long double weights[SSK_MAX_SLOTS] = {0};
			int32_t id = SskVocabularyFind(&features->vocabulary, list->terms[next].spelling);

			ExpectedWeights(c, &part, list, &next, weights);
			found += id != SSK_NOT_FOUND;
			for (int slot = 0; slot < features->slots; slot++)
				TapExpect(TestClose(id == SSK_NOT_FOUND
										? 0
										: features->weights[id * features->slots + slot],
									weights[slot]),
						  "%s: a weight in slot %d is not %Lg", name, slot, weights[slot]);
		}
		TapExpect(found == features->vocabulary.count, "%s: features that it does not have", name);
		TapExpect(found <= SskFeatureBound(&part, c->texts[s]), "%s: over the bound", name);
		TapExpect(TestClose(features->self, SskPreparedSelf(c->prepared[s], index).fraction),
				  "%s: the product with itself is off", name);
	}
}

static void
CheckProduct(Case *c, int s, int t)
{
	Oracle raw = c->oracle;
	bool has_lambda = c->kernel.kind == SSK_KIND_SSK || c->kernel.kind == SSK_KIND_LP ||
					  c->kernel.kind == SSK_KIND_SPAN;
	long double sum = 0;

	if (!SskKernelHasVectors(&c->kernel))
		return;
	raw.kernel.normalized = false;
	for (int index = 0; index < c->prepared[s]->part_count; index++)
		sum += SskFeaturesProduct(SskPreparedFeatures(c->prepared[s], index),
								  SskPreparedFeatures(c->prepared[t], index)) *
			   (has_lambda ? powl(c->kernel.lambda, 2 * (c->kernel.n_min + index)) : 1);
	TapExpect(TestClose((double) sum, OracleValue(&raw, &raw.rows[s], &raw.rows[t])),
			  "%s: the features' product is %Lg", Describe(c, s, t), sum);
}

static double
Multiply(const SskVector *left, const SskVector *right, size_t dimensions)
{
	double *dense = SSK_NEW_ZERO(double, dimensions);
	double sum = 0;

	/* A repeated index would lose a value here. */
	for (int32_t i = 0; i < left->count; i++)
		dense[left->indexes[i]] = left->values[i];
	for (int32_t i = 0; i < right->count; i++)
	{
		sum += dense[right->indexes[i]] * right->values[i];
		dense[right->indexes[i]] = 0;
	}
	return sum;
}

static void
CheckVectors(Case *c, int s, int t)
{
	SskVocabulary vocabulary = {0};
	SskVector left = {0};
	SskVector right = {0};

	if (!SskKernelHasVectors(&c->kernel))
		return;
	SskVectorizeAdding(c->prepared[s], SSK_LEFT, &vocabulary, &left);
	TapExpect(left.count <= SskVectorBound(&c->kernel, c->texts[s]), "%s: over the bound",
			  Describe(c, s, t));
	for (int adding = 0; adding <= 1; adding++)
	{
		double product;

		if (adding)
			SskVectorizeAdding(c->prepared[t], SSK_RIGHT, &vocabulary, &right);
		else
			SskVectorizeKnown(c->prepared[t], SSK_RIGHT, &vocabulary, &right);
		product = Multiply(&left, &right, (size_t) vocabulary.count * SskKernelSlots(&c->kernel));
		TapExpect(TestClose(product, Expected(c, s, t)), "%s: the vectors' product is %g",
				  Describe(c, s, t), product);
		TapExpect(right.count <= SskVectorBound(&c->kernel, c->texts[t]), "%s: over the bound",
				  Describe(c, s, t));
	}
	SskVectorFree(&left);
	SskVectorFree(&right);
}

static void
CheckTallyOrder(const SskTally *tally, const char *name)
{
	int32_t *order = SskTallyOrder(tally);

	for (int32_t i = 1; i < tally->vocabulary.count; i++)
	{
		SskChar rooms[2][SSK_MAX_PACKED_LENGTH];
		double fall = tally->amounts[order[i - 1]] - tally->amounts[order[i]];

		TapExpect(fall > 0 || (fall == 0 &&
							   OracleCompare(
								   SskVocabularySpell(&tally->vocabulary, order[i - 1], rooms[0]),
								   SskVocabularySpell(&tally->vocabulary, order[i], rooms[1])) < 0),
				  "%s: out of order at %d", name, i);
	}
}

static void
CheckTally(Case *c, int s, int t)
{
	OracleTerms shares = OracleExplain(&c->oracle, &c->oracle.rows[s], &c->oracle.rows[t]);
	const char *name = Describe(c, s, t);
	SskTally tally = {0};
	int32_t found = 0;

	/* Under auto, equal texts give 1 by either part, so either may explain them. */
	if (c->kernel.kind == SSK_KIND_AUTO && Expected(c, s, t) > 1 - 1e-9)
		return;
	SskTallyShared(&tally, c->prepared[s], c->prepared[t], 3);
	SskTallyShared(&tally, c->prepared[t], c->prepared[s], -1);
	for (int32_t i = 0; i < shares.count; i++)
	{
		int32_t id = SskVocabularyFind(&tally.vocabulary, shares.terms[i].spelling);
		double got = id == SSK_NOT_FOUND ? 0 : tally.amounts[id];

		found += id != SSK_NOT_FOUND;
		TapExpect(TestClose(got, 2 * shares.terms[i].amount), "%s: a share is %g, not %Lg", name,
				  got, 2 * shares.terms[i].amount);
	}
	TapExpect(found == tally.vocabulary.count, "%s: %d subsequences that are not shared", name,
			  tally.vocabulary.count - found);
	CheckTallyOrder(&tally, name);
	SskTallyFree(&tally);
}

/* A text's own weights are those whose products, subsequence by subsequence, give the value. */
static void
CheckOwnTally(Case *c, int s, int t)
{
	SskTally left = {0};
	SskTally right = {0};
	double sum = 0;

	if (c->kernel.kind == SSK_KIND_LP)
		return;
	SskTallyOwn(&left, c->prepared[s], 2);
	SskTallyOwn(&right, c->prepared[t], 0.5);
	for (int32_t id = 0; id < left.vocabulary.count; id++)
	{
		SskChar room[SSK_MAX_PACKED_LENGTH];
		int32_t other =
			SskVocabularyFind(&right.vocabulary, SskVocabularySpell(&left.vocabulary, id, room));

		sum += other == SSK_NOT_FOUND ? 0 : left.amounts[id] * right.amounts[other];
	}
	TapExpect(TestClose(sum, Expected(c, s, t)), "%s: the own tallies' product is %g",
			  Describe(c, s, t), sum);
}

/* Counts the same rows in the opposite order, in two halves, and stores and reads them. */
static void
CheckStoredIdf(Case *c, int s, int t)
{
	SskPrepared *unweighted = SskPreparedCreate(&c->oracle.kernel);
	SskIdf halves[2] = {{0}};
	SskWriter merged = {0};
	SskWriter original = {0};
	SskKernel kernel = c->kernel;
	SskReader reader;
	SskPrepared *a;
	SskPrepared *b;

	if (!kernel.idf)
		return;
	for (int32_t row = c->oracle.row_count - 1; row >= 0; row--)
	{
		SskPrepare(unweighted, c->texts[row]);
		SskIdfCount(&halves[row == 0], unweighted);
	}
	SskIdfMerge(&halves[0], &halves[1]);
	SskIdfWrite(&halves[0], &merged);
	SskIdfWrite(kernel.weights, &original);
	TapExpect(merged.size == original.size &&
				  memcmp(merged.bytes, original.bytes, merged.size) == 0,
			  "%s: the bytes depend on the order", Describe(c, s, t));

	reader = SskReaderOpen(merged.bytes, merged.size, "ssk_kernel");
	kernel.weights = SskIdfRead(&reader);
	SskReaderClose(&reader);
	a = SskPreparedCreate(&kernel);
	b = SskPreparedCreate(&kernel);
	SskPrepare(a, c->texts[s]);
	SskPrepare(b, c->texts[t]);
	TapExpect(SskSimilarity(a, b) == SskSimilarity(c->prepared[s], c->prepared[t]),
			  "%s: other bits after reading", Describe(c, s, t));
}

static void
RunCase(Check check, SskKernel kernel, SskText *texts)
{
	Case c = {.oracle = {kernel, ORACLE_ENUMERATION, OracleTexts(texts, TEXTS), TEXTS - 1},
			  .kernel = SskKernelFit(&kernel, texts, TEXTS - 1),
			  .texts = texts};

	for (int i = 0; i < TEXTS; i++)
	{
		c.prepared[i] = SskPreparedCreate(&c.kernel);
		SskPrepare(c.prepared[i], texts[i]);
	}
	for (int s = 0; s < TEXTS; s++)
		check(&c, s, (s + 1) % TEXTS);
}

/* Returns false if the case drawn is too large to enumerate. */
static bool
RunRandomCase(Check check, bool with_auto)
{
	static const int32_t lengths[] = {1, 3, 5, 8, 12, 16, 32, 64, 128, 320};
	Oracle oracle = {.kernel = CaseKernel(RandomBetween(with_auto ? 0 : 1, SSK_KINDS - 1)),
					 .method = ORACLE_ENUMERATION};
	SskText *texts = CaseTexts(&oracle.kernel, TEXTS, RANDOM_CHOICE(lengths));

	if (OracleCost(&oracle, texts[0], texts[1]) > BUDGET ||
		OracleCost(&oracle, texts[0], texts[2]) > BUDGET)
		return false;
	RunCase(check, oracle.kernel, texts);
	return true;
}

static void
CheckCases(Check check, bool with_auto, const char *property)
{
	SskText wide = RandomText(280, 0x4E00, 20000);
	SskText wide_texts[TEXTS] = {wide, {wide.chars + 100, 40}, {wide.chars, 120}};

	FOR_EACH_PATH()
	{
		for (int done = 0; done < CASES;)
		{
			uint64_t mark = TestMemoryMark();

			done += RunRandomCase(check, with_auto);
			TestMemoryRelease(mark);
		}
	}

	/* Too many different characters for a dense table of their subsequences. */
	RunCase(check, SskKernelParse("ssk(n=2, lambda=0.9)", NULL), wide_texts);
	TapVerdict("%s", property);
}

int
main(void)
{
	RandomSeed(3);
	CheckCases(CheckFeatures, false, "features have the weights of their occurrences");
	CheckCases(CheckProduct, false, "features multiply to the raw value");
	CheckCases(CheckVectors, false, "vectors multiply to the value");
	CheckCases(CheckTally, true, "a tally has each shared subsequence's part, in order");
	CheckCases(CheckOwnTally, false, "two texts' own tallies multiply to the value");
	CheckCases(CheckStoredIdf, false, "idf weights are the same merged, reordered and stored");
	return TapDone();
}
