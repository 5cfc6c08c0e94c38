/*
 * The dynamic program of Lodhi et al. (JMLR 2, 2002), with lambda^2 factored out
 * of each level. For levels l from 1 to n - 1, and with prefix[0] = 1:
 *
 *     run[l](i, j)    = lambda run[l](i, j - 1) + [s_i = t_j] prefix[l - 1](i - 1, j - 1)
 *     prefix[l](i, j) = lambda prefix[l](i - 1, j) + run[l](i, j)
 *     K               = the sum of [s_i = t_j] prefix[n - 1](i - 1, j - 1)
 *
 * Each lane takes a stripe of t and runs one row behind the lane before it, from
 * which it takes over when its row begins. A row's sum is handed on likewise, so
 * the order of all operations is the same for any number of lanes.
 */
#include "base/simd.h"
#include "kernel/pair/algorithms.h"

#include <string.h>

#define STEPS_PER_CHECK (1 << 18)

/* `levels` is constant where this is inlined, so that the carried vectors stay in registers. */
SSK_INLINE double
Sweep(SskText s, const SskDoubles *t, SskDoubles *prefixes, int32_t stripe, double decay,
	  int levels)
{
	const SskDoubles lambda = SskBroadcast(decay);
	SskDoubles runs[SSK_MAX_N] SSK_ALIGNED;
	SskDoubles diagonals[SSK_MAX_N] SSK_ALIGNED;
	SskDoubles row_chars = {0};
	SskDoubles row_sums = {0};
	unsigned mode = SskFlushDenormals();
	int64_t unchecked = 0;
	double total = 0;

	for (int l = 0; l < levels; l++)
		runs[l] = diagonals[l] = (SskDoubles){0};
	for (int32_t i = 0; i < s.length + SSK_DOUBLE_LANES - 1; i++)
	{
		SskDoubles *prefix = prefixes;

		row_chars = SskShiftIn(row_chars, i < s.length ? (int32_t) s.chars[i] : 0);
		row_sums = SskShiftIn(row_sums, 0);
		for (int l = 0; l < levels; l++)
		{
			runs[l] = SskShiftIn(runs[l], 0);
			diagonals[l] = SskShiftIn(diagonals[l], 0);
		}
		for (int32_t j = 0; j < stripe; j++, prefix += levels)
		{
			SskDoubles column_chars = t[j];
			SskDoubles below = SskBroadcast(1);

			for (int l = 0; l < levels; l++)
			{
				runs[l] = SskAddDoublesIfEqual(runs[l] * lambda, below, column_chars, row_chars);
				below = diagonals[l];
				diagonals[l] = prefix[l];
				prefix[l] = diagonals[l] * lambda + runs[l];
			}
			row_sums = SskAddDoublesIfEqual(row_sums, below, column_chars, row_chars);
		}
		total += row_sums[SSK_DOUBLE_LANES - 1];
		unchecked += (int64_t) stripe * levels;
		if (__builtin_expect(unchecked > STEPS_PER_CHECK, 0))
		{
			SskRestoreDenormals(mode);
			SskCheckInterrupts();
			mode = SskFlushDenormals();
			unchecked = 0;
		}
	}
	SskRestoreDenormals(mode);
	return total;
}

#define SWEEP_IF(count)                                                                            \
	if (levels == (count))                                                                         \
	return Sweep(s, t, prefixes, stripe, lambda, count)

/* As many as the widest path has registers for. */
static double
SweepLevels(SskText s, const SskDoubles *t, SskDoubles *prefixes, int32_t stripe, double lambda,
			int levels)
{
	SWEEP_IF(1);
	SWEEP_IF(2);
	SWEEP_IF(3);
	SWEEP_IF(4);
	SWEEP_IF(5);
	SWEEP_IF(6);
	SWEEP_IF(7);
	SWEEP_IF(8);
	SWEEP_IF(9);
	SWEEP_IF(10);
	SWEEP_IF(11);
	SWEEP_IF(12);
	SWEEP_IF(13);
	return Sweep(s, t, prefixes, stripe, lambda, levels);
}

double
SSK_VARIANT(SskWavefront)(const SskPart *part, SskText a, SskText b)
{
	int32_t stripe = (a.length + SSK_DOUBLE_LANES - 1) / SSK_DOUBLE_LANES;
	void *memory = SskAllocZero((size_t) stripe * part->n * sizeof(SskDoubles) + SSK_CACHE_LINE);
	double *striped = SskAlignUp(memory);
	double value;

	for (int32_t lane = 0, at = 0; lane < SSK_DOUBLE_LANES; lane++)
		for (int32_t j = 0; j < stripe; j++, at++)
			striped[(size_t) j * SSK_DOUBLE_LANES + lane] =
				at < a.length ? (int32_t) a.chars[at] : -1;
	value = SweepLevels(b, (SskDoubles *) striped, (SskDoubles *) striped + stripe, stripe,
						part->lambda, part->n - 1);
	SskFree(memory);
	return value;
}
