/* Any bytes are refused, or make a linker that gives finite weights and is written as it was read.
 */
#include <stdlib.h>

#include "link/compare.h"
#include "testing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const SskCell *
RecordFor(const SskLinker *linker, int variant)
{
	static const char *const values[] = {"12 mill lane", "12 mill lane", "12 mill lan", "", "9"};
	SskTextBuffer buffer = {0};
	SskWriter record = {0};

	SskRecordBegin(&record, linker->column_count);
	for (int32_t column = 0; column < linker->column_count; column++)
	{
		const char *value = values[variant * (column + 1) % SSK_LENGTH_OF(values)];

		if (linker->columns[column].type.kind == SSK_VALUE_TEXT)
			SskRecordSetText(&record, column,
							 SskCleanText(value, strlen(value), SSK_VALUE_CLEANING, &buffer));
		else
			SskRecordSetQuantity(&record, column, variant % 2 == 0 ? -1e300 : variant, value,
								 &buffer);
	}
	return (const SskCell *) record.bytes;
}

static void
Use(void *argument)
{
	SskReader given = *(SskReader *) argument;
	const SskLinker *linker = SskLinkerRead(argument);
	SskComparer *comparer = SskComparerCreate(linker);
	double weights[SSK_MAX_COLUMNS];
	SskWriter again = {0};

	SskComparerSet(comparer, 0, RecordFor(linker, 0));
	for (int variant = 0; variant < 5; variant++)
	{
		SskComparerSet(comparer, 1, RecordFor(linker, variant));
		if (!isfinite(SskCompare(comparer) + SskExplainPair(comparer, weights)))
			abort();
		for (int32_t column = 0; column < linker->column_count; column++)
			if (!isfinite(weights[column] +
						  SskLoneWeight(linker, column, (SskAgreement){SSK_EQUAL, 1})))
				abort();
	}
	SskLinkerWrite(linker, &again);
	if (!linker->weighs_rows && (again.size != (size_t) (given.end - given.next) ||
								 memcmp(again.bytes, given.next, again.size) != 0))
		abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	uint64_t mark = TestMemoryMark();
	SskReader reader = SskReaderOpen(data, size, "ssk_linker");

	TestLimitMemory((size_t) 64 << 20);
	TestCatch(Use, &reader);
	TestMemoryRelease(mark);
	return 0;
}
