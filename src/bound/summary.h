/*
 * From a text to its entries (entry.h). All of this is part of the stored format.
 *
 * A stored signature has four bits a bucket: of w buckets, byte i holds bucket i
 * in its low half and bucket i + w/2 in its high half. It rules out most rows at
 * a high threshold, at the speed of memory.
 *
 * A byte text (byte_text.h) gives a bound that is tight enough to rank distant
 * neighbours. Only auto and the default span have byte texts.
 */
#ifndef SSK_SUMMARY_H
#define SSK_SUMMARY_H

#include "bound/byte_text.h"
#include "bound/entry.h"
#include "bound/signer.h"
#include "kernel/similarity.h"

#define SSK_LEAST_INDEX_WIDTH (2 * SSK_SIGNATURE_UNIT)
#define SSK_MOST_INDEX_WIDTH (SSK_PAGE_BYTES / 2)

/* Unless it is long, a longer row has no byte text, and a longer query does not use them. */
#define SSK_LONGEST_BYTE_TEXT (SSK_PAGE_BYTES / 8)

/* The pieces of a long text overlap by this much, so that a passage no longer lies in one. */
#define SSK_PIECE_OVERLAP (SSK_PAGE_BYTES / 32)

/* Holds one text at a time. */
typedef struct SskSummary
{
	SskKernel kernel;
	SskSigner *signer;
	SskPrepared *prepared;
	bool has_byte_texts;

	/* From SskSummaryLoad. */
	SskText text;
	SskEntryKind kind;
	float scale;
	uint32_t hash; /* if bare */
	uint8_t *byte_text;
	SskByteBuffer buffer;

	/* From SskSummarize. */
	SskEntry entry;
	uint8_t signature[SSK_MOST_INDEX_WIDTH / 2 + sizeof(SskMixture)];
} SskSummary;

/* The kernel must be indexable and, with idf, fitted. */
extern SskSummary *SskSummaryCreate(const SskKernel *kernel);

/* Turns to a cleaned text, without copying it. */
extern void SskSummaryLoad(SskSummary *summary, SskText text);

/* Adds the loaded text to a sample, if it will have a signature; returns that one's width or 0. */
extern int SskSummarySample(SskSummary *summary, SskBucketSample *sample);

/* Makes the entries of the loaded text, once. The bucket map may be NULL. */
extern void SskSummarize(SskSummary *summary, const uint16_t *bucket_map);

/* Makes the one entry of a row that is NULL or opaque. */
extern void SskSummarizeAs(SskSummary *summary, SskEntryKind kind);

/* One of entry.pieces. It lasts until the summary's next use. */
extern SskItem SskSummaryPiece(SskSummary *summary, int piece);

/*
 * Whether all entries of its kind that have its byte text, and of which this
 * holds, are for one text.
 */
extern bool SskItemIsExact(SskItem item);

#endif
