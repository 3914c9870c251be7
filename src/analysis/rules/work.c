/* Kinds of work that take much of the run, by what the samples went through. */
#include <math.h>
#include <stdlib.h>

#include "analysis/rules/rules.h"
#include "profile/query.h"

#define TOLD 0.6 /* of its time, by another finding */
#define NEARLY_ALL 0.9
#define MUCH_OF_A_LIBRARY 0.25 /* of the run; solvers are meant to spend time there */

/* The paths of one task. The slowest rank sets the pace in the largest, and the others count by their means. */
static nl_finding sum_tasks(const nl_rule_context *context, nl_task task)
{
    const nl_profile *profile = context->profile;
    nl_finding finding = nl_finding_of(NL_FOUND_IO, 0, NL_NONE);
    double largest_ns = 0;
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        if (nl_task_at(&context->found.code, i) != task)
            continue;
        nl_work_split split = nl_work_below(&context->found.code, i);
        double own_ns = nl_work_total_ns(&split);
        finding.stake_ns += own_ns;
        finding.node = own_ns > largest_ns ? i : finding.node;
        largest_ns = fmax(largest_ns, own_ns);
    }
    if (finding.node == NL_NONE)
        return finding;
    nl_spread work = nl_node_work(profile, &profile->nodes.items[finding.node]);
    finding.work.is_all = largest_ns >= NEARLY_ALL * finding.stake_ns;
    finding.stake_ns += work.max > work.mean ? largest_ns * (work.max / work.mean - 1) : 0;
    finding.work.task = task;
    finding.work.kind = nl_main_work(&context->found.code, finding.node);
    return finding;
}

/* The most that another finding has put down to this task. The plain one on files says less than this one would,
 * unless the time goes to moving their data. */
static double told_ns(const nl_rule_context *context, const nl_finding *io)
{
    bool moves_data = io->work.kind == NL_READING || io->work.kind == NL_WRITING;
    double most_ns = 0;
    NL_EACH (const nl_finding, other, context->found.list.items, context->found.list.count) {
        bool is_serial =
            other->kind == NL_FOUND_LATE && nl_is_serial(other) && nl_io_below(&context->found.code, other->node);
        bool holds_it =
            io->node >= other->node && io->node <= other->node + context->profile->nodes.items[other->node].descendants;
        bool is_about_files = nl_is_misuse_of_files(other->kind) || (other->kind == NL_FOUND_FILES && moves_data);
        if (is_serial ? holds_it : is_about_files && other->node == io->node)
            most_ns = fmax(most_ns, is_serial ? other->delay.own_ns : other->stake_ns);
    }
    return most_ns;
}

/* It takes the place of the plain finding on files. */
void nl_find_io(nl_rule_context *context)
{
    for (nl_task task = NL_OUTPUT; task < NL_TASKS; task++) {
        nl_finding finding = sum_tasks(context, task);
        if (finding.stake_ns < NL_HEAVY * context->run_ns || told_ns(context, &finding) > TOLD * finding.stake_ns)
            continue;
        NL_KEEP(nl_finding, other, &context->found.list, other->kind != NL_FOUND_FILES || other->node != finding.node);
        nl_tell(context, finding);
    }
}

/* The deepest of the program's own paths that has most of it. `sums_ns` is scratch. */
static nl_finding sum_work(const nl_rule_context *context, nl_work work, double *sums_ns)
{
    const nl_profile *profile = context->profile;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        bool counts = !context->found.code.nodes[nl_owner_of(&context->found.code, i)].is_task;
        sums_ns[i] = counts ? nl_self_work(&context->found.code, i).ns[work] : 0;
    }
    for (uint32_t i = profile->nodes.count - 1; i > 0; i--)
        sums_ns[profile->nodes.items[i].parent] += sums_ns[i];
    bool is_memory_work = work == NL_ALLOCATING || work == NL_COPYING;
    nl_finding finding = nl_finding_of(is_memory_work ? NL_FOUND_MEMORY_WORK : NL_FOUND_LIBRARY, sums_ns[0], 0);
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        if (sums_ns[i] <= sums_ns[0] / 2)
            continue;
        finding.node = nl_owner_of(&context->found.code, i);
        if (finding.others[0] == NL_NONE && context->found.code.nodes[i].work == work)
            finding.others[0] = i;
    }
    finding.work.kind = work;
    return finding;
}

void nl_find_library_work(nl_rule_context *context)
{
    double *sums_ns = context->found.code.nodes ? nl_zeroed_per_node(context, sizeof *sums_ns) : NULL;
    for (nl_work work = NL_ALLOCATING; sums_ns && work < NL_WORKS; work++) {
        nl_finding finding = sum_work(context, work, sums_ns);
        if (finding.stake_ns >= (finding.kind == NL_FOUND_LIBRARY ? MUCH_OF_A_LIBRARY : NL_HEAVY) * context->run_ns)
            nl_tell(context, finding);
    }
    free(sums_ns);
}
