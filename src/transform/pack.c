#include "transform/pack.h"

#include <stdlib.h>
#include <string.h>

#include "base/lookup.h"
#include "tables/types.h"

static uint64_t layout(void)
{
#define ITEM_SIZE(type, array) sizeof *((nl_profile *)NULL)->array.items,
    const size_t sizes[] = {NL_PROFILE_ARRAYS(ITEM_SIZE) sizeof(nl_about), NL_METADATA_KINDS};
    return nl_hash_bytes(NL_HASH_START, sizes, sizeof sizes);
}

void nl_pack_describe(const nl_profile *profile, nl_pack_header *header)
{
    memset(header, 0, sizeof *header);
    header->layout = layout();
    header->about = profile->about;
    uint32_t *count = header->counts;
#define DESCRIBE(type, array) *count++ = profile->array.count;
    NL_PROFILE_ARRAYS(DESCRIBE)
}

nl_profile *nl_pack_make_room(const nl_pack_header *header, nl_error *error)
{
    if (header->layout != layout()) {
        nl_fail(error, NESTLOG_ERROR_STATE, "the ranks run builds of nestlog that cannot read each other");
        return NULL;
    }
    nl_profile *profile = calloc(1, sizeof *profile);
    if (profile) {
        profile->about = header->about;
        const uint32_t *count = header->counts;
#define MAKE_ROOM(type, array)                                               \
    profile->array.count = NL_RESERVE(&profile->array, *count) ? *count : 0; \
    count++;
        NL_PROFILE_ARRAYS(MAKE_ROOM)
    }
    if (!(profile = nl_profile_checked(profile)))
        nl_fail_memory(error);
    return profile;
}

void nl_pack_parts(const nl_profile *profile, nl_pack_part parts[NL_PACK_PARTS])
{
#define PART(type, array) \
    *parts++ = (nl_pack_part){profile->array.items, profile->array.count * sizeof *profile->array.items};
    NL_PROFILE_ARRAYS(PART)
}
