#include "viewers/wording/run.h"

#include "base/text.h"
#include "profile/query.h"
#include "tables/metadata.h"
#include "viewers/wording/units.h"

void nl_add_job(nl_string *string, const nl_profile *profile)
{
    const nl_metadata *program = nl_metadata_find(profile, NL_META_PROGRAM, -1);
    if (program) {
        nl_text_show(string, nl_text_of(profile, program->subject), 40);
        nl_string_add(string, ": ");
    }
    nl_ranks ranks = nl_ranks_of(profile, profile->about.ranks);
    uint32_t count = profile->about.rank_count, hosts = nl_profile_hosts(profile);
    if (!profile->about.ranks_unknown) {
        if (!profile->about.elapsed_ns && nl_ranks_at(ranks, count - 1) == (int32_t)count - 1)
            nl_string_format(string, "%u rank%s", count, count == 1 ? "" : "s");
        else
            nl_ranks_describe(string, ranks);
        if (hosts)
            nl_string_format(string, " on %u host%s", hosts, hosts == 1 ? "" : "s");
        nl_string_add(string, ", ");
    }
}

void nl_add_run(nl_string *string, const nl_profile *profile)
{
    nl_add_job(string, profile);
    nl_add_time(string, nl_profile_run_ns(profile));
}
