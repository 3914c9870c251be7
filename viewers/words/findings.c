#include "viewers/words/findings.h"

#include <string.h>

#include "base/text.h"
#include "profile/path.h"
#include "profile/query.h"
#include "viewers/words/units.h"

static void add_rank(nl_string *line, const nl_profile *profile, int32_t rank)
{
    const nl_fact *host = nl_profile_fact(profile, NL_FACT_HOST, rank);
    nl_string_format(line, "rank %d", rank);
    if (!host)
        return;
    nl_string_add(line, " on ");
    nl_text_show(line, nl_text_of(profile, host->subject), 64);
}

static void add_duration_after(nl_string *line, const char *words, double ns)
{
    nl_string_add(line, words);
    nl_add_time(line, ns);
}

/* And not a subtree of it. */
static bool is_whole_run(const nl_profile *profile)
{
    return strcmp(nl_node_name(profile, profile->nodes.items), NL_ROOT_NAME) == 0;
}

static void add_stake(nl_string *line, const char *words, const nl_profile *profile, const nl_finding *finding)
{
    add_duration_after(line, words, finding->stake_ns);
    nl_string_add(line, " (");
    nl_add_percent(line, nl_profile_share(profile, finding->stake_ns));
    nl_string_add(line, " of ");
    if (is_whole_run(profile))
        nl_string_add(line, "the run");
    else
        nl_path_describe(line, profile, 0);
    nl_string_add_char(line, ')');
}

static void add_path(nl_string *line, nl_mentions *mentions, const nl_profile *profile, uint32_t node)
{
    uint32_t start = line->count;
    nl_path_describe(line, profile, node);
    if (mentions)
        NL_APPEND(mentions, ((nl_mention){.bytes = {.first = start, .count = line->count - start}, .node = node}));
}

static void add_imbalance(nl_string *line, nl_mentions *mentions, const nl_profile *profile, const nl_finding *finding)
{
    nl_spread work = nl_node_work(profile, &profile->nodes.items[finding->node]);
    bool is_work = nl_profile_knows_mpi(profile);
    nl_string_add(line, "Imbalance in ");
    add_path(line, mentions, profile, finding->node);
    nl_string_add(line, ": ");
    add_rank(line, profile, finding->rank);
    add_duration_after(line, is_work ? " works " : " takes ", work.max);
    add_duration_after(line, " against a mean of ", work.mean);
    if (finding->others[0] != NL_NONE) {
        nl_string_add(line, ", above all in ");
        add_path(line, mentions, profile, finding->others[0]);
    }
    add_stake(line,
              is_work ? ". Perfect balance would save "
                      : ". If that is work and not waiting, perfect balance would save ",
              profile, finding);
}

static void add_waiting(nl_string *line, nl_mentions *mentions, const nl_profile *profile, const nl_finding *finding)
{
    const nl_node *node = &profile->nodes.items[finding->node];
    const nl_stat *self = &node->over_ranks[NL_SELF];
    bool is_our_barrier = strcmp(nl_node_name(profile, node), "waiting") == 0;
    nl_string_add(line, is_our_barrier ? "Waiting for each other in " : "Waiting in ");
    add_path(line, mentions, profile, is_our_barrier ? node->parent : finding->node);
    add_stake(line, ": ranks lose a mean of ", profile, finding);
    add_duration_after(line, ", and spend up to ", (double)self->max);
    if (finding->rank >= 0) {
        nl_string_add(line, " there. They wait for ");
        add_rank(line, profile, finding->rank);
        add_duration_after(line, ", which spends ", (double)self->min);
    } else if (strcmp(nl_node_category(profile, node), "wait") == 0) {
        nl_string_add(line, " there. No one rank is always the last");
    } else {
        nl_string_add(line, " there, most of all ");
        add_rank(line, profile, self->max_rank);
        nl_string_add(line, ". The totals do not show what holds it up");
    }
}

static void add_short_calls(nl_string *line, nl_mentions *mentions, const nl_profile *profile,
                            const nl_finding *finding)
{
    const nl_node *node = &profile->nodes.items[finding->node];
    nl_string_add(line, "Too short to time well: ");
    add_path(line, mentions, profile, finding->node);
    nl_string_add(line, " has ");
    nl_add_count(line, nl_node_mean(profile, node, NL_CALLS));
    add_duration_after(line, " calls a rank of ", nl_node_call_spread(node).mean);
    add_stake(line, " each, and timing them costs about ", profile, finding);
    double pair_ns = nl_profile_pair_ns(profile);
    if (pair_ns > 2 * NL_TYPICAL_PAIR_NS) {
        add_duration_after(line, ". Built-in metrics make a begin and its end cost ", pair_ns);
        nl_string_add(line, ": run without NESTLOG_METRICS, or time the loop around them instead");
    } else {
        nl_string_add(line, ". Time the loop around them instead");
    }
}

static void add_self_times(nl_string *line, nl_mentions *mentions, const nl_profile *profile, const nl_finding *finding)
{
    const uint32_t nodes[] = {finding->node, finding->others[0], finding->others[1]};
    nl_string_add(line, "Most self time: ");
    for (size_t i = 0; i < NL_COUNT(nodes) && nodes[i] != NL_NONE; i++) {
        double self = (double)nl_node_thread_self(profile, nodes[i]) / profile->about.rank_count;
        nl_string_add(line, i ? "; " : "");
        add_path(line, mentions, profile, nodes[i]);
        add_duration_after(line, nodes[i] || !is_whole_run(profile) ? ", " : " (outside all events), ", self);
        nl_string_add(line, " (");
        nl_add_percent(line, nl_profile_share(profile, self));
        nl_string_add_char(line, ')');
    }
}

void nl_add_finding(nl_string *line, nl_mentions *mentions, const nl_profile *profile, const nl_finding *finding)
{
    static void (*const add_words[])(nl_string *, nl_mentions *, const nl_profile *,
                                     const nl_finding *) = {[NL_FOUND_IMBALANCE] = add_imbalance,
                                                            [NL_FOUND_WAITING] = add_waiting,
                                                            [NL_FOUND_SHORT_CALLS] = add_short_calls,
                                                            [NL_FOUND_SELF_TIME] = add_self_times};
    add_words[finding->kind](line, mentions, profile, finding);
    nl_string_add_char(line, '.');
}
