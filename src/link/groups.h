/*
 * Entities by average linkage: two groups become one if their pairs are likely
 * on average, so no chain of likely pairs joins rows that are unlike. The surest
 * go first. The scan's pairs only say which groups to try.
 */
#ifndef SSK_GROUPS_H
#define SSK_GROUPS_H

#include "link/compare.h"

/* Both arrays are by row. */
typedef struct SskEntities
{
	int32_t *first_rows;
	double *probabilities; /* not set for a row alone */
	bool *is_alone;
} SskEntities;

/* `order` lists the numbers of the pages, each of which holds pairs as SskLinkScan gives them. */
extern SskEntities SskGroupRecords(const SskLinker *linker, const SskRecordSet *set,
								   const SskPages *pairs, const int32_t *order, double threshold);

#endif
