/* One pass over the index: the entries that the bounds of a scan's keys cannot rule out. */
#ifndef SSK_CANDIDATES_H
#define SSK_CANDIDATES_H

#include "postgres.h"

#include "access/genam.h"
#include "access/relscan.h"

#include "index/page.h"

typedef struct SskCandidate
{
	ItemPointerData tid;
	bool is_piece; /* the row has other entries too, and only their highest bound holds */
	bool is_copy;  /* all keys give what they give for the candidate before, on its page */

	/* Of the similarity to the ordering key: -1 for a NULL, INFINITY if nothing is known. */
	float bound;
} SskCandidate;

typedef struct SskCandidates SskCandidates;

/*
 * `order` is an ordering key that is not NULL, or NULL. It uses the current
 * memory context, which must be current for the other calls too.
 */
extern SskCandidates *SskCandidatesCreate(IndexScanDesc scan, const ScanKeyData *order);

/* Whether its bounds take longer the lower they must go, as for a phrase. */
extern bool SskCandidatesAreCostly(const SskCandidates *candidates);

/* Goes back to the first page, holding none. */
extern void SskCandidatesRewind(SskCandidates *candidates);

/*
 * Reads the next page, leaving out rows whose similarity to the ordering key is
 * provably below `least`. Returns how many it found, or -1 at the end.
 */
extern int SskCandidatesRead(SskCandidates *candidates, float least,
							 SskCandidate found[SSK_MAX_PAGE_ENTRIES]);

/* False if this pass has been asked about another piece of the same row. */
extern bool SskCandidateIsNew(SskCandidates *candidates, SskCandidate candidate);

#endif
