/* Scores each record's candidates, best first, for as long as they look worth it. */
#ifndef SSK_LINK_SCAN_H
#define SSK_LINK_SCAN_H

#include "link/compare.h"
#include "match/goal.h"
#include "match/postings.h"

typedef enum SskLinkGoalKind
{
	SSK_LINK_GROUPS, /* enough likely pairs to connect each entity */
	SSK_LINK_PAIRS,	 /* every likely pair */
	SSK_LINK_RIVALS	 /* each record's best pairs, however unlikely */
} SskLinkGoalKind;

typedef struct SskLinkGoal
{
	SskLinkGoalKind kind;
	double threshold; /* a probability */
} SskLinkGoal;

#define SSK_CANDIDATE_BATCH 6

typedef struct SskLinkScan
{
	const SskRecordSet *set;
	SskLinkGoal goal;
	SskComparer *comparer;
	SskNeighbors *neighbors;

	/* The next candidates, whose records are on their way from memory. */
	int32_t batch[SSK_CANDIDATE_BATCH];
	int next;

	/* Of SskMatch: a scanned record, another, and their log-odds. In order of the first. */
	SskWriter pairs;
} SskLinkScan;

/* The records that a goal needs scanned. */
extern SskSideRange SskScannedSide(const SskRecordSet *set, SskLinkGoal goal);

extern SskLinkScan SskLinkScanBegin(const SskLinker *linker, const SskRecordSet *set,
									const SskPostings *postings, SskLinkGoal goal);

/* Replaces the pairs with those of these records. */
extern void SskLinkScanRun(SskLinkScan *scan, SskSideRange records);
extern void SskLinkScanEnd(SskLinkScan *scan);

#endif
