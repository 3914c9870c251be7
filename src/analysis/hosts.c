#include "analysis/hosts.h"

#include <stdlib.h>

#include "tables/metadata.h"
#include "tables/rows.h"

nl_hosts nl_hosts_of_kept_ranks(const nl_profile *profile)
{
    nl_hosts hosts = {0};
    NL_EACH_IN (nl_row, row, profile->rows, profile->nodes.items[0].rows) {
        if (hosts.count && hosts.items[hosts.count - 1].rank == row->rank)
            continue;
        const nl_metadata *entry = nl_metadata_find(profile, NL_META_HOST, row->rank);
        NL_APPEND(&hosts, ((nl_host){.rank = row->rank, .name = nl_text_of(profile, entry ? entry->subject : 0)}));
    }
    return hosts;
}

static int compare_ranks(const void *a, const void *b)
{
    return NL_COMPARE(((const nl_host *)a)->rank, ((const nl_host *)b)->rank);
}

const char *nl_host_of(const nl_hosts *hosts, int32_t rank)
{
    const nl_host *host =
        hosts->count ? bsearch(&(nl_host){.rank = rank}, hosts->items, hosts->count, sizeof *host, compare_ranks)
                     : NULL;
    return host ? host->name : "";
}
