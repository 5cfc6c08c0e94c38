/*
 * Runs link/ in a server. Records, postings and pairs go to temporary files past
 * their shares of ssk.max_memory; a few numbers for each row stay in memory. All of
 * it is in the context that is current at SskRecordJobCreate.
 */
#ifndef SSK_RECORD_JOB_H
#define SSK_RECORD_JOB_H

#include "pg/call.h"

#include "link/groups.h"
#include "link/rivals.h"
#include "match/postings.h"

typedef struct SskRecordJob
{
	SskRecordSet set; /* the caller adds the rows */
	const SskLinker *linker;

	/* The rest is private. */
	SskStorage random; /* for what is read at random */
	SskStorage ordered;
	SskPostings postings;
	SskPages pairs;
	int32 *pair_order;
} SskRecordJob;

/* Checks the argument `threshold`. */
extern void SskRequireProbability(double threshold, const char *function);

extern SskRecordJob *SskRecordJobCreate(const SskColumnType *types, int32 columns,
										bool has_two_sides);

/* After the last row, one of these two. The linker that is learnt may still be changed. */
extern SskLinker *SskRecordJobLearn(SskRecordJob *job);
extern void SskRecordJobUse(SskRecordJob *job, const SskLinker *linker);

/* Then perhaps one of these. */
extern SskEntities SskRecordJobDedupe(SskRecordJob *job, double threshold);
extern void SskRecordJobLink(SskRecordJob *job, double threshold, bool one_to_one,
							 SskLinkReceiver receive, void *argument);

extern void SskRecordJobClose(SskRecordJob *job);

#endif
