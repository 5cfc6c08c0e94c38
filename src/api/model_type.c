/* The type ssk_model, whose binary form is in learn/model_format.c. */
#include "api/model_type.h"

#include "utils/memutils.h"

#include "pg/checked_value.h"
#include "pg/json.h"
#include "api/training_options.h"

#define TYPE "ssk_model"

/* A scorer that long texts have grown by more than this is dropped. */
#define MOST_SCRATCH_GROWTH ((size_t) 32 << 20)

static void *
Unpack(SskReader *reader)
{
	SskOpenModel *open = SSK_NEW_ZERO(SskOpenModel, 1);

	open->model = SskModelRead(reader);
	return open;
}

typedef struct Site
{
	SskStoredArgument *model;
	SskChoice body_is_array;
} Site;

static Site *
SiteOf(FunctionCallInfo fcinfo)
{
	FmgrInfo *call = fcinfo->flinfo;

	if (call->fn_extra == NULL)
	{
		Site *site = MemoryContextAllocZero(call->fn_mcxt, sizeof(Site));

		site->model = SskStoredArgumentCreate(call->fn_mcxt, TYPE, Unpack);
		call->fn_extra = site;
	}
	return call->fn_extra;
}

SskOpenModel *
SskModelArgument(FunctionCallInfo fcinfo)
{
	return (SskOpenModel *) SskStoredOpen(SiteOf(fcinfo)->model, PG_GETARG_DATUM(0));
}

SskBody
SskBodyArgument(FunctionCallInfo fcinfo)
{
	Site *site = SiteOf(fcinfo);

	if (site->body_is_array == SSK_NOT_GIVEN)
		site->body_is_array = SskBodyIsArray(fcinfo, 1) ? SSK_YES : SSK_NO;
	return SskBodyFromDatum(PG_GETARG_DATUM(1), site->body_is_array == SSK_YES);
}

const SskModel *
SskModelPin(Datum value)
{
	return ((const SskOpenModel *) SskStoredPin(value, TYPE, Unpack))->model;
}

static void
MakeScorer(SskOpenModel *open)
{
	if (open->scratch != NULL)
		MemoryContextDelete(open->scratch);
	open->scratch = NULL;
	open->scratch =
		AllocSetContextCreate(GetMemoryChunkContext(open), "ssk scorer", ALLOCSET_SMALL_SIZES);
	open->work = SskCallContextCreate(open->scratch);

	/* Weights are laid out for scoring whatever the limit. Support vectors adapt to it. */
	MemoryContextSwitchTo(SskModelKeepsSupport(open->model) ? open->work : open->scratch);
	open->scorer = SskScorerCreate(open->model);
	open->most_scratch = 2 * MemoryContextMemAllocated(open->scratch, true) + MOST_SCRATCH_GROWTH;
}

SskScorer *
SskBeginScoring(SskOpenModel *open, SskBody body)
{
	bool is_new = !open->is_usable;

	open->caller = CurrentMemoryContext;
	open->is_usable = false;
	if (is_new)
		MakeScorer(open);
	MemoryContextSwitchTo(open->work);
	SskScorerLoad(open->scorer, body);
	return open->scorer;
}

void
SskEndScoring(SskOpenModel *open)
{
	open->is_usable = MemoryContextMemAllocated(open->scratch, true) <= open->most_scratch;
	MemoryContextSwitchTo(open->caller);
}

static void
Check(SskReader *reader)
{
	SskModelCheck(SskModelRead(reader));
}

static const SskCheckedType model_type = {TYPE, SSK_MODEL_FORMAT, "Models come from ssk_train.",
										  Check};

PG_FUNCTION_INFO_V1(ssk_model_in);
Datum
ssk_model_in(PG_FUNCTION_ARGS)
{
	return SskCheckedIn(fcinfo, &model_type);
}

PG_FUNCTION_INFO_V1(ssk_model_out);
Datum
ssk_model_out(PG_FUNCTION_ARGS)
{
	return SskCheckedOut(fcinfo, &model_type);
}

PG_FUNCTION_INFO_V1(ssk_model_recv);
Datum
ssk_model_recv(PG_FUNCTION_ARGS)
{
	return SskCheckedReceive(fcinfo, &model_type);
}

PG_FUNCTION_INFO_V1(ssk_model_send);
Datum
ssk_model_send(PG_FUNCTION_ARGS)
{
	return SskCheckedSend(fcinfo, &model_type);
}

static void
PushLabels(JsonbParseState **state, const SskModel *model)
{
	SskPushString(state, WJB_KEY, "labels");
	pushJsonbValue(state, WJB_BEGIN_ARRAY, NULL);
	for (int32 label = 0; label < SskOutcomeSvm(model).label_count; label++)
		SskPushText(state, WJB_ELEM, SskOutcomeName(model, label));
	pushJsonbValue(state, WJB_END_ARRAY, NULL);
	if (!SskTaskHasLabels(model->options.task))
		return;

	if (model->svm.label_count > 2)
		SskPushStringField(state, "scheme", model->svm.by_pairs ? "one_vs_one" : "one_vs_rest");
	SskPushString(state, WJB_KEY, "label_rows");
	pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
	for (int32 label = 0; label < model->svm.label_count; label++)
	{
		SskPushText(state, WJB_KEY, model->labels[label]);
		SskPushNumber(state, WJB_VALUE, model->label_rows[label]);
	}
	pushJsonbValue(state, WJB_END_OBJECT, NULL);
}

static void
PushInputs(JsonbParseState **state, const SskModel *model)
{
	double features = 0;
	int32 texts = 0;

	for (const SskModelTerm *term = model->terms; term < model->terms + model->term_count; term++)
	{
		features += SskTermFeatureCount(term);
		texts = Max(texts, term->support_count);
	}
	if (SskModelKeepsSupport(model))
		SskPushNumberField(state, "stored_texts", texts);
	if (!SskModelKeepsSupport(model) || features > 0)
		SskPushNumberField(state, "features", features);
}

PG_FUNCTION_INFO_V1(ssk_model_info);
Datum
ssk_model_info(PG_FUNCTION_ARGS)
{
	const SskModel *model = SskModelArgument(fcinfo)->model;
	JsonbParseState *state = NULL;

	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	SskPushNumberField(&state, "format", model->format);
	SskPushStringField(&state, "task", SskTaskName(model->options.task));
	SskPushStringField(&state, "kernel", SskSumFormat(&model->kernel, NULL));
	if (model->columns > 1)
		SskPushNumberField(&state, "columns", model->columns);
	SskPushStringField(&state, "solver", SskSolverName(model->solver));
	SskPushNumberField(&state, "rows", model->rows);
	PushLabels(&state, model);
	SskPushString(&state, WJB_KEY, "options");
	SskPushOptions(&state, &model->options);
	SskPushString(&state, WJB_KEY, "unicode");
	SskPushText(&state, WJB_VALUE, model->unicode_version);
	PushInputs(&state, model);
	if (model->svm.function_count == 1)
		SskPushNumberField(&state, "intercept", model->svm.intercepts[0]);
	PG_RETURN_JSONB_P(JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL)));
}
