/* Training rows, as they arrive. */
#ifndef SSK_EXAMPLES_H
#define SSK_EXAMPLES_H

#include "base/spool.h"
#include "features/vocabulary.h"
#include "text/body.h"

#define SSK_MAX_LABELS 10000

typedef struct SskExample
{
	const char *bytes; /* NULL if in the spool */
	int64_t offset;
	size_t size;
	double target; /* with labels: the id of its set of them */
} SskExample;

/* Starts zeroed. */
typedef struct SskExamples
{
	int32_t count;
	int32_t capacity;
	SskExample *rows;
	int32_t columns;
	double bytes; /* of all bodies */
	SskVocabulary labels;
	SskVocabulary sets; /* spelt as their labels' ids + 1, ascending */
	SskArena arena;
	SskSpool *spool; /* if the owner sets one, further bodies go there */
} SskExamples;

/* Both copy the body. The ids are those of SskExamplesLabel; they get sorted, and may repeat. */
extern void SskExamplesAdd(SskExamples *examples, SskBody body, double target);
extern void SskExamplesAddLabelled(SskExamples *examples, SskBody body, SskChar *ids,
								   int32_t count);

/* Returns the target, unless it is not finite. */
extern double SskRequireTarget(double target, const char *function);

/* The label's id + 1. */
extern SskChar SskExamplesLabel(SskExamples *examples, SskText label);

/* Sets *copy to what the caller must SskFree. */
extern SskBody SskExampleBody(const SskExamples *examples, int32_t row, void **copy);

/* Sorts a set of labels and drops repeats. Returns how many are left. */
extern int32_t SskSortLabelSet(SskChar *ids, int32_t count);

/* For passing between processes: one row at a time, in order, until the reader is at its end. */
extern void SskExamplesWrite(const SskExamples *examples, SskWriter *writer);
extern void SskExamplesReadRow(SskExamples *examples, SskReader *reader);

#endif
