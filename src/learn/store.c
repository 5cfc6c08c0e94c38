#include "learn/store.h"

#include <float.h>

#define CHUNK_ENTRIES (1 << 17)

typedef struct Chunk
{
	SskStoredEntry *entries;
	int64_t count;
	int64_t capacity;
} Chunk;

static void
Append(Chunk *chunk, const SskVector *vector, int32_t first_row)
{
	SskStoredEntry *entries;
	bool overflows = false;

	if (chunk->count + vector->count > chunk->capacity)
	{
		chunk->capacity = (chunk->count + vector->count) * 3 / 2;
		if (chunk->capacity > INT32_MAX)
			SskError(SSK_OVER_LIMIT, "Lower n or gap.", "a text has too many features");
		SSK_RESIZE(chunk->entries, chunk->capacity);
	}
	entries = chunk->entries + chunk->count;
	for (int32_t i = 0; i < vector->count; i++)
	{
		entries[i] = (SskStoredEntry){first_row + vector->indexes[i], (float) vector->values[i]};
		overflows |= entries[i].value > FLT_MAX;
	}
	if (overflows)
		SskError(SSK_OUT_OF_RANGE, "Use a normalized kernel.",
				 "the kernel's values are too large for the solver");
	chunk->count += vector->count;
}

static SskSpooled
Spool(SskStore *store, const void *bytes, size_t size)
{
	if (store->spool == NULL)
		store->spool = SskSpoolCreate(0, 1);
	return SskSpoolPut(store->spool, bytes, size);
}

static void
Flush(SskStore *store, Chunk *chunk, double budget)
{
	SskSpooled block = {.size = sizeof(SskStoredEntry) * chunk->count};

	store->entries += (double) chunk->count;
	store->largest_chunk = SSK_MAX(store->largest_chunk, block.size);
	if (store->entries * sizeof(SskStoredEntry) <= budget)
		block.memory = SskCopy(SskAlloc(block.size), chunk->entries, block.size);
	else
		block = Spool(store, chunk->entries, block.size);
	if (store->chunk_count % 256 == 0)
		SSK_RESIZE(store->chunks, store->chunk_count + 256);
	store->chunks[store->chunk_count++] = block;
	chunk->count = 0;
}

SskStore
SskStoreMake(const SskModelTerm *terms, int32_t term_count, const SskDataSet *data, double budget)
{
	SskStore store = {.text_count = data->text_count,
					  .places = SSK_NEW(SskStoredPlace, data->text_count)};
	SskTermWork *work = SSK_NEW(SskTermWork, term_count);
	int32_t *first_rows = SSK_NEW_ZERO(int32_t, term_count + 1);
	Chunk chunk = {SSK_NEW(SskStoredEntry, 1), 0, 1};

	for (int32_t t = 0; t < term_count; t++)
	{
		work[t] = SskTermWorkMake(&terms[t]);
		first_rows[t + 1] = first_rows[t] + SskTermRowCount(&terms[t]);
	}
	for (int32_t text = 0; text < data->text_count; text++)
	{
		int32_t start = (int32_t) chunk.count;
		void *copy;
		SskBody body = SskDataSetBody(data, text, &copy);

		SskCheckInterrupts();
		if (text % 64 == 0)
			SskReportProgress("extracting features", text, data->text_count);
		for (int32_t t = 0; t < term_count; t++)
		{
			SskTermLoad(&work[t], body);
			SskTermVectorize(&work[t]);
			Append(&chunk, &work[t].vector, first_rows[t]);
		}
		SskFree(copy);
		store.places[text] =
			(SskStoredPlace){store.chunk_count, start, (int32_t) chunk.count - start};
		if (chunk.count >= CHUNK_ENTRIES || text == data->text_count - 1)
			Flush(&store, &chunk, budget);
	}
	for (int32_t t = 0; t < term_count; t++)
		SskTermWorkFree(&work[t]);
	SskFree(work);
	SskFree(first_rows);
	SskFree(chunk.entries);
	return store;
}

void
SskStoreSpill(SskStore *store)
{
	for (SskSpooled *chunk = store->chunks; chunk < store->chunks + store->chunk_count; chunk++)
	{
		void *memory = chunk->memory;

		if (memory != NULL)
			*chunk = Spool(store, memory, chunk->size);
		SskFree(memory);
	}
}

void
SskStoreFree(SskStore *store)
{
	for (int32_t i = 0; i < store->chunk_count; i++)
		SskFree(store->chunks[i].memory);
	if (store->spool != NULL)
		SskSpoolClose(store->spool);
	SskFree(store->chunks);
	SskFree(store->places);
	*store = (SskStore){0};
}

const SskStoredEntry *
SskStoredVector(SskStoreCursor *cursor, int32_t text, int32_t *count)
{
	const SskStore *store = cursor->store;
	SskStoredPlace place = store->places[text];
	SskSpooled block = store->chunks[place.chunk];

	*count = place.count;
	if (block.memory != NULL)
		return (const SskStoredEntry *) block.memory + place.start;
	if (cursor->entries == NULL || cursor->chunk != place.chunk)
	{
		cursor->chunk = place.chunk;
		cursor->entries = cursor->room;
		if (cursor->room == NULL)
		{
			SskFree(cursor->copy);
			cursor->entries = SskSpoolGet(store->spool, block, &cursor->copy);
		}
		else if (block.size > 0)
			SskSpoolReadIsolated(store->spool, block, cursor->room);
	}
	return cursor->entries + place.start;
}
