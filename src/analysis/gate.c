#include "analysis/gate.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/renaming.h"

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

/* Where the figure adds up, a new path counts through its parent. */
static bool can_fail(const nl_comparison *comparison, uint32_t node, nl_figure figure)
{
    const nl_profile *shape = comparison->study->shape;
    nl_figure base = comparison->whole == NL_OF_TIME ? NL_OF_SLOWEST : NL_OF_AMOUNT;
    double least = comparison->gate.least_percent / 100 * nl_side(comparison, NL_NEW, 0)->of[base].median;
    uint32_t parent = shape->nodes.items[node].parent;
    bool counts_through_parent = comparison->adds_up && node && comparison->is_chosen[parent];
    return comparison->is_chosen[node] && (nl_side_has(comparison, NL_OLD, node, figure) || !counts_through_parent) &&
           nl_side(comparison, NL_NEW, node)->of[figure].median >= least;
}

static int compare_regressions(const void *left, const void *right)
{
    const nl_regression *a = left, *b = right;
    if ((a->figure == NL_OF_SLOWEST) != (b->figure == NL_OF_SLOWEST))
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

bool nl_judge(nl_comparison *comparison)
{
    if (comparison->gate.percent < 0)
        return true;
    const nl_profile *shape = comparison->study->shape;
    double *explained = nl_zeroed(shape->nodes.count, sizeof *explained); /* by the regressions below each path */
    nl_trial *trials = nl_plan_trials(comparison);
    bool has_room = explained && trials;
    double interruption_ns = longest_interruption_ns(comparison);
    bool is_run_slower = judge_elapsed(comparison, interruption_ns);
    for (uint32_t i = shape->nodes.count; has_room && i-- > (is_run_slower ? 1 : 0);) {
        nl_trial trial = trials[i];
        nl_repeated old = nl_side(comparison, NL_OLD, i)->of[trial.figure];
        old = (nl_repeated){
            .median = old.median + trial.moved, .least = old.least + trial.moved, .most = old.most + trial.moved};
        nl_regression path = {.node = i, .figure = trial.figure, .change = nl_change(comparison, i, trial.figure)};
        if (trial.is_judged && can_fail(comparison, i, trial.figure) &&
            is_too_much(comparison, old, path.change - trial.moved - explained[i], interruption_ns)) {
            NL_APPEND(&comparison->regressions, path);
            explained[i] = path.change - trial.moved;
        }
        if (i && comparison->adds_up)
            explained[shape->nodes.items[i].parent] += explained[i];
    }
    free(explained);
    free(trials);
    nl_sort(comparison->regressions.items, comparison->regressions.count, sizeof(nl_regression), compare_regressions);
    return has_room && !comparison->regressions.failed;
}
