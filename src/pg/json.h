/* Short ways to add to a jsonb value that is being built. */
#ifndef SSK_JSON_H
#define SSK_JSON_H

#include "pg/call.h"

#include "utils/jsonb.h"

/* `token` is WJB_KEY, WJB_VALUE or WJB_ELEM. Strings are in the database's encoding. */
extern void SskPushString(JsonbParseState **state, JsonbIteratorToken token, const char *string);
extern void SskPushText(JsonbParseState **state, JsonbIteratorToken token, SskText source);
extern void SskPushNumber(JsonbParseState **state, JsonbIteratorToken token, double number);

/* Each adds a key with its value. */
extern void SskPushStringField(JsonbParseState **state, const char *key, const char *string);
extern void SskPushNumberField(JsonbParseState **state, const char *key, double number);
extern void SskPushBooleanField(JsonbParseState **state, const char *key, bool truth);

#endif
