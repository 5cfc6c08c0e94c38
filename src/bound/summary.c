#include "bound/summary.h"

#include <math.h>

#include "pg/call.h"
#include "bound/signature.h"

/* Keeps a feature whose square underflows from vanishing. */
#define LEAST_MASS 1e-30

/* Four pieces fill a page. */
#define PIECE_NGRAMS ((int) (SSK_PAGE_CAPACITY / 4 - sizeof(SskEntry)) - SSK_LONG_N)

/*
 * Buckets for each character, before rounding up to a power of two. Beside a
 * byte text, a signature is only a first test: it passes 1% at 0.8.
 */
#define BUCKETS_BESIDE_BYTE_TEXT 2.8
#define MAPPED_BUCKETS_BESIDE_BYTE_TEXT 1.4
#define BUCKETS_ALONE 6

/* A shorter byte text is as quick to read as a signature. */
#define SHORTEST_SIGNED 20

StaticAssertDecl(offsetof(SskSummary, signature) == offsetof(SskSummary, entry) + sizeof(SskEntry),
				 "a signature follows its entry");

static bool
HasByteTexts(const SskKernel *kernel)
{
	return kernel->kind == SSK_KIND_AUTO ||
		   (kernel->kind == SSK_KIND_SPAN && kernel->n_min == 3 && kernel->n_max == 3 &&
			kernel->gap == 3 && kernel->lambda == 0.5);
}

SskSummary *
SskSummaryCreate(Relation index, const SskKernel *kernel, MemoryContext parent)
{
	MemoryContext context = SskCallContextCreate(parent);
	MemoryContext caller = MemoryContextSwitchTo(context);
	SskSummary *summary = palloc(sizeof(SskSummary));

	memset(summary, 0, offsetof(SskSummary, signature));
	summary->context = context;
	summary->index = index;
	summary->prepared = SskPreparedCreate(kernel);
	summary->byte_texts = HasByteTexts(kernel);
	MemoryContextSwitchTo(caller);
	return summary;
}

/* Under auto, only the first part, span, goes into a signature. */
static int
SignedParts(const SskPrepared *prepared)
{
	return prepared->kernel.kind == SSK_KIND_AUTO ? 1 : prepared->part_count;
}

static int
LiveParts(SskPrepared *prepared)
{
	int live = 0;

	for (int part = 0; part < SignedParts(prepared); part++)
		live += SskPreparedFeatures(prepared, part)->vocabulary.count > 0;
	return live;
}

/* What normalizes a part's features. */
static double
Factor(SskPrepared *prepared, int part)
{
	const SskFeatures *features = SskPreparedFeatures(prepared, part);

	return features->vocabulary.count > 0 ? 1 / sqrt(features->self * LiveParts(prepared)) : 0;
}

static void
MakeByteText(SskSummary *summary, SskText cleaned)
{
	uint8 *byte_text;

	if (cleaned.length >= summary->byte_text_capacity)
	{
		SSK_RESIZE(summary->byte_text, cleaned.length + 256);
		summary->byte_text_capacity = cleaned.length + 256;
	}
	byte_text = summary->byte_text;

	/* ASCII stays as it is, and the letters of any one alphabet stay distinct. */
	for (int32 i = 0; i < cleaned.length; i++)
		byte_text[i] =
			cleaned.chars[i] < 0x80 ? cleaned.chars[i] : 0x80 | (cleaned.chars[i] & 0x7F);
}

void
SskSummaryLoad(SskSummary *summary, Datum value)
{
	SskPrepared *prepared = summary->prepared;
	SskText cleaned = SskTextFromDatum(value, prepared->kernel.clean, &summary->buffer);

	SskPrepare(prepared, cleaned);
	MakeByteText(summary, cleaned);
	if (prepared->is_long)
		summary->kind = SSK_ENTRY_LONG;
	else
		summary->kind = LiveParts(prepared) > 0 ? SSK_ENTRY_TEXT : SSK_ENTRY_BARE;
}

/*
 * Gapped features come in families that differ in the last character. With each
 * family in one bucket, a signature is sparser and bounds as well as one that is
 * half as wide again. A learnt bucket map does better still.
 */
static void
AddByStem(double *masses, int width, const SskFeatures *features, double factor)
{
	for (int32 id = 0; id < features->vocabulary.count; id++)
	{
		SskChar room[SSK_MAX_PACKED_LENGTH];
		SskText stem = SskVocabularySpell(&features->vocabulary, id, room);
		double weight = features->weights[id] * factor;

		stem.length--;
		masses[SskHashOf(SskKeyOf(stem)) & (width - 1)] += weight * weight + LEAST_MASS;
		if ((id & 0xFFFF) == 0xFFFF)
			SskCheckInterrupts();
	}
}

void
SskSummaryWeigh(SskSummary *summary, int width)
{
	SskPrepared *prepared = summary->prepared;
	const uint16 *bucket_map = SskIndexGetBucketMap(summary->index);

	memset(summary->masses, 0, width * sizeof(double));
	for (int i = 0; i < SignedParts(prepared); i++)
	{
		const SskPart *part = &prepared->parts[i].part;
		const SskFeatures *features = SskPreparedFeatures(prepared, i);
		double factor = Factor(prepared, i);

		if (bucket_map == NULL && part->form == SSK_FORM_GAPPED && part->gap > 0 && part->n >= 3)
			AddByStem(summary->masses, width, features, factor);
		else
			SskSignatureAdd(summary->masses, width, features, factor, bucket_map);
	}
}

float
SskSummaryScale(SskSummary *summary)
{
	int part = summary->kind == SSK_ENTRY_LONG ? SSK_AUTO_NGRAM : SSK_AUTO_SPAN;

	return (float) (1 / sqrt(SskPreparedSelf(summary->prepared, part).fraction));
}

uint32
SskSummaryHash(const SskSummary *summary)
{
	return (uint32) (SskKeyMix(SskTextHash(summary->prepared->text)) >> 32);
}

static bool
HasByteText(const SskSummary *summary)
{
	return summary->byte_texts && summary->prepared->text.length <= SSK_LONGEST_BYTE_TEXT;
}

static int
ChooseWidth(SskSummary *summary, bool has_bucket_map)
{
	SskPrepared *prepared = summary->prepared;
	int32 length = prepared->text.length;
	double wanted =
		length * (has_bucket_map ? MAPPED_BUCKETS_BESIDE_BYTE_TEXT : BUCKETS_BESIDE_BYTE_TEXT);
	int width = SSK_LEAST_INDEX_WIDTH;

	if (!HasByteText(summary))
	{
		double features = 0;

		for (int part = 0; part < SignedParts(prepared); part++)
			features += SskPreparedFeatures(prepared, part)->vocabulary.count;
		wanted = BUCKETS_ALONE * Min(features, length);
	}
	else if (length < SHORTEST_SIGNED)
		return 0;

	while (width < wanted && width < SSK_MOST_INDEX_WIDTH)
		width *= 2;
	return width;
}

int
SskSummarySample(SskSummary *summary, Datum value, SskBucketSample *sample)
{
	MemoryContext caller = MemoryContextSwitchTo(summary->context);
	SskPrepared *prepared = summary->prepared;
	int width;

	SskSummaryLoad(summary, value);
	width = summary->kind == SSK_ENTRY_TEXT ? ChooseWidth(summary, true) : 0;
	if (width > 0)
	{
		for (int part = 0; part < SignedParts(prepared); part++)
			SskBucketSampleAdd(sample, SskPreparedFeatures(prepared, part), Factor(prepared, part));
		SskBucketSampleEndRow(sample);
	}
	MemoryContextSwitchTo(caller);
	return width;
}

static uint8
StoredLevel(uint8 level)
{
	return (level * SSK_TOP_STORED_LEVEL + SSK_TOP_LEVEL - 1) / SSK_TOP_LEVEL;
}

static void
Sign(SskSummary *summary, int width)
{
	uint8 levels[SSK_MOST_INDEX_WIDTH];
	float step;

	SskSummaryWeigh(summary, width);
	step = SSK_DISPATCH(SskSignatureRound)(summary->masses, width, levels);
	for (int i = 0; i < width / 2; i++)
		summary->signature[i] = StoredLevel(levels[i]) | StoredLevel(levels[width / 2 + i]) << 4;
	summary->entry.step = step * SSK_TOP_LEVEL / SSK_TOP_STORED_LEVEL;
	summary->entry.signature_units = width / SSK_LEAST_INDEX_WIDTH;
}

/* The greatest character, or SSK_CODE_POINTS if any is not SskCleaningIsSettled. */
static SskChar
GreatestChar(SskText given)
{
	SskChar greatest = 0;

	for (int32 i = 0; i < given.length; i++)
	{
		if (given.chars[i] >= 0x80 && !SskCleaningIsSettled(given.chars[i]))
			return SSK_CODE_POINTS;
		greatest = Max(greatest, given.chars[i]);
	}
	return greatest;
}

static void
Describe(SskSummary *summary)
{
	SskEntry *entry = &summary->entry;
	SskText cleaned = summary->prepared->text;

	entry->kind = summary->kind;
	if (summary->kind == SSK_ENTRY_BARE)
		entry->hash = SskSummaryHash(summary);
	else if (summary->kind == SSK_ENTRY_LONG)
	{
		entry->scale = SskSummaryScale(summary);
		entry->pieces = (cleaned.length - SSK_LONG_N) / PIECE_NGRAMS + 1;
	}
	else
	{
		int width;

		if (HasByteText(summary))
		{
			entry->scale = SskSummaryScale(summary);
			entry->byte_text_size = cleaned.length;
		}
		width = ChooseWidth(summary, SskIndexGetMeta(summary->index).has_bucket_map);
		if (width > 0)
			Sign(summary, width);
	}
}

int
SskSummarize(SskSummary *summary, ItemPointer tid, Datum value, bool is_null)
{
	summary->entry = (SskEntry){.tid = *tid, .kind = SSK_ENTRY_NULL, .pieces = 1};
	summary->needs_unicode = false;
	if (!is_null && SskIndexGetMeta(summary->index).is_outdated)
		summary->entry.kind = SSK_ENTRY_OPAQUE;
	else if (!is_null)
	{
		MemoryContext caller = MemoryContextSwitchTo(summary->context);
		Datum whole = PointerGetDatum(PG_DETOAST_DATUM_PACKED(value));
		SskChar greatest = GreatestChar(SskTextFromDatum(whole, SSK_CLEAN_NONE, &summary->buffer));

		if (greatest == SSK_CODE_POINTS)
			summary->entry.kind = SSK_ENTRY_OPAQUE;
		else
		{
			SskSummaryLoad(summary, whole);
			Describe(summary);
			summary->needs_unicode = greatest >= 0x80;
		}
		if (whole != value)
			pfree(DatumGetPointer(whole));
		MemoryContextSwitchTo(caller);
	}
	return summary->entry.pieces;
}

SskItem
SskSummaryPiece(SskSummary *summary, int piece)
{
	SskEntry *entry = &summary->entry;
	SskItem item = {.entry = entry,
					.byte_text = summary->byte_text ? summary->byte_text : summary->signature};

	/* The pieces share the n-grams out evenly, and so overlap a little. */
	if (entry->kind == SSK_ENTRY_LONG)
	{
		int64 ngrams = summary->prepared->text.length - SSK_LONG_N + 1;
		int64 first = ngrams * piece / entry->pieces;

		item.byte_text += first;
		entry->byte_text_size = ngrams * (piece + 1) / entry->pieces - first + SSK_LONG_N - 1;
	}
	return item;
}
