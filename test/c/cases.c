/* Seeded kernels and texts that stray into the corners. */
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "oracle.h"

#define CHARACTERS_SHOWN 70

typedef struct Alphabet
{
	SskChar first;
	int32_t letters;
} Alphabet;

/* They straddle the widths of 7, 8 and 16 bits that a packed key or a narrow lane could have. */
static const Alphabet alphabets[] = {{'a', 1},		{'a', 2},		 {'a', 2},	  {'a', 4},
									 {'a', 4},		{'a', 8},		 {'a', 26},	  {'a', 26},
									 {'!', 94},		{0x7C, 8},		 {0xFC, 8},	  {0x430, 32},
									 {0x4E00, 300}, {0x4E00, 20000}, {0xFFFC, 8}, {0x1F600, 3},
									 {0x20000, 40}, {0x10FFFC, 4},	 {1, 3}};

static bool
OneIn(int32_t chances)
{
	return RandomBetween(1, chances) == 1;
}

static int32_t
RandomGap(void)
{
	static const int32_t gaps[] = {0, 1, 2,	 3,	 3,	 3,	 3,	 4,	 5,	 6,	  7,
								   8, 9, 15, 16, 17, 31, 32, 40, 70, 300, 1000000};

	return RANDOM_CHOICE(gaps);
}

static void
ChooseLengths(SskKernel *kernel)
{
	static const int32_t lengths[] = {1, 2, 2, 3, 3, 3,	 3,	 3,	 4,	 4,
									  5, 6, 7, 8, 9, 12, 16, 17, 31, 32};

	kernel->n_min = kernel->n_max = RANDOM_CHOICE(lengths);
	if (OneIn(5))
		kernel->n_min = RandomBetween(1, kernel->n_max);
	if (kernel->kind == SSK_KIND_DISTINCT && OneIn(3))
		kernel->n_min = kernel->n_max = SSK_ALL_LENGTHS;
}

SskKernel
CaseKernel(SskKind kind)
{
	static const double lambdas[] = {0.001, 0.01, 0.1, 0.3, 0.5, 0.5, 0.5, 0.75, 0.9, 0.999, 1, 1};
	SskKernel kernel = SskKernelDefault(kind);

	if (kind == SSK_KIND_AUTO)
	{
		kernel.idf = OneIn(4);
		return kernel;
	}
	kernel.normalized = OneIn(2);
	if (kind == SSK_KIND_WORD)
	{
		kernel.clean = OneIn(2) ? SSK_CLEAN_NONE : SSK_CLEAN_WORDS;
		kernel.n_max = RandomBetween(1, 3);
		kernel.n_min = RandomBetween(1, kernel.n_max);
	}
	else
		ChooseLengths(&kernel);
	if (kind == SSK_KIND_SSK || kind == SSK_KIND_LP || kind == SSK_KIND_SPAN)
		kernel.lambda = OneIn(8) ? 0.001 + 0.999 * RandomFraction() : RANDOM_CHOICE(lambdas);
	if (kind == SSK_KIND_LP)
		kernel.theta = kernel.n_min < kernel.n_max || OneIn(4) ? SSK_DEFAULT_THETA
															   : 2 * kernel.n_min + RandomGap();
	if (kind == SSK_KIND_SPAN)
		kernel.gap = RandomGap();
	if (kind == SSK_KIND_NGRAM || kind == SSK_KIND_WORD)
		kernel.binary = OneIn(3);
	kernel.idf = OneIn(4) && SskKernelIsLinear(&kernel);
	kernel.sublinear = OneIn(5) && SskKernelIsLinear(&kernel);
	SskKernelValidate(&kernel);
	return kernel;
}

static SskText
Compose(const SskKernel *kernel, int32_t length, Alphabet alphabet, bool lookalikes)
{
	SskText text = RandomText(length, alphabet.first, alphabet.letters);
	SskChar *chars = (SskChar *) text.chars;
	int32_t period = OneIn(6) ? RandomBetween(1, 7) : length;
	bool has_runs = OneIn(6);
	int32_t word_length = RandomBetween(2, 12);

	for (int32_t i = 0; i < length; i++)
	{
		if (i >= period)
			chars[i] = chars[i - period];
		else if (has_runs && i > 0 && !OneIn(12))
			chars[i] = chars[i - 1];
		else if (kernel->kind == SSK_KIND_WORD && i > 0 && chars[i - 1] != ' ' &&
				 OneIn(word_length))
			chars[i] = ' ';
		else if (lookalikes && OneIn(5))
			chars[i] += OneIn(2) ? 0x100 : 0x10000;
	}
	return text;
}

SskText
CasePadded(SskText text)
{
	SskChar *chars = SSK_NEW(SskChar, text.length + 2);

	chars[0] = chars[text.length + 1] = ' ';
	SskCopy(chars + 1, text.chars, sizeof(SskChar) * text.length);
	return text.length > 0 ? (SskText){chars, text.length + 2} : text;
}

SskText *
CaseTexts(const SskKernel *kernel, int32_t count, int32_t length)
{
	SskText *texts = SSK_NEW(SskText, count);
	Alphabet alphabet = RANDOM_CHOICE(alphabets);

	/* Characters whose low bits are equal must still differ. */
	bool lookalikes = alphabet.first < 0x1000 && OneIn(6);

	for (int32_t i = 0; i < count; i++)
	{
		int32_t choice = i == 0 ? 0 : RandomBetween(0, 15);

		if (choice < 7)
			texts[i] = Compose(kernel, RandomBetween(SSK_MAX(0, length - 2), length + 2), alphabet,
							   lookalikes);
		else if (choice < 9)
			texts[i] = Compose(kernel, RandomBetween(0, length), alphabet, lookalikes);
		else if (choice < 11)
			texts[i] = Compose(kernel, RandomBetween(0, SSK_MIN(length, 9)), alphabet, lookalikes);
		else
		{
			/* Compilers differ in the order of a call's arguments. */
			int32_t edits = choice == 11 ? 0 : RandomBetween(1, 1 + length / 8);

			texts[i] = RandomEdit(texts[RandomBetween(0, i - 1)], edits);
		}
	}
	for (int32_t i = 0; i < count && (kernel->clean & SSK_CLEAN_PADDED); i++)
		texts[i] = CasePadded(texts[i]);
	return texts;
}

SskText
CaseText(const char *utf8)
{
	const utf8proc_uint8_t *next = (const utf8proc_uint8_t *) utf8;
	SskChar *chars = SSK_NEW(SskChar, strlen(utf8));
	int32_t length = 0;

	while (*next)
		next += utf8proc_iterate(next, -1, (utf8proc_int32_t *) &chars[length++]);
	return (SskText){SSK_RESIZE(chars, length), length};
}

static const char *
Beginning(SskText text)
{
	return SskTextToUtf8((SskText){text.chars, SSK_MIN(text.length, CHARACTERS_SHOWN)},
						 &(size_t){0});
}

const char *
CaseDescribe(const SskKernel *kernel, SskText s, SskText t)
{
	static char description[1024];
	uint64_t mark = TestMemoryMark();

	snprintf(description, sizeof(description), "%s on '%s' (%d) and '%s' (%d)",
			 SskKernelFormat(kernel, NULL), Beginning(s), s.length, Beginning(t), t.length);
	TestMemoryRelease(mark);
	return description;
}
