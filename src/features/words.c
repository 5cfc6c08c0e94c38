#include "features/words.h"

void
SskWordRunsBegin(SskWordRuns *runs, SskText text, int32_t n)
{
	memset(runs, 0, offsetof(SskWordRuns, words));
	runs->copy = (SskTextBuffer){0};
	runs->text = text;
	runs->n = n;
	for (int32_t i = 0; i < text.length && !runs->has_letters; i++)
		runs->has_letters = SskIsWordChar(text.chars[i]);
}

SSK_INLINE bool
IsInWord(const SskWordRuns *runs, SskChar c)
{
	if (c == ' ')
		return false;
	return runs->has_letters ? c - 'a' < 26 || SskIsWordChar(c) : !SskIsSpace(c);
}

static bool
NextWord(SskWordRuns *runs)
{
	SskText text = runs->text;
	int32_t before = runs->span.end;
	SskSpan word = {before, 0};

	while (word.start < text.length && !IsInWord(runs, text.chars[word.start]))
		word.start++;
	if (word.start == text.length)
		return false;
	for (word.end = word.start + 1; word.end < text.length && IsInWord(runs, text.chars[word.end]);)
		word.end++;
	if (word.start != before + 1 || text.chars[before] != ' ')
		runs->last_untidy = runs->count;
	runs->words[runs->count++ % SSK_MAX_N] = word;
	runs->span.end = word.end;
	return true;
}

static SskText
Join(SskWordRuns *runs, int32_t first)
{
	SskChar *chars = SskTextBufferReserve(&runs->copy, runs->span.end - runs->span.start + 1);
	int32_t length = 0;

	for (int32_t i = first; i < runs->count; i++)
	{
		SskSpan word = runs->words[i % SSK_MAX_N];

		for (int32_t at = word.start; at < word.end; at++)
			chars[length++] = runs->text.chars[at];
		chars[length++] = ' ';
	}
	return (SskText){chars, length - 1};
}

bool
SskWordRunsNext(SskWordRuns *runs, SskText *run)
{
	while (NextWord(runs))
	{
		int32_t first = runs->count - runs->n;

		if (first < 0)
			continue;
		runs->span.start = runs->words[first % SSK_MAX_N].start;
		runs->is_copy = runs->last_untidy > first;
		*run = runs->is_copy ? Join(runs, first)
							 : (SskText){runs->text.chars + runs->span.start,
										 runs->span.end - runs->span.start};
		return true;
	}
	SskFree(runs->copy.chars);
	return false;
}

int32_t
SskCountWords(SskText text, int32_t most)
{
	SskWordRuns runs;

	SskWordRunsBegin(&runs, text, 1);
	while (runs.count < most && NextWord(&runs))
		;
	return runs.count;
}
