/* Imbalance and waiting, as far as totals show them. This is for profiles without timeline samples. */
#include <math.h>
#include <stdlib.h>

#include "analysis/rules/rules.h"

#define UNEVEN 1.1     /* maximum over mean */
#define EXPLAINS 0.75  /* of a parent's imbalance */
#define STANDS_OUT 0.4 /* of the longest wait; the later of two ranks is 0.5 above the mean */

static bool goes_by_totals(const nl_rule_context *context)
{
    return !context->has_timeline && context->profile->about.rank_count > 1 && context->profile->nodes.count > 1;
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
static void weigh_imbalance(const nl_rule_context *context, imbalance *nodes, uint32_t index)
{
    const nl_profile *profile = context->profile;
    const nl_node *node = &profile->nodes.items[index];
    nl_spread effort = nl_node_work(profile, node);
    imbalance *own = &nodes[index];
    own->lost_ns = index ? nodes[node->parent].lost_ns : INFINITY;
    if (isnan(effort.max))
        return;
    own->lost_ns = fmin(own->lost_ns, (double)node->over_ranks[NL_TIME].max - effort.mean);
    bool may_hide_loss = !context->knows_mpi && node->rank_count == profile->about.rank_count;
    own->own_ns = own->stake_ns = fmin(effort.max - effort.mean, may_hide_loss ? INFINITY : own->lost_ns);
    own->is_notable = own->stake_ns >= NL_NOTABLE * context->run_ns && effort.max >= UNEVEN * effort.mean;
    own->rank = effort.max_rank;
    if (index)
        nodes[node->parent].own_ns -= own->stake_ns;
}

static uint32_t main_cause(const nl_rule_context *context, const imbalance *nodes, uint32_t index)
{
    uint32_t cause = index;
    for (uint32_t i = index + 1; i <= index + context->profile->nodes.items[index].descendants; i++)
        if (nodes[i].rank == nodes[index].rank && nodes[i].own_ns > nodes[cause].own_ns)
            cause = i;
    return cause == index ? NL_NONE : cause;
}

/* The owner of `below`, if that is still below `index`; else NL_NONE. */
static uint32_t owner_below(const nl_rule_context *context, uint32_t index, uint32_t below)
{
    uint32_t owner = below == NL_NONE ? index : nl_owner_of(&context->found.code, below);
    return owner > index ? owner : NL_NONE;
}

/* Reports the deepest path that still explains an imbalance, and nothing inside it. */
void nl_find_imbalance(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    imbalance *nodes = goes_by_totals(context) ? nl_zeroed_per_node(context, sizeof *nodes) : NULL;
    if (!nodes)
        return;
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        weigh_imbalance(context, nodes, i);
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
            nl_finding finding = nl_finding_of(NL_FOUND_IMBALANCE, own->stake_ns, i);
            finding.rank = own->rank;
            finding.others[0] = owner_below(context, i, main_cause(context, nodes, i));
            nl_tell(context, finding);
            i += profile->nodes.items[i].descendants;
        }
    }
    free(nodes);
}

/* A barrier holds every rank until the last has come. Other calls need not: most ranks pass straight through a
 * reduction to one of them, and a write takes as long as its data. So there a rank is blamed only if it has work to
 * show for it. */
static bool has_work_to_show(const nl_profile *profile, const nl_stat *waits)
{
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count) {
        nl_spread work = nl_node_work(profile, node);
        if (work.max_rank == waits->min_rank && work.max - work.mean >= STANDS_OUT * (double)(waits->max - waits->min))
            return true;
    }
    return false;
}

/* All time in a barrier of ours is waiting. In another MPI call, the rank that spends least shows what the call itself
 * costs. That rank may have come last. */
void nl_find_waiting(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    for (uint32_t i = 1; goes_by_totals(context) && i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        if (!nl_node_is_mpi(profile, node) || node->unknown & NL_UNKNOWN_SPREAD)
            continue;
        const nl_stat *self = &node->over_ranks[NL_SELF];
        double mean = (double)self->sum / node->rank_count;
        bool has_latecomer = self->min < self->max / 2,
             is_wait = nl_node_meaning(profile, node).category == NL_OF_WAITS;
        double stake = (is_wait ? mean : mean - (double)self->min) * node->rank_count / profile->about.rank_count;
        if (stake < NL_NOTABLE * context->run_ns || !(is_wait || has_latecomer))
            continue;
        nl_finding finding = nl_finding_of(NL_FOUND_WAITING, stake, i);
        if (has_latecomer && (is_wait || has_work_to_show(profile, self)))
            finding.rank = self->min_rank;
        nl_tell(context, finding);
    }
}
