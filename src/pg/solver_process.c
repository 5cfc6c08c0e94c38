/*
 * Runs a solver in a forked child.
 *
 * The child sees the backend's memory as it was, and touches nothing of
 * PostgreSQL: it has default signal handlers, dies with its parent and leaves
 * only by _exit. It answers through a pipe, in messages that start with a
 * double: the share done, or DATA_FOLLOWS. The backend waits on that pipe and
 * its latch, and kills and reaps the child however the wait ends.
 */
#include "postgres.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "miscadmin.h"
#include "storage/ipc.h"
#include "storage/latch.h"
#include "utils/wait_event.h"

#include "learn/isolate.h"

#define DATA_FOLLOWS (-1.0)
#define PROGRESS_TASK "training"
#define PROGRESS_MILLISECONDS 500

/* A backend runs one solver at a time. */
static pid_t child;		 /* 0 if there is none to reap */
static int channel = -1; /* this process's end of the pipe */
static double reported_share;

static void
WriteAll(const void *bytes, size_t size)
{
	while (size > 0)
	{
		ssize_t written = write(channel, bytes, size);

		if (written < 0 && errno == EINTR)
			continue;
		if (written < 0)
			_exit(1);
		bytes = (const char *) bytes + written;
		size -= written;
	}
}

void
SskSendProgress(double share_done)
{
	WriteAll(&share_done, sizeof(share_done));
}

void
SskSend(const void *bytes, size_t size)
{
	SskSendProgress(DATA_FOLLOWS);
	WriteAll(bytes, size);
}

/* Called with all signals blocked. */
static void
DetachChild(pid_t parent)
{
	const struct rlimit no_core = {0, 0};
	struct sigaction by_default = {.sa_handler = SIG_DFL};
	sigset_t none;

#ifdef __linux__
	int score = open("/proc/self/oom_score_adj", O_WRONLY);

	/* If memory runs out, the kernel should pick this process: any other restarts the server. */
	if (score >= 0)
	{
		ssize_t written pg_attribute_unused() = write(score, "1000", 4);

		close(score);
	}
	prctl(PR_SET_NAME, "ssk solver");
	prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
	if (getppid() != parent)
		_exit(1);
	setrlimit(RLIMIT_CORE, &no_core);
	for (int number = 1; number < NSIG; number++)
		sigaction(number, &by_default, NULL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

static void
StartChild(void (*solve)(void *), void *argument)
{
	pid_t parent = getpid();
	sigset_t all;
	sigset_t blocked;
	int ends[2];
	int failure;

	if (pipe(ends) != 0)
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_RESOURCES),
				errmsg("could not create a pipe to the solver: %m"));

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &blocked);
	child = fork();
	if (child == 0)
	{
		close(ends[0]);
		channel = ends[1];
		DetachChild(parent);
		solve(argument);
		_exit(0);
	}
	failure = errno;
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	close(ends[1]);
	channel = ends[0];
	if (child < 0)
	{
		child = 0;
		SskError(failure == ENOMEM ? SSK_OUT_OF_MEMORY : SSK_SYSTEM_FAILURE, NULL,
				 "could not start the solver: %s", strerror(failure));
	}
	fcntl(channel, F_SETFL, O_NONBLOCK);
}

/* Returns the child's wait status. */
static int
Reap(void)
{
	int status = 0;

	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		;
	child = 0;
	return status;
}

static void
StopChild(int code, Datum argument)
{
	if (child != 0)
	{
		kill(child, SIGKILL);
		Reap();
	}
	if (channel >= 0)
		close(channel);
	channel = -1;
}

static void
ReportDeath(void)
{
	int status = Reap();

	/* A cancel reaches the whole process group; report it as that. */
	CHECK_FOR_INTERRUPTS();
	SskError(SSK_SYSTEM_FAILURE, "It was killed, or the system ran out of memory.",
			 "the solver stopped early: %s", wait_result_to_str(status));
}

static void
ReadAll(void *bytes, size_t size)
{
	while (size > 0)
	{
		ssize_t got;

		CHECK_FOR_INTERRUPTS();
		got = read(channel, bytes, size);
		if (got > 0)
		{
			bytes = (char *) bytes + got;
			size -= got;
		}
		else if (got == 0)
			ReportDeath();
		else if (errno == EAGAIN || errno == EINTR)
		{
			WaitLatchOrSocket(MyLatch,
							  WL_LATCH_SET | WL_SOCKET_READABLE | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
							  channel, PROGRESS_MILLISECONDS, PG_WAIT_EXTENSION);
			ResetLatch(MyLatch);
			if (reported_share > 0)
				SskReportProgress(PROGRESS_TASK, reported_share, 1);
		}
		else
			SskError(SSK_SYSTEM_FAILURE, NULL, "could not read from the solver: %s",
					 strerror(errno));
	}
}

void
SskReceive(void *bytes, size_t size)
{
	for (;;)
	{
		double header;

		ReadAll(&header, sizeof(header));
		if (header < 0)
			break;
		reported_share = header;
	}
	ReadAll(bytes, size);
}

void
SskIsolate(void (*solve)(void *), void (*collect)(void *), void *argument)
{
	reported_share = 0;
	SskReportProgress(PROGRESS_TASK, 0, 1);
	PG_ENSURE_ERROR_CLEANUP(StopChild, (Datum) 0);
	{
		StartChild(solve, argument);
		collect(argument);
	}
	PG_END_ENSURE_ERROR_CLEANUP(StopChild, (Datum) 0);
	StopChild(0, (Datum) 0);
}
