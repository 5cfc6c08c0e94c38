/* The right sides of the operators: ssk_probe for <~>, and ssk_neighborhood for <~. */
#ifndef SSK_PROBE_H
#define SSK_PROBE_H

#include "pg/text_datum.h"

/* An ssk_kernel and a text. They last as long as the probe that they came from. */
typedef struct SskProbe
{
	Datum kernel;
	Datum text;
} SskProbe;

/* The first only points to the parts; the second copies them. */
extern Datum SskProbeExpanded(SskProbe parts);
extern Datum SskProbeFlat(SskProbe parts);
extern SskProbe SskProbeOpen(Datum value);

/* The last toasted probe that a call site has opened. Starts zeroed. */
typedef struct SskProbeCache
{
	SskRawText raw;
	struct varlena *plain;
} SskProbeCache;

extern SskProbe SskProbeOpenCached(SskProbeCache *cache, Datum value, MemoryContext context);

/* The fields of ssk_neighborhood, which are the last three arguments of ssk_similar. */
typedef enum SskNeighborhoodField
{
	SSK_FIELD_TEXT,
	SSK_FIELD_THRESHOLD,
	SSK_FIELD_KERNEL,
	SSK_FIELDS
} SskNeighborhoodField;

/* Returns false if a field is NULL. */
extern bool SskNeighborhoodOpen(Datum value, Datum fields[SSK_FIELDS]);

#endif
