/*
 * The body of gap_program.simd.c, included there once for each type of lane.
 * COUNT_BLOCKS counts blocks from program->next_lane on, and stops short at the
 * first whose counts do not fit.
 */
#ifdef COUNT_BLOCKS

#define PASTE(a, b) a##b
#define NAME_WITH(base, suffix) PASTE(base, suffix)
#define NAME(suffix) NAME_WITH(COUNT_BLOCKS, suffix)
#define LANE_COUNT ((int32_t) (SSK_VECTOR_BYTES / sizeof(LANE)))
#define AND(a, b) ((LANES) ((SskUint64s) (a) & (SskUint64s) (b)))

typedef struct
{
	LANES *prefixes; /* [state][level] */
	LANES *matches;	 /* of the row's character, for each distance along t from the lane */
	SUMS *sums;		 /* [total gap], for the vector in hand */
	const LANE *t;	 /* codes, with LARGEST before and after */
} NAME(Memory);

/* Returns a sum of the counts that ended in this row, which saturates if any did. */
SSK_INLINE LANES
NAME(Row)(const Program *program, NAME(Memory) memory, const LANE *t, LANE code, int levels,
		  bool shared)
{
	const int32_t length = program->chain_length;
	const int step = shared ? 2 : 1;
	const LANES none = {0};
	LANES ended = none;

	for (int32_t distance = 0; distance < step * levels + length; distance++)
		memory.matches[distance] = (LANES) (*(const LANES *) (t + distance) == code);

	/* Descending, so that the chain before still holds the previous row. */
	for (int32_t g = shared ? 0 : program->chains - 1; g >= 0; g--)
	{
		LANES *prefix = memory.prefixes + (size_t) g * length * levels;
		LANES runs[SSK_MAX_N] SSK_ALIGNED;
		LANES above[SSK_MAX_N] SSK_ALIGNED;

		UNROLLED for (int l = 0; l < levels; l++)
		{
			runs[l] = above[l] = none;
		}
		if (g == 0)
			runs[0] = AND(memory.matches[0], none + 1);
		for (int32_t h = 0; h < length; h++, prefix += levels)
		{
			LANES matched = none;

			UNROLLED for (int l = 0; l < levels; l++)
			{
				LANES old = prefix[l];

				if (l > 0)
					runs[l] = ADD(runs[l], matched);
				prefix[l] = ADD(runs[l], shared	 ? above[l]
										 : g > 0 ? prefix[l - (ptrdiff_t) length * levels]
												 : none);
				above[l] = old;
				matched = AND(old, memory.matches[h + step * (l + 1)]);
			}
			memory.sums[g + h] += WIDEN(matched);
			ended = ADD(ended, matched);
		}
	}
	return ended;
}

/*
 * Takes one vector of lanes through the rows that can reach it. Returns false if
 * a count saturated.
 */
SSK_INLINE bool
NAME(Sweep)(const Program *shape, NAME(Memory) memory, int32_t lane, int levels, bool shared)
{
	/* A copy, which the compiler knows that no vector store can change. */
	const Program program = *shape;
	const int32_t first = shared ? SSK_MAX(0, lane - (program.t_length - program.n)) : 0;
	const int32_t end =
		shared ? SSK_MIN(program.s_length, lane + LANE_COUNT + levels + program.chain_length)
			   : program.s_length;
	const int64_t steps = (int64_t) levels * program.chains * program.chain_length;
	SskUint64s saturated = {0};
	int64_t unchecked = 0;

	SskZero(memory.prefixes, (size_t) steps * sizeof(LANES));
	for (int32_t i = first; i < end; i++)
	{
		LANES ended = NAME(Row)(&program, memory, memory.t + lane - (shared ? i : 0),
								(LANE) program.alphabet.codes[0][i], levels, shared);

		saturated |= (SskUint64s) (ended == LARGEST);
		if (((i + 1) % ROWS_PER_SATURATION_CHECK == 0 || i + 1 == end) &&
			SskSumUint64s(SskWidenUint8s((SskUint8s) saturated)) != 0)
			return false;
		unchecked += steps;
		if (__builtin_expect(unchecked > STEPS_PER_CHECK, 0))
		{
			SskCheckInterrupts();
			unchecked = 0;
		}
	}
	return true;
}

/* With a constant number of levels, their running sums stay in registers. */
SSK_INLINE bool
NAME(SweepLevels)(const Program *program, NAME(Memory) memory, int32_t lane, bool shared)
{
	switch (program->n - 1)
	{
		case 2:
			return NAME(Sweep)(program, memory, lane, 2, shared);
		case 3:
			return NAME(Sweep)(program, memory, lane, 3, shared);
		case 4:
			return NAME(Sweep)(program, memory, lane, 4, shared);
		case 5:
			return NAME(Sweep)(program, memory, lane, 5, shared);
		case 6:
			return NAME(Sweep)(program, memory, lane, 6, shared);
		case 7:
			return NAME(Sweep)(program, memory, lane, 7, shared);
		default:
			return NAME(Sweep)(program, memory, lane, program->n - 1, shared);
	}
}

static bool
NAME(Block)(const Program *program, NAME(Memory) memory, size_t totals)
{
	SUMS *sums = memory.sums;
	int32_t lane = program->next_lane;

	memset(sums, 0, totals * BLOCK_BYTES);
	for (int vector = 0; vector < BLOCK_VECTORS && lane < program->end_lane;
		 vector++, lane += LANE_COUNT, memory.sums += totals)
		if (!(program->shared ? NAME(SweepLevels)(program, memory, lane, true)
							  : NAME(SweepLevels)(program, memory, lane, false)))
			return false;
	for (size_t total = 0; total < totals; total++)
	{
		__typeof__(sums[0][0]) sum = 0;

		for (int k = 0; k < BLOCK_VECTORS * SSK_DOUBLE_LANES; k++)
			sum += sums[k / SSK_DOUBLE_LANES * totals + total][k % SSK_DOUBLE_LANES];
		program->counts[total] += (double) sum;
	}
	return true;
}

static void
COUNT_BLOCKS(Program *program)
{
	size_t prefixes = (size_t) (program->n - 1) * program->chains * program->chain_length;
	size_t distances = 2 * (size_t) program->n + program->chain_length;
	size_t totals = (size_t) program->chains + program->chain_length - 1;
	size_t margin = LANE_COUNT + distances;
	size_t padded_length = program->t_length + 2 * margin;
	void *allocated = SskAlloc((prefixes + distances) * sizeof(LANES) + totals * BLOCK_BYTES +
							   padded_length * sizeof(LANE) + SSK_CACHE_LINE);
	NAME(Memory) memory = {.prefixes = SskAlignUp(allocated)};
	const int32_t *codes = program->alphabet.codes[1];
	const int32_t unshared = program->alphabet.size;
	LANE *t;

	memory.matches = memory.prefixes + prefixes;
	memory.sums = (SUMS *) (memory.matches + distances);
	t = (LANE *) (memory.sums + totals * BLOCK_VECTORS);
	for (size_t j = 0; j < padded_length; j++)
		t[j] = LARGEST;
	t += margin;
	for (int32_t j = 0, length = program->t_length; j < length; j++)
		t[j] = codes[j] == unshared ? LARGEST : (LANE) codes[j];
	memory.t = t;

	while (program->next_lane < program->end_lane && NAME(Block)(program, memory, totals))
		program->next_lane += BLOCK_VECTORS * LANE_COUNT;
	SskFree(allocated);
}

#undef PASTE
#undef NAME_WITH
#undef NAME
#undef LANE_COUNT
#undef AND
#undef COUNT_BLOCKS
#undef LANE
#undef LANES
#undef LARGEST
#undef ADD
#undef WIDEN
#undef SUMS

#endif
