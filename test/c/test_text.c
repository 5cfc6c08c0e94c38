/* Cleaning against utf8proc's own NFKC case folding of whole strings, and the text helpers. */
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "oracle.h"

/* The Unicode property White_Space. */
static bool
IsWhiteSpace(SskChar c)
{
	return (c >= 0x09 && c <= 0x0D) || c == 0x85 ||
		   utf8proc_category_string((utf8proc_int32_t) c)[0] == 'Z';
}

static bool
IsNotWhiteSpace(SskChar c)
{
	return !IsWhiteSpace(c);
}

static char *
Encode(SskText text)
{
	utf8proc_uint8_t *bytes = SskAlloc(4 * (size_t) text.length + 1);
	size_t size = 0;

	for (int32_t i = 0; i < text.length; i++)
		size += utf8proc_encode_char((utf8proc_int32_t) text.chars[i], bytes + size);
	bytes[size] = '\0';
	return (char *) bytes;
}

/* The runs of characters that are kept, joined by one space. */
static SskText
JoinRuns(SskText text, bool (*keeps)(SskChar), bool padded)
{
	SskChar *chars = SSK_NEW(SskChar, text.length + 2);
	int32_t length = 0;

	for (int32_t i = 0; i < text.length; i++)
	{
		if (!keeps(text.chars[i]))
			continue;
		if (length == 0 ? padded : !keeps(text.chars[i - 1]))
			chars[length++] = ' ';
		chars[length++] = text.chars[i];
	}
	if (padded && length > 0)
		chars[length++] = ' ';
	return (SskText){chars, length};
}

static SskText
Folded(SskText text, bool divides_words)
{
	SskChar *chars = SSK_NEW(SskChar, text.length);
	utf8proc_uint8_t *utf8;
	SskText folded;

	for (int32_t i = 0; i < text.length; i++)
		chars[i] = divides_words && text.chars[i] == 0x200B ? ' ' : text.chars[i];
	utf8 = utf8proc_NFKC_Casefold((utf8proc_uint8_t *) Encode((SskText){chars, text.length}));
	folded = JoinRuns(CaseText((char *) utf8), IsNotWhiteSpace, false);
	free(utf8);
	return folded;
}

static void
CheckCleaning(SskText text)
{
	uint64_t mark = TestMemoryMark();
	char *utf8 = Encode(text);
	size_t size = strlen(utf8);
	char *exact = memcpy(SskAlloc(size), utf8, size);
	SskText divided = Folded(text, true);
	SskText words = JoinRuns(divided, OracleIsWordChar, true);
	SskText expected[] = {text, Folded(text, false), words.length > 0 ? words : divided};
	SskTextBuffer buffer = {0};

	for (SskCleaning cleaning = SSK_CLEAN_NONE; cleaning <= SSK_CLEAN_WORDS; cleaning++)
	{
		SskText got = SskCleanText(exact, size, cleaning, &buffer);
		bool right = OracleCompare(got, expected[cleaning]) == 0;

		TapExpect(right, "cleaning %d of '%s' (U+%04X...) gives '%s', not '%s'", cleaning, utf8,
				  text.length > 0 ? text.chars[0] : 0, right ? "" : Encode(got),
				  right ? "" : Encode(expected[cleaning]));
	}
	TestMemoryRelease(mark);
}

static void
CheckEveryCharacter(void)
{
	SskChar chars[64];
	int32_t length = 0;

	for (SskChar c = 1; c < SSK_CODE_POINTS; c++)
	{
		if (!utf8proc_codepoint_valid((utf8proc_int32_t) c))
			continue;
		if (c < 0x3400)
			CheckCleaning((SskText){&c, 1});

		/* Above the arrays in use, only the tags and variation selectors are assigned. */
		if (c < 0x32400 || (c >= 0xE0000 && c < 0xE1000) || c > 0x10FF00)
			chars[length++] = c;
		if (length == SSK_LENGTH_OF(chars) || c == SSK_CODE_POINTS - 1)
		{
			CheckCleaning((SskText){chars, length});
			length = 0;
		}
	}
	TapVerdict("every character is cleaned as utf8proc does");
}

/* Characters that combine, reorder, expand or vanish, among ordinary ones. */
static SskChar
AwkwardCharacter(void)
{
	static const SskChar ranges[][2] = {
		{'A', 'Z'},		   {'a', 'z'},		 {' ', '@'},	   {0x09, 0x20},	 {0x80, 0x17F},
		{0x300, 0x36F},	   {0x300, 0x30C},	 {0x323, 0x328},   {0x345, 0x345},	 {0x386, 0x3CE},
		{0x400, 0x45F},	   {0x5B0, 0x5BD},	 {0x915, 0x94D},   {0x9BC, 0x9D7},	 {0xB3E, 0xB57},
		{0xF71, 0xF81},	   {0x1100, 0x1112}, {0x1161, 0x1175}, {0x11A7, 0x11C2}, {0x1E00, 0x1FFC},
		{0x2000, 0x206F},  {0x2100, 0x217F}, {0x3000, 0x3003}, {0x304B, 0x309C}, {0x3131, 0x3163},
		{0x3300, 0x33FF},  {0x4E00, 0x4E10}, {0xAC00, 0xAC1D}, {0xFB00, 0xFB06}, {0xFDFA, 0xFDFB},
		{0xFE00, 0xFE0F},  {0xFF01, 0xFF9F}, {0xAD, 0xAD},	   {0x200B, 0x200B}, {0x1D400, 0x1D420},
		{0x1F600, 0x1F610}};
	const SskChar *range = RANDOM_CHOICE(ranges);

	return RandomBetween((int32_t) range[0], (int32_t) range[1]);
}

static void
CheckMixtures(void)
{
	for (int round = 0; round < 15000; round++)
	{
		SskChar chars[200];
		int32_t length = RandomBetween(0, round % 10 == 0 ? SSK_LENGTH_OF(chars) : 8);
		double plain = round % 3 == 0 ? 0 : round % 3 == 1 ? 0.6 : 0.995;

		for (int32_t i = 0; i < length; i++)
			chars[i] = RandomFraction() >= plain  ? AwkwardCharacter()
					   : RandomBetween(0, 5) == 0 ? ' '
												  : (SskChar) RandomBetween(1, 0x7F);
		SskActivePath = round % (SskBestPath() + 1);
		CheckCleaning((SskText){chars, length});
	}
	TapVerdict("mixtures of awkward characters are cleaned as utf8proc does");
}

static int
Sign(int number)
{
	return (number > 0) - (number < 0);
}

static void
CheckHelpers(void)
{
	SskKernel kernel = {.kind = SSK_KIND_SSK};

	for (int round = 0; round < 2000; round++)
	{
		uint64_t mark = TestMemoryMark();
		SskText *texts = CaseTexts(&kernel, 2, RandomBetween(0, 20));
		int order = Sign(strcmp(Encode(texts[0]), Encode(texts[1])));
		SskWriter writer = {0};
		SskTextBuffer buffer = {0};
		SskReader reader;
		size_t size;
		char *utf8 = SskTextToUtf8(texts[0], &size);

		TapExpect(strcmp(utf8, Encode(texts[0])) == 0 && size == strlen(utf8), "encoding '%s'",
				  utf8);
		TapExpect(Sign(SskTextCompare(texts[0], texts[1])) == order, "ordering '%s'", utf8);
		TapExpect(SskTextEqual(texts[0], texts[1]) == (order == 0), "equality of '%s'", utf8);
		TapExpect((SskTextHash(texts[0]) == SskTextHash(texts[1])) == (order == 0), "hashing '%s'",
				  utf8);
		SskTextWrite(texts[0], &writer);
		reader = SskReaderOpen(writer.bytes, writer.size, "text");
		TapExpect(OracleCompare(SskTextRead(&reader, &buffer), texts[0]) == 0 &&
					  reader.next == reader.end,
				  "storing '%s'", utf8);
		TestMemoryRelease(mark);
	}
	TapVerdict("texts are encoded, ordered, hashed and stored as their UTF-8");
}

static void
CleanBytes(void *bytes)
{
	size_t size = strlen(bytes);

	SskCleanText(memcpy(SskAlloc(size), bytes, size), size, SSK_CLEAN_FOLD, &(SskTextBuffer){0});
}

static void
CheckBadBytes(void)
{
	static char samples[][8] = {"a\x80",	"a\xC3",		"\xE2\x82",			"\xF0\x9F\x98",
								"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF",
								"\xC3("};

	for (int i = 0; i < SSK_LENGTH_OF(samples); i++)
	{
		const TestError *error = TestCatch(CleanBytes, samples[i]);

		TapExpect(error && error->code == SSK_MALFORMED, "sample %d", i);
	}
	TapVerdict("bytes that are not UTF-8 are an error");
}

int
main(void)
{
	RandomSeed(5);
	CheckEveryCharacter();
	CheckMixtures();
	CheckHelpers();
	CheckBadBytes();
	return TapDone();
}
