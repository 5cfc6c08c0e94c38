#include "link/linker.h"

/* No value is taken for commoner than one in this many, just because the table is small. */
#define UNSEEN_RECORDS 300

const double SskLevelStarts[SSK_LEVELS] = {0, 0.2, 0.32, 0.44, 0.55, 0.64, 0.72, 0.8, 0.88};

void
SskValueCountsIndex(SskValueCounts *counts)
{
	int32_t entry = 0;

	for (counts->bits = 1; counts->count >> counts->bits > 0;)
		counts->bits++;
	counts->starts = SSK_NEW(int32_t, ((size_t) 1 << counts->bits) + 1);
	for (uint64_t top = 0; top <= UINT64_C(1) << counts->bits; top++)
	{
		while (entry < counts->count && counts->entries[entry] >> (64 - counts->bits) < top)
			entry++;
		counts->starts[top] = entry;
	}
}

int32_t
SskValueCount(const SskLinker *linker, int32_t column, uint32_t hash)
{
	const SskValueCounts *counts = &linker->counts;
	uint32_t key = SskValueKey(column, hash);
	const int32_t *start = counts->starts + (key >> (32 - counts->bits));

	for (int32_t entry = start[0]; entry < start[1]; entry++)
		if (counts->entries[entry] >> 32 == key)
			return (int32_t) (uint32_t) counts->entries[entry];
	return counts->least / 2 + 1;
}

double
SskValueShare(const SskLinker *linker, int32_t column, int32_t count)
{
	double known = linker->columns[column].known;
	double others = SSK_MAX(count - linker->own_count, (count - 2) / linker->own_count);

	return SSK_MAX(others, 0) / (known + 1) + 1 / (known + UNSEEN_RECORDS);
}

SskKernel
SskRowKernel(void)
{
	return SskKernelParse("ngram(n=3, idf=true, clean=loose)", NULL);
}

SskText
SskRowText(const SskLinker *linker, const SskCell *record, SskTextBuffer *row, SskTextBuffer *value)
{
	int32_t length = 0;

	for (int32_t column = 0; column < linker->column_count; column++)
	{
		SskText text;

		if (!SskIsKnown(linker, record, column))
			continue;
		text = SskValueText(record, column, value);
		length -= length > 0 && row->chars[length - 1] == ' ';
		memcpy(SskTextBufferReserve(row, length + text.length) + length, text.chars,
			   sizeof(SskChar) * text.length);
		length += text.length;
	}
	return (SskText){row->chars, length};
}
