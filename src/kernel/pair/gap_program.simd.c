/*
 * Counts pairs of occurrences by their total gap, for any n and gap, in time
 * proportional to the product of the lengths.
 *
 * It is Lodhi's program with a counter for each gap in place of the decay. Under
 * span a state is the pair (g, h) of gaps in s and t; under lp it is g + h.
 *
 *     run[l][g, h](i, j)    = run[l][g, h - 1](i, j - 1) + [s_i = t_j] prefix[l - 1][g, h](i - 1, j
 * - 1) prefix[l][g, h](i, j) = prefix[l][g - 1, h](i - 1, j) + run[l][g, h](i, j)
 *
 * Rows are i. A lane holds a number that none of these steps changes, so lanes
 * never meet: under span j - l - h, which is where the occurrence in t starts,
 * and under lp i + j - 2l - (g + h), the sum of both starts.
 *
 * Counts are small on real text, so a block of lanes is tried in saturating
 * bytes, then in 16 bits, then in doubles. Blocks are alike on every path.
 */
#include "base/simd.h"
#include "features/alphabet.h"
#include "kernel/pair/algorithms.h"

#define BLOCK_BYTES 64
#define BLOCK_VECTORS (BLOCK_BYTES / SSK_VECTOR_BYTES)
#define STEPS_PER_CHECK (1 << 18)
#define ROWS_PER_SATURATION_CHECK 32
#define UNROLLED _Pragma("GCC unroll 7")

typedef struct Program
{
	SskAlphabet alphabet;
	int32_t s_length;
	int32_t t_length;
	int32_t n;
	bool shared;
	int32_t chains;		  /* values of g; 1 under lp */
	int32_t chain_length; /* values of h, or of g + h */
	int32_t next_lane;
	int32_t end_lane;
	double *counts; /* by total gap */
} Program;

SSK_INLINE SskDoubles
AddDoubles(SskDoubles a, SskDoubles b)
{
	return a + b;
}

SSK_INLINE SskDoubles
KeepDoubles(SskDoubles lanes)
{
	return lanes;
}

#define COUNT_BLOCKS CountInBytes
#define LANE uint8_t
#define LANES SskUint8s
#define LARGEST UINT8_MAX
#define ADD SskAddUint8s
#define WIDEN SskWidenUint8s
#define SUMS SskUint64s
#include "kernel/pair/gap_program_lanes.h"

#define COUNT_BLOCKS CountInShorts
#define LANE uint16_t
#define LANES SskUint16s
#define LARGEST UINT16_MAX
#define ADD SskAddUint16s
#define WIDEN SskWidenUint16s
#define SUMS SskUint64s
#include "kernel/pair/gap_program_lanes.h"

#define COUNT_BLOCKS CountInDoubles
#define LANE double
#define LANES SskDoubles
#define LARGEST __builtin_inf()
#define ADD AddDoubles
#define WIDEN KeepDoubles
#define SUMS SskDoubles
#include "kernel/pair/gap_program_lanes.h"

double
SSK_VARIANT(SskGapProgram)(const SskPart *part, SskText a, SskText b)
{
	int32_t a_gap = SSK_MIN(part->gap, a.length - part->n);
	int32_t b_gap = SSK_MIN(part->gap, b.length - part->n);
	Program program = {.alphabet = SskAlphabetShared(a, b),
					   .s_length = a.length,
					   .t_length = b.length,
					   .n = part->n,
					   .shared = part->shared_gap};
	int32_t totals;
	double value = 0;

	program.chains = program.shared ? 1 : a_gap + 1;
	program.chain_length = (program.shared ? SSK_MIN(part->gap, a_gap + b_gap) : b_gap) + 1;
	program.end_lane = b.length - part->n + 1 + (program.shared ? a.length - part->n : 0);
	totals = program.chains + program.chain_length - 1;
	program.counts = SSK_NEW_ZERO(double, totals);

	if (program.chain_length <= SSK_GAP_PROGRAM_BYTE_GAP + 1 && program.alphabet.size < UINT8_MAX)
		CountInBytes(&program);
	if (program.next_lane < program.end_lane && program.alphabet.size < UINT16_MAX)
		CountInShorts(&program);
	if (program.next_lane < program.end_lane)
		CountInDoubles(&program);

	while (totals > 0)
		value = value * part->lambda + program.counts[--totals];
	SskFree(program.counts);
	SskAlphabetFree(&program.alphabet);
	return value;
}
