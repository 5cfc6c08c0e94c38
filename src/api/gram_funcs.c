/* ssk_gram and ssk_gram_rows. */
#include "pg/aggregate.h"
#include "pg/query.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/memutils.h"

#include "kernel/forecast.h"
#include "gram/gram_sum.h"

/* The largest square array of float8 within PostgreSQL's 1 GB. */
#define MAX_GRAM_TEXTS 11585

/* The share of the free memory that a whole square matrix may take. */
#define SQUARE_SHARE 0.4

#define MAX_BATCH 4096

#define SHAPE "(id, text)"
#define TASK "computing rows of the matrix"

/* Texts, as each term of a kernel cleans them. */
typedef struct Rows
{
	const SskSum *kernel;
	int32 count;
	SskTextList *lists;
	SskText **texts; /* those of the lists */
	int64 *ids;
} Rows;

typedef struct GramState
{
	SskSum kernel;
	SskIdentity identity;
	Rows rows;
} GramState;

static Rows
RowsMake(const SskSum *kernel, const char *function)
{
	SskRequireBilinear(&kernel->terms[0].kernel, function);
	return (Rows){.kernel = kernel,
				  .lists = SSK_NEW_ZERO(SskTextList, kernel->count),
				  .texts = SSK_NEW_ZERO(SskText *, kernel->count)};
}

static void
AppendRow(Rows *rows, Datum body)
{
	for (int32 i = 0; i < rows->kernel->count; i++)
	{
		SskTextListAppendDatum(&rows->lists[i], body, rows->kernel->terms[i].kernel.clean);
		rows->texts[i] = rows->lists[i].texts;
	}
	rows->count++;
}

/* Its cells are left for the caller to fill. */
static ArrayType *
NewArray(int dimensions, int32 length)
{
	size_t cells = dimensions == 1 ? (size_t) length : (size_t) length * length;
	size_t size = ARR_OVERHEAD_NONULLS(dimensions) + cells * sizeof(float8);
	ArrayType *array;

	if (length == 0)
		return construct_empty_array(FLOAT8OID);
	if (!AllocSizeIsValid(size))
		SskError(SSK_OVER_LIMIT, "Use fewer columns.",
				 "a row of %d values does not fit in an array", length);
	array = SskAllocResult(size);
	memset(array, 0, ARR_OVERHEAD_NONULLS(dimensions));
	SET_VARSIZE(array, size);
	array->ndim = dimensions;
	array->elemtype = FLOAT8OID;
	for (int i = 0; i < dimensions; i++)
	{
		ARR_DIMS(array)[i] = length;
		ARR_LBOUND(array)[i] = 1;
	}
	return array;
}

PG_FUNCTION_INFO_V1(ssk_gram_step);
Datum
ssk_gram_step(PG_FUNCTION_ARGS)
{
	GramState *state = SSK_STATE_ARGUMENT(0);
	bool first = state == NULL;

	if (first)
		state = SskStateCreate(fcinfo, sizeof(GramState));
	SskRequireSameKernel(fcinfo, 2, &state->identity, "ssk_gram");
	if (PG_ARGISNULL(1))
		SskError(SSK_BAD_PARAMETER,
				 "Skipping it would shift the rows. Filter it out, or use coalesce(body, '').",
				 "body of ssk_gram must not be NULL");
	if (state->rows.count == MAX_GRAM_TEXTS)
		SskError(SSK_OVER_LIMIT, "ssk_gram_rows returns a matrix of any size.",
				 "ssk_gram takes at most %d texts, whose matrix fills an array", MAX_GRAM_TEXTS);

	SskStateEnter(state);
	if (first)
	{
		state->kernel = SskAggregateKernel(fcinfo, 2, SskMatrixKernel(), "ssk_gram");
		state->rows = RowsMake(&state->kernel, "ssk_gram");
	}
	AppendRow(&state->rows, PG_GETARG_DATUM(1));
	SskStateLeave(state);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(ssk_gram_final);
Datum
ssk_gram_final(PG_FUNCTION_ARGS)
{
	GramState *state = (GramState *) PG_GETARG_POINTER(0);
	int32 count = state->rows.count;
	size_t matrix_bytes = (size_t) count * count * sizeof(float8);
	size_t available = SskStateMemoryLeft(state);
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext work = SskLimitedContextCreate(caller, available);
	ArrayType *matrix;
	SskSum kernel;

	MemoryContextSwitchTo(work);
	if (SskSumNeedsFitting(&state->kernel) || matrix_bytes > available / 2)
	{
		double enough = (double) matrix_bytes;

		for (int32 i = 0; i < state->kernel.count; i++)
		{
			SskForecast forecast = SskForecastVectors(&state->kernel.terms[i].kernel,
													  state->rows.texts[i], count, 1, INFINITY);

			enough += forecast.idf_bytes + forecast.working_bytes;
		}
		SskPlanMemory((double) matrix_bytes, enough, "ssk_gram",
					  "ssk_gram_rows returns the matrix row by row.");
	}

	/* The executor would copy a result from any context but its own. */
	MemoryContextSwitchTo(caller);
	matrix = NewArray(2, count);
	MemoryContextSwitchTo(SskLimitedContextCreate(work, available - matrix_bytes));
	kernel = SskSumFit(&state->kernel, state->rows.texts, count);
	SskSumGramSquare(&kernel, state->rows.texts, count,
					 SskMatrixOf((double *) ARR_DATA_PTR(matrix), count));
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(work);
	PG_RETURN_ARRAYTYPE_P(matrix);
}

static SskQuery *
OpenRows(Datum sql, const char *argument, bool returns_ids)
{
	SskQuery *query = SskQueryOpen(sql, argument, SHAPE, 2, 2);

	if (returns_ids)
		SskQueryRequireInteger(query, 0, "Number the rows with row_number() OVER (ORDER BY id).");
	SskQueryRequireText(query, 1);
	return query;
}

/* Replaces the rows with up to `most` further ones. */
static void
ReadRows(SskQuery *query, int32 most, bool with_ids, Rows *rows)
{
	const SskTextList *list = rows->lists;

	for (int32 i = 0; i < rows->kernel->count; i++)
	{
		rows->lists[i].count = 0;
		SskArenaReset(&rows->lists[i].arena);
	}
	rows->count = 0;
	while (list->count < most && SskQueryNext(query))
	{
		int32 capacity = list->capacity;
		bool is_null;
		Datum body = SskQueryValue(query, 1, &is_null);

		if (is_null)
			continue;
		AppendRow(rows, body);
		if (!with_ids)
			continue;
		if (rows->ids == NULL || list->capacity != capacity)
			SSK_RESIZE(rows->ids, list->capacity);
		rows->ids[list->count - 1] = SskQueryInteger(query, 0, &is_null);
		if (is_null)
			SskError(SSK_BAD_PARAMETER, "Give every row an id.", "query returns a NULL id");
	}
}

static void
ReturnRows(ReturnSetInfo *result, const int64 *ids, int32 count, const double *cells, int32 width)
{
	ArrayType *row = NewArray(1, width);

	for (int32 i = 0; i < count; i++)
	{
		Datum values[2] = {Int64GetDatum(ids[i]), PointerGetDatum(row)};
		bool nulls[2] = {false, false};

		SskCheckInterrupts();
		memcpy(ARR_DATA_PTR(row), cells + (size_t) i * width, width * sizeof(double));
		tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
	}
	pfree(row);
}

static int32
BatchSize(int32 width)
{
	double fitting =
		(double) SskMemoryAvailable() * SSK_GRAM_BATCH_SHARE / ((width + 1.0) * sizeof(double));

	return (int32) Max(1, Min(fitting, MAX_BATCH));
}

static void
ReturnSquare(ReturnSetInfo *result, const SskSum *kernel, const Rows *rows)
{
	int32 count = rows->count;
	bool fits =
		(double) count * count * sizeof(double) <= (double) SskMemoryAvailable() * SQUARE_SHARE;
	int32 batch = fits ? count : BatchSize(count);
	SskMatrix matrix = SskMatrixOf(SSK_NEW(double, (size_t) batch *count), count);
	SskSumGram gram;

	if (fits)
	{
		SskSumGramSquare(kernel, rows->texts, count, matrix);
		ReturnRows(result, rows->ids, count, matrix.cells, count);
		return;
	}
	gram = SskSumGramCreate(kernel, rows->texts, count, count);
	for (int32 done = 0; done < count; done += batch)
	{
		SskReportProgress(TASK, done, count);
		SskSumGramRows(&gram, rows->texts, done, Min(batch, count - done), matrix);
		ReturnRows(result, rows->ids + done, Min(batch, count - done), matrix.cells, count);
	}
}

/* Only the columns are held in memory; rows stream through. */
static void
ReturnRectangle(ReturnSetInfo *result, const SskSum *kernel, Datum sql, const Rows *columns)
{
	SskQuery *query = OpenRows(sql, "query", true);
	int32 batch = BatchSize(columns->count);
	Rows rows = RowsMake(kernel, "ssk_gram_rows");
	SskMatrix matrix;
	SskSumGram gram;

	ReadRows(query, batch, true, &rows);
	matrix = SskMatrixOf(SSK_NEW(double, (size_t) rows.count * columns->count), columns->count);
	gram = SskSumGramCreate(kernel, columns->texts, columns->count,
							rows.count < batch ? rows.count : MAX_BATCH);
	while (rows.count > 0)
	{
		SskSumGramRows(&gram, rows.texts, 0, rows.count, matrix);
		ReturnRows(result, rows.ids, rows.count, matrix.cells, columns->count);
		ReadRows(query, batch, true, &rows);
	}
	SskQueryClose(query);
}

PG_FUNCTION_INFO_V1(ssk_gram_rows);
Datum
ssk_gram_rows(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	bool square = PG_ARGISNULL(1);
	MemoryContext caller;
	Rows columns;
	SskSum kernel;
	SskQuery *query;

	SskRequireArgument(fcinfo, 0, "query", "ssk_gram_rows");
	SskRequireArgument(fcinfo, 2, "kernel", "ssk_gram_rows");
	SskBeginRows(fcinfo);
	caller = SskBeginCall();
	kernel = SskSumFromDatum(PG_GETARG_DATUM(2));
	columns = RowsMake(&kernel, "ssk_gram_rows");

	query = OpenRows(PG_GETARG_DATUM(square ? 0 : 1), square ? "query" : "columns_query", square);
	ReadRows(query, PG_INT32_MAX, square, &columns);
	SskQueryClose(query);
	kernel = SskSumFit(&kernel, columns.texts, columns.count);
	if (square)
		ReturnSquare(result, &kernel, &columns);
	else
		ReturnRectangle(result, &kernel, PG_GETARG_DATUM(0), &columns);

	return SskEndCall(caller);
}
