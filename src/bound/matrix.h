/*
 * Bounds from a matrix of the values of each of a kernel's views: a cell, raised by
 * all that rounding can have taken from it. They cost far more than signatures, but far
 * less than SskSimilarity for every pair, and rule out nearly all that fails.
 */
#ifndef SSK_MATRIX_H
#define SSK_MATRIX_H

#include "kernel/kernel.h"

/* Roughly the nanoseconds for that many rows and columns like these; INFINITY if impossible. */
extern double SskMatrixBoundsCost(const SskKernel *kernel, SskText row, int32_t rows,
								  SskText column, int32_t columns);

/*
 * Returns new bounds, row after row, for as many rows as fit in memory; *rows
 * becomes that number. Returns NULL if they cannot be had cheaply after all.
 */
extern double *SskMatrixBounds(const SskKernel *kernel, const SskText *row_texts, int32_t *rows,
							   const SskText *column_texts, int32_t columns);

#endif
