/* The kinds of kernel and their options. Only this folder knows them. */
#ifndef SSK_KINDS_H
#define SSK_KINDS_H

#include "kernel/kernel.h"

/* The numbers are stored. */
typedef enum SskKind
{
	SSK_KIND_AUTO = 0,
	SSK_KIND_DISTINCT = 1,
	SSK_KIND_LP = 2,
	SSK_KIND_NGRAM = 3,
	SSK_KIND_SPAN = 4,
	SSK_KIND_SSK = 5,
	SSK_KIND_WORD = 6
} SskKind;

#define SSK_KINDS 7

/* In the order in which they print. */
typedef enum SskOption
{
	SSK_OPTION_N,
	SSK_OPTION_LAMBDA,
	SSK_OPTION_THETA,
	SSK_OPTION_GAP,
	SSK_OPTION_NORMALIZED,
	SSK_OPTION_CLEAN,
	SSK_OPTION_IDF,
	SSK_OPTION_BINARY
} SskOption;

#define SSK_OPTIONS 8

extern const char *SskKindName(SskKind kind);
extern bool SskKindTakes(SskKind kind, SskOption option);
extern bool SskKindTakesAllLengths(SskKind kind);
extern SskKernel SskKernelDefault(SskKind kind);

/* Raises an error for parameters out of range; settles those with several spellings. */
extern void SskKernelValidate(SskKernel *kernel);

/* For values given by a user, to whom 0 means neither n=all nor the default theta. */
extern void SskRequireLength(int32_t n);
extern void SskKernelSetTheta(SskKernel *kernel, int32_t theta);

#endif
