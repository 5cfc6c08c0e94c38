/* Predicts any job by running it on ever larger samples of a query's rows (base/pilot.h). */
#ifndef SSK_ESTIMATE_H
#define SSK_ESTIMATE_H

#include "pg/record_datum.h"

typedef enum SskRowShape
{
	SSK_TEXT_ROWS,	   /* (id, text) */
	SSK_LABELLED_ROWS, /* (text, label) */
	SSK_RECORD_ROWS	   /* (id, column, ...) */
} SskRowShape;

/* A uniform sample, in random order, of the rows that have a text and any label. */
typedef struct SskSample
{
	int32 count;
	int64 rows;
	double seconds;	   /* of the query */
	Datum *texts;	   /* or records, as bytea */
	SskPacker *packer; /* of those */
	bool has_arrays;   /* the texts are of the type text[] */
	Datum *labels;	   /* as text, if the query has any */
	bool *rights;	   /* whether a row is of the right query */
} SskSample;

/* The right query may be NULL. */
extern SskSample SskSampleRead(Datum sql, const Datum *right_sql, SskRowShape shape);

typedef struct SskEstimate
{
	double seconds; /* in one process, without the query's own */
	double bytes;	/* at the peak, if nothing limits it */
	double pairs;
} SskEstimate;

typedef struct SskEstimatedJob
{
	/* Does the job for the sample's first rows, and returns how many pairs of them it gave. */
	double (*run)(const struct SskEstimatedJob *job, int32 rows);
	SskSample sample;
	SskSum kernel;
	double threshold;
	bool has_two_queries;
	double miss_share;
	bool merges_copies;			 /* it prepares equal texts only once */
	SskCleaning merged_cleaning; /* under which they are equal */
} SskEstimatedJob;

extern SskEstimate SskEstimateJob(const SskEstimatedJob *job);

/* For a job whose `run` only reads its rows, and returns the seconds that the rest of the whole
 * would take. */
extern double SskForecastSeconds(const SskEstimatedJob *job);

#endif
