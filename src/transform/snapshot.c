#include "transform/snapshot.h"

#include "recording/functions.h"
#include "recording/glimpses.h"
#include "tables/all.h"

static bool fill_draft(nl_reading *reading)
{
    nl_profile *profile = reading->draft.profile;
    profile->about.ranks = nl_ranks_one(&profile->ranges, reading->options.rank);
    profile->about.detail_ranks = reading->options.keeps_rows ? profile->about.ranks : (nl_span){0};
    profile->about.rank_count = 1;
    profile->about.started = reading->recording->started;
    NL_EACH_RUN_TABLE (table)
        (*table)->snapshot(reading);
    NL_EACH_NODE_TABLE (table)
        (*table)->snapshot(reading);
    return reading->error->status == NESTLOG_OK;
}

nl_profile *nl_snapshot(const nl_recording *recording, nl_snapshot_options options, nl_error *error)
{
    nl_reading reading;
    bool is_filled = nl_reading_make(&reading, recording, options, error) && nl_glimpses_read(&reading) &&
                     nl_functions_read(&reading) && fill_draft(&reading);
    nl_profile *profile = is_filled ? nl_draft_finish(&reading.draft) : NULL;
    nl_reading_free(&reading);
    if (!profile)
        nl_fail_memory(error);
    return profile;
}
