#include "base/pilot.h"

#include "base/clock.h"

static SskPilot pilot;
static double running_scale; /* 0 outside a pilot */
static SskGrowth step;
static double step_start;

void
SskPilotBegin(double scale)
{
	pilot = (SskPilot){{0}, 0};
	running_scale = scale;
	step = SSK_BY_ROWS;
	step_start = SskClock();
}

SskPilot
SskPilotEnd(void)
{
	SskPilotStep(SSK_FIXED);
	running_scale = 0;
	return pilot;
}

bool
SskPilotIsRunning(void)
{
	return running_scale > 0;
}

SskGrowth
SskPilotStep(SskGrowth growth)
{
	SskGrowth before = step;

	if (SskPilotIsRunning())
	{
		double now = SskClock();

		pilot.seconds[step] += now - step_start;
		step = growth;
		step_start = now;
	}
	return before;
}

void
SskPilotHolds(double pair_bytes)
{
	pilot.pair_bytes = pair_bytes;
}

double
SskPilotScale(void)
{
	return SSK_MAX(running_scale, 1);
}
