/*
 * In the numbers, doubles, arrays and texts of base/bytes.h and text/text.h:
 *
 *		version, Unicode version, kernel, columns (not in format 1), options, solver, rows
 *		count of labels; if over two, whether by pairs; each label and its rows
 *		whether it has sigmoids, and the sharpness (not in format 1, where the options tell)
 *		for each function: the intercept and any sigmoid
 *		for each term of each column, one of:
 *			0, any idf, the features, and a row of weights for each slot of each
 *			1, any idf, a count and the support vectors' texts, and a row for each
 *			2 and a lexicon (not in format 1, whose idf is in its kernel)
 *
 * Nothing is allocated beyond a small multiple of the input that is left.
 */
#include "learn/model.h"

#include "kernel/fit.h"
#include "learn/examples.h"

/* Leaves out the features or texts that have no weight. */
static void
WriteInputs(const SskModelTerm *term, SskWriter *writer)
{
	bool keeps_support = term->inputs == SSK_SUPPORT;
	int slots = keeps_support ? 1 : SskKernelSlots(&term->kernel);
	int32_t *inputs =
		keeps_support ? SSK_NEW(int32_t, term->support_count) : SskVocabularyOrder(&term->features);
	int32_t count = 0;

	for (int32_t i = 0; i < term->weights.row_count / slots; i++)
	{
		int32_t input = keeps_support ? i : inputs[i];

		if (SskWeightsHasRows(&term->weights, input * slots, slots))
			inputs[count++] = input;
	}

	if (term->kernel.idf)
		SskIdfWrite(term->kernel.weights, writer);
	if (keeps_support)
	{
		SskWriteNumber(writer, count);
		for (int32_t i = 0; i < count; i++)
		{
			SskCheckInterrupts();
			SskTextWrite(term->support[inputs[i]], writer);
		}
	}
	else
		SskVocabularyWrite(&term->features, inputs, count, writer);
	SskWeightsWrite(&term->weights, inputs, count, slots, writer);
	SskFree(inputs);
}

static void
WriteSetting(const SskModel *model, SskWriter *writer)
{
	SskSum unfitted = SskSumCopy(&model->kernel);

	for (int32_t t = 0; t < unfitted.count; t++)
		unfitted.terms[t].kernel.weights = NULL;
	SskSumWrite(&unfitted, writer);
	SskWriteNumber(writer, model->columns);
	SskOptionsWrite(&model->options, writer);
	SskWriteNumber(writer, model->solver);
	SskWriteNumber(writer, model->rows);
	SskFree(unfitted.terms);
}

void
SskModelWrite(const SskModel *model, SskWriter *writer)
{
	const SskSvm *svm = &model->svm;

	SskWriteNumber(writer, SSK_MODEL_FORMAT);
	SskTextWrite(model->unicode_version, writer);
	WriteSetting(model, writer);
	SskWriteNumber(writer, svm->label_count);
	if (svm->label_count > 2)
		SskWriteNumber(writer, svm->by_pairs);
	for (int32_t label = 0; label < svm->label_count; label++)
	{
		SskTextWrite(model->labels[label], writer);
		SskWriteNumber(writer, model->label_rows[label]);
	}
	SskWriteNumber(writer, svm->sigmoids != NULL);
	SskWriteDouble(writer, svm->sharpness);
	for (int32_t function = 0; function < svm->function_count; function++)
	{
		SskCheckInterrupts();
		SskWriteDouble(writer, svm->intercepts[function]);
		if (svm->sigmoids != NULL)
		{
			SskWriteDouble(writer, svm->sigmoids[function].slope);
			SskWriteDouble(writer, svm->sigmoids[function].shift);
		}
	}
	for (const SskModelTerm *term = model->terms; term < model->terms + model->term_count; term++)
	{
		SskWriteNumber(writer, term->inputs);
		if (term->inputs == SSK_LEXICON)
			SskLexiconWrite(&term->lexicon, writer);
		else
			WriteInputs(term, writer);
	}
}

static void
ReadSetting(SskModel *model, SskReader *reader)
{
	bool is_first = model->format == 1;

	model->kernel = SskSumRead(reader);
	if (SskSumIsAuto(&model->kernel) ||
		(is_first && (!SskSumIsPlain(&model->kernel) || SskSumNeedsFitting(&model->kernel))))
		SskReaderFail(reader, "its kernel cannot be a model's");
	model->columns = is_first ? 1 : (int32_t) SskReadNumber(reader, SSK_MAX_COLUMNS);
	if (model->columns == 0)
		SskReaderFail(reader, "it has no columns");
	model->options = SskOptionsRead(reader, &model->arena, model->format);
	model->solver = (SskSolver) SskReadNumber(reader, SSK_SOLVER_LIBLINEAR);
	if (model->solver == SSK_SOLVER_AUTO)
		SskReaderFail(reader, "it names no solver");
	model->rows = (int32_t) SskReadNumber(reader, INT32_MAX);
}

static void
ReadLabels(SskModel *model, SskReader *reader, SskTextBuffer *buffer)
{
	SskLearningTask task = model->options.task;
	int32_t count = SskReadCount(reader, 2);
	bool is_right = count >= (task == SSK_TAGGING ? 1 : 2) && count <= SSK_MAX_LABELS;

	if (!SskTaskHasLabels(task))
		is_right = count == 0;
	if (!is_right)
		SskReaderFail(reader, "it has the wrong number of labels");

	model->svm = SskSvmShape(task, count, count > 2 && SskReadNumber(reader, 1) == 1);
	model->labels = SSK_NEW(SskText, count);
	model->label_rows = SSK_NEW(int32_t, count);
	for (int32_t label = 0; label < count; label++)
	{
		SskCheckInterrupts();
		model->labels[label] = SskTextCopy(SskTextRead(reader, buffer), &model->arena);
		model->label_rows[label] = (int32_t) SskReadNumber(reader, model->rows);
		if (label > 0 && SskTextCompare(model->labels[label - 1], model->labels[label]) >= 0)
			SskReaderFail(reader, "its labels are out of order");
	}
}

static void
ReadFunctions(SskModel *model, SskReader *reader)
{
	SskSvm *svm = &model->svm;
	int32_t count = svm->function_count;
	bool has_sigmoids = model->options.probability;

	if (model->format > 1)
	{
		has_sigmoids = SskReadNumber(reader, 1);
		svm->sharpness = SskReadDouble(reader);
		if (svm->sharpness < 0 ||
			(svm->sharpness > 0 || has_sigmoids) != model->options.probability)
			SskReaderFail(reader, "its probabilities are not those of its options");
	}
	if (sizeof(double) * count > (size_t) (reader->end - reader->next))
		SskReaderFail(reader, "intercepts are missing");
	svm->intercepts = SSK_NEW(double, count);
	if (has_sigmoids)
		svm->sigmoids = SSK_NEW(SskSigmoid, count);
	for (int32_t function = 0; function < count; function++)
	{
		SskCheckInterrupts();
		svm->intercepts[function] = SskReadDouble(reader);
		if (has_sigmoids)
		{
			svm->sigmoids[function].slope = SskReadDouble(reader);
			svm->sigmoids[function].shift = SskReadDouble(reader);
		}
	}
}

static void
ReadInputs(SskModel *model, SskModelTerm *term, SskReader *reader, SskTextBuffer *buffer)
{
	int64_t rows;

	if (SskKernelNeedsFitting(&term->kernel))
		term->kernel.weights = SskIdfRead(reader);
	if (term->inputs == SSK_SUPPORT)
	{
		rows = term->support_count = SskReadCount(reader, 2);
		term->support = SSK_NEW(SskText, rows);
		for (int32_t i = 0; i < rows; i++)
		{
			SskCheckInterrupts();
			term->support[i] = SskTextCopy(SskTextRead(reader, buffer), &model->arena);
		}
	}
	else
	{
		if (!SskKernelHasVectors(&term->kernel))
			SskReaderFail(reader, "it has features, but its kernel has none");
		SskVocabularyRead(&term->features, reader);
		rows = (int64_t) term->features.count * SskKernelSlots(&term->kernel);
	}
	term->weights = SskWeightsRead(reader, rows, model->svm.function_count);
}

static void
ReadTerms(SskModel *model, SskReader *reader, SskTextBuffer *buffer)
{
	SskSum all = SskSumOverColumns(&model->kernel, model->columns);

	model->term_count = all.count;
	model->terms = SSK_NEW_ZERO(SskModelTerm, all.count);
	for (int32_t t = 0; t < all.count; t++)
	{
		SskModelTerm *term = &model->terms[t];

		term->kernel = all.terms[t].kernel;
		term->column = all.terms[t].column;
		term->inputs =
			(SskInputs) SskReadNumber(reader, model->format > 1 ? SSK_LEXICON : SSK_SUPPORT);
		if (term->inputs != SSK_LEXICON)
			ReadInputs(model, term, reader, buffer);
		else if (SskKernelIsLinear(&term->kernel) && term->kernel.weights == NULL)
			term->lexicon = SskLexiconRead(reader, model->svm.function_count);
		else
			SskReaderFail(reader, "it has features, but its kernel has none");
	}
	SskFree(all.terms);
}

SskModel *
SskModelRead(SskReader *reader)
{
	SskModel *model = SSK_NEW_ZERO(SskModel, 1);
	SskTextBuffer buffer = {0};

	model->format = SskReadVersion(reader, SSK_MODEL_FORMAT);
	model->unicode_version = SskTextCopy(SskTextRead(reader, &buffer), &model->arena);
	ReadSetting(model, reader);
	ReadLabels(model, reader, &buffer);
	ReadFunctions(model, reader);
	ReadTerms(model, reader, &buffer);
	SskReaderClose(reader);
	SskFree(buffer.chars);
	return model;
}

void
SskModelCheck(const SskModel *model)
{
	for (int32_t t = 0; t < model->term_count; t++)
		if (model->terms[t].inputs == SSK_LEXICON)
			SskLexiconCheck(&model->terms[t].lexicon);
}
