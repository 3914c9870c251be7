#include "analysis/findings.h"

#include <stdlib.h>

#include "analysis/hang.h"
#include "analysis/rules/rules.h"
#include "analysis/waiting.h"
#include "profile/query.h"
#include "tables/metadata.h"

enum { MOST_OF_A_KIND = 3 };

const char *const nl_finding_words[NL_FINDING_KINDS] = {
    [NL_FOUND_OWN_COST] = "own-cost",
    [NL_FOUND_NO_CORE] = "no-core",
    [NL_FOUND_LATE] = "late-rank",
    [NL_FOUND_IDLE] = "idle-ranks",
    [NL_FOUND_UNEVEN] = "uneven-work",
    [NL_FOUND_TURNS] = "taking-turns",
    [NL_FOUND_ROTATION] = "changing-rank",
    [NL_FOUND_POLLING] = "polling",
    [NL_FOUND_IMBALANCE] = "imbalance",
    [NL_FOUND_WAITING] = "waiting",
    [NL_FOUND_THREADS] = "uneven-threads",
    [NL_FOUND_ONE_WRITER] = "one-writer",
    [NL_FOUND_SMALL_FILE_CALLS] = "small-file-calls",
    [NL_FOUND_OPENS_OR_SYNCS] = "opens-or-syncs",
    [NL_FOUND_MANY_FILES] = "many-files",
    [NL_FOUND_FILES] = "files",
    [NL_FOUND_IO] = "input-output",
    [NL_FOUND_MEMORY_WORK] = "memory-work",
    [NL_FOUND_BLOCKED] = "blocked",
    [NL_FOUND_SLOWDOWN] = "slowdown",
    [NL_FOUND_SPIKES] = "spikes",
    [NL_FOUND_SMALL_MESSAGES] = "small-messages",
    [NL_FOUND_HUB] = "hub",
    [NL_FOUND_ACROSS_HOSTS] = "across-hosts",
    [NL_FOUND_MPI_CALL] = "mpi-call",
    [NL_FOUND_SHORT_CALLS] = "short-calls",
    [NL_FOUND_FULL_HOST] = "full-host",
    [NL_FOUND_GROWTH] = "memory-growth",
    [NL_FOUND_LARGE_RANK] = "large-rank",
    [NL_FOUND_NUMBERED_NAMES] = "numbered-names",
    [NL_FOUND_UNMARKED] = "unmarked",
    [NL_FOUND_LIBRARY] = "library",
    [NL_FOUND_SELF_TIME] = "self-time",
};

static nl_check *const rules[] = {
    nl_find_no_core,    nl_find_delays,
    nl_find_polling,    nl_find_imbalance,
    nl_find_waiting,    nl_find_uneven_threads,
    nl_find_one_writer, nl_find_costly_file_calls,
    nl_find_many_files, nl_find_file_time,
    nl_find_io,         nl_find_library_work,
    nl_find_blocked,    nl_find_slowdowns,
    nl_find_spikes,     nl_find_small_messages,
    nl_find_hub,        nl_find_traffic_across_hosts,
    nl_find_mpi_calls,  nl_find_short_calls,
    nl_find_growth,     nl_find_large_rank,
    nl_find_full_host,  nl_find_numbered_names,
    nl_find_unmarked,   nl_find_sampled_cost,
    nl_find_self_times, nl_find_own_cost,
};

static int tier_of(const nl_finding *finding)
{
    return finding->kind < NL_FOUND_LATE || finding->kind >= NL_FOUND_UNMARKED ? (int)finding->kind : NL_FOUND_LATE;
}

static int compare_findings(const void *left, const void *right)
{
    const nl_finding *a = left, *b = right;
    if (tier_of(a) != tier_of(b))
        return NL_COMPARE(tier_of(a), tier_of(b));
    if (a->stake_ns != b->stake_ns)
        return NL_COMPARE(b->stake_ns, a->stake_ns);
    return a->kind != b->kind ? NL_COMPARE(a->kind, b->kind) : NL_COMPARE(a->node, b->node);
}

/* Whether the hang may be half of what is at stake. Advice on a wait that never ended would be of no use. */
static bool is_owed_to_hang(const nl_profile *profile, const nl_finding *finding, double hang_ns)
{
    nl_finding_kind kind = finding->kind;
    bool is_of_memory = kind == NL_FOUND_FULL_HOST || kind == NL_FOUND_GROWTH || kind == NL_FOUND_LARGE_RANK;
    bool holds_anyway =
        is_of_memory || kind == NL_FOUND_SLOWDOWN || kind == NL_FOUND_HUB || kind == NL_FOUND_NUMBERED_NAMES;
    if (holds_anyway || hang_ns == 0 || finding->stake_ns > 2 * hang_ns)
        return false;
    return finding->node == NL_NONE || nl_may_hold_hang(profile, finding->node);
}

nl_findings nl_findings_make(const nl_profile *profile)
{
    nl_rule_context context = {.profile = profile,
                               .run_ns = nl_profile_run_ns(profile),
                               .split = nl_run_split(profile),
                               .knows_mpi = nl_profile_knows_mpi(profile),
                               .has_timeline = nl_timeline_is_long_enough(profile),
                               .found.code = nl_own_code_of(profile)};
    bool can_be_judged = context.run_ns > 0 && !nl_profile_stale_ranks(profile);
    for (size_t i = 0; can_be_judged && i < NL_COUNT(rules); i++)
        rules[i](&context);
    nl_findings found = context.found;
    nl_sort(found.list.items, found.list.count, sizeof(nl_finding), compare_findings);
    uint32_t of_kind[NL_FINDING_KINDS] = {0};
    if (found.ranges.failed)
        found.list.count = 0;
    double hang_ns = nl_hang_ns(profile);
    NL_KEEP(nl_finding, finding, &found.list, !is_owed_to_hang(profile, finding, hang_ns));
    NL_KEEP(nl_finding, finding, &found.list, of_kind[finding->kind]++ < MOST_OF_A_KIND);
    return found;
}

bool nl_findings_free(nl_findings *findings)
{
    free(findings->list.items);
    free(findings->ranges.items);
    return nl_own_code_free(&findings->code) && !findings->list.failed && !findings->ranges.failed;
}
