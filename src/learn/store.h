/* The vectors of a data set's texts, in chunks: in memory up to a budget, then in a spool. */
#ifndef SSK_STORE_H
#define SSK_STORE_H

#include "learn/data_set.h"
#include "learn/term.h"

/* The rows of the terms are numbered on from one to the next. */
typedef struct SskStoredEntry
{
	int32_t row;
	float value;
} SskStoredEntry;

typedef struct SskStoredPlace
{
	int32_t chunk;
	int32_t start;
	int32_t count;
} SskStoredPlace;

typedef struct SskStore
{
	int32_t text_count;
	SskStoredPlace *places; /* by text; rising */
	int32_t chunk_count;
	SskSpooled *chunks;
	SskSpool *spool; /* NULL if all are in memory */
	size_t largest_chunk;
	double entries;
} SskStore;

extern SskStore SskStoreMake(const SskModelTerm *terms, int32_t term_count, const SskDataSet *data,
							 double budget);

/* Moves all chunks to the spool, where workers can read them. */
extern void SskStoreSpill(SskStore *store);
extern void SskStoreFree(SskStore *store);

/* Reads vectors, best in rising order of their texts. Starts zeroed but for the store. */
typedef struct SskStoreCursor
{
	const SskStore *store;
	void *room; /* for a solver, which must bring largest_chunk bytes */
	void *copy; /* for anyone else, who must SskFree it at the end */
	int32_t chunk;
	const SskStoredEntry *entries;
} SskStoreCursor;

/* Lasts until the next call. */
extern const SskStoredEntry *SskStoredVector(SskStoreCursor *cursor, int32_t text, int32_t *count);

#endif
