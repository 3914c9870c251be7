/* Remembers the id for what a host passes at every call, such as a label or an address. Registering a name takes the
 * process's lock, and may first have to demangle it. A hit here takes no lock. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* Past the limit, new keys are registered at each use. So a program that makes names without end costs no memory here.
 */
enum { NL_ID_CACHE_BUCKETS = 2048, NL_MOST_CACHED_IDS = 16384 };

/* It starts as zero. Entries are only added, at the head of a chain. */
typedef struct {
    _Atomic uint32_t count;
    struct nl_id_entry *_Atomic buckets[NL_ID_CACHE_BUCKETS];
} nl_id_cache;

/* The id of an event or a metric. `make` gives it for a new key; its 0, a failure, is not remembered. */
int32_t nl_cached_id(nl_id_cache *cache, const void *key, size_t bytes, int32_t (*make)(const void *key));
