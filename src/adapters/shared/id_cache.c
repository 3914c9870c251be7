#include "adapters/shared/id_cache.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/lookup.h"

typedef struct nl_id_entry {
    struct nl_id_entry *next;
    int32_t id;
    size_t bytes;
    char key[];
} entry;

/* Two threads may add the same key. They have the same id, so the older entry is merely never found. */
static void remember(nl_id_cache *cache, entry *_Atomic *bucket, const void *key, size_t bytes, int32_t id)
{
    entry *added = cache->count < NL_MOST_CACHED_IDS ? malloc(sizeof *added + bytes) : NULL;
    if (!added)
        return;
    *added = (entry){.next = *bucket, .id = id, .bytes = bytes};
    memcpy(added->key, key, bytes);
    while (!atomic_compare_exchange_weak(bucket, &added->next, added))
        continue;
    cache->count++;
}

int32_t nl_cached_id(nl_id_cache *cache, const void *key, size_t bytes, int32_t (*make)(const void *key))
{
    entry *_Atomic *bucket = &cache->buckets[nl_hash_bytes(NL_HASH_START, key, bytes) % NL_ID_CACHE_BUCKETS];
    for (const entry *known = *bucket; known; known = known->next)
        if (known->bytes == bytes && memcmp(known->key, key, bytes) == 0)
            return known->id;
    int their_errno = errno;
    int32_t id = make(key);
    if (id)
        remember(cache, bucket, key, bytes, id);
    errno = their_errno;
    return id;
}
