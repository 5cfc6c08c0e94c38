/*
 * Format 1, in the terms of base/bytes.h:
 *
 *		version, rows, labels, weighs_rows, prior, lone_bonus
 *		the columns' count; for each its name, kind, spread, known, coincidence, placeholders,
 *			holds_others and corrections, and unless it weighs rows, equal_share and ratios
 *		the least value count, and the counts: each key's step from the last, and its count
 *		the dependences
 *		slope, midpoint and the kernel's weights; or gain and own_count
 */
#include "link/linker.h"

#include <float.h>

/* No sum of weights within these limits can overflow, nor a product of eight ratios. */
#define LARGEST_WEIGHT 1e9
#define LARGEST_RATIO 1e20

#define MOST_NAME_CHARS 255

static void
WriteColumn(const SskLinker *linker, const SskLinkerColumn *column, SskWriter *writer)
{
	SskTextWrite(column->type.name, writer);
	SskWriteNumber(writer, column->type.kind);
	SskWriteDouble(writer, column->spread);
	SskWriteNumber(writer, column->known);
	SskWriteDouble(writer, column->coincidence);
	SskWriteNumber(writer, column->placeholder_count);
	for (int32_t i = 0; i < column->placeholder_count; i++)
		SskWriteNumber(writer, column->placeholders[i]);
	SskWriteNumber(writer, column->holds_others);
	for (int i = 0; i < SSK_CORRECTIONS; i++)
		SskWriteDouble(writer, column->corrections[i]);
	if (linker->weighs_rows)
		return;
	SskWriteDouble(writer, column->equal_share);
	for (int level = 0; level < SSK_LEVELS; level++)
		SskWriteDouble(writer, column->ratios[level]);
}

static void
WriteCounts(const SskValueCounts *counts, SskWriter *writer)
{
	uint64_t next = 0;

	SskWriteNumber(writer, counts->least);
	SskWriteNumber(writer, counts->count);
	for (int32_t i = 0; i < counts->count; i++)
	{
		SskWriteNumber(writer, (counts->entries[i] >> 32) - next);
		SskWriteNumber(writer, (uint32_t) counts->entries[i]);
		next = (counts->entries[i] >> 32) + 1;
	}
}

void
SskLinkerWrite(const SskLinker *linker, SskWriter *writer)
{
	SskWriteNumber(writer, SSK_LINKER_FORMAT);
	SskWriteNumber(writer, linker->rows);
	SskWriteNumber(writer, linker->labels);
	SskWriteNumber(writer, linker->weighs_rows);
	SskWriteDouble(writer, linker->prior);
	SskWriteDouble(writer, linker->lone_bonus);
	SskWriteNumber(writer, linker->column_count);
	for (int32_t column = 0; column < linker->column_count; column++)
		WriteColumn(linker, &linker->columns[column], writer);
	WriteCounts(&linker->counts, writer);
	SskWriteNumber(writer, linker->dependence_count);
	for (int32_t i = 0; i < linker->dependence_count; i++)
	{
		SskWriteNumber(writer, linker->dependences[i].columns[0]);
		SskWriteNumber(writer, linker->dependences[i].columns[1]);
		SskWriteDouble(writer, linker->dependences[i].in_agreement);
		SskWriteDouble(writer, linker->dependences[i].in_disagreement);
	}
	SskWriteDouble(writer, linker->weighs_rows ? linker->slope : linker->gain);
	SskWriteDouble(writer, linker->weighs_rows ? linker->midpoint : linker->own_count);
	if (linker->weighs_rows)
		SskKernelWriteWeights(linker->kernel.weights, writer);
}

static double
ReadWithin(SskReader *reader, double least, double most)
{
	double value = SskReadDouble(reader);

	if (value < least || value > most)
		SskReaderFail(reader, "a number is out of range");
	return value;
}

static double
ReadWeight(SskReader *reader)
{
	return ReadWithin(reader, -LARGEST_WEIGHT, LARGEST_WEIGHT);
}

static void
ReadColumn(const SskLinker *linker, SskLinkerColumn *column, SskReader *reader)
{
	column->type.name = SskTextRead(reader, &(SskTextBuffer){0});
	if (column->type.name.length > MOST_NAME_CHARS)
		SskReaderFail(reader, "a column's name is too long");
	column->type.kind = (SskValueKind) SskReadNumber(reader, SSK_VALUE_DURATION);
	column->spread = ReadWithin(reader, FLT_TRUE_MIN, DBL_MAX);
	column->known = SskReadCount(reader, 0);
	column->coincidence = ReadWithin(reader, 0, 1);
	column->placeholder_count = (int32_t) SskReadNumber(reader, SSK_MOST_PLACEHOLDERS);
	for (int32_t i = 0; i < column->placeholder_count; i++)
		column->placeholders[i] = (uint32_t) SskReadNumber(reader, UINT32_MAX);
	column->holds_others = SskReadNumber(reader, 1);
	for (int i = 0; i < SSK_CORRECTIONS; i++)
	{
		column->corrections[i] = ReadWeight(reader);
		if (column->corrections[i] != 0 && linker->labels == 0)
			SskReaderFail(reader, "it has corrections but no labels");
	}
	if (linker->weighs_rows)
		return;
	column->equal_share = ReadWithin(reader, 0, 1);
	for (int level = 0; level < SSK_LEVELS; level++)
		column->ratios[level] = ReadWithin(reader, 1 / LARGEST_RATIO, LARGEST_RATIO);
}

static void
ReadCounts(SskValueCounts *counts, SskReader *reader)
{
	uint64_t next = 0;

	counts->least = (int32_t) SskReadNumber(reader, SSK_MOST_COUNT);
	counts->count = SskReadCount(reader, 2);
	if (counts->count > SSK_MOST_VALUE_COUNTS)
		SskReaderFail(reader, "it counts too many values");
	counts->entries = SSK_NEW(uint64_t, counts->count);
	for (int32_t i = 0; i < counts->count; i++)
	{
		next += SskReadNumber(reader, UINT32_MAX);
		if (next > UINT32_MAX)
			SskReaderFail(reader, "a number is out of range");
		counts->entries[i] = next++ << 32 | SskReadNumber(reader, SSK_MOST_COUNT);
	}
	SskValueCountsIndex(counts);
}

static void
ReadDependences(SskLinker *linker, SskReader *reader)
{
	linker->dependence_count =
		(int32_t) SskReadNumber(reader, linker->column_count * (linker->column_count - 1) / 2);
	linker->dependences = SSK_NEW(SskDependence, linker->dependence_count);
	for (int32_t i = 0; i < linker->dependence_count; i++)
	{
		SskDependence *own = &linker->dependences[i];

		own->columns[0] = (int32_t) SskReadNumber(reader, linker->column_count - 1);
		own->columns[1] = (int32_t) SskReadNumber(reader, linker->column_count - 1);
		own->in_agreement = ReadWithin(reader, 0, 1);
		own->in_disagreement = ReadWithin(reader, 0, 1);
	}
}

SskLinker *
SskLinkerRead(SskReader *reader)
{
	SskLinker *linker = SSK_NEW_ZERO(SskLinker, 1);

	SskReadVersion(reader, SSK_LINKER_FORMAT);
	linker->rows = (int64_t) SskReadNumber(reader, INT64_MAX);
	linker->labels = (int64_t) SskReadNumber(reader, INT64_MAX);
	linker->weighs_rows = SskReadNumber(reader, 1);
	linker->prior = ReadWeight(reader);
	linker->lone_bonus = ReadWithin(reader, 0, LARGEST_WEIGHT);
	linker->column_count = (int32_t) SskReadNumber(reader, SSK_MAX_COLUMNS);
	if (linker->column_count == 0)
		SskReaderFail(reader, "it has no columns");
	linker->columns = SSK_NEW_ZERO(SskLinkerColumn, linker->column_count);
	for (int32_t column = 0; column < linker->column_count; column++)
		ReadColumn(linker, &linker->columns[column], reader);
	ReadCounts(&linker->counts, reader);
	ReadDependences(linker, reader);
	if (linker->weighs_rows)
	{
		linker->slope = ReadWeight(reader);
		linker->midpoint = ReadWeight(reader);
		linker->kernel = SskRowKernel();
		linker->kernel.weights = SskKernelReadWeights(reader);
	}
	else
	{
		linker->gain = ReadWeight(reader);
		linker->own_count = ReadWithin(reader, 1, LARGEST_WEIGHT);
		SskReaderClose(reader);
	}
	return linker;
}
