#include "learn/attribution.h"

#include <math.h>

#include "base/sort.h"
#include "features/stream.h"
#include "learn/interpret.h"

/* Under a kernel with many patterns, occurrences are looked for up to this gap. */
#define USUAL_GAP 2

/* One column as it was given, and its words. */
typedef struct Column
{
	SskText given;
	bool has_letters;
	SskWordShare *words;
	int32_t count;
} Column;

/* A word, or else a run of other characters, starts there. */
static int32_t
PieceEnd(const Column *column, int32_t start)
{
	const SskChar *chars = column->given.chars;
	int32_t end = start + 1;

	while (end < column->given.length &&
		   (column->has_letters ? !SskIsWordBoundary(chars[end - 1], chars[end])
								: !SskIsSpace(chars[end - 1]) && !SskIsSpace(chars[end])))
		end++;
	SskCheckInterrupts();
	return end;
}

static bool
StartsWord(const Column *column, int32_t start)
{
	SskChar c = column->given.chars[start];

	return column->has_letters ? SskIsWordChar(c) : !SskIsSpace(c);
}

/* Fills in the words, unless there is no room for them, and counts them. */
static void
ListWords(Column *column, int32_t number)
{
	int32_t bytes = 0;

	column->count = 0;
	for (int32_t start = 0, end; start < column->given.length; start = end)
	{
		end = PieceEnd(column, start);
		if (StartsWord(column, start) && column->words != NULL)
			column->words[column->count] =
				(SskWordShare){number, start, bytes, {column->given.chars + start, end - start}, 0};
		column->count += StartsWord(column, start);
		for (const SskChar *c = column->given.chars + start; c < column->given.chars + end; c++)
			bytes += 1 + (*c >= 0x80) + (*c >= 0x800) + (*c >= 0x10000);
	}
}

/* Where a cleaned piece ends if it comes next in the cleaned text, after any spaces; or `at`. */
static int32_t
MatchPiece(SskText cleaned, int32_t at, SskText piece)
{
	int32_t start = at;

	while (start < cleaned.length && SskIsSpace(cleaned.chars[start]))
		start++;
	if (piece.length > 0 && piece.length <= cleaned.length - start &&
		SskTextEqual((SskText){cleaned.chars + start, piece.length}, piece))
		return start + piece.length;
	return at;
}

/* A new array: the word that each character of the cleaned text belongs to. */
static int32_t *
FindOwners(const Column *column, SskText cleaned, SskCleaning cleaning)
{
	int32_t *owners = SSK_NEW(int32_t, cleaned.length);
	SskTextBuffer buffer = {0};
	int32_t passed = 0;
	int32_t owner = 0;
	int32_t at = 0;

	for (int32_t start = 0, end; start < column->given.length; start = end)
	{
		size_t size;
		char *utf8;
		int32_t reached;

		end = PieceEnd(column, start);
		if (SskIsSpace(column->given.chars[start]))
		{
			owner = SSK_MIN(passed, column->count - 1);
			continue;
		}
		utf8 = SskTextToUtf8((SskText){column->given.chars + start, end - start}, &size);
		reached = MatchPiece(
			cleaned, at, SskWithoutPadding(SskCleanText(utf8, size, cleaning, &buffer), cleaning));
		SskFree(utf8);
		if (StartsWord(column, start))
		{
			owner = passed++;

			/* It was cleaned otherwise beside its neighbours. Catch up at the next space. */
			for (bool is_lost = reached == at; is_lost && reached < cleaned.length;)
				is_lost = ++reached < cleaned.length && !SskIsSpace(cleaned.chars[reached]);
		}
		while (at < reached)
			owners[at++] = owner;
	}
	while (at < cleaned.length)
		owners[at++] = column->count - 1;
	SskFree(buffer.chars);
	return owners;
}

static void
ShareAmongChars(SskText text, SskSpan span, double amount, double *amounts)
{
	int32_t signs = 0;

	for (int32_t i = span.start; i < span.end; i++)
		signs += !SskIsSpace(text.chars[i]);
	for (int32_t i = span.start; i < span.end; i++)
		if (signs == 0 || !SskIsSpace(text.chars[i]))
			amounts[i] += amount / (signs > 0 ? signs : span.end - span.start);
}

/* Without `amounts`, adds up the weights of each feature's occurrences; with them, shares by those.
 */
static void
VisitOccurrences(const SskTally *tally, const SskTermWork *work, double *weights, double *amounts)
{
	for (int index = 0; index < work->prepared->part_count; index++)
	{
		SskPart part = work->prepared->parts[index].part;
		SskStream stream;

		if (part.n == SSK_ALL_LENGTHS)
			continue;
		if (part.any_gap || part.patterns > SSK_MAX_PATTERNS)
			part.gap = USUAL_GAP;
		for (SskStreamBegin(&stream, &part, work->text); SskStreamNext(&stream);)
			for (int32_t i = 0; i < stream.count; i++)
			{
				SskChar room[SSK_MAX_N];
				int32_t id =
					SskVocabularyFind(&tally->vocabulary, SskStreamSpell(&stream, i, room));

				if (id != SSK_NOT_FOUND && amounts == NULL)
					weights[id] += stream.pattern.weight;
				else if (id != SSK_NOT_FOUND && weights[id] > 0)
					ShareAmongChars(work->text, SskStreamSpan(&stream, i),
									tally->amounts[id] * (stream.pattern.weight / weights[id]),
									amounts);
			}
	}
}

static void
AddTerm(Column *column, const SskModel *model, SskTermWork *work, int32_t outcome)
{
	SskText text = work->text;
	int32_t *owners = FindOwners(column, text, work->term->kernel.clean);
	double *amounts = SSK_NEW_ZERO(double, text.length);
	double *weights;
	double unplaced = 0;
	SskTally tally = {0};

	SskTallyOutcome(&tally, model, work, outcome);
	weights = SSK_NEW_ZERO(double, tally.vocabulary.count);
	VisitOccurrences(&tally, work, weights, NULL);
	VisitOccurrences(&tally, work, weights, amounts);
	for (int32_t id = 0; id < tally.vocabulary.count; id++)
		unplaced += weights[id] > 0 ? 0 : tally.amounts[id];
	ShareAmongChars(text, (SskSpan){0, text.length}, unplaced, amounts);
	for (int32_t i = 0; i < text.length; i++)
		column->words[owners[i]].amount += amounts[i];
	SskTallyFree(&tally);
	SskFree(weights);
	SskFree(amounts);
	SskFree(owners);
}

static int
CompareShares(const void *a, const void *b, void *model)
{
	double first = ((const SskWordShare *) a)->amount;
	double second = ((const SskWordShare *) b)->amount;

	if (((const SskModel *) model)->options.task == SSK_REGRESSION)
		return (fabs(first) < fabs(second)) - (fabs(first) > fabs(second));
	return (first < second) - (first > second);
}

SskWordShare *
SskShareAmongWords(const SskModel *model, SskBody body, int32_t outcome, int64_t *count)
{
	SskWordShare *words = NULL;

	*count = 0;
	for (int32_t number = 0; number < model->columns; number++)
	{
		Column column = {.given =
							 SskCleanColumn(body, number, SSK_CLEAN_NONE, &(SskTextBuffer){0})};

		for (int32_t i = 0; i < column.given.length && !column.has_letters; i++)
			column.has_letters = SskIsWordChar(column.given.chars[i]);
		ListWords(&column, number);
		column.words = SSK_RESIZE(words, *count + column.count) + *count;
		ListWords(&column, number);
		*count += column.count;
		for (int32_t t = 0; t < model->kernel.count && column.count > 0; t++)
		{
			SskTermWork work = SskTermWorkMake(&model->terms[number * model->kernel.count + t]);

			SskTermLoad(&work, body);
			AddTerm(&column, model, &work, outcome);
			SskTermWorkFree(&work);
		}
	}
	for (int64_t i = 0; i < *count; i++)
		if (!isfinite(words[i].amount))
			SskError(SSK_OUT_OF_RANGE, "Train with a normalized kernel.",
					 "a word's share overflows");
	SskSort(words, *count, sizeof(SskWordShare), CompareShares, (void *) model);
	return words;
}
