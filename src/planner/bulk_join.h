/*
 * A plain join on similar texts, run by the join engine. The plan is
 *
 *		Nested Loop, with all of the join's conditions
 *		  ->  Custom Scan (ssk bulk join)	the outer rows, in their order
 *		  ->  Custom Scan (ssk matches)		the inner rows that match the outer one at hand
 *
 * Before its first row, the former reads both inputs and joins them. So the nested
 * loop still decides what a left, semi or anti join returns, and rechecks a
 * locked row; the two scans only leave out rows that cannot pass.
 *
 * bulk_path.c offers and plans that, and bulk_scan.c runs it.
 */
#ifndef SSK_BULK_JOIN_H
#define SSK_BULK_JOIN_H

#include "postgres.h"

#include "nodes/extensible.h"

/* A scan's custom_exprs. The bound and the kernel are those of planner/comparison.h. */
enum
{
	SSK_BULK_TEXT,
	SSK_BULK_BOUND,
	SSK_BULK_KERNEL,
	SSK_BULK_FIRST_BLOCK /* and the others: its sides of the equality conditions */
};

/* Its custom_private: three integers, and two lists of Oids by block. */
enum
{
	SSK_BULK_PARAMETER, /* through which the inner scan finds the outer */
	SSK_BULK_RELATION,
	SSK_BULK_WANTS_ONE,
	SSK_BULK_HASHES,
	SSK_BULK_COLLATIONS
};

/* Outer and inner. */
extern const CustomScanMethods SskBulkScans[2];

/* The setting. */
extern bool SskEnableBulkJoin;

extern void SskInstallBulkJoin(void);

#endif
