#include "pg/text_cast.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "parser/parse_collate.h"
#include "utils/builtins.h"

struct SskTextCast
{
	MemoryContext context;
	Oid type;
	bool is_literal;	   /* a quoted constant, which arrives as a C string */
	ExprState *expression; /* NULL for that and for text */
	ExprContext *evaluation;
	SskTextBuffer buffer;
};

SskTextCast *
SskTextCastCreate(Oid type)
{
	SskTextCast *cast = palloc0(sizeof(SskTextCast));

	cast->context = CurrentMemoryContext;
	cast->type = type;
	cast->is_literal = type == UNKNOWNOID;
	cast->evaluation = CreateStandaloneExprContext();
	if (type != TEXTOID && !cast->is_literal)
	{
		CaseTestExpr *input = makeNode(CaseTestExpr);
		Node *expression;

		input->typeId = type;
		input->typeMod = -1;
		expression = coerce_to_target_type(NULL, (Node *) input, type, TEXTOID, -1,
										   COERCION_EXPLICIT, COERCE_EXPLICIT_CAST, -1);
		if (expression == NULL)
			SskError(SSK_BAD_PARAMETER, NULL, "a label of type %s cannot be cast to text",
					 format_type_be(type));
		assign_expr_collations(NULL, expression);
		cast->expression = ExecInitExpr(expression_planner((Expr *) expression), NULL);
	}
	return cast;
}

SskTextCast *
SskTextCastOfArgument(FunctionCallInfo fcinfo, int argument)
{
	MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
	SskTextCast *cast = SskTextCastCreate(get_fn_expr_argtype(fcinfo->flinfo, argument));

	MemoryContextSwitchTo(caller);
	return cast;
}

NullableDatum
SskCastToText(SskTextCast *cast, Datum value)
{
	ExprContext *evaluation = cast->evaluation;
	MemoryContext caller = MemoryContextSwitchTo(evaluation->ecxt_per_tuple_memory);
	NullableDatum result = {.value = value};

	ResetExprContext(evaluation);
	if (cast->is_literal)
		result.value = CStringGetTextDatum(DatumGetCString(value));
	else if (cast->expression != NULL)
	{
		evaluation->caseValue_datum = value;
		evaluation->caseValue_isNull = false;
		result.value = ExecEvalExpr(cast->expression, evaluation, &result.isnull);
	}
	MemoryContextSwitchTo(caller);
	return result;
}

SskText
SskLabelText(SskTextCast *cast, Datum label)
{
	NullableDatum spelt = SskCastToText(cast, label);
	MemoryContext caller;
	SskText result;

	if (spelt.isnull)
		SskError(SSK_BAD_PARAMETER, NULL, "a label's cast to text is NULL");
	caller = MemoryContextSwitchTo(cast->context);
	result = SskTextFromDatum(spelt.value, SSK_CLEAN_NONE, &cast->buffer);
	MemoryContextSwitchTo(caller);
	return result;
}

double
SskLabelNumber(SskTextCast *cast, Datum label)
{
	char *spelt;

	if (cast->type == FLOAT8OID)
		return DatumGetFloat8(label);
	spelt = SskTextToUtf8(SskLabelText(cast, label), NULL);
	return DatumGetFloat8(DirectFunctionCall1(float8in, CStringGetDatum(spelt)));
}
