#include "features/stream.h"

#include "features/pack.h"

void
SskStreamBegin(SskStream *stream, const SskPart *part, SskText text)
{
	stream->count = stream->first = 0;
	stream->has_ended = false;
	stream->part = part;
	stream->text = text;
	SskPatternBegin(&stream->pattern, part, text.length);
	if (part->by_words)
		SskWordRunsBegin(&stream->runs, text, part->n);
}

/* A run that had to be copied ends the batch, so that its spelling lasts. */
static void
NextRuns(SskStream *stream)
{
	for (stream->count = 0; stream->count < SSK_STREAM_BATCH && !stream->has_ended;)
	{
		stream->has_ended = !SskWordRunsNext(&stream->runs, &stream->last_run);
		if (stream->has_ended)
			return;
		stream->spans[stream->count] = stream->runs.span;
		stream->keys[stream->count++] = SskKeyOf(stream->last_run);
		if (stream->runs.is_copy)
			return;
	}
}

static void
NextOccurrences(SskStream *stream)
{
	SskPattern *pattern = &stream->pattern;
	SskChar room[SSK_MAX_N];

	stream->first += stream->count;
	if (stream->first > 0 && stream->first == pattern->starts)
	{
		SskPatternNext(pattern, stream->part);
		stream->first = 0;
	}
	stream->count = SSK_MAX(0, SSK_MIN(SSK_STREAM_BATCH, pattern->starts - stream->first));
	if (stream->count == 0 ||
		SSK_DISPATCH(SskPackKeys)(stream->keys, stream->text.chars + stream->first, stream->count,
								  pattern))
		return;
	for (int32_t i = 0; i < stream->count; i++)
		if (stream->keys[i] == SSK_KEY_HASHED)
			stream->keys[i] |= SskTextHash(SskStreamSpell(stream, i, room));
}

bool
SskStreamNext(SskStream *stream)
{
	SskCheckInterrupts();
	if (stream->part->by_words)
		NextRuns(stream);
	else
		NextOccurrences(stream);
	return stream->count > 0;
}

SskSpan
SskStreamSpan(const SskStream *stream, int32_t index)
{
	int32_t start = stream->first + index;

	if (stream->part->by_words)
		return stream->spans[index];
	return (SskSpan){start, start + stream->pattern.n + stream->pattern.gap};
}

SskText
SskStreamSpell(const SskStream *stream, int32_t index, SskChar room[SSK_MAX_N])
{
	SskSpan span = SskStreamSpan(stream, index);
	const SskChar *chars = stream->text.chars + span.start;

	if (stream->part->by_words && index == stream->count - 1 && !stream->has_ended)
		return stream->last_run;
	if (stream->pattern.gap == 0)
		return (SskText){chars, span.end - span.start};
	for (int k = 0; k < stream->pattern.n; k++)
		room[k] = chars[stream->pattern.offsets[k]];
	return (SskText){room, stream->pattern.n};
}
