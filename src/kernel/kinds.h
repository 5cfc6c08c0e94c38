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
	SSK_OPTION_BINARY,
	SSK_OPTION_SUBLINEAR
} SskOption;

#define SSK_OPTIONS 9

extern const char *SskKindName(SskKind kind);
extern bool SskKindTakes(SskKind kind, SskOption option);
extern bool SskKindTakesAllLengths(SskKind kind);
extern SskKernel SskKernelDefault(SskKind kind);

/* One kernel of a text form, after which `*next` is left. For `weights`, see SskKernelParse. */
extern SskKernel SskKernelParseNext(const char **next, char **weights);
extern bool SskAcceptToken(const char **next, const char *token);
extern void SskRefuseKernelSyntax(const char *expected) __attribute__((noreturn));

/* The fewest digits that read back as the same number. */
#define SSK_DOUBLE_TEXT 32
extern void SskFormatDouble(char buffer[SSK_DOUBLE_TEXT], double value);

/* In a binary form, it stands for the kind. */
#define SSK_SUM_TAG 127
#define SSK_KERNEL_FORMAT 2

/* Raises an error for parameters out of range; settles those with several spellings. */
extern void SskKernelValidate(SskKernel *kernel);

/* For values given by a user, to whom 0 means neither n=all nor the default theta. */
extern void SskRequireLength(int32_t n);
extern void SskKernelSetTheta(SskKernel *kernel, int32_t theta);

#endif
