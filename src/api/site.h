/* What a call site of a function of two texts keeps from row to row. */
#ifndef SSK_SITE_H
#define SSK_SITE_H

#include "pg/call.h"
#include "pg/probe.h"

/* Makes a function's own state for a kernel, in the current memory context. */
typedef void *(*SskStateMaker)(const SskSum *kernel);

typedef struct SskSite
{
	SskSum kernel;
	void *state;		   /* NULL until there is a kernel */
	MemoryContext context; /* of the state, with ssk.max_memory to itself */

	SskStoredArgument *stored;
	const SskSum *unpacked;
	SskProbeCache probe;
} SskSite;

extern SskSite *SskSiteGet(FunctionCallInfo fcinfo);
extern void SskSiteSetKernel(SskSite *site, const SskSum *kernel, SskStateMaker make);

/* The site, ready for an ssk_kernel that must be fitted. NULL stands for auto. */
extern SskSite *SskSiteFor(FunctionCallInfo fcinfo, const Datum *kernel, const char *function,
						   SskStateMaker make);
extern SskProbe SskSiteProbe(FunctionCallInfo fcinfo, Datum value);

/*
 * Calls a function of a text, another, a threshold and a kernel, given a text
 * and an ssk_neighborhood.
 */
extern Datum SskCallWithNeighborhood(PGFunction function, FunctionCallInfo fcinfo);

#endif
