/*
 * A feature's supervised weight grows with what it says of the label: with the
 * divergence D of its rows' labels from those of all rows, over the entropy H of
 * the latter. It is (1 + 3 sqrt(D / H)) / sqrt(idf), scaled to leave the term's
 * mean square as it was.
 *
 * The rows come sorted by label, so a feature needs a count only for the label
 * at hand, and a running sum for the others.
 */
#include "learn/census.h"

#include <math.h>

#include "base/sort.h"
#include "features/idf.h"
#include "features/stream.h"

#define EMPHASIS 3

/* Rows that are added to a feature's own, with the labels in their usual shares. */
#define SMOOTHING 2

/* A regression's targets stand for this many labels, of equally many rows. */
#define QUANTILES 4

/* Under max_features, the features of this much text are enough to choose from. */
#define SAMPLE_BYTES 32e6

/* And the rarest are dropped whenever a term has this many for each that may be kept. */
#define HEADROOM 4
#define LEAST_TABLE 1e6
#define TABLE_SHARE 0.3 /* of ssk.max_memory, if that is less */
#define BYTES_PER_COUNT 64

#define NO_SPELLING UINT32_MAX

typedef struct Count
{
	int32_t rows;
	int32_t last_row; /* counted from 1 */
	int32_t label_rows;
	uint32_t spelling;
	double evidence; /* the sum over labels of Evidence(its rows) - Evidence(0) */
} Count;

/* One term's features so far. */
typedef struct Table
{
	SskVocabulary keys;
	Count *counts; /* by id */
	int32_t capacity;
	SskWriter *spellings;
	int32_t least_rows; /* of a feature that is kept */
	bool was_thinned;

	int32_t row;
	int32_t label_start; /* the last row before the label at hand */
	double *gains;		 /* the evidence that its first, second... row adds */
} Table;

/* One term's features that may be kept. */
typedef struct Candidates
{
	int32_t count;
	SskLexeme *lexemes;
	float *weights;
	float *merits;
	SskWriter spellings;
	uint16_t unseen_idf;
	bool is_partial; /* whether the rows have features that were left out */
} Candidates;

static double
Evidence(double rows, double share)
{
	rows += SMOOTHING * share;
	return rows * log(rows / share);
}

/* The end of the label that starts at a row. Tags count by their first. */
static int32_t
LabelEnd(const SskDataSet *data, int32_t first)
{
	int32_t end = first + 1;
	const SskText *sets = data->sets;

	if (sets == NULL)
		return SSK_MIN(data->row_count, first + data->row_count / QUANTILES + 1);
	for (SskText own = sets[(int32_t) data->rows[first].target]; end < data->row_count; end++)
	{
		SskText other = sets[(int32_t) data->rows[end].target];

		if ((own.length > 0 ? own.chars[0] : 0) != (other.length > 0 ? other.chars[0] : 0))
			break;
	}
	return end;
}

static void
AddKeys(Table *table, const SskKey *keys, int32_t count, int32_t *ids)
{
	int32_t known = table->keys.count;

	SskVocabularyAddKeys(&table->keys, keys, count, ids);
	if (table->keys.count > table->capacity)
	{
		table->capacity = table->keys.capacity;
		SSK_RESIZE(table->counts, table->capacity);
	}
	for (int32_t id = known; id < table->keys.count; id++)
		table->counts[id] = (Count){.spelling = NO_SPELLING};
}

static void
Spell(Table *table, Count *count, SskText feature)
{
	if (table->spellings->size >= NO_SPELLING)
		SskError(SSK_OVER_LIMIT, "Lower n, or set the option min_df.",
				 "the texts have too many long features");
	count->spelling = (uint32_t) table->spellings->size;
	SskTextWrite(feature, table->spellings);
}

/* Returns whether the feature has just earned its place. */
SSK_INLINE bool
CountOccurrence(const Table *table, Count *count)
{
	int32_t is_first = count->last_row != table->row;
	int32_t before = count->last_row > table->label_start ? count->label_rows : 0;

	count->rows += is_first;
	count->evidence += table->gains[(before + 1) & -is_first];
	count->label_rows = before + is_first;
	count->last_row = table->row;
	return is_first & (count->rows == table->least_rows);
}

static void
CountPart(Table *table, const SskPart *part, SskText text)
{
	SskStream stream;

	for (SskStreamBegin(&stream, part, text); SskStreamNext(&stream);)
	{
		int32_t ids[SSK_STREAM_BATCH];
		SskChar room[SSK_MAX_N];

		AddKeys(table, stream.keys, stream.count, ids);
		for (int32_t i = 0; i < stream.count; i++)
			if (CountOccurrence(table, &table->counts[ids[i]]) & (stream.keys[i] >= SSK_KEY_HASHED))
				Spell(table, &table->counts[ids[i]], SskStreamSpell(&stream, i, room));
	}
}

static Count *
CountOf(Table *table, SskText feature)
{
	SskKey key = SskKeyOf(feature);
	int32_t id;

	AddKeys(table, &key, 1, &id);
	if (key >= SSK_KEY_HASHED && table->counts[id].spelling == NO_SPELLING)
		Spell(table, &table->counts[id], feature);
	return &table->counts[id];
}

static void
CountText(Table *table, const SskPrepared *prepared)
{
	int parts = SskLiveParts(prepared);

	for (int index = 0; index < parts; index++)
		CountPart(table, &prepared->parts[index].part, prepared->text);
	if (parts == 0 && prepared->text.length > 0 && prepared->kernel.normalized)
		CountOccurrence(table, CountOf(table, prepared->text));
}

/* Drops the rarest features, half of them at least. */
static void
Thin(Table *table)
{
	SskVocabulary old = table->keys;
	int32_t least = 1;

	for (int32_t left = old.count; left > old.count / 2;)
	{
		SskCheckInterrupts();
		least += least / 4 + 1;
		left = 0;
		for (int32_t id = 0; id < old.count; id++)
			left += table->counts[id].rows >= least;
	}
	table->was_thinned = true;
	SskVocabularyReset(&table->keys, 0);
	SskVocabularyAppend(&table->keys, old.count);
	for (int32_t id = 0; id < old.count; id++)
		if (table->counts[id].rows >= least)
		{
			table->keys.keys[table->keys.count] = table->keys.keys[id];
			table->counts[table->keys.count++] = table->counts[id];
		}
}

/* Returns the labels' entropy, and sets how many rows are not blank. */
static double
CountRows(Table *table, const SskTerm *term, const SskDataSet *data, double most, int64_t *rows)
{
	SskPrepared *prepared = SskPreparedCreate(&term->kernel);
	SskTextBuffer buffer = {0};
	double entropy = 0;

	table->gains = SSK_NEW_ZERO(double, data->row_count + 1);
	while (table->row < data->row_count)
	{
		int32_t end = LabelEnd(data, table->row);
		double share = (double) (end - table->row) / data->row_count;

		entropy -= share * log(share);
		for (table->label_start = table->row; table->row < end;)
		{
			int32_t before = table->row - table->label_start;
			void *copy;
			SskBody body = SskDataSetBody(data, data->rows[table->row++].text, &copy);

			SskCheckInterrupts();
			if (table->row % 64 == 1)
				SskReportProgress("counting features", table->row - 1, data->row_count);
			table->gains[before + 1] = Evidence(before + 1, share) - Evidence(before, share);
			SskPrepare(prepared, SskCleanColumn(body, term->column, term->kernel.clean, &buffer));
			SskFree(copy);
			CountText(table, prepared);
			*rows += prepared->text.length > 0;
			if (table->keys.count > most)
				Thin(table);
		}
	}
	SskFree(table->gains);
	SskFree(buffer.chars);
	SskPreparedFree(prepared);
	return entropy;
}

static double
SupervisedWeight(const Count *count, double entropy, double idf)
{
	double rows = count->rows + SMOOTHING;
	double divergence = (count->evidence + SMOOTHING * log(SMOOTHING)) / rows - log(rows);

	return (1 + EMPHASIS * sqrt(divergence > 0 && entropy > 0 ? divergence / entropy : 0)) /
		   sqrt(idf);
}

static double
IdfOf(const SskKernel *kernel, const Candidates *found, const Count *count, int64_t rows)
{
	SskTextBuffer buffer = {0};
	double idf;

	if (kernel->weights == NULL)
		return kernel->idf ? SskIdfOf(rows, count->rows) : 1;
	idf = SskIdfWeight(kernel->weights,
					   SskLexemeSpell(found->lexemes[found->count], found->spellings.bytes,
									  found->spellings.size, &buffer));
	SskFree(buffer.chars);
	return idf;
}

static void
ListCandidates(Candidates *found, const Table *table, const SskKernel *kernel, int64_t rows,
			   double entropy, int32_t min_df)
{
	int32_t count = 0;
	double plain = 0;
	double weighted = 0;

	for (int32_t id = 0; id < table->keys.count; id++)
		count += table->counts[id].rows >= min_df;
	found->lexemes = SSK_NEW(SskLexeme, count);
	found->weights = SSK_NEW(float, count);
	found->merits = SSK_NEW(float, count);
	for (int32_t id = 0; id < table->keys.count; id++)
	{
		const Count *own = &table->counts[id];
		SskLexeme *lexeme = &found->lexemes[found->count];
		double idf;
		double weight;

		if (own->rows < min_df)
			continue;
		SskCheckInterrupts();
		*lexeme = (SskLexeme){.key = table->keys.keys[id], .spelling = own->spelling};
		idf = IdfOf(kernel, found, own, rows);
		weight = SupervisedWeight(own, entropy, idf);
		lexeme->idf = SskRoundIdf(idf);
		found->weights[found->count] = (float) weight;
		found->merits[found->count++] = (float) (own->rows * pow(idf * weight, 2));
		plain += own->rows * idf * idf;
		weighted += own->rows * pow(idf * weight, 2);
	}

	/* A merit is then the feature's share of the term's mean square. */
	for (int32_t i = 0; i < count && weighted > 0; i++)
	{
		found->weights[i] *= (float) sqrt(plain / weighted);
		found->merits[i] /= (float) weighted;
	}
}

static Candidates
FindCandidates(const SskTerm *term, const SskDataSet *data, const SskOptions *options)
{
	const SskIdf *fitted = term->kernel.weights;
	Candidates found = {0};
	Table table = {.spellings = &found.spellings, .least_rows = SSK_MAX(options->min_df, 1)};
	double most = fmin(fmax(HEADROOM * (double) options->max_features, LEAST_TABLE),
					   TABLE_SHARE * (double) SskMaxMemory() / BYTES_PER_COUNT);
	int64_t rows = 0;
	double entropy =
		CountRows(&table, term, data, options->max_features > 0 ? most : INFINITY, &rows);

	/* A kernel that comes fitted also knows features that no row has. They count in a norm. */
	for (int32_t id = 0;
		 fitted != NULL && !SskLimitsFeatures(options) && id < fitted->vocabulary.count; id++)
	{
		SskChar room[SSK_MAX_PACKED_LENGTH];

		SskCheckInterrupts();
		CountOf(&table, SskVocabularySpell(&fitted->vocabulary, id, room));
	}
	ListCandidates(&found, &table, &term->kernel, rows, entropy, options->min_df);
	found.is_partial = options->min_df > 1 || table.was_thinned;
	found.unseen_idf = SskRoundIdf(fitted != NULL	  ? fitted->unseen_weight
								   : term->kernel.idf ? SskIdfOf(rows, 0)
													  : 1);
	SskVocabularyFree(&table.keys);
	SskFree(table.counts);
	return found;
}

/* Keeps the `most` of the greatest merit among all terms so far. */
static void
KeepBest(Candidates *terms, int32_t count, int32_t most)
{
	int64_t total = 0;
	float *merits;
	float least;

	for (int32_t t = 0; t < count; t++)
		total += terms[t].count;
	if (total <= most)
		return;
	merits = SSK_NEW(float, total);
	total = 0;
	for (int32_t t = 0; t < count; total += terms[t++].count)
		SskCopy(merits + total, terms[t].merits, sizeof(float) * terms[t].count);
	least = SskNthLargest(merits, total, most);

	/* What is left is the room for those that tie. */
	for (int64_t i = 0; i < total; i++)
		most -= merits[i] > least;
	for (Candidates *term = terms; term < terms + count; term++)
	{
		int32_t kept = 0;

		SskCheckInterrupts();
		for (int32_t i = 0; i < term->count; i++)
			if (term->merits[i] > least || (term->merits[i] == least && most-- > 0))
			{
				term->lexemes[kept] = term->lexemes[i];
				term->weights[kept] = term->weights[i];
				term->merits[kept++] = term->merits[i];
			}
		term->is_partial |= kept < term->count;
		term->count = kept;
		SSK_RESIZE(term->lexemes, kept);
	}
	SskFree(merits);
}

/*
 * Runs of characters that are left out do not count in a text's norm, which saves
 * listing them. Words do: a text of many unknown words says little by its few known ones.
 */
static uint16_t
UnseenIdf(const SskKernel *kernel, const Candidates *found)
{
	return found->is_partial && !SskKernelPart(kernel, 0).by_words ? 0 : found->unseen_idf;
}

float *
SskTakeCensus(const SskSum *kernel, const SskDataSet *data, const SskOptions *options,
			  SskModelTerm *terms)
{
	SskDataSet sample = SskDataSetSample(
		data, options->max_features > 0 ? SskTextsWithin(data, SAMPLE_BYTES) : data->text_count);
	Candidates *found = SSK_NEW(Candidates, kernel->count);
	float *factors = NULL;
	int64_t first = 0;

	for (int32_t t = 0; t < kernel->count; t++)
	{
		found[t] =
			FindCandidates(&kernel->terms[t], sample.row_count > 0 ? &sample : data, options);
		if (options->max_features > 0)
			KeepBest(found, t + 1, options->max_features);
	}
	for (int32_t t = 0; t < kernel->count; first += found[t++].count)
	{
		Candidates *own = &found[t];
		double root = sqrt(SskTermShare(kernel, t));

		if (first + own->count > INT32_MAX / 4)
			SskError(SSK_OVER_LIMIT, "Set the option max_features.",
					 "the texts have more than %d features", INT32_MAX / 4);
		terms[t] =
			(SskModelTerm){.kernel = kernel->terms[t].kernel,
						   .column = kernel->terms[t].column,
						   .inputs = SSK_LEXICON,
						   .lexicon = SskLexiconMake(own->lexemes, own->count, &own->spellings,
													 UnseenIdf(&kernel->terms[t].kernel, own))};
		terms[t].kernel.weights = NULL;
		SSK_RESIZE(factors, first + own->count);
		for (int32_t i = 0; i < own->count; i++)
			factors[first + own->lexemes[i].row] =
				(float) (options->supervised == SSK_YES ? root * own->weights[i] : root);
		SskFree(own->lexemes);
		SskFree(own->weights);
		SskFree(own->merits);
		SskFree(own->spellings.bytes);
	}
	SskFree(found);
	SskFree(sample.rows);
	return factors;
}
