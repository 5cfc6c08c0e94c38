/*
 * The choice of vector path. Each NAME.simd.c is compiled once for every path
 * and names its functions with SSK_VARIANT (simd.h). Its header declares them
 * with SSK_DECLARE_VARIANTS, and callers write SSK_DISPATCH(Name)(arguments).
 */
#ifndef SSK_DISPATCH_H
#define SSK_DISPATCH_H

typedef enum SskPath
{
	SSK_PATH_PORTABLE,
	SSK_PATH_AVX2,
	SSK_PATH_AVX512
} SskPath;

/* The path in use; never above SskBestPath(). */
extern SskPath SskActivePath;

/* The widest path that this processor and its operating system support. */
extern SskPath SskBestPath(void);

#ifdef __x86_64__
#define SSK_DECLARE_VARIANTS(type, name, parameters)                                               \
	extern type name##Portable parameters;                                                         \
	extern type name##Avx2 parameters;                                                             \
	extern type name##Avx512 parameters
#define SSK_DISPATCH(name)                                                                         \
	(SskActivePath == SSK_PATH_AVX512 ? name##Avx512                                               \
	 : SskActivePath == SSK_PATH_AVX2 ? name##Avx2                                                 \
									  : name##Portable)

/* For an algorithm that counts bits: some processors have all of the AVX-512 path but that. */
#define SSK_DISPATCH_COUNTING(name)                                                                \
	(SskActivePath == SSK_PATH_AVX512 && !__builtin_cpu_supports("avx512vpopcntdq")                \
		 ? name##Avx2                                                                              \
		 : SSK_DISPATCH(name))
#else
#define SSK_DECLARE_VARIANTS(type, name, parameters) extern type name##Portable parameters
#define SSK_DISPATCH(name) name##Portable
#define SSK_DISPATCH_COUNTING SSK_DISPATCH
#endif

#endif
