/* Turns PETSc's percentages and rates into a profile whose times add up. docs/command.md says what is estimated. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "readers/petsc_report.h"
#include "tables/amounts.h"
#include "tables/metadata.h"

/* In the order of their paths, which is that of the rates. */
static const struct {
    const char *path, *unit, *label;
    double scale;
} metrics[NL_PETSC_RATES] = {
    {.path = "flops", .unit = "flop", .label = "Flops", .scale = 1e6},
    {.path = "mpi/bytes", .unit = "B", .label = "Sent and received", .scale = 1 << 20},
    {.path = "mpi/reductions", .unit = "", .label = "Reductions", .scale = 1},
};

/* Of one metric in one node. */
typedef struct {
    double amount, certain; /* the second is the part of it that the file leaves no doubt of */
    double in_children, certain_in_children;
    double sum, sum_in_children; /* over ranks, and whole: what the profile gets */
} estimate;

/* What the file says of one node of the builder. Siblings of one name are added up. All are means over ranks. */
typedef struct {
    const nl_petsc_event *event; /* NULL for the root */
    bool is_sum;
    double ns, calls;
    estimate amounts[NL_PETSC_RATES];
    double self_ns;
    uint32_t other;       /* its child of that kind, or 0 */
    nl_u128 children_sum; /* of their times, but for `other` */
} account;

typedef struct {
    nl_input *input;
    const nl_petsc_report *report;
    double run_ns;
    uint32_t *node_of; /* for each event */
    account *accounts;
} importer;

static bool is_other(const char *name)
{
    static const char old_suffix[] = ": other-timed";
    const char *suffix = strrchr(name, ':');
    return strcmp(name, "other") == 0 || (suffix && strcmp(suffix, old_suffix) == 0);
}

static bool has_extremes(const double *parts)
{
    return !isnan(parts[NL_PETSC_MIN] + parts[NL_PETSC_MAX]) && parts[NL_PETSC_MIN_RANK] < NL_MAX_RANKS &&
           parts[NL_PETSC_MAX_RANK] < NL_MAX_RANKS;
}

/* The mean over ranks of time times rate. The product of the means is far from it where both vary, as they do when
 * ranks wait. So a rank that is an extreme of both is taken by itself, and the means serve only for the rest. */
static double mean_product(const double *time, const double *rate, double ranks, bool *is_certain)
{
    double sum = 0, rest = ranks, rest_time = time[NL_PETSC_MEAN] * ranks, rest_rate = rate[NL_PETSC_MEAN] * ranks;
    bool both_vary = has_extremes(time) && has_extremes(rate);
    for (int t = 0; both_vary && t < 2; t++) {
        for (int r = 0; r < 2; r++) {
            if (time[NL_PETSC_MIN_RANK + t] != rate[NL_PETSC_MIN_RANK + r])
                continue;
            sum += time[NL_PETSC_MIN + t] * rate[NL_PETSC_MIN + r];
            rest_time -= time[NL_PETSC_MIN + t];
            rest_rate -= rate[NL_PETSC_MIN + r];
            rest--;
        }
    }
    *is_certain = !both_vary || rest <= 1;
    return (sum + (rest > 0 ? fmax(rest_time, 0) * fmax(rest_rate, 0) / rest : 0)) / ranks;
}

static void add_amounts(const importer *work, account *into, const nl_petsc_event *event)
{
    for (int i = 0; i < NL_PETSC_RATES; i++) {
        if (isnan(event->measures[i][NL_PETSC_MEAN]))
            continue;
        bool is_certain;
        double product = mean_product(event->measures[NL_PETSC_TIME], event->measures[i],
                                      work->input->builder.profile->about.rank_count, &is_certain);
        double amount = product * metrics[i].scale * work->run_ns / 1e11; /* the time is in percent */
        into->amounts[i].amount += amount;
        into->amounts[i].certain += is_certain ? amount : 0;
    }
}

static bool add_event(importer *work, uint32_t index)
{
    nl_input *input = work->input;
    const nl_petsc_event *event = &work->report->events.items[index];
    const char *name = work->report->texts.items + event->name_at;
    uint32_t parent = event->parent == NL_NONE ? 0 : work->node_of[event->parent];
    double ns = event->measures[NL_PETSC_TIME][NL_PETSC_MEAN] / 100 * work->run_ns;
    input->line = event->line;
    if (!parent)
        add_amounts(work, work->accounts, event);
    if (!event->has_children && strcmp(name, "self") == 0) {
        work->accounts[parent].self_ns += ns;
        return true;
    }
    nl_kind kind = event->is_stage ? NL_STAGE : !event->has_children && is_other(name) ? NL_OTHER : NL_EVENT;
    const char *shown = kind == NL_OTHER ? "other" : *name ? name : "(no name)";
    uint32_t node = work->node_of[index] = nl_input_node(input, parent, nl_input_name(input, kind, shown, ""));
    if (node == NL_NONE)
        return false;
    account *own = &work->accounts[node];
    double ratio = event->measures[NL_PETSC_CALLS][NL_PETSC_MEAN];
    if (isnan(ratio) && (kind != NL_OTHER || strcmp(name, "other") == 0)) /* left out when it is near 1 */
        ratio = 1;
    own->is_sum = own->event;
    own->event = event;
    own->ns += ns;
    own->calls += ratio * work->accounts[parent].calls;
    add_amounts(work, own, event);
    if (kind == NL_OTHER)
        work->accounts[parent].other = node;
    return true;
}

static nl_u128 sum_over_ranks(const importer *work, double mean)
{
    return (nl_u128)round(fmin(mean, 0x1p62) * work->input->builder.profile->about.rank_count);
}

static double least_of(double most, double ratio)
{
    return ratio >= 1 ? most / ratio : 0;
}

/* The summary has the root's longest rank and its shortest time, but not the rank of that. */
static bool add_root_extremes(const importer *work, nl_stat *time)
{
    const double *figures = work->report->figures;
    uint32_t ranks = work->input->builder.profile->about.rank_count;
    if (!(figures[NL_PETSC_LONGEST_RANK] < ranks) || isnan(figures[NL_PETSC_SECONDS_RATIO]))
        return false;
    double mean = fmin((double)time->sum / ranks, 0x1p62);
    time->min = (uint64_t)round(fmin(least_of(work->run_ns, figures[NL_PETSC_SECONDS_RATIO]), mean));
    time->max = (uint64_t)round(fmax(work->run_ns, mean));
    time->max_rank = (int32_t)figures[NL_PETSC_LONGEST_RANK];
    return true;
}

static void finish_node(importer *work, uint32_t index, nl_u128 time_sum, nl_u128 self_sum)
{
    nl_profile *profile = work->input->builder.profile;
    nl_node *node = &profile->nodes.items[index];
    const account *own = &work->accounts[index];
    nl_stat time = {.sum = time_sum};
    const double *parts = own->event && !own->is_sum ? own->event->measures[NL_PETSC_TIME] : NULL;
    if (parts && has_extremes(parts)) {
        time.min = (uint64_t)round(parts[NL_PETSC_MIN] / 100 * work->run_ns);
        time.max = (uint64_t)round(parts[NL_PETSC_MAX] / 100 * work->run_ns);
        time.min_rank = (int32_t)parts[NL_PETSC_MIN_RANK];
        time.max_rank = (int32_t)parts[NL_PETSC_MAX_RANK];
    } else if (!index && add_root_extremes(work, &time)) {
        node->unknown |= profile->about.rank_count > 1 ? NL_UNKNOWN_MIN_RANK : 0;
    } else {
        node->unknown |= NL_UNKNOWN_EXTREMES;
    }
    node->unknown |= isnan(own->calls) ? NL_UNKNOWN_CALLS : index ? NL_UNKNOWN_EXACT_CALLS : 0;
    node->unknown |= nl_node_kind(profile, node) == NL_EVENT ? NL_UNKNOWN_KIND : 0;
    node->over_ranks[NL_CALLS].sum = isnan(own->calls) ? 0 : sum_over_ranks(work, own->calls);
    nl_input_set_times(work->input, node, time, self_sum);
}

/* Its rates hold for the time that it really took. */
static void cut_other(const importer *work, account *other, nl_u128 time_sum)
{
    double kept = (double)time_sum / fmax((double)sum_over_ranks(work, other->ns), 1);
    NL_EACH (estimate, own, other->amounts, NL_PETSC_RATES) {
        own->amount *= kept;
        own->certain *= kept;
    }
}

/* Inclusive times stay as given, unless rounding has left one below its children's. PETSc's `other` is a maximum over
 * ranks, so it gets only what `self` leaves. */
static void finish_nodes(importer *work)
{
    const nl_profile *profile = work->input->builder.profile;
    for (uint32_t i = profile->nodes.count; i--;) {
        const account *own = &work->accounts[i];
        if (nl_node_kind(profile, &profile->nodes.items[i]) == NL_OTHER)
            continue;
        nl_u128 time = NL_MAX(sum_over_ranks(work, own->ns), own->children_sum), rest = time - own->children_sum;
        if (own->other) {
            nl_u128 room = rest - NL_MIN(rest, sum_over_ranks(work, own->self_ns));
            nl_u128 other = NL_MIN(room, sum_over_ranks(work, work->accounts[own->other].ns));
            cut_other(work, &work->accounts[own->other], other);
            finish_node(work, own->other, other, other);
            rest -= other;
        }
        finish_node(work, i, time, rest);
        if (i)
            work->accounts[profile->nodes.items[i].parent].children_sum += time;
    }
}

/* Where children would have more than their parent, the doubtful parts of theirs shrink to fit. */
static void fit_amounts(importer *work, int metric)
{
    const nl_profile *profile = work->input->builder.profile;
    for (uint32_t i = profile->nodes.count - 1; i > 0; i--) {
        estimate *own = &work->accounts[i].amounts[metric];
        estimate *parent = &work->accounts[profile->nodes.items[i].parent].amounts[metric];
        if (own->certain < own->amount) {
            own->certain = fmax(own->certain, own->certain_in_children);
            own->amount = fmax(own->amount, own->certain);
        }
        parent->in_children += own->amount;
        parent->certain_in_children += own->certain;
    }
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        estimate *own = &work->accounts[i].amounts[metric];
        const estimate *parent = &work->accounts[profile->nodes.items[i].parent].amounts[metric];
        double room = fmax(parent->amount - parent->certain_in_children, 0);
        double doubtful = parent->in_children - parent->certain_in_children;
        if (parent->amount > 0 && doubtful > room)
            own->amount = own->certain + (own->amount - own->certain) * room / doubtful;
    }
}

/* Even figures without doubt are rounded, or means of ranks that differ a little. Where children still have more than
 * their parent, all of them shrink, so that no self amount is negative. */
static void sum_amounts(importer *work, int metric)
{
    const nl_profile *profile = work->input->builder.profile;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        estimate *own = &work->accounts[i].amounts[metric];
        own->sum = round(own->amount * profile->about.rank_count);
        if (i)
            work->accounts[profile->nodes.items[i].parent].amounts[metric].sum_in_children += own->sum;
    }
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        estimate *own = &work->accounts[i].amounts[metric];
        const estimate *parent = &work->accounts[profile->nodes.items[i].parent].amounts[metric];
        if (parent->sum > 0 && parent->sum_in_children > parent->sum)
            own->sum = floor(own->sum * parent->sum / parent->sum_in_children);
    }
}

static void finish_amounts(importer *work)
{
    nl_profile *profile = work->input->builder.profile;
    for (int metric = 0; metric < NL_PETSC_RATES; metric++) {
        fit_amounts(work, metric);
        sum_amounts(work, metric);
    }
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        uint32_t first = profile->amounts.count;
        for (uint32_t metric = 0; metric < NL_PETSC_RATES; metric++) {
            double sum = work->accounts[i].amounts[metric].sum;
            if (sum > 0)
                NL_APPEND(&profile->amounts, ((nl_amount){.metric = metric, .over_ranks = nl_real_stat_of(sum, 0)}));
        }
        profile->nodes.items[i].amounts = (nl_span){.first = first, .count = profile->amounts.count - first};
    }
}

/* PETSc states the most reductions of a rank, and their ratio to the least. That fixes the total if there are two ranks
 * or all have as many, and else bounds the estimate. */
static double total_reductions(const importer *work)
{
    const double *figures = work->report->figures;
    if (!isnan(figures[NL_PETSC_TOTAL_REDUCTIONS]))
        return figures[NL_PETSC_TOTAL_REDUCTIONS];
    if (isnan(figures[NL_PETSC_MAX_REDUCTIONS] + figures[NL_PETSC_REDUCTIONS_RATIO]))
        return NAN;
    double ranks = work->input->builder.profile->about.rank_count, most = figures[NL_PETSC_MAX_REDUCTIONS];
    double least = ranks > 1 ? least_of(most, figures[NL_PETSC_REDUCTIONS_RATIO]) : most;
    double estimated = work->accounts->amounts[NL_PETSC_REDUCTION_RATE].amount * ranks;
    return fmin(fmax(estimated, most + (ranks - 1) * least), (ranks - 1) * most + least);
}

/* The tree's total is the slowest rank's. The summary before it has the mean, and the totals of the metrics. */
static void finish_root(importer *work)
{
    const double *figures = work->report->figures;
    double evenness = figures[NL_PETSC_MEAN_SECONDS] / figures[NL_PETSC_MAX_SECONDS];
    work->accounts->ns = work->run_ns * (evenness <= 1 ? evenness : 1);
    const double totals[] = {figures[NL_PETSC_TOTAL_MFLOP], 2 * figures[NL_PETSC_TOTAL_MIB], /* PETSc halves it */
                             total_reductions(work)};
    for (size_t i = 0; i < NL_COUNT(totals); i++)
        if (!isnan(totals[i]))
            work->accounts->amounts[i].amount =
                totals[i] * metrics[i].scale / work->input->builder.profile->about.rank_count;
}

static void describe_run(nl_profile *profile, const nl_petsc_report *report)
{
    const char *labels[NL_PETSC_LABELS];
    for (int i = 0; i < NL_PETSC_LABELS; i++)
        labels[i] = report->texts.items + report->labels_at[i];
    const char *program = labels[NL_PETSC_PROGRAM];
    nl_span all = profile->about.ranks;
    if (*program)
        nl_metadata_add(profile, NL_META_PROGRAM, basename(program), program, 0, all);
    /* The host is only the first rank's, and the date, which has no zone, is that of the writing. */
    static const char *const keys[] = {
        [NL_PETSC_HOST] = "first host", [NL_PETSC_DATE] = "written", [NL_PETSC_RELEASE] = "release"};
    for (int i = NL_PETSC_HOST; i < NL_PETSC_LABELS; i++)
        if (*labels[i])
            nl_metadata_add(profile, NL_META_USER, keys[i], labels[i], 0, all);
    nl_metadata_add(profile, NL_META_SOURCE,
                    "PETSc's nested log, from whose ratios the calls and metrics are estimated",
                    report->is_old_layout ? NL_THRESHOLDED_SOURCE : "", 0, all);
    if (report->figures[NL_PETSC_THRESHOLD] <= 100)
        profile->about.threshold = report->figures[NL_PETSC_THRESHOLD];
    for (int i = 0; i < NL_PETSC_RATES; i++)
        nl_profile_add_metric(profile, false, metrics[i].path, metrics[i].unit, metrics[i].label,
                              "Estimated from PETSc's rates and times");
}

bool nl_petsc_import(nl_input *input, const nl_petsc_report *report)
{
    double ranks = report->figures[NL_PETSC_RANKS];
    importer work = {.input = input, .report = report, .run_ns = report->figures[NL_PETSC_SECONDS] * 1e9};
    work.node_of = nl_zeroed(report->events.count, sizeof *work.node_of);
    work.accounts = nl_zeroed((size_t)report->events.count + 1, sizeof *work.accounts);
    bool done = work.node_of && work.accounts && nl_input_start_import(input, isnan(ranks) ? 0 : (uint32_t)ranks);
    if (done)
        work.accounts->calls = 1;
    for (uint32_t i = 0; done && i < report->events.count; i++)
        done = add_event(&work, i);
    if (done) {
        describe_run(input->builder.profile, report);
        finish_root(&work);
        finish_nodes(&work);
        finish_amounts(&work);
    }
    free(work.node_of);
    free(work.accounts);
    return done || nl_input_refuse(input, "out of memory");
}
