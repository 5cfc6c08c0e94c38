/*
 * Format 1, in the numbers, doubles and texts of base/bytes.h and text/text.h:
 *
 *		version, Unicode version, kernel, options, solver, rows
 *		count of labels; if over two, whether by pairs; each label and its rows
 *		for each function: the intercept and, with probabilities, the sigmoid
 *		0 and the features, or 1, a count and the support vectors' texts
 *		the weights: a row for each slot of each feature, or for each text
 *
 * Nothing is allocated beyond a small multiple of the input that is left.
 */
#include "learn/model.h"

#include "kernel/fit.h"
#include "kernel/vector.h"
#include "learn/examples.h"

/* Leaves out the features or texts that have no weight. */
static void
WriteInputs(const SskModel *model, SskWriter *writer)
{
	const SskWeights *weights = &model->svm.weights;
	int slots = model->keeps_support ? 1 : SskKernelSlots(&model->kernel);
	int32_t *inputs = model->keeps_support ? SSK_NEW(int32_t, model->support_count)
										   : SskVocabularyOrder(&model->features);
	int32_t count = 0;

	for (int32_t i = 0; i < weights->row_count / slots; i++)
	{
		int32_t input = model->keeps_support ? i : inputs[i];

		if (SskWeightsHasRows(weights, input * slots, slots))
			inputs[count++] = input;
	}

	SskWriteNumber(writer, model->keeps_support);
	if (model->keeps_support)
	{
		SskWriteNumber(writer, count);
		for (int32_t i = 0; i < count; i++)
		{
			SskCheckInterrupts();
			SskTextWrite(model->support[inputs[i]], writer);
		}
	}
	else
		SskVocabularyWrite(&model->features, inputs, count, writer);
	SskWeightsWrite(weights, inputs, count, slots, writer);
	SskFree(inputs);
}

void
SskModelWrite(const SskModel *model, SskWriter *writer)
{
	const SskSvm *svm = &model->svm;

	SskWriteNumber(writer, SSK_MODEL_FORMAT);
	SskTextWrite(model->unicode_version, writer);
	SskKernelWrite(&model->kernel, writer);
	SskOptionsWrite(&model->options, writer);
	SskWriteNumber(writer, model->solver);
	SskWriteNumber(writer, model->rows);
	SskWriteNumber(writer, svm->label_count);
	if (svm->label_count > 2)
		SskWriteNumber(writer, svm->by_pairs);
	for (int32_t label = 0; label < svm->label_count; label++)
	{
		SskTextWrite(model->labels[label], writer);
		SskWriteNumber(writer, model->label_rows[label]);
	}
	for (int32_t function = 0; function < svm->weights.function_count; function++)
	{
		SskCheckInterrupts();
		SskWriteDouble(writer, svm->intercepts[function]);
		if (svm->sigmoids != NULL)
		{
			SskWriteDouble(writer, svm->sigmoids[function].slope);
			SskWriteDouble(writer, svm->sigmoids[function].shift);
		}
	}
	WriteInputs(model, writer);
}

static void
ReadSetting(SskModel *model, SskReader *reader)
{
	model->kernel = SskKernelRead(reader);
	if (!SskKernelIsBilinear(&model->kernel) || SskKernelNeedsFitting(&model->kernel))
		SskReaderFail(reader, "its kernel cannot be a model's");
	model->options = SskOptionsRead(reader, &model->arena);
	model->solver = (SskSolver) SskReadNumber(reader, SSK_SOLVER_LIBLINEAR);
	if (model->solver == SSK_SOLVER_AUTO)
		SskReaderFail(reader, "it names no solver");
	model->rows = (int32_t) SskReadNumber(reader, INT32_MAX);
}

static void
ReadLabels(SskModel *model, SskReader *reader, SskTextBuffer *buffer)
{
	int32_t count = SskReadCount(reader, 2);
	bool is_right = count >= 2 && count <= SSK_MAX_LABELS;

	if (model->options.task != SSK_CLASSIFICATION)
		is_right = count == 0;
	if (!is_right)
		SskReaderFail(reader, "it has the wrong number of labels");

	model->svm = SskSvmShape(count, count > 2 && SskReadNumber(reader, 1) == 1);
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
	int32_t count = svm->weights.function_count;

	if (sizeof(double) * count > (size_t) (reader->end - reader->next))
		SskReaderFail(reader, "intercepts are missing");
	svm->intercepts = SSK_NEW(double, count);
	if (model->options.probability)
		svm->sigmoids = SSK_NEW(SskSigmoid, count);
	for (int32_t function = 0; function < count; function++)
	{
		SskCheckInterrupts();
		svm->intercepts[function] = SskReadDouble(reader);
		if (model->options.probability)
		{
			svm->sigmoids[function].slope = SskReadDouble(reader);
			svm->sigmoids[function].shift = SskReadDouble(reader);
		}
	}
}

static void
ReadInputs(SskModel *model, SskReader *reader, SskTextBuffer *buffer)
{
	SskWeights *weights = &model->svm.weights;
	int64_t rows;

	model->keeps_support = SskReadNumber(reader, 1);
	if (model->keeps_support)
	{
		rows = model->support_count = SskReadCount(reader, 2);
		model->support = SSK_NEW(SskText, rows);
		for (int32_t i = 0; i < rows; i++)
		{
			SskCheckInterrupts();
			model->support[i] = SskTextCopy(SskTextRead(reader, buffer), &model->arena);
		}
	}
	else
	{
		if (!SskKernelHasVectors(&model->kernel))
			SskReaderFail(reader, "it has features, but its kernel has none");
		SskVocabularyRead(&model->features, reader);
		rows = (int64_t) model->features.count * SskKernelSlots(&model->kernel);
	}
	*weights = SskWeightsRead(reader, rows, weights->function_count);
}

SskModel *
SskModelRead(SskReader *reader)
{
	SskModel *model = SSK_NEW_ZERO(SskModel, 1);
	SskTextBuffer buffer = {0};

	SskReadVersion(reader, SSK_MODEL_FORMAT);
	model->unicode_version = SskTextCopy(SskTextRead(reader, &buffer), &model->arena);
	ReadSetting(model, reader);
	ReadLabels(model, reader, &buffer);
	ReadFunctions(model, reader);
	ReadInputs(model, reader, &buffer);
	SskReaderClose(reader);
	SskFree(buffer.chars);
	return model;
}
