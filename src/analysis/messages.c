#include "analysis/messages.h"

#include <math.h>

#include "tables/messages.h"
#include "tables/metadata.h"

static void add(nl_volume *sum, const nl_flow *flow)
{
    sum->messages += (double)flow->messages;
    sum->bytes += (double)flow->bytes;
}

nl_volume nl_flows_volume(const nl_flows *flows)
{
    nl_volume sum = {0};
    NL_EACH (const nl_flow, flow, flows->items, flows->count)
        add(&sum, flow);
    return sum;
}

nl_volume nl_share_within_hosts(const nl_profile *profile)
{
    nl_volume within = {0}, all = nl_flows_volume(&profile->flows);
    const nl_metadata *host = NULL;
    NL_EACH (const nl_flow, flow, profile->flows.items, profile->flows.count) {
        if (flow == profile->flows.items || flow[-1].from != flow->from)
            host = nl_metadata_find(profile, NL_META_HOST, flow->from);
        if (!host || (profile->about.rank_count == 1 && flow->to != flow->from))
            return (nl_volume){.messages = NAN, .bytes = NAN};
        if (nl_ranks_has(nl_ranks_of(profile, host->ranks), flow->to))
            add(&within, flow);
    }
    return (nl_volume){.messages = within.messages / all.messages, .bytes = within.bytes / all.bytes};
}
