/*
 * Builds an index in batches. Each is sorted by size before it is written, so
 * that the loops of a scan run the same number of times from row to row and the
 * processor predicts them. Pages are logged at the end, all at once.
 */
#include "index/index.h"

#include "access/detoast.h"
#include "access/tableam.h"
#include "access/xloginsert.h"
#include "commands/progress.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "utils/memutils.h"

#include "base/sort.h"
#include "index/rows.h"
#include "kernel/fit.h"
#include "pg/call.h"

#define SAMPLE_ROWS 3000
#define SAMPLE_FEATURES 2000000
#define SAMPLE_BLOCKS 2000
#define LONGEST_SAMPLED 4096

#define BATCH_ITEMS 32768
#define BATCH_BYTES (8 * 1024 * 1024)

typedef struct Builder
{
	Relation index;
	SskRowReader *reader;
	int64 rows;

	SskItem *batch;
	int count;
	Size bytes;
	SskArena arena;

	PGAlignedBlock page; /* the one being filled */
} Builder;

/* Rows to learn a bucket map from. */
typedef struct Sampler
{
	SskRowReader *reader;
	SskBucketSample sample;
	int64 width_sum;
} Sampler;

static bool
IsFull(const SskBucketSample *sample)
{
	return sample->rows >= SAMPLE_ROWS || sample->count >= SAMPLE_FEATURES;
}

static void
SampleRow(Relation index, ItemPointer tid, Datum *values, bool *is_null, bool is_alive, void *state)
{
	Sampler *sampler = state;
	MemoryContext caller;

	if (is_null[0] || IsFull(&sampler->sample) || toast_raw_datum_size(values[0]) > LONGEST_SAMPLED)
		return;
	caller = MemoryContextSwitchTo(sampler->reader->context);
	SskRowLoad(sampler->reader, values[0]);
	sampler->width_sum += SskSummarySample(sampler->reader->summary, &sampler->sample);
	MemoryContextSwitchTo(caller);
}

/* Returns NULL if a quarter of the table does not give enough rows. */
static uint16 *
LearnBucketMap(Relation heap, Relation index, IndexInfo *info, SskRowReader *reader)
{
	Sampler sampler = {.reader = reader};
	BlockNumber blocks = RelationGetNumberOfBlocks(heap);

	/* Multiples of the golden ratio are evenly spread, wherever they stop. */
	for (uint32 i = 0; i < Min(blocks / 4, SAMPLE_BLOCKS) && !IsFull(&sampler.sample); i++)
	{
		BlockNumber block = (uint64) (uint32) (i * 0x9E3779B9U) * blocks >> 32;

		table_index_build_range_scan(heap, index, info, false, false, false, block, 1, SampleRow,
									 &sampler, NULL);
	}
	if (sampler.sample.rows < SAMPLE_ROWS / 3 && !IsFull(&sampler.sample))
		return NULL;
	return SskBucketMapLearn(&sampler.sample, (int) (2 * sampler.width_sum / sampler.sample.rows));
}

typedef struct Fitting
{
	SskFitter fitter;
	SskTextBuffer buffer;
	MemoryContext context;
} Fitting;

static void
FitRow(Relation index, ItemPointer tid, Datum *values, bool *is_null, bool is_alive, void *state)
{
	Fitting *fitting = state;
	MemoryContext caller = MemoryContextSwitchTo(fitting->context);

	if (is_alive && !is_null[0])
		SskFitAdd(
			fitting->fitter,
			SskTextFromDatum(values[0], fitting->fitter.prepared->kernel.clean, &fitting->buffer));
	MemoryContextSwitchTo(caller);
}

/*
 * The option's kernel, with any weights in the current memory context. Without a
 * table, there are no rows.
 */
static SskKernel
FitKernel(Relation heap, Relation index, IndexInfo *info)
{
	SskKernel kernel = SskIndexKernelOption(index);
	Fitting fitting = {.fitter = SskFitBegin(&kernel), .context = CurrentMemoryContext};

	if (heap != NULL && SskKernelNeedsFitting(&kernel))
		table_index_build_scan(heap, index, info, true, false, FitRow, &fitting, NULL);
	SskFitEnd(fitting.fitter, &kernel);
	return kernel;
}

static int
CompareSizes(const void *a, const void *b, void *unused)
{
	return (int) SskItemSize(*(const SskItem *) a) - (int) SskItemSize(*(const SskItem *) b);
}

static void
WriteBatch(Builder *builder)
{
	SskSort(builder->batch, builder->count, sizeof(SskItem), CompareSizes, NULL);
	for (int i = 0; i < builder->count; i++)
	{
		if (SskItemSize(builder->batch[i]) > SskPageFreeSpace(builder->page.data))
		{
			CHECK_FOR_INTERRUPTS();
			SskIndexAppendPage(builder->index, MAIN_FORKNUM, &builder->page);
			PageInit(builder->page.data, BLCKSZ, 0);
		}
		SskPageAdd(builder->page.data, builder->batch[i]);
	}
	builder->count = 0;
	builder->bytes = 0;
	SskArenaReset(&builder->arena);
}

static void
AddRow(Relation index, ItemPointer tid, Datum *values, bool *is_null, bool is_alive, void *state)
{
	Builder *builder = state;
	int pieces = SskRowSummarize(builder->reader, tid, values[0], is_null[0]);
	MemoryContext caller = MemoryContextSwitchTo(builder->reader->context);

	for (int piece = 0; piece < pieces; piece++)
	{
		SskItem item = SskSummaryPiece(builder->reader->summary, piece);
		uint8 *copy = SskArenaAlloc(&builder->arena, SskItemSize(item));
		uint8 *byte_text = copy + SskEntrySize(item.entry);

		memcpy(copy, item.entry, SskEntrySize(item.entry));
		memcpy(byte_text, item.byte_text, item.entry->byte_text_size);
		builder->batch[builder->count++] =
			(SskItem){.entry = (SskEntry *) copy, .byte_text = byte_text};
		builder->bytes += SskItemSize(item);
		if (builder->count == BATCH_ITEMS || builder->bytes >= BATCH_BYTES)
			WriteBatch(builder);
	}
	MemoryContextSwitchTo(caller);
	pgstat_progress_update_param(PROGRESS_CREATEIDX_TUPLES_DONE, ++builder->rows);
}

IndexBuildResult *
SskIndexBuild(Relation heap, Relation index, IndexInfo *info)
{
	IndexBuildResult *result = palloc(sizeof(IndexBuildResult));
	MemoryContext caller = SskBeginCall();
	MemoryContext call = CurrentMemoryContext;
	SskKernel kernel = FitKernel(heap, index, info);
	Builder builder = {.index = index, .reader = SskRowReaderCreate(index, &kernel, call)};

	if (RelationGetNumberOfBlocks(index) != 0)
		elog(ERROR, "index \"%s\" already contains data", RelationGetRelationName(index));
	pgstat_progress_update_param(PROGRESS_CREATEIDX_SUBPHASE, SSK_PHASE_SUMMARIZE);
	pgstat_progress_update_param(PROGRESS_CREATEIDX_TUPLES_TOTAL,
								 (int64) Max(heap->rd_rel->reltuples, 0));

	MemoryContextSwitchTo(builder.reader->context);
	SskIndexWriteMeta(index, MAIN_FORKNUM, &kernel,
					  LearnBucketMap(heap, index, info, builder.reader));
	builder.batch = SSK_NEW(SskItem, BATCH_ITEMS);
	result->heap_tuples =
		table_index_build_scan(heap, index, info, true, true, AddRow, &builder, NULL);
	result->index_tuples = (double) builder.rows;

	WriteBatch(&builder);
	if (builder.rows > 0)
		SskIndexAppendPage(index, MAIN_FORKNUM, &builder.page);
	if (RelationNeedsWAL(index))
		log_newpage_range(index, MAIN_FORKNUM, 0, RelationGetNumberOfBlocks(index), true);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(call);
	return result;
}

void
SskIndexBuildEmpty(Relation index)
{
	SskKernel kernel = FitKernel(NULL, index, NULL);

	SskIndexWriteMeta(index, INIT_FORKNUM, &kernel, NULL);
	log_newpage_range(index, INIT_FORKNUM, 0, RelationGetNumberOfBlocksInFork(index, INIT_FORKNUM),
					  true);
}
