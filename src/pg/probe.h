/* The type ssk_probe: a text to compare with, and the kernel to compare by. */
#ifndef SSK_PROBE_H
#define SSK_PROBE_H

#include "pg/call.h"

/* An ssk_kernel and a text. They last as long as the probe that they came from. */
typedef struct SskProbe
{
	Datum kernel;
	Datum text;
} SskProbe;

extern SskProbe SskProbeOpen(Datum value);

/* The last toasted probe that a call site has opened. Starts zeroed. */
typedef struct SskProbeCache
{
	SskRawText raw;
	struct varlena *plain;
} SskProbeCache;

extern SskProbe SskProbeOpenCached(SskProbeCache *cache, Datum value, MemoryContext context);

#endif
