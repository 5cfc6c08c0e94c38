#include "link/groups.h"

#include "base/random.h"
#include "match/goal.h"
#include "match/union_find.h"

/* A larger group is stood for by the records with the most rows, and then by its first, which are a
 * uniform sample. */
#define SAMPLE 24

/* Beyond this many pairs of two groups, an even share of them is taken. */
#define MOST_PAIRS 48

/*
 * A pair's odds know nothing of the other rows, and larger groups have more ways to
 * be one. So the odds are multiplied by the number of pairs, up to this. Whole rows'
 * odds do not grow with the evidence as those of columns do, and are left alone.
 */
#define MOST_FACTOR 6

#define CACHE_SHARE 0.25

/* The rounds' levels, from the threshold (0) to certainty (1). */
static const double levels[] = {0.98, 0.8, 0.55, 0.3, 0.12, 0, 0};

typedef struct Cached
{
	uint64_t key;
	double probability;
} Cached;

/* A group is known by its first record, and `next` leads from its head through its sample. */
typedef struct Grouper
{
	const SskRecordSet *set;
	SskComparer *comparer;
	int32_t loaded;
	double threshold;
	int32_t *parents;
	int32_t *sizes;
	int32_t *heads;
	int32_t *next;

	/* Of pairs of records, and of groups. It forgets, which changes nothing but the time. */
	Cached *cache;
	size_t slots;
} Grouper;

static Cached *
SlotOf(const Grouper *grouper, uint64_t key)
{
	return &grouper->cache[(SskRandomAt(key) >> 32) * grouper->slots >> 32];
}

static uint64_t
PairKey(int32_t a, int32_t b)
{
	return (uint64_t) (SSK_MAX(a, b) + 1) << 32 | (uint32_t) SSK_MIN(a, b);
}

static double
PairProbability(Grouper *grouper, int32_t a, int32_t b)
{
	uint64_t key = PairKey(a, b);
	Cached *slot = SlotOf(grouper, key);

	if (slot->key == key)
		return slot->probability;
	SskRecordPrefetch(grouper->set, b);
	if (grouper->loaded != a)
		SskComparerLoad(grouper->comparer, 0, grouper->set, grouper->loaded = a);
	SskComparerLoad(grouper->comparer, 1, grouper->set, b);
	*slot = (Cached){key, SskProbabilityOf(SskCompare(grouper->comparer))};
	return slot->probability;
}

static int
SampleOf(const Grouper *grouper, int32_t group, int32_t *records)
{
	int count = 0;
	int32_t record = grouper->heads[group];

	do
		records[count++] = record;
	while ((record = grouper->next[record]) >= 0);
	return count;
}

static double
Linkage(Grouper *grouper, int32_t a, int32_t b)
{
	uint64_t key = SskRandomAt(PairKey(a, b)) + PairKey(grouper->sizes[a], grouper->sizes[b]);
	int32_t records[2][SAMPLE];
	int counts[2];
	int turns;
	double sum = 0;
	double total = 0;
	double factor = grouper->comparer->linker->weighs_rows
						? 1
						: fmin((double) grouper->sizes[a] * grouper->sizes[b], MOST_FACTOR);

	key |= UINT64_C(1) << 63;
	if (SlotOf(grouper, key)->key == key)
		return SlotOf(grouper, key)->probability;
	counts[0] = SampleOf(grouper, grouper->sizes[a] >= grouper->sizes[b] ? a : b, records[0]);
	counts[1] = SampleOf(grouper, grouper->sizes[a] >= grouper->sizes[b] ? b : a, records[1]);
	for (int side = 0; side < 2 && counts[0] > 1; side++)
		for (int i = 0; i < counts[side]; i++)
			SskRecordPrefetch(grouper->set, records[side][i]);
	turns = SSK_MIN(counts[1], MOST_PAIRS / counts[0]);
	for (int i = 0; i < counts[0]; i++)
		for (int turn = 0; turn < turns; turn++)
		{
			int32_t other = records[1][(i * turns + turn) % counts[1]];
			double own = PairProbability(grouper, records[0][i], other);
			double rows = (double) SskCopiesOf(grouper->set, records[0][i]) *
						  SskCopiesOf(grouper->set, other);

			sum += rows * factor * own / (factor * own + 1 - own);
			total += rows;
		}
	*SlotOf(grouper, key) = (Cached){key, sum / total};
	return sum / total;
}

static bool
ComesFirst(const SskRecordSet *set, int32_t a, int32_t b)
{
	if (a < 0 || b < 0)
		return b < 0;
	return SskCopiesOf(set, a) != SskCopiesOf(set, b) ? SskCopiesOf(set, a) > SskCopiesOf(set, b)
													  : a < b;
}

/* The first has the lower number. */
static void
Merge(Grouper *grouper, int32_t a, int32_t b)
{
	int32_t *link = &grouper->heads[a];
	int32_t heads[2] = {grouper->heads[a], grouper->heads[b]};

	grouper->parents[b] = a;
	grouper->sizes[a] += grouper->sizes[b];
	for (int count = 0; count < SAMPLE && (heads[0] >= 0 || heads[1] >= 0); count++)
	{
		int32_t *head = &heads[!ComesFirst(grouper->set, heads[0], heads[1])];

		*link = *head;
		link = &grouper->next[*head];
		*head = *link;
	}
	*link = -1;
}

static void
RunRound(Grouper *grouper, const SskMatch *pairs, size_t count, double level, bool is_first)
{
	double least = SskLogOddsOf(level) - 1e-6;

	for (const SskMatch *pair = pairs; pair < pairs + count; pair++)
	{
		int32_t a;
		int32_t b;

		if (is_first)
			*SlotOf(grouper, PairKey(pair->left, pair->right)) =
				(Cached){PairKey(pair->left, pair->right), SskProbabilityOf(pair->similarity)};
		if (pair->similarity < least && level < 1)
			continue;
		a = SskUnionFindRoot(grouper->parents, pair->left);
		b = SskUnionFindRoot(grouper->parents, pair->right);
		if (a != b && Linkage(grouper, SSK_MIN(a, b), SSK_MAX(a, b)) >= level)
			Merge(grouper, SSK_MIN(a, b), SSK_MAX(a, b));
	}
}

static void
MergeAll(Grouper *grouper, const SskPages *pairs, const int32_t *order)
{
	SskWriter room = {0};

	for (int round = 0; round < SSK_LENGTH_OF(levels); round++)
		for (int32_t i = 0; i < pairs->count; i++)
		{
			size_t size = SskPageAt(pairs, order[i])->size;

			SskCheckInterrupts();
			SskReportProgress("grouping rows", (double) round * pairs->count + i,
							  (double) SSK_LENGTH_OF(levels) * pairs->count);
			RunRound(grouper, SskPagesRead(pairs, (SskPagePlace){order[i], 0}, size, &room),
					 size / sizeof(SskMatch),
					 grouper->threshold + levels[round] * (1 - grouper->threshold), round == 0);
		}
	SskFree(room.bytes);
}

/* Over the other rows of its group, given how many rows that has. */
static double
MeanProbability(Grouper *grouper, int32_t record, int32_t group, int32_t rows)
{
	double copies = SskCopiesOf(grouper->set, record) - 1;
	double sum = 0;
	double total = 0;

	for (int32_t other = grouper->heads[group]; other >= 0; other = grouper->next[other])
		if (other != record)
		{
			sum += SskCopiesOf(grouper->set, other) * PairProbability(grouper, record, other);
			total += SskCopiesOf(grouper->set, other);
		}
	return ((total > 0 ? sum / total * (rows - 1 - copies) : 0) +
			(copies > 0 ? copies * PairProbability(grouper, record, record) : 0)) /
		   (rows - 1);
}

static bool
IsBlank(Grouper *grouper, int32_t record)
{
	const SskComparer *comparer = grouper->comparer;

	SskComparerLoad(grouper->comparer, 0, grouper->set, grouper->loaded = record);
	for (int32_t column = 0; column < grouper->set->columns; column++)
		if (SskIsKnown(comparer->linker, comparer->sides[0].cells, column))
			return false;
	return true;
}

/* Equal rows that match no other stay apart if they say too little, as two of a common name do. */
static SskEntities
ListEntities(Grouper *grouper)
{
	const SskRecordSet *set = grouper->set;
	SskEntities entities = {SSK_NEW(int32_t, set->row_count), SSK_NEW(double, set->row_count),
							SSK_NEW(bool, set->row_count)};
	int32_t *rows = grouper->sizes;
	int32_t *firsts = SSK_NEW(int32_t, set->count);

	for (int32_t record = 0; record < set->count; record++)
	{
		int32_t group = SskUnionFindRoot(grouper->parents, record);
		int32_t first = set->rows[set->starts[record]];

		rows[group] = (group == record ? 0 : rows[group]) + SskCopiesOf(set, record);
		firsts[group] = group == record ? first : SSK_MIN(first, firsts[group]);
	}
	for (int32_t record = 0; record < set->count; record++)
	{
		int32_t group = SskUnionFindRoot(grouper->parents, record);
		double probability =
			rows[group] > 1 ? MeanProbability(grouper, record, group, rows[group]) : 0;
		bool is_alone = rows[group] == SskCopiesOf(set, record) &&
						(probability < grouper->threshold || IsBlank(grouper, record));

		SskCheckInterrupts();
		for (const int32_t *row = set->rows + set->starts[record];
			 row < set->rows + set->starts[record + 1]; row++)
		{
			entities.first_rows[*row] = is_alone ? *row : firsts[group];
			entities.probabilities[*row] = probability;
			entities.is_alone[*row] = is_alone;
		}
	}
	SskFree(firsts);
	return entities;
}

SskEntities
SskGroupRecords(const SskLinker *linker, const SskRecordSet *set, const SskPages *pairs,
				const int32_t *order, double threshold)
{
	Grouper grouper = {.set = set,
					   .comparer = SskComparerCreate(linker),
					   .loaded = -1,
					   .threshold = threshold,
					   .parents = SskUnionFindInit(SSK_NEW(int32_t, set->count), set->count),
					   .sizes = SSK_NEW(int32_t, set->count),
					   .heads = SSK_NEW(int32_t, set->count),
					   .next = SSK_NEW(int32_t, set->count)};
	double bytes = sizeof(Cached);
	SskEntities entities;

	for (int32_t record = 0; record < set->count; record++)
	{
		grouper.sizes[record] = 1;
		grouper.heads[record] = record;
		grouper.next[record] = -1;
	}
	for (int32_t page = 0; page < pairs->count; page++)
		bytes += 6.0 * (double) SskPageAt(pairs, page)->size;
	grouper.slots =
		1 + (size_t) fmin(fmin(bytes, CACHE_SHARE * (double) SskMemoryAvailable()) / sizeof(Cached),
						  INT32_MAX);
	grouper.cache = SSK_NEW_ZERO(Cached, grouper.slots);
	MergeAll(&grouper, pairs, order);
	entities = ListEntities(&grouper);
	SskComparerFree(grouper.comparer);
	SskFree(grouper.parents);
	SskFree(grouper.sizes);
	SskFree(grouper.heads);
	SskFree(grouper.next);
	SskFree(grouper.cache);
	return entities;
}
