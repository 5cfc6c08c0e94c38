/* A trained model, and its binary form. */
#ifndef SSK_MODEL_H
#define SSK_MODEL_H

#include "features/vocabulary.h"
#include "learn/svm.h"

#define SSK_MODEL_FORMAT 1

/*
 * The SVM's inputs are the entries of a text's left vector over `features`
 * or, if the model keeps support vectors, its kernel values against those.
 */
typedef struct SskModel
{
	SskKernel kernel; /* fitted */
	SskOptions options;
	SskSolver solver; /* the one that ran */
	SskText unicode_version;
	int32_t rows;
	SskText *labels;	 /* as many as the SVM has, in code point order */
	int32_t *label_rows; /* by label */
	SskSvm svm;

	bool keeps_support;
	int32_t support_count;
	SskText *support;
	SskVocabulary features;
	SskArena arena;
} SskModel;

/* With any gap, a text has up to the cube of the alphabet in features; this many are still quick to
 * list.
 */
#define SSK_MOST_CUBED_FEATURES 1e6

extern void SskModelWrite(const SskModel *model, SskWriter *writer);

/*
 * Checks all of the input, and keeps no pointer into it. The features of the
 * result are numbered in code point order.
 */
extern SskModel *SskModelRead(SskReader *reader);

#endif
