/* Training rows in an order that does not depend on how they arrived, and subsets of them. */
#ifndef SSK_DATA_SET_H
#define SSK_DATA_SET_H

#include "kernel/sum.h"
#include "learn/examples.h"

typedef struct SskRow
{
	double target;	/* with labels, an index into the sets; if each row has one, that label */
	int32_t text;	/* an index into the texts */
	int32_t origin; /* its place among the examples */
} SskRow;

/*
 * Labels are in code point order. Rows are sorted by target, then body. Texts are
 * the distinct bodies, shuffled, so that any run of them is a fair sample.
 */
typedef struct SskDataSet
{
	const SskExamples *examples;
	int32_t label_count;
	SskText *labels;
	int32_t set_count;
	SskText *sets; /* spelt as their labels' indexes + 1, ascending */
	int32_t text_count;
	int32_t *texts; /* for each, an example that has it */
	int32_t row_count;
	SskRow *rows;
} SskDataSet;

/* Points into the examples, which must outlast it. */
extern SskDataSet SskDataSetMake(const SskExamples *examples, int32_t seed);

/* The rows of the first texts, with new rows. All else is shared. */
extern SskDataSet SskDataSetSample(const SskDataSet *data, int32_t texts);

/* How many of the first texts have at most that many bytes together; at least one. */
extern int32_t SskTextsWithin(const SskDataSet *data, double bytes);

/* Sets *copy to what the caller must SskFree. */
SSK_INLINE SskBody
SskDataSetBody(const SskDataSet *data, int32_t text, void **copy)
{
	return SskExampleBody(data->examples, data->texts[text], copy);
}

/* A new array of the first texts, as a term cleans its column. */
extern SskText *SskCleanTexts(const SskDataSet *data, const SskTerm *term, int32_t count,
							  SskArena *arena);

SSK_INLINE bool
SskRowHasLabel(const SskDataSet *data, SskRow row, int32_t label)
{
	SskText set = data->sets[(int32_t) row.target];

	for (int32_t i = 0; i < set.length; i++)
		if (set.chars[i] == (SskChar) label + 1)
			return true;
	return false;
}

/* New arrays: how many rows have each label; and the rows by text, with their indexes for origins.
 */
extern int32_t *SskCountLabels(const SskDataSet *data);
extern SskRow *SskRowsByText(const SskDataSet *data);

/* The index of a label in a list in code point order, or SSK_NOT_FOUND. */
extern int32_t SskFindLabel(const SskText *labels, int32_t count, SskText label);

/* The mean of the targets, and their standard deviation, or 1 if they are all equal. */
extern double SskTargetMean(const SskDataSet *data);
extern double SskTargetSpread(const SskDataSet *data);

/* A number below `count`, from a state that starts as SskRandomState. */
SSK_INLINE int32_t
SskRandomBelow(uint64_t *state, int32_t count)
{
	return (int32_t) ((SskKeyMix(++*state) >> 32) * (uint64_t) count >> 32);
}

SSK_INLINE uint64_t
SskRandomState(int32_t seed)
{
	return (uint64_t) seed << 32;
}

#endif
