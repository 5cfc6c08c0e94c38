#include "link/link_scan.h"

#include "base/sort.h"

/* A scan ends after this many candidates that are no match. Votes foretell whole rows less well. */
#define COLUMN_MISSES 4
#define ROW_MISSES 8

#define MOST_CONNECTIONS 6

/* Rivals are compared up to this many, and the best are kept if they are near the first. */
#define MOST_COMPARED_RIVALS 24
#define MOST_RIVALS 8
#define RIVAL_RANGE 10.0
#define LEAST_RIVAL (-20.0)

SskSideRange
SskScannedSide(const SskRecordSet *set, SskLinkGoal goal)
{
	return SskHasPairs(set) ? SskSideOf(set, goal.kind == SSK_LINK_PAIRS) : (SskSideRange){0, 0};
}

SskLinkScan
SskLinkScanBegin(const SskLinker *linker, const SskRecordSet *set, const SskPostings *postings,
				 SskLinkGoal goal)
{
	return (SskLinkScan){.set = set,
						 .goal = goal,
						 .comparer = SskComparerCreate(linker),
						 .neighbors = SskNeighborsCreate(postings)};
}

void
SskLinkScanEnd(SskLinkScan *scan)
{
	SskComparerFree(scan->comparer);
	SskNeighborsFree(scan->neighbors);
	SskFree(scan->pairs.bytes);
}

/* Returns false if no candidate is left. */
static bool
NextPair(SskLinkScan *scan, SskMatch *pair)
{
	if (scan->next == SSK_CANDIDATE_BATCH)
	{
		for (int i = 0; i < SSK_CANDIDATE_BATCH; i++)
			scan->batch[i] = SskNextNeighbor(scan->neighbors);
		for (int i = 0; i < SSK_CANDIDATE_BATCH && scan->batch[i] >= 0; i++)
			SskRecordPrefetch(scan->set, scan->batch[i]);
		scan->next = 0;
	}
	pair->right = scan->batch[scan->next++];
	if (pair->right < 0)
		return false;
	SskComparerLoad(scan->comparer, 1, scan->set, pair->right);
	pair->similarity = SskCompare(scan->comparer);
	return true;
}

static int
MostMisses(const SskLinkScan *scan)
{
	return scan->comparer->linker->weighs_rows ? ROW_MISSES : COLUMN_MISSES;
}

static void
ScanLikely(SskLinkScan *scan, int32_t record)
{
	int32_t wanted = scan->goal.kind == SSK_LINK_GROUPS ? MOST_CONNECTIONS : INT32_MAX;
	SskMatch pair = {.left = record};

	for (int misses = 0; misses < MostMisses(scan) && wanted > 0 && NextPair(scan, &pair);)
	{
		if (SskProbabilityOf(pair.similarity) < scan->goal.threshold)
		{
			misses++;
			continue;
		}
		SskWriteBytes(&scan->pairs, &pair, sizeof(pair));
		misses = scan->goal.kind == SSK_LINK_PAIRS ? misses / 2 : misses;
		wanted--;
	}
}

static void
ScanRivals(SskLinkScan *scan, int32_t record)
{
	SskMatch best[MOST_RIVALS + 1];
	SskMatch pair = {.left = record};
	int count = 0;

	for (int seen = 0, misses = 0;
		 seen < MOST_COMPARED_RIVALS && misses < MostMisses(scan) && NextPair(scan, &pair); seen++)
	{
		int place = count;

		for (; place > 0 && best[place - 1].similarity < pair.similarity; place--)
			best[place] = best[place - 1];
		best[place] = pair;
		count = SSK_MIN(count + 1, MOST_RIVALS);
		misses += pair.similarity < best[0].similarity - RIVAL_RANGE / 3;
	}
	while (count > 0 &&
		   best[count - 1].similarity < fmax(best[0].similarity - RIVAL_RANGE, LEAST_RIVAL) &&
		   best[count - 1].similarity < 0)
		count--;
	SskWriteBytes(&scan->pairs, best, sizeof(SskMatch) * count);
}

/* Within one side, a pair is found by its later record. */
void
SskLinkScanRun(SskLinkScan *scan, SskSideRange records)
{
	scan->pairs.size = 0;
	for (int32_t record = records.first; record < records.first + records.count; record++)
	{
		SskRecordPrefetch(scan->set, record);
		SskNeighborsFind(scan->neighbors, record, scan->set->has_two_sides ? INT32_MAX : record);
		scan->next = SSK_CANDIDATE_BATCH;
		SskComparerLoad(scan->comparer, 0, scan->set, record);
		if (scan->goal.kind == SSK_LINK_RIVALS)
			ScanRivals(scan, record);
		else
			ScanLikely(scan, record);
	}
}
