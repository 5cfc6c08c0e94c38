#include "bound/summary.h"

#define TOP_STORED_LEVEL 15

/* Four pieces fill a page. */
#define PIECE_STRIDE ((int) (SSK_PAGE_CAPACITY / 4 - sizeof(SskEntry)) - SSK_PIECE_OVERLAP)

/*
 * Buckets for each character, before rounding up to a power of two. Beside a
 * byte text, a signature is only a first test: it passes 1% at 0.8.
 */
#define BUCKETS_BESIDE_BYTE_TEXT 2.8
#define MAPPED_BUCKETS_BESIDE_BYTE_TEXT 1.4
#define BUCKETS_ALONE 6

/* A shorter byte text is as quick to read as a signature. */
#define SHORTEST_SIGNED 20

_Static_assert(offsetof(SskSummary, signature) == offsetof(SskSummary, entry) + sizeof(SskEntry),
			   "a signature follows its entry");

/* The bilinear kernel is the one that search.h bounds. */
static bool
HasByteTexts(const SskKernel *kernel)
{
	SskPart part = SskKernelPart(kernel, 0);

	return !SskKernelIsBilinear(kernel) ||
		   (SskKernelPartCount(kernel) == 1 && part.n == 3 && part.gap == 3 && part.lambda == 0.5 &&
			SskPartIsAdditive(&part) && !kernel->idf);
}

SskSummary *
SskSummaryCreate(const SskKernel *kernel)
{
	SskSummary *summary = SSK_NEW(SskSummary, 1);

	SSK_ASSERT(SskKernelIsIndexable(kernel));
	memset(summary, 0, offsetof(SskSummary, signature));
	summary->kernel = *kernel;
	summary->signer = SskSignerCreate(kernel, SSK_VIEW_MAIN);
	summary->has_byte_texts = HasByteTexts(kernel);
	summary->prepared = SskPreparedCreate(kernel);
	return summary;
}

static bool
HasByteText(const SskSummary *summary)
{
	return summary->has_byte_texts && summary->text.length <= SSK_LONGEST_BYTE_TEXT;
}

void
SskSummaryLoad(SskSummary *summary, SskText text)
{
	summary->text = text;
	summary->byte_text =
		(SskKernelIsBilinear(&summary->kernel) ? SskSpanByteText
											   : SskAutoByteText)(&summary->buffer, text);
	SskPrepare(summary->prepared, text);
	if (SskPreparedLongness(summary->prepared) == 1)
	{
		summary->kind = SSK_ENTRY_LONG;
		summary->scale = (float) SskPreparedScale(summary->prepared, summary->prepared->main_parts);
	}
	else if (!SskSignerRead(summary->signer, text))
		summary->kind = SSK_ENTRY_OPAQUE;
	else if (SskSignerFeatureCount(summary->signer) == 0)
	{
		summary->kind = SSK_ENTRY_BARE;
		summary->hash = (uint32_t) (SskKeyMix(SskTextHash(text)) >> 32);
	}
	else
	{
		summary->kind = HasByteText(summary) && !SskKernelIsBilinear(&summary->kernel)
							? SSK_ENTRY_MIXED
							: SSK_ENTRY_TEXT;
		summary->scale = (float) SskSignerScale(summary->signer, 0);
	}
}

static int
ChooseWidth(const SskSummary *summary, bool has_bucket_map)
{
	int32_t length = summary->text.length;
	double wanted =
		length * (has_bucket_map ? MAPPED_BUCKETS_BESIDE_BYTE_TEXT : BUCKETS_BESIDE_BYTE_TEXT);
	int width = SSK_LEAST_INDEX_WIDTH;

	if (!SskIsOrdinary(summary->kind) || (HasByteText(summary) && length < SHORTEST_SIGNED))
		return 0;
	if (!HasByteText(summary))
		wanted = BUCKETS_ALONE * fmin(SskSignerFeatureCount(summary->signer), length);
	while (width < wanted && width < SSK_MOST_INDEX_WIDTH)
		width *= 2;
	return width;
}

int
SskSummarySample(SskSummary *summary, SskBucketSample *sample)
{
	int width = ChooseWidth(summary, true);

	if (width > 0)
		SskSignerSample(summary->signer, sample);
	return width;
}

static uint8_t
StoredLevel(uint8_t level)
{
	return (level * TOP_STORED_LEVEL + SSK_TOP_LEVEL - 1) / SSK_TOP_LEVEL;
}

static void
Sign(SskSummary *summary, const uint16_t *bucket_map, int width)
{
	uint8_t levels[SSK_MOST_INDEX_WIDTH];
	float step = SSK_DISPATCH(SskSignatureRound)(
		SskSignerStoredMasses(summary->signer, bucket_map, width), width, levels);

	for (int i = 0; i < width / 2; i++)
		summary->signature[i] = StoredLevel(levels[i]) | StoredLevel(levels[width / 2 + i]) << 4;
	summary->entry.step = step * SSK_TOP_LEVEL / TOP_STORED_LEVEL;
	summary->entry.signature_units = width / SSK_LEAST_INDEX_WIDTH;
}

static SskMixture
Mixture(SskSummary *summary)
{
	bool marks_repeats = SskMarkRepeats(summary->byte_text, summary->text);

	/* Marks can make a byte look like that of a symbol, so only one sort may be exact. */
	return (SskMixture){(float) SskSignerScale(summary->signer, 1),
						(uint16_t) ldexp(SskPreparedLongness(summary->prepared), 16), marks_repeats,
						marks_repeats && SskIsAscii(summary->text)};
}

void
SskSummarizeAs(SskSummary *summary, SskEntryKind kind)
{
	summary->entry = (SskEntry){.kind = kind, .pieces = 1};
}

void
SskSummarize(SskSummary *summary, const uint16_t *bucket_map)
{
	SskEntry *entry = &summary->entry;
	int width = ChooseWidth(summary, bucket_map != NULL);

	SskSummarizeAs(summary, summary->kind);
	if (summary->kind == SSK_ENTRY_BARE)
		entry->hash = summary->hash;
	else if (summary->kind == SSK_ENTRY_LONG)
	{
		entry->scale = summary->scale;
		entry->is_exact = SskIsAscii(summary->text);
		entry->pieces = SSK_MAX(summary->text.length - SSK_PIECE_OVERLAP - 1, 0) / PIECE_STRIDE + 1;
	}
	else if (SskIsOrdinary(summary->kind) && HasByteText(summary))
	{
		entry->scale = summary->scale;
		entry->byte_text_size = summary->text.length;
	}
	if (width > 0)
		Sign(summary, bucket_map, width);
	if (summary->kind == SSK_ENTRY_MIXED)
		*SskEntryMixture(entry) = Mixture(summary);
}

SskItem
SskSummaryPiece(SskSummary *summary, int piece)
{
	SskEntry *entry = &summary->entry;
	SskItem item = {.entry = entry,
					.byte_text = summary->byte_text ? summary->byte_text : summary->signature};

	if (entry->kind == SSK_ENTRY_LONG)
	{
		int64_t starts = summary->text.length - SSK_PIECE_OVERLAP;
		int64_t first = starts * piece / entry->pieces;

		item.byte_text += first;
		entry->byte_text_size = starts * (piece + 1) / entry->pieces - first + SSK_PIECE_OVERLAP;
	}
	SSK_ASSERT(SskItemSize(item) <= SSK_PAGE_CAPACITY);
	return item;
}

bool
SskItemIsExact(SskItem item)
{
	uint8_t all_bits = 0;

	if (item.entry->kind == SSK_ENTRY_MIXED)
		return SskEntryMixture(item.entry)->is_exact;
	if (item.entry->kind == SSK_ENTRY_LONG)
		return item.entry->pieces == 1 && item.entry->is_exact;
	for (int i = 0; i < item.entry->byte_text_size; i++)
		all_bits |= item.byte_text[i];
	return item.entry->byte_text_size > 0 && all_bits < 0x80;
}
