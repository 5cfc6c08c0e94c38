/*
 * Damping turns a summed weight w above 1 into 1 + ln(w) / 2, so that a run of
 * one character cannot outweigh a sentence. Damped parts have lambda = 1/2 and
 * gap = 1, so their sums are counted in halves.
 *
 * A pair of spaces weighs nothing there, or all words of one character would match.
 */
#ifndef SSK_DAMPING_H
#define SSK_DAMPING_H

#include <math.h>

#include "features/keys.h"

#define SSK_TWO_SPACES (' ' | (SskKey) ' ' << SskKeyCharBits(2))

#define SSK_DAMPING_TABLE 8192

/* The damped weights of 0, 1, 2... halves, up to at least that many, below SSK_DAMPING_TABLE. */
extern const double *SskDampingTable(int32_t halves);
extern double SskDampMany(double halves);

/* Takes SskDampingTable(SSK_FEW_HALVES). */
#define SSK_FEW_HALVES 255

SSK_INLINE double
SskDamp(const double *table, int32_t halves)
{
	return halves <= SSK_FEW_HALVES ? table[halves] : SskDampMany(halves);
}

/* The option sublinear does the same less strongly, for any weight. */
SSK_INLINE double
SskSublinear(double weight)
{
	return weight > 1 ? 1 + log(weight) : weight;
}

#endif
