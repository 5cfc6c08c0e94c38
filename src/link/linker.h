/*
 * A linker gives two records the log-odds that they are one thing: a prior, plus
 * weights of evidence. It weighs either
 *
 * - the columns, by Fellegi and Sunter's model. A column's weight is the logarithm
 *   of how much more often its values are that alike in a match than by chance; or
 * - the whole row, by its similarity. That is for a single column, and for free
 *   text, where rows are alike in every column without being the same.
 *
 * Labels then scale those weights, and add a correction for each column.
 *
 * 1. profile.c counts the values, and chooses between the two.
 * 2. blocking.c gives each record keys, from which match/postings.c finds candidates.
 * 3. fit_columns.c or fit_rows.c learns the weights from a sample of those, and
 *    fit_labels.c from the user's pairs.
 * 4. link_scan.c scores the candidates of every record.
 * 5. groups.c makes entities of the likely pairs, or rivals.c a partner for each row.
 */
#ifndef SSK_LINKER_H
#define SSK_LINKER_H

#include <math.h>

#include "kernel/kernel.h"
#include "link/record.h"

#define SSK_LINKER_FORMAT 1
#define SSK_MOST_PLACEHOLDERS 4
#define SSK_MOST_VALUE_COUNTS 250000
#define SSK_MOST_COUNT ((1 << 28) - 1)

/* Unequal values fall into levels by their similarity, the lowest first. */
#define SSK_LEVELS 9
extern const double SskLevelStarts[SSK_LEVELS];

/* A column's correction is the sum of these, each times its factor. */
typedef enum SskCorrection
{
	SSK_IF_KNOWN,
	SSK_BY_SIMILARITY,
	SSK_IF_EQUAL
} SskCorrection;

#define SSK_CORRECTIONS 3

typedef struct SskLinkerColumn
{
	SskColumnType type;
	double spread;		/* of quantities: the usual distance between two */
	int32_t known;		/* records with a value */
	double coincidence; /* the chance that two of those are equal */
	int32_t placeholder_count;
	uint32_t placeholders[SSK_MOST_PLACEHOLDERS]; /* the hashes of values that mean nothing */
	bool holds_others;							  /* as a full name does its parts */

	double equal_share;		   /* of matches */
	double ratios[SSK_LEVELS]; /* each level's share of matches, over its share of other pairs */
	double corrections[SSK_CORRECTIONS];
} SskLinkerColumn;

/* If one of two columns agrees, the chance that the other does so just for that reason. */
typedef struct SskDependence
{
	int32_t columns[2];
	double in_agreement;
	double in_disagreement;
} SskDependence;

/* How many records have each value, for the values that at least `least` have. */
typedef struct SskValueCounts
{
	int32_t least;
	int32_t count;
	uint64_t *entries; /* rising: a key (SskValueKey) above its count */
	int bits;
	int32_t *starts; /* of the entries, by that many top bits */
} SskValueCounts;

typedef struct SskLinker
{
	int64_t rows;
	int64_t labels;
	int32_t column_count;
	SskLinkerColumn *columns;
	SskValueCounts counts;
	double prior;
	double lone_bonus; /* from labels: the least that a pair gains if neither row has another
						  partner */

	bool weighs_rows;

	/* For columns. */
	double gain;	  /* on their weights; 1 without labels */
	double own_count; /* of the records with a value, so many are of the pair's own entity */
	int32_t dependence_count;
	SskDependence *dependences;

	/* For whole rows, whose weight is slope * (similarity - midpoint). */
	SskKernel kernel;
	double slope;
	double midpoint;
} SskLinker;

SSK_INLINE double
SskProbabilityOf(double log_odds)
{
	return 1 / (1 + exp(-log_odds));
}

SSK_INLINE double
SskLogOddsOf(double probability)
{
	return log(probability / (1 - probability));
}

SSK_INLINE bool
SskIsKnown(const SskLinker *linker, const SskCell *record, int32_t column)
{
	const SskLinkerColumn *own = &linker->columns[column];

	for (int32_t i = 0; i < own->placeholder_count; i++)
		if (own->placeholders[i] == record[column].hash)
			return false;
	return record[column].length > 0;
}

SSK_INLINE uint32_t
SskValueKey(int32_t column, uint32_t hash)
{
	return hash + (uint32_t) column * 0x9E3779B9;
}

/* Sets `bits` and `starts`. */
extern void SskValueCountsIndex(SskValueCounts *counts);

/* How many records have the value; a guess if they are few. */
extern int32_t SskValueCount(const SskLinker *linker, int32_t column, uint32_t hash);

/* The chance that a record of another entity has a value that so many have. */
extern double SskValueShare(const SskLinker *linker, int32_t column, int32_t count);

/* The kernel for whole rows, not yet fitted, and its input: the known values, between spaces. */
extern SskKernel SskRowKernel(void);
extern SskText SskRowText(const SskLinker *linker, const SskCell *record, SskTextBuffer *row,
						  SskTextBuffer *value);

/* The binary form. Reading checks all that scoring relies on. */
extern void SskLinkerWrite(const SskLinker *linker, SskWriter *writer);
extern SskLinker *SskLinkerRead(SskReader *reader);

#endif
