/* What the index keeps of a row. The layout and the numbers are stored; summary.h explains them. */
#ifndef SSK_ENTRY_H
#define SSK_ENTRY_H

#include "base/host.h"

/* The server's block size, and what its page header leaves of that. */
#ifndef SSK_PAGE_BYTES
#define SSK_PAGE_BYTES 8192
#endif
#define SSK_PAGE_CAPACITY ((size_t) SSK_PAGE_BYTES - 24)
#define SSK_MAX_PAGE_ENTRIES ((int) (SSK_PAGE_CAPACITY / sizeof(SskEntry)))

#define SSK_SIGNATURE_UNIT 64

typedef enum SskEntryKind
{
	SSK_ENTRY_TEXT = 0, /* has a signature, a byte text or both */
	SSK_ENTRY_LONG = 1, /* a piece of the byte text of a long text */
	SSK_ENTRY_BARE = 2, /* too short for any feature */
	SSK_ENTRY_NULL = 3,
	SSK_ENTRY_OPAQUE = 4 /* nothing is known: always a candidate */
} SskEntryKind;

typedef struct SskEntry
{
	uint16_t tid[3]; /* the index's own */
	uint8_t kind;
	uint8_t signature_units;
	uint16_t byte_text_size;
	uint16_t pieces; /* how many entries the row has */
	union
	{
		float step;	   /* of the signature's levels */
		uint32_t hash; /* of a bare text */
	};
	float scale; /* what normalizes the part that the byte text bounds */
} SskEntry;

_Static_assert(sizeof(SskEntry) == 20, "the layout of an entry is stored");

/* An entry, which its signature follows, and its byte text: on a page or on the way to one. */
typedef struct SskItem
{
	const SskEntry *entry;
	const uint8_t *byte_text;
	float bound; /* set by a search: the similarity is no higher */
} SskItem;

SSK_INLINE size_t
SskEntrySize(const SskEntry *entry)
{
	return sizeof(SskEntry) + (size_t) entry->signature_units * SSK_SIGNATURE_UNIT;
}

SSK_INLINE size_t
SskItemSize(SskItem item)
{
	return SskEntrySize(item.entry) + item.entry->byte_text_size;
}

#endif
