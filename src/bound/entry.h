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
	SSK_ENTRY_LONG = 1, /* a piece of the byte text of a text whose longness is 1 */
	SSK_ENTRY_BARE = 2, /* too short for any feature */
	SSK_ENTRY_NULL = 3,
	SSK_ENTRY_OPAQUE = 4, /* nothing is known: always a candidate */
	SSK_ENTRY_MIXED =
		5 /* a text under auto: its byte text, an SskMixture, and perhaps a signature */
} SskEntryKind;

/* Whether the main view's signature bounds it. */
SSK_INLINE bool
SskIsOrdinary(SskEntryKind kind)
{
	return kind == SSK_ENTRY_TEXT || kind == SSK_ENTRY_MIXED;
}

typedef struct SskEntry
{
	uint16_t tid[3]; /* the index's own */
	uint8_t kind;
	uint8_t signature_units;
	uint16_t byte_text_size;
	uint16_t pieces; /* how many entries the row has */
	union
	{
		float step;		   /* of the signature's levels */
		uint32_t hash;	   /* of a bare text */
		uint32_t is_exact; /* of a long one, as in SskMixture */
	};
	float scale; /* what normalizes the (first) part that the byte text bounds */
} SskEntry;

/* It follows the signature. */
typedef struct SskMixture
{
	float scale;	   /* of the second part */
	uint16_t longness; /* in 65,536ths, rounded down */
	bool marks_repeats;
	bool is_exact; /* it is ASCII, and no other such text has this byte text */
} SskMixture;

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
	return sizeof(SskEntry) + (size_t) entry->signature_units * SSK_SIGNATURE_UNIT +
		   (entry->kind == SSK_ENTRY_MIXED ? sizeof(SskMixture) : 0);
}

SSK_INLINE SskMixture *
SskEntryMixture(const SskEntry *entry)
{
	return (SskMixture *) (entry + 1) +
		   (size_t) entry->signature_units * SSK_SIGNATURE_UNIT / sizeof(SskMixture);
}

SSK_INLINE size_t
SskItemSize(SskItem item)
{
	return SskEntrySize(item.entry) + item.entry->byte_text_size;
}

#endif
