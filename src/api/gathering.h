/* What the aggregates that learn do with each row. */
#ifndef SSK_GATHERING_H
#define SSK_GATHERING_H

#include "pg/aggregate.h"

#include "learn/model.h"
#include "learn/examples.h"

/*
 * Adds the argument `body` and the one after it to examples that lie in the
 * state. Skips a row with a NULL, and returns whether it did not. This takes the
 * call's fn_extra.
 */
extern bool SskGatherRow(FunctionCallInfo fcinfo, void *state, SskExamples *examples, int body,
						 SskLearningTask task, const char *function);

/* Before each row that is added otherwise. Once there is much text, the rest goes to a file. */
extern void SskGatherRoom(FunctionCallInfo fcinfo, SskExamples *examples);

/* Makes a context current that has the group's memory; the other ends it, and stores the model. */
extern MemoryContext SskBeginLearning(void *state);
extern Datum SskEndLearning(MemoryContext caller, SskModel model);

#endif
