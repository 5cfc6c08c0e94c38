/*
 * Results have the same bits on every vector path. Each test's name has their digest,
 * which scripts/arm64 compares between machines.
 */
#include <inttypes.h>

#include "base/random.h"
#include "kernel/fit.h"
#include "link/blocking.h"
#include "link/groups.h"
#include "link/link_fit.h"
#include "link/link_scan.h"
#include "link/profile.h"
#include "match/minhash.h"
#include "oracle.h"

#define ROWS 600
#define COLUMNS 4

static uint64_t digest;

static void
Absorb(const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		digest = SskRandomAt(digest ^ ((const uint8_t *) bytes)[i]);
}

static void
Similarities(int kind)
{
	static const int32_t lengths[] = {3, 9, 30, 70, 200, 700, 1500};

	for (int round = 0; round < 12 * SSK_LENGTH_OF(lengths); round++)
	{
		int32_t length = lengths[round % SSK_LENGTH_OF(lengths)];
		SskKernel kernel = CaseKernel((SskKind) kind);
		SskText *texts = CaseTexts(&kernel, 2, length);
		SskPrepared *sides[2];

		if (SskSimilarityCost(&kernel, length, length) > 5e5)
			continue;
		kernel = SskKernelFit(&kernel, texts, 2);
		for (int side = 0; side < 2; side++)
		{
			sides[side] = SskPreparedCreate(&kernel);
			SskPrepare(sides[side], texts[side]);
		}
		Absorb(&(double){SskSimilarity(sides[0], sides[1])}, sizeof(double));
	}
}

static void
Sketches(int shingle)
{
	for (int32_t length = 1; length < 900; length += 7)
	{
		SskSketch sketch;

		SskSketchText(&(SskBanding){.shingle = shingle}, RandomText(length, 'a', 20), 0, &sketch);
		Absorb(&sketch, sizeof(sketch));
	}
}

/* Each three rows are one entity. Nothing stays in memory that can go to a file. */
static void
Entities(int columns)
{
	static const SskColumnType types[COLUMNS] = {0};
	SskStorage storage = {0, SskSpoolCreate(0, 1)};
	SskRecordSet set = {.columns = columns, .types = types, .pages.storage = &storage};
	SskPages pairs = {.storage = &storage};
	SskWriter record = {0};
	SskText values[COLUMNS];
	SskLinker *linker;
	SskPostings postings;
	SskLinkScan scan;
	SskEntities entities;
	int right = 0;

	for (int32_t row = 0; row < ROWS; row++)
	{
		SskRecordBegin(&record, columns);
		for (int32_t column = 0; column < columns; column++)
		{
			if (row % 3 == 0)
				values[column] = RandomText(80 / columns, 'a', 26);
			SskRecordSetText(&record, column,
							 CasePadded(RandomEdit(values[column], RandomBetween(0, 1))));
		}
		SskRecordSetAdd(&set, &record, false);
	}
	SskRecordSetFinish(&set);
	linker = SskProfile(&set, &storage);
	postings = SskBlockRecords(linker, &set, &storage);
	(linker->weighs_rows ? SskFitRows : SskFitColumns)(linker, &set, &postings);
	scan = SskLinkScanBegin(linker, &set, &postings, (SskLinkGoal){SSK_LINK_GROUPS, 0.5});
	SskLinkScanRun(&scan, SskSideOf(&set, false));
	SskPagesPut(&pairs, scan.pairs.bytes, scan.pairs.size);
	entities = SskGroupRecords(linker, &set, &pairs, &(int32_t){0}, 0.5);
	for (int32_t row = 0; row < ROWS; row++)
		right += entities.first_rows[row] == row - row % 3;
	TapExpect(right == ROWS, "%d of the rows are in their entities", right);
	Absorb(entities.probabilities, sizeof(double) * ROWS);
	SskSpoolClose(storage.spool);
}

static void
Check(const char *name, void (*work)(int), int argument)
{
	uint64_t portable = 0;

	FOR_EACH_PATH()
	{
		uint64_t mark = TestMemoryMark();

		digest = 0;
		RandomSeed(1);
		work(argument);
		portable = SskActivePath == SSK_PATH_PORTABLE ? digest : portable;
		TapExpect(digest == portable, "%s differs on %s", name, TestPathName());
		TestMemoryRelease(mark);
	}
	TapVerdict("%s: %016" PRIx64, name, portable);
}

int
main(void)
{
	for (int kind = 0; kind < SSK_KINDS; kind++)
		Check(SskKindName((SskKind) kind), Similarities, kind);
	Check("sketches", Sketches, 3);
	Check("entities by columns", Entities, COLUMNS);
	Check("entities by whole rows", Entities, 1);
	return TapDone();
}
