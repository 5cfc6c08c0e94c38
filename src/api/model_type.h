/* An ssk_model argument, ready to score. */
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

	/* The rest is private. */
	SskScorer *scorer;
	MemoryContext scratch; /* NULL until a text is scored */
	MemoryContext work;	   /* below it, with ssk.max_memory */
	MemoryContext caller;
	size_t most_scratch;
	bool is_usable; /* false while scoring, and so after an error in that */
} SskOpenModel;

/* The first argument, and the second if that is `body`. These take the call's fn_extra. */
extern SskOpenModel *SskModelArgument(FunctionCallInfo fcinfo);
extern SskBody SskBodyArgument(FunctionCallInfo fcinfo);

/* A model that is valid as long as the current memory context. */
extern const SskModel *SskModelPin(Datum value);

/*
 * The scorer, loaded with the body. Call it only until SskEndScoring; its results
 * last until the next time.
 */
extern SskScorer *SskBeginScoring(SskOpenModel *open, SskBody body);
extern void SskEndScoring(SskOpenModel *open);

#endif
