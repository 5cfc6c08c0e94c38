#include "api/gathering.h"

#include "utils/array.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "pg/text_cast.h"

/* Of ssk.max_memory. */
#define TEXT_SHARE 0.2

typedef struct Site
{
	bool body_is_array;
	bool label_is_array;
	SskTextCast *cast; /* of the label, or of its elements */
} Site;

static const Site *
SiteOf(FunctionCallInfo fcinfo, int body, SskLearningTask task)
{
	FmgrInfo *info = fcinfo->flinfo;
	MemoryContext caller;
	Site *site;

	if (info->fn_extra != NULL)
		return info->fn_extra;
	caller = MemoryContextSwitchTo(info->fn_mcxt);
	site = palloc0(sizeof(Site));
	site->body_is_array = SskBodyIsArray(fcinfo, body);
	if (task != SSK_ONE_CLASS)
	{
		Oid type = get_fn_expr_argtype(info, body + 1);
		Oid element = task == SSK_TAGGING ? get_base_element_type(type) : InvalidOid;

		site->label_is_array = OidIsValid(element);
		site->cast = SskTextCastCreate(site->label_is_array ? element : type);
	}
	MemoryContextSwitchTo(caller);
	return info->fn_extra = site;
}

static void
CloseSpool(Datum spool)
{
	SskSpoolClose((SskSpool *) DatumGetPointer(spool));
}

/* A window has no way to close a file. */
void
SskGatherRoom(FunctionCallInfo fcinfo, SskExamples *examples)
{
	if (examples->spool != NULL || examples->bytes < TEXT_SHARE * (double) SskMaxMemory() ||
		AggCheckCallContext(fcinfo, NULL) != AGG_CONTEXT_AGGREGATE)
		return;
	examples->spool = SskSpoolCreate(0, 1);
	AggRegisterCallback(fcinfo, CloseSpool, PointerGetDatum(examples->spool));
}

static SskChar
LabelId(void *state, SskExamples *examples, const Site *site, Datum label)
{
	SskText spelt = SskLabelText(site->cast, label);
	SskChar id;

	SskStateEnter(state);
	id = SskExamplesLabel(examples, spelt);
	SskStateLeave(state);
	return id;
}

/* A new array. A NULL element is no tag. */
static SskChar *
TagIds(void *state, SskExamples *examples, const Site *site, Datum tags, int *count)
{
	ArrayType *array = DatumGetArrayTypeP(tags);
	ArrayIterator iterator = array_create_iterator(array, 0, NULL);
	SskChar *ids = SSK_NEW(SskChar, ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)));
	Datum tag;
	bool is_null;

	for (*count = 0; array_iterate(iterator, &tag, &is_null);)
		if (!is_null)
			ids[(*count)++] = LabelId(state, examples, site, tag);
	return ids;
}

bool
SskGatherRow(FunctionCallInfo fcinfo, void *state, SskExamples *examples, int body,
			 SskLearningTask task, const char *function)
{
	const Site *site = SiteOf(fcinfo, body, task);
	SskBody given;
	SskChar id;
	SskChar *ids = &id;
	int count = 1;
	double target = 1;

	if (PG_ARGISNULL(body) || (task != SSK_ONE_CLASS && PG_ARGISNULL(body + 1)))
		return false;
	given = SskBodyFromDatum(PG_GETARG_DATUM(body), site->body_is_array);
	if (site->label_is_array)
		ids = TagIds(state, examples, site, PG_GETARG_DATUM(body + 1), &count);
	else if (SskTaskHasLabels(task))
		id = LabelId(state, examples, site, PG_GETARG_DATUM(body + 1));
	else if (task == SSK_REGRESSION)
		target = SskRequireTarget(SskLabelNumber(site->cast, PG_GETARG_DATUM(body + 1)), function);

	SskStateEnter(state);
	SskGatherRoom(fcinfo, examples);
	if (SskTaskHasLabels(task))
		SskExamplesAddLabelled(examples, given, ids, count);
	else
		SskExamplesAdd(examples, given, target);
	SskStateLeave(state);
	return true;
}

MemoryContext
SskBeginLearning(void *state)
{
	return MemoryContextSwitchTo(
		SskLimitedContextCreate(CurrentMemoryContext, SskStateMemoryLeft(state)));
}

Datum
SskEndLearning(MemoryContext caller, SskModel model)
{
	SskWriter writer = {0};
	MemoryContext work;
	Datum result;

	SskModelWrite(&model, &writer);
	work = MemoryContextSwitchTo(caller);
	result = SskStoredMake(writer.bytes, writer.size);
	MemoryContextDelete(work);
	return result;
}
