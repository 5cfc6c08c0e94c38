/*
 * Any bytes, read as a kernel's text form or as its binary form, are refused or
 * make a kernel that survives both forms and gives finite values.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/explain.h"
#include "gram/gram.h"
#include "oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert, it stays in any build. */
#define REQUIRE(holds) ((holds) ? (void) 0 : Fail(#holds))

static void __attribute__((noreturn)) Fail(const char *condition)
{
	TapNote("failed: %s", condition);
	abort();
}

static SskWriter
Bytes(const SskKernel *kernel)
{
	SskWriter writer = {0};

	SskKernelWrite(kernel, &writer);
	return writer;
}

static bool
SameBytes(SskWriter a, SskWriter b)
{
	return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static void
UseKernel(void *argument)
{
	const SskKernel *kernel = argument;
	SskWriter bytes = Bytes(kernel);
	SskReader reader = SskReaderOpen(bytes.bytes, bytes.size, "ssk_kernel");
	SskKernel reread = SskKernelRead(&reader);
	SskKernel reparsed = SskKernelParse(SskKernelFormat(kernel, NULL), NULL);
	SskText texts[] = {CaseText("one téxt 😀"), CaseText("a text, téxt")};
	SskPrepared *a = SskPreparedCreate(kernel);
	SskPrepared *b = SskPreparedCreate(kernel);
	double cells[4];
	double value;

	reparsed.weights = kernel->weights;
	REQUIRE(SameBytes(bytes, Bytes(&reread)) && SameBytes(bytes, Bytes(&reparsed)));
	if (kernel->idf && !kernel->weights)
		return;
	SskPrepare(a, texts[0]);
	SskPrepare(b, texts[1]);
	value = SskSimilarity(a, b);
	REQUIRE(isfinite(value) && value >= 0);
	SskTallyShared(&(SskTally){0}, a, b, 1);
	if (kernel->kind == SSK_KIND_AUTO)
		return;
	SskGramSquare(kernel, texts, 2, SskMatrixOf(cells, 2));
	REQUIRE(TestClose(cells[1], value));
}

static void
ReadText(void *argument)
{
	SskReader *reader = argument;
	size_t size = reader->end - reader->next;
	char *source = SskAllocZero(size + 1);
	char *weights = NULL;
	SskKernel kernel;

	if (size > 0)
		memcpy(source, reader->next, size);
	kernel = SskKernelParse(source, &weights);
	REQUIRE(!TestCatch(UseKernel, &kernel));
}

static void
ReadBinary(void *reader)
{
	SskKernel kernel = SskKernelRead(reader);

	SskReaderClose(reader);
	REQUIRE(!TestCatch(UseKernel, &kernel));
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	void (*const forms[])(void *) = {ReadText, ReadBinary};

	for (int i = 0; i < SSK_LENGTH_OF(forms); i++)
	{
		uint64_t mark = TestMemoryMark();
		SskReader reader = SskReaderOpen(data, size, "ssk_kernel");
		const TestError *error;

		/* Reaching this limit is a failure: no small input may ask for much memory. */
		TestLimitMemory((size_t) 32 << 20);
		SskActivePath = size % (SskBestPath() + 1);
		error = TestCatch(forms[i], &reader);
		if (error && strstr(error->message, "memory") && error->code == SSK_OVER_LIMIT)
			Fail(error->message);
		TestMemoryRelease(mark);
	}
	return 0;
}
