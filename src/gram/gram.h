/*
 * Matrices of kernel values, within 1e-9 of SskSimilarity. The kernel must be
 * bilinear and, with idf, fitted. Working memory stays within what
 * SskMemoryAvailable() leaves, so allocate the result first.
 *
 * Pair by pair, 2,000 texts take two million runs of an algorithm. As vectors,
 * each is prepared once, and the matrix is a sparse product: for "car" and "cat"
 * under ngram(n=2), the vectors {ca, ar} and {ca, at} meet only in ca, so only
 * that feature's list of columns is walked (panel.h).
 */
#ifndef SSK_GRAM_H
#define SSK_GRAM_H

#include "kernel/kernel.h"

/* The value for row i and column j goes to cells[i * row_stride + j * column_stride]. */
typedef struct SskMatrix
{
	double *cells;
	size_t row_stride;
	size_t column_stride;
	double weight; /* unless 0, the value is instead added to the cell so many times */
} SskMatrix;

SSK_INLINE SskMatrix
SskMatrixOf(double *cells, size_t columns)
{
	return (SskMatrix){.cells = cells, .row_stride = columns, .column_stride = 1};
}

/* Fills the whole symmetric matrix of the texts against themselves. */
extern void SskGramSquare(const SskKernel *kernel, const SskText *texts, int32_t count,
						  SskMatrix matrix);

/* Columns prepared once, for any number of calls of SskGramRows. The texts must outlast it. */
typedef struct SskGram SskGram;

extern SskGram *SskGramCreate(const SskKernel *kernel, const SskText *columns, int32_t count,
							  double expected_rows);
extern void SskGramRows(SskGram *gram, const SskText *rows, int32_t count, SskMatrix matrix);
extern void SskGramFree(SskGram *gram);

/* The share of the free memory that callers give to a batch of rows, if the matrix does not fit. */
#define SSK_GRAM_BATCH_SHARE 0.2

/* Whether vectors pay for `vectors` texts like these and that many cells. */
extern bool SskGramUsesVectors(const SskKernel *kernel, const SskText *texts, int32_t count,
							   double vectors, double cells);

#endif
