/*
 * What the planner needs in order to use the index. Given
 *
 *		WHERE ssk_similar(title, 'kernels', 0.8)
 *
 * it asks for a condition that the index knows (support.c), for the share of
 * rows that will pass (selectivity.c), and for the cost of the index's scan and
 * of one comparison (cost.c). No answer here can change a query's result.
 *
 * comparison.h knows other ways to write that condition, and bulk_join.h joins on it.
 */
#ifndef SSK_PLANNER_H
#define SSK_PLANNER_H

#include "postgres.h"

#include "nodes/pathnodes.h"
#include "nodes/supportnodes.h"

#include "index/index.h"

/* NIL if the index cannot serve the call. */
extern List *SskIndexCondition(SupportRequestIndexCondition *request, bool is_phrase);

/* The share of rows that pass a call of ssk_similar or ssk_phrase_similar. */
extern Selectivity SskSimilarSelectivity(const SupportRequestSelectivity *request, bool is_phrase);

extern void SskIndexCostEstimate(PlannerInfo *root, IndexPath *path, double loops,
								 Cost *startup_cost, Cost *total_cost, Selectivity *selectivity,
								 double *correlation, double *pages);

/* Whether the index may serve this kernel expression (NULL for auto), as far as a plan can tell. */
extern bool SskIndexMayServe(PlannerInfo *root, IndexOptInfo *index, Node *kernel, bool is_phrase);

/* Of one call of ssk_similar or <~>, by the size of its texts. The root may be NULL. */
extern Cost SskComparisonCost(PlannerInfo *root, const List *arguments, bool is_phrase);

#endif
