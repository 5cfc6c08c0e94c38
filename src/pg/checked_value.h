/*
 * Input and output of models and linkers. Outside the database, the binary form is
 * followed by a checksum, since a damaged weight is still a number. The text form
 * is the format version, a colon, and all that in base64.
 */
#ifndef SSK_CHECKED_VALUE_H
#define SSK_CHECKED_VALUE_H

#include "pg/call.h"

typedef struct SskCheckedType
{
	const char *name;
	int newest_format;
	const char *source; /* a hint: where such values come from */
	void (*check)(SskReader *reader);
} SskCheckedType;

/* Each is the body of one of the type's four functions. */
extern Datum SskCheckedIn(FunctionCallInfo fcinfo, const SskCheckedType *type);
extern Datum SskCheckedOut(FunctionCallInfo fcinfo, const SskCheckedType *type);
extern Datum SskCheckedReceive(FunctionCallInfo fcinfo, const SskCheckedType *type);
extern Datum SskCheckedSend(FunctionCallInfo fcinfo, const SskCheckedType *type);

#endif
