/* An ssk_model argument, unpacked and ready to score. */
#ifndef SSK_MODEL_TYPE_H
#define SSK_MODEL_TYPE_H

#include "pg/call.h"
#include "learn/scorer.h"

/*
 * It lives in the backend's cache of stored values, and its scorer with it, so
 * that neither is made again when rows alternate between models or each is a
 * statement of its own.
 */
typedef struct SskOpenModel
{
	const SskModel *model;

	/* Set by SskModelScore, until its next call. */
	SskText text;
	const double *decisions;
	SskScorer *scorer;

	/* The rest is private. */
	MemoryContext scratch; /* NULL until a text is scored */
	MemoryContext work;	   /* below it, with ssk.max_memory */
	size_t most_scratch;
	bool is_usable; /* false while scoring, and so after an error in that */
	SskTextBuffer buffer;
} SskOpenModel;

/* The first argument. This takes the call's fn_extra. */
extern SskOpenModel *SskModelArgument(FunctionCallInfo fcinfo);

extern void SskModelScore(SskOpenModel *open, Datum body);

#endif
