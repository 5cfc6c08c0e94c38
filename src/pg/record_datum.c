#include "pg/record_datum.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "lib/stringinfo.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/datetime.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/numeric.h"

#define LARGEST_QUANTITY 1e300

static SskValueKind
KindOf(Oid type)
{
	switch (type)
	{
		case INT2OID:
		case INT4OID:
		case INT8OID:
		case FLOAT4OID:
		case FLOAT8OID:
		case NUMERICOID:
			return SSK_VALUE_NUMBER;
		case DATEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return SSK_VALUE_MOMENT;
		case TIMEOID:
		case TIMETZOID:
		case INTERVALOID:
			return SSK_VALUE_DURATION;
		default:
			return SSK_VALUE_TEXT;
	}
}

SskPacker *
SskPackerCreate(TupleDesc description, int first, const char *argument)
{
	SskPacker *packer = SSK_NEW_ZERO(SskPacker, 1);

	packer->context = CurrentMemoryContext;
	packer->scratch = AllocSetContextCreate(packer->context, "ssk record", ALLOCSET_SMALL_SIZES);
	for (int i = first; i < description->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(description, i);
		Datum name = CStringGetTextDatum(NameStr(attribute->attname));
		int32 column = packer->columns;

		if (attribute->attisdropped)
			continue;
		if (packer->columns++ == SSK_MAX_COLUMNS)
			SskError(SSK_OVER_LIMIT, "Leave out those that say least about a row.",
					 "%s has more than %d columns to compare", argument, SSK_MAX_COLUMNS);
		packer->base_types[column] = getBaseType(attribute->atttypid);
		packer->types[column] =
			(SskColumnType){SskTextFromDatum(name, SSK_CLEAN_NONE, &(SskTextBuffer){0}),
							KindOf(packer->base_types[column])};
		if (packer->types[column].kind == SSK_VALUE_TEXT)
			packer->casts[column] = SskTextCastCreate(packer->base_types[column]);
	}
	return packer;
}

/* Quantities are spelt here, since their output functions depend on settings. NULL if not finite.
 */
static char *
SpellNumber(Oid type, Datum value, double *quantity)
{
	if (type == FLOAT4OID || type == FLOAT8OID)
		value = DirectFunctionCall1(type == FLOAT4OID ? float4_numeric : float8_numeric, value);
	else if (type != NUMERICOID)
	{
		int64 integer = type == INT2OID	  ? DatumGetInt16(value)
						: type == INT4OID ? DatumGetInt32(value)
										  : DatumGetInt64(value);
		char *digits = palloc(MAXINT8LEN + 1);

		*quantity = (double) integer;
		pg_lltoa(integer, digits);
		return digits;
	}
	if (numeric_is_nan(DatumGetNumeric(value)) || numeric_is_inf(DatumGetNumeric(value)))
		return NULL;
	*quantity = DatumGetFloat8(DirectFunctionCall1(numeric_float8_no_overflow, value));
	*quantity = fmax(fmin(*quantity, LARGEST_QUANTITY), -LARGEST_QUANTITY);
	return numeric_normalize(DatumGetNumeric(value));
}

static char *
SpellClock(double seconds)
{
	double whole = floor(fabs(seconds));

	return psprintf(whole == fabs(seconds) ? "%s%02.0f:%02.0f:%02.0f" : "%s%02.0f:%02.0f:%09.6f",
					seconds < 0 ? "-" : "", floor(whole / SECS_PER_HOUR),
					fmod(floor(whole / SECS_PER_MINUTE), MINS_PER_HOUR),
					fmod(fabs(seconds), SECS_PER_MINUTE));
}

/* In UTC. Midnight is spelt as a date. */
static char *
SpellMoment(Oid type, Datum value, double *seconds)
{
	int64 days =
		type == DATEOID ? DatumGetDateADT(value) : DatumGetTimestamp(value) / USECS_PER_DAY;
	int64 rest = type == DATEOID ? 0 : DatumGetTimestamp(value) % USECS_PER_DAY;
	int year;
	int month;
	int day;

	if (type == DATEOID ? DATE_NOT_FINITE(days) : TIMESTAMP_NOT_FINITE(DatumGetTimestamp(value)))
		return NULL;
	days -= rest < 0;
	rest += rest < 0 ? USECS_PER_DAY : 0;
	*seconds = (double) days * SECS_PER_DAY + (double) rest / USECS_PER_SEC;
	j2date((int) (days + POSTGRES_EPOCH_JDATE), &year, &month, &day);
	return psprintf("%04d-%02d-%02d%s%s", year, month, day, rest > 0 ? " " : "",
					rest > 0 ? SpellClock((double) rest / USECS_PER_SEC) : "");
}

static char *
SpellDuration(Oid type, Datum value, double *seconds)
{
	if (type == INTERVALOID)
		*seconds =
			DatumGetFloat8(DirectFunctionCall2(interval_part, CStringGetTextDatum("epoch"), value));
	else
		*seconds =
			(double) (type == TIMEOID ? DatumGetTimeADT(value) : DatumGetTimeTzADTP(value)->time) /
			USECS_PER_SEC;
	return isfinite(*seconds) ? SpellClock(*seconds) : NULL;
}

static void
PackQuantity(SskPacker *packer, int32 column, Datum value)
{
	static const Oid usual_types[] = {TEXTOID, NUMERICOID, TIMESTAMPOID, INTERVALOID};
	SskValueKind kind = packer->types[column].kind;
	Oid type = packer->base_types[column];
	double quantity = 0;
	char *spelling;

	MemoryContextSwitchTo(packer->scratch);
	if (type == UNKNOWNOID)
	{
		Oid input;
		Oid parameter;

		type = usual_types[kind];
		getTypeInputInfo(type, &input, &parameter);
		value = OidInputFunctionCall(input, DatumGetCString(value), parameter, -1);
	}
	spelling = (kind == SSK_VALUE_NUMBER   ? SpellNumber
				: kind == SSK_VALUE_MOMENT ? SpellMoment
										   : SpellDuration)(type, value, &quantity);
	MemoryContextSwitchTo(packer->context);
	if (spelling != NULL)
		SskRecordSetQuantity(&packer->record, column, quantity, spelling, &packer->buffer);
	MemoryContextReset(packer->scratch);
}

void
SskPack(SskPacker *packer, const Datum *values, const bool *nulls)
{
	MemoryContext caller = MemoryContextSwitchTo(packer->context);

	SskRecordBegin(&packer->record, packer->columns);
	for (int32 column = 0; column < packer->columns; column++)
	{
		NullableDatum spelt = {.value = values[column]};

		if (nulls[column])
			continue;
		if (packer->types[column].kind != SSK_VALUE_TEXT)
		{
			PackQuantity(packer, column, values[column]);
			continue;
		}
		if (packer->base_types[column] != TEXTOID)
			spelt = SskCastToText(packer->casts[column], values[column]);
		if (!spelt.isnull)
			SskRecordSetText(&packer->record, column,
							 SskTextFromDatum(spelt.value, SSK_VALUE_CLEANING, &packer->buffer));
	}
	MemoryContextSwitchTo(caller);
}

SskQuery *
SskRecordQueryOpen(Datum sql, const char *argument, SskPacker **packer)
{
	SskQuery *query = SskQueryOpen(sql, argument, "(id, column, ...)", 2, PG_INT32_MAX);

	*packer = SskPackerCreate(SskQueryColumns(query), 1, argument);
	return query;
}

void
SskPackRow(SskPacker *packer, const SskQuery *query)
{
	Datum values[1 + SSK_MAX_COLUMNS];
	bool nulls[1 + SSK_MAX_COLUMNS];

	SskQueryRow(query, values, nulls);
	SskPack(packer, values + 1, nulls + 1);
}

static char *
NameOf(const SskColumnType *type)
{
	return TextDatumGetCString(SskTextToDatum(type->name));
}

static char *
ListNames(const SskColumnType *types, int32 count)
{
	StringInfo list = makeStringInfo();

	for (int32 column = 0; column < count; column++)
		appendStringInfo(list, "%s%s", column > 0 ? ", " : "", NameOf(&types[column]));
	return list->data;
}

/* Not one that the server makes up: ?column?, or the f1 of a ROW. */
static bool
IsGivenName(const SskColumnType *type, int32 column)
{
	return strcmp(NameOf(type), "?column?") != 0 &&
		   strcmp(NameOf(type), psprintf("f%d", column + 1)) != 0;
}

/* Names may differ, but two columns must not have changed places. */
static bool
IsMisplaced(const SskColumnType *own, const SskColumnType *others, int32 count, int32 column)
{
	bool is_elsewhere = false;

	if (SskTextEqual(own[column].name, others[column].name) || !IsGivenName(&own[column], column))
		return false;
	for (int32 place = 0; place < count; place++)
		is_elsewhere |= SskTextEqual(own[column].name, others[place].name) &&
						!SskTextEqual(own[place].name, others[place].name);
	return is_elsewhere;
}

void
SskRequireSameColumns(SskPacker *packer, const char *argument, const SskColumnType *others,
					  int32 other_count, const char *other_argument)
{
	if (packer->columns != other_count)
		SskError(SSK_BAD_PARAMETER,
				 "Give both the same columns in the same order, with NULL for any that one lacks.",
				 "%s has the columns (%s), but %s has (%s)", argument,
				 ListNames(packer->types, packer->columns), other_argument,
				 ListNames(others, other_count));
	for (int32 column = 0; column < other_count; column++)
		if (IsMisplaced(packer->types, others, other_count, column))
			SskError(SSK_BAD_PARAMETER, "Put them in the same order, or rename them with AS.",
					 "%s has the column \"%s\" where %s has \"%s\"", argument,
					 NameOf(&packer->types[column]), other_argument, NameOf(&others[column]));
	for (int32 column = 0; column < other_count; column++)
	{
		SskColumnType *own = &packer->types[column];

		if (packer->base_types[column] == UNKNOWNOID)
			own->kind = others[column].kind;
		if (own->kind != others[column].kind)
			SskError(SSK_BAD_PARAMETER,
					 "Put the columns in the same order, or cast one of the two.",
					 "column \"%s\" of %s is %s %s, but column \"%s\" of %s is %s %s", NameOf(own),
					 argument, own->kind == SSK_VALUE_TEXT ? "of type" : "a",
					 SskValueKindName(own->kind), NameOf(&others[column]), other_argument,
					 others[column].kind == SSK_VALUE_TEXT ? "of type" : "a",
					 SskValueKindName(others[column].kind));
	}
}
