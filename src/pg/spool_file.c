#include "pg/spool_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "miscadmin.h"
#include "storage/fd.h"
#include "storage/sharedfileset.h"
#include "utils/wait_event.h"

#include "base/simd.h"

/* The most to read or write between checks for a cancel. */
#define CHUNK_BYTES ((size_t) 4 * 1024 * 1024)

/* A limit that leaves less than this has no memory to spare. */
#define LEAST_BUDGET ((size_t) 512 * 1024)

typedef struct SpoolShared
{
	SharedFileSet files;
	int writers;
} SpoolShared;

struct SskSpool
{
	MemoryContext context;
	size_t budget;		  /* what is left of it */
	dsm_segment *segment; /* NULL until a file is needed */
	SpoolShared *shared;
	int writer;
	int64 written;
	int writers;
	File files[]; /* by writer; 0 until opened */
};

void
SskSpoolSetBudget(SskSpool *spool, size_t budget)
{
	spool->budget = budget >= LEAST_BUDGET ? budget : 0;
}

SskSpool *
SskSpoolCreate(size_t budget, int writers)
{
	SskSpool *spool = SskAllocZero(sizeof(SskSpool) + sizeof(File) * writers);

	spool->context = CurrentMemoryContext;
	spool->writers = writers;
	SskSpoolSetBudget(spool, budget);
	return spool;
}

dsm_handle
SskSpoolShare(SskSpool *spool)
{
	if (spool->segment == NULL)
	{
		spool->segment = dsm_create(sizeof(SpoolShared), 0);
		spool->shared = dsm_segment_address(spool->segment);
		spool->shared->writers = spool->writers;
		SharedFileSetInit(&spool->shared->files, spool->segment);
	}
	return dsm_segment_handle(spool->segment);
}

SskSpool *
SskSpoolAttach(dsm_handle handle, int writer)
{
	dsm_segment *segment = dsm_attach(handle);
	SpoolShared *shared;
	SskSpool *spool;

	if (segment == NULL)
		SskError(SSK_SYSTEM_FAILURE, NULL, "could not attach to the leader's temporary files");
	shared = dsm_segment_address(segment);
	SharedFileSetAttach(&shared->files, segment);
	spool = SskSpoolCreate(0, shared->writers);
	spool->segment = segment;
	spool->shared = shared;
	spool->writer = writer;
	return spool;
}

void
SskSpoolClose(SskSpool *spool)
{
	for (int writer = 0; writer < spool->writers; writer++)
		if (spool->files[writer] > 0)
			FileClose(spool->files[writer]);
	if (spool->segment)
		dsm_detach(spool->segment);
	SskFree(spool);
}

static File
OpenFile(SskSpool *spool, int writer, bool create)
{
	char name[MAXPGPATH];

	if (spool->files[writer] > 0)
		return spool->files[writer];
	SskSpoolShare(spool);
	snprintf(name, sizeof(name), "ssk%d", writer);
	spool->files[writer] = create ? FileSetCreate(&spool->shared->files.fs, name)
								  : FileSetOpen(&spool->shared->files.fs, name, O_RDONLY);
	if (spool->files[writer] <= 0)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not open temporary file \"%s\": %m", name));
	return spool->files[writer];
}

void
SskSpoolOpenFile(SskSpool *spool, int writer)
{
	OpenFile(spool, writer, false);
}

static void
Transfer(File file, char *bytes, SskSpooled block, bool write)
{
	for (size_t done = 0; done < block.size;)
	{
		int size = (int) Min(block.size - done, CHUNK_BYTES);
		off_t offset = (off_t) (block.offset + done);
		ssize_t moved = write
							? FileWrite(file, bytes + done, size, offset, WAIT_EVENT_BUFFILE_WRITE)
							: FileRead(file, bytes + done, size, offset, WAIT_EVENT_BUFFILE_READ);

		if (moved <= 0)
			ereport(ERROR, errcode_for_file_access(),
					errmsg("could not %s temporary file \"%s\": %m", write ? "write to" : "read",
						   FilePathName(file)));
		done += moved;
		CHECK_FOR_INTERRUPTS();
	}
}

SskSpooled
SskSpoolPut(SskSpool *spool, const void *bytes, size_t size)
{
	SskSpooled block = {.writer = spool->writer, .offset = spool->written, .size = size};

	if (size + SSK_CACHE_LINE <= spool->budget)
	{
		MemoryContext caller = MemoryContextSwitchTo(spool->context);

		block.memory = SskCopy(SskAlignUp(SskAlloc(size + SSK_CACHE_LINE)), bytes, size);
		spool->budget -= size + SSK_CACHE_LINE;
		MemoryContextSwitchTo(caller);
		return block;
	}
	Transfer(OpenFile(spool, spool->writer, true), (char *) bytes, block, true);
	spool->written += (int64) size;
	return block;
}

void
SskSpoolRead(SskSpool *spool, SskSpooled block, void *room)
{
	Transfer(OpenFile(spool, block.writer, false), room, block, false);
}

const void *
SskSpoolGet(SskSpool *spool, SskSpooled block, void **copy)
{
	*copy = NULL;
	if (block.memory)
		return block.memory;
	*copy = SskAlloc(block.size + SSK_CACHE_LINE);
	SskSpoolRead(spool, block, SskAlignUp(*copy));
	return SskAlignUp(*copy);
}

/* The server may have closed its own descriptor for the while, so this goes by name. */
void
SskSpoolReadIsolated(const SskSpool *spool, SskSpooled block, void *room)
{
	int file = open(FilePathName(spool->files[block.writer]), O_RDONLY);

	for (size_t done = 0; done < block.size;)
	{
		ssize_t got =
			pread(file, (char *) room + done, block.size - done, (off_t) (block.offset + done));

		if (got <= 0)
			_exit(1);
		done += got;
	}
	close(file);
}
