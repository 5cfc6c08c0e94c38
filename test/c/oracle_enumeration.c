/* Brute force: every occurrence of every subsequence, one by one. */
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "oracle.h"

/* A search through the lists of positions in a text. */
typedef struct Search
{
	SskText text;
	int32_t n;
	int32_t gap;
	SskChar *spelling; /* of the positions chosen so far */
	SskChar *room;	   /* for copies of it */
	int32_t room_left;
	OracleTerms found;
} Search;

int
OracleCompare(SskText a, SskText b)
{
	for (int32_t i = 0; i < a.length && i < b.length; i++)
		if (a.chars[i] != b.chars[i])
			return a.chars[i] < b.chars[i] ? -1 : 1;
	return a.length - b.length;
}

void
OracleAppend(OracleTerms *terms, OracleTerm term)
{
	if (terms->count == terms->capacity)
	{
		terms->capacity = 2 * terms->capacity + 16;
		SSK_RESIZE(terms->terms, terms->capacity);
	}
	terms->terms[terms->count++] = term;
}

static int
CompareTerms(const void *left, const void *right)
{
	const OracleTerm *a = left;
	const OracleTerm *b = right;
	int order = OracleCompare(a->spelling, b->spelling);

	return order != 0 ? order : a->skipped - b->skipped;
}

/* Sorts the occurrences, and counts those that are alike. */
static OracleTerms
Count(OracleTerms found)
{
	int32_t kept = 0;

	if (found.count > 0)
		qsort(found.terms, found.count, sizeof(OracleTerm), CompareTerms);
	for (int32_t i = 0; i < found.count; i++)
	{
		if (kept > 0 && CompareTerms(&found.terms[kept - 1], &found.terms[i]) == 0)
			found.terms[kept - 1].amount++;
		else
			found.terms[kept++] = found.terms[i];
	}
	found.count = kept;
	return found;
}

static void
Record(Search *search, int32_t length, int32_t skipped)
{
	if (search->room_left < length)
	{
		search->room_left = 16 * length + search->found.count;
		search->room = SSK_NEW(SskChar, search->room_left);
	}
	memcpy(search->room, search->spelling, sizeof(SskChar) * length);
	OracleAppend(&search->found, (OracleTerm){{search->room, length}, skipped, 1});
	search->room += length;
	search->room_left -= length;
}

/* Takes `position` as the last of `length` positions that start at `first`. */
static void
Extend(Search *search, int32_t first, int32_t position, int32_t length)
{
	int32_t skipped = position - first + 1 - length;

	search->spelling[length - 1] = search->text.chars[position];
	if (length == search->n || search->n == SSK_ALL_LENGTHS)
		Record(search, length, skipped);
	if (length == search->n)
		return;
	for (int32_t next = position + 1;
		 next + SSK_MAX(search->n - length, 1) <= search->text.length &&
		 next - first - length <= search->gap;
		 next++)
		Extend(search, first, next, length + 1);
}

OracleTerms
OracleOccurrences(SskText text, int32_t n, int32_t gap)
{
	Search search = {.text = text, .n = n, .gap = gap, .spelling = SSK_NEW(SskChar, text.length)};

	for (int32_t first = 0; first < text.length; first++)
		Extend(&search, first, first, 1);
	return Count(search.found);
}

bool
OracleIsWordChar(SskChar c)
{
	const char *category = utf8proc_category_string((utf8proc_int32_t) c);

	return category[0] == 'L' || category[0] == 'M' || category[0] == 'N';
}

static bool
IsNotSpace(SskChar c)
{
	return c != ' ';
}

static OracleTerms
Runs(SskText text, bool (*belongs)(SskChar))
{
	OracleTerms found = {0};
	int32_t start = 0;

	for (int32_t end = 0; end <= text.length; end++)
	{
		if (end < text.length && belongs(text.chars[end]))
			continue;
		if (end > start)
			OracleAppend(&found, (OracleTerm){{text.chars + start, end - start}, 0, 1});
		start = end + 1;
	}
	return found;
}

/* The pieces that clean=words would leave, whether or not the text has been through it. */
OracleTerms
OracleWords(SskText text, int32_t n)
{
	OracleTerms words = Runs(text, OracleIsWordChar);
	OracleTerms found = {0};

	if (words.count == 0)
		words = Runs(text, IsNotSpace);
	for (int32_t first = 0; first + n <= words.count; first++)
	{
		SskChar *chars = SSK_NEW(SskChar, text.length + 1);
		int32_t length = 0;

		for (int32_t i = first; i < first + n; i++)
		{
			for (int32_t k = 0; k < words.terms[i].spelling.length; k++)
				chars[length++] = words.terms[i].spelling.chars[k];
			chars[length++] = ' ';
		}
		OracleAppend(&found, (OracleTerm){{SSK_RESIZE(chars, length), length - 1}, 0, 1});
	}
	return Count(found);
}
