/* The ways in which a query can say that two texts are similar. */
#ifndef SSK_COMPARISON_H
#define SSK_COMPARISON_H

#include "postgres.h"

#include "nodes/pathnodes.h"

typedef enum SskRelation
{
	SSK_AT_LEAST, /* ssk_similar(a, b, bound), or ssk_similarity(a, b) >= bound */
	SSK_OVER,
	SSK_WITHIN, /* a <~> b <= bound */
	SSK_NEARER
} SskRelation;

typedef struct SskComparisonClause
{
	Node *texts[2];
	Node *kernel;
	SskRelation relation;
	Node *bound;
	Oid similar; /* the function ssk_similar */
} SskComparisonClause;

extern bool SskRecognizeComparison(Node *clause, SskComparisonClause *comparison);

/* The least similarity that passes, to the last bit. Unless it lies in (0, 1], it is 0. */
extern double SskLeastPassing(SskRelation relation, double bound);

/* Whether a join or the index can take this value of the type ssk_kernel. */
extern bool SskKernelCanFilter(Datum kernel);

/* Makes the planner see each comparison with a constant as a call of ssk_similar. */
extern void SskInstallComparisonHook(void);

#endif
