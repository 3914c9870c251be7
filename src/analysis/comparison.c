#include "analysis/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "profile/filter.h"

#define SHORT_SHARE 0.01      /* of the run */
#define MOST_INTERRUPTED 0.05 /* likewise: what varies by more has a cause of its own, such as a cold cache */
#define ROUNDING 1e-12        /* of a sum of amounts */

static double range_of(nl_repeated figure)
{
    return figure.most - figure.least;
}

static bool is_short(const nl_comparison *comparison, double ns)
{
    return ns < SHORT_SHARE * nl_side(comparison, NL_OLD, 0)->of[NL_OF_SLOWEST].median;
}

/* A short path varies only because its process was interrupted there, which can happen in any path. */
static double longest_interruption_ns(const nl_comparison *comparison)
{
    double longest = 0;
    for (uint32_t i = 0; i < comparison->study->shape->nodes.count; i++) {
        nl_repeated time = nl_side(comparison, NL_OLD, i)->of[NL_OF_TIME];
        if (time.least > 0 && is_short(comparison, time.least))
            longest = fmax(longest, range_of(time));
    }
    return fmin(longest, MOST_INTERRUPTED * nl_side(comparison, NL_OLD, 0)->of[NL_OF_SLOWEST].median);
}

static double noise_of(const nl_comparison *comparison, nl_repeated old, double interruption_ns)
{
    if (comparison->whole == NL_OF_AMOUNT)
        return range_of(old) + ROUNDING * fabs(old.most);
    double run_noise_ns = range_of(nl_side(comparison, NL_OLD, 0)->of[NL_OF_SLOWEST]);
    return fmax(fmax(range_of(old), interruption_ns), is_short(comparison, old.median) ? run_noise_ns : 0);
}

static bool is_too_much(const nl_comparison *comparison, nl_repeated old, double change, double interruption_ns)
{
    return 100 * change > comparison->gate.percent * fabs(old.median) && change >= comparison->gate.least_change &&
           old.median + change > old.most + noise_of(comparison, old, interruption_ns);
}

/* Time and counters include the children's, so a new path counts through its parent. Calls do not. */
static bool can_fail(const nl_comparison *comparison, uint32_t node, bool adds_up)
{
    const nl_profile *shape = comparison->study->shape;
    nl_figure base = comparison->whole == NL_OF_TIME ? NL_OF_SLOWEST : NL_OF_AMOUNT;
    double least = comparison->gate.least_percent / 100 * nl_side(comparison, NL_NEW, 0)->of[base].median;
    uint32_t parent = shape->nodes.items[node].parent;
    bool counts_through_parent = adds_up && node && comparison->is_chosen[parent];
    return comparison->is_chosen[node] && nl_node_kind(shape, &shape->nodes.items[node]) != NL_OTHER &&
           (nl_side(comparison, NL_OLD, node)->is_there || !counts_through_parent) &&
           nl_side(comparison, NL_NEW, node)->of[comparison->whole].median >= least;
}

static int compare_regressions(const void *left, const void *right)
{
    const nl_regression *a = left, *b = right;
    if (a->figure != b->figure)
        return a->figure == NL_OF_SLOWEST ? -1 : 1;
    return a->change != b->change ? NL_COMPARE(b->change, a->change) : NL_COMPARE(a->node, b->node);
}

static bool judge_elapsed(nl_comparison *comparison, double interruption_ns)
{
    nl_regression run = {.figure = NL_OF_SLOWEST, .change = nl_change(comparison, 0, NL_OF_SLOWEST)};
    nl_repeated old = nl_side(comparison, NL_OLD, 0)->of[NL_OF_SLOWEST];
    bool fails = comparison->whole == NL_OF_TIME && comparison->is_chosen[0] &&
                 is_too_much(comparison, old, run.change, interruption_ns);
    if (fails)
        NL_APPEND(&comparison->regressions, run);
    return fails;
}

static bool judge(nl_comparison *comparison)
{
    const nl_profile *shape = comparison->study->shape, *owner;
    const nl_metric *metric = nl_study_metric(comparison->study, &owner);
    bool adds_up = comparison->whole == NL_OF_TIME || (metric && !metric->is_gauge);
    double *explained = nl_zeroed(shape->nodes.count, sizeof *explained); /* by the regressions below each path */
    if (!explained)
        return false;
    double interruption_ns = longest_interruption_ns(comparison);
    bool is_run_slower = judge_elapsed(comparison, interruption_ns);
    for (uint32_t i = shape->nodes.count; i-- > (is_run_slower ? 1 : 0);) {
        nl_regression path = {.node = i, .figure = comparison->whole};
        path.change = nl_change(comparison, i, path.figure);
        nl_repeated old = nl_side(comparison, NL_OLD, i)->of[path.figure];
        if (can_fail(comparison, i, adds_up) &&
            is_too_much(comparison, old, path.change - explained[i], interruption_ns)) {
            NL_APPEND(&comparison->regressions, path);
            explained[i] = path.change;
        }
        if (i && adds_up)
            explained[shape->nodes.items[i].parent] += explained[i];
    }
    free(explained);
    nl_sort(comparison->regressions.items, comparison->regressions.count, sizeof(nl_regression), compare_regressions);
    return !comparison->regressions.failed;
}

static bool *choose_paths(const nl_profile *shape, const char *filter)
{
    bool *is_chosen = filter ? nl_path_matches(shape, filter) : nl_zeroed(shape->nodes.count, sizeof(bool));
    for (uint32_t i = 0; is_chosen && i < shape->nodes.count; i++)
        is_chosen[i] |= i ? is_chosen[shape->nodes.items[i].parent] : !filter;
    return is_chosen;
}

bool nl_compare(nl_comparison *comparison, const nl_study *study, const char *filter, nl_gate gate)
{
    *comparison = (nl_comparison){.study = study,
                                  .whole = study->metric ? NL_OF_AMOUNT : NL_OF_TIME,
                                  .self = study->metric ? NL_OF_SELF_AMOUNT : NL_OF_SELF,
                                  .is_chosen = choose_paths(study->shape, filter),
                                  .gate = gate};
    return comparison->is_chosen && (gate.percent < 0 || judge(comparison));
}

void nl_comparison_free(nl_comparison *comparison)
{
    free(comparison->is_chosen);
    free(comparison->regressions.items);
}
