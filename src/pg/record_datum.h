/* Rows of any SQL types as records (link/record.h). */
#ifndef SSK_RECORD_DATUM_H
#define SSK_RECORD_DATUM_H

#include "link/record.h"
#include "pg/query.h"
#include "pg/text_cast.h"

/* It lives in the memory context that was current when it was made. */
typedef struct SskPacker
{
	int32 columns;
	SskColumnType types[SSK_MAX_COLUMNS];
	SskWriter record; /* the last that was packed */

	/* The rest is private. */
	Oid base_types[SSK_MAX_COLUMNS];
	SskTextCast *casts[SSK_MAX_COLUMNS];
	MemoryContext context;
	MemoryContext scratch;
	SskTextBuffer buffer;
} SskPacker;

/* For the columns from `first` on. `argument` is for error messages. */
extern SskPacker *SskPackerCreate(TupleDesc description, int first, const char *argument);

/* Both arrays are those of the description, from `first` on and without dropped columns. */
extern void SskPack(SskPacker *packer, const Datum *values, const bool *nulls);

/* For a query of an id and one or more columns; and for its current row. */
extern SskQuery *SskRecordQueryOpen(Datum sql, const char *argument, SskPacker **packer);
extern void SskPackRow(SskPacker *packer, const SskQuery *query);

/*
 * Raises an error that names the columns unless they correspond to those others in
 * number, order and kind. A bare NULL or quoted constant takes the other's kind.
 */
extern void SskRequireSameColumns(SskPacker *packer, const char *argument,
								  const SskColumnType *others, int32 other_count,
								  const char *other_argument);

#endif
