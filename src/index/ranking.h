/* The candidates with the highest bounds; of equals, those that come first in the table. */
#ifndef SSK_RANKING_H
#define SSK_RANKING_H

#include "index/candidates.h"

/* Starts zeroed. Allocates in the current memory context. */
typedef struct SskRanking
{
	uint64 *ranks; /* until sorted, a heap with the worst on top */
	int32 allocated;
	int32 capacity;
	int32 count;
} SskRanking;

/* Empties it, to keep that many candidates. */
extern void SskRankingReset(SskRanking *ranking, int32 capacity);

/* A candidate with a lower bound than this would not be kept. */
extern float SskRankingLeast(const SskRanking *ranking);
extern void SskRankingOffer(SskRanking *ranking, SskCandidate candidate);

/* Call it after the last offer. Candidates then come best first, their bounds rounded up. */
extern void SskRankingSort(SskRanking *ranking);
extern SskCandidate SskRankingGet(const SskRanking *ranking, int32 place);

#endif
