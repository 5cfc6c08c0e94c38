/*
 * What the index keeps of a text. All of this is part of the stored format.
 *
 * A signature (bound/signature.h) has four bits a bucket: of w buckets, byte i
 * holds bucket i in its low half and bucket i + w/2 in its high half. It rules
 * out most rows at a high threshold, at the speed of memory.
 *
 * A byte text is the cleaned text with each character cut down to one byte. Taking
 * different characters for equal can only raise a kernel's raw value, so it
 * gives a bound too, and one tight enough to rank distant neighbours. Only auto
 * and the default span have byte texts.
 */
#ifndef SSK_SUMMARY_H
#define SSK_SUMMARY_H

#include "index/page.h"
#include "kernel/similarity.h"
#include "bound/bucket_map.h"

#define SSK_LEAST_INDEX_WIDTH (2 * SSK_SIGNATURE_UNIT)
#define SSK_MOST_INDEX_WIDTH (BLCKSZ / 2)
#define SSK_TOP_STORED_LEVEL 15

/* Under span, a longer row has no byte text, and a longer query does not use them. */
#define SSK_LONGEST_BYTE_TEXT (BLCKSZ / 8)

/* The n of auto's n-grams. */
#define SSK_LONG_N 10

/* Holds one text at a time. */
typedef struct SskSummary
{
	MemoryContext context;
	Relation index; /* for its bucket map */
	SskPrepared *prepared;
	SskTextBuffer buffer;
	bool byte_texts; /* the kernel has them */

	/* From SskSummaryLoad. */
	SskEntryKind kind;
	uint8 *byte_text;
	int32 byte_text_capacity;

	/* From SskSummarize. */
	bool needs_unicode; /* older Unicode tables might clean the text differently */
	SskEntry entry;
	uint8 signature[SSK_MOST_INDEX_WIDTH / 2];

	double masses[SSK_MOST_INDEX_WIDTH];
} SskSummary;

/* Lasts as long as the parent context. */
extern SskSummary *SskSummaryCreate(Relation index, const SskKernel *kernel, MemoryContext parent);

/* Cleans a text, and sets kind (text, long or bare) and byte text. Call it in summary->context. */
extern void SskSummaryLoad(SskSummary *summary, Datum value);

/* These describe the loaded text. The first sets that many masses, and not for a long text. */
extern void SskSummaryWeigh(SskSummary *summary, int width);
extern float SskSummaryScale(SskSummary *summary);
extern uint32 SskSummaryHash(const SskSummary *summary);

/* Adds a text to a sample, if it will have a signature, and returns that one's width or 0. */
extern int SskSummarySample(SskSummary *summary, Datum value, SskBucketSample *sample);

/* Summarizes a row, and returns its number of pieces. An item lasts until the next call of either.
 */
extern int SskSummarize(SskSummary *summary, ItemPointer tid, Datum value, bool is_null);
extern SskItem SskSummaryPiece(SskSummary *summary, int piece);

#endif
