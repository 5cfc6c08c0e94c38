/* One run of a solver: what both libraries need in isolation, and the way there and back. */
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "learn/isolate.h"

/* Only the isolated solver uses these. */
static struct
{
	double problems;
	double typical_dots;
	double finished;
	double dots;
	bool short_stop;
} heard;

void
SskRequireLayout(const char *library, int compiled, int loaded, const int *changes)
{
	for (; *changes != 0; changes++)
		if ((compiled >= *changes) != (loaded >= *changes))
			SskError(
				SSK_SYSTEM_FAILURE, "Build ssk again.",
				"ssk was built for version %d of %s, whose structures differ from those of the "
				"installed version %d",
				compiled, library, loaded);
}

void *
SskSolverAlloc(size_t count, size_t size)
{
	void *memory = calloc(SSK_MAX(count, 1), size);

	if (memory == NULL)
		abort();
	return memory;
}

/* Page faults on it would cost more than filling it, unless the pages are large. */
void *
SskSolverBlock(size_t size)
{
	const size_t huge_page = (size_t) 2 << 20;
	void *memory = NULL;

	if (posix_memalign(&memory, size >= huge_page ? huge_page : sizeof(double), SSK_MAX(size, 1)) !=
		0)
		abort();
#ifdef MADV_HUGEPAGE
	if (size >= huge_page)
		(void) madvise(memory, size, MADV_HUGEPAGE);
#endif
	return memory;
}

void
SskSeedSolver(const SskOptions *options)
{
	srand((unsigned) options->seed + 1);
}

int
SskRowSign(const SskJob *job, SskRow row, SskRivals rivals)
{
	if (job->shape.has_tags)
		return SskRowHasLabel(job->data, row, rivals.favoured) ? 1 : -1;
	if ((int32_t) row.target == rivals.favoured)
		return 1;
	return rivals.opposed < 0 || (int32_t) row.target == rivals.opposed ? -1 : 0;
}

double
SskSignWeight(const SskJob *job, SskRivals rivals, int sign)
{
	int32_t label = sign > 0 ? rivals.favoured : rivals.opposed;

	return label >= 0 ? job->class_weights[label] : 1;
}

/* Such as a tag that all rows have. */
bool
SskSendIfConstant(const SskJob *job, SskRivals rivals)
{
	if (!job->shape.has_tags || job->problem->starts != NULL)
		return false;
	for (int32_t i = 1; i < job->data->row_count; i++)
		if (SskRowSign(job, job->data->rows[i], rivals) !=
			SskRowSign(job, job->data->rows[0], rivals))
			return false;
	SskSendAnswer(&(SskAnswer){.function = rivals.favoured,
							   .intercept = SskRowSign(job, job->data->rows[0], rivals)});
	return true;
}

/* How many iterations a problem will take is unknown, so its share only approaches the whole. */
static void
SendProgress(void)
{
	SskSendProgress(fmin(1, (heard.finished + heard.dots / (heard.dots + heard.typical_dots)) /
								heard.problems));
}

void
SskExpectProblems(double finished, double count, double typical_dots)
{
	heard.finished = finished;
	heard.problems = count;
	heard.typical_dots = typical_dots;
	heard.dots = 0;
	SendProgress();
}

void
SskHearDot(const char *printed)
{
	if (strstr(printed, "optimization finished") != NULL)
		SskExpectProblems(heard.finished + 1, heard.problems, heard.typical_dots);
	else if (strcmp(printed, ".") == 0)
	{
		heard.dots++;
		SendProgress();
	}
}

void
SskHearShortStop(void)
{
	heard.short_stop = true;
}

void
SskSendAnswer(SskAnswer *answer)
{
	answer->stopped_short = heard.short_stop;
	heard.short_stop = false;
	SskSend(answer, sizeof(SskAnswer));
	SskSend(answer->entries, sizeof(SskWeightEntry) * answer->entry_count);
}

typedef struct Run
{
	const SskJob *job;
	const SskLibrary *library;
	SskAnswerReceiver receive;
	void *argument;
} Run;

static void
RunLibrary(void *argument)
{
	const Run *run = argument;

	SskSend(run, 0);
	run->library->solve(run->job);
}

static void
CollectAnswers(void *argument)
{
	Run *run = argument;

	/* The solver has started, which takes as long for any problem. */
	SskReceive(run, 0);
	for (int32_t function = run->job->first; function < run->job->end; function++)
	{
		SskAnswer head;
		SskAnswer *answer;

		SskPilotStep(run->library->growth);
		SskReceive(&head, sizeof(head));
		SskPilotStep(SSK_BY_TEXTS);
		answer = memcpy(SskAlloc(SskAnswerSize(head.entry_count)), &head, sizeof(head));
		SskReceive(answer->entries, sizeof(SskWeightEntry) * head.entry_count);
		run->receive(run->argument, answer);
		SskFree(answer);
	}
	SskPilotStep(SSK_FIXED);
}

void
SskJobRun(const SskJob *job, SskAnswerReceiver receive, void *argument)
{
	Run run = {job, job->problem->solver == SSK_SOLVER_LIBSVM ? &SskLibsvm : &SskLiblinear, receive,
			   argument};

	/* Never touched: it stands for the solver's memory in the call's account. */
	void *reserved = SskAlloc((size_t) run.library->solver_bytes(job));

	SskPilotStep(SSK_FIXED);
	run.library->load();
	SskIsolate(RunLibrary, CollectAnswers, &run);
	SskPilotStep(SSK_BY_TEXTS);
	SskFree(reserved);
}

/* A worker runs the same program, so structures go as they are, each followed by its arrays. */
#define WRITE(items, count) SskWriteBytes(writer, items, sizeof(*(items)) * (count))
#define READ(type, count)                                                                          \
	((type *) SskCopy(SSK_NEW(type, count), SskReadBytes(reader, sizeof(type) * (count)),          \
					  sizeof(type) * (count)))

void
SskJobWrite(const SskJob *job, SskWriter *writer)
{
	const SskProblem *problem = job->problem;
	const SskDataSet *data = job->data;

	SSK_ASSERT(problem->starts == NULL);
	WRITE(job, 1);
	WRITE(problem, 1);
	WRITE(data, 1);
	WRITE(job->class_weights, data->label_count);
	WRITE(job->rivals, job->shape.function_count);
	WRITE(job->order, data->row_count);
	WRITE(problem->factors, problem->input_count);
	WRITE(problem->store.places, problem->store.text_count);
	WRITE(problem->store.chunks, problem->store.chunk_count);
	WRITE(data->rows, data->row_count);
	for (int32_t set = 0; set < data->set_count; set++)
		SskTextWrite(data->sets[set], writer);
}

SskJob
SskJobRead(SskReader *reader, SskSpool *spool)
{
	SskJob job = *READ(SskJob, 1);
	SskProblem *problem = READ(SskProblem, 1);
	SskDataSet *data = READ(SskDataSet, 1);
	SskTextBuffer buffer = {0};

	job.problem = problem;
	job.data = data;
	job.class_weights = READ(double, data->label_count);
	job.rivals = READ(SskRivals, job.shape.function_count);
	job.order = READ(SskRow, data->row_count);
	problem->factors = READ(float, problem->input_count);
	problem->store.places = READ(SskStoredPlace, problem->store.text_count);
	problem->store.chunks = READ(SskSpooled, problem->store.chunk_count);
	problem->store.spool = spool;
	problem->arena = (SskArena){0};
	data->rows = READ(SskRow, data->row_count);
	data->sets = SSK_NEW(SskText, data->set_count);
	for (int32_t set = 0; set < data->set_count; set++)
		data->sets[set] = SskTextCopy(SskTextRead(reader, &buffer), &problem->arena);
	return job;
}
