/* A kernel's text and binary forms, whole and damaged. `make fuzz` goes on for longer. */
#include "kernel/fit.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): the same checks, without libFuzzer. */
#include "fuzz_kernel.c"

#define KERNELS 300
#define MUTATIONS 40

static SskWriter
Mutate(SskWriter original)
{
	static const char *const pieces[] = {
		"(",		  ")",			",",		 "=",
		"..",		  "-",			"0",		 "32",
		"e-9",		  "nan",		"all",		 "true",
		"2147483647", "4294967296", "\x7F\xF0",	 "\xFF\xFF\xFF\xFF\x07",
		"",			  " ",			"\xC3\xA9",	 "\x80",
		", gap=",	  ", theta=",	", weights="};
	SskWriter changed = {0};
	int32_t at = RandomBetween(0, (int32_t) original.size);
	int32_t dropped = RandomBetween(0, RandomBetween(0, 9) ? 2 : (int32_t) original.size);
	int32_t resume = SSK_MIN(at + dropped, (int32_t) original.size);
	const char *piece = RANDOM_CHOICE(pieces);
	uint8_t byte = (uint8_t) RandomBetween(0, RandomBetween(0, 1) ? 255 : 8);

	SskWriteBytes(&changed, original.bytes, at);
	if (RandomBetween(0, 1))
		SskWriteBytes(&changed, piece, strlen(piece));
	else
		SskWriteBytes(&changed, &byte, 1);
	SskWriteBytes(&changed, original.bytes + resume, original.size - resume);
	return changed;
}

/* The checks abort on a failure. No spare room lets the sanitizer see a read past the end. */
static void
Fuzz(SskWriter form)
{
	for (int i = 0; i < MUTATIONS; i++)
	{
		SskWriter changed = Mutate(form);

		if (changed.size > 0 && i % 4 == 0)
			changed = Mutate(changed);
		LLVMFuzzerTestOneInput(SskRealloc(changed.bytes, changed.size), changed.size);
	}
}

int
main(void)
{
	RandomSeed(7);
	for (int round = 0; round < KERNELS; round++)
	{
		uint64_t mark = TestMemoryMark();
		SskKernel unfitted = CaseKernel(round % SSK_KINDS);
		SskKernel kernel = SskKernelFit(&unfitted, CaseTexts(&unfitted, 3, 10), 3);
		const char *name = SskKernelFormat(&kernel, NULL);
		SskWriter binary = Bytes(&kernel);
		SskWriter text = {0};

		TapExpect(!TestCatch(UseKernel, &kernel), "%s does not survive its forms", name);
		for (size_t size = 0; size < binary.size; size += 1 + size / 20)
		{
			SskReader reader = SskReaderOpen(binary.bytes, size, "ssk_kernel");
			const TestError *error = TestCatch(ReadBinary, &reader);

			TapExpect(error && error->code == SSK_MALFORMED, "%s, cut at %zu bytes", name, size);
		}
		SskWriteBytes(&text, name, strlen(name));
		Fuzz(text);
		Fuzz(binary);
		TestLimitMemory(TEST_DEFAULT_MEMORY);
		TestMemoryRelease(mark);
	}
	TapVerdict("whole forms are read back, cut ones are malformed, and damaged ones do no harm");
	return TapDone();
}
