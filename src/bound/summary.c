#include "bound/summary.h"

#define TOP_STORED_LEVEL 15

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

_Static_assert(offsetof(SskSummary, signature) == offsetof(SskSummary, entry) + sizeof(SskEntry),
			   "a signature follows its entry");

/* The one part that search.h's program bounds. */
static bool
HasByteTexts(const SskKernel *kernel)
{
	SskKernel view = SskKernelView(kernel, SSK_VIEW_MAIN);
	SskPart part = SskKernelPart(&view, 0);

	return SskKernelPartCount(&view) == 1 && part.n == 3 && part.gap == 3 && part.lambda == 0.5;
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
	if (!SskKernelIsBilinear(kernel))
	{
		SskKernel view = SskKernelView(kernel, SSK_VIEW_LONG);

		summary->long_view = SskPreparedCreate(&view);
	}
	return summary;
}

static void
MakeByteText(SskSummary *summary, SskText text)
{
	uint8_t *byte_text;

	if (text.length >= summary->byte_text_capacity)
	{
		SSK_RESIZE(summary->byte_text, text.length + 256);
		summary->byte_text_capacity = text.length + 256;
	}
	byte_text = summary->byte_text;

	/* ASCII stays as it is, and the letters of any one alphabet stay distinct. */
	for (int32_t i = 0; i < text.length; i++)
		byte_text[i] = text.chars[i] < 0x80 ? text.chars[i] : 0x80 | (text.chars[i] & 0x7F);
}

void
SskSummaryLoad(SskSummary *summary, SskText text)
{
	summary->text = text;
	MakeByteText(summary, text);
	if (summary->long_view != NULL)
		SskPrepare(summary->long_view, text);
	if (SskIsLongText(&summary->kernel, text))
	{
		summary->kind = SSK_ENTRY_LONG;
		summary->scale = (float) SskPreparedScale(summary->long_view, 0);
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
		summary->kind = SSK_ENTRY_TEXT;
		summary->scale = (float) SskSignerScale(summary->signer, 0);
	}
}

static bool
HasByteText(const SskSummary *summary)
{
	return summary->has_byte_texts && summary->text.length <= SSK_LONGEST_BYTE_TEXT;
}

static int
ChooseWidth(const SskSummary *summary, bool has_bucket_map)
{
	int32_t length = summary->text.length;
	double wanted =
		length * (has_bucket_map ? MAPPED_BUCKETS_BESIDE_BYTE_TEXT : BUCKETS_BESIDE_BYTE_TEXT);
	int width = SSK_LEAST_INDEX_WIDTH;

	if (summary->kind != SSK_ENTRY_TEXT || (HasByteText(summary) && length < SHORTEST_SIGNED))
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
		entry->pieces = (summary->text.length - SSK_LONG_N) / PIECE_NGRAMS + 1;
	}
	else if (summary->kind == SSK_ENTRY_TEXT && HasByteText(summary))
	{
		entry->scale = summary->scale;
		entry->byte_text_size = summary->text.length;
	}
	if (width > 0)
		Sign(summary, bucket_map, width);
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
		int64_t ngrams = summary->text.length - SSK_LONG_N + 1;
		int64_t first = ngrams * piece / entry->pieces;

		item.byte_text += first;
		entry->byte_text_size = ngrams * (piece + 1) / entry->pieces - first + SSK_LONG_N - 1;
	}
	SSK_ASSERT(SskItemSize(item) <= SSK_PAGE_CAPACITY);
	return item;
}
