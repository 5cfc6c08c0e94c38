#include "features/damping.h"

#include <math.h>

double
SskDampMany(double halves)
{
	return 1 + log(halves / 2) / 2;
}

const double *
SskDampingTable(int32_t halves)
{
	static double table[SSK_DAMPING_TABLE] = {0, 0.5};
	static int32_t filled = 2;

	SSK_ASSERT(halves < SSK_DAMPING_TABLE);
	for (; filled <= halves; filled++)
		table[filled] = SskDampMany(filled);
	return table;
}
