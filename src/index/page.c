#include "index/page.h"

#include "access/generic_xlog.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/rel.h"

#include "pg/call.h"
#include "bound/signature.h"

#define MAGIC 0x53534B49
#define FORMAT_VERSION 2
#define META_BLOCK 0
#define MAP_BYTES (SSK_HASHES * sizeof(uint16))
#define REINDEX_HINT "Rebuild it with REINDEX."

typedef struct MetaPage
{
	uint32 magic;
	uint32 version;
	char unicode_version[16];
	uint32 has_bucket_map;
	uint32 kernel_size;
	uint8 kernel[FLEXIBLE_ARRAY_MEMBER];
} MetaPage;

/* With idf, this follows the kernel, unaligned. */
typedef struct Fitted
{
	uint32 size;
	SskDigest digest;
} Fitted;

/* What a backend keeps in rd_amcache. */
typedef struct Cache
{
	SskIndexMeta meta;
	bool unicode_is_recorded;
	bool bucket_map_is_read;
	uint16 bucket_map[FLEXIBLE_ARRAY_MEMBER];
} Cache;

StaticAssertDecl(SSK_PAGE_CAPACITY == BLCKSZ - SizeOfPageHeaderData, "entries must fit the pages");

static void
RefuseDamaged(Relation index)
{
	ereport(ERROR, errcode(ERRCODE_INDEX_CORRUPTED),
			errmsg("index \"%s\" has a damaged page", RelationGetRelationName(index)),
			errhint(REINDEX_HINT));
}

Buffer
SskIndexExtend(Relation index, ForkNumber fork)
{
#if PG_VERSION_NUM >= 160000
	return ExtendBufferedRel(BMR_REL(index), fork, NULL, 0);
#else
	Buffer buffer;

	LockRelationForExtension(index, ExclusiveLock);
	buffer = ReadBufferExtended(index, fork, P_NEW, RBM_NORMAL, NULL);
	UnlockRelationForExtension(index, ExclusiveLock);
	return buffer;
#endif
}

void
SskIndexAppendPage(Relation index, ForkNumber fork, const PGAlignedBlock *page)
{
	Buffer buffer = SskIndexExtend(index, fork);

	LockBuffer(buffer, BUFFER_LOCK_EXCLUSIVE);
	memcpy(BufferGetPage(buffer), page->data, BLCKSZ);
	MarkBufferDirty(buffer);
	UnlockReleaseBuffer(buffer);
}

static void
SetCache(Relation index, Cache *cache)
{
	if (index->rd_amcache != NULL)
		pfree(index->rd_amcache);
	index->rd_amcache = cache;
}

static BlockNumber
BlocksFor(Size size)
{
	return (size + SSK_PAGE_CAPACITY - 1) / SSK_PAGE_CAPACITY;
}

static void
AppendBytes(Relation index, ForkNumber fork, const void *bytes, Size size)
{
	for (Size done = 0; done < size; done += SSK_PAGE_CAPACITY)
	{
		Size count = Min(size - done, SSK_PAGE_CAPACITY);
		PGAlignedBlock page;

		CHECK_FOR_INTERRUPTS();
		PageInit(page.data, BLCKSZ, 0);
		memcpy(PageGetContents(page.data), (const char *) bytes + done, count);
		((PageHeader) page.data)->pd_lower += count;
		SskIndexAppendPage(index, fork, &page);
	}
}

static void
ReadBytes(Relation index, BlockNumber block, void *bytes, Size size)
{
	for (Size done = 0; done < size; done += SSK_PAGE_CAPACITY)
	{
		Buffer buffer = ReadBuffer(index, block++);

		LockBuffer(buffer, BUFFER_LOCK_SHARE);
		memcpy((char *) bytes + done, PageGetContents(BufferGetPage(buffer)),
			   Min(size - done, SSK_PAGE_CAPACITY));
		UnlockReleaseBuffer(buffer);
	}
}

void
SskIndexWriteMeta(Relation index, ForkNumber fork, const SskKernel *kernel,
				  const uint16 *bucket_map)
{
	PGAlignedBlock page;
	PageHeader header = (PageHeader) page.data;
	MetaPage *stored = (MetaPage *) PageGetContents(page.data);
	SskWriter writer = {0};
	SskKernel unfitted = *kernel;
	Datum value = SskKernelToDatum(kernel);
	Fitted fitted = {kernel->idf ? VARSIZE(DatumGetPointer(value)) : 0, SskStoredDigest(value)};

	/* A table made in this transaction is truncated in place, with its indexes' caches kept. */
	SetCache(index, NULL);

	unfitted.weights = NULL;
	SskKernelWrite(&unfitted, &writer);
	if (kernel->idf)
		SskWriteBytes(&writer, &fitted, sizeof(fitted));
	PageInit(page.data, BLCKSZ, 0);
	stored->magic = MAGIC;
	stored->version = FORMAT_VERSION;
	strlcpy(stored->unicode_version, SskUnicodeVersion(), sizeof(stored->unicode_version));
	stored->has_bucket_map = bucket_map != NULL;
	stored->kernel_size = writer.size;
	memcpy(stored->kernel, writer.bytes, writer.size);
	header->pd_lower += offsetof(MetaPage, kernel) + writer.size;
	SskIndexAppendPage(index, fork, &page);
	AppendBytes(index, fork, DatumGetPointer(value), fitted.size);
	AppendBytes(index, fork, bucket_map, bucket_map != NULL ? MAP_BYTES : 0);
	pfree(DatumGetPointer(value));
}

static SskIndexMeta
ReadMeta(Relation index)
{
	Buffer buffer = ReadBuffer(index, META_BLOCK);
	const MetaPage *stored = (MetaPage *) PageGetContents(BufferGetPage(buffer));
	SskIndexMeta meta;
	SskReader reader;
	SskKernel usual = SskComparingKernel();
	SskDigest usual_digest;
	Fitted fitted;

	LockBuffer(buffer, BUFFER_LOCK_SHARE);
	if (stored->magic != MAGIC)
		RefuseDamaged(index);
	if (stored->version < 1 || stored->version > FORMAT_VERSION)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("index \"%s\" has format %u, which this release of ssk cannot read",
					   RelationGetRelationName(index), stored->version),
				errhint(REINDEX_HINT));
	if (stored->kernel_size > BLCKSZ / 2)
		RefuseDamaged(index);

	reader = SskReaderOpen(stored->kernel, stored->kernel_size, "ssk_kernel");
	meta.kernel = SskKernelRead(&reader);
	fitted = (Fitted){0, SskStoredDigest(SskKernelToDatum(&meta.kernel))};
	if (meta.kernel.idf)
		memcpy(&fitted, SskReadBytes(&reader, sizeof(fitted)), sizeof(fitted));
	meta.digest = fitted.digest;
	meta.fitted_size = fitted.size;
	meta.has_bucket_map = stored->has_bucket_map;
	meta.first_entry_block =
		META_BLOCK + 1 + BlocksFor(fitted.size) + (meta.has_bucket_map ? BlocksFor(MAP_BYTES) : 0);
	meta.is_outdated = stored->version == 1 && (!SskKernelIsBilinear(&meta.kernel) ||
												meta.kernel.clean == SSK_CLEAN_WORDS ||
												SskKernelPart(&meta.kernel, 0).by_words);
	usual_digest = SskStoredDigest(SskKernelToDatum(&usual));
	meta.has_default_kernel = memcmp(&meta.digest, &usual_digest, sizeof(SskDigest)) == 0;
	UnlockReleaseBuffer(buffer);
	return meta;
}

SskIndexMeta
SskIndexGetMeta(Relation index)
{
	if (index->rd_amcache == NULL)
	{
		SskIndexMeta meta = ReadMeta(index);

		SetCache(index, MemoryContextAllocZero(index->rd_indexcxt, sizeof(Cache)));
		((Cache *) index->rd_amcache)->meta = meta;
	}
	return ((Cache *) index->rd_amcache)->meta;
}

Datum
SskIndexReadKernel(Relation index)
{
	SskIndexMeta meta = SskIndexGetMeta(index);
	struct varlena *value;

	if (meta.fitted_size == 0)
		return SskKernelToDatum(&meta.kernel);
	value = palloc(Max(meta.fitted_size, VARHDRSZ));
	ReadBytes(index, META_BLOCK + 1, value, meta.fitted_size);
	if (!VARATT_IS_4B_U(value) || VARSIZE(value) != meta.fitted_size)
		RefuseDamaged(index);
	return PointerGetDatum(value);
}

SskKernel
SskIndexOpenKernel(Relation index)
{
	SskIndexMeta meta = SskIndexGetMeta(index);
	const SskSum *sum;
	Datum value;

	if (meta.fitted_size == 0)
		return meta.kernel;
	sum = SskStoredPinCached(meta.digest, SskSumUnpack);
	if (sum != NULL)
		return *SskOnlyKernel(sum);
	value = SskIndexReadKernel(index);
	sum = SskStoredPin(value, SSK_KERNEL_TYPE, SskSumUnpack);
	pfree(DatumGetPointer(value));
	return *SskOnlyKernel(sum);
}

/* Above 0 if our Unicode version is newer than the locked first page's. */
static double
UnicodeLead(Buffer buffer)
{
	const MetaPage *stored = (MetaPage *) PageGetContents(BufferGetPage(buffer));

	return strtod(SskUnicodeVersion(), NULL) - strtod(stored->unicode_version, NULL);
}

/* A row that is recorded later than this reads the page is too new for the caller's snapshot. */
bool
SskIndexIsUsable(Relation index)
{
	Buffer buffer;
	bool knows_characters;

	if (SskIndexGetMeta(index).is_outdated)
		return false;
	buffer = ReadBuffer(index, META_BLOCK);
	LockBuffer(buffer, BUFFER_LOCK_SHARE);
	knows_characters = UnicodeLead(buffer) >= 0;
	UnlockReleaseBuffer(buffer);
	return knows_characters;
}

void
SskIndexRecordUnicode(Relation index)
{
	Buffer buffer;

	SskIndexGetMeta(index);
	if (((Cache *) index->rd_amcache)->unicode_is_recorded)
		return;
	buffer = ReadBuffer(index, META_BLOCK);
	LockBuffer(buffer, BUFFER_LOCK_EXCLUSIVE);
	if (UnicodeLead(buffer) > 0)
	{
		GenericXLogState *record = GenericXLogStart(index);
		MetaPage *stored =
			(MetaPage *) PageGetContents(GenericXLogRegisterBuffer(record, buffer, 0));

		strlcpy(stored->unicode_version, SskUnicodeVersion(), sizeof(stored->unicode_version));
		GenericXLogFinish(record);
	}
	UnlockReleaseBuffer(buffer);
	((Cache *) index->rd_amcache)->unicode_is_recorded = true;
}

const uint16 *
SskIndexGetBucketMap(Relation index)
{
	Cache *cache;

	if (!SskIndexGetMeta(index).has_bucket_map)
		return NULL;
	cache = index->rd_amcache;
	if (cache->bucket_map_is_read)
		return cache->bucket_map;

	index->rd_amcache = cache = repalloc(cache, sizeof(Cache) + MAP_BYTES);
	ReadBytes(index, cache->meta.first_entry_block - BlocksFor(MAP_BYTES), cache->bucket_map,
			  MAP_BYTES);
	cache->bucket_map_is_read = true;
	return cache->bucket_map;
}

bool
SskIndexServes(const SskIndexMeta *meta, Datum kernel)
{
	SskDigest digest;

	if (kernel == (Datum) 0)
		return meta->has_default_kernel;
	digest = SskStoredDigest(kernel);
	return memcmp(&digest, &meta->digest, sizeof(digest)) == 0;
}

Size
SskPageFreeSpace(Page page)
{
	return PageIsNew(page) ? SSK_PAGE_CAPACITY : PageGetExactFreeSpace(page);
}

void
SskPageAdd(Page page, SskItem item)
{
	PageHeader header = (PageHeader) page;

	SSK_ASSERT(SskItemSize(item) <= SskPageFreeSpace(page));
	if (PageIsNew(page))
		PageInit(page, BLCKSZ, 0);
	memcpy(page + header->pd_lower, item.entry, SskEntrySize(item.entry));
	header->pd_lower += SskEntrySize(item.entry);
	header->pd_upper -= item.entry->byte_text_size;
	memcpy(page + header->pd_upper, item.byte_text, item.entry->byte_text_size);
}

int
SskPageItems(Relation index, Page page, SskItem items[SSK_MAX_PAGE_ENTRIES])
{
	Size lower = ((PageHeader) page)->pd_lower;
	Size entry_at = SizeOfPageHeaderData;
	int byte_text_at = BLCKSZ;
	int count = 0;

	if (PageIsNew(page))
		return 0;
	while (entry_at + sizeof(SskEntry) <= lower)
	{
		const SskEntry *entry = (const SskEntry *) (page + entry_at);

		entry_at += SskEntrySize(entry);
		byte_text_at -= entry->byte_text_size;
		items[count].entry = entry;
		items[count++].byte_text = (const uint8 *) page + byte_text_at;
	}
	if (entry_at != lower || byte_text_at != ((PageHeader) page)->pd_upper)
		RefuseDamaged(index);
	return count;
}
