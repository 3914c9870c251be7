/* Faults in the pattern of messages. */
#include "analysis/messages.h"
#include "tables/metadata.h"

#include <stdlib.h>

#include "analysis/rules/rules.h"
#include "profile/query.h"
#include "tables/messages.h"
#include "tables/sizes.h"

#define LONGEST_BUSY_CALL_NS 50e3 /* a longer call with a small message is waiting */
#define VERY_MANY 10000           /* messages a rank */
#define NEARLY_ALL 0.9            /* of the other ranks */
#define MOSTLY_ACROSS 0.7         /* of the bytes */
enum { LAST_SMALL_BIN = 10, LEAST_RANKS_FOR_A_HUB = 4, LEAST_MESSAGES_TO_A_HUB = 50 };

/* The mean time of point-to-point calls with small messages, or with large ones. `node` gets the path with the most. */
static double time_in_messages(const nl_profile *profile, bool are_small, uint32_t *node)
{
    double total_ns = 0, most_ns = 0;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const nl_node *call = &profile->nodes.items[i];
        nl_call_kind kind = nl_node_meaning(profile, call).call;
        double own_ns = 0;
        if (!call->sizes.count || !nl_is_point_to_point(kind))
            continue;
        NL_EACH_IN (nl_size, size, profile->sizes, call->sizes) {
            bool is_busy = (double)size->time_ns / (double)size->calls < LONGEST_BUSY_CALL_NS &&
                           (size->bin || !nl_is_poll(kind)); /* so is a poll in vain */
            if (are_small ? size->bin <= LAST_SMALL_BIN && is_busy : size->bin > LAST_SMALL_BIN)
                own_ns += (double)size->time_ns;
        }
        total_ns += own_ns;
        *node = own_ns > most_ns ? i : *node;
        most_ns = NL_MAX(most_ns, own_ns);
    }
    return total_ns / profile->about.rank_count;
}

void nl_find_small_messages(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    nl_volume all = nl_flows_volume(&profile->matrix);
    nl_finding finding = nl_finding_of(NL_FOUND_SMALL_MESSAGES, 0, 0);
    finding.stake_ns = time_in_messages(profile, true, &finding.node);
    finding.traffic.messages = all.messages / profile->about.rank_count;
    finding.traffic.bytes = all.bytes / profile->about.rank_count;
    bool are_small = all.bytes < all.messages * (double)nl_size_most(LAST_SMALL_BIN);
    if (are_small && finding.traffic.messages >= VERY_MANY && finding.stake_ns >= NL_HEAVY * context->run_ns)
        nl_tell(context, finding);
}

static int compare_receivers(const void *a, const void *b)
{
    return NL_COMPARE(((const nl_flow *)a)->to, ((const nl_flow *)b)->to);
}

/* What a hub sends back does not count against it. */
static void weigh_receiver(nl_rule_context *context, const nl_flow *flows, uint32_t count)
{
    const nl_profile *profile = context->profile;
    nl_finding finding = nl_finding_of(NL_FOUND_HUB, NL_COSTLY * context->run_ns, 0);
    double senders = 0, kept = nl_ranks_count(nl_kept_ranks(profile)), others = 0;
    NL_EACH (const nl_flow, flow, flows, count) {
        if (flow->from == flow->to)
            continue;
        senders++;
        finding.traffic.messages += (double)flow->messages;
        finding.traffic.bytes += (double)flow->bytes;
    }
    if (kept < LEAST_RANKS_FOR_A_HUB || senders < NEARLY_ALL * (kept - 1) ||
        finding.traffic.messages < LEAST_MESSAGES_TO_A_HUB * senders)
        return;
    NL_EACH (const nl_flow, flow, profile->flows.items, profile->flows.count)
        others += flow->from == flows->to ? 0 : (double)flow->messages;
    finding.rank = flows->to;
    finding.traffic.share = finding.traffic.messages / others;
    finding.traffic.messages /= senders;
    finding.traffic.bytes /= senders;
    if (finding.traffic.share > 2.0 / 3)
        nl_tell(context, finding);
}

void nl_find_hub(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    if (!(nl_profile_mpi_share(profile) >= NL_COSTLY) || !nl_profile_is_whole_run(profile))
        return;
    nl_flows sorted = {0};
    NL_EACH (const nl_flow, flow, profile->flows.items, profile->flows.count)
        NL_APPEND(&sorted, *flow);
    nl_sort(sorted.items, sorted.count, sizeof(nl_flow), compare_receivers);
    for (uint32_t first = 0, end = 0; first < sorted.count; first = end) {
        while (end < sorted.count && sorted.items[end].to == sorted.items[first].to)
            end++;
        weigh_receiver(context, sorted.items + first, end - first);
    }
    context->found.list.failed |= sorted.failed;
    free(sorted.items);
}

/* Another placement can help only if hosts have several ranks, and ranks do not all talk to each other. */
void nl_find_traffic_across_hosts(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    uint32_t hosts = nl_profile_hosts(profile), ranks = profile->about.rank_count;
    if (!profile->exchange.count || hosts < 2 || ranks < 2 * hosts || !nl_profile_is_whole_run(profile))
        return;
    const nl_exchange *exchange = profile->exchange.items;
    nl_finding finding = nl_finding_of(NL_FOUND_ACROSS_HOSTS, 0, 0);
    finding.traffic.share = 1 - nl_share_within_hosts(profile).bytes;
    finding.traffic.bytes = nl_flows_volume(&profile->matrix).bytes / ranks;
    finding.stake_ns = finding.traffic.share * time_in_messages(profile, false, &finding.node);
    bool has_few_peers = 2 * exchange->peers.sum <= (nl_u128)exchange->senders * ranks;
    if (has_few_peers && finding.traffic.share >= MOSTLY_ACROSS && finding.stake_ns >= NL_COSTLY * context->run_ns)
        nl_tell(context, finding);
}
