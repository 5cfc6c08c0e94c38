#include "pg/json.h"

#include "common/shortest_dec.h"
#include "utils/builtins.h"

void
SskPushString(JsonbParseState **state, JsonbIteratorToken token, const char *string)
{
	JsonbValue value = {.type = jbvString,
						.val.string = {.len = (int) strlen(string), .val = pstrdup(string)}};

	pushJsonbValue(state, token, &value);
}

void
SskPushText(JsonbParseState **state, JsonbIteratorToken token, SskText source)
{
	SskPushString(state, token, TextDatumGetCString(SskTextToDatum(source)));
}

/* A cast from float8 to numeric would keep only 15 digits. */
void
SskPushNumber(JsonbParseState **state, JsonbIteratorToken token, double number)
{
	Datum digits = CStringGetDatum(double_to_shortest_decimal(number));
	JsonbValue value = {.type = jbvNumeric,
						.val.numeric = DatumGetNumeric(DirectFunctionCall3(
							numeric_in, digits, ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)))};

	pushJsonbValue(state, token, &value);
}

void
SskPushStringField(JsonbParseState **state, const char *key, const char *string)
{
	SskPushString(state, WJB_KEY, key);
	SskPushString(state, WJB_VALUE, string);
}

void
SskPushNumberField(JsonbParseState **state, const char *key, double number)
{
	SskPushString(state, WJB_KEY, key);
	SskPushNumber(state, WJB_VALUE, number);
}

void
SskPushBooleanField(JsonbParseState **state, const char *key, bool truth)
{
	JsonbValue value = {.type = jbvBool, .val.boolean = truth};

	SskPushString(state, WJB_KEY, key);
	pushJsonbValue(state, WJB_VALUE, &value);
}
