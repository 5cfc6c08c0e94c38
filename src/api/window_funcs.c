/* ssk_cluster and ssk_redundant. Each works out a whole partition at its first row. */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/float.h"
#include "utils/memutils.h"
#include "windowapi.h"

#include "join/join.h"
#include "base/sort.h"
#include "kernel/fit.h"
#include "match/union_find.h"

#define BODY_ARGUMENT 0
#define THRESHOLD_ARGUMENT 1
#define KERNEL_ARGUMENT 2
#define RECALL_ARGUMENT 3

static const char *const argument_names[] = {"body", "threshold", "kernel", "recall"};

/* ssk_redundant keeps up to this many pairs a row, in up to this share of its memory. */
#define PAIRS_PER_ROW 16
#define PAIR_SHARE 0.0625
#define LEAST_PAIRS 1024

/* With more pairs than that, it first settles this share of the rows. */
#define HEAD_SHARE 4

PG_FUNCTION_INFO_V1(ssk_cluster);
PG_FUNCTION_INFO_V1(ssk_redundant);

typedef struct Partition
{
	WindowObject window;
	const char *function;
	int32 rows;
	double threshold;
	double miss_share;
	SskKernel kernel;
	MemoryContext row_context;
} Partition;

/* Rows from `first` up to `end`. */
typedef struct Rows
{
	int32 first;
	int32 end;
} Rows;

/* An earlier row and a later one that are similar. */
typedef struct Link
{
	int32 earlier;
	int32 later;
} Link;

typedef struct Links
{
	bool *redundant;
	SskWriter pairs; /* of Link */
	size_t most_bytes;
} Links;

/* Fills in one answer for each row, which starts at zero. */
typedef void (*Solver)(Partition *partition, void *answers);

/* The value lasts until the next read. */
static NullableDatum
ReadArgument(const Partition *partition, int argument, int32 row)
{
	MemoryContext caller = MemoryContextSwitchTo(partition->row_context);
	NullableDatum result;

	CHECK_FOR_INTERRUPTS();
	MemoryContextReset(partition->row_context);
	result.value = WinGetFuncArgInPartition(partition->window, argument, row, WINDOW_SEEK_HEAD,
											false, &result.isnull, NULL);
	MemoryContextSwitchTo(caller);
	return result;
}

static Datum
ReadSetting(const Partition *partition, int argument, int32 row)
{
	NullableDatum result = ReadArgument(partition, argument, row);

	if (result.isnull)
		SskError(SSK_BAD_PARAMETER, NULL, "argument %s of %s must not be NULL",
				 argument_names[argument], partition->function);
	return result.value;
}

static void
RefuseVarying(const Partition *partition, const char *name)
{
	SskError(SSK_BAD_PARAMETER, "Use a constant, or add its columns to PARTITION BY.",
			 "argument %s of %s must be the same in all rows of a partition", name,
			 partition->function);
}

static double
ReadNumber(const Partition *partition, FmgrInfo *function, int argument)
{
	double first = DatumGetFloat8(ReadSetting(partition, argument, 0));

	if (!get_fn_expr_arg_stable(function, argument))
		for (int32 row = 1; row < partition->rows; row++)
			if (!float8_eq(DatumGetFloat8(ReadSetting(partition, argument, row)), first))
				RefuseVarying(partition, argument_names[argument]);
	return first;
}

static void
ReadSettings(Partition *partition, FmgrInfo *function, bool has_recall)
{
	Datum kernel = ReadSetting(partition, KERNEL_ARGUMENT, 0);
	SskIdentity last = {0};
	SskDigest digest = SskStoredIdentify(&last, kernel);

	partition->kernel = SskKernelFromDatum(kernel);
	partition->threshold = ReadNumber(partition, function, THRESHOLD_ARGUMENT);
	SskRequireThreshold(&partition->kernel, partition->threshold, partition->function);
	if (has_recall)
		partition->miss_share =
			SskMissShare(ReadNumber(partition, function, RECALL_ARGUMENT), partition->function);
	if (!get_fn_expr_arg_stable(function, KERNEL_ARGUMENT))
		for (int32 row = 1; row < partition->rows; row++)
		{
			SskDigest other =
				SskStoredIdentify(&last, ReadSetting(partition, KERNEL_ARGUMENT, row));

			if (memcmp(&other, &digest, sizeof(digest)) != 0)
				RefuseVarying(partition, "kernel");
		}
}

/* Once for the partition, since it may take several joins. */
static void
FitKernel(Partition *partition)
{
	SskFitter fitter = SskFitBegin(&partition->kernel);
	SskTextBuffer buffer = {0};

	for (int32 row = 0; row < partition->rows; row++)
	{
		NullableDatum body = ReadArgument(partition, BODY_ARGUMENT, row);

		if (!body.isnull)
			SskFitAdd(fitter, SskTextFromDatum(body.value, partition->kernel.clean, &buffer));
	}
	SskFitEnd(fitter, &partition->kernel);
}

/* Returns the partition's answers, working them out if this is its first row. */
static const void *
Answers(FunctionCallInfo fcinfo, const char *function, size_t answer_size, Solver solve)
{
	Partition partition = {.window = PG_WINDOW_OBJECT(), .function = function};
	void **answers = WinGetPartitionLocalMemory(partition.window, sizeof(void *));
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext call;
	MemoryContext work;

	if (*answers != NULL)
		return *answers;
	partition.rows = SskJoinRowNumber(WinGetPartitionRowCount(partition.window), function);

	/* The call's context goes with the partition. */
	call = SskCallContextCreate(GetMemoryChunkContext(answers));
	MemoryContextSwitchTo(call);
	*answers = SskAllocZero(answer_size * partition.rows);
	work = AllocSetContextCreate(call, "ssk window", ALLOCSET_DEFAULT_SIZES);
	partition.row_context = AllocSetContextCreate(work, "ssk row", ALLOCSET_SMALL_SIZES);
	MemoryContextSwitchTo(work);

	ReadSettings(&partition, fcinfo->flinfo, PG_NARGS() > RECALL_ARGUMENT);
	if (SskKernelNeedsFitting(&partition.kernel))
		FitKernel(&partition);
	solve(&partition, *answers);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(work);
	return *answers;
}

static SskJoin *
CreateJoin(const Partition *partition, SskJoinSpec spec)
{
	spec.function = partition->function;
	spec.kernel = &partition->kernel;
	spec.goal.threshold = partition->threshold;
	spec.miss_share = partition->miss_share;
	spec.takes_repeats = true;
	return SskJoinCreate(&spec);
}

/* `redundant`, unless NULL, marks rows to leave out. */
static void
AddRows(const Partition *partition, SskJoin *join, Rows rows, bool right, const bool *redundant)
{
	for (int32 row = rows.first; row < rows.end; row++)
	{
		NullableDatum body;

		if (redundant && redundant[row])
			continue;
		body = ReadArgument(partition, BODY_ARGUMENT, row);
		if (!body.isnull)
			SskJoinAdd(join, (SskJoinRow){.number = row, .right = right, .text = body.value});
	}
}

static void
Connect(void *parents, int32 a, int32 b)
{
	SskUnionFindMerge(parents, a, b);
}

static bool
ConnectMatches(void *parents, const SskMatch *matches, int count)
{
	for (int i = 0; i < count; i++)
		SskUnionFindMerge(parents, matches[i].left, matches[i].right);
	return true;
}

static void
FindClusters(Partition *partition, void *answers)
{
	int32 *clusters = answers;
	int32 count = 0;

	SskUnionFindInit(clusters, partition->rows);
	if (partition->rows > 1)
	{
		SskJoin *join =
			CreateJoin(partition, (SskJoinSpec){.goal = {.kind = SSK_GOAL_CLUSTERS, .self = true},
												.receive = ConnectMatches,
												.receive_copy = Connect,
												.argument = clusters});

		AddRows(partition, join, (Rows){0, partition->rows}, false, NULL);
		SskJoinRun(join);
	}

	/* A parent comes before its children, so it already holds their cluster's number. */
	for (int32 row = 0; row < partition->rows; row++)
		clusters[row] = clusters[row] == row ? ++count : clusters[clusters[row]];
}

Datum
ssk_cluster(PG_FUNCTION_ARGS)
{
	const int32 *clusters = Answers(fcinfo, "ssk_cluster", sizeof(int32), FindClusters);

	PG_RETURN_INT64(clusters[WinGetCurrentPosition(PG_WINDOW_OBJECT())]);
}

/* A copy is similar to the first, and to whatever row may make the first redundant. */
static void
MarkCopy(void *links, int32 first, int32 copy)
{
	((Links *) links)->redundant[copy] = true;
}

static bool
KeepLinks(void *argument, const SskMatch *matches, int count)
{
	Links *links = argument;

	for (int i = 0; i < count; i++)
		SskWriteBytes(&links->pairs, &(Link){matches[i].left, matches[i].right}, sizeof(Link));
	return links->pairs.size <= links->most_bytes;
}

static int
CompareLinks(const void *a, const void *b, void *argument)
{
	return ((const Link *) a)->earlier - ((const Link *) b)->earlier;
}

/* Settles the rows from all their pairs, or returns false if those are too many. */
static bool
SettleFromPairs(const Partition *partition, Rows rows, bool *redundant)
{
	double most = Min((double) PAIRS_PER_ROW * (rows.end - rows.first),
					  (double) SskMemoryAvailable() * PAIR_SHARE / sizeof(Link));
	Links links = {.redundant = redundant,
				   .most_bytes = sizeof(Link) * (size_t) Max(most, LEAST_PAIRS)};
	SskJoin *join =
		CreateJoin(partition, (SskJoinSpec){.goal = {.kind = SSK_GOAL_PAIRS, .self = true},
											.receive = KeepLinks,
											.receive_copy = MarkCopy,
											.argument = &links});
	Link *pairs;
	size_t count;

	AddRows(partition, join, rows, false, redundant);
	SskJoinRun(join);
	if (links.pairs.size > links.most_bytes)
		return false;
	pairs = (Link *) links.pairs.bytes;
	count = links.pairs.size / sizeof(Link);
	SskSort(pairs, count, sizeof(Link), CompareLinks, NULL);
	for (size_t i = 0; i < count; i++)
		redundant[pairs[i].later] |= !redundant[pairs[i].earlier];
	return true;
}

static bool
MarkLeft(void *redundant, const SskMatch *matches, int count)
{
	for (int i = 0; i < count; i++)
		((bool *) redundant)[matches[i].left] = true;
	return true;
}

/* Marks the later rows that are similar to a settled row that was kept. */
static void
MarkRepeats(const Partition *partition, Rows settled, Rows later, bool *redundant)
{
	SskJoin *join = CreateJoin(
		partition,
		(SskJoinSpec){.goal.kind = SSK_GOAL_ANY, .receive = MarkLeft, .argument = redundant});

	AddRows(partition, join, settled, true, redundant);
	AddRows(partition, join, later, false, redundant);
	SskJoinRun(join);
}

/*
 * Takes rows whose repeats of earlier rows are already marked. Many rows that
 * are all alike have a quadratic number of pairs; but once the first few are
 * settled, those mark the rest at one match each.
 */
static void
Settle(const Partition *partition, Rows rows, bool *redundant)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "ssk join", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);

	while (!SettleFromPairs(partition, rows, redundant))
	{
		Rows head = {rows.first, rows.first + (rows.end - rows.first) / HEAD_SHARE};

		MemoryContextReset(context);
		Settle(partition, head, redundant);
		rows.first = head.end;
		MarkRepeats(partition, head, rows, redundant);
		MemoryContextReset(context);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(context);
}

static void
FindRedundant(Partition *partition, void *answers)
{
	if (partition->rows > 1)
		Settle(partition, (Rows){0, partition->rows}, answers);
}

Datum
ssk_redundant(PG_FUNCTION_ARGS)
{
	const bool *redundant = Answers(fcinfo, "ssk_redundant", sizeof(bool), FindRedundant);

	PG_RETURN_BOOL(redundant[WinGetCurrentPosition(PG_WINDOW_OBJECT())]);
}
