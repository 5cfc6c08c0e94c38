/*
 * Each call site pins the entry that it is using. When the cache is over its
 * budget, others are dropped at random: dropping the least recently used would
 * miss every time once a query cycles through one more model than fits.
 */
#include "pg/call.h"

#include "access/detoast.h"
#include "common/base64.h"
#include "common/cryptohash.h"
#include "common/pg_prng.h"
#include "common/sha2.h"
#include "miscadmin.h"
#include "nodes/pg_list.h"
#include "utils/hsearch.h"
#include "utils/memutils.h"

#define IDENTITIES 256

/*
 * Long values are hashed and encoded in pieces, to stay cancellable. Whole
 * base64 groups either way.
 */
#define PIECE ((size_t) 12 << 20)

typedef struct Key
{
	SskDigest digest;
	SskUnpacker unpack;
} Key;

typedef struct Entry
{
	Key key;
	MemoryContext context;
	size_t bytes;
	int pins;
	const void *unpacked;
} Entry;

struct SskStoredArgument
{
	MemoryContextCallback release;
	MemoryContext context;
	const char *type;
	SskUnpacker unpack;
	Entry *current;
	SskIdentity *identities; /* by TOAST id, from the second value on */
};

static struct
{
	HTAB *table;
	List *entries; /* the same, to draw from */
	size_t bytes;
	size_t budget;
	pg_prng_state random;
} cache;

Datum
SskStoredMake(const uint8 *bytes, size_t size)
{
	size_t total = VARHDRSZ + sizeof(SskDigest) + size;
	uint8 digest[PG_SHA256_DIGEST_LENGTH];
	struct varlena *value;
	pg_cryptohash_ctx *hash;
	bool failed;

	/* The text form, a third longer, must fit too, or the value could not be dumped. */
	if (total > MaxAllocSize / 3 * 2)
		SskError(SSK_OVER_LIMIT, "Use fewer rows or labels, or a lower n or gap.",
				 "the value would take %zu MB, over the limit of %zu MB", total >> 20,
				 MaxAllocSize / 3 * 2 >> 20);
	value = palloc(total);
	hash = pg_cryptohash_create(PG_SHA256);
	failed = pg_cryptohash_init(hash) < 0;
	for (size_t done = 0; done < size; done += PIECE)
	{
		CHECK_FOR_INTERRUPTS();
		failed |= pg_cryptohash_update(hash, bytes + done, Min(PIECE, size - done)) < 0;
		memcpy(VARDATA(value) + sizeof(SskDigest) + done, bytes + done, Min(PIECE, size - done));
	}
	if (failed || pg_cryptohash_final(hash, digest, sizeof(digest)) < 0)
		elog(ERROR, "could not compute a digest: %s", pg_cryptohash_error(hash));
	pg_cryptohash_free(hash);
	SET_VARSIZE(value, total);
	memcpy(VARDATA(value), digest, sizeof(SskDigest));
	return PointerGetDatum(value);
}

static SskReader
ReaderOf(const struct varlena *plain, const char *type)
{
	SskReader reader = SskReaderOpen(VARDATA_ANY(plain), VARSIZE_ANY_EXHDR(plain), type);

	SskReadBytes(&reader, sizeof(SskDigest));
	return reader;
}

SskReader
SskStoredReader(Datum value, const char *type)
{
	return ReaderOf(PG_DETOAST_DATUM_PACKED(value), type);
}

SskDigest
SskStoredDigest(Datum value)
{
	struct varlena *packed = (struct varlena *) DatumGetPointer(value);
	struct varlena *head = packed;
	SskDigest digest;

	if (VARATT_IS_EXTERNAL(packed) || VARATT_IS_COMPRESSED(packed))
		head = pg_detoast_datum_slice(packed, 0, sizeof(digest));
	if (VARSIZE_ANY_EXHDR(head) < sizeof(digest))
		elog(ERROR, "stored value is too short");
	memcpy(&digest, VARDATA_ANY(head), sizeof(digest));
	if (head != packed)
		pfree(head);
	return digest;
}

SskDigest
SskStoredIdentify(SskIdentity *last, Datum value)
{
	struct varatt_external pointer = {0};

	if (VARATT_IS_EXTERNAL_ONDISK(DatumGetPointer(value)))
		VARATT_EXTERNAL_GET_POINTER(pointer, DatumGetPointer(value));
	if (!OidIsValid(pointer.va_valueid) || last->toast_table != pointer.va_toastrelid ||
		last->toast_value != pointer.va_valueid)
		*last = (SskIdentity){pointer.va_toastrelid, pointer.va_valueid, SskStoredDigest(value)};
	return last->digest;
}

/* Returns false if every entry is pinned. */
static bool
DropOne(void)
{
	int count = list_length(cache.entries);
	int first = (int) pg_prng_uint64_range(&cache.random, 0, Max(count - 1, 0));

	for (int i = 0; i < count; i++)
	{
		ListCell *cell = list_nth_cell(cache.entries, (first + i) % count);
		Entry *entry = lfirst(cell);

		if (entry->pins > 0)
			continue;
		lfirst(cell) = llast(cache.entries);
		cache.entries = list_delete_last(cache.entries);
		cache.bytes -= entry->bytes;
		MemoryContextDelete(entry->context);
		hash_search(cache.table, &entry->key, HASH_REMOVE, NULL);
		return true;
	}
	return false;
}

void
SskStoredSetBudget(size_t bytes)
{
	cache.budget = bytes;
	while (cache.bytes > cache.budget && DropOne())
		;
}

/* An entry keeps scratch memory, which may have grown while it was in use. */
static void
Recount(Entry *entry)
{
	cache.bytes -= entry->bytes;
	entry->bytes = MemoryContextMemAllocated(entry->context, true) + sizeof(Entry);
	cache.bytes += entry->bytes;
	SskStoredSetBudget(cache.budget);
}

static void
Release(void *pointer)
{
	SskStoredArgument *argument = pointer;
	Entry *entry = argument->current;

	if (entry == NULL)
		return;
	argument->current = NULL;
	entry->pins--;
	Recount(entry);
}

SskStoredArgument *
SskStoredArgumentCreate(MemoryContext context, const char *type, SskUnpacker unpack)
{
	SskStoredArgument *argument = MemoryContextAlloc(context, sizeof(SskStoredArgument));

	*argument = (SskStoredArgument){.release = {.func = Release, .arg = argument},
									.context = context,
									.type = type,
									.unpack = unpack};
	MemoryContextRegisterResetCallback(context, &argument->release);
	return argument;
}

static SskDigest
Identify(SskStoredArgument *argument, Datum value)
{
	struct varatt_external pointer;

	if (!VARATT_IS_EXTERNAL_ONDISK(DatumGetPointer(value)) || argument->current == NULL)
		return SskStoredDigest(value);
	VARATT_EXTERNAL_GET_POINTER(pointer, DatumGetPointer(value));
	if (argument->identities == NULL)
		argument->identities =
			MemoryContextAllocZero(argument->context, IDENTITIES * sizeof(SskIdentity));
	return SskStoredIdentify(&argument->identities[pointer.va_valueid % IDENTITIES], value);
}

/* The entry's memory belongs to the caller until it is complete, so an error frees it. */
static Entry *
Unpack(const SskStoredArgument *argument, Datum value, Key key)
{
	struct varlena *plain = PG_DETOAST_DATUM_PACKED(value);
	SskReader reader = ReaderOf(plain, argument->type);
	MemoryContext context = SskUnlimitedContextCreate(CurrentMemoryContext);
	MemoryContext caller = MemoryContextSwitchTo(context);
	const void *unpacked = argument->unpack(&reader);
	Entry *entry;

	if (PointerGetDatum(plain) != value)
		pfree(plain);
	entry = hash_search(cache.table, &key, HASH_ENTER, NULL);
	*entry = (Entry){.key = key, .context = context, .unpacked = unpacked};
	MemoryContextSetParent(context, TopMemoryContext);
	MemoryContextSwitchTo(TopMemoryContext);
	cache.entries = lappend(cache.entries, entry);
	MemoryContextSwitchTo(caller);
	return entry;
}

static const void *
Pin(SskStoredArgument *argument, Entry *entry)
{
	entry->pins++;
	Release(argument);
	argument->current = entry;
	Recount(entry);
	return entry->unpacked;
}

const void *
SskStoredOpen(SskStoredArgument *argument, Datum value)
{
	Key key = {Identify(argument, value), argument->unpack};
	Entry *entry = argument->current;

	if (entry != NULL && memcmp(&entry->key, &key, sizeof(key)) == 0)
		return entry->unpacked;
	if (cache.table == NULL)
	{
		pg_prng_seed(&cache.random, 0);
		cache.table = hash_create("ssk stored values", 16,
								  &(HASHCTL){.keysize = sizeof(Key), .entrysize = sizeof(Entry)},
								  HASH_ELEM | HASH_BLOBS);
	}
	entry = hash_search(cache.table, &key, HASH_FIND, NULL);
	if (entry == NULL)
		entry = Unpack(argument, value, key);
	return Pin(argument, entry);
}

const void *
SskStoredPin(Datum value, const char *type, SskUnpacker unpack)
{
	return SskStoredOpen(SskStoredArgumentCreate(CurrentMemoryContext, type, unpack), value);
}

const void *
SskStoredPinCached(SskDigest digest, SskUnpacker unpack)
{
	Entry *entry =
		cache.table ? hash_search(cache.table, &(Key){digest, unpack}, HASH_FIND, NULL) : NULL;

	return entry ? Pin(SskStoredArgumentCreate(CurrentMemoryContext, NULL, unpack), entry) : NULL;
}

/* PostgreSQL 18 changed the type of the bytes from char to uint8, hence the casts to void. */
char *
SskBase64Encode(const uint8 *bytes, size_t size)
{
	char *encoded = palloc((size + 2) / 3 * 4 + 1);
	char *end = encoded;

	for (size_t done = 0; done < size; done += PIECE)
	{
		int count = (int) Min(PIECE, size - done);

		CHECK_FOR_INTERRUPTS();
		end += pg_b64_encode((const void *) (bytes + done), count, end, pg_b64_enc_len(count));
	}
	*end = '\0';
	return encoded;
}

SskReader
SskBase64Decode(const char *encoded, const char *type)
{
	size_t length = strlen(encoded);
	uint8 *bytes = palloc(length / 4 * 3 + 3);
	SskReader reader = SskReaderOpen(bytes, 0, type);
	size_t size = 0;

	for (size_t done = 0; done < length; done += PIECE)
	{
		int count = (int) Min(PIECE, length - done);
		int decoded =
			pg_b64_decode(encoded + done, count, (void *) (bytes + size), pg_b64_dec_len(count));

		if (decoded < 0)
			SskReaderFail(&reader, "it is not valid base64");
		size += decoded;
		CHECK_FOR_INTERRUPTS();
	}
	return SskReaderOpen(bytes, size, type);
}
