/*
 * Runs a task on the calling backend, the leader, and on parallel workers.
 *
 * Each member of the team runs the same function, which claims numbered items
 * until none is left and sends its results to the leader. So a team without
 * workers needs no code of its own:
 *
 *		PGDLLEXPORT void SskExampleWork(SskTeam *team);
 *
 *		void
 *		SskExampleWork(SskTeam *team)
 *		{
 *			while (SskTeamClaim(team, &item))
 *				SskTeamSend(team, &result, sizeof(result));
 *		}
 *
 * The leader is in parallel mode meanwhile, so close any SskQuery first. An
 * error or a cancel in any member ends them all.
 */
#ifndef SSK_WORKERS_H
#define SSK_WORKERS_H

#include "postgres.h"

typedef struct SskTeam
{
	const void *input; /* the task's, aligned for any scalar; not to be changed */
	size_t input_size;
	int member;					/* 0 for the leader; at most the task's `workers` */
	size_t memory;				/* this member's share of ssk.max_memory */
	void *argument;				/* the task's in the leader, NULL in a worker */
	struct SskTeamState *state; /* private */
} SskTeam;

typedef struct SskTask
{
	void (*work)(SskTeam *team);
	const char *work_name; /* workers look it up, so declare it PGDLLEXPORT */

	/* Of any size, and free of pointers. Each worker gets a copy. */
	const void *input;
	size_t input_size;
	int64 items;
	int workers; /* from SskPlanWorkers; fewer may start */

	/*
	 * Called in the leader with each message, in the memory context that was
	 * current at SskTaskRun. It may be NULL if nothing is sent.
	 */
	void (*receive)(void *argument, const void *message, size_t size);
	void *argument;

	/* For SskReportProgress, or NULL: what all calls of SskTeamAdvance add up to. */
	const char *progress_name;
	double progress_total;
} SskTask;

#define SSK_TASK_WORK(function) .work = (function), .work_name = #function

/*
 * How many workers are worth starting for a job that one process would need
 * about that long for. It honours max_parallel_workers_per_gather, and leaves
 * each member, the leader too, that many bytes of what remains of ssk.max_memory.
 */
extern int SskPlanWorkers(double seconds, int64 items, double bytes_each);

/* What the work function allocates is freed when it returns. */
extern void SskTaskRun(const SskTask *task);

/* Hands out each item once, in rising order. In the leader it also receives messages. */
extern bool SskTeamClaim(SskTeam *team, int64 *item);

/* One member's messages arrive in order. A worker waits if the leader is far behind. */
extern void SskTeamSend(SskTeam *team, const void *message, size_t size);

/*
 * Counts work as done; the leader also receives messages and reports progress.
 * Returns false once the task has been stopped.
 */
extern bool SskTeamAdvance(SskTeam *team, double done);

/* Ends the task early: no member gets another item. */
extern void SskTeamStop(SskTeam *team);

#endif
