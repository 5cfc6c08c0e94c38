/* The functions that apply a model, or look into it. */
#include "api/model_type.h"

#include "funcapi.h"
#include "utils/memutils.h"
#include "utils/tuplestore.h"

#include "base/sort.h"
#include "learn/interpret.h"

/* Where rows of three columns go, the first an outcome's name. */
typedef struct Output
{
	const SskModel *model;
	ReturnSetInfo *result;
	MemoryContext caller;
	MemoryContext row_context;
} Output;

PG_FUNCTION_INFO_V1(ssk_predict);
Datum
ssk_predict(PG_FUNCTION_ARGS)
{
	SskOpenModel *open = SskModelArgument(fcinfo);

	if (open->model->options.task == SSK_REGRESSION)
		SskError(SSK_BAD_PARAMETER, "Use ssk_score for its estimate.",
				 "model of ssk_predict is a regression, which has no labels");
	SskModelScore(open, PG_GETARG_DATUM(1));
	return SskTextToDatum(SskOutcomeName(open->model, SskScorerOutcome(open->scorer)));
}

PG_FUNCTION_INFO_V1(ssk_score);
Datum
ssk_score(PG_FUNCTION_ARGS)
{
	SskOpenModel *open = SskModelArgument(fcinfo);

	if (open->model->svm.label_count > 2)
		SskError(SSK_BAD_PARAMETER, "Use ssk_scores, which gives a score for each label.",
				 "model of ssk_score has %d labels, and so no single score; see ssk_scores",
				 open->model->svm.label_count);
	SskModelScore(open, PG_GETARG_DATUM(1));
	PG_RETURN_FLOAT8(open->decisions[0]);
}

/* Makes a call context current, until SskEndCall. */
static Output
OutputOpen(FunctionCallInfo fcinfo, const SskModel *model)
{
	MemoryContext caller = SskBeginCall();

	return (Output){model, (ReturnSetInfo *) fcinfo->resultinfo, caller,
					AllocSetContextCreate(CurrentMemoryContext, "ssk row", ALLOCSET_SMALL_SIZES)};
}

static void
PutRow(const Output *output, int32 outcome, Datum second, const double *third)
{
	SskText name = SskOutcomeName(output->model, outcome);
	bool nulls[3] = {output->model->options.task == SSK_REGRESSION, false, third == NULL};
	Datum values[3] = {nulls[0] ? 0 : SskTextToDatum(name), second,
					   nulls[2] ? 0 : Float8GetDatum(*third)};

	tuplestore_putvalues(output->result->setResult, output->result->setDesc, values, nulls);
}

static int
CompareScores(const void *a, const void *b, void *argument)
{
	const double *scores = argument;
	double first = scores[*(const int32 *) a];
	double second = scores[*(const int32 *) b];

	return (first < second) - (first > second);
}

static void
PutScores(const Output *output, SskOpenModel *open)
{
	SskSvm svm = SskOutcomeSvm(open->model);
	int32 count = SskOutcomeCount(open->model);
	int32 predicted = SskScorerOutcome(open->scorer);
	int32 *order = SSK_NEW(int32, count);
	double *scores = SSK_NEW(double, count);
	double *probabilities = SSK_NEW(double, count);

	SskLabelScores(&svm, open->decisions, predicted, scores);
	if (svm.sigmoids != NULL)
		SskLabelProbabilities(&svm, open->decisions, probabilities);

	/* The sort is stable, so the predicted label stays ahead of its equals. */
	for (int32 i = 0; i < count; i++)
		order[i] = i == 0 ? predicted : i - (i <= predicted);
	SskSort(order, count, sizeof(int32), CompareScores, scores);
	for (int32 i = 0; i < count; i++)
		PutRow(output, order[i], Float8GetDatum(scores[order[i]]),
			   svm.sigmoids != NULL ? &probabilities[order[i]] : NULL);
}

PG_FUNCTION_INFO_V1(ssk_scores);
Datum
ssk_scores(PG_FUNCTION_ARGS)
{
	SskOpenModel *open = SskModelArgument(fcinfo);
	Output output;

	SskBeginRows(fcinfo);
	SskModelScore(open, PG_GETARG_DATUM(1));
	output = OutputOpen(fcinfo, open->model);
	PutScores(&output, open);
	return SskEndCall(output.caller);
}

static void
PutFinding(void *argument, int32_t outcome, SskText subsequence, double amount)
{
	const Output *output = argument;
	MemoryContext caller = MemoryContextSwitchTo(output->row_context);

	PutRow(output, outcome, SskTextToDatum(subsequence), &amount);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(output->row_context);
}

static int64
TopArgument(FunctionCallInfo fcinfo, int argument)
{
	if (PG_ARGISNULL(argument))
		return PG_INT64_MAX;
	if (PG_GETARG_INT32(argument) < 1)
		SskError(SSK_BAD_PARAMETER, "Pass NULL for all.", "top must be at least 1, not %d",
				 PG_GETARG_INT32(argument));
	return PG_GETARG_INT32(argument);
}

PG_FUNCTION_INFO_V1(ssk_explain_prediction);
Datum
ssk_explain_prediction(PG_FUNCTION_ARGS)
{
	int64 top = TopArgument(fcinfo, 2);
	SskOpenModel *open;
	Output output;

	SskBeginRows(fcinfo);
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return (Datum) 0;
	open = SskModelArgument(fcinfo);
	SskModelScore(open, PG_GETARG_DATUM(1));
	output = OutputOpen(fcinfo, open->model);
	SskExplainOutcome(open->model, open->text, SskScorerOutcome(open->scorer), top, PutFinding,
					  &output);
	return SskEndCall(output.caller);
}

PG_FUNCTION_INFO_V1(ssk_features);
Datum
ssk_features(PG_FUNCTION_ARGS)
{
	int64 top = TopArgument(fcinfo, 1);
	Output output;

	SskBeginRows(fcinfo);
	if (PG_ARGISNULL(0))
		return (Datum) 0;
	output = OutputOpen(fcinfo, SskModelArgument(fcinfo)->model);
	SskListFeatures(output.model, top, PutFinding, &output);
	return SskEndCall(output.caller);
}
