/* A rule looks for one kind of fault, and may read what the rules before it have found. */
#pragma once

#include "analysis/activities.h"
#include "analysis/finding.h"

#define NL_NOTABLE 0.02 /* of the run, for an exact figure */
#define NL_COSTLY 0.05  /* for one from timeline samples or steps */
#define NL_HEAVY 0.1    /* for one that healthy programs have some of */

typedef struct {
    const nl_profile *profile;
    double run_ns;
    nl_split split;
    bool knows_mpi;
    bool has_timeline; /* enough to tell who waited for whom; else that is guessed from totals */
    nl_findings found;
} nl_rule_context;

typedef void nl_check(nl_rule_context *context);

nl_check nl_find_no_core, nl_find_delays, nl_find_polling, nl_find_imbalance, nl_find_waiting, nl_find_uneven_threads;
nl_check nl_find_slowdowns, nl_find_spikes, nl_find_mpi_calls, nl_find_short_calls;
nl_check nl_find_growth, nl_find_large_rank, nl_find_full_host;
nl_check nl_find_small_messages, nl_find_hub, nl_find_traffic_across_hosts;
nl_check nl_find_one_writer, nl_find_costly_file_calls, nl_find_many_files, nl_find_file_time, nl_find_blocked;
nl_check nl_find_io, nl_find_library_work, nl_find_sampled_cost;
nl_check nl_find_numbered_names, nl_find_unmarked, nl_find_self_times, nl_find_own_cost;

/* With no rank and no other paths. */
static inline nl_finding nl_finding_of(nl_finding_kind kind, double stake_ns, uint32_t node)
{
    return (nl_finding){.kind = kind, .stake_ns = stake_ns, .node = node, .others = {NL_NONE, NL_NONE}, .rank = -1};
}

/* A function gives way to its owner. */
static inline void nl_tell(nl_rule_context *context, nl_finding finding)
{
    if (nl_is_function(context->profile, &context->profile->nodes.items[finding.node]))
        finding.node = nl_owner_of(&context->found.code, finding.node);
    NL_APPEND(&context->found.list, finding);
}

/* The sum of the stakes of what has been found of one kind. */
double nl_stakes_of(const nl_rule_context *context, nl_finding_kind kind);

/* The owner with the most time in that activity, and that time. */
uint32_t nl_place_of_activity(nl_rule_context *context, nl_activity activity, double *mean_ns);

/* An item for each node, which the caller frees. NULL, with the findings marked, if out of memory. */
void *nl_zeroed_per_node(nl_rule_context *context, size_t item_size);
