/*
 * From a part's raw values to a kernel's. Normalized, a part gives
 * K(s, t) / sqrt(K(s, s) K(t, t)), and a sum of parts is divided by sqrt(a b),
 * where a and b count the parts that each text is long enough for. Otherwise,
 * each text gets back the lambda^n that was factored out.
 */
#ifndef SSK_NORMALIZE_H
#define SSK_NORMALIZE_H

#include <math.h>

#include "kernel/kernel.h"
#include "kernel/pair/algorithms.h"

/* value / sqrt(a_self * b_self), or 0 if the value is. */
SSK_INLINE double
SskNormalize(SskBigFloat value, SskBigFloat a_self, SskBigFloat b_self)
{
	const double safe = 1e150; /* two numbers below it can be multiplied */
	double a = a_self.fraction;
	double b = b_self.fraction;
	int32_t exponent = value.exponent - (a_self.exponent + b_self.exponent) / 2;
	double ratio;

	if (value.fraction == 0)
		return 0;

	/* One root is exact more often: proportional counts then give exactly 1. */
	ratio = value.fraction / (a < safe && b < safe ? sqrt(a * b) : sqrt(a) * sqrt(b));
	return exponent == 0 ? ratio : ldexp(ratio, exponent);
}

SSK_INLINE double
SskPartFactor(const SskPart *part)
{
	double factor = 1;

	for (int i = 0; i < part->n; i++)
		factor *= part->lambda;
	return factor;
}

/* One text's share of that: what turns its weights under a part into its vector's values. */
SSK_INLINE double
SskPartScale(const SskKernel *kernel, const SskPart *part, SskBigFloat self, int parts)
{
	if (!kernel->normalized)
		return SskPartFactor(part);
	return SskNormalize((SskBigFloat){self.fraction > 0, 0}, self, (SskBigFloat){parts, 0});
}

#endif
