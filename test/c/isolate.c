/* learn/isolate.h without a second process, so that the sanitizers see the solvers' glue too. */
#include "learn/isolate.h"

#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"

static SskWriter sent;
static size_t received;

void
SskIsolate(void (*solve)(void *), void (*collect)(void *), void *argument)
{
	sent = (SskWriter){0};
	received = 0;
	solve(argument);
	collect(argument);
	SskFree(sent.bytes);
}

void
SskSend(const void *bytes, size_t size)
{
	SskWriteBytes(&sent, bytes, size);
}

void
SskSendProgress(double share_done)
{
	if (!(share_done >= 0 && share_done <= 1))
		abort();
}

void
SskReceive(void *bytes, size_t size)
{
	if (received + size > sent.size)
		abort();
	memcpy(bytes, sent.bytes + received, size);
	received += size;
}

int
SskPlanSolvers(double seconds, int32_t functions, double bytes_each)
{
	return 0;
}

void
SskJobShare(const SskJob *job, int workers, SskAnswerReceiver receive, void *argument)
{
	abort();
}
