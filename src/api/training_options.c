#include "api/training_options.h"

#include <math.h>

#include "utils/builtins.h"

#include "pg/json.h"

static void Refuse(const char *key, JsonbValue *value, const char *wanted)
	__attribute__((noreturn));

static void
Refuse(const char *key, JsonbValue *value, const char *wanted)
{
	SskError(SSK_BAD_PARAMETER, NULL, "option \"%s\" must be %s, not %s", key, wanted,
			 JsonbToCString(NULL, &JsonbValueToJsonb(value)->root, 0));
}

static bool
IsString(const JsonbValue *value, const char *string)
{
	return value->type == jbvString && (size_t) value->val.string.len == strlen(string) &&
		   memcmp(value->val.string.val, string, value->val.string.len) == 0;
}

static double
Number(const char *key, JsonbValue *value, const char *wanted)
{
	double number = NAN;

	if (value->type == jbvNumeric)
		number = DatumGetFloat8(
			DirectFunctionCall1(numeric_float8_no_overflow, NumericGetDatum(value->val.numeric)));
	if (!isfinite(number))
		Refuse(key, value, wanted);
	return number;
}

/* Steps through an object. */
static bool
NextField(JsonbIterator **iterator, JsonbValue *key, JsonbValue *value)
{
	JsonbIteratorToken token;

	while ((token = JsonbIteratorNext(iterator, key, true)) != WJB_DONE)
	{
		if (token == WJB_KEY)
			return JsonbIteratorNext(iterator, value, true) == WJB_VALUE;
	}
	return false;
}

static void
ReadClassWeights(SskOptions *options, JsonbValue *map, SskArena *arena)
{
	const char *wanted = "\"balanced\" or an object with a number for each label";
	SskTextBuffer buffer = {0};
	JsonbIterator *iterator;
	JsonbValue key;
	JsonbValue value;

	options->balanced = IsString(map, "balanced");
	if (options->balanced || map->type == jbvNull)
		return;
	if (map->type != jbvBinary || !JsonContainerIsObject(map->val.binary.data))
		Refuse("class_weight", map, wanted);

	options->class_weights = SSK_NEW(SskClassWeight, JsonContainerSize(map->val.binary.data));
	iterator = JsonbIteratorInit(map->val.binary.data);
	while (NextField(&iterator, &key, &value))
	{
		text *label = cstring_to_text_with_len(key.val.string.val, key.val.string.len);

		SskCheckInterrupts();
		options->class_weights[options->class_weight_count++] = (SskClassWeight){
			SskTextCopy(SskTextFromDatum(PointerGetDatum(label), SSK_CLEAN_NONE, &buffer), arena),
			Number("class_weight", &value, wanted)};
	}
}

static SskSolver
ReadSolver(JsonbValue *value)
{
	for (SskSolver solver = SSK_SOLVER_AUTO; solver <= SSK_SOLVER_LIBLINEAR; solver++)
	{
		if (IsString(value, SskSolverName(solver)))
			return solver;
	}
	Refuse("solver", value, "\"auto\", \"libsvm\" or \"liblinear\"");
}

static int32
WholeNumber(const char *key, JsonbValue *value, int least)
{
	const char *wanted = psprintf("a whole number from %d to %d", least, PG_INT32_MAX);
	double number = Number(key, value, wanted);

	if (number < least || number > PG_INT32_MAX || number != floor(number))
		Refuse(key, value, wanted);
	return (int32) number;
}

static bool
Truth(const char *key, JsonbValue *value)
{
	if (value->type != jbvBool)
		Refuse(key, value, "true or false");
	return value->val.boolean;
}

static SskChoice
ReadLoss(JsonbValue *value)
{
	if (!IsString(value, "plain") && !IsString(value, "squared"))
		Refuse("loss", value, "\"plain\" or \"squared\"");
	return IsString(value, "squared") ? SSK_YES : SSK_NO;
}

static bool
TaskUses(SskLearningTask task, const char *key)
{
	if (strcmp(key, "cost") == 0)
		return task != SSK_ONE_CLASS;
	if (strcmp(key, "epsilon") == 0)
		return task == SSK_REGRESSION;
	return strcmp(key, "nu") != 0 || task == SSK_ONE_CLASS;
}

static void
ReadOption(SskOptions *options, const char *key, JsonbValue *value, SskArena *arena)
{
	if (strcmp(key, "cost") == 0)
	{
		options->cost = Number(key, value, "a number");
		SskRequireCost(options->cost, "option \"cost\"");
	}
	else if (strcmp(key, "epsilon") == 0)
	{
		options->epsilon = Number(key, value, "a number");
		SskRequireEpsilon(options->epsilon);
	}
	else if (strcmp(key, "nu") == 0)
		options->nu = Number(key, value, "a number");
	else if (strcmp(key, "seed") == 0)
		options->seed = WholeNumber(key, value, 0);
	else if (strcmp(key, "solver") == 0)
		options->solver = ReadSolver(value);
	else if (strcmp(key, "class_weight") == 0)
		ReadClassWeights(options, value, arena);
	else if (strcmp(key, "probability") == 0)
		options->probability = Truth(key, value);
	else if (strcmp(key, "max_features") == 0)
		options->max_features = WholeNumber(key, value, 1);
	else if (strcmp(key, "min_df") == 0)
		options->min_df = WholeNumber(key, value, 1);
	else if (strcmp(key, "loss") == 0)
		options->squared_loss = ReadLoss(value);
	else if (strcmp(key, "supervised") == 0)
		options->supervised = Truth(key, value) ? SSK_YES : SSK_NO;
	else
		SskError(SSK_BAD_PARAMETER,
				 "The options are probability, class_weight, max_features, cost, solver, loss, "
				 "min_df, supervised, epsilon, nu and seed.",
				 "options has the unknown key \"%s\"", key);

	if (!TaskUses(options->task, key))
		ereport(NOTICE,
				errmsg("option \"%s\" has no effect on %s", key, SskTaskName(options->task)));
}

SskOptions
SskOptionsFromJson(Jsonb *json, SskLearningTask task, SskArena *arena)
{
	SskOptions options = SskOptionsDefault(task);
	JsonbIterator *iterator = JsonbIteratorInit(&json->root);
	JsonbValue key;
	JsonbValue value;

	if (!JB_ROOT_IS_OBJECT(json))
		SskError(SSK_BAD_PARAMETER, "For example, '{\"cost\": 4}'.",
				 "options must be a JSON object");
	while (NextField(&iterator, &key, &value))
		ReadOption(&options, pnstrdup(key.val.string.val, key.val.string.len), &value, arena);
	SskOptionsValidate(&options);
	return options;
}

static void
PushClassWeights(JsonbParseState **state, const SskOptions *options)
{
	SskPushString(state, WJB_KEY, "class_weight");
	if (options->balanced)
	{
		SskPushString(state, WJB_VALUE, "balanced");
		return;
	}
	pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
	for (int32 i = 0; i < options->class_weight_count; i++)
	{
		SskCheckInterrupts();
		SskPushText(state, WJB_KEY, options->class_weights[i].label);
		SskPushNumber(state, WJB_VALUE, options->class_weights[i].weight);
	}
	pushJsonbValue(state, WJB_END_OBJECT, NULL);
}

void
SskPushOptions(JsonbParseState **state, const SskOptions *options)
{
	pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
	if (TaskUses(options->task, "cost"))
		SskPushNumberField(state, "cost", options->cost);
	if (TaskUses(options->task, "epsilon"))
		SskPushNumberField(state, "epsilon", options->epsilon);
	if (TaskUses(options->task, "nu"))
		SskPushNumberField(state, "nu", options->nu);
	if (SskTaskHasLabels(options->task))
	{
		PushClassWeights(state, options);
		SskPushBooleanField(state, "probability", options->probability);
	}
	if (options->max_features > 0)
		SskPushNumberField(state, "max_features", options->max_features);
	if (options->min_df > 0)
		SskPushNumberField(state, "min_df", options->min_df);
	if (options->squared_loss != SSK_NOT_GIVEN)
		SskPushStringField(state, "loss", options->squared_loss == SSK_YES ? "squared" : "plain");
	if (options->supervised != SSK_NOT_GIVEN)
		SskPushBooleanField(state, "supervised", options->supervised == SSK_YES);
	SskPushNumberField(state, "seed", options->seed);
	SskPushStringField(state, "solver", SskSolverName(options->solver));
	pushJsonbValue(state, WJB_END_OBJECT, NULL);
}
