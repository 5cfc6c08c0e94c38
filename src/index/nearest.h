/* An ordered scan: rows by their exact distances, then by their place in the table. */
#ifndef SSK_NEAREST_H
#define SSK_NEAREST_H

#include "index/candidates.h"
#include "index/recheck.h"

typedef struct SskNearest SskNearest;

/*
 * The candidates' bounds are for the ordering key `leading`, before which all
 * are NULL. It uses the current memory context, which must be current for the
 * other calls too.
 */
extern SskNearest *SskNearestCreate(IndexScanDesc scan, int leading, SskCandidates *candidates,
									SskRecheck *recheck);

/* Sets the scan's row and distances, or returns false at the end. */
extern bool SskNearestNext(SskNearest *nearest);
extern void SskNearestClose(SskNearest *nearest);

#endif
