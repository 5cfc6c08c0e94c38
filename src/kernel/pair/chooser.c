/*
 * The cost model. Costs are nanoseconds on the AVX-512 path, but serve for every
 * path: a choice that depended on the processor would change the last bits.
 */
#include "kernel/pair/chooser.h"
#include "features/alphabet.h"
#include "features/cube.h"
#include "features/keys.h"
#include "kernel/pair/algorithms.h"

#include <math.h>

#define MAX_STEPS 1e12

/* Up to this length, counting bits beats every other method that could apply. */
#define ALWAYS_POPCOUNT 256

/* The cube may take this much memory, or this much for each character. */
#define CUBE_BYTES 3.5e6
#define CUBE_BYTES_PER_CHAR 256

/* The alphabet assumed before the texts are looked at. */
#define SMALL_ALPHABET 16
#define USUAL_ALPHABET 56

typedef enum Method
{
	BY_POPCOUNT,
	BY_GAP_PROGRAM,
	BY_FEATURES,
	BY_FULL_PROGRAM, /* the wavefront, or the cube if the alphabet turns out small */
	BY_DISTINCT_PROGRAM
} Method;

typedef struct Plan
{
	Method method;
	double cost;
	double steps;
} Plan;

static bool
CanPopcount(const SskPart *part)
{
	return part->form == SSK_FORM_GAPPED && part->n <= SSK_POPCOUNT_MAX_N &&
		   part->gap <= SSK_POPCOUNT_MAX_GAP && !part->binary && part->idf == NULL;
}

static Plan
PopcountPlan(const SskPart *part, double shorter, double longer)
{
	double pattern_pairs = part->shared_gap ? SskPatternCount(2 * part->n - 1, part->gap)
											: part->patterns * part->patterns;
	double rows = (longer / 60 + 0.5) * (shorter + 16);

	return (Plan){BY_POPCOUNT, 20 + rows * (0.3 + 0.028 * pattern_pairs), rows * pattern_pairs};
}

static Plan
GapProgramPlan(const SskPart *part, double shorter, double longer)
{
	double short_gap = SSK_MIN(part->gap, shorter - part->n);
	double long_gap = SSK_MIN(part->gap, longer - part->n);
	double states = part->shared_gap ? SSK_MIN(part->gap, short_gap + long_gap) + 1
									 : (short_gap + 1) * (long_gap + 1);
	double lanes = long_gap <= SSK_GAP_PROGRAM_BYTE_GAP ? 48 : 8;
	double updates = (shorter - part->n + 1) * part->n * states;

	return (Plan){BY_GAP_PROGRAM,
				  100 + (longer / lanes + 0.5) * (updates * 0.5 + shorter * part->n),
				  updates * longer};
}

static Plan
WavefrontPlan(const SskPart *part, double shorter, double longer)
{
	return (Plan){BY_FULL_PROGRAM,
				  60 + (longer + 7) * (shorter / 8 + 2) * 0.28 * SSK_MAX(part->n - 1, 4.5),
				  shorter * longer * part->n};
}

static Plan
CubePlan(const SskPart *part, double length, int32_t alphabet)
{
	double face = (double) SskCubeWidth(alphabet) * (part->n == 3 ? SskCubeWidth(alphabet) : 1);
	bool fits =
		alphabet <= SSK_CUBE_MAX_ALPHABET &&
		face * alphabet * sizeof(double) <= SSK_MAX(CUBE_BYTES, CUBE_BYTES_PER_CHAR * length);

	return (Plan){BY_FULL_PROGRAM,
				  fits ? 400 + length * (12 + 0.02 * face) + 0.2 * face * alphabet : INFINITY,
				  length * face};
}

static Plan
DistinctPlan(const SskPart *part, double shorter, double longer)
{
	double alphabet = fmin(shorter / 2, USUAL_ALPHABET);

	if (part->n == 2 || part->n == 3)
		return (Plan){BY_DISTINCT_PROGRAM, 150 + 4 * (shorter + longer) + alphabet * alphabet / 2,
					  0};
	return (Plan){BY_DISTINCT_PROGRAM,
				  200 + shorter * longer * (part->n == SSK_ALL_LENGTHS ? 1.2 : 0.4 * part->n), 0};
}

static double
ExtractionCost(const SskPart *part, double length)
{
	if (part->form == SSK_FORM_WORDS)
		return 50 + 4 * length;
	return 100 +
		   length * part->patterns * (part->n <= SSK_ALWAYS_PACKED_LENGTH ? 2.2 : 1.0 * part->n);
}

/* `extraction` is the cost of the features that are not needed anyway. */
static Plan
ChoosePlan(const SskPart *part, double shorter, double longer, double extraction)
{
	Plan features = {BY_FEATURES, extraction + ExtractionCost(part, shorter) / 2,
					 (shorter + longer) * part->patterns};
	Plan best;

	if (part->form == SSK_FORM_WORDS || part->binary || part->idf != NULL)
		return features;
	if (part->form == SSK_FORM_DISTINCT)
		return DistinctPlan(part, shorter, longer);
	if (CanPopcount(part))
		best = PopcountPlan(part, shorter, longer);
	else if (part->form == SSK_FORM_FULL ||
			 part->gap >= (part->shared_gap ? shorter + longer - 2 * part->n : longer - part->n))
		best = WavefrontPlan(part, shorter, longer);
	else
		best = GapProgramPlan(part, shorter, longer);
	return part->form == SSK_FORM_GAPPED && SskPartHasFeatures(part) && features.cost < best.cost
			   ? features
			   : best;
}

static Plan
SelfPlan(const SskPart *part, double length)
{
	return ChoosePlan(part, length, length, ExtractionCost(part, length) / 2);
}

/* Normalizing may need a text's features for its own value, and then they come free. */
static Plan
PairPlan(const SskPart *part, double shorter, double longer, bool normalized)
{
	double extraction = 0;

	if (!normalized || SelfPlan(part, shorter).method != BY_FEATURES)
		extraction += ExtractionCost(part, shorter);
	if (!normalized || SelfPlan(part, longer).method != BY_FEATURES)
		extraction += ExtractionCost(part, longer);
	return ChoosePlan(part, shorter, longer, extraction);
}

double
SskPairCost(const SskPart *part, int32_t shorter, int32_t longer)
{
	Plan plan;

	if (shorter < part->n)
		return 0;
	plan = PairPlan(part, shorter, longer, false);
	if (plan.method == BY_FULL_PROGRAM && part->n <= SSK_CUBE_MAX_N)
		return fmin(plan.cost, CubePlan(part, (double) shorter + longer, USUAL_ALPHABET).cost);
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
FullValue(const SskPart *part, Plan wavefront, SskText a, SskText b)
{
	bool self = a.chars == b.chars && a.length == b.length;
	double length = self ? a.length : (double) a.length + b.length;

	if (part->n <= SSK_CUBE_MAX_N &&
		CubePlan(part, length, SMALL_ALPHABET).cost < wavefront.cost / 2)
	{
		SskAlphabet alphabet = SskAlphabetShared(a, b);
		Plan plan = CubePlan(part, length, alphabet.size);
		bool cheaper = plan.cost < wavefront.cost;
		double value = 0;

		if (cheaper && alphabet.size > 0)
		{
			SskCube cube;

			SskRequireSteps(part, plan.steps, a, b);
			cube = SskCubeCreate(part->n, part->lambda, alphabet.size);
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
SskPairValue(SskPrepared *a, SskPrepared *b, int index)
{
	const SskPart *part = &a->parts[index].part;
	SskText s = a->text;
	SskText t = b->text;
	Plan plan = {BY_POPCOUNT, 0, 0};
	const SskFeatures *features;

	if (s.length < part->n)
		return (SskBigFloat){0, 0};
	if (t.length > ALWAYS_POPCOUNT || !CanPopcount(part))
		plan = a == b ? SelfPlan(part, s.length)
					  : PairPlan(part, s.length, t.length, a->kernel.normalized);
	if (plan.method != BY_FULL_PROGRAM)
		SskRequireSteps(part, plan.steps, s, t);

	switch (plan.method)
	{
		case BY_POPCOUNT:
			return (SskBigFloat){SSK_DISPATCH(SskPopcountMatches)(part, s, t), 0};
		case BY_GAP_PROGRAM:
			return (SskBigFloat){SSK_DISPATCH(SskGapProgram)(part, s, t), 0};
		case BY_FULL_PROGRAM:
			return (SskBigFloat){FullValue(part, plan, s, t), 0};
		case BY_DISTINCT_PROGRAM:
			return SskDistinctShared(part, s, t);
		case BY_FEATURES:
			break;
	}
	features = SskPreparedFeatures(a, index);
	return (SskBigFloat){
		a == b ? features->self : SskFeaturesProduct(features, SskPreparedFeatures(b, index)), 0};
}
