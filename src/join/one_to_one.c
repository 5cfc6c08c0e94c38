/*
 * At a low threshold, most pairs are of rows that have a better one. So the rows
 * are joined in rounds of falling thresholds, each without those already taken.
 * Equal texts are joined once, and their rows wait in line.
 */
#include "join/one_to_one.h"

#include "catalog/pg_type.h"
#include "utils/memutils.h"

#include "base/heap.h"
#include "join/ids.h"
#include "join/match_sort.h"
#include "kernel/fit.h"

/* Of ssk.max_memory. */
#define ROW_SHARE 0.0625
#define SORT_SHARE 0.125

#define NONE (-1)

static const double thresholds[] = {0.75, 0.5, 0.35, 0.2, 0.1, 0};

/* A pair of lines, known by their first rows, and the rows that were at their heads. */
typedef struct Waiting
{
	SskMatch lines;
	int32 heads[2];
} Waiting;

struct SskOneToOne
{
	SskJoinSpec spec;
	SskKernel kernel;
	SskFitter fitter;
	SskTextBuffer buffer;
	SskIds *texts;
	SskIds *blocks;
	int32 rows;
	int32 lefts;
	bool *is_taken;

	/* For one round. */
	SskMatchSort *sort;
	int32 *heads; /* by line; until it is sorted, its last row */
	int32 *next;  /* in the row's line */
	SskWriter waiting;
};

SskOneToOne *
SskOneToOneCreate(const SskJoinSpec *spec)
{
	SskOneToOne *join = SSK_NEW_ZERO(SskOneToOne, 1);
	size_t budget = (size_t) (ROW_SHARE * (double) SskMaxMemory());

	join->spec = *spec;
	join->kernel = *spec->kernel;
	join->fitter = SskFitBegin(&join->kernel);
	join->texts = SskIdsCreate(TEXTOID, budget);
	if (OidIsValid(spec->block_type))
		join->blocks = SskIdsCreate(spec->block_type, budget);
	return join;
}

void
SskOneToOneAdd(SskOneToOne *join, SskJoinRow row)
{
	if (SskKernelNeedsFitting(&join->kernel))
		SskFitAdd(join->fitter, SskTextFromDatum(row.text, join->kernel.clean, &join->buffer));
	SskIdsAppend(join->texts, (NullableDatum){.value = row.text});
	if (join->blocks != NULL)
		SskIdsAppend(join->blocks, row.block);
	join->rows++;
	join->lefts += !row.right;
}

static bool
ReceiveMatches(void *join, const SskMatch *matches, int count)
{
	return SskMatchSortAdd(((SskOneToOne *) join)->sort, matches, count);
}

static void
ReceiveCopy(void *argument, int32 first, int32 copy)
{
	SskOneToOne *join = argument;

	join->next[join->heads[first]] = copy;
	join->heads[first] = copy;
}

static int
CompareWaiting(const void *a, const void *b, void *argument)
{
	const Waiting *first = a;
	const Waiting *second = b;

	if (first->lines.similarity != second->lines.similarity)
		return first->lines.similarity < second->lines.similarity ? 1 : -1;
	return first->heads[0] != second->heads[0] ? first->heads[0] - second->heads[0]
											   : first->heads[1] - second->heads[1];
}

/* Takes the rows if they are still at the heads. If both lines go on, the pair waits for its turn.
 */
static void
Serve(SskOneToOne *join, Waiting pair)
{
	int32 *heads[2] = {&join->heads[pair.lines.left], &join->heads[pair.lines.right]};
	size_t count = join->waiting.size / sizeof(Waiting);

	SskCheckInterrupts();
	if (*heads[0] == pair.heads[0] && *heads[1] == pair.heads[1])
	{
		join->spec.receive(join->spec.argument,
						   &(SskMatch){*heads[0], *heads[1], pair.lines.similarity}, 1);
		for (int side = 0; side < 2; side++)
		{
			join->is_taken[*heads[side]] = true;
			*heads[side] = join->next[*heads[side]];
		}
	}
	if (*heads[0] == NONE || *heads[1] == NONE)
		return;
	SskWriterExtend(&join->waiting, sizeof(Waiting));
	SskHeapPush(join->waiting.bytes, count, sizeof(Waiting),
				&(Waiting){pair.lines, {*heads[0], *heads[1]}}, CompareWaiting, NULL);
}

static void
ServeWaitingBefore(SskOneToOne *join, const Waiting *pair)
{
	while (join->waiting.size > 0 && CompareWaiting(join->waiting.bytes, pair, NULL) < 0)
	{
		Waiting *heap = (Waiting *) join->waiting.bytes;
		Waiting first = heap[0];
		size_t count = (join->waiting.size -= sizeof(Waiting)) / sizeof(Waiting);

		SskHeapReplaceTop(heap, count, sizeof(Waiting), &heap[count], CompareWaiting, NULL);
		Serve(join, first);
	}
}

/* Returns false if a side has no row left. */
static bool
JoinFreeRows(SskOneToOne *join, double threshold)
{
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext round = SskCallContextCreate(caller);
	SskJoinSpec spec = join->spec;
	int32 free_rows[2] = {0};
	SskJoin *inner;

	spec.kernel = &join->kernel;
	spec.goal.threshold = threshold;
	spec.receive = ReceiveMatches;
	spec.receive_copy = spec.goal.kind == SSK_GOAL_PAIRS ? ReceiveCopy : NULL;
	spec.argument = join;
	MemoryContextSwitchTo(round);
	inner = SskJoinCreate(&spec);
	for (int32 number = 0; number < join->rows; number++)
	{
		SskJoinRow row = {.number = number, .right = number >= join->lefts};

		if (join->is_taken[number])
			continue;
		MemoryContextSwitchTo(caller);
		row.text = SskIdsRead(join->texts, 0, number).value;
		if (join->blocks != NULL)
			row.block = SskIdsRead(join->blocks, 0, number);
		MemoryContextSwitchTo(round);
		SskJoinAdd(inner, row);
		free_rows[row.right]++;
	}
	SskJoinRun(inner);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(round);
	return free_rows[0] > 0 && free_rows[1] > 0;
}

static bool
RunRound(SskOneToOne *join, double threshold)
{
	bool has_rows;
	SskMatch lines;

	join->sort = SskMatchSortBegin(SSK_BEST_OF_ALL, SORT_SHARE * (double) SskMaxMemory());
	for (int32 row = 0; row < join->rows; row++)
	{
		join->heads[row] = row;
		join->next[row] = NONE;
	}
	has_rows = JoinFreeRows(join, threshold);
	for (int32 row = 0; row < join->rows; row++)
		join->heads[row] = row;
	while (SskMatchSortNext(join->sort, &lines))
	{
		Waiting pair = {lines, {lines.left, lines.right}};

		ServeWaitingBefore(join, &pair);
		Serve(join, pair);
	}
	ServeWaitingBefore(join, &(Waiting){.lines.similarity = -1});
	SskMatchSortEnd(join->sort);
	return has_rows;
}

/* A top, a recall and a kernel without bounds each hold for one join of all rows. */
void
SskOneToOneRun(SskOneToOne *join)
{
	double least = join->spec.goal.threshold;
	bool has_rounds = join->spec.goal.kind == SSK_GOAL_PAIRS && join->spec.miss_share == 0 &&
					  join->kernel.normalized;

	SskFitEnd(join->fitter, &join->kernel);
	SskIdsFinish(join->texts);
	if (join->blocks != NULL)
		SskIdsFinish(join->blocks);
	join->is_taken = SSK_NEW_ZERO(bool, join->rows);
	join->heads = SSK_NEW(int32, join->rows);
	join->next = SSK_NEW(int32, join->rows);
	for (const double *threshold = thresholds;; threshold++)
	{
		bool is_last = !has_rounds || *threshold < 1.25 * least;

		if (!RunRound(join, is_last ? least : *threshold) || is_last)
			break;
	}
	SskIdsClose(join->texts);
	if (join->blocks != NULL)
		SskIdsClose(join->blocks);
}
