/*
 * The keys of a part's occurrences in a text, a batch at a time, repeats and all.
 * Quicker than features.h for those who look each up in a table of their own.
 *
 *		for (SskStreamBegin(&stream, part, text); SskStreamNext(&stream);)
 *			... stream.keys[0] to stream.keys[stream.count - 1] ...
 */
#ifndef SSK_STREAM_H
#define SSK_STREAM_H

#include "features/keys.h"
#include "features/occurrences.h"
#include "features/words.h"

#define SSK_STREAM_BATCH 512

typedef struct SskStream
{
	int32_t count;
	SskKey keys[SSK_STREAM_BATCH];
	SskPattern pattern; /* of them all; only its weight for words */

	/* The rest is private. */
	const SskPart *part;
	SskText text;
	int32_t first;
	bool has_ended;
	SskWordRuns runs;
	SskSpan spans[SSK_STREAM_BATCH];
	SskText last_run;
} SskStream;

/* Under any gap, it keeps to the part's `gap`. */
extern void SskStreamBegin(SskStream *stream, const SskPart *part, SskText text);
extern bool SskStreamNext(SskStream *stream);

/* From an occurrence's first character to its last. */
extern SskSpan SskStreamSpan(const SskStream *stream, int32_t index);
extern SskText SskStreamSpell(const SskStream *stream, int32_t index, SskChar room[SSK_MAX_N]);

#endif
