#include "text/loose.h"

#include <utf8proc.h>

/* Latin, Greek and Cyrillic letters without their accents all lie below this. */
#define ARMENIAN 0x530
#define TATWEEL 0x640

/* A Greek letter can have three marks. */
#define MOST_PIECES 4

/* Letters that Unicode does not decompose, and Persian kaf and yeh. */
static const SskChar replacements[][2] = {{0xF8, 'o'},	  {0x111, 'd'},	 {0x127, 'h'}, {0x131, 'i'},
										  {0x142, 'l'},	  {0x167, 't'},	 {0x180, 'b'}, {0x1B6, 'z'},
										  {0x1E5, 'g'},	  {0x237, 'j'},	 {0x268, 'i'}, {0x289, 'u'},
										  {0x6A9, 0x643}, {0x6CC, 0x64A}};

/* The blocks whose marks are accents, or vowel and reading signs of Hebrew and Arabic. */
static const SskChar optional_marks[][2] = {{0x300, 0x6FF},	  {0x898, 0x8FF},	{0x1AB0, 0x1AFF},
											{0x1DC0, 0x1DFF}, {0xFB1E, 0xFB1E}, {0xFE20, 0xFE2F}};

static SskChar
WithoutAccents(SskChar c)
{
	int32_t pieces[MOST_PIECES];
	int unused = 0;
	utf8proc_ssize_t count =
		utf8proc_decompose_char((int32_t) c, pieces, MOST_PIECES, UTF8PROC_DECOMPOSE, &unused);

	return count > 1 && count <= MOST_PIECES && pieces[0] < ARMENIAN && SskIsWordChar(c)
			   ? (SskChar) pieces[0]
			   : c;
}

SskChar
SskLoosen(SskChar c)
{
	utf8proc_category_t category = utf8proc_category((int32_t) c);

	/* Unicode counts # as punctuation, but it tells C# from C. */
	if (category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO && c != '#')
		return ' ';
	if (c == TATWEEL)
		return SSK_DROPPED;
	for (int i = 0; i < SSK_LENGTH_OF(optional_marks) && category == UTF8PROC_CATEGORY_MN; i++)
		if (c >= optional_marks[i][0] && c <= optional_marks[i][1])
			return SSK_DROPPED;
	c = WithoutAccents(c);
	for (int i = 0; i < SSK_LENGTH_OF(replacements); i++)
		if (c == replacements[i][0])
			return replacements[i][1];
	return c;
}
