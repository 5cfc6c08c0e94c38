/* The functions that apply a model, or look into it. */
#include "api/model_type.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "mb/pg_wchar.h"
#include "utils/array.h"
#include "utils/memutils.h"
#include "utils/tuplestore.h"

#include "learn/attribution.h"
#include "learn/interpret.h"

#define MOST_COLUMNS 5

/* Where rows go whose first column is an outcome's name. */
typedef struct Output
{
	const SskModel *model;
	ReturnSetInfo *result;
	MemoryContext caller;
	MemoryContext row_context;
} Output;

static SskVerdict
Judge(SskOpenModel *open, SskBody body)
{
	SskScorer *scorer = SskBeginScoring(open, body);
	SskVerdict verdict;

	SskScorerDecisions(scorer);
	verdict = SskScorerVerdict(scorer);
	SskEndScoring(open);
	return verdict;
}

PG_FUNCTION_INFO_V1(ssk_predict);
Datum
ssk_predict(PG_FUNCTION_ARGS)
{
	SskOpenModel *open = SskModelArgument(fcinfo);
	SskScorer *scorer;
	int32 outcome;

	if (open->model->options.task == SSK_REGRESSION)
		SskError(SSK_BAD_PARAMETER, "Use ssk_score for its estimate.",
				 "model of ssk_predict is a regression, which has no labels");
	scorer = SskBeginScoring(open, SskBodyArgument(fcinfo));
	SskScorerDecisions(scorer);
	outcome = SskScorerOutcome(scorer);
	SskEndScoring(open);
	return SskTextToDatum(SskOutcomeName(open->model, outcome));
}

PG_FUNCTION_INFO_V1(ssk_score);
Datum
ssk_score(PG_FUNCTION_ARGS)
{
	SskOpenModel *open = SskModelArgument(fcinfo);
	double score;

	if (open->model->svm.function_count > 1)
		SskError(SSK_BAD_PARAMETER, "Use ssk_scores, which gives a score for each label.",
				 "model of ssk_score has %d labels, and so no single score; see ssk_scores",
				 open->model->svm.label_count);
	score = SskScorerDecisions(SskBeginScoring(open, SskBodyArgument(fcinfo)))[0];
	SskEndScoring(open);
	PG_RETURN_FLOAT8(score);
}

PG_FUNCTION_INFO_V1(ssk_tags);
Datum
ssk_tags(PG_FUNCTION_ARGS)
{
	SskOpenModel *open = SskModelArgument(fcinfo);
	SskVerdict verdict;
	Datum *tags;

	if (open->model->options.task != SSK_TAGGING)
		SskError(SSK_BAD_PARAMETER,
				 "Train it with ssk_train_tags, or use ssk_predict or ssk_score.",
				 "model of ssk_tags has no tags");
	verdict = Judge(open, SskBodyArgument(fcinfo));
	tags = SSK_NEW(Datum, verdict.chosen);
	for (int32 i = 0; i < verdict.chosen; i++)
		tags[i] = SskTextToDatum(SskOutcomeName(open->model, verdict.order[i]));
	PG_RETURN_ARRAYTYPE_P(construct_array(tags, verdict.chosen, TEXTOID, -1, false, TYPALIGN_INT));
}

PG_FUNCTION_INFO_V1(ssk_coverage);
Datum
ssk_coverage(PG_FUNCTION_ARGS)
{
	SskOpenModel *open = SskModelArgument(fcinfo);
	double coverage = SskScorerCoverage(SskBeginScoring(open, SskBodyArgument(fcinfo)));

	SskEndScoring(open);
	PG_RETURN_FLOAT8(coverage);
}

/* Makes a call context current, until SskEndCall. */
static Output
OutputOpen(FunctionCallInfo fcinfo, const SskModel *model)
{
	MemoryContext caller = SskBeginCall();

	return (Output){model, (ReturnSetInfo *) fcinfo->resultinfo, caller,
					AllocSetContextCreate(CurrentMemoryContext, "ssk row", ALLOCSET_SMALL_SIZES)};
}

/* The second column is the text, if one is given. The function's type may lack the last values. */
static void
PutRow(const Output *output, int32 outcome, const SskText *second, Datum values[MOST_COLUMNS],
	   bool no_third)
{
	MemoryContext caller = MemoryContextSwitchTo(output->row_context);
	bool nulls[MOST_COLUMNS] = {output->model->options.task == SSK_REGRESSION, false, no_third};

	SskCheckInterrupts();
	if (!nulls[0])
		values[0] = SskTextToDatum(SskOutcomeName(output->model, outcome));
	if (second != NULL)
		values[1] = SskTextToDatum(*second);
	tuplestore_putvalues(output->result->setResult, output->result->setDesc, values, nulls);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(output->row_context);
}

/* Begins the rows. Returns 0 if an argument before `top` is NULL, and so there are none. */
static int64
BeginTop(FunctionCallInfo fcinfo, int argument)
{
	bool has_top = argument < PG_NARGS() && !PG_ARGISNULL(argument);

	if (has_top && PG_GETARG_INT32(argument) < 1)
		SskError(SSK_BAD_PARAMETER, "Pass NULL for all.", "top must be at least 1, not %d",
				 PG_GETARG_INT32(argument));
	SskBeginRows(fcinfo);
	if (PG_ARGISNULL(0) || PG_ARGISNULL(argument - 1))
		return 0;
	return has_top ? PG_GETARG_INT32(argument) : PG_INT64_MAX;
}

PG_FUNCTION_INFO_V1(ssk_scores);
Datum
ssk_scores(PG_FUNCTION_ARGS)
{
	int64 top = BeginTop(fcinfo, 2);
	SskOpenModel *open;
	SskVerdict verdict;
	Output output;

	if (top == 0)
		return (Datum) 0;
	open = SskModelArgument(fcinfo);
	verdict = Judge(open, SskBodyArgument(fcinfo));
	output = OutputOpen(fcinfo, open->model);
	for (int32 i = 0; i < Min(top, SskOutcomeCount(open->model)); i++)
	{
		int32 outcome = verdict.order[i];
		bool has_none = verdict.probabilities == NULL;

		PutRow(&output, outcome, NULL,
			   (Datum[MOST_COLUMNS]){0, Float8GetDatum(verdict.scores[outcome]),
									 Float8GetDatum(has_none ? 0 : verdict.probabilities[outcome])},
			   has_none);
	}
	return SskEndCall(output.caller);
}

static void
PutFinding(void *output, int32_t outcome, SskText subsequence, double amount)
{
	PutRow(output, outcome, &subsequence, (Datum[MOST_COLUMNS]){0, 0, Float8GetDatum(amount)},
		   false);
}

static void
PutSubsequences(Output *output, SskBody body, int32 outcome, int64 top)
{
	SskExplainOutcome(output->model, body, outcome, top, PutFinding, output);
}

/* SQL_ASCII counts the bytes of what we take for UTF-8. */
static void
PutWords(Output *output, SskBody body, int32 outcome, int64 top)
{
	int64 count;
	SskWordShare *words = SskShareAmongWords(output->model, body, outcome, &count);

	for (const SskWordShare *word = words; word < words + Min(top, count); word++)
		PutRow(output, outcome, &word->word,
			   (Datum[MOST_COLUMNS]){
				   0, 0,
				   Int32GetDatum(1 + (GetDatabaseEncoding() == PG_SQL_ASCII ? word->byte_start
																			: word->start)),
				   Float8GetDatum(word->amount), Int32GetDatum(1 + word->column)},
			   false);
	SskFree(words);
}

/* For the predicted outcome; for each tag that the text gets, or else the best. */
static Datum
Explain(FunctionCallInfo fcinfo, void (*put)(Output *, SskBody, int32, int64))
{
	int64 top = BeginTop(fcinfo, 2);
	SskOpenModel *open;
	SskVerdict verdict;
	SskBody body;
	Output output;

	if (top == 0)
		return (Datum) 0;
	open = SskModelArgument(fcinfo);
	body = SskBodyArgument(fcinfo);
	verdict = Judge(open, body);
	output = OutputOpen(fcinfo, open->model);
	for (int32 i = 0; i < Max(verdict.chosen, 1); i++)
		put(&output, body, verdict.order[i], top);
	return SskEndCall(output.caller);
}

PG_FUNCTION_INFO_V1(ssk_explain_prediction);
Datum
ssk_explain_prediction(PG_FUNCTION_ARGS)
{
	return Explain(fcinfo, PutSubsequences);
}

PG_FUNCTION_INFO_V1(ssk_explain_words);
Datum
ssk_explain_words(PG_FUNCTION_ARGS)
{
	return Explain(fcinfo, PutWords);
}

PG_FUNCTION_INFO_V1(ssk_features);
Datum
ssk_features(PG_FUNCTION_ARGS)
{
	int64 top = BeginTop(fcinfo, 1);
	Output output;

	if (top == 0)
		return (Datum) 0;
	output = OutputOpen(fcinfo, SskModelArgument(fcinfo)->model);
	SskListFeatures(output.model, top, PutFinding, &output);
	return SskEndCall(output.caller);
}
