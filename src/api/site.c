#include "api/site.h"

#include "utils/memutils.h"

SskSite *
SskSiteGet(FunctionCallInfo fcinfo)
{
	FmgrInfo *info = fcinfo->flinfo;

	if (info->fn_extra == NULL)
	{
		SskSite *site = MemoryContextAllocZero(info->fn_mcxt, sizeof(SskSite));

		site->stored = SskStoredArgumentCreate(info->fn_mcxt, SSK_KERNEL_TYPE, SskSumUnpack);
		info->fn_extra = site;
	}
	return info->fn_extra;
}

void
SskSiteSetKernel(SskSite *site, const SskSum *kernel, SskStateMaker make)
{
	MemoryContext context = SskCallContextCreate(GetMemoryChunkContext(site));
	MemoryContext caller = MemoryContextSwitchTo(context);

	site->state = NULL;
	if (site->context != NULL)
		MemoryContextDelete(site->context);
	site->context = context;
	site->kernel = SskSumCopy(kernel);
	site->state = make(kernel);
	MemoryContextSwitchTo(caller);
}

SskSite *
SskSiteFor(FunctionCallInfo fcinfo, const Datum *kernel, const char *function, SskStateMaker make)
{
	SskSite *site = SskSiteGet(fcinfo);

	if (kernel != NULL)
	{
		const SskSum *unpacked = SskStoredOpen(site->stored, *kernel);

		if (unpacked != site->unpacked)
			site->state = NULL;
		site->unpacked = unpacked;
	}
	if (site->state == NULL)
	{
		SskSum chosen = kernel != NULL ? *site->unpacked : SskSumOf(SskComparingKernel());

		for (int32 i = 0; i < chosen.count; i++)
			SskRequireFitted(&chosen.terms[i].kernel, function);
		SskSiteSetKernel(site, &chosen, make);
	}
	return site;
}

SskProbe
SskSiteProbe(FunctionCallInfo fcinfo, Datum value)
{
	return SskProbeOpenCached(&SskSiteGet(fcinfo)->probe, value, fcinfo->flinfo->fn_mcxt);
}

Datum
SskCallWithNeighborhood(PGFunction function, FunctionCallInfo fcinfo)
{
	LOCAL_FCINFO(call, 1 + SSK_FIELDS);
	Datum fields[SSK_FIELDS];

	if (!SskNeighborhoodOpen(PG_GETARG_DATUM(1), fields))
		PG_RETURN_NULL();

	/* The function keeps its site in our fn_extra. */
	InitFunctionCallInfoData(*call, fcinfo->flinfo, 1 + SSK_FIELDS, InvalidOid, NULL, NULL);
	call->args[0] = fcinfo->args[0];
	for (int field = 0; field < SSK_FIELDS; field++)
		call->args[1 + field] = (NullableDatum){.value = fields[field]};
	return function(call);
}
