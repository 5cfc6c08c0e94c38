/* The definition of auto: its two views, and how it mixes them. */
#ifndef SSK_AUTO_H
#define SSK_AUTO_H

#include "kernel/kernel.h"

/* Past this length, a text is long whatever its alphabet. */
#define SSK_AUTO_ALWAYS_LONG 300

extern SskKernel SskAutoView(const SskKernel *kernel, SskView view);
extern bool SskAutoIsLong(SskText text);

#endif
