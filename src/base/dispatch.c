#include "base/dispatch.h"

SskPath SskActivePath = SSK_PATH_PORTABLE;

SskPath
SskBestPath(void)
{
#ifdef __x86_64__
	/* The builtin also checks that the operating system saves the registers. */
	if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
		  __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
		  __builtin_cpu_supports("popcnt")))
		return SSK_PATH_PORTABLE;
	if (!(__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
		  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
		  __builtin_cpu_supports("avx512vnni")))
		return SSK_PATH_AVX2;
	return SSK_PATH_AVX512;
#else
	return SSK_PATH_PORTABLE;
#endif
}
