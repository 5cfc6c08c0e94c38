#include "learn/weights.h"

#define CHECK_EVERY 65536

void
SskRequireWeights(size_t count)
{
	if (count > SSK_MOST_WEIGHTS)
		SskError(SSK_OVER_LIMIT, "Use fewer labels, or a lower max_features, n or gap.",
				 "the model would have more than the %d weights allowed", SSK_MOST_WEIGHTS);
}

static SskWeights
Allocate(int32_t row_count, int32_t function_count, size_t entries)
{
	SskRequireWeights(entries);
	return (SskWeights){.function_count = function_count,
						.row_count = row_count,
						.starts = SSK_NEW_ZERO(uint32_t, (size_t) row_count + 1),
						.functions = SSK_NEW(int32_t, entries),
						.values = SSK_NEW(double, entries)};
}

void
SskWeightsCompact(SskWeights *weights)
{
	uint32_t from = 0;
	uint32_t to = 0;

	for (int32_t row = 0; row < weights->row_count; row++)
	{
		uint32_t end = weights->starts[row + 1];

		if (row % 256 == 0)
			SskCheckInterrupts();
		while (from < end)
		{
			int32_t function = weights->functions[from];
			double sum = 0;

			for (; from < end && weights->functions[from] == function; from++)
				sum += weights->values[from];
			weights->functions[to] = function;
			weights->values[to] = sum;
			to += sum != 0;
		}
		weights->starts[row + 1] = to;
	}
}

SskWeights
SskWeightsFromEntries(const SskWeightEntry *entries, size_t count, int32_t row_count,
					  int32_t function_count)
{
	SskWeights weights = Allocate(row_count, function_count, count);
	uint32_t *next = weights.starts + 1; /* where each row's next entry goes; at last, its end */
	uint32_t start = 0;

	for (size_t i = 0; i < count; i++)
	{
		if (i % CHECK_EVERY == 0)
			SskCheckInterrupts();
		next[entries[i].row]++;
	}
	for (int32_t row = 0; row < row_count; row++)
	{
		uint32_t size = next[row];

		next[row] = start;
		start += size;
	}
	for (size_t i = 0; i < count; i++)
	{
		uint32_t place = next[entries[i].row]++;

		if (i % CHECK_EVERY == 0)
			SskCheckInterrupts();
		weights.functions[place] = entries[i].function;
		weights.values[place] = entries[i].value;
	}
	SskWeightsCompact(&weights);
	return weights;
}

SskWeights
SskWeightsFromDense(const double *values, int32_t row_count, int32_t function_count)
{
	SskWeights weights;
	size_t count = 0;

	for (size_t i = 0; i < (size_t) row_count * function_count; i++)
		count += values[i] != 0;
	weights = Allocate(row_count, function_count, count);
	count = 0;
	for (int32_t row = 0; row < row_count; row++)
	{
		if (row % 256 == 0)
			SskCheckInterrupts();
		for (int32_t function = 0; function < function_count; function++, values++)
		{
			if (*values == 0)
				continue;
			weights.functions[count] = function;
			weights.values[count++] = *values;
		}
		weights.starts[row + 1] = (uint32_t) count;
	}
	return weights;
}

SskWeights
SskWeightsSlice(const SskWeights *weights, int32_t first, int32_t count, double factor)
{
	uint32_t start = weights->starts[first];
	SskWeights slice =
		Allocate(count, weights->function_count, weights->starts[first + count] - start);

	for (int32_t row = 0; row < count; row++)
	{
		if (row % 256 == 0)
			SskCheckInterrupts();
		slice.starts[row + 1] = weights->starts[first + row + 1] - start;
		for (uint32_t entry = slice.starts[row]; entry < slice.starts[row + 1]; entry++)
		{
			slice.functions[entry] = weights->functions[start + entry];
			slice.values[entry] = factor * weights->values[start + entry];
		}
	}
	return slice;
}

SskWeights
SskWeightsAdd(const SskWeights *a, const SskWeights *b)
{
	SskWeights sum = Allocate(a->row_count, a->function_count,
							  (size_t) a->starts[a->row_count] + b->starts[b->row_count]);
	uint32_t next[2] = {0, 0};

	for (int32_t row = 0; row < sum.row_count; row++)
	{
		sum.starts[row + 1] = a->starts[row + 1] + b->starts[row + 1];
		if (row % 256 == 0)
			SskCheckInterrupts();
		for (uint32_t entry = sum.starts[row]; entry < sum.starts[row + 1]; entry++)
		{
			bool takes_b =
				next[0] == a->starts[row + 1] ||
				(next[1] < b->starts[row + 1] && b->functions[next[1]] < a->functions[next[0]]);
			const SskWeights *from = takes_b ? b : a;

			sum.functions[entry] = from->functions[next[takes_b]];
			sum.values[entry] = from->values[next[takes_b]++];
		}
	}
	SskWeightsCompact(&sum);
	return sum;
}

void
SskWeightsFree(SskWeights *weights)
{
	SskFree(weights->starts);
	SskFree(weights->functions);
	SskFree(weights->values);
	*weights = (SskWeights){0};
}

/*
 * The count of all entries; then for each row its own count, and for each entry
 * how many functions were passed over (left out in a full row) and the value.
 */
void
SskWeightsWrite(const SskWeights *weights, const int32_t *inputs, int32_t count, int slots,
				SskWriter *writer)
{
	uint32_t total = 0;

	for (int32_t i = 0; i < count; i++)
		total += weights->starts[(inputs[i] + 1) * slots] - weights->starts[inputs[i] * slots];
	SskWriteNumber(writer, total);
	for (int64_t i = 0; i < (int64_t) count * slots; i++)
	{
		const uint32_t *bounds = &weights->starts[inputs[i / slots] * slots + i % slots];
		bool is_full = bounds[1] - bounds[0] == (uint32_t) weights->function_count;
		int32_t next = 0;

		if (i % 256 == 0)
			SskCheckInterrupts();
		SskWriteNumber(writer, bounds[1] - bounds[0]);
		for (uint32_t entry = bounds[0]; entry < bounds[1]; entry++)
		{
			if (!is_full)
				SskWriteNumber(writer, weights->functions[entry] - next);
			next = weights->functions[entry] + 1;
			SskWriteDouble(writer, weights->values[entry]);
		}
	}
}

SskWeights
SskWeightsRead(SskReader *reader, int64_t row_count, int32_t function_count)
{
	uint32_t total = (uint32_t) SskReadCount(reader, sizeof(double));
	uint32_t entry = 0;
	SskWeights weights;

	if (row_count > reader->end - reader->next || row_count >= INT32_MAX)
		SskReaderFail(reader, "weights are missing");
	weights = Allocate((int32_t) row_count, function_count, total);
	for (int32_t row = 0; row < row_count; row++)
	{
		uint32_t most = SSK_MIN((uint32_t) function_count, total - entry);
		int32_t count = (int32_t) SskReadNumber(reader, most);
		int32_t next = 0;

		if (row % 256 == 0)
			SskCheckInterrupts();
		for (int32_t left = count; left > 0; left--, entry++)
		{
			if (count < function_count)
				next += (int32_t) SskReadNumber(reader, function_count - next - left);
			weights.functions[entry] = next++;
			weights.values[entry] = SskReadDouble(reader);
		}
		weights.starts[row + 1] = entry;
	}
	if (entry != total)
		SskReaderFail(reader, "weights are missing");
	return weights;
}
