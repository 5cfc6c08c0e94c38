#include "learn/model.h"

SskSvm
SskOutcomeSvm(const SskModel *model)
{
	SskSvm svm = model->svm;

	if (model->options.task == SSK_ONE_CLASS)
	{
		svm.label_count = 2;
		svm.by_pairs = true;
	}
	return svm;
}

int32_t
SskOutcomeCount(const SskModel *model)
{
	return SSK_MAX(1, SskOutcomeSvm(model).label_count);
}

SskText
SskOutcomeName(const SskModel *model, int32_t outcome)
{
	static const SskChar no[] = {'f', 'a', 'l', 's', 'e'};
	static const SskChar yes[] = {'t', 'r', 'u', 'e'};

	if (SskTaskHasLabels(model->options.task))
		return model->labels[outcome];
	if (model->options.task == SSK_REGRESSION)
		return (SskText){NULL, 0};
	return outcome == 1 ? (SskText){yes, SSK_LENGTH_OF(yes)} : (SskText){no, SSK_LENGTH_OF(no)};
}

bool
SskModelKeepsSupport(const SskModel *model)
{
	for (int32_t t = 0; t < model->term_count; t++)
		if (model->terms[t].inputs == SSK_SUPPORT)
			return true;
	return false;
}

void
SskRequireColumns(const SskModel *model, SskBody body)
{
	if (body.columns != model->columns)
		SskError(SSK_BAD_PARAMETER, "Pass the columns that it was trained on, as an array.",
				 "the model was trained on %d %s, but body has %d", model->columns,
				 model->columns == 1 ? "column" : "columns", body.columns);
}
