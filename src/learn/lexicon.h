/*
 * One term's features with their idf and weights, in arrays that are stored and
 * used as they are. A feature is a row, and is known by its key alone. Rows are
 * grouped by a hash of the key, so a lookup reads one short run of keys.
 *
 * Idf and weights have 16 bits. Training sees the rounded idf, and a weight is
 * off by at most 1 / 65,534 of its function's largest, far within the solver's
 * tolerance.
 */
#ifndef SSK_LEXICON_H
#define SSK_LEXICON_H

#include "base/dispatch.h"
#include "features/keys.h"
#include "learn/weights.h"

#define SSK_IDF_UNIT (1.0 / 1024)

/* A lookup compares this many keys at once. */
#define SSK_LEXICON_PROBE 4

/* Up to this many functions, an index of the rows would take more than their zeros. */
#define SSK_MOST_FULL_FUNCTIONS 16

typedef struct SskLexicon
{
	int32_t count;
	SskKey *keys;
	uint16_t *idf;		 /* in SSK_IDF_UNIT */
	uint16_t unseen_idf; /* of any other feature; 0 if those do not count in a text's norm */
	size_t spelling_bytes;
	uint8_t *spellings; /* of the hashed keys in turn, by SskTextWrite */
	uint32_t *marks;	/* where those of every so many rows start */

	uint32_t bucket_count;
	uint32_t *buckets; /* each one's first row; not stored */

	/*
	 * Row r has the cells from starts[r] up to starts[r + 1]: a weight for each
	 * function or, if it has few, pairs of a function and its weight. Without starts,
	 * every row is full.
	 */
	int32_t function_count;
	double *units; /* of each function's weights */
	uint32_t *starts;
	int16_t *cells;
} SskLexicon;

typedef struct SskLexeme
{
	SskKey key;
	size_t spelling; /* of a hashed key: where it starts among the bytes that come with it */
	uint16_t idf;
	int32_t row; /* set by SskLexiconMake */
} SskLexeme;

/* From distinct keys. It has no weights as yet. */
extern SskLexicon SskLexiconMake(SskLexeme *lexemes, int32_t count, const SskWriter *spellings,
								 uint16_t unseen_idf);

/* A new array, by row, with room for `spare` more. Its spellings are the lexicon's. */
extern SskLexeme *SskLexiconList(const SskLexicon *lexicon, int32_t spare);

/* Takes the rows of the weights from `first_row` on. */
extern void SskLexiconSetWeights(SskLexicon *lexicon, const SskWeights *weights, int32_t first_row);
extern void SskLexiconFree(SskLexicon *lexicon);

extern uint16_t SskRoundIdf(double idf);

SSK_INLINE uint32_t
SskLexiconBucket(const SskLexicon *lexicon, SskKey key)
{
	return (uint32_t) ((SskKeyMix(key) >> 32) * lexicon->bucket_count >> 32);
}

SSK_INLINE size_t
SskLexiconRowStart(const SskLexicon *lexicon, int32_t row)
{
	return lexicon->starts != NULL ? lexicon->starts[row] : (size_t) row * lexicon->function_count;
}

/* Each key's row, or SSK_NOT_FOUND. */
SSK_DECLARE_VARIANTS(void, SskLexiconFind,
					 (const SskLexicon *lexicon, const SskKey *keys, int32_t count,
					  int32_t *restrict rows));

/* Adds up to this many rows' weights, times their values, to sums in the functions' units. */
#define SSK_LEXICON_BATCH 1024

SSK_DECLARE_VARIANTS(void, SskLexiconApply,
					 (const SskLexicon *lexicon, const int32_t *rows, const double *values,
					  int32_t count, double *restrict sums));

/* Lists a row's weights that are not 0, and returns how many. */
extern int32_t SskLexiconRow(const SskLexicon *lexicon, int32_t row, SskWeightEntry *entries);

/* The result of either lasts until the buffer's next use. */
extern SskText SskLexiconSpell(const SskLexicon *lexicon, int32_t row, SskTextBuffer *buffer);
extern SskText SskLexemeSpell(SskLexeme lexeme, const uint8_t *spellings, size_t size,
							  SskTextBuffer *buffer);

/* Reading checks all that scoring relies on; SskLexiconCheck, the spellings too. */
extern void SskLexiconWrite(const SskLexicon *lexicon, SskWriter *writer);
extern SskLexicon SskLexiconRead(SskReader *reader, int32_t function_count);
extern void SskLexiconCheck(const SskLexicon *lexicon);

#endif
