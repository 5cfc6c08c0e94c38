#include "features/alphabet.h"

#include <string.h>

/* Pages never touched take no memory. */
uint64_t SskCharTable[SSK_CODE_POINTS];

static void
ClearTable(const SskChar *chars, int32_t length)
{
	for (int32_t i = 0; i < length; i++)
		SskCharTable[chars[i]] = 0;
}

SskAlphabet
SskAlphabetShared(SskText a, SskText b)
{
	const uint64_t only_in_b = 1;
	const uint64_t first_code = 2;
	const SskText texts[2] = {a, b};
	SskAlphabet alphabet = {0};

	alphabet.chars = SSK_NEW(SskChar, SSK_MIN(a.length, SSK_CODE_POINTS));
	alphabet.codes[0] = SSK_NEW(int32_t, a.length);
	alphabet.codes[1] = SSK_NEW(int32_t, b.length);

	for (int32_t j = 0; j < b.length; j++)
		SskCharTable[b.chars[j]] = only_in_b;
	for (int32_t i = 0; i < a.length; i++)
		if (SskCharTable[a.chars[i]] == only_in_b)
		{
			SskCharTable[a.chars[i]] = first_code + (uint64_t) alphabet.size;
			alphabet.chars[alphabet.size++] = a.chars[i];
		}
	for (int side = 0; side < 2; side++)
		for (int32_t i = 0; i < texts[side].length; i++)
		{
			uint64_t entry = SskCharTable[texts[side].chars[i]];

			alphabet.codes[side][i] =
				entry >= first_code ? (int32_t) (entry - first_code) : alphabet.size;
		}
	ClearTable(b.chars, b.length);
	SskCheckInterrupts();
	return alphabet;
}

void
SskAlphabetFree(SskAlphabet *alphabet)
{
	SskFree(alphabet->chars);
	SskFree(alphabet->codes[0]);
	SskFree(alphabet->codes[1]);
}

void
SskSortPositions(const int32_t *codes, int32_t length, int32_t size, int32_t *starts,
				 int32_t *positions)
{
	memset(starts, 0, ((size_t) size + 3) * sizeof(int32_t));
	for (int32_t i = 0; i < length; i++)
		starts[codes[i] + 2]++;
	for (int32_t code = 0; code <= size; code++)
		starts[code + 2] += starts[code + 1];
	for (int32_t i = 0; i < length; i++)
		positions[starts[codes[i] + 1]++] = i;
}

int32_t
SskCountDistinct(SskText text, int32_t enough)
{
	int32_t count = 0;
	int32_t seen = 0;

	for (; seen < text.length && count < enough; seen++)
	{
		count += SskCharTable[text.chars[seen]] == 0;
		SskCharTable[text.chars[seen]] = 1;
	}
	ClearTable(text.chars, seen);
	return count;
}

int32_t
SskEncodeText(SskText text, int32_t most, SskChar *chars, SskChar *codes)
{
	uint32_t size = 0;
	int32_t done = 0;

	for (; done < text.length && size < (uint32_t) most; done++)
	{
		SskChar c = text.chars[done];
		uint32_t code = SSK_MIN((uint32_t) SskCharTable[c] - 1, size);

		chars[size] = c;
		codes[done] = code;
		SskCharTable[c] = code + 1;
		size += code == size;
	}
	ClearTable(chars, (int32_t) size);
	return done == text.length ? (int32_t) size : 0;
}

int64_t
SskCountCoincidences(SskText text)
{
	uint64_t count = 0;

	for (int32_t i = 0; i < text.length; i++)
		count += SskCharTable[text.chars[i]]++;
	ClearTable(text.chars, text.length);
	return (int64_t) count;
}
