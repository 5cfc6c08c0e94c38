#include "kernel/pair/chooser.h"

#include <math.h>

#include "base/costs.h"
#include "features/alphabet.h"
#include "features/cube.h"
#include "features/keys.h"
#include "features/occurrences.h"

#define MAX_STEPS 1e12

/* The cube may take this much memory, or this much for each character. */
#define CUBE_BYTES 3.5e6
#define CUBE_BYTES_PER_CHAR 256

/* The alphabet assumed before the texts are looked at. */
#define SMALL_ALPHABET 16
#define USUAL_ALPHABET 56

static SskPlan
PopcountPlan(const SskPart *part, double shorter, double longer)
{
	double pattern_pairs = part->shared_gap ? SskPatternCount(2 * part->n - 1, part->gap)
											: part->patterns * part->patterns;
	double rows = (longer / 60 + 0.5) * (shorter + 16);

	return (SskPlan){SSK_BY_POPCOUNT,
					 SSK_COST_POPCOUNT + rows * (SSK_COST_POPCOUNT_ROW +
												 SSK_COST_POPCOUNT_PATTERNS * pattern_pairs),
					 rows * pattern_pairs};
}

static SskPlan
GapProgramPlan(const SskPart *part, double shorter, double longer)
{
	double short_gap = SSK_MIN(part->gap, shorter - part->n);
	double long_gap = SSK_MIN(part->gap, longer - part->n);
	double states = part->shared_gap ? SSK_MIN(part->gap, short_gap + long_gap) + 1
									 : (short_gap + 1) * (long_gap + 1);
	double lanes = long_gap <= SSK_GAP_PROGRAM_BYTE_GAP ? 48 : 8;
	double updates = (shorter - part->n + 1) * part->n * states;

	return (SskPlan){SSK_BY_GAP_PROGRAM,
					 SSK_COST_GAP_PROGRAM + (longer / lanes + 0.5) *
												(updates * SSK_COST_GAP_UPDATE + shorter * part->n),
					 updates * longer};
}

static SskPlan
WavefrontPlan(const SskPart *part, double shorter, double longer)
{
	return (SskPlan){SSK_BY_FULL_PROGRAM,
					 SSK_COST_WAVEFRONT + (longer + 7) * (shorter / 8 + 2) *
											  SSK_COST_WAVEFRONT_STEP * SSK_MAX(part->n - 1, 4.5),
					 shorter * longer * part->n};
}

static SskPlan
CubePlan(const SskPart *part, double length, int32_t alphabet)
{
	double face = (double) SskCubeWidth(alphabet) * (part->n == 3 ? SskCubeWidth(alphabet) : 1);
	bool fits =
		alphabet <= SSK_CUBE_MAX_ALPHABET &&
		face * alphabet * sizeof(double) <= SSK_MAX(CUBE_BYTES, CUBE_BYTES_PER_CHAR * length);

	return (SskPlan){SSK_BY_FULL_PROGRAM,
					 fits ? SSK_COST_CUBE +
								length * (SSK_COST_CUBE_CHAR + SSK_COST_CUBE_UPDATE * face) +
								SSK_COST_CUBE_CELL * face * alphabet
						  : INFINITY,
					 length * face};
}

SskPlan
SskPlanDistinct(const SskPart *part, double shorter, double longer, SskPlan by_features)
{
	double alphabet = fmin(shorter / 2, USUAL_ALPHABET);
	double cell =
		part->n == SSK_ALL_LENGTHS ? SSK_COST_DISTINCT_ALL_CELL : SSK_COST_DISTINCT_CELL * part->n;

	if (part->n == 2 || part->n == 3)
		return (SskPlan){SSK_BY_DISTINCT_PROGRAM,
						 SSK_COST_RANKS + SSK_COST_RANKS_CHAR * (shorter + longer) +
							 SSK_COST_RANKS_CELL * alphabet * alphabet,
						 0};
	return (SskPlan){SSK_BY_DISTINCT_PROGRAM, SSK_COST_DISTINCT + shorter * longer * cell, 0};
}

SskPlan
SskPlanFull(const SskPart *part, double shorter, double longer, SskPlan by_features)
{
	return WavefrontPlan(part, shorter, longer);
}

SskPlan
SskPlanGapped(const SskPart *part, double shorter, double longer, SskPlan by_features)
{
	SskPlan best;

	if (!SskPartIsAdditive(part))
		return by_features;
	if (SskCanPopcount(part))
		best = PopcountPlan(part, shorter, longer);
	else if (part->gap >= (part->shared_gap ? shorter + longer - 2 * part->n : longer - part->n))
		best = WavefrontPlan(part, shorter, longer);
	else
		best = GapProgramPlan(part, shorter, longer);
	return by_features.cost < best.cost ? by_features : best;
}

double
SskExtractionCost(const SskPart *part, double length)
{
	if (part->by_words)
		return SSK_COST_WORDS + SSK_COST_WORDS_CHAR * length;
	return SSK_COST_FEATURES + length * part->patterns *
								   (part->n <= SSK_ALWAYS_PACKED_LENGTH
										? SSK_COST_SHORT_OCCURRENCE
										: SSK_COST_OCCURRENCE_CHAR * part->n);
}

double
SskUsualCost(const SskPart *part, SskPlan plan, double total_length)
{
	if (plan.algorithm == SSK_BY_FULL_PROGRAM && part->n <= SSK_CUBE_MAX_N)
		return fmin(plan.cost, CubePlan(part, total_length, USUAL_ALPHABET).cost);
	return plan.cost;
}

void
SskRequireSteps(const SskPart *part, double steps, SskText a, SskText b)
{
	steps /= part->work_share;
	if (steps > MAX_STEPS)
		SskError(
			SSK_OVER_LIMIT,
			"Use a kernel whose time is linear in the lengths, such as 'span', or lower n, gap or theta.",
			"comparing texts of %d and %d characters needs %.1e steps, over the limit of 10^12",
			a.length, b.length, steps);
}

static double
FullValue(const SskPart *part, SskPlan wavefront, SskText a, SskText b)
{
	bool self = a.chars == b.chars && a.length == b.length;
	double length = self ? a.length : (double) a.length + b.length;

	if (part->n <= SSK_CUBE_MAX_N &&
		CubePlan(part, length, SMALL_ALPHABET).cost < wavefront.cost / 2)
	{
		SskAlphabet alphabet = SskAlphabetShared(a, b);
		SskPlan plan = CubePlan(part, length, alphabet.size);
		bool cheaper = plan.cost < wavefront.cost;
		double value = 0;

		if (cheaper && alphabet.size > 0)
		{
			int32_t columns[SSK_CUBE_MAX_ALPHABET + 1];
			SskCube cube;

			SskRequireSteps(part, plan.steps, a, b);
			cube = SskCubeCreate(part->n, part->lambda, alphabet.size);
			if (!self)
				SskCubeKeepRare(&cube, alphabet.codes[0], a.length, columns);
			SSK_DISPATCH(SskCubeAdd)(&cube, alphabet.codes[0], a.length);
			value = SSK_DISPATCH(SskCubeProduct)(&cube, self ? NULL : alphabet.codes[1], b.length);
			SskFree(cube.memory);
		}
		SskAlphabetFree(&alphabet);
		if (cheaper)
			return value;
	}
	SskRequireSteps(part, wavefront.steps, a, b);
	return SSK_DISPATCH(SskWavefront)(part, a, b);
}

SskBigFloat
SskRunPlan(const SskPart *part, SskPlan plan, SskText a, SskText b)
{
	SSK_ASSERT(part->n <= a.length && a.length <= b.length && plan.algorithm != SSK_BY_FEATURES);
	if (plan.algorithm == SSK_BY_FULL_PROGRAM)
		return (SskBigFloat){FullValue(part, plan, a, b), 0};
	if (plan.algorithm == SSK_BY_DISTINCT_PROGRAM)
		return SskDistinctShared(part, a, b);
	SskRequireSteps(part, plan.steps, a, b);
	if (plan.algorithm == SSK_BY_POPCOUNT)
		return (SskBigFloat){SSK_DISPATCH_COUNTING(SskPopcountMatches)(part, a, b), 0};
	return (SskBigFloat){SSK_DISPATCH(SskGapProgram)(part, a, b), 0};
}
