/* Training rows: as they arrive, and in an order that does not depend on that. */
#ifndef SSK_EXAMPLES_H
#define SSK_EXAMPLES_H

#include "kernel/kernel.h"
#include "features/vocabulary.h"

#define SSK_MAX_LABELS 10000

typedef struct SskExample
{
	SskText text;
	double target; /* in classification, the label's id */
} SskExample;

/* Starts zeroed. Has labels only in classification. */
typedef struct SskExamples
{
	int32_t count;
	int32_t capacity;
	SskExample *rows;
	SskVocabulary labels;
	SskArena arena;
} SskExamples;

/* Both copy the text. */
extern void SskExamplesAdd(SskExamples *examples, SskText text, double target);
extern void SskExamplesAddLabelled(SskExamples *examples, SskText text, SskText label);
extern void SskExamplesMerge(SskExamples *examples, const SskExamples *other);

/* For passing between processes. Reading fills empty examples, keeping every id and position. */
extern void SskExamplesWrite(const SskExamples *examples, SskWriter *writer);
extern void SskExamplesRead(SskExamples *examples, SskReader *reader);

typedef struct SskRow
{
	double target;	/* in classification, an index into the labels */
	int32_t text;	/* an index into the texts */
	int32_t origin; /* its place among the examples */
} SskRow;

/* Labels and texts are distinct and in code point order. Rows are sorted by target, then text. */
typedef struct SskDataSet
{
	int32_t label_count;
	int32_t text_count;
	int32_t row_count;
	SskText *labels;
	SskText *texts;
	SskRow *rows;
} SskDataSet;

/* Points into the examples, which must outlast it. */
extern SskDataSet SskDataSetMake(const SskExamples *examples);

/* A new array: how many rows have each label. */
extern int32_t *SskCountLabels(const SskDataSet *data);

/* SskKernelFit on the rows' texts, and on no other text of the data set. */
extern SskKernel SskKernelFitRows(const SskKernel *kernel, const SskDataSet *data);

#endif
