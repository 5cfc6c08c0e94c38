/*
 * Runs a join in a server, for ssk_pairs, ssk_join, ssk_cluster and ssk_redundant.
 *
 * 1. Rows are sorted by block, length and text, which brings equal texts
 *    together, and cut into tiles (join_input.c).
 * 2. A sample of them decides which bucket each feature goes to (join.c).
 * 3. A team signs each tile; then each member holds a group of left tiles and
 *    passes the right tiles by them (join_work.c).
 *    Or, if pairs may be missed and a sample says that it is quicker
 *    (join_recall.c), it sketches each tile and sweeps the sketches (join_sweeps.c).
 *
 * The rows {0 "Kernel", 1 "tree", 2 "kernel"}, for example, become one tile with
 * the entries "tree" {1} and "kernel" {0, 2}. The pair (0, 2) needs no comparison,
 * and match/ rules out the two entries by their signatures.
 *
 * Tiles and signatures are in a spool, so a join's memory is bounded whatever
 * its size. All of it is in the context that is current at SskJoinCreate, which
 * must be current for the other calls too; the caller deletes it afterwards.
 */
#ifndef SSK_JOIN_H
#define SSK_JOIN_H

#include "pg/call.h"
#include "match/goal.h"

typedef struct SskJoin SskJoin;

typedef struct SskJoinSpec
{
	const char *function; /* for messages */
	const SskKernel *kernel;
	SskGoal goal;
	double miss_share;	/* of the pairs: 1 minus the recall */
	bool takes_repeats; /* with a miss_share, of matches; which then need not be held back */
	bool is_quiet;		/* gives no advice on recall */
	Oid block_type;		/* InvalidOid without blocks */
	Oid block_collation;

	/* Takes matches, in no order. Returns false to stop the join soon. */
	bool (*receive)(void *argument, const SskMatch *matches, int count);

	/* If set, a row with an earlier row's text and block is passed to this, and not joined. */
	void (*receive_copy)(void *argument, int32 first, int32 copy);
	void *argument;
} SskJoinSpec;

typedef struct SskJoinRow
{
	int32 number; /* from 0, in the rows' order */
	bool right;	  /* never in a self-join */
	Datum text;	  /* not NULL; if it is blank, the row is left out */
	NullableDatum block;
} SskJoinRow;

extern SskJoin *SskJoinCreate(const SskJoinSpec *spec);
extern void SskJoinAdd(SskJoin *join, SskJoinRow row);
extern void SskJoinRun(SskJoin *join);

/* For a pilot, instead of running: the seconds of the whole under a banding, or else infinity. */
extern double SskJoinForecastRecall(SskJoin *join);

/* Refuses a count of rows that cannot be numbered. */
extern int32 SskJoinRowNumber(int64 count, const char *function);

#endif
