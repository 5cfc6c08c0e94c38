/* The best passage, and the index's bound on it, against trying every passage in turn. */
#include <math.h>
#include <string.h>

#include "kernel/fit.h"
#include "match/passage.h"
#include "oracle.h"
#include "stored_rows.h"
#include "text/locate.h"

/* Characters that words are made of. Some have the same byte in a byte text. */
static const char *const alphabets[] = {
	"ab",		 "abc1",		 "etaoinshrdlu", "abcdefghijklmnopqrstuvwxyz0123456789",
	"абвгдеabc", "天气很好的今", "ab+#天气é",	 "कामर",
	"aB.,!-_ \t"};

typedef struct Case
{
	SskKernel kernel;
	SskText given;
	SskText body;
	SskText phrase;
} Case;

static SskText
Clean(SskText text, SskCleaning cleaning)
{
	size_t size;
	char *utf8 = SskTextToUtf8(text, &size);

	return SskCleanText(utf8, size, cleaning, &(SskTextBuffer){0});
}

static SskText
RandomWords(SskText alphabet, int32_t length)
{
	SskChar *chars = SSK_NEW(SskChar, length);
	int32_t word_length = RandomBetween(1, 12);

	for (int32_t i = 0; i < length; i++)
		chars[i] = RandomBetween(0, word_length) == 0
					   ? ' '
					   : alphabet.chars[RandomBetween(0, alphabet.length - 1)];
	return (SskText){chars, length};
}

static Case
RandomCase(const SskKernel *unfitted, int32_t most_body, int32_t most_phrase)
{
	SskText alphabet = CaseText(RANDOM_CHOICE(alphabets));
	SskText given = RandomWords(alphabet, RandomBetween(most_body / 4, most_body));
	int32_t length = RandomBetween(1, SSK_MIN(most_phrase, given.length));
	SskText piece = {given.chars + RandomBetween(0, given.length - length), length};
	SskText phrase = RandomBetween(0, 3) == 0 ? RandomWords(alphabet, length)
											  : RandomEdit(piece, RandomBetween(0, 1 + length / 6));
	SskText rows[] = {Clean(given, unfitted->clean),
					  Clean(RandomWords(alphabet, 20), unfitted->clean)};

	return (Case){SskKernelFit(unfitted, rows, 2), given, rows[0], Clean(phrase, unfitted->clean)};
}

/* From the manual's words. */
static bool
DividesWords(SskText text, int32_t at)
{
	SskChar before;
	SskChar after;

	if (at == 0 || at == text.length)
		return true;
	before = text.chars[at - 1];
	after = text.chars[at];
	if (after == 0x93E)
		return before == ' ';
	return !OracleIsWordChar(before) || !OracleIsWordChar(after) || before >= 0x4E00 ||
		   after >= 0x4E00;
}

static double
Score(const Case *c, SskText core, int32_t start, int32_t end)
{
	static SskChar chars[1000];
	uint64_t mark = TestMemoryMark();
	SskPrepared *a = SskPreparedCreate(&c->kernel);
	SskPrepared *b = SskPreparedCreate(&c->kernel);
	int pad = core.length < c->body.length;
	double score;

	chars[0] = chars[end - start + 1] = ' ';
	memcpy(chars + 1, core.chars + start, sizeof(SskChar) * (end - start));
	SskPrepare(a, (SskText){chars + !pad, end - start + 2 * pad});
	SskPrepare(b, c->phrase);
	score = SskSimilarity(a, b) * (DividesWords(core, end) ? 1 : 15.0 / 16);
	TestMemoryRelease(mark);
	return score;
}

static double
BruteForce(const Case *c, SskText core)
{
	int32_t longest =
		core.length <= 60 ? 60 : 2 * SskWithoutPadding(c->phrase, c->kernel.clean).length + 8;
	double best = 0;

	for (int32_t start = 0; start < core.length; start++)
		for (int32_t end = start + 1;
			 end <= SSK_MIN(start + longest, core.length) && DividesWords(core, start); end++)
			if (!SskIsSpace(core.chars[start]) && !SskIsSpace(core.chars[end - 1]))
				best = fmax(best, Score(c, core, start, end));
	return best;
}

static void
CheckIndex(const Case *c, double similarity, const char *name)
{
	SskSummary *summary = SskSummaryCreate(&c->kernel);
	SskItem *row = StoreRow(summary, c->body, NULL);
	SskSearch *search;

	SskSummaryLoad(summary, c->phrase);
	search = SskPhraseSearchCreate(summary);
	FOR_EACH_PATH()
	{
		TapExpect(RowBound(search, row, 0) >= similarity &&
					  RowBound(search, row, nextafterf((float) similarity, 0)) >= similarity,
				  "the index rules out %.17g for %s", similarity, name);
	}
}

/* Cleaning the span again gives the passage, apart from marks that follow it. */
static void
CheckPlace(const Case *c, SskText core, SskPassage found, const char *name)
{
	SskSpan span =
		SskLocate(c->given, c->kernel.clean, (SskSpan){found.start, found.start + found.length});
	SskText again =
		Clean((SskText){c->given.chars + span.start, span.end - span.start}, c->kernel.clean);

	again = SskWithoutPadding(again, c->kernel.clean);
	TapExpect(Score(c, core, found.start, found.start + found.length) == found.similarity,
			  "the passage has another score under %s", name);
	if (found.start + found.length == core.length ||
		core.chars[found.start + found.length] != 0x93E)
		TapExpect(OracleCompare(again, (SskText){core.chars + found.start, found.length}) == 0,
				  "characters %d to %d are not the passage under %s", span.start, span.end, name);
}

static void
CheckCase(const Case *c)
{
	SskText core = SskWithoutPadding(c->body, c->kernel.clean);
	double expected = BruteForce(c, core);
	const char *name = CaseDescribe(&c->kernel, c->body, c->phrase);
	SskPhrase *phrase = SskPhraseCreate(&c->kernel);
	SskPassage found;

	SskPhraseSet(phrase, c->phrase);
	found = SskBestPassage(phrase, c->body, 0);
	TapExpect(TestClose(found.similarity, expected), "%s gives %.17g, not %.17g", name,
			  found.similarity, expected);
	FOR_EACH_PATH()
	{
		SskPassage again = SskBestPassage(phrase, c->body, found.similarity);

		TapExpect(again.similarity == found.similarity && again.start == found.start &&
					  again.length == found.length,
				  "%s gives another passage when that is the threshold", name);
	}
	if (found.similarity > 0)
		CheckPlace(c, core, found, name);
	if (!SskKernelIsBilinear(&c->kernel))
		CheckIndex(c, found.similarity, name);
}

int
main(void)
{
	static const struct
	{
		const char *kernel;
		int cases;
		int32_t most_body;
		int32_t most_phrase;
	} runs[] = {{"auto", 1500, 12, 4},
				{"auto", 500, 70, 20},
				{"auto", 100, 300, 6},
				{"auto", 60, 300, 45},
				{"auto", 8, 5000, 12},
				{"auto", 4, 500, 200},
				{"auto(idf=true)", 100, 120, 20},
				{"auto(clean=none)", 200, 80, 12},
				{"auto(clean=words)", 100, 80, 12},
				{"span", 50, 80, 12},
				{"span(n=1..3, gap=1, sublinear=true)", 50, 200, 6},
				{"ngram(n=2..4, idf=true)", 100, 200, 8},
				{"ngram(binary=true, clean=words)", 100, 200, 8},
				{"word", 50, 80, 12},
				{"lp(clean=none)", 50, 80, 12}};

	RandomSeed(13);
	for (int i = 0; i < SSK_LENGTH_OF(runs); i++)
	{
		SskKernel kernel = SskKernelParse(runs[i].kernel, NULL);

		for (int round = 0; round < runs[i].cases; round++)
		{
			uint64_t mark = TestMemoryMark();
			Case c = RandomCase(&kernel, runs[i].most_body, runs[i].most_phrase);

			SskActivePath = SskBestPath();
			CheckCase(&c);
			TestMemoryRelease(mark);
		}
		TapVerdict("%s, phrases of up to %d characters in %d", runs[i].kernel, runs[i].most_phrase,
				   runs[i].most_body);
	}
	return TapDone();
}
