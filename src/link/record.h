/*
 * A row's values, cleaned and packed: a cell for each column, and then the
 * columns' contents. Equal rows have equal bytes.
 */
#ifndef SSK_RECORD_H
#define SSK_RECORD_H

#include "text/body.h"

/* Of a longer value, the rest only tells whether it is equal to another. */
#define SSK_COMPARED_CHARS 1000

/* Values are cleaned as by the kernel auto. */
#define SSK_VALUE_CLEANING (SSK_CLEAN_LOOSE | SSK_CLEAN_PADDED)

/* The numbers are stored. All but text are quantities. */
typedef enum SskValueKind
{
	SSK_VALUE_TEXT = 0,
	SSK_VALUE_NUMBER = 1,
	SSK_VALUE_MOMENT = 2,
	SSK_VALUE_DURATION = 3
} SskValueKind;

extern const char *SskValueKindName(SskValueKind kind);

typedef struct SskColumnType
{
	SskText name;
	SskValueKind kind;
} SskColumnType;

typedef struct SskCell
{
	uint32_t hash;		  /* the same in every release */
	uint32_t start : 19;  /* of the contents: any quantity, and then the characters */
	uint32_t length : 11; /* with padding; 0 if the value is unknown */
	uint32_t is_wide : 1; /* or else its characters take a byte each */
	uint32_t has_quantity : 1;
} SskCell;

/* Begins a record in a writer, all of whose values are unknown until they are set, in order. */
extern void SskRecordBegin(SskWriter *record, int32_t columns);
extern void SskRecordSetText(SskWriter *record, int32_t column, SskText cleaned);

/* `spelling` is ASCII, and the same for equal quantities. */
extern void SskRecordSetQuantity(SskWriter *record, int32_t column, double quantity,
								 const char *spelling, SskTextBuffer *buffer);

extern uint64_t SskRecordHash(const SskWriter *record);

/* These take a record by its cells. The text has its padding, and lasts until the buffer's next
 * use. */
extern SskText SskValueText(const SskCell *record, int32_t column, SskTextBuffer *buffer);
extern double SskValueQuantity(const SskCell *record, int32_t column);
extern bool SskValuesEqual(const SskCell *a, const SskCell *b, int32_t column);

#endif
