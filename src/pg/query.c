#include "pg/query.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/plancache.h"

#include "pg/text_cast.h"

/* Few, since a row can be large. */
#define ROWS_PER_FETCH 64

struct SskQuery
{
	const char *argument;
	const char *shape;
	Portal portal;
	Oid *types;
	SskTextCast **casts; /* by column; NULL where none is needed */
	SPITupleTable *rows;
	uint64 next_row;
};

static bool
IsOneSelect(SPIPlanPtr plan)
{
	List *sources = SPI_plan_get_plan_sources(plan);
	const CachedPlanSource *source;
	const Query *query;

	if (list_length(sources) != 1)
		return false;
	source = linitial(sources);
	if (source->commandTag != CMDTAG_SELECT || list_length(source->query_list) != 1)
		return false;
	query = linitial(source->query_list);
	return query->commandType == CMD_SELECT && !query->hasModifyingCTE && query->rowMarks == NIL;
}

SskQuery *
SskQueryOpen(Datum sql, const char *argument, const char *shape, int least_columns,
			 int most_columns)
{
	MemoryContext caller = CurrentMemoryContext;
	SskQuery *query = palloc0(sizeof(SskQuery));
	SPIPlanPtr plan;
	int count;

	query->argument = argument;
	query->shape = shape;
	SPI_connect();
	plan = SPI_prepare_cursor(TextDatumGetCString(sql), 0, NULL, CURSOR_OPT_NO_SCROLL);
	if (plan == NULL || !IsOneSelect(plan))
		SskError(SSK_BAD_PARAMETER,
				 psprintf("Pass the text of a query that returns %s and changes nothing.", shape),
				 "%s must be a single SELECT", argument);
	query->portal = SPI_cursor_open(NULL, plan, NULL, NULL, true);
	MemoryContextSwitchTo(caller);

	count = query->portal->tupDesc->natts;
	if (count < least_columns || count > most_columns)
		SskError(SSK_BAD_PARAMETER, psprintf("Change its select list to %s.", shape),
				 "%s returns %d column%s, but must return %s", argument, count,
				 count == 1 ? "" : "s", shape);
	query->types = palloc(count * sizeof(Oid));
	query->casts = palloc0(count * sizeof(SskTextCast *));
	for (int column = 0; column < count; column++)
		query->types[column] = getBaseType(TupleDescAttr(query->portal->tupDesc, column)->atttypid);
	return query;
}

TupleDesc
SskQueryColumns(const SskQuery *query)
{
	return query->portal->tupDesc;
}

Oid
SskQueryType(const SskQuery *query, int column)
{
	return query->types[column];
}

void
SskQueryRefuseType(const SskQuery *query, int column, const char *wanted, const char *hint)
{
	SskError(SSK_BAD_PARAMETER,
			 hint != NULL
				 ? hint
				 : psprintf("It must return %s: reorder or cast its columns.", query->shape),
			 "column %d of %s must be %s, not %s", column + 1, query->argument, wanted,
			 format_type_be(query->types[column]));
}

void
SskQueryRequireText(SskQuery *query, int column)
{
	const Oid wanted = TEXTOID;

	if (IsBinaryCoercible(query->types[column], wanted))
		return;
	if (!can_coerce_type(1, &query->types[column], &wanted, COERCION_IMPLICIT))
		SskQueryRefuseType(query, column, "text", NULL);
	query->casts[column] = SskTextCastCreate(query->types[column]);
}

void
SskQueryRequireInteger(const SskQuery *query, int column, const char *hint)
{
	Oid type = query->types[column];

	if (type != INT2OID && type != INT4OID && type != INT8OID)
		SskQueryRefuseType(query, column, "an integer", hint);
}

bool
SskQueryNext(SskQuery *query)
{
	CHECK_FOR_INTERRUPTS();
	if (query->rows == NULL || query->next_row == query->rows->numvals)
	{
		MemoryContext caller = CurrentMemoryContext;

		SPI_freetuptable(query->rows);
		SPI_cursor_fetch(query->portal, true, ROWS_PER_FETCH);
		MemoryContextSwitchTo(caller);
		query->rows = SPI_tuptable;
		query->next_row = 0;
		if (query->rows->numvals == 0)
			return false;
	}
	query->next_row++;
	return true;
}

Datum
SskQueryValue(const SskQuery *query, int column, bool *is_null)
{
	NullableDatum result;

	result.value = SPI_getbinval(query->rows->vals[query->next_row - 1], query->rows->tupdesc,
								 column + 1, &result.isnull);
	if (!result.isnull && query->casts[column] != NULL)
		result = SskCastToText(query->casts[column], result.value);
	*is_null = result.isnull;
	return result.value;
}

void
SskQueryRow(const SskQuery *query, Datum *values, bool *nulls)
{
	heap_deform_tuple(query->rows->vals[query->next_row - 1], query->rows->tupdesc, values, nulls);
}

int64
SskQueryInteger(const SskQuery *query, int column, bool *is_null)
{
	Datum value = SskQueryValue(query, column, is_null);

	if (*is_null)
		return 0;
	if (query->types[column] == INT2OID)
		return DatumGetInt16(value);
	return query->types[column] == INT4OID ? DatumGetInt32(value) : DatumGetInt64(value);
}

void
SskQueryClose(SskQuery *query)
{
	MemoryContext caller = CurrentMemoryContext;

	SPI_cursor_close(query->portal);
	SPI_finish();
	MemoryContextSwitchTo(caller);
	pfree(query->casts);
	pfree(query->types);
	pfree(query);
}

bool
SskQueryRequireBody(SskQuery *query, int column)
{
	Oid element = get_element_type(SskQueryType(query, column));

	if (element == TEXTOID || element == VARCHAROID)
		return true;
	SskQueryRequireText(query, column);
	return false;
}

void
SskQueryRequireId(const SskQuery *query, int column, Oid id_type, const char *function)
{
	Oid type = TupleDescAttr(SskQueryColumns(query), column)->atttypid;

	if (!OidIsValid(id_type))
		SskQueryRequireInteger(query, column,
							   psprintf("For ids of this type, call %s_as(NULL::%s, ...).",
										function, format_type_be(type)));
	else if (!IsBinaryCoercible(type, id_type))
		SskQueryRefuseType(query, column, format_type_be(id_type),
						   psprintf("Cast the column, or pass NULL::%s as the first argument.",
									format_type_be(type)));
}

NullableDatum
SskQueryId(const SskQuery *query, int column, Oid id_type)
{
	NullableDatum id;

	id.value = OidIsValid(id_type) ? SskQueryValue(query, column, &id.isnull)
								   : Int64GetDatum(SskQueryInteger(query, column, &id.isnull));
	return id;
}
