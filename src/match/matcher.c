#include "match/matcher.h"

#include <float.h>

#include "base/costs.h"
#include "base/pilot.h"
#include "kernel/vector.h"
#include "match/matcher_state.h"
#include "match/by_matrix.h"

/* Fewer entries than these do not repay narrowing and packing arrays. */
#define LEAST_SCANNED_ROWS 4
#define LEAST_SCANNED_COLUMNS 24
#define LEAST_SCANNED_PAIRS 1024

/* About how many left tiles share the making of a right tile's array. */
#define SHARING_TILES 3

static const double scan_bucket_costs[] = {[SSK_PATH_PORTABLE] = SSK_COST_SCAN_BUCKET_PORTABLE,
										   [SSK_PATH_AVX2] = SSK_COST_SCAN_BUCKET_AVX2,
										   [SSK_PATH_AVX512] = SSK_COST_SCAN_BUCKET};

/*
 * A choice of width serves this many pairs. Smaller tiles than this keep no
 * samples for the next.
 */
#define PAIRS_PER_CHOICE 1e6
#define LEAST_SAMPLED_ENTRIES (8 * SSK_STRIP)

/*
 * A text this long, and this many times the other's length, takes longer to
 * prepare than to compare.
 */
#define LEAST_KEPT_LENGTH 256
#define LEAST_KEPT_RATIO 3
#define KEPT_SHARE 0.25
#define KEPT_FEATURE_BYTES 64

/* Similarities to work out between two reports to the collector. */
#define REPORT_EVERY 256

SskMatcher *
SskMatcherCreate(const SskKernel *kernel, SskCollector *collector)
{
	SskMatcher *matcher = SSK_NEW_ZERO(SskMatcher, 1);

	matcher->collector = collector;
	matcher->prepared[0] = SskPreparedCreate(kernel);
	matcher->prepared[1] = SskPreparedCreate(kernel);
	return matcher;
}

void
SskOperandRelease(SskOperand *operand)
{
	for (int view = 0; view < SSK_VIEWS; view++)
		if (operand->sets[view])
			SskSignatureSetClose(operand->sets[view]);
	SskFree(operand->selves);
}

static void
Prepare(SskPrepared *prepared, SskOperand *operand, int32_t entry)
{
	size_t parts = prepared->part_count;

	if (operand->selves == NULL)
		operand->selves = SSK_NEW_ZERO(SskBigFloat, parts * operand->tile.count);
	SskPrepare(prepared, SskTileText(&operand->tile, entry));
	for (size_t part = 0; part < parts; part++)
		if (operand->selves[entry * parts + part].fraction > 0)
			SskPreparedSetSelf(prepared, (int) part, operand->selves[entry * parts + part]);
}

static void
KeepSelves(const SskPrepared *prepared, SskOperand *operand, int32_t entry)
{
	for (int part = 0; part < prepared->part_count; part++)
		if (prepared->parts[part].has_self)
			operand->selves[(size_t) entry * prepared->part_count + part] =
				prepared->parts[part].self;
}

static bool
ShouldKeep(SskMatcher *matcher, SskText text, int32_t other_length)
{
	double bytes;

	if (text.length < LEAST_KEPT_LENGTH || text.length < LEAST_KEPT_RATIO * other_length)
		return false;
	if (matcher->keeping_room < 0)
		matcher->keeping_room = KEPT_SHARE * (double) SskMemoryAvailable();
	bytes = KEPT_FEATURE_BYTES * SskVectorBound(&matcher->prepared[0]->kernel, text);
	if (bytes > matcher->keeping_room)
		return false;
	matcher->keeping_room -= bytes;
	return true;
}

static void
DropKept(SskMatcher *matcher, int side, const SskOperand *operand)
{
	for (int32_t entry = 0; matcher->kept[side] && entry < operand->tile.count; entry++)
		if (matcher->kept[side][entry])
			SskPreparedFree(matcher->kept[side][entry]);
	SskFree(matcher->kept[side]);
	matcher->kept[side] = NULL;
}

static SskPrepared *
PreparedEntry(SskMatcher *matcher, int side, int32_t entry, int32_t other_length)
{
	SskOperand *operand = side == 0 ? matcher->left : matcher->right;
	SskPrepared *prepared = matcher->prepared[side];

	if (matcher->prepared_entries[side] == entry)
		return prepared;
	if (matcher->kept[side] && matcher->kept[side][entry])
		return matcher->kept[side][entry];
	if (ShouldKeep(matcher, SskTileText(&operand->tile, entry), other_length))
	{
		if (matcher->kept[side] == NULL)
			matcher->kept[side] = SSK_NEW_ZERO(SskPrepared *, operand->tile.count);
		prepared = matcher->kept[side][entry] = SskPreparedCreate(&prepared->kernel);
	}
	else
		matcher->prepared_entries[side] = entry;
	Prepare(prepared, operand, entry);
	return prepared;
}

double
SskEntrySimilarity(SskMatcher *matcher, int32_t i, int32_t j)
{
	SskPrepared *left = PreparedEntry(matcher, 0, i, matcher->right->tile.entries[j].length);
	SskPrepared *right = PreparedEntry(matcher, 1, j, left->text.length);
	double similarity;

	SskCheckInterrupts();
	similarity = SskSimilarity(left, right);
	KeepSelves(left, matcher->left, i);
	KeepSelves(right, matcher->right, j);
	return similarity;
}

void
SskVerify(SskMatcher *matcher, int32_t i, int32_t j)
{
	SskOperand *left = matcher->left;
	const SskTile *right = &matcher->right->tile;

	if (SskPairSettled(matcher->collector, &left->tile, i, right, j))
		return;
	SskCollect(matcher->collector, &left->thresholds, i, right, j,
			   SskEntrySimilarity(matcher, i, j));
	if (++matcher->verified % REPORT_EVERY == 0)
		SskCollectorAdvance(matcher->collector, 0);
}

void
SskReadyArrays(SskMatcher *matcher, int width, SskSignatureArray *arrays[2])
{
	SskGrowth before = SskPilotStep(SSK_BY_TEXTS);

	arrays[0] = SskSignatureSetArray(matcher->left_set, width);
	arrays[1] = SskSignatureSetArray(matcher->right_set, width);
	SskPilotStep(before);
}

static void
MatchOneByOne(SskMatcher *matcher, SskRange rows, SskRange columns)
{
	double pairs = 0;

	for (int32_t i = rows.first; i < rows.end && !matcher->collector->stopped; i++)
	{
		int32_t first = matcher->left == matcher->right ? i + 1 : columns.first;

		for (int32_t j = first; j < columns.end && matcher->left->thresholds.needs[i] < INFINITY;
			 j++)
			if (SskMayMatch(matcher, i, j))
				SskVerify(matcher, i, j);
		pairs += columns.end - first;
		if (pairs >= LEAST_SCANNED_PAIRS || i == rows.end - 1)
		{
			SskCollectorAdvance(matcher->collector, pairs);
			pairs = 0;
		}
	}
}

/*
 * A strip's factors include each column's share of the greatest norm. Without
 * angle error that is exactly what the bound needs; with it, the limit must allow for
 * the least share.
 */
static float
ScanLimit(const SskMatcher *matcher, const SskSignatureArray *array, int32_t row, double need)
{
	const SskSignatureSet *right = matcher->right_set;
	SskMagnitude magnitude = matcher->left_set->magnitudes[row * array->stride];
	double least = SskLeastBound(SskViewNeed(matcher, need), magnitude, right->greatest);

	if (magnitude.angle_error + right->greatest.angle_error > 0)
		least *= right->least_norm / right->greatest.norm;
	return (float) SSK_MIN(least / array->steps[row], FLT_MAX);
}

/* The share of sampled pairs that arrays of that width would let through. */
static double
PassRate(SskMatcher *matcher, int index, double need)
{
	const SskSignatureArray *left = SskSignatureSetSample(matcher->left_set, index);
	SskSignatureArray *right = SskSignatureSetSample(matcher->right_set, index);
	int32_t hit_count;
	int passed = 0;

	SskSignatureArrayPack(matcher->right_set, right);
	for (int32_t row = 0; row < left->count; row++)
		matcher->rows[row] = (SskScanRow){row, ScanLimit(matcher, left, row, need)};
	hit_count =
		SSK_DISPATCH(SskScanStrip)(left, matcher->rows, left->count, right, 0, matcher->hits);
	for (int32_t i = 0; i < hit_count; i++)
		passed += __builtin_popcountll(matcher->hits[i].columns);
	return (double) passed / (left->count * right->count);
}

/* For one column. */
static double
ReadyingCost(const SskMatcher *matcher, int width)
{
	int whole = matcher->right_set->whole.width;

	return SSK_COST_PACK_BUCKET * width + (width < whole ? SSK_COST_NARROW_BUCKET * whole : 0);
}

/* For one pair. */
static double
ScanCost(const SskMatcher *matcher, int width, int32_t rows)
{
	return scan_bucket_costs[SskActivePath] * width +
		   ReadyingCost(matcher, width) / (SHARING_TILES * rows);
}

static int
CheapestWidth(SskMatcher *matcher, double need, int32_t rows)
{
	double check_cost = SSK_COST_CHECK + SSK_COST_CHECK_BUCKET * matcher->fine_width;
	double least_cost = ScanCost(matcher, matcher->fine_width, rows);
	int best = matcher->fine_width;

	for (int index = 0; SskArrayWidth(index) < matcher->fine_width &&
						ScanCost(matcher, SskArrayWidth(index), rows) < least_cost;
		 index++)
	{
		int width = SskArrayWidth(index);
		double cost;

		/* Signatures so much narrower than their texts call for are all alike. */
		if (width < matcher->fine_width / 32)
			continue;
		cost = ScanCost(matcher, width, rows) + check_cost * PassRate(matcher, index, need);
		if (cost < least_cost)
		{
			least_cost = cost;
			best = width;
		}
	}
	return best;
}

/* Right tiles come in order of length, so a left tile's last choice holds for a while. */
static int
ChooseCoarseWidth(SskMatcher *matcher, double need, int32_t rows)
{
	SskWidthChoice *choice = &matcher->left->choices[matcher->view];
	double floor = matcher->left->thresholds.floor;
	int ready;

	if (choice->fine_width != matcher->fine_width || choice->floor != floor ||
		choice->pairs >= PAIRS_PER_CHOICE)
	{
		*choice =
			(SskWidthChoice){CheapestWidth(matcher, need, rows), matcher->fine_width, floor, 0};
		if (matcher->left->tile.count < LEAST_SAMPLED_ENTRIES)
			SskSignatureSetDropSamples(matcher->left_set);
		if (matcher->right->tile.count < LEAST_SAMPLED_ENTRIES)
			SskSignatureSetDropSamples(matcher->right_set);
	}
	choice->pairs += (double) rows * matcher->right->tile.count;

	/* For a few rows, a wider array that is ready beats making another. */
	ready = SskSignatureSetPackedWidth(matcher->right_set, choice->coarse_width);
	if (ready <= matcher->fine_width &&
		(ready - choice->coarse_width) * scan_bucket_costs[SskActivePath] * rows <
			ReadyingCost(matcher, choice->coarse_width))
		return ready;
	return choice->coarse_width;
}

static void
ReadyScan(SskMatcher *matcher, double need, int32_t rows)
{
	SskGrowth before = SskPilotStep(SSK_BY_TEXTS);

	SskReadyArrays(matcher, ChooseCoarseWidth(matcher, need, rows), matcher->coarse);
	SskSignatureArrayPack(matcher->right_set, matcher->coarse[1]);
	SskPilotStep(before);
}

/* The bits of a strip that starts at that entry, for the entries in a range. */
static uint64_t
ColumnsIn(SskRange range, int32_t start)
{
	uint64_t all = ~UINT64_C(0);

	if (range.first >= start + SSK_STRIP)
		return 0;
	return (all << SSK_MAX(range.first - start, 0)) &
		   (all >> SSK_MAX(start + SSK_STRIP - range.end, 0));
}

static void
MatchByScan(SskMatcher *matcher, SskRange rows, SskRange columns)
{
	const double *needs = matcher->left->thresholds.needs;
	bool diagonal = matcher->left == matcher->right;
	const SskSignatureArray *left = matcher->coarse[0];
	const SskSignatureArray *right = matcher->coarse[1];
	int32_t count = 0;

	for (int32_t i = rows.first; i < rows.end; i++)
		if (needs[i] < INFINITY)
			matcher->rows[count++] = (SskScanRow){i, ScanLimit(matcher, left, i, needs[i])};

	for (int32_t strip = columns.first / SSK_STRIP, used = diagonal ? 0 : count;
		 strip * SSK_STRIP < columns.end && !matcher->collector->stopped; strip++)
	{
		int32_t start = strip * SSK_STRIP;
		int32_t hit_count;

		while (used < count && matcher->rows[used].entry < start + SSK_STRIP)
			used++;
		hit_count =
			SSK_DISPATCH(SskScanStrip)(left, matcher->rows, used, right, strip, matcher->hits);
		for (int32_t hit = 0; hit < hit_count; hit++)
		{
			int32_t i = matcher->hits[hit].entry;
			SskRange wanted = {diagonal ? i + 1 : columns.first, columns.end};

			for (uint64_t bits = matcher->hits[hit].columns & ColumnsIn(wanted, start); bits != 0;
				 bits &= bits - 1)
				if (SskMayMatch(matcher, i, start + __builtin_ctzll(bits)))
					SskVerify(matcher, i, start + __builtin_ctzll(bits));
		}
		SskCollectorAdvance(matcher->collector,
							(diagonal ? 0.5 : 1.0) * (rows.end - rows.first) *
								__builtin_popcountll(ColumnsIn(columns, start)));
	}
}

static void
MatchBlock(SskMatcher *matcher, SskRange rows, SskRange columns)
{
	const double *needs = matcher->left->thresholds.needs;
	int32_t column_count = columns.end - columns.first;
	int32_t open_rows = 0;
	double lowest = INFINITY;
	double sum = 0;
	bool by_matrix;

	for (int32_t i = rows.first; i < rows.end; i++)
		if (needs[i] < INFINITY)
		{
			open_rows++;
			sum += needs[i];
			lowest = SSK_MIN(lowest, needs[i]);
		}
	by_matrix = SskMatrixPays(matcher, rows, open_rows, columns);
	matcher->left->thresholds.matrix_lead += (by_matrix ? 1.0 : -1.0) * open_rows * column_count;
	if (by_matrix)
		rows.first = SskMatchByMatrix(matcher, rows, columns);
	if (rows.first == rows.end)
		return;
	if (matcher->fine_width > 0 && open_rows >= LEAST_SCANNED_ROWS &&
		column_count >= LEAST_SCANNED_COLUMNS && open_rows * column_count >= LEAST_SCANNED_PAIRS)
	{
		if (matcher->coarse[0] == NULL)
			ReadyScan(matcher, (lowest + sum / open_rows) / 2, open_rows);
		MatchByScan(matcher, rows, columns);
	}
	else
		MatchOneByOne(matcher, rows, columns);
}

static SskRange
BlockAt(const SskTile *tile, int32_t first)
{
	SskRange range = {first, first};

	if (first < tile->count && tile->entries[first].block == tile->entries[tile->count - 1].block)
		range.end = tile->count;
	while (range.end < tile->count && tile->entries[range.end].block == tile->entries[first].block)
		range.end++;
	return range;
}

static void
TurnTo(SskMatcher *matcher, SskOperand *left, SskOperand *right)
{
	bool by_main = left->sets[SSK_VIEW_MAIN] && right->sets[SSK_VIEW_MAIN] &&
				   !(left->longness > 0 && right->longness > 0);
	double longness = SSK_MAX(left->longness, right->longness);
	SskView view = by_main || longness == 0 ? SSK_VIEW_MAIN : SSK_VIEW_LONG;

	if (left->tile.count > matcher->capacity)
	{
		matcher->capacity = left->tile.count;
		SSK_RESIZE(matcher->rows, matcher->capacity);
		SSK_RESIZE(matcher->hits, matcher->capacity);
	}
	matcher->view = view;
	matcher->longness = longness;
	matcher->left = left;
	matcher->right = right;
	matcher->left_set = left->sets[view];
	matcher->right_set = right->sets[view];
	matcher->fine_width = 0;
	if (matcher->left_set && matcher->right_set)
		matcher->fine_width =
			SSK_MIN(matcher->left_set->whole.width, matcher->right_set->whole.width);
	matcher->coarse[0] = matcher->fine[0] = NULL;
	matcher->prepared_entries[0] = matcher->prepared_entries[1] = -1;
	matcher->keeping_room = -1;
}

void
SskMatchTiles(SskMatcher *matcher, SskOperand *left, SskOperand *right)
{
	SskRange rows = BlockAt(&left->tile, 0);
	SskRange columns = BlockAt(&right->tile, 0);
	bool settled = SskTilesSettled(matcher->collector, &left->tile, &right->tile);

	TurnTo(matcher, left, right);
	while (rows.first < rows.end && columns.first < columns.end && !matcher->collector->stopped)
	{
		int32_t left_block = left->tile.entries[rows.first].block;
		int32_t right_block = right->tile.entries[columns.first].block;

		if (left_block == right_block && settled)
			SskCollectorAdvance(matcher->collector,
								(double) (rows.end - rows.first) * (columns.end - columns.first));
		else if (left_block == right_block)
			MatchBlock(matcher, rows, columns);
		if (left_block <= right_block)
			rows = BlockAt(&left->tile, rows.end);
		if (right_block <= left_block)
			columns = BlockAt(&right->tile, columns.end);
	}
	DropKept(matcher, 0, left);
	DropKept(matcher, 1, right);
}
