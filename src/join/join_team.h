/* What each phase of a join that a team shares gives its members, and gets from them. */
#ifndef SSK_JOIN_TEAM_H
#define SSK_JOIN_TEAM_H

#include "join/join_state.h"
#include "pg/workers.h"

/* A task's input: this, the tiles, any groups and bucket map, and for workers the kernel. */
typedef struct SskJoinHeader
{
	SskGoal goal;
	SskBanding banding;
	bool has_signatures;
	bool has_bucket_map;
	int32 row_end;
	int32 tile_count;
	int32 left_tile_count;
	int32 group_count;
	size_t signature_bytes;
	dsm_handle spool;
} SskJoinHeader;

/* One member of the team, with the input opened. */
typedef struct SskJoinMember
{
	SskTeam *team;
	const SskJoinHeader *header;
	const SskStoredTile *tiles;
	const int32 *group_starts;
	const uint16 *bucket_map;
	SskKernel kernel;
	SskSpool *spool;

	double progress_weight; /* of the pairs that its collector settles */
	double progress;		/* counted so */
} SskJoinMember;

/* Fills in the task's input, and its argument, which is the join. Groups may be NULL. */
extern void SskJoinRunTask(SskJoin *join, SskTask task, const int32 *group_starts,
						   int32 group_count);

extern SskJoinMember SskJoinEnter(SskTeam *team);
extern void SskJoinLeave(const SskJoinMember *member);

/* Its matches go to the task's receiver, which must be SskJoinReceive. */
extern SskCollector *SskJoinCollector(SskJoinMember *member, const SskGoal *goal);
extern void SskJoinReceive(void *join, const void *message, size_t size);

#endif
