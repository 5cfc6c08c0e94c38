#include "pg/call.h"

#include "access/detoast.h"
#include "utils/memutils.h"

/* No kernel without weights is larger. Reading one is quicker than looking it up. */
#define SMALL_KERNEL_BYTES 64

void *
SskKernelUnpack(SskReader *reader)
{
	SskKernel *kernel = SSK_NEW(SskKernel, 1);

	*kernel = SskKernelRead(reader);
	SskReaderClose(reader);
	return kernel;
}

SskKernel
SskKernelFromDatum(Datum value)
{
	SskReader reader;

	if (toast_raw_datum_size(value) > SMALL_KERNEL_BYTES)
		return *(const SskKernel *) SskStoredPin(value, SSK_KERNEL_TYPE, SskKernelUnpack);
	reader = SskStoredReader(value, SSK_KERNEL_TYPE);
	return SskKernelRead(&reader);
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
EndInput(MemoryContext caller, const SskKernel *kernel)
{
	const void *value = DatumGetPointer(SskKernelToDatum(kernel));

	return PointerGetDatum(EndConversion(caller, value, VARSIZE(value)));
}

Datum
SskKernelToDatum(const SskKernel *kernel)
{
	SskWriter writer = {0};
	Datum value;

	SskKernelWrite(kernel, &writer);
	value = SskStoredMake(writer.bytes, writer.size);
	SskFree(writer.bytes);
	return value;
}

Datum
SskKernelFromString(const char *source)
{
	MemoryContext caller = BeginConversion();
	char *encoded;
	SskKernel kernel = SskKernelParse(source, &encoded);

	if (encoded != NULL)
	{
		SskReader reader = SskBase64Decode(encoded, SSK_KERNEL_TYPE);

		kernel.weights = SskKernelReadWeights(&reader);
	}
	return EndInput(caller, &kernel);
}

char *
SskKernelToString(Datum value)
{
	MemoryContext caller = BeginConversion();
	SskReader reader = SskStoredReader(value, SSK_KERNEL_TYPE);
	SskKernel kernel = SskKernelRead(&reader);
	SskWriter writer = {0};
	char *form;

	if (kernel.weights != NULL)
		SskKernelWriteWeights(kernel.weights, &writer);
	form = SskKernelFormat(&kernel,
						   kernel.weights ? SskBase64Encode(writer.bytes, writer.size) : NULL);
	return EndConversion(caller, form, strlen(form) + 1);
}

Datum
SskKernelFromBytes(const char *bytes, int size)
{
	MemoryContext caller = BeginConversion();
	SskReader reader = SskReaderOpen(bytes, size, SSK_KERNEL_TYPE);

	return EndInput(caller, SskKernelUnpack(&reader));
}
