/* Values of any SQL type as their cast to text: true, not t. */
#ifndef SSK_TEXT_CAST_H
#define SSK_TEXT_CAST_H

#include "pg/call.h"

typedef struct SskTextCast SskTextCast;

/* Lives in the current memory context. */
extern SskTextCast *SskTextCastCreate(Oid type);

/* The cast for an argument declared "any", made in the call site's memory context. */
extern SskTextCast *SskTextCastOfArgument(FunctionCallInfo fcinfo, int argument);

/* The value must not be NULL, though the result may be. It lasts until the cast's next use. */
extern NullableDatum SskCastToText(SskTextCast *cast, Datum value);

/* The label, which is not NULL, as text. Lasts until the cast's next use. */
extern SskText SskLabelText(SskTextCast *cast, Datum label);

/* The same for a value that should be a number. */
extern double SskLabelNumber(SskTextCast *cast, Datum label);

#endif
