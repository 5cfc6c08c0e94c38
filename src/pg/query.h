/*
 * Reads the rows of a `query` argument: one SELECT, run read-only with the
 * caller's rights and snapshot. Close queries in the reverse order of opening,
 * and before entering parallel mode. None of this changes the current memory
 * context. Columns count from 0.
 */
#ifndef SSK_QUERY_H
#define SSK_QUERY_H

#include "postgres.h"

#include "access/tupdesc.h"

typedef struct SskQuery SskQuery;

/* `argument` and `shape`, such as "(id, text)", are for error messages. */
extern SskQuery *SskQueryOpen(Datum sql, const char *argument, const char *shape, int least_columns,
							  int most_columns);
extern TupleDesc SskQueryColumns(const SskQuery *query);

/* The column's type, or its base type if it is a domain. */
extern Oid SskQueryType(const SskQuery *query, int column);

/* Takes any type that casts to text implicitly. The column's values then come as text. */
extern void SskQueryRequireText(SskQuery *query, int column);

/* The same, or an array of text or varchar. Returns whether it is that. */
extern bool SskQueryRequireBody(SskQuery *query, int column);

/* Each raises an error that says what to change, unless the column has such a type. */
extern void SskQueryRequireInteger(const SskQuery *query, int column, const char *hint);
extern void SskQueryRefuseType(const SskQuery *query, int column, const char *wanted,
							   const char *hint) __attribute__((noreturn));

/*
 * Checks the ids of a function that has an _as form. `id_type` is that form's first
 * argument's, or else InvalidOid: the ids are then integers, and are read as bigint.
 */
extern void SskQueryRequireId(const SskQuery *query, int column, Oid id_type, const char *function);
extern NullableDatum SskQueryId(const SskQuery *query, int column, Oid id_type);

/* Moves to the next row. Values last until the next move. */
extern bool SskQueryNext(SskQuery *query);
extern Datum SskQueryValue(const SskQuery *query, int column, bool *is_null);

/* All of the row's values, without any cast to text. */
extern void SskQueryRow(const SskQuery *query, Datum *values, bool *nulls);
extern int64 SskQueryInteger(const SskQuery *query, int column, bool *is_null);
extern void SskQueryClose(SskQuery *query);

#endif
