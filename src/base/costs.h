/*
 * Every cost that a choice between two ways rests on. A wrong one costs time,
 * and never changes which rows are found.
 *
 * SSK_COST_ values are nanoseconds on one core with AVX-512. `make bench ONLY=costs`
 * times each group as its comment says, and prints that beside what these give.
 */
#ifndef SSK_COSTS_H
#define SSK_COSTS_H

/*
 * One pair of texts: each algorithm of kernel/pair/ and the listing of features,
 * run alone on English-like texts of 30 to 1,000 characters. The first of each
 * name is for a call, and the others for its units of work.
 *
 * They serve for every vector path, and must not change: they choose the
 * algorithm, and so a similarity's last bits.
 */
#define SSK_COST_SIMILARITY 20
#define SSK_COST_POPCOUNT 20
#define SSK_COST_POPCOUNT_ROW 0.3
#define SSK_COST_POPCOUNT_PATTERNS 0.028
#define SSK_COST_GAP_PROGRAM 100
#define SSK_COST_GAP_UPDATE 0.5
#define SSK_COST_WAVEFRONT 60
#define SSK_COST_WAVEFRONT_STEP 0.28
#define SSK_COST_CUBE 400
#define SSK_COST_CUBE_CHAR 12
#define SSK_COST_CUBE_UPDATE 0.02
#define SSK_COST_CUBE_CELL 0.2
#define SSK_COST_RANKS 150
#define SSK_COST_RANKS_CHAR 4
#define SSK_COST_RANKS_CELL 0.5
#define SSK_COST_DISTINCT 200
#define SSK_COST_DISTINCT_CELL 0.4
#define SSK_COST_DISTINCT_ALL_CELL 1.2
#define SSK_COST_WORDS 50
#define SSK_COST_WORDS_CHAR 4
#define SSK_COST_FEATURES 100
#define SSK_COST_SHORT_OCCURRENCE 2.2
#define SSK_COST_OCCURRENCE_CHAR 1.0
#define SSK_COST_COUNTED_CHAR 7

/*
 * Matrices: 200 and 1,000 rows against 1,000 columns, which tells the cost of a
 * vector's entry from that of a cell. An entry costs more once the vocabulary outgrows
 * the caches, as for 5-grams, and half as much in one tile's smaller vocabulary.
 */
#define SSK_COST_MATRIX 2e4
#define SSK_COST_CACHED_ENTRY 15
#define SSK_COST_UNCACHED_ENTRY 80
#define SSK_COST_TILE_ENTRY (SSK_COST_UNCACHED_ENTRY / 2.0)
#define SSK_COST_CELL 6
#define SSK_COST_CELL_ENTRY 0.06

/* Signatures: each step on one tile of 1,000 texts of 60 characters, under span. */
#define SSK_COST_SIGN_CHAR 30
#define SSK_COST_BUCKET_MAP_ENTRY 60
#define SSK_COST_NARROW_BUCKET 0.1
#define SSK_COST_PACK_BUCKET 0.08
#define SSK_COST_SCAN_BUCKET 0.002 /* for one pair */
#define SSK_COST_SCAN_BUCKET_AVX2 0.008
#define SSK_COST_SCAN_BUCKET_PORTABLE 0.04
#define SSK_COST_CHECK                                                                             \
	15 /* of one pair's whole signatures, with a cache miss that is not timed                      \
		*/
#define SSK_COST_CHECK_BUCKET 0.015

/* Joins under a banding: for a text, each of its characters, and each sweep of it; for a pair. Not
 * timed. */
#define SSK_COST_SKETCH 150
#define SSK_COST_SKETCH_CHAR 5
#define SSK_COST_SWEEP 90
#define SSK_COST_COLLISION 8
#define SSK_COST_CANDIDATE 400
#define SSK_COST_CANDIDATE_IN_FILE 2000

/* A whole exact join, for each pair and each character of a text. Not timed. */
static inline double
SskScanCharCost(double threshold)
{
	return 0.016 * (1.05 - threshold);
}

/* Training on such texts with liblinear, for each character. */
#define SSK_COST_TRAINING_CHAR 200
#define SSK_COST_FUNCTION_ENTRY 3 /* of its vectors, for one of many functions; not timed */

/*
 * The rest are policies, and are not timed. A parallel worker is started only for
 * this much work, at the default parallel_setup_cost: several times its start.
 */
#define SSK_COST_WORKER 4e7

/*
 * For the planner, in units of cpu_operator_cost. sql/index_plans.sql and
 * test/sql/index_costs.sql hold the plans that they must lead to.
 */
#define SSK_OPERATORS_COMPARISON 25 /* of two short texts */
#define SSK_OPERATORS_PHRASE 75		/* of a phrase with one */
#define SSK_OPERATORS_LONG_BYTE 1.0 /* for each stored byte of a long one */
#define SSK_OPERATORS_SETUP 200		/* for each scan */
#define SSK_OPERATORS_SEARCH 0.5	/* for each row of the index */
#define SSK_OPERATORS_RANKING 1.5	/* the same in an ordered scan */
#define SSK_OPERATORS_REORDER                                                                      \
	150					   /* for each row that it returns, fetched twice and in no order          \
							*/
#define SSK_BULK_SETUP 100 /* a bulk join's, in comparisons: once, for each row, and each pair */
#define SSK_BULK_ROW 3
#define SSK_BULK_PAIR 0.0005
#define SSK_INDEX_PAGE_SHARE 0.5 /* of seq_page_cost: a table's page takes longer to go through */

/* Records: finding and scoring one record's candidates, for each column or for a whole row. */
#define SSK_COST_SCANNED_VALUE 900
#define SSK_COST_SCANNED_ROW 3e4

#endif
