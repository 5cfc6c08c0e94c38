/*
 * Shares a job's functions among parallel workers. Each member runs a solver of
 * its own for a batch of them at a time, on vectors from the leader's temporary file.
 */
#include "pg/spool_file.h"

#include "learn/isolate.h"
#include "pg/workers.h"

/* More batches even out the members' work; each costs a new process. */
#define BATCHES_PER_MEMBER 6

typedef struct Leader
{
	const SskJob *job;
	SskAnswerReceiver receive;
	void *argument;
	int32 batch;
	int32 next;
	SskAnswer **early; /* by function: those that came before their turn */
} Leader;

PGDLLEXPORT void SskSolveFunctions(SskTeam *team);

int
SskPlanSolvers(double seconds, int32_t functions, double bytes_each)
{
	return SskPlanWorkers(seconds, functions, bytes_each);
}

static void
Forward(void *team, const SskAnswer *answer)
{
	SskTeamSend(team, answer, SskAnswerSize(answer->entry_count));
	SskTeamAdvance(team, 1);
}

void
SskSolveFunctions(SskTeam *team)
{
	const Leader *leader = team->argument;
	SskReader reader = SskReaderOpen(team->input, team->input_size, "internal");
	int32 batch = (int32) SskReadNumber(&reader, PG_INT32_MAX);
	dsm_handle handle = (dsm_handle) SskReadNumber(&reader, PG_UINT32_MAX);
	SskSpool *spool = leader != NULL ? NULL : SskSpoolAttach(handle, 0);
	SskJob job = leader != NULL ? *leader->job : SskJobRead(&reader, spool);
	int64 item;

	if (spool != NULL)
		SskSpoolOpenFile(spool, 0);
	while (SskTeamClaim(team, &item))
	{
		job.first = (int32) item * batch;
		job.end = Min(job.first + batch, job.shape.function_count);
		SskJobRun(&job, Forward, team);
	}
	if (spool != NULL)
		SskSpoolClose(spool);
}

static void
ReceiveAnswer(void *argument, const void *message, size_t size)
{
	Leader *leader = argument;
	SskAnswer *answer = SskCopy(SskAlloc(size), message, size);

	leader->early[answer->function] = answer;
	while (leader->next < leader->job->end && leader->early[leader->next] != NULL)
	{
		leader->receive(leader->argument, leader->early[leader->next]);
		SskFree(leader->early[leader->next++]);
	}
}

void
SskJobShare(const SskJob *job, int workers, SskAnswerReceiver receive, void *argument)
{
	int32 functions = job->shape.function_count;
	Leader leader = {.job = job,
					 .receive = receive,
					 .argument = argument,
					 .batch = Max(1, functions / (BATCHES_PER_MEMBER * (workers + 1))),
					 .early = SSK_NEW_ZERO(SskAnswer *, functions)};
	SskSpool *spool = job->problem->store.spool;
	SskWriter input = {0};

	SskWriteNumber(&input, leader.batch);
	SskWriteNumber(&input, SskSpoolShare(spool));
	SskJobWrite(job, &input);
	SskTaskRun(&(SskTask){SSK_TASK_WORK(SskSolveFunctions), .input = input.bytes,
						  .input_size = input.size,
						  .items = (functions + leader.batch - 1) / leader.batch,
						  .workers = workers, .receive = ReceiveAnswer, .argument = &leader});
	SskFree(input.bytes);
	SskFree(leader.early);
}
