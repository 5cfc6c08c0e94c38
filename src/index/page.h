/*
 * The index on disk. Format 1 has the same layout as 2, but no idf. It cut words
 * differently, and had another auto.
 *
 * Block 0 holds the format version, the kernel, and the newest Unicode version
 * that any row was cleaned with. With idf, the fitted kernel follows. If the build had enough rows
 * to learn a bucket map (bound/bucket_map.h) from, that comes next. Every other block holds
 * entries, in no order, and a scan reads them all. An entry never moves to
 * another page, so one page lock at a time is all that anyone needs.
 *
 *		page header | entry, signature | entry, signature | ... free ... | byte text | byte text
 *														  pd_lower	 pd_upper
 *
 * Byte texts run backwards from the end of the page, in the order of their
 * entries. They lie apart so that a search, which reads few, need not load them.
 * bound/summary.h says what signatures and byte texts are.
 */
#ifndef SSK_PAGE_H
#define SSK_PAGE_H

#include "postgres.h"

#include "common/relpath.h"
#include "storage/buf.h"
#include "storage/bufpage.h"
#include "storage/itemptr.h"
#include "utils/relcache.h"

#include "bound/entry.h"
#include "kernel/kernel.h"
#include "pg/stored.h"

static inline ItemPointerData
SskEntryTid(const SskEntry *entry)
{
	ItemPointerData tid;

	memcpy(&tid, entry->tid, sizeof(tid));
	return tid;
}

/* What the first page says. */
typedef struct SskIndexMeta
{
	SskKernel kernel;	/* without weights */
	SskDigest digest;	/* with them */
	uint32 fitted_size; /* of that ssk_kernel, or 0 without idf */
	bool has_default_kernel;
	bool is_outdated; /* its entries are for an earlier release's cleaning or auto */
	bool has_bucket_map;
	BlockNumber first_entry_block;
} SskIndexMeta;

/* Writes the pages before the entries, without logging them. The bucket map may be NULL. */
extern void SskIndexWriteMeta(Relation index, ForkNumber fork, const SskKernel *kernel,
							  const uint16 *bucket_map);
extern SskIndexMeta SskIndexGetMeta(Relation index);

/*
 * The kernel with any weights: as a new value, and unpacked for the life of the
 * current memory context.
 */
extern Datum SskIndexReadKernel(Relation index);
extern SskKernel SskIndexOpenKernel(Relation index);

/* NULL if there is none. Lasts only until the next lock is taken, which may flush caches. */
extern const uint16 *SskIndexGetBucketMap(Relation index);

/* Adds a page of zeros, and returns it pinned but not locked. */
extern Buffer SskIndexExtend(Relation index, ForkNumber fork);

/* Adds a copy of a page, without logging it. */
extern void SskIndexAppendPage(Relation index, ForkNumber fork, const PGAlignedBlock *page);

/* Whether its entries are for texts as we clean them. That can change with any insert. */
extern bool SskIndexIsUsable(Relation index);

/* Call it before adding a row whose cleaning depends on our Unicode tables. */
extern void SskIndexRecordUnicode(Relation index);

/* Whether this ssk_kernel, or auto if that is 0, is the index's. */
extern bool SskIndexServes(const SskIndexMeta *meta, Datum kernel);

/* These three take a page of zeros, which a crash can leave, as empty. */
extern Size SskPageFreeSpace(Page page);
extern void SskPageAdd(Page page, SskItem item);
extern int SskPageItems(Relation index, Page page, SskItem items[SSK_MAX_PAGE_ENTRIES]);

#endif
