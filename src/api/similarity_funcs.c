/*
 * The functions of two texts. Each call site keeps its kernel and both texts
 * prepared, so an argument that repeats from row to row is prepared once.
 */
#include "api/site.h"

#include "kernel/similarity.h"

typedef struct Side
{
	SskPrepared *prepared;
	SskTextBuffer buffer;
	SskRawText raw;
} Side;

/* Two for each term. */
static void *
CreateSides(const SskSum *kernel)
{
	Side *sides = SSK_NEW_ZERO(Side, 2 * kernel->count);

	for (int i = 0; i < 2 * kernel->count; i++)
		sides[i].prepared = SskPreparedCreate(&kernel->terms[i / 2].kernel);
	return sides;
}

static SskSite *
SiteFor(FunctionCallInfo fcinfo, const Datum *kernel, const char *function)
{
	return SskSiteFor(fcinfo, kernel, function, CreateSides);
}

static SskPrepared *
PrepareSide(Side *side, Datum value)
{
	if (SskRawTextIs(&side->raw, value))
		return side->prepared;
	side->raw.size = 0;
	SskPrepare(side->prepared,
			   SskTextFromDatum(value, side->prepared->kernel.clean, &side->buffer));
	SskRawTextKeep(&side->raw, value);
	return side->prepared;
}

static double
Compare(SskSite *site, Datum s, Datum t)
{
	MemoryContext caller = MemoryContextSwitchTo(site->context);
	Side *sides = site->state;
	double value = 0;

	for (int32 i = 0; i < site->kernel.count; i++, sides += 2)
	{
		SskPrepared *first = PrepareSide(&sides[0], s);

		value += site->kernel.terms[i].weight * SskSimilarity(first, PrepareSide(&sides[1], t));
	}
	MemoryContextSwitchTo(caller);
	return SskSumValue(value, SskSumDivisor(&site->kernel));
}

/* Arguments: s, t, n, lambda and, for lp, theta. */
static Datum
CompareByParameters(FunctionCallInfo fcinfo, bool pruned, bool normalized)
{
	SskSite *site = SskSiteGet(fcinfo);
	const SskKernel *current = site->state ? &site->kernel.terms->kernel : NULL;
	bool has_theta = pruned && !PG_ARGISNULL(4);
	int32 theta = has_theta ? PG_GETARG_INT32(4) : 0;
	int32 n;

	if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_ARGISNULL(2) || PG_ARGISNULL(3))
		PG_RETURN_NULL();
	n = PG_GETARG_INT32(2);
	if (current == NULL || n != current->n_min || PG_GETARG_FLOAT8(3) != current->lambda ||
		(pruned && current->theta != (has_theta ? theta : 3 * n)))
	{
		SskSum kernel = SskSumOf(
			SskPaperKernel(pruned, n, PG_GETARG_FLOAT8(3), has_theta ? &theta : NULL, normalized));

		SskSiteSetKernel(site, &kernel, CreateSides);
	}
	PG_RETURN_FLOAT8(Compare(site, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)));
}

PG_FUNCTION_INFO_V1(ssk_raw);
Datum
ssk_raw(PG_FUNCTION_ARGS)
{
	return CompareByParameters(fcinfo, false, false);
}

PG_FUNCTION_INFO_V1(ssk_norm);
Datum
ssk_norm(PG_FUNCTION_ARGS)
{
	return CompareByParameters(fcinfo, false, true);
}

PG_FUNCTION_INFO_V1(ssk_lp);
Datum
ssk_lp(PG_FUNCTION_ARGS)
{
	return CompareByParameters(fcinfo, true, false);
}

PG_FUNCTION_INFO_V1(ssk_lp_norm);
Datum
ssk_lp_norm(PG_FUNCTION_ARGS)
{
	return CompareByParameters(fcinfo, true, true);
}

PG_FUNCTION_INFO_V1(ssk_similarity);
Datum
ssk_similarity(PG_FUNCTION_ARGS)
{
	SskSite *site = SiteFor(fcinfo, &PG_GETARG_DATUM(2), "ssk_similarity");

	PG_RETURN_FLOAT8(Compare(site, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)));
}

PG_FUNCTION_INFO_V1(ssk_similar);
Datum
ssk_similar(PG_FUNCTION_ARGS)
{
	SskSite *site = SiteFor(fcinfo, &PG_GETARG_DATUM(3), "ssk_similar");
	double threshold = PG_GETARG_FLOAT8(2);

	for (int32 i = 0; i < site->kernel.count; i++)
		SskRequireThreshold(&site->kernel.terms[i].kernel, threshold, "ssk_similar");
	PG_RETURN_BOOL(Compare(site, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)) >= threshold);
}

PG_FUNCTION_INFO_V1(ssk_within);
Datum
ssk_within(PG_FUNCTION_ARGS)
{
	return SskCallWithNeighborhood(ssk_similar, fcinfo);
}

PG_FUNCTION_INFO_V1(ssk_distance);
Datum
ssk_distance(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(1.0 -
					 Compare(SiteFor(fcinfo, NULL, "<~>"), PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)));
}

PG_FUNCTION_INFO_V1(ssk_probe_distance);
Datum
ssk_probe_distance(PG_FUNCTION_ARGS)
{
	SskProbe probe = SskSiteProbe(fcinfo, PG_GETARG_DATUM(1));

	PG_RETURN_FLOAT8(
		1.0 - Compare(SiteFor(fcinfo, &probe.kernel, "ssk_query"), PG_GETARG_DATUM(0), probe.text));
}

PG_FUNCTION_INFO_V1(ssk_clean);
Datum
ssk_clean(PG_FUNCTION_ARGS)
{
	const SskKernel *kernel =
		SskOnlyKernel(SskStoredOpen(SskSiteGet(fcinfo)->stored, PG_GETARG_DATUM(1)));
	SskTextBuffer buffer = {0};

	return SskTextToDatum(
		SskTextFromDatum(PG_GETARG_DATUM(0), SskUnpadded(kernel->clean), &buffer));
}
