/* The aggregate ssk_update. */
#include "api/gathering.h"

#include "api/model_type.h"
#include "learn/update.h"

#define FUNCTION "ssk_update"

typedef struct UpdateState
{
	const SskModel *model; /* pinned in the cache for as long as the group */
	SskIdentity identity;
	SskExamples examples;
} UpdateState;

PG_FUNCTION_INFO_V1(ssk_update_step);
Datum
ssk_update_step(PG_FUNCTION_ARGS)
{
	UpdateState *state = SSK_STATE_ARGUMENT(0);
	SskExamples *examples;
	SskLearningTask task;
	SskDigest first;

	SskRequireArgument(fcinfo, 1, "model", FUNCTION);
	if (state == NULL)
	{
		state = SskStateCreate(fcinfo, sizeof(UpdateState));
		SskStoredIdentify(&state->identity, PG_GETARG_DATUM(1));
		SskStateEnter(state);
		state->model = SskModelPin(PG_GETARG_DATUM(1));
		SskUpdateBegin(state->model, &state->examples);
		SskStateLeave(state);
	}
	first = state->identity.digest;
	SskStoredIdentify(&state->identity, PG_GETARG_DATUM(1));
	if (memcmp(&first, &state->identity.digest, sizeof(first)) != 0)
		SskError(SSK_BAD_PARAMETER, "To update several models, use GROUP BY.",
				 "model of " FUNCTION " must be the same in every row");

	examples = &state->examples;
	task = state->model->options.task;
	if (SskGatherRow(fcinfo, state, examples, 2, task == SSK_ONE_CLASS ? SSK_CLASSIFICATION : task,
					 FUNCTION))
		SskRequireColumns(state->model, (SskBody){.columns = examples->columns});
	if (examples->labels.count > SskOutcomeSvm(state->model).label_count)
		SskError(SSK_BAD_PARAMETER, "A new label needs the old rows too. Train again.",
				 "label of " FUNCTION " is not one of the model's");
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(ssk_update_final);
Datum
ssk_update_final(PG_FUNCTION_ARGS)
{
	UpdateState *state = (UpdateState *) PG_GETARG_POINTER(0);
	MemoryContext caller = SskBeginLearning(state);

	return SskEndLearning(caller, state->examples.count > 0
									  ? SskUpdate(state->model, &state->examples)
									  : *state->model);
}
