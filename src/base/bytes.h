/*
 * The building blocks of stored formats, the same on every machine. A reader
 * checks each step, so damaged or forged input ends in an error.
 */
#ifndef SSK_BYTES_H
#define SSK_BYTES_H

#include "base/host.h"

/* Starts zeroed. */
typedef struct SskWriter
{
	uint8_t *bytes;
	size_t size;
	size_t capacity;
} SskWriter;

typedef struct SskReader
{
	const uint8_t *next;
	const uint8_t *end;
	const char *type; /* the SQL type being read, for errors */
} SskReader;

/* Adds that many bytes, for the caller to fill. */
extern uint8_t *SskWriterExtend(SskWriter *writer, size_t size);
extern void SskWriteBytes(SskWriter *writer, const void *bytes, size_t size);

/* Seven bits a byte, lowest first. */
extern void SskWriteNumber(SskWriter *writer, uint64_t number);

/* IEEE 754, most significant byte first. */
extern void SskWriteDouble(SskWriter *writer, double value);

/* Unsigned integers of 2, 4 or 8 bytes, least significant first. */
extern void SskWriteArray(SskWriter *writer, const void *items, size_t count, size_t size);

extern SskReader SskReaderOpen(const void *bytes, size_t size, const char *type);
extern const uint8_t *SskReadBytes(SskReader *reader, size_t size);
extern uint64_t SskReadNumber(SskReader *reader, uint64_t largest);

/* A new array, with `spare` zeroed items more. */
extern void *SskReadArray(SskReader *reader, size_t count, size_t size, size_t spare);

/* Refuses NaN and infinity. */
extern double SskReadDouble(SskReader *reader);

/* Reads a count and checks that the input can hold that many items, before anyone allocates. */
extern int32_t SskReadCount(SskReader *reader, size_t least_item_size);

/* Reads a format version, refusing any but 1 to newest. */
extern int SskReadVersion(SskReader *reader, int newest);

/* Checks that nothing is left over. */
extern void SskReaderClose(const SskReader *reader);

extern void SskReaderFail(const SskReader *reader, const char *fault) __attribute__((noreturn));

#endif
