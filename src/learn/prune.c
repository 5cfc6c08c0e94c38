/*
 * A weight's effect is its square, times its feature's squares in all texts. The
 * smallest go, up to a share of the sum. Features that went count in a text's norm
 * as unknown ones do, which the other weights make up for on average. So a feature
 * stays, weightless, if that would change some text's norm by much.
 */
#include "learn/prune.h"

#include <math.h>

#define DROPPED_SHARE 0.002

/* Effects are compared by their floats' leading bits: eight steps to a power of two. */
#define BIN_SHIFT 20
#define BINS (1 << (31 - BIN_SHIFT))

#define MUCH_OF_A_NORM 0.1

/* Of a feature's values. */
typedef struct Squares
{
	float sum;
	float largest;
} Squares;

static Squares *
SumSquares(const SskProblem *problem)
{
	Squares *squares = SSK_NEW_ZERO(Squares, problem->input_count);
	SskStoreCursor cursor = {.store = &problem->store};

	for (int32_t text = 0; text < problem->store.text_count; text++)
	{
		int32_t count;
		const SskStoredEntry *entries = SskStoredVector(&cursor, text, &count);

		SskCheckInterrupts();
		for (int32_t i = 0; i < count; i++)
		{
			Squares *own = &squares[entries[i].row];
			float square = entries[i].value * entries[i].value;

			*own = (Squares){own->sum + square, SSK_MAX(own->largest, square)};
		}
	}
	SskFree(cursor.copy);
	return squares;
}

/* At most 1 in units of the largest weight, but for the squares. */
SSK_INLINE float
Effect(const SskWeights *weights, uint32_t entry, float squares, double unit)
{
	double weight = weights->values[entry] / unit;

	return (float) (weight * weight) * squares;
}

SSK_INLINE uint32_t
BinOf(float effect)
{
	uint32_t bits;

	memcpy(&bits, &effect, sizeof(bits));
	return bits >> BIN_SHIFT & (BINS - 1);
}

static void
DropWeights(SskWeights *weights, const Squares *squares)
{
	double *bins = SSK_NEW_ZERO(double, BINS);
	double unit = 0;
	double spare = 0;
	uint32_t least = 0;

	for (uint32_t entry = 0; entry < weights->starts[weights->row_count]; entry++)
		unit = SSK_MAX(unit, fabs(weights->values[entry]));
	for (int32_t row = 0; row < weights->row_count; row++)
	{
		SskCheckInterrupts();
		for (uint32_t entry = weights->starts[row]; entry < weights->starts[row + 1]; entry++)
		{
			float effect = Effect(weights, entry, squares[row].sum, unit);

			bins[BinOf(effect)] += effect;
			spare += effect;
		}
	}
	for (spare *= DROPPED_SHARE; least < BINS && bins[least] < spare; least++)
		spare -= bins[least];
	for (int32_t row = 0; row < weights->row_count; row++)
	{
		SskCheckInterrupts();
		for (uint32_t entry = weights->starts[row]; entry < weights->starts[row + 1]; entry++)
			if (BinOf(Effect(weights, entry, squares[row].sum, unit)) < least)
				weights->values[entry] = 0;
	}
	SskWeightsCompact(weights);
	SskFree(bins);
}

/* Appends the weights of the features that the term keeps, whose new rows start at `to`. */
static SskWeightEntry *
PruneTerm(SskModelTerm *term, const SskWeights *weights, const Squares *squares, int32_t from,
		  int32_t to, SskWeightEntry *entry)
{
	SskLexicon old = term->lexicon;
	SskLexeme *lexemes = SskLexiconList(&old, 0);
	int32_t *rows = SSK_NEW(int32_t, old.count);
	double much = MUCH_OF_A_NORM / SskKernelPartCount(&term->kernel);
	double before = 0;
	double after = 0;
	double factor;
	int32_t count = 0;

	for (int32_t row = 0; row < old.count; row++)
	{
		Squares own = squares[from + row];
		double change = pow((double) old.unseen_idf / SSK_MAX(old.idf[row], 1), 2) - 1;

		before += own.sum;
		after += own.sum;
		if (SskWeightsHasRows(weights, from + row, 1) || own.largest * fabs(change) > much)
		{
			rows[count] = from + row;
			lexemes[count++] = lexemes[row];
		}
		else
			after += own.sum * change;
	}
	term->lexicon = SskLexiconMake(
		lexemes, count, &(SskWriter){old.spellings, old.spelling_bytes, 0}, old.unseen_idf);
	factor = term->kernel.normalized && before > 0 ? sqrt(fmax(after, 0) / before) : 1;
	for (int32_t next = 0; next < count; next++)
	{
		SskCheckInterrupts();
		for (uint32_t i = weights->starts[rows[next]]; i < weights->starts[rows[next] + 1]; i++)
			*entry++ = (SskWeightEntry){to + lexemes[next].row, weights->functions[i],
										factor * weights->values[i]};
	}
	SskLexiconFree(&old);
	SskFree(lexemes);
	SskFree(rows);
	return entry;
}

void
SskPrune(SskProblem *problem, SskWeights *weights)
{
	Squares *squares = SumSquares(problem);
	int32_t functions = weights->function_count;
	SskWeightEntry *entries;
	SskWeightEntry *end;
	int32_t from = 0;
	int32_t to = 0;

	SskProblemFreeInputs(problem);
	DropWeights(weights, squares);
	end = entries = SSK_NEW(SskWeightEntry, weights->starts[weights->row_count]);
	for (SskModelTerm *term = problem->terms; term < problem->terms + problem->kernel.count; term++)
	{
		int32_t count = term->lexicon.count;

		end = PruneTerm(term, weights, squares, from, to, end);
		from += count;
		to += term->lexicon.count;
	}
	SskWeightsFree(weights);
	*weights = SskWeightsFromEntries(entries, end - entries, to, functions);
	SskFree(entries);
	SskFree(squares);
}
