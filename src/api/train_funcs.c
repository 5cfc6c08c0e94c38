/*
 * The training aggregates. They gather texts, and train in the final function,
 * which leaves the state as it was.
 */
#include "api/gathering.h"

#include "utils/memutils.h"

#include "api/training_options.h"
#include "learn/train.h"

typedef struct TrainState
{
	SskSum kernel;
	SskOptions options;
	SskIdentity kernel_identity;
	Jsonb *options_json; /* the first row's, or NULL */
	SskExamples examples;
} TrainState;

static const char *
FunctionName(SskLearningTask task)
{
	static const char *const names[] = {"ssk_train", "ssk_train_regression", "ssk_train_one_class",
										"ssk_train_tags"};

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
		state->kernel = SskAggregateKernel(fcinfo, kernel_argument, SskComparingKernel(), function);
		state->options = SskOptionsDefault(task);
		if (json != NULL)
		{
			state->options = SskOptionsFromJson(json, task, &state->examples.arena);
			state->options_json = DatumGetJsonbPCopy(PointerGetDatum(json));
		}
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
	TrainState *state = StateForRow(fcinfo, task, task == SSK_ONE_CLASS ? 2 : 3);

	SskGatherRow(fcinfo, state, &state->examples, 1, task, FunctionName(task));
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

PG_FUNCTION_INFO_V1(ssk_train_tags_step);
Datum
ssk_train_tags_step(PG_FUNCTION_ARGS)
{
	return AddRow(fcinfo, SSK_TAGGING);
}

PG_FUNCTION_INFO_V1(ssk_train_final);
Datum
ssk_train_final(PG_FUNCTION_ARGS)
{
	TrainState *state = (TrainState *) PG_GETARG_POINTER(0);
	MemoryContext caller;

	if (state->examples.count == 0)
		PG_RETURN_NULL();
	caller = SskBeginLearning(state);
	return SskEndLearning(caller, SskTrain(&state->examples, &state->kernel, &state->options));
}

static void
WriteSetting(const TrainState *state, SskWriter *writer)
{
	SskSumWrite(&state->kernel, writer);
	SskOptionsWrite(&state->options, writer);
}

/* PostgreSQL needs the state in one piece, whatever of it was in a file. */
PG_FUNCTION_INFO_V1(ssk_train_serialize);
Datum
ssk_train_serialize(PG_FUNCTION_ARGS)
{
	const TrainState *state = (TrainState *) PG_GETARG_POINTER(0);
	MemoryContext caller;
	SskWriter writer = {0};
	MemoryContext work;
	Datum bytes;

	SskRequireStateSize(state->examples.bytes);
	caller = MemoryContextSwitchTo(SskUnlimitedContextCreate(CurrentMemoryContext));
	WriteSetting(state, &writer);
	SskExamplesWrite(&state->examples, &writer);
	work = MemoryContextSwitchTo(caller);
	bytes = SskStateBytes(&writer);
	MemoryContextDelete(work);
	return bytes;
}

/* The result is only ever combined, so it is a reader of the bytes. */
PG_FUNCTION_INFO_V1(ssk_train_deserialize);
Datum
ssk_train_deserialize(PG_FUNCTION_ARGS)
{
	SskReader *reader = palloc(sizeof(SskReader));

	*reader = SskStateReader(fcinfo);
	PG_RETURN_POINTER(reader);
}

PG_FUNCTION_INFO_V1(ssk_train_combine);
Datum
ssk_train_combine(PG_FUNCTION_ARGS)
{
	TrainState *state = SSK_STATE_ARGUMENT(0);
	const SskReader *other = SSK_STATE_ARGUMENT(1);
	SskWriter setting = {0};
	SskReader reader;

	if (other == NULL)
		SSK_RETURN_STATE(state);
	reader = *other;
	if (state == NULL)
	{
		state = SskStateCreate(fcinfo, sizeof(TrainState));
		SskStateEnter(state);
		state->kernel = SskSumRead(&reader);
		state->options = SskOptionsRead(&reader, &state->examples.arena, SSK_MODEL_FORMAT);
		SskStateLeave(state);
	}
	else
	{
		WriteSetting(state, &setting);
		if (setting.size > (size_t) (reader.end - reader.next) ||
			memcmp(setting.bytes, SskReadBytes(&reader, setting.size), setting.size) != 0)
			RefuseChange(state->options.task, "kernel and options");
	}

	SskStateEnter(state);
	while (reader.next < reader.end)
	{
		SskGatherRoom(fcinfo, &state->examples);
		SskExamplesReadRow(&state->examples, &reader);
	}
	SskStateLeave(state);
	PG_RETURN_POINTER(state);
}
