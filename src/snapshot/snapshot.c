#include "snapshot/snapshot.h"

#include "snapshot/decode/functions.h"
#include "snapshot/decode/heap.h"
#include "snapshot/decode/timeline_samples.h"
#include "tables/all.h"

static bool fill_tables(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    profile->about.ranks = nl_ranks_one(&profile->ranges, decoded->options.rank);
    profile->about.detail_ranks = decoded->options.keeps_rows ? profile->about.ranks : (nl_span){0};
    profile->about.rank_count = 1;
    profile->about.started = decoded->recording->started;
    NL_EACH_RUN_TABLE (table)
        (*table)->snapshot(decoded);
    NL_EACH_NODE_TABLE (table)
        (*table)->snapshot(decoded);
    return decoded->error->status == NESTLOG_OK;
}

nl_profile *nl_snapshot(const nl_recording *recording, nl_snapshot_options options, nl_error *error)
{
    nl_decoded decoded;
    bool is_filled = nl_decode(&decoded, recording, options, error) && nl_decode_timeline(&decoded) &&
                     nl_decode_holders(&decoded) && nl_decode_functions(&decoded) && nl_add_heap_amounts(&decoded) &&
                     fill_tables(&decoded);
    nl_profile *profile = is_filled ? nl_builder_finish(&decoded.builder) : NULL;
    nl_decoded_free(&decoded);
    if (!profile)
        nl_fail_memory(error);
    return profile;
}
