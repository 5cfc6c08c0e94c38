/*
 * Shared memory holds only counters, small inputs and a short queue from each
 * worker, so that a container's 64 MB is plenty. A large input goes through a
 * temporary file.
 */
#include "pg/workers.h"

#include "access/parallel.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "storage/latch.h"
#include "storage/proc.h"
#include "storage/shm_mq.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/wait_event.h"

#include "base/costs.h"
#include "base/pilot.h"
#include "pg/call.h"
#include "pg/spool_file.h"

#define LIBRARY "ssk"
#define KEY_SHARED 1
#define KEY_INPUT 2
#define KEY_QUEUES 3
#define QUEUE_BYTES ((size_t) 256 * 1024)
#define MAX_SHARED_INPUT ((size_t) 256 * 1024)

/*
 * At the default parallel_setup_cost, a member has several times the work that
 * starting it takes.
 */
#define SECONDS_PER_MEMBER                                                                         \
	(SSK_COST_WORKER / 1e9 * parallel_setup_cost / DEFAULT_PARALLEL_SETUP_COST)

/* Progress is counted in whole parts of the total. */
#define PROGRESS_PARTS 1e15
#define PROGRESS_WAIT_MS 200

typedef struct TeamShared
{
	pg_atomic_uint64 next_item;
	pg_atomic_uint64 progress;
	pg_atomic_uint32 stopped;
	int64 items;
	double progress_total;
	size_t memory;
	char work_name[NAMEDATALEN];
	SskSpooled input; /* only its size, unless it is over MAX_SHARED_INPUT */
	dsm_handle spool;
} TeamShared;

typedef struct SskTeamState
{
	TeamShared *shared;
	shm_mq_handle *outbox; /* in a worker */

	/* In the leader. */
	const SskTask *task;
	MemoryContext caller;
	shm_mq_handle **inboxes; /* of the workers that may still send */
	int inbox_count;
} SskTeamState;

PGDLLEXPORT void SskWorkerMain(dsm_segment *segment, shm_toc *toc);

/* A task within a task gets no workers of its own. */
static bool is_leading;

int
SskPlanWorkers(double seconds, int64 items, double bytes_each)
{
	double members = Min(max_parallel_workers_per_gather, max_parallel_workers) + 1;

	if (!IsUnderPostmaster || IsParallelWorker() || is_leading || !ActiveSnapshotSet() ||
		SskPilotIsRunning())
		return 0;
	if (seconds < members * SECONDS_PER_MEMBER)
		members = seconds / SECONDS_PER_MEMBER;
	members = Min(members, (double) items);
	members = Min(members, (double) SskMemoryAvailable() / Max(bytes_each, 1));
	return Max((int) members - 1, 0);
}

static void
Deliver(const SskTeamState *state, const void *message, size_t size)
{
	MemoryContext previous = MemoryContextSwitchTo(state->caller);

	state->task->receive(state->task->argument, message, size);
	MemoryContextSwitchTo(previous);
}

/* The leader's chores. */
static void
PollWorkers(SskTeamState *state)
{
	for (int i = state->inbox_count - 1; i >= 0; i--)
	{
		shm_mq_result result;
		Size size;
		void *message;

		while ((result = shm_mq_receive(state->inboxes[i], &size, &message, true)) ==
			   SHM_MQ_SUCCESS)
		{
			Deliver(state, message, size);
			CHECK_FOR_INTERRUPTS();
		}
		if (result == SHM_MQ_DETACHED)
			state->inboxes[i] = state->inboxes[--state->inbox_count];
	}
	if (state->task->progress_name)
	{
		double share = (double) pg_atomic_read_u64(&state->shared->progress) / PROGRESS_PARTS;

		if (share > 0)
			SskReportProgress(state->task->progress_name,
							  Min(share, 1) * state->task->progress_total,
							  state->task->progress_total);
	}
}

bool
SskTeamAdvance(SskTeam *team, double done)
{
	TeamShared *shared = team->state->shared;

	CHECK_FOR_INTERRUPTS();
	if (done > 0 && shared->progress_total > 0)
		pg_atomic_fetch_add_u64(&shared->progress,
								(int64) (done / shared->progress_total * PROGRESS_PARTS));
	if (team->member == 0)
		PollWorkers(team->state);
	return pg_atomic_read_u32(&shared->stopped) == 0;
}

bool
SskTeamClaim(SskTeam *team, int64 *item)
{
	if (!SskTeamAdvance(team, 0))
		return false;
	*item = (int64) pg_atomic_fetch_add_u64(&team->state->shared->next_item, 1);
	return *item < team->state->shared->items;
}

void
SskTeamStop(SskTeam *team)
{
	pg_atomic_write_u32(&team->state->shared->stopped, 1);
}

void
SskTeamSend(SskTeam *team, const void *message, size_t size)
{
	if (team->member == 0)
		Deliver(team->state, message, size);
	else if (shm_mq_send(team->state->outbox, size, message, false, true) != SHM_MQ_SUCCESS)
		SskError(SSK_SYSTEM_FAILURE, NULL, "could not send a result to the parallel leader");
}

static shm_mq *
QueueOf(shm_toc *toc, int worker)
{
	return (shm_mq *) ((char *) shm_toc_lookup(toc, KEY_QUEUES, false) + worker * QUEUE_BYTES);
}

void
SskWorkerMain(dsm_segment *segment, shm_toc *toc)
{
	TeamShared *shared = shm_toc_lookup(toc, KEY_SHARED, false);
	shm_mq *queue = QueueOf(toc, ParallelWorkerNumber);
	SskTeamState state = {.shared = shared};
	SskTeam team = {.input_size = shared->input.size,
					.member = ParallelWorkerNumber + 1,
					.memory = shared->memory,
					.state = &state};
	void (*work)(SskTeam *) = load_external_function(LIBRARY, shared->work_name, true, NULL);
	MemoryContext previous;

	shm_mq_set_sender(queue, MyProc);
	state.outbox = shm_mq_attach(queue, segment, NULL);
	previous = MemoryContextSwitchTo(SskLimitedContextCreate(CurrentMemoryContext, team.memory));
	if (team.input_size <= MAX_SHARED_INPUT)
		team.input = shm_toc_lookup(toc, KEY_INPUT, false);
	else
	{
		SskSpool *spool = SskSpoolAttach(shared->spool, 0);
		void *copy;

		team.input = SskSpoolGet(spool, shared->input, &copy);
		SskSpoolClose(spool);
	}
	work(&team);
	shm_mq_detach(state.outbox);
	MemoryContextSwitchTo(previous);
}

static void
InitShared(TeamShared *shared, const SskTask *task, int workers)
{
	memset(shared, 0, sizeof(*shared));
	pg_atomic_init_u64(&shared->next_item, 0);
	pg_atomic_init_u64(&shared->progress, 0);
	pg_atomic_init_u32(&shared->stopped, 0);
	shared->items = task->items;
	shared->progress_total = task->progress_total;
	shared->memory = SskMemoryAvailable() / (workers + 1);
	shared->input.size = task->input_size;
	strlcpy(shared->work_name, task->work_name, sizeof(shared->work_name));
}

static void
Lead(SskTeamState *state)
{
	const SskTask *task = state->task;
	SskTeam team = {.input = task->input,
					.input_size = task->input_size,
					.memory = state->shared->memory,
					.argument = task->argument,
					.state = state};
	MemoryContext context =
		SskLimitedContextCreate(state->caller, state->inbox_count > 0 ? team.memory : SIZE_MAX);

	MemoryContextSwitchTo(context);
	task->work(&team);
	MemoryContextSwitchTo(state->caller);
	MemoryContextDelete(context);

	while (state->inbox_count > 0)
	{
		ResetLatch(MyLatch);
		SskTeamAdvance(&team, 0);
		if (state->inbox_count > 0)
			WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, PROGRESS_WAIT_MS,
					  PG_WAIT_EXTENSION);
	}
}

/* Returns the shared memory's contents, all but the queues filled in. */
static TeamShared *
LayOut(ParallelContext *parallel, const SskTask *task, SskSpool *spool)
{
	size_t input_size = task->input_size <= MAX_SHARED_INPUT ? task->input_size : 0;
	TeamShared *shared;
	void *input;

	shm_toc_estimate_chunk(&parallel->estimator, sizeof(TeamShared));
	shm_toc_estimate_chunk(&parallel->estimator, input_size);
	shm_toc_estimate_chunk(&parallel->estimator, QUEUE_BYTES * task->workers);
	shm_toc_estimate_keys(&parallel->estimator, 3);
	InitializeParallelDSM(parallel);

	shared = shm_toc_allocate(parallel->toc, sizeof(TeamShared));
	input = shm_toc_allocate(parallel->toc, input_size);
	shm_toc_insert(parallel->toc, KEY_SHARED, shared);
	shm_toc_insert(parallel->toc, KEY_INPUT, input);
	shm_toc_insert(parallel->toc, KEY_QUEUES,
				   shm_toc_allocate(parallel->toc, QUEUE_BYTES * task->workers));

	InitShared(shared, task, parallel->nworkers);
	if (input_size > 0)
		memcpy(input, task->input, input_size);
	else if (task->input_size > 0 && parallel->nworkers > 0)
	{
		shared->input = SskSpoolPut(spool, task->input, task->input_size);
		shared->spool = SskSpoolShare(spool);
	}
	return shared;
}

static void
LeadWorkers(SskTeamState *state)
{
	SskSpool *spool = SskSpoolCreate(0, 1);
	ParallelContext *parallel;

	EnterParallelMode();
	parallel = CreateParallelContext(LIBRARY, "SskWorkerMain", state->task->workers);
	state->shared = LayOut(parallel, state->task, spool);
	for (int i = 0; i < parallel->nworkers; i++)
		shm_mq_set_receiver(shm_mq_create(QueueOf(parallel->toc, i), QUEUE_BYTES), MyProc);

	LaunchParallelWorkers(parallel);
	state->inboxes = SSK_NEW(shm_mq_handle *, state->task->workers);
	state->inbox_count = parallel->nworkers_launched;
	for (int i = 0; i < state->inbox_count; i++)
		state->inboxes[i] =
			shm_mq_attach(QueueOf(parallel->toc, i), parallel->seg, parallel->worker[i].bgwhandle);

	Lead(state);

	/* A queue also closes when its worker fails; this raises the worker's error. */
	WaitForParallelWorkersToFinish(parallel);
	DestroyParallelContext(parallel);
	ExitParallelMode();
	SskFree(state->inboxes);
	SskSpoolClose(spool);
}

void
SskTaskRun(const SskTask *task)
{
	TeamShared alone;
	SskTeamState state = {.shared = &alone, .task = task, .caller = CurrentMemoryContext};

	if (task->progress_name)
		SskReportProgress(task->progress_name, 0, task->progress_total);
	if (task->workers > 0)
	{
		is_leading = true;
		PG_TRY();
		{
			LeadWorkers(&state);
		}
		PG_FINALLY();
		{
			is_leading = false;
		}
		PG_END_TRY();
	}
	else
	{
		InitShared(&alone, task, 0);
		Lead(&state);
	}
}
