/*
 * A depth-first walk over strings. For the current string it keeps, in each
 * text, the positions where an occurrence ends and their weights; under a gap
 * limit, one weight for each gap so far. A string that no occurrence spells is
 * not extended.
 */
#include "features/walk.h"
#include "features/alphabet.h"

#include <float.h>

/* Strings that lead nowhere can far outnumber those visited. */
#define MAX_STEPS 2e9
#define STEPS_PER_CHECK 1e6

typedef struct Ends
{
	int32_t count;
	int32_t capacity;
	int32_t *positions;
	double *weights; /* [end][gap] */
} Ends;

typedef struct Level
{
	Ends ends[2];
	int32_t next_code;
} Level;

typedef struct Side
{
	int32_t length;
	int32_t *starts;
	int32_t *positions;
} Side;

typedef struct Walk
{
	const SskPart *part;
	int side_count;
	Side sides[2];
	int32_t gaps;	/* weights for each end */
	double *powers; /* of lambda */
	double *carried;
	double steps;
	double next_check;
} Walk;

/* Lets the weights skip that many characters. Returns whether any is left. */
static bool
Skip(const Walk *walk, double *weights, int32_t skipped)
{
	int32_t shift = walk->part->any_gap ? 0 : skipped;
	bool left = false;

	for (int32_t gap = walk->gaps - 1; gap >= 0; gap--)
	{
		weights[gap] = gap >= shift ? weights[gap - shift] * walk->powers[skipped] : 0;
		left |= weights[gap] != 0;
	}
	return left;
}

static void
AddEnd(const Walk *walk, Ends *ends, int32_t position)
{
	if (ends->count == ends->capacity)
	{
		ends->capacity = 2 * ends->capacity + 1;
		SSK_RESIZE(ends->positions, ends->capacity);
		SSK_RESIZE(ends->weights, (size_t) ends->capacity * walk->gaps);
	}
	ends->positions[ends->count] = position;
	memcpy(ends->weights + (size_t) ends->count++ * walk->gaps, walk->carried,
		   walk->gaps * sizeof(double));
}

static void
CountSteps(Walk *walk, double steps)
{
	walk->steps += steps;
	if (walk->steps < walk->next_check)
		return;
	if (walk->steps > MAX_STEPS)
		SskError(SSK_OVER_LIMIT, "Lower n, or use a kernel with a small gap, such as 'span'.",
				 "the texts have too many subsequences to list");
	SskCheckInterrupts();
	walk->next_check = walk->steps + STEPS_PER_CHECK;
}

/* The ends of the string with one character more. `from` is NULL for the empty string. */
static bool
Extend(Walk *walk, const Side *side, const Ends *from, int32_t code, int32_t still_needed, Ends *to)
{
	int32_t taken = 0;
	int32_t at = 0; /* the carried weights are for a character at this position */
	int32_t k = side->starts[code];

	to->count = 0;
	memset(walk->carried, 0, walk->gaps * sizeof(double));
	walk->carried[0] = from == NULL;
	for (; k < side->starts[code + 1] && side->positions[k] + still_needed < side->length; k++)
	{
		int32_t position = side->positions[k];

		for (; from != NULL && taken < from->count && from->positions[taken] < position; taken++)
		{
			Skip(walk, walk->carried, from->positions[taken] + 1 - at);
			at = from->positions[taken] + 1;
			for (int32_t gap = 0; gap < walk->gaps; gap++)
				walk->carried[gap] += from->weights[(size_t) taken * walk->gaps + gap];
		}
		if (from == NULL || Skip(walk, walk->carried, position - at))
			AddEnd(walk, to, position);
		at = position;

		/* The first occurrence stands for all, with weight 1. */
		if (walk->part->binary && to->count > 0)
			break;
	}
	CountSteps(walk, (double) (4 + taken + k - side->starts[code]) * walk->gaps);
	return to->count > 0;
}

static double
WeightOfGap(const Walk *walk, const Ends *ends, int32_t gap)
{
	double sum = 0;

	for (int32_t i = 0; i < ends->count; i++)
		sum += ends->weights[(size_t) i * walk->gaps + gap];
	return sum;
}

static double
Value(const Walk *walk, const Level *level)
{
	int32_t reached = 0;
	double other = walk->side_count == 1;
	double sum = 0;

	for (int32_t gap = walk->gaps - 1; gap >= 0; gap--)
	{
		int32_t allowed =
			walk->part->shared_gap ? SSK_MIN(walk->part->gap - gap + 1, walk->gaps) : walk->gaps;

		for (; walk->side_count == 2 && reached < allowed; reached++)
			other += WeightOfGap(walk, &level->ends[1], reached);
		sum += WeightOfGap(walk, &level->ends[0], gap) * other;
	}
	return sum;
}

static void
Descend(Walk *walk, const SskAlphabet *alphabet, int32_t deepest, SskVisitor visit, void *argument)
{
	bool all = walk->part->n == SSK_ALL_LENGTHS;
	Level *levels = SSK_NEW_ZERO(Level, deepest + 1);
	SskChar *string = SSK_NEW(SskChar, deepest);

	for (int32_t depth = 0; depth >= 0;)
	{
		Level *level = &levels[depth];
		int32_t code = level->next_code++;
		bool occurs = true;

		if (depth == deepest || code == alphabet->size)
		{
			level->next_code = 0;
			depth--;
			continue;
		}
		for (int side = 0; side < walk->side_count && occurs; side++)
			occurs = Extend(walk, &walk->sides[side], depth == 0 ? NULL : &level->ends[side], code,
							all ? 0 : deepest - depth - 1, &level[1].ends[side]);
		if (!occurs)
			continue;
		string[depth++] = alphabet->chars[code];
		if (all || depth == deepest)
			visit((SskText){string, depth}, Value(walk, level + 1), argument);
	}
	for (int32_t depth = 0; depth <= deepest; depth++)
		for (int side = 0; side < 2; side++)
		{
			SskFree(levels[depth].ends[side].positions);
			SskFree(levels[depth].ends[side].weights);
		}
	SskFree(string);
	SskFree(levels);
}

static void
WalkTexts(const SskPart *part, const SskText texts[2], int side_count, SskVisitor visit,
		  void *argument)
{
	int32_t shorter = SSK_MIN(texts[0].length, texts[1].length);
	int32_t longer = SSK_MAX(texts[0].length, texts[1].length);
	Walk walk = {.part = part, .side_count = side_count};
	SskAlphabet alphabet;

	if (shorter < part->n)
		return;
	alphabet = SskAlphabetShared(texts[0], texts[1]);
	walk.gaps = part->any_gap ? 1 : SSK_MIN(part->gap, longer - part->n) + 1;
	walk.carried = SSK_NEW(double, walk.gaps);
	walk.powers = SSK_NEW(double, longer + 1);
	walk.powers[0] = 1;
	for (int32_t i = 0; i < longer; i++)
		walk.powers[i + 1] = walk.powers[i] < DBL_MIN ? 0 : walk.powers[i] * part->lambda;
	for (int i = 0; i < side_count; i++)
	{
		Side *side = &walk.sides[i];

		*side = (Side){texts[i].length, SSK_NEW(int32_t, alphabet.size + 3),
					   SSK_NEW(int32_t, texts[i].length)};
		SskSortPositions(alphabet.codes[i], side->length, alphabet.size, side->starts,
						 side->positions);
	}

	Descend(&walk, &alphabet, part->n == SSK_ALL_LENGTHS ? shorter : part->n, visit, argument);

	for (int i = 0; i < side_count; i++)
	{
		SskFree(walk.sides[i].starts);
		SskFree(walk.sides[i].positions);
	}
	SskFree(walk.powers);
	SskFree(walk.carried);
	SskAlphabetFree(&alphabet);
}

void
SskWalkOwn(const SskPart *part, SskText text, SskVisitor visit, void *argument)
{
	WalkTexts(part, (SskText[]){text, text}, 1, visit, argument);
}

void
SskWalkShared(const SskPart *part, SskText a, SskText b, SskVisitor visit, void *argument)
{
	WalkTexts(part, (SskText[]){a, b}, 2, visit, argument);
}
