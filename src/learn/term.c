#include "learn/term.h"

#include "features/damping.h"
#include "features/stream.h"
#include "kernel/normalize.h"

int32_t
SskTermFeatureCount(const SskModelTerm *term)
{
	return term->inputs == SSK_LEXICON ? term->lexicon.count : term->features.count;
}

int32_t
SskTermRowCount(const SskModelTerm *term)
{
	if (term->inputs == SSK_SUPPORT)
		return term->support_count;
	return SskTermFeatureCount(term) * SskKernelSlots(&term->kernel);
}

size_t
SskTermWeightBound(const SskModelTerm *term)
{
	if (term->inputs == SSK_LEXICON)
		return SskLexiconRowStart(&term->lexicon, term->lexicon.count);
	return term->weights.starts[term->weights.row_count];
}

int32_t
SskTermFind(const SskModelTerm *term, SskText feature)
{
	SskKey key = SskKeyOf(feature);
	int32_t row;

	if (term->inputs != SSK_LEXICON)
		return SskVocabularyFind(&term->features, feature);
	if (feature.length == 0)
		return SSK_NOT_FOUND;
	SSK_DISPATCH(SskLexiconFind)(&term->lexicon, &key, 1, &row);
	return row;
}

int32_t
SskTermRow(const SskModelTerm *term, int32_t row, SskWeightEntry *entries)
{
	const SskWeights *weights = &term->weights;
	int32_t count = 0;

	if (term->inputs == SSK_LEXICON)
		return SskLexiconRow(&term->lexicon, row, entries);
	for (uint32_t entry = weights->starts[row]; entry < weights->starts[row + 1]; entry++)
		entries[count++] = (SskWeightEntry){row, weights->functions[entry], weights->values[entry]};
	return count;
}

SskTermWork
SskTermWorkMake(const SskModelTerm *term)
{
	SskTermWork work = {.term = term, .prepared = SskPreparedCreate(&term->kernel)};

	if (term->inputs == SSK_LEXICON && term->lexicon.unseen_idf == 0)
	{
		work.seen = SSK_NEW_ZERO(uint8_t, term->lexicon.count + 1);
		work.seen[0] = 1;
		work.amounts = SSK_NEW_ZERO(float, term->kernel.binary ? 0 : term->lexicon.count + 1);
	}
	return work;
}

void
SskTermWorkFree(SskTermWork *work)
{
	SskPreparedFree(work->prepared);
	SskVectorFree(&work->vector);
	SskFree(work->buffer.chars);
	SskFree(work->spelling.chars);
	SskFree(work->seen);
	SskFree(work->amounts);
}

void
SskTermLoad(SskTermWork *work, SskBody body)
{
	work->text = SskCleanColumn(body, work->term->column, work->term->kernel.clean, &work->buffer);
	SskPrepare(work->prepared, work->text);
}

/* Lists the rows that are new among a batch's. Row SSK_NOT_FOUND has always been seen. */
SSK_INLINE void
NoteRows(SskTermWork *work, const int32_t *rows, int32_t count, bool counts, float weight)
{
	uint8_t *restrict seen = work->seen + 1;
	float *restrict amounts = counts ? work->amounts + 1 : NULL;
	int32_t *restrict next = work->vector.indexes + work->vector.count;

	for (int32_t i = 0; i < count; i++)
	{
		*next = rows[i];
		next += 1 - seen[rows[i]];
		seen[rows[i]] = 1;
		if (counts)
			amounts[rows[i]] += weight;
	}
	work->vector.count = (int32_t) (next - work->vector.indexes);
}

SSK_INLINE double
WeighRows(SskTermWork *work, const SskPart *part, int32_t first, bool counts)
{
	const uint16_t *idf = work->term->lexicon.idf;
	const int32_t *rows = work->vector.indexes;
	double *restrict values = work->vector.values;
	uint8_t *restrict seen = work->seen + 1;
	int64_t whole_squares = 0;
	double squares = 0;

	for (int32_t i = first, end = work->vector.count; i < end; i++)
	{
		int64_t own = idf[rows[i]];

		seen[rows[i]] = 0;
		values[i] = (double) own;
		whole_squares += own * own;
		if (counts)
		{
			float *amount = &work->amounts[rows[i] + 1];

			values[i] *= part->sublinear ? SskSublinear(*amount) : *amount;
			squares += values[i] * values[i];
			*amount = 0;
		}
	}
	return counts ? squares : (double) whole_squares;
}

/*
 * Each of the next two appends a part's known features with their idf, and
 * returns the part's product with itself. This one serves if unknown features do
 * not count, so that the text's own need no table.
 */
static double
AppendOccurring(SskTermWork *work, const SskPart *part)
{
	int32_t first = work->vector.count;
	SskStream stream;

	for (SskStreamBegin(&stream, part, work->text); SskStreamNext(&stream);)
	{
		int32_t rows[SSK_STREAM_BATCH];

		SskVectorReserve(&work->vector, (int64_t) work->vector.count + stream.count + 1);
		SSK_DISPATCH(SskLexiconFind)(&work->term->lexicon, stream.keys, stream.count, rows);
		if (part->binary)
			NoteRows(work, rows, stream.count, false, 1);
		else
			NoteRows(work, rows, stream.count, true, (float) stream.pattern.weight);
	}
	return part->binary ? WeighRows(work, part, first, false) : WeighRows(work, part, first, true);
}

static double
AppendCounted(SskTermWork *work, int part)
{
	const SskLexicon *lexicon = &work->term->lexicon;
	const SskFeatures *features = SskPreparedFeatures(work->prepared, part);
	SskVector *vector = &work->vector;
	int32_t count = vector->count;
	double squares = 0;

	SskVectorReserve(vector, (int64_t) count + features->vocabulary.count + 1);
	for (int32_t first = 0; first < features->vocabulary.count; first += SSK_STREAM_BATCH)
	{
		int32_t batch = SSK_MIN(SSK_STREAM_BATCH, features->vocabulary.count - first);
		int32_t rows[SSK_STREAM_BATCH];

		SskCheckInterrupts();
		SSK_DISPATCH(SskLexiconFind)(lexicon, features->vocabulary.keys + first, batch, rows);
		for (int32_t i = 0; i < batch; i++)
		{
			double value = features->weights[first + i] *
						   *(rows[i] >= 0 ? &lexicon->idf[rows[i]] : &lexicon->unseen_idf);

			vector->indexes[count] = rows[i];
			vector->values[count] = value;
			count += rows[i] >= 0;
			squares += value * value;
		}
	}
	vector->count = count;
	return squares;
}

static void
VectorizeByLexicon(SskTermWork *work)
{
	const SskModelTerm *term = work->term;
	const SskPrepared *prepared = work->prepared;
	SskVector *vector = &work->vector;
	int parts = SskLiveParts(prepared);

	vector->count = 0;
	for (int index = 0; index < parts; index++)
	{
		const SskPart *part = &prepared->parts[index].part;
		int32_t first = vector->count;
		double self = work->seen != NULL ? AppendOccurring(work, part) : AppendCounted(work, index);
		double scale = SskPartScale(&term->kernel, part, (SskBigFloat){self, 0}, parts) *
					   (term->kernel.normalized ? 1 : SSK_IDF_UNIT);

		for (int32_t i = first; i < vector->count; i++)
			vector->values[i] *= scale;
	}

	/* As in kernel/vector.c, a text too short for any feature is its own. */
	if (parts == 0 && term->kernel.normalized)
	{
		SskVectorReserve(vector, 1);
		vector->indexes[0] = SskTermFind(term, work->text);
		vector->values[0] = 1;
		vector->count = vector->indexes[0] != SSK_NOT_FOUND;
	}
}

void
SskTermVectorize(SskTermWork *work)
{
	if (work->term->inputs == SSK_LEXICON)
		VectorizeByLexicon(work);
	else
		SskVectorizeKnown(work->prepared, SSK_LEFT, &work->term->features, &work->vector);
}

SskText
SskTermSpell(SskTermWork *work, int32_t feature)
{
	const SskLexicon *lexicon = &work->term->lexicon;

	if (work->term->inputs != SSK_LEXICON)
		return SskVocabularySpell(&work->term->features, feature,
								  SskTextBufferReserve(&work->spelling, SSK_MAX_PACKED_LENGTH));
	return SskLexiconSpell(lexicon, feature, &work->spelling);
}
