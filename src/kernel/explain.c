#include "kernel/explain.h"
#include "features/alphabet.h"
#include "kernel/pair/algorithms.h"
#include "features/walk.h"

#include "base/sort.h"

#define FEATURES_PER_CHECK 4096

typedef struct Scaled
{
	SskTally *tally;
	double scale;
} Scaled;

static void __attribute__((noreturn)) RefuseFeatures(void)
{
	SskError(SSK_OVER_LIMIT, "Lower n, or use a kernel with a small gap, such as 'span'.",
			 "an explanation would have more than %d subsequences", SSK_MAX_EXPLAINED);
}

void
SskTallyAdd(SskTally *tally, SskText feature, double amount)
{
	int32_t known = tally->vocabulary.count;
	int32_t id = SskVocabularyAdd(&tally->vocabulary, feature);

	if (id == SSK_MAX_EXPLAINED)
		RefuseFeatures();
	if (id == tally->capacity)
	{
		tally->capacity = tally->vocabulary.capacity;
		SSK_RESIZE(tally->amounts, tally->capacity);
	}
	tally->amounts[id] = id == known ? amount : tally->amounts[id] + amount;
}

void
SskTallyFree(SskTally *tally)
{
	SskVocabularyFree(&tally->vocabulary);
	SskFree(tally->amounts);
	memset(tally, 0, sizeof(*tally));
}

static void
AddScaled(SskText feature, double value, void *argument)
{
	const Scaled *scaled = argument;

	if (value != 0)
		SskTallyAdd(scaled->tally, feature, value * scaled->scale);
}

/* Without a gap limit, counting the subsequences is far quicker than listing too many. */
static void
RequireListable(const SskPart *part, SskText a, SskText b)
{
	SskBigFloat count;

	if (!part->any_gap || (double) a.length * b.length > 1e8)
		return;
	count = a.length <= b.length ? SskDistinctShared(part, a, b) : SskDistinctShared(part, b, a);
	if (count.exponent > 0 || count.fraction > SSK_MAX_EXPLAINED)
		RefuseFeatures();
}

/* Listing each text's features beats walking the shared ones, unless they are very many. */
static bool
ListsFeatures(const SskPrepared *prepared, int index)
{
	const SskPart *part = &prepared->parts[index].part;

	return SskPartHasFeatures(part) &&
		   (!part->any_gap || SskFeatureBound(part, prepared->text) <= SSK_MAX_EXPLAINED / 10.0);
}

/* Then a walk meets only a small part of each text's subsequences. */
static bool
SharesLittle(const SskPart *part, SskText a, SskText b)
{
	SskAlphabet shared;

	if (!part->any_gap)
		return false;
	shared = SskAlphabetShared(a, b);
	SskAlphabetFree(&shared);
	return 2 * shared.size < SskCountDistinct(a, a.length);
}

static void
TallySharedPart(Scaled scaled, SskPrepared *a, SskPrepared *b, int index)
{
	const SskPart *part = &a->parts[index].part;

	if (SSK_MIN(a->text.length, b->text.length) < part->n ||
		(part->by_words && index >= SSK_MIN(SskLiveParts(a), SskLiveParts(b))))
		return;
	scaled.scale *= SskPairScale(a, b, index);

	if (ListsFeatures(a, index) && ListsFeatures(b, index) && !SharesLittle(part, a->text, b->text))
	{
		const SskFeatures *mine = SskPreparedFeatures(a, index);
		const SskFeatures *theirs = SskPreparedFeatures(b, index);
		int32_t *ids = SSK_NEW(int32_t, mine->vocabulary.count);
		SskChar room[SSK_MAX_PACKED_LENGTH];

		SskVocabularyFindAll(&theirs->vocabulary, &mine->vocabulary, ids);
		for (int32_t id = 0; id < mine->vocabulary.count; id++)
		{
			if (ids[id] != SSK_NOT_FOUND)
				AddScaled(SskVocabularySpell(&mine->vocabulary, id, room),
						  SskFeaturesTerm(mine, id, theirs, ids[id]), &scaled);
			if (id % FEATURES_PER_CHECK == 0)
				SskCheckInterrupts();
		}
		SskFree(ids);
		return;
	}
	RequireListable(part, a->text, b->text);
	SskWalkShared(part, a->text, b->text, AddScaled, &scaled);
}

static bool
IsFeatureless(SskPrepared *prepared)
{
	if (prepared->parts[0].part.by_words)
		return SskPreparedSelf(prepared, 0).fraction == 0;
	return prepared->text.length < SSK_MAX(prepared->parts[0].part.n, 1);
}

void
SskTallyShared(SskTally *tally, SskPrepared *a, SskPrepared *b, double factor)
{
	double shares[SSK_VIEWS];

	if (IsFeatureless(a) || IsFeatureless(b))
	{
		if (a->kernel.normalized && a->text.length > 0 && SskTextEqual(a->text, b->text))
			SskTallyAdd(tally, a->text, factor);
		return;
	}
	SskViewShares(a, b, shares);
	for (int index = a->part_count - 1; index >= 0; index--)
	{
		double share = shares[index < a->main_parts ? SSK_VIEW_MAIN : SSK_VIEW_LONG];

		if (share > 0)
			TallySharedPart((Scaled){tally, factor * share}, a, b, index);
	}
}

static void
TallyFeatures(Scaled scaled, const SskFeatures *features)
{
	SskChar room[SSK_MAX_PACKED_LENGTH];

	for (int32_t id = 0; id < features->vocabulary.count; id++)
	{
		AddScaled(SskVocabularySpell(&features->vocabulary, id, room),
				  SskFeatureWeight(features, id), &scaled);
		if (id % FEATURES_PER_CHECK == 0)
			SskCheckInterrupts();
	}
}

void
SskTallyOwn(SskTally *tally, SskPrepared *prepared, double factor)
{
	if (IsFeatureless(prepared))
	{
		if (prepared->kernel.normalized && prepared->text.length > 0)
			SskTallyAdd(tally, prepared->text, factor);
		return;
	}
	for (int index = prepared->part_count - 1; index >= 0; index--)
	{
		const SskPart *part = &prepared->parts[index].part;

		if (prepared->text.length < part->n)
			continue;
		if (ListsFeatures(prepared, index))
		{
			const SskFeatures *features = SskPreparedFeatures(prepared, index);

			TallyFeatures((Scaled){tally, factor * SskPreparedScale(prepared, index)}, features);
			continue;
		}
		RequireListable(part, prepared->text, prepared->text);
		SskWalkOwn(part, prepared->text, AddScaled,
				   &(Scaled){tally, factor * SskPreparedScale(prepared, index)});
	}
}

static int
CompareAmounts(const void *a, const void *b, void *amounts)
{
	double x = ((const double *) amounts)[*(const int32_t *) a];
	double y = ((const double *) amounts)[*(const int32_t *) b];

	return (x < y) - (x > y);
}

int32_t *
SskTallyOrder(const SskTally *tally)
{
	int32_t *ids = SskVocabularyOrder(&tally->vocabulary);

	SskSort(ids, (size_t) tally->vocabulary.count, sizeof(int32_t), CompareAmounts, tally->amounts);
	return ids;
}
