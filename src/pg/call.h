/* What the SQL entry points share: arguments in, values out, and a call's memory. */
#ifndef SSK_CALL_H
#define SSK_CALL_H

#include "postgres.h"

#include "fmgr.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "pg/memory.h"
#include "pg/stored.h"
#include "kernel/kernel.h"

/* Readies a set-returning function to put its rows in its ReturnSetInfo's setResult. */
extern void SskBeginRows(FunctionCallInfo fcinfo);

/* A text or varchar in the database's encoding, cleaned. Lasts until the buffer's next use. */
extern SskText SskTextFromDatum(Datum value, SskCleaning cleaning, SskTextBuffer *buffer);
extern Datum SskTextToDatum(SskText source);

/* Whether a short text's bytes are characters, which SskTextFromDatum insists on. */
extern bool SskTextIsDecodable(Datum value);

/* A text as it was passed, still toasted, to tell when it comes again. Starts zeroed. */
typedef struct SskRawText
{
	char *bytes;
	size_t size; /* 0 if there is none */
	size_t capacity;
} SskRawText;

extern bool SskRawTextIs(const SskRawText *raw, Datum value);
extern void SskRawTextKeep(SskRawText *raw, Datum value);

/* A growing list of cleaned texts. Starts zeroed. */
typedef struct SskTextList
{
	SskText *texts;
	int32 count;
	int32 capacity;
	SskArena arena;
	SskTextBuffer buffer;
} SskTextList;

extern void SskTextListAppend(SskTextList *list, SskText cleaned);
extern void SskTextListAppendDatum(SskTextList *list, Datum value, SskCleaning cleaning);

/* An ssk_kernel, whose weights last as long as the current memory context. */
extern SskKernel SskKernelFromDatum(Datum value);
extern Datum SskKernelToDatum(const SskKernel *kernel);

/* An ssk_kernel's text and binary forms; input is checked in full. */
extern Datum SskKernelFromString(const char *source);
extern char *SskKernelToString(Datum value);
extern Datum SskKernelFromBytes(const char *bytes, int size);

/* The same unpacking as SskKernelFromDatum, for SskStoredOpen (stored.h); returns an SskKernel. */
extern void *SskKernelUnpack(SskReader *reader);

/* The kernel of an aggregate: its argument, or the default kind if it was called without. */
extern SskKernel SskAggregateKernel(FunctionCallInfo fcinfo, int argument, SskKind otherwise,
									const char *function);

/*
 * For each row of an aggregate: refuses a kernel argument that differs from the
 * first row's. Keep `first` in the aggregate's state; it starts zeroed.
 */
extern void SskRequireSameKernel(FunctionCallInfo fcinfo, int argument, SskIdentity *first,
								 const char *function);

/* The same for the digest of another state, when two are combined. */
extern void SskRequireSameDigest(SskDigest *first, SskDigest digest, const char *function);

/* Raises an error that names the argument if it is NULL. */
extern void SskRequireArgument(FunctionCallInfo fcinfo, int argument, const char *name,
							   const char *function);

#endif
