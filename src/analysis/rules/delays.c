/* Who keeps whom waiting. The timeline samples say how much waiting each part of the tree causes, and the ranks' exact
 * work in that part says what kind of fault it is. Work decides because lateness spreads: in a ring, the neighbours of
 * a slow rank keep their own neighbours waiting in turn. */
#include <math.h>
#include <stdlib.h>

#include "analysis/rules/culprits.h"
#include "analysis/rules/outliers.h"
#include "analysis/waiting.h"
#include "tables/occupancy.h"
#include "tables/timeline.h"

#define EXPLAINS 0.5       /* of a cost */
#define AS_ESTIMATED 0.9   /* of a cost, by the timeline samples */
#define IN_TURNS 0.85      /* of a part's work, done while most ranks wait */
#define UNEVEN 1.05        /* the work of a late rank over the others' */
#define BEYOND_SHARING 2.5 /* the same, when ranks share cores */
enum { MOST_PARTS = 32 };

/* Some of the paths in which ranks work. Times are means over ranks. */
typedef struct {
    uint32_t top;
    const bool *holds;                       /* for each node */
    double caused_ns, working_ns, lonely_ns; /* the last is worked while most ranks wait */
    double at_work;                          /* the mean number of ranks, weighed by the waiting caused */
    float weights[NL_MOST_TIMELINE_SAMPLES]; /* its share of the ranks at work */
} part;

typedef struct {
    nl_finding finding;
    double largest_stake_ns; /* of one part */
    float weights[NL_MOST_TIMELINE_SAMPLES];
} delay;

typedef struct {
    nl_rule_context *context;
    const nl_profile *profile;
    NL_ARRAY(delay) delays;
} delay_search;

/* From the leaves up, a node becomes a top once it and what is left below it cause enough. */
static void find_tops(const delay_search *search, double *left_ns, uint32_t *top_of)
{
    const nl_profile *profile = search->profile;
    double costly_ns = NL_COSTLY * search->context->run_ns * profile->about.rank_count;
    for (uint32_t i = profile->nodes.count; i--;) {
        left_ns[i] += nl_node_waiting(profile, &profile->nodes.items[i]).caused_ns;
        top_of[i] = left_ns[i] >= costly_ns ? i : NL_NONE;
        if (i && top_of[i] == NL_NONE)
            left_ns[profile->nodes.items[i].parent] += left_ns[i];
    }
    for (uint32_t i = 1; i < profile->nodes.count; i++)
        top_of[i] = top_of[i] == i ? i : top_of[profile->nodes.items[i].parent];
}

static void measure(const nl_profile *profile, part *some)
{
    double ranks = profile->about.rank_count;
    for (uint32_t i = some->top; i < profile->nodes.count; i++) {
        nl_span occupancies = some->holds[i] ? profile->nodes.items[i].occupancies : (nl_span){0};
        NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, occupancies) {
            const nl_sample_totals *totals = &profile->sample_totals.items[occupancy->sample];
            nl_waiting own = nl_occupancy_waiting(profile, occupancy);
            some->caused_ns += own.caused_ns / ranks;
            some->working_ns += own.working_ns / ranks;
            some->lonely_ns += totals->working <= totals->waiting ? own.working_ns / ranks : 0;
            some->at_work += own.caused_ns / ranks * totals->working;
            if (!nl_is_waiting(occupancy))
                some->weights[occupancy->sample] += (float)occupancy->count / (float)NL_MAX(totals->working, 1);
        }
    }
    some->at_work /= some->caused_ns;
}

/* One fault often shows in several parts. */
static delay *find_delay(delay_search *search, const nl_finding *finding)
{
    const nl_ranges *ranges = &search->context->found.ranges;
    NL_EACH (delay, known, search->delays.items, search->delays.count)
        if (known->finding.kind == finding->kind &&
            nl_ranks_equal(nl_ranks_in(ranges, known->finding.delay.ranks), nl_ranks_in(ranges, finding->delay.ranks)))
            return known;
    NL_APPEND(&search->delays, (delay){0});
    return search->delays.failed ? NULL : &search->delays.items[search->delays.count - 1];
}

static void add_delay(delay_search *search, const part *some, nl_finding finding)
{
    delay *known = finding.stake_ns > 0 ? find_delay(search, &finding) : NULL;
    if (!known)
        return;
    double stake_ns = known->finding.stake_ns + finding.stake_ns;
    if (finding.stake_ns > known->largest_stake_ns) {
        known->finding = finding;
        known->finding.delay.at_work = some->at_work;
        known->largest_stake_ns = finding.stake_ns;
    }
    known->finding.stake_ns = stake_ns;
    for (int i = 0; i < NL_MOST_TIMELINE_SAMPLES; i++)
        known->weights[i] += some->weights[i];
}

static nl_finding of_outliers(const nl_profile *profile, nl_finding_kind kind, nl_outliers found, uint32_t node)
{
    nl_finding finding = nl_finding_of(kind, found.cost_ns, node);
    finding.delay.ranks = found.ranks;
    finding.delay.is_sample = nl_ranks_count(nl_kept_ranks(profile)) < profile->about.rank_count;
    return finding;
}

/* A rank that is not kept is seen at the timeline samples in which few work, which is enough if it holds up all the
 * others. */
static nl_outliers seen_alone(delay_search *search, const part *some)
{
    nl_ranks_waiting ranks = nl_waiting_by_rank(search->profile, some->holds);
    double cost_ns = ranks.count ? ranks.items->own.caused_ns / search->profile->about.rank_count : 0;
    nl_outliers found = {0};
    if (cost_ns >= EXPLAINS * some->caused_ns && ranks.count && !ranks.items->is_kept)
        found =
            (nl_outliers){.ranks = nl_ranks_one(&search->context->found.ranges, ranks.items->rank), .cost_ns = cost_ns};
    search->delays.failed |= ranks.failed;
    free(ranks.items);
    return found;
}

/* A cost that exact times give, unless the timeline samples show clearly less waiting than that. */
static double borne_out(double cost_ns, const part *some)
{
    return some->caused_ns >= AS_ESTIMATED * cost_ns ? cost_ns : some->caused_ns;
}

/* Uneven work counts if the others do wait meanwhile, and are not busy in another path. What it leaves unexplained is
 * lateness that moves from rank to rank. */
static void examine(delay_search *search, const part *some)
{
    nl_work_spread work = nl_spread_of_work(search->context, some->holds);
    nl_outliers alone = seen_alone(search, some);
    work.late = alone.cost_ns > work.late.cost_ns ? alone : work.late;
    if (some->caused_ns < EXPLAINS * work.late.cost_ns)
        return;
    double fixed_ns = work.late.cost_ns = borne_out(work.late.cost_ns, some);
    add_delay(search, some, of_outliers(search->profile, NL_FOUND_LATE, work.late, some->top));
    nl_finding rest = nl_finding_of(NL_FOUND_ROTATION, some->caused_ns - fixed_ns, some->top);
    rest.delay.own_ns = work.most_ns;
    rest.delay.others_ns = work.least_ns;
    if (work.loss_ns - fixed_ns >= EXPLAINS * rest.stake_ns)
        rest.kind = NL_FOUND_UNEVEN;
    else if (some->lonely_ns >= IN_TURNS * some->working_ns)
        rest.kind = NL_FOUND_TURNS;
    add_delay(search, some, rest);
}

static bool names_ranks(const nl_finding *finding)
{
    return finding->kind == NL_FOUND_LATE || finding->kind == NL_FOUND_IDLE;
}

/* Of the delays of its kind that name any of its ranks. */
static double stakes_among(const delay_search *search, const nl_finding *finding)
{
    const nl_ranges *ranges = &search->context->found.ranges;
    double sum_ns = 0;
    NL_EACH (const delay, known, search->delays.items, search->delays.count)
        if (known->finding.kind == finding->kind &&
            nl_ranks_first_shared(nl_ranks_in(ranges, known->finding.delay.ranks),
                                  nl_ranks_in(ranges, finding->delay.ranks)) >= 0)
            sum_ns += known->finding.stake_ns;
    return sum_ns;
}

/* The others may wait for a rank long after the path that made it late, and one that lacks a path's work may have other
 * work. So the whole run is examined too, and what its outliers cost is taken from the lateness that seemed to move. */
static void examine_whole(delay_search *search, const part *whole)
{
    nl_work_spread work = nl_spread_of_work(search->context, whole->holds);
    nl_finding both[] = {of_outliers(search->profile, NL_FOUND_LATE, work.late, 0),
                         of_outliers(search->profile, NL_FOUND_IDLE, work.idle, 0)};
    NL_EACH (nl_finding, finding, both, NL_COUNT(both)) {
        finding->stake_ns = borne_out(finding->stake_ns, whole) - stakes_among(search, finding);
        add_delay(search, whole, *finding);
    }
    double left_ns = whole->caused_ns;
    NL_EACH (const delay, known, search->delays.items, search->delays.count)
        left_ns -= names_ranks(&known->finding) ? known->finding.stake_ns : 0;
    NL_EACH (delay, known, search->delays.items, search->delays.count)
        if (!names_ranks(&known->finding))
            known->finding.stake_ns = fmin(known->finding.stake_ns, left_ns);
}

/* The two paths in which ranks wait most during the delay. The second counts if it has a third of the first's. */
static void find_where_they_wait(const nl_profile *profile, delay *found)
{
    double most[2] = {0};
    uint32_t *places = found->finding.others;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        double weight = 0;
        NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, profile->nodes.items[i].occupancies)
            weight += nl_is_waiting(occupancy) ? (double)found->weights[occupancy->sample] * occupancy->count : 0;
        if (weight > most[0]) {
            most[1] = most[0];
            places[1] = places[0];
            most[0] = weight;
            places[0] = i;
        } else if (weight > most[1]) {
            most[1] = weight;
            places[1] = i;
        }
    }
    if (most[1] < most[0] / 3)
        places[1] = NL_NONE;
}

/* Whether no function below `main` has the extra work, as when one core is a little slower for a while. */
static bool is_all_over(const nl_profile *profile, uint32_t index)
{
    const nl_node *node = &profile->nodes.items[index];
    return node->depth == 1 && nl_is_function(profile, node) &&
           2 * node->over_ranks[NL_SELF].sum < node->over_ranks[NL_OUTSIDE_MPI].sum;
}

/* Ranks that share cores are late by turns, and by chance. Then only a gross difference in work means anything. */
static bool holds_up(nl_rule_context *context, nl_finding *finding)
{
    bool shares_cores = nl_stakes_of(context, NL_FOUND_NO_CORE) > 0;
    double uneven = shares_cores ? BEYOND_SHARING : UNEVEN;
    if (!names_ranks(finding))
        return !shares_cores && finding->stake_ns >= NL_HEAVY * context->run_ns;
    if (finding->stake_ns < NL_COSTLY * context->run_ns)
        return false;
    uint32_t count = nl_ranks_count(nl_ranks_in(&context->found.ranges, finding->delay.ranks));
    if (finding->kind == NL_FOUND_IDLE) {
        finding->delay.is_sample &= count >= NL_LEAST_WORK_KEPT;
        nl_find_missing_work(context, finding);
        return finding->delay.others_ns >= uneven * finding->delay.own_ns;
    }
    finding->delay.is_sample &= count >= NL_MOST_WORK_KEPT;
    nl_find_extra_work(context, finding);
    nl_find_hosts(context, finding);
    nl_find_when_late(context, finding);
    if (is_all_over(context->profile, finding->node) && finding->stake_ns < NL_HEAVY * context->run_ns)
        return false;
    return !(finding->delay.own_ns < uneven * finding->delay.others_ns);
}

static void examine_all(delay_search *search, const uint32_t *top_of, bool *works, bool *holds)
{
    const nl_profile *profile = search->profile;
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        works[i] = !nl_node_is_waiting(profile, i);
    for (uint32_t top = 0, parts = 0; top < profile->nodes.count && parts < MOST_PARTS; top++) {
        if (top_of[top] != top)
            continue;
        for (uint32_t i = 0; i < profile->nodes.count; i++)
            holds[i] = works[i] && top_of[i] == top;
        part some = {.top = top, .holds = holds};
        measure(profile, &some);
        examine(search, &some);
        parts++;
    }
    part whole = {.holds = works};
    measure(profile, &whole);
    examine_whole(search, &whole);
}

void nl_find_delays(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    if (!context->has_timeline || profile->about.rank_count < 2)
        return;
    delay_search search = {.context = context, .profile = profile};
    double *left_ns = nl_zeroed_per_node(context, sizeof *left_ns);
    uint32_t *top_of = nl_zeroed_per_node(context, sizeof *top_of);
    bool *works = nl_zeroed_per_node(context, sizeof *works), *holds = nl_zeroed_per_node(context, sizeof *holds);
    if (left_ns && top_of && works && holds) {
        find_tops(&search, left_ns, top_of);
        examine_all(&search, top_of, works, holds);
    }
    NL_EACH (delay, found, search.delays.items, search.delays.count) {
        if (!holds_up(context, &found->finding))
            continue;
        find_where_they_wait(profile, found);
        nl_tell(context, found->finding);
    }
    context->found.list.failed |= search.delays.failed;
    free(search.delays.items);
    free(left_ns);
    free(top_of);
    free(works);
    free(holds);
}
