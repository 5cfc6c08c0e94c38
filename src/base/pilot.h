/*
 * A pilot runs a job on a sample, to predict the whole. The job itself says
 * what each of its steps grows with, so nothing here knows how it works. Outside
 * a pilot, those calls do nothing.
 */
#ifndef SSK_PILOT_H
#define SSK_PILOT_H

#include "base/host.h"

/* Texts are the distinct ones among the rows. */
typedef enum SskGrowth
{
	SSK_FIXED,
	SSK_BY_ROWS,
	SSK_BY_TEXTS,
	SSK_BY_PAIRS, /* of texts */
	SSK_BY_ROWS_AND_TEXTS
} SskGrowth;

#define SSK_GROWTHS 5

typedef struct SskPilot
{
	double seconds[SSK_GROWTHS];
	double pair_bytes;
} SskPilot;

/* For a job `scale` times the sample. It starts by rows. End it even after an error. */
extern void SskPilotBegin(double scale);
extern SskPilot SskPilotEnd(void);
extern bool SskPilotIsRunning(void);

/* From now on, the job's time grows so. Returns what it grew with before. */
extern SskGrowth SskPilotStep(SskGrowth growth);

/* That much of the job's memory grows with the pairs of texts, and the rest in step with them. */
extern void SskPilotHolds(double pair_bytes);

/* For choices that depend on a job's size, so that a pilot makes the whole job's. Otherwise 1. */
extern double SskPilotScale(void);

#endif
