/*
 * Runs a solver where it can do no harm: libsvm and liblinear cannot be
 * interrupted, and crash when memory runs out. Like base/host.h, this is provided by
 * the program around us; the server's side is pg/solver_process.c.
 */
#ifndef SSK_ISOLATE_H
#define SSK_ISOLATE_H

#include "learn/library.h"

/*
 * `solve` runs in a copy of this process. It may call nothing of base/host.h, only
 * the C library, SskSend and SskSendProgress. `collect` runs here, and calls
 * SskReceive once for each SskSend, with the same size. A solver that dies is
 * an error.
 */
extern void SskIsolate(void (*solve)(void *), void (*collect)(void *), void *argument);

extern void SskSend(const void *bytes, size_t size);
extern void SskSendProgress(double share_done);
extern void SskReceive(void *bytes, size_t size);

/* How many parallel workers to use for functions that take one process about so long. */
extern int SskPlanSolvers(double seconds, int32_t functions, double bytes_each);

/* SskJobRun, for liblinear, shared with workers; pg/solver_team.c. Its store is all in the spool.
 */
extern void SskJobShare(const SskJob *job, int workers, SskAnswerReceiver receive, void *argument);

#endif
