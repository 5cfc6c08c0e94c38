/* The functions of a text and a phrase. A call site prepares a phrase that repeats only once. */
#include "api/site.h"

#include "funcapi.h"

#include "match/passage.h"

typedef struct Search
{
	SskPhrase *phrase;
	SskRawText raw; /* of the phrase */
	SskTextBuffer buffers[2];
} Search;

static void *
CreateSearch(const SskSum *kernel)
{
	Search *search = SSK_NEW_ZERO(Search, 1);

	search->phrase = SskPhraseCreate(SskOnlyKernel(kernel));
	return search;
}

static SskSite *
SiteFor(FunctionCallInfo fcinfo, const Datum *kernel, const char *function)
{
	SskSite *site = SskSiteFor(fcinfo, kernel, function, CreateSearch);

	SskRequireNormalized(&site->kernel.terms->kernel, function);
	return site;
}

static SskPassage
BestPassage(SskSite *site, Datum body, Datum phrase, double least)
{
	MemoryContext caller = MemoryContextSwitchTo(site->context);
	Search *search = site->state;
	SskPassage best;

	if (!SskRawTextIs(&search->raw, phrase))
	{
		search->raw.size = 0;
		SskPhraseSet(search->phrase, SskTextFromDatum(phrase, site->kernel.terms->kernel.clean,
													  &search->buffers[1]));
		SskRawTextKeep(&search->raw, phrase);
	}
	best = SskBestPassage(
		search->phrase,
		SskTextFromDatum(body, site->kernel.terms->kernel.clean, &search->buffers[0]), least);
	MemoryContextSwitchTo(caller);
	return best;
}

PG_FUNCTION_INFO_V1(ssk_phrase_similarity);
Datum
ssk_phrase_similarity(PG_FUNCTION_ARGS)
{
	SskSite *site = SiteFor(fcinfo, &PG_GETARG_DATUM(2), "ssk_phrase_similarity");

	PG_RETURN_FLOAT8(BestPassage(site, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), 0).similarity);
}

PG_FUNCTION_INFO_V1(ssk_phrase_similar);
Datum
ssk_phrase_similar(PG_FUNCTION_ARGS)
{
	SskSite *site = SiteFor(fcinfo, &PG_GETARG_DATUM(3), "ssk_phrase_similar");
	double threshold = PG_GETARG_FLOAT8(2);

	SskRequireThreshold(&site->kernel.terms->kernel, threshold, "ssk_phrase_similar");
	PG_RETURN_BOOL(
		BestPassage(site, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), threshold).similarity >=
		threshold);
}

PG_FUNCTION_INFO_V1(ssk_phrase_within);
Datum
ssk_phrase_within(PG_FUNCTION_ARGS)
{
	return SskCallWithNeighborhood(ssk_phrase_similar, fcinfo);
}

PG_FUNCTION_INFO_V1(ssk_phrase_distance);
Datum
ssk_phrase_distance(PG_FUNCTION_ARGS)
{
	SskSite *site = SiteFor(fcinfo, NULL, "<~>>");

	PG_RETURN_FLOAT8(1.0 - BestPassage(site, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), 0).similarity);
}

PG_FUNCTION_INFO_V1(ssk_phrase_probe_distance);
Datum
ssk_phrase_probe_distance(PG_FUNCTION_ARGS)
{
	SskProbe probe = SskSiteProbe(fcinfo, PG_GETARG_DATUM(1));
	SskSite *site = SiteFor(fcinfo, &probe.kernel, "<~>>");

	PG_RETURN_FLOAT8(1.0 - BestPassage(site, PG_GETARG_DATUM(0), probe.text, 0).similarity);
}

PG_FUNCTION_INFO_V1(ssk_phrase_match);
Datum
ssk_phrase_match(PG_FUNCTION_ARGS)
{
	SskSite *site = SiteFor(fcinfo, &PG_GETARG_DATUM(2), "ssk_phrase_match");
	SskPassage best = BestPassage(site, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), 0);
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	MemoryContext caller;
	SskSpan span;

	SskBeginRows(fcinfo);
	if (best.similarity == 0)
		return (Datum) 0;
	caller = SskBeginCall();
	span = SskLocate(SskTextFromDatum(PG_GETARG_DATUM(0), SSK_CLEAN_NONE, &(SskTextBuffer){0}),
					 site->kernel.terms->kernel.clean,
					 (SskSpan){best.start, best.start + best.length});
	span = SskSpanInDatum(PG_GETARG_DATUM(0), span);
	tuplestore_putvalues(result->setResult, result->setDesc,
						 (Datum[]){Int32GetDatum(span.start + 1),
								   Int32GetDatum(span.end - span.start),
								   Float8GetDatum(best.similarity)},
						 (bool[]){false, false, false});
	return SskEndCall(caller);
}
