#ifndef SSK_LINKER_TYPE_H
#define SSK_LINKER_TYPE_H

#include "pg/record_datum.h"
#include "pg/stored.h"

#include "link/linker.h"

/* SskStoredArgumentCreate and SskStoredPin, for an ssk_linker. */
extern SskStoredArgument *SskLinkerArgumentCreate(MemoryContext context);
extern const SskLinker *SskLinkerPin(Datum value);

/* SskRequireSameColumns, with the linker's. */
extern void SskRequireLinkerColumns(SskPacker *packer, const char *argument,
									const SskLinker *linker);

#endif
