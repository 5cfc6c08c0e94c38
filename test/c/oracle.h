/*
 * The kernels' values, straight from their definitions, in long doubles. This
 * shares no code with src/kernel, and reads only the fields of an SskKernel.
 * Its memory comes from SskAlloc and is left to TestMemoryRelease.
 */
#ifndef SSK_ORACLE_H
#define SSK_ORACLE_H

#include "kernel/kinds.h"
#include "testing.h"

/* As a gap: any number of characters may be skipped. */
#define ORACLE_ANY_GAP INT32_MAX

typedef enum OracleMethod
{
	ORACLE_CHEAPER,
	ORACLE_ENUMERATION,
	ORACLE_PROGRAM /* wherever there is one: not for words, binary, sublinear or idf */
} OracleMethod;

/* A subsequence with an amount. In a text's list: how many of its occurrences skip so much. */
typedef struct OracleTerm
{
	SskText spelling;
	int32_t skipped;
	long double amount;
} OracleTerm;

typedef struct OracleTerms
{
	OracleTerm *terms;
	int32_t count;
	int32_t capacity;
} OracleTerms;

/* A cleaned text, and what one oracle has worked out about it, by n. The rest starts zeroed. */
typedef struct OracleText
{
	SskText text;
	OracleTerms lists[SSK_MAX_N + 1];
	long double selves[SSK_MAX_N + 1];
} OracleText;

typedef struct Oracle
{
	SskKernel kernel;
	OracleMethod method;
	OracleText *rows; /* for idf */
	int32_t row_count;
} Oracle;

/* oracle.c */

extern OracleText *OracleTexts(const SskText *texts, int32_t count);
extern long double OracleValue(const Oracle *oracle, OracleText *s, OracleText *t);

/* The value by shared subsequence. Always enumerates. */
extern OracleTerms OracleExplain(const Oracle *oracle, OracleText *s, OracleText *t);

/* Roughly the steps that OracleValue takes, the two texts' own values included. */
extern double OracleCost(const Oracle *oracle, SskText s, SskText t);

/* Sorted by spelling, then by characters skipped. */
extern const OracleTerms *OracleList(const Oracle *oracle, int32_t n, OracleText *text);
extern long double OracleIdf(const Oracle *oracle, int32_t n, SskText feature);
extern long double OracleLongness(SskText text);

/* oracle_enumeration.c */

extern int OracleCompare(SskText a, SskText b);
extern void OracleAppend(OracleTerms *terms, OracleTerm term);
extern bool OracleIsWordChar(SskChar c);
extern OracleTerms OracleOccurrences(SskText text, int32_t n, int32_t gap);
extern OracleTerms OracleWords(SskText text, int32_t n);

/* oracle_programs.c */

extern long double OracleAllSubsequences(SskText s, SskText t, int32_t n, long double lambda);
extern long double OracleWindows(SskText s, SskText t, int32_t n, long double lambda, int32_t gap,
								 bool shared_gap);
extern long double OracleDistinct(SskText s, SskText t, int32_t n);

/* cases.c: seeded input that strays into the corners. */

extern SskKernel CaseKernel(SskKind kind);

/* Texts over one alphabet, of about that length; some are copies, edits or much shorter. */
extern SskText *CaseTexts(const SskKernel *kernel, int32_t count, int32_t length);

/* With a space at each end, unless it is blank. */
extern SskText CasePadded(SskText text);

/* Decodes UTF-8 as it is. */
extern SskText CaseText(const char *utf8);

/* For failures. */
extern const char *CaseDescribe(const SskKernel *kernel, SskText s, SskText t);

#endif
