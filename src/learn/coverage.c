#include "learn/coverage.h"

#include "features/words.h"

#define USUAL_RUN 4

/* The runs of a text that are looked up, from left to right. */
typedef struct Runs
{
	SskText text;
	SskSpan span;
	bool by_words;
	int32_t usual;
	int32_t shortest;
	SskWordRuns words;
} Runs;

static void
Begin(Runs *runs, const SskKernel *kernel, SskText text)
{
	runs->text = text;
	runs->span = (SskSpan){-1, 0};
	runs->by_words = SskKernelPart(kernel, 0).by_words;
	runs->shortest = SSK_MAX(kernel->n_min, 1);
	runs->usual = kernel->n_max == SSK_ALL_LENGTHS
					  ? USUAL_RUN
					  : SSK_MAX(runs->shortest, SSK_MIN(kernel->n_max, USUAL_RUN));
	if (runs->by_words)
		SskWordRunsBegin(&runs->words, text, kernel->n_min);
}

static bool
Next(Runs *runs, SskText *run)
{
	SskText text = runs->text;

	SskCheckInterrupts();
	if (runs->by_words)
	{
		bool has_more = SskWordRunsNext(&runs->words, run);

		runs->span = runs->words.span;
		return has_more;
	}
	while (++runs->span.start < text.length)
	{
		SskChar c = text.chars[runs->span.start];
		bool is_word = c >= 0x80 && SskIsWordChar(c) && SskIsWordBoundary(c, c);

		/* A text shorter than a run is one itself. */
		*run = (SskText){text.chars + runs->span.start,
						 SSK_MIN(is_word ? runs->shortest : runs->usual, text.length)};
		runs->span.end = runs->span.start + run->length;
		if (runs->span.end <= text.length)
			return true;
	}
	return false;
}

static void
ListSupport(const SskModelTerm *term, SskKnownRuns *known)
{
	for (int32_t i = 0; i < term->support_count; i++)
	{
		Runs runs;
		SskText run;

		for (Begin(&runs, &term->kernel, term->support[i]); Next(&runs, &run);)
			SskVocabularyAdd(known, run);
	}
}

static int32_t
CountLetters(SskText text, int32_t start, int32_t end, bool any_sign)
{
	const SskChar *chars = text.chars;
	int32_t count = 0;

	for (int32_t i = start; i < end; i++)
		count += (any_sign ? !SskIsSpace(chars[i]) : SskIsWordChar(chars[i])) &&
				 !(i >= 2 && chars[i] == chars[i - 1] && chars[i] == chars[i - 2]);
	return count;
}

SskCovered
SskCover(const SskModelTerm *term, SskKnownRuns *known, SskText text)
{
	SskCovered covered = {CountLetters(text, 0, text.length, false), 0};
	bool any_sign = covered.letters == 0;
	int32_t reached = 0;
	Runs runs;
	SskText run;

	if (any_sign)
		covered.letters = CountLetters(text, 0, text.length, true);
	if (term->inputs == SSK_SUPPORT && known->count == 0)
		ListSupport(term, known);
	for (Begin(&runs, &term->kernel, text); Next(&runs, &run);)
	{
		if (runs.span.end <= reached ||
			(term->inputs == SSK_SUPPORT ? SskVocabularyFind(known, run)
										 : SskTermFind(term, run)) == SSK_NOT_FOUND)
			continue;
		covered.known +=
			CountLetters(text, SSK_MAX(reached, runs.span.start), runs.span.end, any_sign);
		reached = runs.span.end;
	}
	return covered;
}
