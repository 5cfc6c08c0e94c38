#include "pg/call.h"

#include "access/detoast.h"
#include "utils/memutils.h"

/* No single kernel without weights is larger. Reading one is quicker than looking it up. */
#define SMALL_KERNEL_BYTES 64

void *
SskSumUnpack(SskReader *reader)
{
	SskSum *sum = SSK_NEW(SskSum, 1);

	*sum = SskSumRead(reader);
	SskReaderClose(reader);
	return sum;
}

SskSum
SskSumFromDatum(Datum value)
{
	SskReader reader;

	if (toast_raw_datum_size(value) > SMALL_KERNEL_BYTES)
		return SskSumCopy(SskStoredPin(value, SSK_KERNEL_TYPE, SskSumUnpack));
	reader = SskStoredReader(value, SSK_KERNEL_TYPE);
	return SskSumRead(&reader);
}

SskKernel
SskKernelFromDatum(Datum value)
{
	SskSum sum = SskSumFromDatum(value);
	SskKernel kernel = *SskOnlyKernel(&sum);

	SskFree(sum.terms);
	return kernel;
}

/* Input and output must work under any limit, or a dump could not be made or restored. */
static MemoryContext
BeginConversion(void)
{
	return MemoryContextSwitchTo(SskUnlimitedContextCreate(CurrentMemoryContext));
}

static void *
EndConversion(MemoryContext caller, const void *result, size_t size)
{
	MemoryContext work = MemoryContextSwitchTo(caller);
	void *copy = SskCopy(palloc(size), result, size);

	MemoryContextDelete(work);
	return copy;
}

static Datum
EndInput(MemoryContext caller, const SskSum *sum)
{
	const void *value = DatumGetPointer(SskSumToDatum(sum));

	return PointerGetDatum(EndConversion(caller, value, VARSIZE(value)));
}

Datum
SskSumToDatum(const SskSum *sum)
{
	SskWriter writer = {0};
	Datum value;

	SskSumWrite(sum, &writer);
	value = SskStoredMake(writer.bytes, writer.size);
	SskFree(writer.bytes);
	return value;
}

Datum
SskKernelToDatum(const SskKernel *kernel)
{
	return SskSumToDatum(&(SskSum){1, &(SskTerm){.weight = 1, .kernel = *kernel}});
}

Datum
SskKernelFromString(const char *source)
{
	MemoryContext caller = BeginConversion();
	char *encoded[SSK_MAX_TERMS];
	SskSum sum = SskSumParse(source, encoded);

	for (int32 i = 0; i < sum.count; i++)
	{
		SskReader reader;

		if (encoded[i] == NULL)
			continue;
		reader = SskBase64Decode(encoded[i], SSK_KERNEL_TYPE);
		sum.terms[i].kernel.weights = SskKernelReadWeights(&reader);
	}
	return EndInput(caller, &sum);
}

char *
SskKernelToString(Datum value)
{
	MemoryContext caller = BeginConversion();
	SskReader reader = SskStoredReader(value, SSK_KERNEL_TYPE);
	SskSum sum = SskSumRead(&reader);
	char *encoded[SSK_MAX_TERMS] = {NULL};
	char *form;

	for (int32 i = 0; i < sum.count; i++)
	{
		SskWriter writer = {0};

		if (sum.terms[i].kernel.weights == NULL)
			continue;
		SskKernelWriteWeights(sum.terms[i].kernel.weights, &writer);
		encoded[i] = SskBase64Encode(writer.bytes, writer.size);
	}
	form = SskSumFormat(&sum, encoded);
	return EndConversion(caller, form, strlen(form) + 1);
}

Datum
SskKernelFromBytes(const char *bytes, int size)
{
	MemoryContext caller = BeginConversion();
	SskReader reader = SskReaderOpen(bytes, size, SSK_KERNEL_TYPE);

	return EndInput(caller, SskSumUnpack(&reader));
}
