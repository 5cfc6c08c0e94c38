/*
 * A model's functions add up what each term of its kernel makes of each column.
 * A term's inputs are the entries of a text's left vector or, if it keeps support
 * vectors, the text's kernel values against those. Each input is a row of weights.
 */
#ifndef SSK_TERM_H
#define SSK_TERM_H

#include "kernel/vector.h"
#include "learn/lexicon.h"
#include "text/body.h"

/* With any gap, a text has up to the cube of the alphabet in features; this many are quick to list.
 */
#define SSK_MOST_CUBED_FEATURES 1e6

/* The numbers are stored. */
typedef enum SskInputs
{
	SSK_FEATURES = 0, /* from libsvm, whose exact weights they keep; and in format 1 */
	SSK_SUPPORT = 1,
	SSK_LEXICON = 2 /* from liblinear */
} SskInputs;

typedef struct SskModelTerm
{
	SskKernel kernel; /* fitted, unless the lexicon has its idf */
	int32_t column;
	SskInputs inputs;
	SskLexicon lexicon;

	/* Otherwise. */
	SskWeights weights;
	SskVocabulary features;
	int32_t support_count;
	SskText *support;
} SskModelTerm;

/* Under lp, a feature has a row for each slot. */
extern int32_t SskTermFeatureCount(const SskModelTerm *term);
extern int32_t SskTermRowCount(const SskModelTerm *term);

/* No fewer than the weights that it has. */
extern size_t SskTermWeightBound(const SskModelTerm *term);

/* A feature's number, or SSK_NOT_FOUND. */
extern int32_t SskTermFind(const SskModelTerm *term, SskText feature);

/* Lists a row's weights, given room for one in each function, and returns how many. */
extern int32_t SskTermRow(const SskModelTerm *term, int32_t row, SskWeightEntry *entries);

/* A term at work on one text after another. After an error in it, make a new one. */
typedef struct SskTermWork
{
	const SskModelTerm *term;
	SskText text;
	SskPrepared *prepared; /* of that */
	SskVector vector;

	/* The rest is private. */
	SskTextBuffer buffer;
	SskTextBuffer spelling;

	/* By row of the lexicon, plus 1; all 0 between parts. */
	uint8_t *seen;
	float *amounts;
} SskTermWork;

extern SskTermWork SskTermWorkMake(const SskModelTerm *term);
extern void SskTermWorkFree(SskTermWork *work);

/* Cleans the term's column; the next function then fills the vector with its known features. */
extern void SskTermLoad(SskTermWork *work, SskBody body);
extern void SskTermVectorize(SskTermWork *work);

/* Lasts until the next call. */
extern SskText SskTermSpell(SskTermWork *work, int32_t feature);

#endif
