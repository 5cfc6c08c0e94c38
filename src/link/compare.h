/* How alike two records are, and what a linker makes of that. */
#ifndef SSK_COMPARE_H
#define SSK_COMPARE_H

#include "kernel/similarity.h"
#include "link/linker.h"
#include "link/record_set.h"

#define SSK_EQUAL SSK_LEVELS
#define SSK_UNKNOWN (SSK_LEVELS + 1)

/* Of one column. */
typedef struct SskAgreement
{
	uint32_t level : 4; /* or one of those two */
	uint32_t
		count : 28; /* SskValueCount of the commoner value; 0 unless the level speaks for a match */
} SskAgreement;

typedef struct SskComparedRecord
{
	const SskCell *cells;
	SskWriter room;
	SskTextBuffer value_buffer;
	SskTextBuffer row_buffer;
	SskPrepared *value;
	SskPrepared *row;
	bool has_row;
	int32_t counts[SSK_MAX_COLUMNS]; /* 0 until looked up */
} SskComparedRecord;

typedef struct SskComparer
{
	const SskLinker *linker;
	SskComparedRecord sides[2];

	/* Of the last pair. The similarity of an unknown value is not set. */
	SskAgreement agreements[SSK_MAX_COLUMNS];
	double similarities[SSK_MAX_COLUMNS];
	double row_similarity; /* negative if a row is blank */
} SskComparer;

extern SskComparer *SskComparerCreate(const SskLinker *linker);
extern void SskComparerFree(SskComparer *comparer);

/* Each takes one record of the next pair. The first does not copy it. */
extern void SskComparerSet(SskComparer *comparer, int side, const SskCell *record);
extern void SskComparerLoad(SskComparer *comparer, int side, const SskRecordSet *set,
							int32_t record);

/* The text of one side's whole row, if the linker weighs that. */
extern SskText SskComparedRow(SskComparer *comparer, int side);

extern void SskCompareColumns(SskComparer *comparer);

/* Compares what the linker weighs. The order of the two records makes no difference. */
extern double SskCompare(SskComparer *comparer);

/* A single column's weight includes that of the whole row. */
SSK_INLINE bool
SskHasRowWeight(const SskLinker *linker)
{
	return linker->weighs_rows && linker->column_count > 1;
}

/* Compares every column, and gives each its weight. Returns the whole row's, if it has one. */
extern double SskExplainPair(SskComparer *comparer, double *weights);

/* The weight of equal values, or of level 0, if no other column is known. */
extern double SskLoneWeight(const SskLinker *linker, int32_t column, SskAgreement agreement);

SSK_INLINE double
SskRowWeight(const SskLinker *linker, double similarity)
{
	return linker->slope * (similarity - linker->midpoint);
}

/* Each column's likelihood ratio, after what it repeats of the others; and their logarithms' sum.
 */
extern void SskColumnRatios(const SskLinker *linker, const SskAgreement *agreements,
							double *ratios);
extern double SskSumOfLogs(const double *ratios, int32_t count);

/* What each of a column's corrections is multiplied by. */
extern void SskCorrectionFactors(SskAgreement agreement, double similarity,
								 double factors[SSK_CORRECTIONS]);

#endif
