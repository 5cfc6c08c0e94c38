/*
 * Each item's likeliest neighbors, with no threshold and in linear time. Items
 * have keys, such as words or MinHash bands. Those that share a key form a bucket,
 * and each bucket gives its members votes: the smaller it is, the more. An item
 * asks its smallest buckets first, and no more than a fixed number of postings.
 *
 * There may be two sides: the items before `split`, and the others. Neighbors are
 * then of the other side.
 */
#ifndef SSK_POSTINGS_H
#define SSK_POSTINGS_H

#include "match/key_sort.h"

/* The items' lists of buckets are stored, and best asked for, this many items at a time. */
#define SSK_CHUNK_ITEMS 256

typedef struct SskPostings
{
	int32_t count;
	int32_t split;	/* `count`, if there is one side */
	int32_t budget; /* of postings, for one item */
	SskPages buckets;
	SskPages chunks;
} SskPostings;

/* Beyond this size, a bucket says nothing and is dropped. */
extern double SskLargestBucket(const SskPostings *postings);

/* Given the first three fields and the pages' storage. Each key came with its item, in rising
 * order. */
extern void SskPostingsBuild(SskPostings *postings, SskPartitions *keys);
extern void SskPostingsFree(SskPostings *postings);

extern void SskPostingsShare(const SskPostings *postings, SskWriter *writer);
extern SskPostings SskPostingsAttach(SskReader *reader, SskStorage *buckets, SskStorage *chunks);

typedef struct SskNeighbors SskNeighbors;

extern SskNeighbors *SskNeighborsCreate(const SskPostings *postings);
extern void SskNeighborsFree(SskNeighbors *neighbors);

/* Counts the votes for the item's neighbors that come before `end`. */
extern void SskNeighborsFind(SskNeighbors *neighbors, int32_t item, int32_t end);

/* The one with the most votes, earliest first, of those not yet returned; or -1. */
extern int32_t SskNextNeighbor(SskNeighbors *neighbors);

#endif
