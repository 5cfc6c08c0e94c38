#include "features/idf.h"

#include <math.h>
#include <string.h>

/* Far beyond any table, and exact in a double. */
#define MAX_ROWS (UINT64_C(1) << 52)

#define FEATURES_PER_CHECK 65536

void
SskIdfAdd(SskIdf *idf, const SskVocabulary *features, const int64_t *frequencies)
{
	int32_t *ids = SSK_NEW(int32_t, features->count);

	SskVocabularyAddAll(&idf->vocabulary, features, ids);
	if (idf->vocabulary.count > idf->capacity)
	{
		int32_t capacity = idf->vocabulary.capacity;

		SSK_RESIZE(idf->frequencies, capacity);
		memset(idf->frequencies + idf->capacity, 0,
			   (size_t) (capacity - idf->capacity) * sizeof(int64_t));
		idf->capacity = capacity;
	}
	for (int32_t i = 0; i < features->count; i++)
		idf->frequencies[ids[i]] += frequencies ? frequencies[i] : 1;
	SskFree(ids);
}

void
SskIdfMerge(SskIdf *idf, const SskIdf *other)
{
	SskIdfAdd(idf, &other->vocabulary, other->frequencies);
	idf->rows += other->rows;
}

void
SskIdfFree(SskIdf *idf)
{
	if (idf == NULL)
		return;
	SskVocabularyFree(&idf->vocabulary);
	SskFree(idf->frequencies);
	SskFree(idf->weights);
	SskFree(idf);
}

double
SskIdfOf(int64_t rows, int64_t frequency)
{
	return log((1.0 + (double) rows) / (1.0 + (double) frequency)) + 1;
}

void
SskIdfFinish(SskIdf *idf)
{
	SSK_RESIZE(idf->weights, idf->vocabulary.count);
	for (int32_t id = 0; id < idf->vocabulary.count; id++)
	{
		idf->weights[id] = SskIdfOf(idf->rows, idf->frequencies[id]);
		if (id % FEATURES_PER_CHECK == 0)
			SskCheckInterrupts();
	}
	idf->unseen_weight = SskIdfOf(idf->rows, 0);
}

double
SskIdfWeight(const SskIdf *idf, SskText feature)
{
	int32_t id = SskVocabularyFind(&idf->vocabulary, feature);

	return id == SSK_NOT_FOUND ? idf->unseen_weight : idf->weights[id];
}

/* The number of rows, the vocabulary, and each feature's frequency. */
void
SskIdfWrite(const SskIdf *idf, SskWriter *writer)
{
	int32_t *order = SskVocabularyOrder(&idf->vocabulary);

	SskWriteNumber(writer, (uint64_t) idf->rows);
	SskVocabularyWrite(&idf->vocabulary, order, idf->vocabulary.count, writer);
	for (int32_t i = 0; i < idf->vocabulary.count; i++)
	{
		SskWriteNumber(writer, (uint64_t) idf->frequencies[order[i]]);
		if (i % FEATURES_PER_CHECK == 0)
			SskCheckInterrupts();
	}
	SskFree(order);
}

SskIdf *
SskIdfRead(SskReader *reader)
{
	SskIdf *idf = SSK_NEW_ZERO(SskIdf, 1);

	idf->rows = (int64_t) SskReadNumber(reader, MAX_ROWS);
	SskVocabularyRead(&idf->vocabulary, reader);
	idf->capacity = idf->vocabulary.count;
	idf->frequencies = SSK_NEW(int64_t, idf->capacity);
	for (int32_t id = 0; id < idf->vocabulary.count; id++)
		idf->frequencies[id] = (int64_t) SskReadNumber(reader, (uint64_t) idf->rows);
	SskIdfFinish(idf);
	return idf;
}
