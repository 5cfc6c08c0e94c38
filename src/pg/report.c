/* The errors, interrupts and progress of base/host.h, as the server provides them. */
#include "pg/call.h"

#include <math.h>

#include "access/parallel.h"
#include "access/xact.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/timestamp.h"

#define QUIET_MICROSECONDS (3 * USECS_PER_SEC)
#define MICROSECONDS_BETWEEN_NOTICES (5 * USECS_PER_SEC)
#define MAX_TASKS 8

void
SskError(SskErrorCode code, const char *hint, const char *format, ...)
{
	static const int states[] = {[SSK_BAD_PARAMETER] = ERRCODE_INVALID_PARAMETER_VALUE,
								 [SSK_MALFORMED] = ERRCODE_INVALID_TEXT_REPRESENTATION,
								 [SSK_OVER_LIMIT] = ERRCODE_PROGRAM_LIMIT_EXCEEDED,
								 [SSK_OUT_OF_RANGE] = ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE,
								 [SSK_OUT_OF_MEMORY] = ERRCODE_OUT_OF_MEMORY,
								 [SSK_SYSTEM_FAILURE] = ERRCODE_SYSTEM_ERROR};
	char message[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	message[pg_mbcliplen(message, (int) strlen(message), sizeof(message) - 1)] = '\0';
	ereport(ERROR, errcode(states[code]), errmsg("%s", message),
			hint != NULL ? errhint("%s", hint) : 0);
}

void
SskWarn(const char *hint, const char *message)
{
	ereport(WARNING, errmsg("%s", message), errhint("%s", hint));
}

void
SskCheckInterrupts(void)
{
	CHECK_FOR_INTERRUPTS();
}

/* Tasks nest, so each has its own clock. */
static TimestampTz *
TaskStart(const char *task, TimestampTz now)
{
	static struct
	{
		char name[NAMEDATALEN];
		TimestampTz start;
	} tasks[MAX_TASKS];
	static int replaced = 0;

	for (int i = 0; i < MAX_TASKS; i++)
		if (strncmp(tasks[i].name, task, NAMEDATALEN - 1) == 0)
			return &tasks[i].start;
	replaced = (replaced + 1) % MAX_TASKS;
	strlcpy(tasks[replaced].name, task, NAMEDATALEN);
	tasks[replaced].start = now;
	return &tasks[replaced].start;
}

void
SskReportProgress(const char *task, double done, double total)
{
	static TimestampTz last_notice = 0;
	TimestampTz now = GetCurrentTimestamp();
	TimestampTz *start = TaskStart(task, now);

	if (done <= 0 || *start < GetCurrentStatementStartTimestamp())
		*start = now;
	if (now - *start < QUIET_MICROSECONDS || now - last_notice < MICROSECONDS_BETWEEN_NOTICES ||
		done >= total || IsParallelWorker())
		return;
	last_notice = now;
	ereport(NOTICE,
			errmsg("%s: %.0f%% done, about %.0f s left", task, floor(100 * done / total),
				   ceil((double) (now - *start) / USECS_PER_SEC * (total - done) / done)),
			errhidestmt(true));
}
