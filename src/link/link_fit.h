/* Learning a profiled linker's weights. */
#ifndef SSK_LINK_FIT_H
#define SSK_LINK_FIT_H

#include "link/compare.h"
#include "match/postings.h"

extern void SskFitColumns(SskLinker *linker, const SskRecordSet *set, const SskPostings *postings);
extern void SskFitRows(SskLinker *linker, const SskRecordSet *set, const SskPostings *postings);

typedef struct SskLabelledPair
{
	int32_t records[2];
	bool same;
} SskLabelledPair;

/* After one of those. It reorders the pairs. */
extern void SskFitLabels(SskLinker *linker, const SskRecordSet *set, SskLabelledPair *pairs,
						 size_t count);

#endif
