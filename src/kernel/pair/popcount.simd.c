/*
 * Counts pairs of short, nearly contiguous occurrences, 64 at a time.
 *
 * Bit j of masks[i] says that character i of one text equals character j of a
 * block of the other. For given steps between the characters of each occurrence,
 *
 *     masks[i] & masks[i + step] >> step' & ...
 *
 * has a bit for each pair of starts that spell the same, and a population count
 * adds them up. Lanes hold consecutive i. Counts are kept by the total gap, and
 * lambda comes in only at the end.
 */
#include "features/alphabet.h"
#include "kernel/pair/algorithms.h"
#include "kernel/pair/bit_count.h"

#define BLOCK 64
#define ROWS 512
#define SUMMED_ROWS (SSK_SAVES_CARRIES ? 88 : ROWS)
#define MAX_SPAN (SSK_POPCOUNT_MAX_N - 1 + SSK_POPCOUNT_MAX_GAP)
#define TOTAL_GAPS (2 * SSK_POPCOUNT_MAX_GAP + 1)
#define AT(pointer) (*(const SskUint64s *) (pointer))

/* The ways for an occurrence to skip exactly that many characters. */
SSK_INLINE int
Patterns(int n, int gap, int skipped)
{
	if (skipped < 0 || skipped > gap)
		return 0;
	return n == 3 ? skipped + 1 : 1;
}

/* One occurrence skips g characters, and the other h. Each pattern puts the middle one elsewhere.
 */
SSK_INLINE void
CountTotal(const uint64_t *row, SskUint64s first, SskBitCount *count, int n, int gap, int total)
{
	SskUint64s matches[SSK_MOST_COUNTED] = {{0}};
	int index = 0;

	SSK_UNROLLED for (int g = 0; g <= gap; g++)
	{
		int h = total - g;
		int across = Patterns(n, gap, h);
		int patterns = Patterns(n, gap, g) * across;

		SSK_UNROLLED for (int pattern = 0; pattern < patterns; pattern++)
		{
			SskUint64s bits = first & AT(row + n - 1 + g) >> (n - 1 + h);

			if (n == 3)
				bits &= AT(row + 1 + pattern / across) >> (1 + pattern % across);
			matches[index++] = bits;
		}
	}
	SskBitCountAdd(count, matches, index);
}

/* The shape is constant wherever this is inlined, so that the loops over gaps unroll. */
SSK_INLINE void
CountRows(const uint64_t *masks, int32_t rows, uint64_t starts, SskBitCount *counts, int n, int gap,
		  int most_total)
{
	for (const uint64_t *row = masks; row < masks + rows;)
	{
		for (const uint64_t *end = SSK_MIN(masks + rows, row + SUMMED_ROWS); row < end;
			 row += SSK_DOUBLE_LANES)
		{
			SskUint64s first = AT(row) & starts;

			SSK_UNROLLED for (int total = 0; total <= most_total; total++)
			{
				CountTotal(row, first, &counts[total], n, gap, total);
			}
		}
		SSK_UNROLLED for (int total = 0; total <= most_total; total++)
		{
			SskBitCountEmpty(&counts[total]);
		}
	}
}

SSK_INLINE void
FindMasks(uint64_t *masks, const SskChar *rows, int32_t row_count, const SskChar *block,
		  int32_t block_length)
{
	for (int32_t j = 0; j < block_length; j++)
		SskCharTable[block[j]] |= UINT64_C(1) << j;
	for (int32_t i = 0; i < row_count; i++)
		masks[i] = SskCharTable[rows[i]];
	for (int32_t j = 0; j < block_length; j++)
		SskCharTable[block[j]] = 0;
	for (int32_t i = 0; i < SSK_DOUBLE_LANES + MAX_SPAN; i++)
		masks[row_count + i] = 0;
}

/* Blocks overlap by an occurrence's span, which the last one does not need. */
SSK_INLINE int64_t
BlockCount(int32_t length, int span)
{
	return length <= BLOCK ? 1 : (length - span - 1) / (BLOCK - span) + 1;
}

SSK_INLINE double
Count(SskText a, SskText b, double lambda, int n, int gap, bool shared)
{
	const int span = n - 1 + gap;
	const int most_total = shared ? gap : 2 * gap;
	bool blocks_of_b = BlockCount(b.length, span) * (a.length + 16) <=
					   BlockCount(a.length, span) * (b.length + 16);
	SskText rows = blocks_of_b ? a : b;
	SskText bits = blocks_of_b ? b : a;
	uint64_t masks[ROWS + 2 * MAX_SPAN + SSK_DOUBLE_LANES] SSK_ALIGNED;
	SskBitCount counts[TOTAL_GAPS] = {0};
	int32_t unchecked = 0;
	double value = 0;

	for (int32_t j = 0;; j += BLOCK - span)
	{
		bool last = bits.length - j <= BLOCK;

		for (int32_t i = 0; i + n <= rows.length; i += ROWS)
		{
			FindMasks(masks, rows.chars + i, SSK_MIN(rows.length - i, ROWS + span), bits.chars + j,
					  SSK_MIN(bits.length - j, BLOCK));
			CountRows(masks, SSK_MIN(rows.length - i - n + 1, ROWS),
					  last ? UINT64_MAX : UINT64_MAX >> span, counts, n, gap, most_total);
			if (++unchecked % 256 == 0)
				SskCheckInterrupts();
		}
		if (last)
			break;
	}
	SSK_UNROLLED for (int total = most_total; total >= 0; total--) value =
		value * lambda + (double) (int64_t) SskSumUint64s(counts[total].total);
	return value;
}

SSK_INLINE double
CountOfLength(const SskPart *part, SskText a, SskText b, int n)
{
	switch (part->gap)
	{
		case 0:
			return Count(a, b, part->lambda, n, 0, false);
		case 1:
			return part->shared_gap ? Count(a, b, part->lambda, n, 1, true)
									: Count(a, b, part->lambda, n, 1, false);
		case 2:
			return part->shared_gap ? Count(a, b, part->lambda, n, 2, true)
									: Count(a, b, part->lambda, n, 2, false);
		default:
			return part->shared_gap ? Count(a, b, part->lambda, n, 3, true)
									: Count(a, b, part->lambda, n, 3, false);
	}
}

double
SSK_VARIANT(SskPopcountMatches)(const SskPart *part, SskText a, SskText b)
{
	if (part->n == 1)
		return Count(a, b, part->lambda, 1, 0, false);
	return part->n == 2 ? CountOfLength(part, a, b, 2) : CountOfLength(part, a, b, 3);
}
