/* The findings about the machine, the steps, and where the time goes. */
#include <math.h>
#include <string.h>

#include "analysis/hosts.h"
#include "analysis/steps.h"
#include "analysis/waiting.h"
#include "base/text.h"
#include "profile/query.h"
#include "tables/cores.h"
#include "tables/metadata.h"
#include "viewers/wording/sentence.h"

/* How many ranks and threads of that rank's host may use the same processors. */
static void put_binding(const nl_sentence *out, int32_t rank)
{
    nl_placement place = nl_rank_placement(out->profile, rank);
    if (!place.set)
        return;
    uint32_t alike = place.ranks;
    double threads = place.threads;
    if (alike == 1 && threads == 1)
        nl_put(out, ". It is bound to ");
    else if (alike == 1)
        nl_string_format(out->line, ". Its %.0f threads share ", threads);
    else if (threads == 1)
        nl_string_format(out->line, ". On its host, %u ranks share ", alike);
    else
        nl_string_format(out->line, ". On its host, %.0f threads of %u ranks share ", alike * threads, alike);
    nl_put(out, strpbrk(place.set, ",-") ? "processors " : "processor ");
    nl_text_show(out->line, place.set, 40);
}

void nl_word_no_core(const nl_sentence *out)
{
    const nl_cores *cores = out->profile->cores.items;
    nl_put(out, out->profile->about.rank_count > 1 ? "The ranks were waiting for a core"
                                                   : "The program was waiting for a core");
    nl_put_rank(out, ": ", out->finding->rank);
    nl_put_cost(out, " was ready to run, but not running, for ", (double)cores->queue.max);
    if (cores->rank_count > 1)
        nl_put_time(out, ", and the mean is ", (double)cores->queue.sum / cores->rank_count);
    put_binding(out, out->finding->rank);
    nl_put(out, ". Until each rank and thread has a core to itself, the other times mean little: run fewer on a host, "
                "check their binding, or look for other jobs");
}

static void put_commonest_call(const nl_sentence *out, uint32_t index)
{
    const nl_node *node = &out->profile->nodes.items[index];
    nl_put_count(out, ", above all to time ", (double)node->over_ranks[NL_CALLS].sum);
    nl_put_name_of(out, " calls of ", index);
    nl_put(out, nl_node_meaning(out->profile, node).category == NL_OF_FILE_CALLS
                    ? ". For the times, run with --stacks alone"
                    : ". For the times, leave such calls out with NESTLOG_EXCLUDE");
}

void nl_word_own_cost(const nl_sentence *out)
{
    nl_put_cost(out, "nestlog itself takes about ", out->finding->stake_ns);
    if (out->finding->others[0] != NL_NONE) {
        put_commonest_call(out, out->finding->others[0]);
        return;
    }
    nl_put_time(out, ": built-in metrics make a begin and its end cost ", nl_profile_pair_ns(out->profile));
    nl_put(out, ", and that makes short calls look costly. Run without NESTLOG_METRICS for the times, or leave such "
                "calls out with NESTLOG_EXCLUDE");
}

void nl_word_blocked(const nl_sentence *out)
{
    nl_put(out, out->profile->about.rank_count > 1 ? "The ranks are blocked" : "The program is blocked");
    nl_put_cost(out, " for ", out->finding->stake_ns);
    if (!nl_profile_has_wall_samples(out->profile)) {
        nl_put(out, ": asleep, or waiting for a file, a lock or another process. Run it again with --all to see where");
        return;
    }
    nl_put_time(out, ", of which ", out->finding->node_ns);
    nl_put_place(out, "", out->finding->node);
    nl_put(out, ". No core works meanwhile: look for a sleep, a lock, a pipe or a child process");
}

static void put_steps(const nl_sentence *out, const char *words)
{
    nl_put(out, words);
    if (out->finding->node || !nl_profile_is_whole_run(out->profile))
        nl_put_path(out, " of ", out->finding->node);
}

static void put_cause(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    uint32_t cause = finding->others[0];
    if (finding->rank >= 0)
        nl_put_rank(out, ", while the others wait for ", finding->rank);
    const char *in = finding->rank >= 0 ? " in " : ", above all in ";
    if (cause != NL_NONE && out->profile->nodes.items[cause].parent == finding->node)
        nl_put_name_of(out, in, cause);
    else if (cause != NL_NONE)
        nl_put_path(out, in, cause);
    else if (finding->steps.child != NL_NONE && finding->rank < 0)
        nl_put_name(out, in, finding->steps.child);
    if (cause != NL_NONE)
        nl_put_main_work(out, cause);
    nl_put_cost(out, ". That costs ", finding->stake_ns);
}

void nl_word_slowdown(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    put_steps(out, "The steps");
    if (finding->steps.is_gradual)
        nl_put(out, " keep getting slower");
    else
        nl_string_format(out->line, " get slower at step %llu", (unsigned long long)finding->steps.first[0]);
    nl_put_time(out, ": from ", finding->steps.usual_ns);
    nl_put_time(out, " to ", finding->steps.slow_ns);
    put_cause(out);
    nl_put(out, finding->steps.is_gradual ? ". Look for something that grows with each step"
                                          : ". Look at what changes there");
    nl_put_view(out, "; ", "Steps");
    nl_put(out, " has the course");
}

static void put_slow_steps(const nl_sentence *out)
{
    uint64_t count = out->finding->steps.count;
    for (uint64_t i = 0; i < NL_MIN(count, NL_LISTED_STEPS); i++) {
        nl_put(out, !i ? ": steps " : i + 1 == count ? " and " : ", ");
        nl_string_add_integer(out->line, out->finding->steps.first[i]);
    }
    if (count > NL_LISTED_STEPS)
        nl_string_format(out->line, " and %llu more", (unsigned long long)count - NL_LISTED_STEPS);
    nl_put(out, " take ");
}

void nl_word_spikes(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    unsigned long long first = finding->steps.first[0], period = finding->steps.period, count = finding->steps.count;
    put_steps(out, count == 1 ? "A slow step" : "Slow steps");
    if (period)
        nl_string_format(out->line, ": one in every %llu (steps %llu, %llu and so on) takes ", period, first,
                         (unsigned long long)finding->steps.first[1]);
    else if (count > 1)
        put_slow_steps(out);
    else
        nl_string_format(out->line, ": step %llu takes ", first);
    nl_put_time(out, "", finding->steps.slow_ns);
    nl_put_time(out, " in place of ", finding->steps.usual_ns);
    put_cause(out);
    nl_put(out, period ? ". Do that less often, or in the background" : ". Look at what happens then");
    nl_put_view(out, "; ", "Steps");
    nl_put(out, " lists them");
}

void nl_word_mpi_call(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    nl_put_name(out, "", out->profile->nodes.items[finding->node].name);
    nl_put_cost(out, " takes ", finding->call.total_ns);
    if (finding->call.paths > 1)
        nl_string_format(out->line, " over %u paths, most of all", finding->call.paths);
    if (out->profile->nodes.items[finding->node].depth > 1 || finding->call.paths > 1)
        nl_put_path(out, " in ", finding->node);
    if (finding->call.calls > 0) {
        nl_put_count(out, ": ", finding->call.calls);
        nl_put_time(out, finding->call.calls == 1 ? " call a rank, of " : " calls a rank, of ",
                    finding->call.total_ns / finding->call.calls);
    }
    bool lacks_ranks = out->profile->about.missing_ranks.count;
    if (nl_timeline_is_long_enough(out->profile) && nl_node_is_waiting(out->profile, finding->node)) {
        nl_put_percent(out, ". For ", fmin(finding->call.transfer_ns / finding->call.total_ns, 1));
        nl_put(out, lacks_ranks ? " of that time no recorded rank works" : " of that time no rank works");
    }
    nl_put(out, lacks_ranks ? ". Unless they wait for a missing rank, make" : ". Make");
    nl_put(out, " fewer or smaller calls, or overlap them with work");
}

/* Whatever a shell or the list would take apart becomes a star, and so does the end of a long name. */
static void put_exclusion(const nl_sentence *out, const char *name)
{
    enum { LONGEST = 60 };
    nl_put(out, ", or leave them out with NESTLOG_EXCLUDE='");
    bool was_plain = true;
    for (size_t i = 0; name[i] && i <= LONGEST; i++) {
        bool is_plain = i < LONGEST && name[i] > ' ' && name[i] < 0x7f && !strchr(",'\\*?", name[i]);
        if (is_plain || was_plain)
            nl_string_add_char(out->line, (char)(is_plain ? name[i] : '*'));
        was_plain = is_plain;
    }
    nl_put(out, "'");
}

void nl_word_short_calls(const nl_sentence *out)
{
    const nl_node *node = &out->profile->nodes.items[out->finding->node];
    nl_put_path(out, "Too short to time well: ", out->finding->node);
    nl_put_count(out, " has ", nl_node_mean(out->profile, node, NL_CALLS));
    nl_put_time(out, " calls a rank of ", nl_node_call_spread(node).mean);
    nl_put_cost(out, " each, and timing them costs about ", out->finding->stake_ns);
    nl_put(out, ". Time the loop around them instead");
    put_exclusion(out, nl_node_name(out->profile, node));
}

void nl_word_numbered_names(const nl_sentence *out)
{
    nl_string_format(out->line, "Names that differ from rank to rank: %u paths", out->finding->numbered_paths);
    nl_put_path(out, ", such as ", out->finding->node);
    nl_put(out, ", hold a number and are each on one rank only. So the ranks cannot be compared there, and the profile "
                "grows with the job. Give all ranks the same names; nestlog keeps the ranks apart by itself");
}

void nl_word_unmarked(const nl_sentence *out)
{
    nl_put_cost(out, "Most of the time is outside all events: ", out->finding->stake_ns);
    nl_put(out, ". Run it again with --stacks, or NESTLOG_STACKS=on, to see which functions take it");
}
