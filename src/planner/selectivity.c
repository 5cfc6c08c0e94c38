/*
 * How many rows pass ssk_similar: the equal texts, and a share of the others
 * that falls with the threshold. If the other text is known, it is tried on the
 * column's statistics.
 */
#include "planner/planner.h"

#include <math.h>

#include "access/detoast.h"
#include "access/htup_details.h"
#include "catalog/pg_statistic.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"

#include "kernel/fit.h"
#include "pg/call.h"

#define ASSUMED_THRESHOLD 0.7

/* Planning must stay much quicker than a search. */
#define LONGEST_TRIED 1024
#define LONGEST_TRIED_PHRASE 64
#define MOST_TRIED_OCCURRENCES 16384
#define BYTES_PER_OCCURRENCE 2048 /* for two texts, even if folding lengthens them */
#define RAREST_TRIED 0.001
#define HISTOGRAM_TRIALS 16
#define LOW_THRESHOLD 0.5 /* below it, the whole histogram is tried */

/* A call with one text left open. */
typedef struct Trial
{
	FmgrInfo function;
	Datum text;
	double threshold;
	Datum kernel;
	Size longest; /* of the texts that can be tried, in bytes */
} Trial;

/* Of unrelated titles, about half reach 0.2, and a tenth as many for each 0.1 more. */
static Selectivity
ByChance(double threshold)
{
	return Min(1, 0.5 * pow(10, 2 - 10 * threshold));
}

static bool
Passes(Trial *trial, Datum value)
{
	/* Statistics outlive their rows, so a text in them must not raise an error. */
	return toast_raw_datum_size(value) <= trial->longest && SskTextIsDecodable(value) &&
		   DatumGetBool(FunctionCall4(&trial->function, value, trial->text,
									  Float8GetDatum(trial->threshold), trial->kernel));
}

static Selectivity
TryStatistics(Trial *trial, HeapTuple statistics, Selectivity of_others)
{
	double others = 1 - ((Form_pg_statistic) GETSTRUCT(statistics))->stanullfrac;
	double common = 0;
	AttStatsSlot slot;

	if (get_attstatsslot(&slot, statistics, STATISTIC_KIND_MCV, InvalidOid,
						 ATTSTATSSLOT_VALUES | ATTSTATSSLOT_NUMBERS))
	{
		for (int i = 0; i < slot.nvalues && slot.numbers[i] >= RAREST_TRIED; i++)
		{
			others -= slot.numbers[i];
			if (Passes(trial, slot.values[i]))
				common += slot.numbers[i];
		}
		free_attstatsslot(&slot);
	}
	if (get_attstatsslot(&slot, statistics, STATISTIC_KIND_HISTOGRAM, InvalidOid,
						 ATTSTATSSLOT_VALUES))
	{
		int stride = trial->threshold < LOW_THRESHOLD ? 1 : slot.nvalues / HISTOGRAM_TRIALS + 1;
		double tried = 0;
		int passed = 0;

		for (int i = 0; i < slot.nvalues; i += stride)
		{
			tried++;
			passed += Passes(trial, slot.values[i]);
		}

		/* One may be the text itself. */
		of_others = passed > 1 ? passed / tried : Min(of_others, 2 / Max(tried, 2));
		free_attstatsslot(&slot);
	}
	return common + Max(others, 0) * of_others;
}

static bool
GetConstant(PlannerInfo *root, Node *expression, Datum *value)
{
	Node *folded = estimate_expression_value(root, expression);

	if (!IsA(folded, Const) || ((Const *) folded)->constisnull)
		return false;
	*value = ((Const *) folded)->constvalue;
	return true;
}

/* Whether the call is known but for one side, quick, and free of errors. */
static bool
PrepareTrial(Trial *trial, const SupportRequestSelectivity *request, int open_side, bool is_phrase)
{
	SskSum sum;
	SskKernel kernel;
	double patterns = 0;

	if (!GetConstant(request->root, list_nth(request->args, 1 - open_side), &trial->text) ||
		!GetConstant(request->root, lfourth(request->args), &trial->kernel) ||
		toast_raw_datum_size(trial->kernel) > LONGEST_TRIED)
		return false;
	sum = SskSumFromDatum(trial->kernel);
	kernel = sum.terms[0].kernel;
	if (!SskSumIsPlain(&sum) || !SskKernelIsIndexable(&kernel) || SskKernelNeedsFitting(&kernel))
		return false;
	if (is_phrase && (open_side != 0 || SskKernelIsBilinear(&kernel) ||
					  toast_raw_datum_size(trial->text) > LONGEST_TRIED_PHRASE))
		return false;
	for (int part = 0; part < SskKernelPartCount(&kernel); part++)
		patterns += SskKernelPart(&kernel, part).patterns;
	trial->longest =
		(Size) (Min(MOST_TRIED_OCCURRENCES, SskMaxMemory() / BYTES_PER_OCCURRENCE) / patterns);
	trial->longest = Min(trial->longest, LONGEST_TRIED);
	fmgr_info(request->funcid, &trial->function);
	return toast_raw_datum_size(trial->text) <= trial->longest && SskTextIsDecodable(trial->text);
}

Selectivity
SskSimilarSelectivity(const SupportRequestSelectivity *request, bool is_phrase)
{
	Trial trial = {.threshold = ASSUMED_THRESHOLD};
	VariableStatData sides[2];
	double distinct = 1;
	Selectivity selectivity;
	Datum threshold;
	bool knows_threshold = GetConstant(request->root, lthird(request->args), &threshold) &&
						   DatumGetFloat8(threshold) > 0 && DatumGetFloat8(threshold) <= 1;

	if (knows_threshold)
		trial.threshold = DatumGetFloat8(threshold);
	for (int side = 0; side < 2; side++)
	{
		bool is_guess;

		examine_variable(request->root, list_nth(request->args, side), request->varRelid,
						 sides + side);
		if (sides[side].rel != NULL)
			distinct = Max(distinct, get_variable_numdistinct(sides + side, &is_guess));
	}

	selectivity = 1 / distinct + ByChance(trial.threshold);
	for (int side = 0; side < 2; side++)
	{
		if (knows_threshold && HeapTupleIsValid(sides[side].statsTuple) &&
			statistic_proc_security_check(sides + side, request->funcid) &&
			PrepareTrial(&trial, request, side, is_phrase))
			selectivity = TryStatistics(&trial, sides[side].statsTuple, selectivity);
		ReleaseVariableStats(sides[side]);
	}
	return Min(selectivity, 1);
}
