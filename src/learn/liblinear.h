/* liblinear, as liblinear.c and passes.c drive it. */
#ifndef SSK_LIBLINEAR_H
#define SSK_LIBLINEAR_H

#include <linear.h>

#include "learn/library.h"

/*
 * The intercept is the weight of a constant feature, which comes first, and the
 * inputs follow. liblinear counts indexes from 1, and their weights from 0. Its
 * dual solvers need no order of indexes.
 */
#define SSK_CONSTANT_INDEX 1
#define SSK_FIRST_INDEX 2
#define SSK_END_INDEX (-1)

/* The most nodes that liblinear gets at once; a job's block_nodes; and what the solver takes. */
extern double SskMostNodes(const SskOptions *options, double inputs);
extern double SskBlockNodes(const SskJob *job);
extern double SskSolverBytes(double nodes, double rows, double inputs);

/* The rest is for use in isolation. */

/* Writes a text's nodes, times `scale`, without the closing one. Returns their end. */
extern struct feature_node *SskWriteNodes(const SskJob *job, SskStoreCursor *cursor, int32_t text,
										  double scale, struct feature_node *nodes);

/* Returns the weights, which the caller must free. */
extern double *SskLiblinearFit(const SskJob *job, struct problem problem,
							   struct parameter parameters);

/* The same for one of the job's functions, given room for a block of nodes and one row more. */
extern double *SskSolveInPasses(const SskJob *job, int32_t function, SskStoreCursor *cursor,
								struct feature_node *nodes);

#endif
