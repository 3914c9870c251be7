#include "profile/distinct.h"

#include <math.h>

#include "base/array.h"

static bool has(const nl_distinct *set, uint64_t hash)
{
    NL_EACH (const uint64_t, kept, set->hashes, NL_KEPT_HASHES)
        if (*kept == hash)
            return true;
    return false;
}

void nl_distinct_add(nl_distinct *set, uint64_t hash)
{
    set->count++;
    for (int i = 0; i < NL_KEPT_HASHES && hash && hash != set->hashes[i]; i++) {
        uint64_t kept = set->hashes[i];
        if (!kept || hash < kept) {
            set->hashes[i] = hash;
            hash = kept;
        }
    }
}

nl_distinct nl_distinct_union(const nl_distinct *a, const nl_distinct *b)
{
    nl_distinct both = *a;
    both.is_estimate |= b->is_estimate;
    NL_EACH (const uint64_t, hash, b->hashes, NL_KEPT_HASHES)
        if (*hash && !has(a, *hash))
            nl_distinct_add(&both, *hash);
    if (a->count <= NL_KEPT_HASHES && b->count <= NL_KEPT_HASHES)
        return both;
    int shared = 0;
    NL_EACH (const uint64_t, hash, both.hashes, NL_KEPT_HASHES)
        shared += has(a, *hash) && has(b, *hash);
    double count = round((double)(a->count + b->count) / (1 + (double)shared / NL_KEPT_HASHES));
    both.count = NL_MAX((uint64_t)fmin(count, 0x1p62), NL_MAX(a->count, b->count));
    both.is_estimate |= shared && (shared < NL_KEPT_HASHES || a->count != b->count);
    return both;
}
