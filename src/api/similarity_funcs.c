/*
 * The functions of two texts. Each call site keeps its kernel and both texts
 * prepared, so an argument that repeats from row to row is prepared once.
 */
#include "pg/call.h"
#include "pg/probe.h"

#include "utils/memutils.h"

#include "kernel/similarity.h"

typedef struct Side
{
	SskPrepared *prepared;
	SskTextBuffer buffer;
	SskRawText raw;
} Side;

typedef struct Site
{
	MemoryContext context;
	SskStoredArgument *stored;
	const SskKernel *unpacked;
	bool ready; /* both sides are set up for the kernel */
	Side sides[2];
	SskProbeCache probe;
} Site;

static Site *
GetSite(FunctionCallInfo fcinfo)
{
	FmgrInfo *info = fcinfo->flinfo;

	if (info->fn_extra == NULL)
	{
		Site *site = MemoryContextAllocZero(info->fn_mcxt, sizeof(Site));

		site->stored = SskStoredArgumentCreate(info->fn_mcxt, "ssk_kernel", SskKernelUnpack);
		info->fn_extra = site;
	}
	return info->fn_extra;
}

static void
SetKernel(Site *site, const SskKernel *kernel)
{
	MemoryContext context = SskCallContextCreate(GetMemoryChunkContext(site));
	MemoryContext caller = MemoryContextSwitchTo(context);

	site->ready = false;
	if (site->context != NULL)
		MemoryContextDelete(site->context);
	site->context = context;
	for (int i = 0; i < 2; i++)
		site->sides[i] = (Side){.prepared = SskPreparedCreate(kernel)};
	site->ready = true;
	MemoryContextSwitchTo(caller);
}

/* NULL stands for auto. */
static Site *
SiteFor(FunctionCallInfo fcinfo, const Datum *kernel, const char *function)
{
	Site *site = GetSite(fcinfo);

	if (kernel != NULL)
	{
		const SskKernel *unpacked = SskStoredOpen(site->stored, *kernel);

		site->ready &= unpacked == site->unpacked;
		site->unpacked = unpacked;
	}
	if (!site->ready)
	{
		SskKernel automatic = SskComparingKernel();
		const SskKernel *chosen = kernel != NULL ? site->unpacked : &automatic;

		SskRequireFitted(chosen, function);
		SetKernel(site, chosen);
	}
	return site;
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
Compare(Site *site, Datum s, Datum t)
{
	MemoryContext caller = MemoryContextSwitchTo(site->context);
	SskPrepared *first = PrepareSide(&site->sides[0], s);
	double value = SskSimilarity(first, PrepareSide(&site->sides[1], t));

	MemoryContextSwitchTo(caller);
	return value;
}

/* Arguments: s, t, n, lambda and, for lp, theta. */
static Datum
CompareByParameters(FunctionCallInfo fcinfo, bool pruned, bool normalized)
{
	Site *site = GetSite(fcinfo);
	const SskKernel *current = site->ready ? &site->sides[0].prepared->kernel : NULL;
	bool has_theta = pruned && !PG_ARGISNULL(4);
	int32 theta = has_theta ? PG_GETARG_INT32(4) : 0;
	int32 n;

	if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_ARGISNULL(2) || PG_ARGISNULL(3))
		PG_RETURN_NULL();
	n = PG_GETARG_INT32(2);
	if (current == NULL || n != current->n_min || PG_GETARG_FLOAT8(3) != current->lambda ||
		(pruned && current->theta != (has_theta ? theta : 3 * n)))
	{
		SskKernel kernel =
			SskPaperKernel(pruned, n, PG_GETARG_FLOAT8(3), has_theta ? &theta : NULL, normalized);

		SetKernel(site, &kernel);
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
	Site *site = SiteFor(fcinfo, &PG_GETARG_DATUM(2), "ssk_similarity");

	PG_RETURN_FLOAT8(Compare(site, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)));
}

PG_FUNCTION_INFO_V1(ssk_similar);
Datum
ssk_similar(PG_FUNCTION_ARGS)
{
	Site *site = SiteFor(fcinfo, &PG_GETARG_DATUM(3), "ssk_similar");
	double threshold = PG_GETARG_FLOAT8(2);

	SskRequireThreshold(site->unpacked, threshold, "ssk_similar");
	PG_RETURN_BOOL(Compare(site, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)) >= threshold);
}

PG_FUNCTION_INFO_V1(ssk_within);
Datum
ssk_within(PG_FUNCTION_ARGS)
{
	LOCAL_FCINFO(call, 1 + SSK_FIELDS);
	Datum fields[SSK_FIELDS];

	if (!SskNeighborhoodOpen(PG_GETARG_DATUM(1), fields))
		PG_RETURN_NULL();

	/* ssk_similar keeps its cache in our fn_extra. */
	InitFunctionCallInfoData(*call, fcinfo->flinfo, 1 + SSK_FIELDS, InvalidOid, NULL, NULL);
	call->args[0] = fcinfo->args[0];
	for (int field = 0; field < SSK_FIELDS; field++)
		call->args[1 + field] = (NullableDatum){.value = fields[field]};
	return ssk_similar(call);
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
	SskProbe probe =
		SskProbeOpenCached(&GetSite(fcinfo)->probe, PG_GETARG_DATUM(1), fcinfo->flinfo->fn_mcxt);

	PG_RETURN_FLOAT8(
		1.0 - Compare(SiteFor(fcinfo, &probe.kernel, "ssk_query"), PG_GETARG_DATUM(0), probe.text));
}

PG_FUNCTION_INFO_V1(ssk_clean);
Datum
ssk_clean(PG_FUNCTION_ARGS)
{
	const SskKernel *kernel = SskStoredOpen(GetSite(fcinfo)->stored, PG_GETARG_DATUM(1));
	SskTextBuffer buffer = {0};

	return SskTextToDatum(SskTextFromDatum(PG_GETARG_DATUM(0), kernel->clean, &buffer));
}
