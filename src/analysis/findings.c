#include "analysis/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profile/query.h"

#define NOTABLE 0.02    /* of the run */
#define UNEVEN 1.1      /* maximum over mean */
#define EXPLAINS 0.75   /* of a parent's imbalance */
#define STANDS_OUT 0.4  /* of the longest wait; the later of two ranks is 0.5 above the mean */
#define LARGE_SELF 0.05 /* of all thread time */
#define SHORT_CALL 10   /* times the cost of timing it */
enum { MOST_OF_A_KIND = 3 };

typedef struct {
    const nl_profile *profile;
    double notable_ns, pair_ns;
    bool knows_mpi;
    nl_findings found;
} search;

bool nl_profile_knows_mpi(const nl_profile *profile)
{
    NL_EACH (const nl_name, name, profile->names.items, profile->names.count)
        if (nl_category_is_mpi(nl_text_of(profile, name->category)))
            return true;
    return false;
}

double nl_profile_pair_ns(const nl_profile *profile)
{
    const nl_fact *fact = nl_profile_fact(profile, NL_FACT_PAIR_COST, -1);
    double measured = fact ? nl_fact_number(profile, fact) : 0;
    return measured > 0 ? measured : NL_TYPICAL_PAIR_NS;
}

double nl_profile_mpi_share(const nl_profile *profile)
{
    const nl_node *root = profile->nodes.items;
    double in_mpi_ns = nl_node_mean(profile, root, NL_TIME) - nl_node_mean(profile, root, NL_OUTSIDE_MPI);
    return nl_profile_knows_mpi(profile) ? nl_profile_share(profile, in_mpi_ns) : NAN;
}

nl_spread nl_node_work(const nl_profile *profile, const nl_node *node)
{
    return nl_node_spread(profile, node, node->unknown & NL_UNKNOWN_MPI ? NL_TIME : NL_OUTSIDE_MPI);
}

bool nl_node_efficiency(const nl_profile *profile, const nl_node *node, nl_efficiency *efficiency)
{
    if (profile->about.rank_count < 2 || (node->depth && nl_node_kind(profile, node) != NL_STAGE))
        return false;
    nl_spread work = nl_node_spread(profile, node, NL_OUTSIDE_MPI);
    double elapsed = nl_node_spread(profile, node, NL_TIME).max;
    *efficiency = (nl_efficiency){
        .load_balance = work.mean / work.max, .communication = work.max / elapsed, .parallel = work.mean / elapsed};
    return work.max > 0 && elapsed > 0;
}

static void add(search *work, nl_finding_kind kind, double stake_ns, uint32_t node, int32_t rank, uint32_t other)
{
    NL_APPEND(
        &work->found,
        ((nl_finding){.kind = kind, .stake_ns = stake_ns, .node = node, .others = {other, NL_NONE}, .rank = rank}));
}

typedef struct {
    double lost_ns;  /* the least that any path from the root to here spends on anything but its mean work */
    double stake_ns; /* what balancing this path alone would save */
    double best_ns;  /* what findings here or below would add up to */
    double children_ns, largest_child_ns;
    double own_ns; /* its stake less its children's */
    int32_t rank;
    bool is_notable;
} imbalance;

/* Ranks that take different branches can be uneven in each and even together. So a path cannot save more than its
 * ancestors lose, unless their loss is hidden because waiting was not recorded as such. */
static void weigh_imbalance(const search *work, imbalance *nodes, uint32_t index)
{
    const nl_profile *profile = work->profile;
    const nl_node *node = &profile->nodes.items[index];
    nl_spread effort = nl_node_work(profile, node);
    imbalance *own = &nodes[index];
    own->lost_ns = index ? nodes[node->parent].lost_ns : INFINITY;
    if (isnan(effort.max))
        return;
    own->lost_ns = fmin(own->lost_ns, (double)node->over_ranks[NL_TIME].max - effort.mean);
    bool may_hide_loss = !work->knows_mpi && node->rank_count == profile->about.rank_count;
    own->own_ns = own->stake_ns = fmin(effort.max - effort.mean, may_hide_loss ? INFINITY : own->lost_ns);
    own->is_notable = own->stake_ns >= work->notable_ns && effort.max >= UNEVEN * effort.mean;
    own->rank = effort.max_rank;
    if (index)
        nodes[node->parent].own_ns -= own->stake_ns;
}

static uint32_t main_cause(const search *work, const imbalance *nodes, uint32_t index)
{
    uint32_t cause = index;
    for (uint32_t i = index + 1; i <= index + work->profile->nodes.items[index].descendants; i++)
        if (nodes[i].rank == nodes[index].rank && nodes[i].own_ns > nodes[cause].own_ns)
            cause = i;
    return cause == index ? NL_NONE : cause;
}

/* Reports the deepest path that still explains an imbalance, and nothing inside it. */
static void find_imbalance(search *work)
{
    const nl_profile *profile = work->profile;
    imbalance *nodes = nl_zeroed(profile->nodes.count, sizeof *nodes);
    if (!nodes) {
        work->found.failed = true;
        return;
    }
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        weigh_imbalance(work, nodes, i);
    for (uint32_t i = profile->nodes.count - 1; i > 0; i--) {
        imbalance *own = &nodes[i], *parent = &nodes[profile->nodes.items[i].parent];
        own->best_ns = fmax(own->is_notable ? own->stake_ns : 0, own->children_ns);
        parent->children_ns += own->best_ns;
        parent->largest_child_ns = fmax(parent->largest_child_ns, own->best_ns);
    }
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const imbalance *own = &nodes[i];
        double explained = i ? own->largest_child_ns : own->children_ns; /* "the run" is the least useful answer */
        if (own->is_notable && explained < EXPLAINS * own->stake_ns && EXPLAINS * own->children_ns <= own->stake_ns) {
            add(work, NL_FOUND_IMBALANCE, own->stake_ns, i, own->rank, main_cause(work, nodes, i));
            i += profile->nodes.items[i].descendants;
        }
    }
    free(nodes);
}

/* All time in a barrier of ours is waiting. In another MPI call, the rank that spends least shows what the call itself
 * costs. That rank may have come last. */
static void find_waiting(search *work, uint32_t index)
{
    const nl_profile *profile = work->profile;
    const nl_node *node = &profile->nodes.items[index];
    const char *category = nl_node_category(profile, node);
    if (!nl_category_is_mpi(category) || node->unknown & NL_UNKNOWN_SPREAD)
        return;
    const nl_stat *self = &node->over_ranks[NL_SELF];
    double mean = (double)self->sum / node->rank_count;
    bool has_latecomer = self->min < self->max / 2, is_wait = strcmp(category, "wait") == 0;
    double stake = (is_wait ? mean : mean - (double)self->min) * node->rank_count / profile->about.rank_count;
    if (stake >= work->notable_ns && (is_wait || has_latecomer))
        add(work, NL_FOUND_WAITING, stake, index, has_latecomer ? self->min_rank : -1, NL_NONE);
}

/* A barrier holds every rank until the last has come. Other calls need not: most ranks pass straight through a
 * reduction to one of them, and a write takes as long as its data. So there a rank is blamed only if it has work to
 * show for it. */
static void check_latecomer(const nl_profile *profile, nl_finding *waiting)
{
    const nl_node *call = &profile->nodes.items[waiting->node];
    if (strcmp(nl_node_category(profile, call), "wait") == 0)
        return;
    double longest_wait_ns = (double)(call->over_ranks[NL_SELF].max - call->over_ranks[NL_SELF].min);
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count) {
        nl_spread work = nl_node_work(profile, node);
        if (work.max_rank == waiting->rank && work.max - work.mean >= STANDS_OUT * longest_wait_ns)
            return;
    }
    waiting->rank = -1;
}

static void find_short_calls(search *work, uint32_t index)
{
    const nl_node *node = &work->profile->nodes.items[index];
    if (node->unknown & NL_UNKNOWN_CALL_TIMES || !node->thread_count)
        return;
    double calls = (double)node->over_ranks[NL_CALLS].sum, stake = work->pair_ns * calls / (double)node->thread_count;
    bool is_short = nl_node_call_spread(node).mean < SHORT_CALL * work->pair_ns;
    if (calls >= 1000 && is_short && stake >= work->notable_ns)
        add(work, NL_FOUND_SHORT_CALLS, stake, index, -1, NL_NONE);
}

/* One finding for the three largest, so that they do not crowd out the rest. It leaves out what is mere waiting. */
static void find_self_times(search *work)
{
    const nl_profile *profile = work->profile;
    double least = LARGE_SELF * (double)profile->nodes.items->over_ranks[NL_THREAD_TIME].sum, largest[3] = {0};
    uint32_t nodes[3] = {NL_NONE, NL_NONE, NL_NONE};
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        double self = (double)nl_node_thread_self(profile, i);
        bool counts = self >= least && nl_node_kind(profile, &profile->nodes.items[i]) != NL_OTHER;
        for (uint32_t j = 0; counts && j < work->found.count; j++)
            counts = work->found.items[j].node != i || work->found.items[j].kind != NL_FOUND_WAITING;
        for (int place = 2; counts && place >= 0 && self > largest[place]; place--) {
            if (place < 2) {
                largest[place + 1] = largest[place];
                nodes[place + 1] = nodes[place];
            }
            largest[place] = self;
            nodes[place] = i;
        }
    }
    nl_finding finding = {.kind = NL_FOUND_SELF_TIME,
                          .stake_ns = largest[0] / profile->about.rank_count,
                          .node = nodes[0],
                          .others = {nodes[1], nodes[2]},
                          .rank = -1};
    if (nodes[0] != NL_NONE)
        NL_APPEND(&work->found, finding);
}

static int compare_findings(const void *left, const void *right)
{
    const nl_finding *a = left, *b = right;
    if (a->stake_ns != b->stake_ns)
        return NL_COMPARE(b->stake_ns, a->stake_ns);
    return a->kind != b->kind ? NL_COMPARE(a->kind, b->kind) : NL_COMPARE(a->node, b->node);
}

nl_findings nl_findings_make(const nl_profile *profile)
{
    search work = {.profile = profile,
                   .notable_ns = NOTABLE * nl_profile_run_ns(profile),
                   .pair_ns = nl_profile_pair_ns(profile),
                   .knows_mpi = nl_profile_knows_mpi(profile)};
    if (profile->nodes.count < 2)
        return work.found;
    bool has_elapsed = work.notable_ns > 0;
    if (has_elapsed && profile->about.rank_count > 1)
        find_imbalance(&work);
    for (uint32_t i = 1; has_elapsed && i < profile->nodes.count; i++) {
        if (work.knows_mpi && profile->about.rank_count > 1)
            find_waiting(&work, i);
        find_short_calls(&work, i);
    }
    find_self_times(&work);
    nl_sort(work.found.items, work.found.count, sizeof(nl_finding), compare_findings);
    uint32_t kept = 0, of_kind[NL_FOUND_SELF_TIME + 1] = {0};
    NL_EACH (const nl_finding, finding, work.found.items, work.found.count)
        if (of_kind[finding->kind]++ < MOST_OF_A_KIND)
            work.found.items[kept++] = *finding;
    work.found.count = kept;
    NL_EACH (nl_finding, finding, work.found.items, work.found.count)
        if (finding->kind == NL_FOUND_WAITING)
            check_latecomer(profile, finding);
    return work.found;
}
