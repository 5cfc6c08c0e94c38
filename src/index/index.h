/*
 * The access method. It is no tree, but a list with an entry of about 150 bytes
 * for each row (page.h), which every scan reads whole. For
 *
 *		ORDER BY title <~> 'kernels' LIMIT 10
 *
 * candidates.c gives each entry an upper bound on its similarity, recheck.c
 * fetches the few dozen rows whose bounds are highest, and nearest.c returns
 * them in their exact order.
 */
#ifndef SSK_INDEX_H
#define SSK_INDEX_H

#include "postgres.h"

#include "access/amapi.h"
#include "nodes/execnodes.h"

#include "index/page.h"

/* Strategy numbers, as in the operator class. */
#define SSK_WITHIN_STRATEGY 1		  /* text <~ ssk_neighborhood */
#define SSK_TEXT_DISTANCE_STRATEGY 2  /* text <~> text */
#define SSK_PROBE_DISTANCE_STRATEGY 3 /* text <~> ssk_probe */

/* The next three are the same for phrases: <~~ and <~>>. */
#define SSK_PHRASE_OFFSET 3
#define SSK_STRATEGIES 6

static inline bool
SskIsPhraseStrategy(int strategy)
{
	return strategy > SSK_PHRASE_OFFSET;
}

static inline int
SskWholeTextStrategy(int strategy)
{
	return strategy - (SskIsPhraseStrategy(strategy) ? SSK_PHRASE_OFFSET : 0);
}

#define SSK_PHASE_SUMMARIZE 2

/* reloptions.c. The first is called once, at load. The option matters only to a build. */
extern void SskDefineIndexOptions(void);
extern SskKernel SskIndexKernelOption(Relation index);
extern bytea *SskIndexOptions(Datum options, bool validate);

/* build.c */
extern IndexBuildResult *SskIndexBuild(Relation heap, Relation index, IndexInfo *info);
extern void SskIndexBuildEmpty(Relation index);

/* insert.c */
extern bool SskIndexInsert(Relation index, Datum *values, bool *is_null, ItemPointer tid,
						   Relation heap, IndexUniqueCheck unique, bool unchanged, IndexInfo *info);

/* vacuum.c */
extern IndexBulkDeleteResult *SskIndexBulkDelete(IndexVacuumInfo *info,
												 IndexBulkDeleteResult *stats,
												 IndexBulkDeleteCallback is_dead, void *argument);
extern IndexBulkDeleteResult *SskIndexVacuumCleanup(IndexVacuumInfo *info,
													IndexBulkDeleteResult *stats);

/* scan.c */
extern IndexScanDesc SskIndexBeginScan(Relation index, int key_count, int order_count);
extern void SskIndexRescan(IndexScanDesc scan, ScanKey keys, int key_count, ScanKey orders,
						   int order_count);
extern bool SskIndexGetTuple(IndexScanDesc scan, ScanDirection direction);
extern int64 SskIndexGetBitmap(IndexScanDesc scan, TIDBitmap *bitmap);
extern void SskIndexEndScan(IndexScanDesc scan);

#endif
