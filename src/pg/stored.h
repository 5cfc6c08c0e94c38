/*
 * Kernels and models as SQL values, and a cache of their unpacked forms.
 *
 * On disk, a value is a digest followed by its binary form. The digest is made
 * here and never taken from a user, so it identifies the value: a backend
 * unpacks each one once, however many rows, calls and transactions use it.
 * Declare such types with STORAGE = external, which keeps reading it cheap.
 */
#ifndef SSK_STORED_H
#define SSK_STORED_H

#include "postgres.h"

#include "base/bytes.h"

typedef struct SskDigest
{
	uint8 bytes[16];
} SskDigest;

/* Makes a value of a binary form that has been checked. */
extern Datum SskStoredMake(const uint8 *bytes, size_t size);

/* A reader of the value's binary form; detoasts into the current memory context. */
extern SskReader SskStoredReader(Datum value, const char *type);
extern SskDigest SskStoredDigest(Datum value);

/* The last value that was identified. TOAST ids are reused, so keep one no longer than a query. */
typedef struct SskIdentity
{
	Oid toast_table;
	Oid toast_value;
	SskDigest digest;
} SskIdentity;

/* SskStoredDigest, without reading the TOAST table if the value repeats. `last` starts zeroed. */
extern SskDigest SskStoredIdentify(SskIdentity *last, Datum value);

/* Builds the unpacked form in the current memory context, keeping no pointer into the input. */
typedef void *(*SskUnpacker)(SskReader *reader);

/* One argument of one call site. Keep it in fn_extra. */
typedef struct SskStoredArgument SskStoredArgument;

extern SskStoredArgument *SskStoredArgumentCreate(MemoryContext context, const char *type,
												  SskUnpacker unpack);

/*
 * The unpacked value, which must not be changed. It is valid until the next
 * call for this argument or the end of its memory context. Two calls in a row
 * return the same pointer if and only if the value is the same.
 */
extern const void *SskStoredOpen(SskStoredArgument *argument, Datum value);

/* The same for a single value, which is valid as long as the current memory context. */
extern const void *SskStoredPin(Datum value, const char *type, SskUnpacker unpack);

/* The same if the value is unpacked already, and otherwise NULL. */
extern const void *SskStoredPinCached(SskDigest digest, SskUnpacker unpack);

/* The most that the cache may hold, unless more is in use at once. */
extern void SskStoredSetBudget(size_t bytes);

/* The text of stored bytes, and back. Decoding raises an error that names the type. */
extern char *SskBase64Encode(const uint8 *bytes, size_t size);
extern SskReader SskBase64Decode(const char *encoded, const char *type);

#endif
