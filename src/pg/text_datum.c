#include "pg/text_datum.h"

#include "access/detoast.h"
#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"

static bool
NeedsConversion(void)
{
	return GetDatabaseEncoding() != PG_UTF8 && GetDatabaseEncoding() != PG_SQL_ASCII;
}

/* A text's UTF-8, and the copies that were made on the way. */
typedef struct Utf8
{
	SskBody body;
	void *copies[2];
} Utf8;

SSK_INLINE Utf8
Utf8Of(Datum value)
{
	struct varlena *plain = (struct varlena *) DatumGetPointer(value);
	Utf8 utf8 = {{0}, {NULL, NULL}};

	if (VARATT_IS_EXTERNAL(plain) || VARATT_IS_COMPRESSED(plain))
	{
		if (toast_raw_datum_size(value) >
			(size_t) MAX_MULTIBYTE_CHAR_LEN * SSK_MAX_TEXT_LENGTH + VARHDRSZ)
			SskRefuseLongText();
		utf8.copies[0] = plain = pg_detoast_datum_packed(plain);
	}
	utf8.body = (SskBody){VARDATA_ANY(plain), VARSIZE_ANY_EXHDR(plain), 1};
	if (NeedsConversion())
	{
		char *converted;

		if (utf8.body.size > (size_t) pg_database_encoding_max_length() * SSK_MAX_TEXT_LENGTH)
			SskRefuseLongText();
		converted = (char *) pg_do_encoding_conversion((unsigned char *) VARDATA_ANY(plain),
													   (int) utf8.body.size, GetDatabaseEncoding(),
													   PG_UTF8);
		if (converted != utf8.body.bytes)
			utf8.body = (SskBody){utf8.copies[1] = converted, strlen(converted), 1};
	}
	return utf8;
}

SskText
SskTextFromDatum(Datum value, SskCleaning cleaning, SskTextBuffer *buffer)
{
	Utf8 utf8 = Utf8Of(value);
	SskText cleaned = SskCleanText(utf8.body.bytes, utf8.body.size, cleaning, buffer);

	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < 2; i++)
		if (utf8.copies[i] != NULL)
			pfree(utf8.copies[i]);
	return cleaned;
}

static SskBody
ColumnFromDatum(Datum value)
{
	SskBody body = Utf8Of(value).body;

	if (body.size > SSK_MAX_TEXT_LENGTH)
		SskCountChars(body.bytes, body.size);
	return body;
}

SskBody
SskBodyFromDatum(Datum value, bool is_array)
{
	ArrayType *array;
	StringInfoData joined;
	Datum *elements;
	bool *nulls;
	int count;

	if (!is_array)
		return ColumnFromDatum(value);
	array = DatumGetArrayTypeP(value);
	if (ARR_NDIM(array) != 1 || ARR_DIMS(array)[0] > SSK_MAX_COLUMNS)
		SskError(SSK_BAD_PARAMETER, "Write it as in ARRAY[subject, body].",
				 "body must be an array of one dimension, with 1 to %d elements", SSK_MAX_COLUMNS);
	deconstruct_array(array, ARR_ELEMTYPE(array), -1, false, TYPALIGN_INT, &elements, &nulls,
					  &count);
	initStringInfo(&joined);
	for (int i = 0; i < count; i++)
	{
		SskBody column = nulls[i] ? (SskBody){"", 0, 1} : ColumnFromDatum(elements[i]);

		CHECK_FOR_INTERRUPTS();
		appendBinaryStringInfo(&joined, column.bytes, (int) column.size);
		appendStringInfoChar(&joined, '\0');
	}
	return (SskBody){joined.data, joined.len - 1, count};
}

/* SQL_ASCII counts the bytes of what we take for UTF-8. */
SskSpan
SskSpanInDatum(Datum value, SskSpan span)
{
	const unsigned char *bytes;
	SskSpan result = {0, 0};

	if (GetDatabaseEncoding() != PG_SQL_ASCII)
		return span;
	bytes = (const unsigned char *) VARDATA_ANY(DatumGetTextPP(value));
	for (int32 i = 0; i < span.end; i++)
	{
		if (i == span.start)
			result.start = result.end;
		result.end += pg_utf_mblen(bytes + result.end);
	}
	return result;
}

bool
SskTextIsDecodable(Datum value)
{
	text *plain = DatumGetTextPP(value);
	int size = (int) VARSIZE_ANY_EXHDR(plain);
	int room = size * MAX_CONVERSION_GROWTH + 1;
	Oid conversion;

	if (!NeedsConversion())
		return pg_verify_mbstr(PG_UTF8, VARDATA_ANY(plain), size, true);
	conversion = FindDefaultConversionProc(GetDatabaseEncoding(), PG_UTF8);
	return OidIsValid(conversion) &&
		   pg_do_encoding_conversion_buf(conversion, GetDatabaseEncoding(), PG_UTF8,
										 (unsigned char *) VARDATA_ANY(plain), size, palloc(room),
										 room, true) == size;
}

bool
SskRawTextIs(const SskRawText *raw, Datum value)
{
	return raw->size > 0 && raw->size == VARSIZE_ANY(DatumGetPointer(value)) &&
		   memcmp(raw->bytes, DatumGetPointer(value), raw->size) == 0;
}

void
SskRawTextKeep(SskRawText *raw, Datum value)
{
	const char *bytes = DatumGetPointer(value);
	size_t size = VARSIZE_ANY(bytes);

	/* Such a pointer leads to memory, where the same address can later hold another text. */
	raw->size = 0;
	if (VARATT_IS_EXTERNAL(bytes) && !VARATT_IS_EXTERNAL_ONDISK(bytes))
		return;
	if (size > raw->capacity)
	{
		SSK_RESIZE(raw->bytes, size + 256);
		raw->capacity = size + 256;
	}
	memcpy(raw->bytes, bytes, size);
	raw->size = size;
}

/* Folding can give a character that the database's encoding lacks; it becomes an escape. */
static char *
ConvertToServer(const char *utf8, int size)
{
	Oid conversion = FindDefaultConversionProc(PG_UTF8, GetDatabaseEncoding());
	int room = size * MAX_CONVERSION_GROWTH + 1;
	char *piece = palloc(room);
	const unsigned char *next = (const unsigned char *) utf8;
	const unsigned char *end = next + size;
	StringInfoData converted;

	if (!OidIsValid(conversion))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("there is no conversion from UTF8 to %s", GetDatabaseEncodingName()));
	initStringInfo(&converted);
	while (next < end)
	{
		CHECK_FOR_INTERRUPTS();
		next += pg_do_encoding_conversion_buf(conversion, PG_UTF8, GetDatabaseEncoding(),
											  (unsigned char *) next, (int) (end - next),
											  (unsigned char *) piece, room, true);
		appendStringInfoString(&converted, piece);
		if (next < end)
		{
			pg_wchar lacking = utf8_to_unicode(next);

			appendStringInfo(&converted, lacking > 0xFFFF ? "\\U%08X" : "\\u%04X", lacking);
			next += pg_utf_mblen(next);
		}
	}
	pfree(piece);
	return converted.data;
}

char *
SskForMessage(const char *utf8)
{
	return NeedsConversion() ? ConvertToServer(utf8, (int) strlen(utf8)) : pstrdup(utf8);
}

Datum
SskTextToDatum(SskText source)
{
	size_t size;
	char *utf8 = SskTextToUtf8(source, &size);
	char *converted = NeedsConversion() ? ConvertToServer(utf8, (int) size) : utf8;
	Datum value = CStringGetTextDatum(converted);

	if (converted != utf8)
		pfree(converted);
	pfree(utf8);
	return value;
}

void
SskTextListAppend(SskTextList *list, SskText cleaned)
{
	if (list->count == list->capacity)
	{
		if (list->count > PG_INT32_MAX / 2)
			SskError(SSK_OVER_LIMIT, "Use fewer rows.", "one call cannot hold more than %d texts",
					 list->count);
		SSK_RESIZE(list->texts, 2 * list->capacity + 15);
		list->capacity = 2 * list->capacity + 15;
	}
	list->texts[list->count] = SskTextCopy(cleaned, &list->arena);
	list->count++;
}

void
SskTextListAppendDatum(SskTextList *list, Datum value, SskCleaning cleaning)
{
	SskTextListAppend(list, SskTextFromDatum(value, cleaning, &list->buffer));
}
