/* Values of the type ssk_kernel. */
#ifndef SSK_KERNEL_DATUM_H
#define SSK_KERNEL_DATUM_H

#include "kernel/sum.h"
#include "pg/stored.h"

#define SSK_KERNEL_TYPE "ssk_kernel"

/* An ssk_kernel, whose weights last as long as the current memory context. */
extern SskSum SskSumFromDatum(Datum value);
extern Datum SskSumToDatum(const SskSum *sum);

/* The same for functions that take no sum. */
extern SskKernel SskKernelFromDatum(Datum value);
extern Datum SskKernelToDatum(const SskKernel *kernel);

/* An ssk_kernel's text and binary forms; input is checked in full. */
extern Datum SskKernelFromString(const char *source);
extern char *SskKernelToString(Datum value);
extern Datum SskKernelFromBytes(const char *bytes, int size);

/* The same unpacking as SskSumFromDatum, for SskStoredOpen (stored.h); returns an SskSum. */
extern void *SskSumUnpack(SskReader *reader);

#endif
