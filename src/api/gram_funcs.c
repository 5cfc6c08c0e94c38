/* ssk_gram and ssk_gram_rows. */
#include "pg/aggregate.h"
#include "pg/query.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/memutils.h"

#include "kernel/forecast.h"
#include "gram/gram.h"
#include "kernel/fit.h"

/* The largest square array of float8 within PostgreSQL's 1 GB. */
#define MAX_GRAM_TEXTS 11585

/* The share of the free memory that a whole square matrix may take. */
#define SQUARE_SHARE 0.4

#define MAX_BATCH 4096

#define SHAPE "(id, text)"
#define TASK "computing rows of the matrix"

typedef struct GramState
{
	SskKernel kernel;
	SskIdentity identity;
	SskTextList texts;
} GramState;

typedef struct Rows
{
	SskTextList list;
	int64 *ids;
} Rows;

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
	if (state->texts.count == MAX_GRAM_TEXTS)
		SskError(SSK_OVER_LIMIT, "ssk_gram_rows returns a matrix of any size.",
				 "ssk_gram takes at most %d texts, whose matrix fills an array", MAX_GRAM_TEXTS);

	SskStateEnter(state);
	if (first)
	{
		state->kernel = SskAggregateKernel(fcinfo, 2, "ssk_gram");
		SskRequireBilinear(&state->kernel, "ssk_gram");
	}
	SskTextListAppendDatum(&state->texts, PG_GETARG_DATUM(1), state->kernel.clean);
	SskStateLeave(state);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(ssk_gram_final);
Datum
ssk_gram_final(PG_FUNCTION_ARGS)
{
	GramState *state = (GramState *) PG_GETARG_POINTER(0);
	int32 count = state->texts.count;
	size_t matrix_bytes = (size_t) count * count * sizeof(float8);
	size_t available = SskStateMemoryLeft(state);
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext work = SskLimitedContextCreate(caller, available);
	ArrayType *matrix;
	SskKernel kernel;

	MemoryContextSwitchTo(work);
	if (state->kernel.idf || matrix_bytes > available / 2)
	{
		SskForecast forecast =
			SskForecastVectors(&state->kernel, state->texts.texts, count, INFINITY);

		SskPlanMemory((double) matrix_bytes,
					  (double) matrix_bytes + forecast.idf_bytes + forecast.working_bytes,
					  "ssk_gram", "ssk_gram_rows returns the matrix row by row.");
	}

	/* The executor would copy a result from any context but its own. */
	MemoryContextSwitchTo(caller);
	matrix = NewArray(2, count);
	MemoryContextSwitchTo(SskLimitedContextCreate(work, available - matrix_bytes));
	kernel = SskKernelFit(&state->kernel, state->texts.texts, count);
	SskGramSquare(&kernel, state->texts.texts, count,
				  (SskMatrix){(double *) ARR_DATA_PTR(matrix), count, 1});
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
ReadRows(SskQuery *query, SskCleaning cleaning, int32 most, bool with_ids, Rows *rows)
{
	SskTextList *list = &rows->list;

	list->count = 0;
	SskArenaReset(&list->arena);
	while (list->count < most && SskQueryNext(query))
	{
		int32 capacity = list->capacity;
		bool is_null;
		Datum body = SskQueryValue(query, 1, &is_null);

		if (is_null)
			continue;
		SskTextListAppendDatum(list, body, cleaning);
		if (!with_ids)
			continue;
		if (list->capacity != capacity)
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
ReturnSquare(ReturnSetInfo *result, const SskKernel *kernel, const Rows *rows)
{
	const SskText *texts = rows->list.texts;
	int32 count = rows->list.count;
	bool fits =
		(double) count * count * sizeof(double) <= (double) SskMemoryAvailable() * SQUARE_SHARE;
	int32 batch = fits ? count : BatchSize(count);
	SskMatrix matrix = {SSK_NEW(double, (size_t) batch *count), count, 1};
	SskGram *gram;

	if (fits)
	{
		SskGramSquare(kernel, texts, count, matrix);
		ReturnRows(result, rows->ids, count, matrix.cells, count);
		return;
	}
	gram = SskGramCreate(kernel, texts, count, count);
	for (int32 done = 0; done < count; done += batch)
	{
		SskReportProgress(TASK, done, count);
		SskGramRows(gram, texts + done, Min(batch, count - done), matrix);
		ReturnRows(result, rows->ids + done, Min(batch, count - done), matrix.cells, count);
	}
}

/* Only the columns are held in memory; rows stream through. */
static void
ReturnRectangle(ReturnSetInfo *result, const SskKernel *kernel, Datum sql,
				const SskTextList *columns)
{
	SskQuery *query = OpenRows(sql, "query", true);
	int32 batch = BatchSize(columns->count);
	Rows rows = {0};
	SskMatrix matrix;
	SskGram *gram;

	ReadRows(query, kernel->clean, batch, true, &rows);
	matrix =
		(SskMatrix){SSK_NEW(double, (size_t) rows.list.count * columns->count), columns->count, 1};
	gram = SskGramCreate(kernel, columns->texts, columns->count,
						 rows.list.count < batch ? rows.list.count : MAX_BATCH);
	while (rows.list.count > 0)
	{
		SskGramRows(gram, rows.list.texts, rows.list.count, matrix);
		ReturnRows(result, rows.ids, rows.list.count, matrix.cells, columns->count);
		ReadRows(query, kernel->clean, batch, true, &rows);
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
	Rows columns = {0};
	SskKernel kernel;
	SskQuery *query;

	SskRequireArgument(fcinfo, 0, "query", "ssk_gram_rows");
	SskRequireArgument(fcinfo, 2, "kernel", "ssk_gram_rows");
	SskBeginRows(fcinfo);
	caller = SskBeginCall();
	kernel = SskKernelFromDatum(PG_GETARG_DATUM(2));
	SskRequireBilinear(&kernel, "ssk_gram_rows");

	query = OpenRows(PG_GETARG_DATUM(square ? 0 : 1), square ? "query" : "columns_query", square);
	ReadRows(query, kernel.clean, PG_INT32_MAX, square, &columns);
	SskQueryClose(query);
	kernel = SskKernelFit(&kernel, columns.list.texts, columns.list.count);
	if (square)
		ReturnSquare(result, &kernel, &columns);
	else
		ReturnRectangle(result, &kernel, PG_GETARG_DATUM(0), &columns.list);

	return SskEndCall(caller);
}
