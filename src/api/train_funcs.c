/*
 * The aggregates ssk_train, ssk_train_regression and ssk_train_one_class. They
 * gather cleaned texts, and train in the final function, which leaves
 * the state as it was.
 */
#include "pg/aggregate.h"

#include <math.h>

#include "utils/memutils.h"

#include "pg/text_cast.h"
#include "api/training_options.h"
#include "learn/train.h"

typedef struct TrainState
{
	SskKernel kernel;
	SskOptions options;
	SskIdentity kernel_identity;
	Jsonb *options_json; /* the first row's, or NULL */
	SskExamples examples;
	SskTextBuffer buffer;
} TrainState;

static const char *
FunctionName(SskLearningTask task)
{
	static const char *const names[] = {"ssk_train", "ssk_train_regression", "ssk_train_one_class"};

	return names[task];
}

static void
RefuseChange(SskLearningTask task, const char *argument)
{
	SskError(SSK_BAD_PARAMETER, "To train several models, use GROUP BY.",
			 "%s of %s must be the same in every row", argument, FunctionName(task));
}

/* Reads the kernel and the options on a group's first row, and compares them on the others. */
static TrainState *
StateForRow(FunctionCallInfo fcinfo, SskLearningTask task, int kernel_argument)
{
	const char *function = FunctionName(task);
	TrainState *state = SSK_STATE_ARGUMENT(0);
	Jsonb *json = NULL;

	if (PG_NARGS() > kernel_argument + 1)
	{
		SskRequireArgument(fcinfo, kernel_argument + 1, "options", function);
		json = PG_GETARG_JSONB_P(kernel_argument + 1);
	}

	if (state == NULL)
	{
		state = SskStateCreate(fcinfo, sizeof(TrainState));
		SskStateEnter(state);
		state->kernel =
			SskAggregateKernel(fcinfo, kernel_argument, SskMatrixKernel(), function).terms->kernel;
		state->options = SskOptionsDefault(task);
		if (json != NULL)
		{
			state->options = SskOptionsFromJson(json, task, &state->examples.arena);
			state->options_json = DatumGetJsonbPCopy(PointerGetDatum(json));
		}
		SskRequireBilinear(&state->kernel, function);
		SskRequireSolver(&state->options, &state->kernel);
		SskStateLeave(state);
	}
	else if (json != NULL && compareJsonbContainers(&json->root, &state->options_json->root) != 0)
		RefuseChange(task, "options");

	if (PG_NARGS() > kernel_argument)
		SskRequireSameKernel(fcinfo, kernel_argument, &state->kernel_identity, function);
	return state;
}

/* The arguments are the state, the body, the target unless for one class, kernel and options. */
static Datum
AddRow(FunctionCallInfo fcinfo, SskLearningTask task)
{
	bool has_target = task != SSK_ONE_CLASS;
	TrainState *state = StateForRow(fcinfo, task, has_target ? 3 : 2);
	SskText label = {0};
	SskText body;

	if (PG_ARGISNULL(1) || (has_target && PG_ARGISNULL(2)))
		PG_RETURN_POINTER(state);
	if (task == SSK_REGRESSION && !isfinite(PG_GETARG_FLOAT8(2)))
		SskError(SSK_BAD_PARAMETER, "Leave such rows out, or make their target NULL.",
				 "target of ssk_train_regression must be finite, not %g", PG_GETARG_FLOAT8(2));
	if (task == SSK_CLASSIFICATION && fcinfo->flinfo->fn_extra == NULL)
		fcinfo->flinfo->fn_extra = SskTextCastOfArgument(fcinfo, 2);
	if (task == SSK_CLASSIFICATION)
		label = SskLabelText(fcinfo->flinfo->fn_extra, PG_GETARG_DATUM(2));

	SskStateEnter(state);
	body = SskTextFromDatum(PG_GETARG_DATUM(1), state->kernel.clean, &state->buffer);
	if (task == SSK_CLASSIFICATION)
		SskExamplesAddLabelled(&state->examples, body, label);
	else
		SskExamplesAdd(&state->examples, body, has_target ? PG_GETARG_FLOAT8(2) : 1);
	SskStateLeave(state);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(ssk_train_step);
Datum
ssk_train_step(PG_FUNCTION_ARGS)
{
	return AddRow(fcinfo, SSK_CLASSIFICATION);
}

PG_FUNCTION_INFO_V1(ssk_train_regression_step);
Datum
ssk_train_regression_step(PG_FUNCTION_ARGS)
{
	return AddRow(fcinfo, SSK_REGRESSION);
}

PG_FUNCTION_INFO_V1(ssk_train_one_class_step);
Datum
ssk_train_one_class_step(PG_FUNCTION_ARGS)
{
	return AddRow(fcinfo, SSK_ONE_CLASS);
}

PG_FUNCTION_INFO_V1(ssk_train_final);
Datum
ssk_train_final(PG_FUNCTION_ARGS)
{
	TrainState *state = (TrainState *) PG_GETARG_POINTER(0);
	MemoryContext work;
	MemoryContext caller;
	SskWriter writer = {0};
	SskModel model;
	Datum result;

	if (state->examples.count == 0)
		PG_RETURN_NULL();

	work = SskLimitedContextCreate(CurrentMemoryContext, SskStateMemoryLeft(state));
	caller = MemoryContextSwitchTo(work);
	model = SskTrain(&state->examples, &state->kernel, &state->options);
	SskModelWrite(&model, &writer);
	MemoryContextSwitchTo(caller);
	result = SskStoredMake(writer.bytes, writer.size);
	MemoryContextDelete(work);
	return result;
}

static void
WriteSetting(const TrainState *state, SskWriter *writer)
{
	SskKernelWrite(&state->kernel, writer);
	SskOptionsWrite(&state->options, writer);
}

PG_FUNCTION_INFO_V1(ssk_train_serialize);
Datum
ssk_train_serialize(PG_FUNCTION_ARGS)
{
	const TrainState *state = (TrainState *) PG_GETARG_POINTER(0);
	SskWriter writer = {0};

	WriteSetting(state, &writer);
	SskExamplesWrite(&state->examples, &writer);
	return SskStateBytes(&writer);
}

static void
ReadSetting(TrainState *state, SskReader *reader)
{
	state->kernel = SskKernelRead(reader);
	state->options = SskOptionsRead(reader, &state->examples.arena);
}

PG_FUNCTION_INFO_V1(ssk_train_deserialize);
Datum
ssk_train_deserialize(PG_FUNCTION_ARGS)
{
	SskReader reader = SskStateReader(fcinfo);
	TrainState *state = palloc0(sizeof(TrainState));

	ReadSetting(state, &reader);
	SskExamplesRead(&state->examples, &reader);
	SskReaderClose(&reader);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(ssk_train_combine);
Datum
ssk_train_combine(PG_FUNCTION_ARGS)
{
	TrainState *state = SSK_STATE_ARGUMENT(0);
	const TrainState *other = SSK_STATE_ARGUMENT(1);
	SskWriter settings[2] = {{0}};

	if (other == NULL)
		SSK_RETURN_STATE(state);
	WriteSetting(other, &settings[1]);
	if (state == NULL)
	{
		SskReader reader = SskReaderOpen(settings[1].bytes, settings[1].size, "aggregate state");

		state = SskStateCreate(fcinfo, sizeof(TrainState));
		SskStateEnter(state);
		ReadSetting(state, &reader);
		SskStateLeave(state);
	}
	WriteSetting(state, &settings[0]);
	if (settings[0].size != settings[1].size ||
		memcmp(settings[0].bytes, settings[1].bytes, settings[0].size) != 0)
		RefuseChange(state->options.task, "kernel and options");

	SskStateEnter(state);
	SskExamplesMerge(&state->examples, &other->examples);
	SskStateLeave(state);
	PG_RETURN_POINTER(state);
}
