#include "match/postings.h"

#include <math.h>

/* A larger bucket is represented by its first members. */
#define MOST_POSTINGS 511
#define LARGEST_BUCKET_IN_BUDGETS 8

#define MOST_VOTES 63

/* That an item is in a bucket, and where the bucket's postings for it are. */
typedef union Membership
{
	uint64_t bits;
	struct
	{
		uint64_t page : 27;
		uint64_t start : SSK_PAGE_BITS - 2; /* in postings */
		uint64_t count : 9;
		uint64_t votes : 6;
		uint64_t item : 8; /* within its chunk */
	};
} Membership;

_Static_assert(sizeof(Membership) == sizeof(uint64_t) && SSK_CHUNK_ITEMS == 1 << 8, "bit fields");

/* A chunk's page is where each item's memberships start, and then those. */
typedef struct Chunk
{
	int32_t starts[SSK_CHUNK_ITEMS + 2];
	Membership memberships[];
} Chunk;

typedef struct Builder
{
	SskPostings *postings;
	SskPartitions memberships; /* by chunk */
	SskWriter members;
} Builder;

double
SskLargestBucket(const SskPostings *postings)
{
	return (double) LARGEST_BUCKET_IN_BUDGETS * postings->budget;
}

static void
AddMembers(Builder *builder, const int32_t *members, int32_t count, const int32_t *others,
		   int32_t other_count, int votes)
{
	int32_t kept = SSK_MIN(other_count, SSK_MIN(MOST_POSTINGS, builder->postings->budget / 2));
	SskPagePlace place =
		SskPagesAppend(&builder->postings->buckets, others, sizeof(int32_t) * kept);
	Membership membership = {
		.page = place.page, .start = place.offset / sizeof(int32_t), .count = kept, .votes = votes};

	for (int32_t i = 0; i < count; i++)
	{
		membership.item = members[i] % SSK_CHUNK_ITEMS;
		SskPartitionsAdd(&builder->memberships, members[i] / SSK_CHUNK_ITEMS, membership.bits);
	}
}

static void
AddBucket(void *argument, uint32_t key, const int32_t *items, int32_t count)
{
	Builder *builder = argument;
	const SskPostings *postings = builder->postings;
	int32_t size = 0;
	int32_t lefts = 0;
	int32_t *members;
	int votes;

	/* An item can have a key twice. */
	builder->members.size = 0;
	members = (int32_t *) SskWriterExtend(&builder->members, sizeof(int32_t) * count);
	for (int32_t i = 0; i < count; i++)
		if (i == 0 || items[i] != items[i - 1])
		{
			members[size++] = items[i];
			lefts += items[i] < postings->split;
		}
	if (size < 2 || size > SskLargestBucket(postings) ||
		(postings->split < postings->count && (lefts == 0 || lefts == size)))
		return;

	votes = (int) fmin(1 + 2 * log2((double) postings->count / size), MOST_VOTES);
	if (lefts == size)
		AddMembers(builder, members, size, members, size, votes);
	else
	{
		AddMembers(builder, members, lefts, members + lefts, size - lefts, votes);
		AddMembers(builder, members + lefts, size - lefts, members, lefts, votes);
	}
}

static void
StoreChunk(SskPostings *postings, const Membership *memberships, int32_t count, SskWriter *room)
{
	size_t size = sizeof(Chunk) + sizeof(Membership) * count;
	Chunk *chunk;

	room->size = 0;
	chunk = memset(SskWriterExtend(room, size), 0, sizeof(Chunk));
	for (int32_t i = 0; i < count; i++)
		chunk->starts[memberships[i].item + 2]++;
	for (int item = 2; item <= SSK_CHUNK_ITEMS; item++)
		chunk->starts[item] += chunk->starts[item - 1];
	for (int32_t i = 0; i < count; i++)
		chunk->memberships[chunk->starts[memberships[i].item + 1]++] = memberships[i];
	SskPagesPut(&postings->chunks, chunk, size);
}

void
SskPostingsBuild(SskPostings *postings, SskPartitions *keys)
{
	int32_t chunks = postings->count / SSK_CHUNK_ITEMS + 1;
	Builder builder = {.postings = postings,
					   .memberships = SskPartitionsMake(chunks, postings->chunks.storage)};
	SskWriter room = {0};

	SskKeySortEnd(keys, AddBucket, &builder);
	SskPagesClose(&postings->buckets);
	for (int32_t chunk = 0; chunk < chunks; chunk++)
	{
		int32_t count = SskPartitionsTake(&builder.memberships, chunk, &builder.members);

		StoreChunk(postings, (const Membership *) builder.members.bytes, count, &room);
	}
	SskPartitionsFree(&builder.memberships);
	SskFree(builder.members.bytes);
	SskFree(room.bytes);
}

void
SskPostingsFree(SskPostings *postings)
{
	SskPagesFree(&postings->buckets);
	SskPagesFree(&postings->chunks);
}

void
SskPostingsShare(const SskPostings *postings, SskWriter *writer)
{
	SskWriteNumber(writer, postings->count);
	SskWriteNumber(writer, postings->split);
	SskWriteNumber(writer, postings->budget);
	SskPagesShare(&postings->buckets, writer);
	SskPagesShare(&postings->chunks, writer);
}

SskPostings
SskPostingsAttach(SskReader *reader, SskStorage *buckets, SskStorage *chunks)
{
	SskPostings postings;

	postings.count = SskReadCount(reader, 0);
	postings.split = SskReadCount(reader, 0);
	postings.budget = SskReadCount(reader, 0);
	postings.buckets = SskPagesAttach(reader, buckets);
	postings.chunks = SskPagesAttach(reader, chunks);
	return postings;
}

struct SskNeighbors
{
	const SskPostings *postings;
	int32_t chunk_number;
	const Chunk *chunk;
	SskWriter chunk_room;
	SskWriter bucket_room;
	uint16_t *votes; /* by item; all 0 between calls */

	/* Each is its votes, above its number with the bits inverted. */
	uint64_t *found;
	int32_t count;
};

SskNeighbors *
SskNeighborsCreate(const SskPostings *postings)
{
	SskNeighbors *neighbors = SSK_NEW_ZERO(SskNeighbors, 1);

	neighbors->postings = postings;
	neighbors->chunk_number = -1;
	neighbors->votes = SSK_NEW_ZERO(uint16_t, postings->count);
	return neighbors;
}

void
SskNeighborsFree(SskNeighbors *neighbors)
{
	SskFree(neighbors->chunk_room.bytes);
	SskFree(neighbors->bucket_room.bytes);
	SskFree(neighbors->votes);
	SskFree(neighbors->found);
	SskFree(neighbors);
}

static const Chunk *
ChunkOf(SskNeighbors *neighbors, int32_t item)
{
	const SskPages *chunks = &neighbors->postings->chunks;
	int32_t number = item / SSK_CHUNK_ITEMS;

	if (number != neighbors->chunk_number)
		neighbors->chunk = SskPagesRead(chunks, (SskPagePlace){number, 0},
										SskPageAt(chunks, number)->size, &neighbors->chunk_room);
	neighbors->chunk_number = number;
	return neighbors->chunk;
}

/* The fewest votes of the buckets to ask. The last of those can pass the budget. */
static int
LeastVotes(const Membership *first, const Membership *end, int32_t budget, int64_t *total)
{
	int32_t postings[MOST_VOTES + 1] = {0};
	int votes = MOST_VOTES + 1;

	for (; first < end; first++)
		postings[first->votes] += first->count;
	for (*total = 0; votes > 0 && *total < budget / 2; *total += postings[votes])
		votes--;
	return votes;
}

SSK_INLINE SskPagePlace
PlaceOf(Membership membership)
{
	return (SskPagePlace){membership.page, membership.start * sizeof(int32_t)};
}

void
SskNeighborsFind(SskNeighbors *neighbors, int32_t item, int32_t end)
{
	const SskPages *buckets = &neighbors->postings->buckets;
	const Chunk *chunk = ChunkOf(neighbors, item);
	const Membership *first = chunk->memberships + chunk->starts[item % SSK_CHUNK_ITEMS];
	const Membership *last = chunk->memberships + chunk->starts[item % SSK_CHUNK_ITEMS + 1];
	uint16_t *votes = neighbors->votes;
	int64_t total;
	int least = LeastVotes(first, last, neighbors->postings->budget, &total);
	uint64_t *found = SSK_RESIZE(neighbors->found, total + 1);
	int32_t count = 0;

	SskCheckInterrupts();
	for (const Membership *own = first; own < last; own++)
		if (own->votes >= least)
			SskPagesPrefetch(buckets, PlaceOf(*own), sizeof(int32_t) * own->count);
	votes[item] = 1;
	for (const Membership *own = first; own < last; own++)
	{
		int32_t size = own->count;
		int given = own->votes;
		const int32_t *others;

		if (given < least)
			continue;
		others =
			SskPagesRead(buckets, PlaceOf(*own), sizeof(int32_t) * size, &neighbors->bucket_room);
		for (int32_t i = 0; i < size && others[i] < end; i++)
		{
			uint16_t *tally = &votes[others[i]];

			found[count] = (uint64_t) others[i];
			count += *tally == 0;
			*tally = (uint16_t) SSK_MIN(*tally + given, UINT16_MAX);
		}
	}
	votes[item] = 0;
	for (int32_t i = 0; i < count; i++)
	{
		uint16_t *tally = &votes[found[i]];

		found[i] = (uint64_t) *tally << 32 | (uint32_t) ~found[i];
		*tally = 0;
	}
	neighbors->count = count;
}

int32_t
SskNextNeighbor(SskNeighbors *neighbors)
{
	uint64_t *found = neighbors->found;
	uint64_t best = 0;
	int32_t place = 0;

	if (neighbors->count == 0)
		return -1;
	for (int32_t i = 0; i < neighbors->count; i++)
		if (found[i] > best)
			best = found[place = i];
	found[place] = found[--neighbors->count];
	return (int32_t) ~(uint32_t) best;
}
