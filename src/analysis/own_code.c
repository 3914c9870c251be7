#include "analysis/own_code.h"

#include <math.h>
#include <stdlib.h>

#include "profile/query.h"
#include "tables/activities.h"

#define MOSTLY 0.5
#define LITTLE 0.1
#define LITTLE_OF_ITS_OWN 0.25 /* since helpers of output do some work themselves */

/* What tells a task, at and below a node. */
typedef struct {
    double all_ns, io_ns;
    double foreign_ns; /* the largest branch of the program's own that has next to no input or output */
    double own_ns;     /* the most other work that one function does itself */
} tally;

static void add_split(nl_work_split *sum, nl_work_split part)
{
    for (int work = 0; work < NL_WORKS; work++)
        sum->ns[work] += part.ns[work];
}

double nl_work_total_ns(const nl_work_split *split)
{
    double sum_ns = 0;
    for (int work = 0; work < NL_WORKS; work++)
        sum_ns += split->ns[work];
    return sum_ns;
}

double nl_work_io_ns(const nl_work_split *split)
{
    double sum_ns = 0;
    for (int work = 0; work < NL_WORKS; work++)
        sum_ns += nl_is_io(work) ? split->ns[work] : 0;
    return sum_ns;
}

/* A wait for a pipe, a lock or a thread is no work of any kind, whichever call it is in. */
nl_work_split nl_self_work(const nl_own_code *code, uint32_t index)
{
    const nl_profile *profile = code->profile;
    nl_work_split split = {0};
    if (!code->nodes || nl_node_meaning(profile, &profile->nodes.items[index]).category == NL_OF_NESTLOG)
        return split;
    nl_activity_sums sums = nl_self_by_activity(profile, index, NL_ALL_RANKS);
    nl_work work = code->nodes[index].work;
    double ranks = profile->about.rank_count;
    split.ns[work] += (double)(sums.ns[NL_COMPUTE] + sums.ns[NL_NO_CORE]) / ranks;
    split.ns[nl_is_io(work) ? work : NL_HANDLING_FILES] += (double)sums.ns[NL_IN_FILES] / ranks;
    split.ns[NL_OWN_WORK] += (double)(sums.ns[NL_BLOCKED] + sums.ns[NL_THREAD_WAIT]) / ranks;
    return split;
}

nl_work_split nl_work_below(const nl_own_code *code, uint32_t index)
{
    nl_work_split split = {0};
    for (uint32_t i = index; i <= index + code->profile->nodes.items[index].descendants; i++)
        add_split(&split, nl_self_work(code, i));
    return split;
}

static nl_work_split owned_work(const nl_own_code *code, uint32_t index)
{
    nl_work_split split = {0};
    for (uint32_t i = index; i <= index + code->profile->nodes.items[index].descendants; i++)
        if (nl_owner_of(code, i) == index)
            add_split(&split, nl_self_work(code, i));
    return split;
}

static nl_work main_kind(nl_work_split split, bool is_task)
{
    nl_work most = is_task ? NL_HANDLING_FILES : NL_OWN_WORK;
    for (int work = 0; work < NL_WORKS; work++)
        if (split.ns[work] > split.ns[most] && (!is_task || nl_is_io(work)))
            most = work;
    return is_task || split.ns[most] > MOSTLY * nl_work_total_ns(&split) ? most : NL_OWN_WORK;
}

nl_work nl_main_work(const nl_own_code *code, uint32_t index)
{
    return code->nodes ? main_kind(owned_work(code, index), code->nodes[index].is_task) : NL_OWN_WORK;
}

nl_work nl_main_work_below(const nl_own_code *code, uint32_t index)
{
    return code->nodes ? main_kind(nl_work_below(code, index), code->nodes[index].is_task) : NL_OWN_WORK;
}

nl_task nl_task_at(const nl_own_code *code, uint32_t index)
{
    return code->nodes && code->nodes[index].is_task ? nl_io_below(code, index) : NL_NO_TASK;
}

/* Whether every call of input or output that the program makes there formats into memory. */
static bool stays_in_memory(const nl_own_code *code, uint32_t index)
{
    const nl_profile *profile = code->profile;
    for (uint32_t i = index; i <= index + profile->nodes.items[index].descendants; i++) {
        if (!nl_is_io(code->nodes[i].work))
            continue;
        if (nl_node_meaning(profile, &profile->nodes.items[i]).call != NL_FORMATS_IN_MEMORY)
            return false;
        i += profile->nodes.items[i].descendants;
    }
    return true;
}

nl_task nl_io_below(const nl_own_code *code, uint32_t index)
{
    nl_work_split split = nl_work_below(code, index);
    if (nl_work_io_ns(&split) <= MOSTLY * nl_work_total_ns(&split))
        return NL_NO_TASK;
    double in_ns = split.ns[NL_PARSING] + split.ns[NL_READING], out_ns = split.ns[NL_FORMATTING] + split.ns[NL_WRITING];
    if (in_ns >= out_ns)
        return in_ns > 0 ? NL_INPUT : NL_NO_TASK;
    return stays_in_memory(code, index) ? NL_TEXT_IN_MEMORY : NL_OUTPUT;
}

/* The outermost call that we know says what the work is, so the malloc in a printf is formatting. But among input and
 * output the innermost says best, since one call of Fortran's both formats and writes. */
static nl_work work_under(nl_work above, nl_work own)
{
    return !above || (nl_is_io(above) && nl_is_io(own) && own != NL_HANDLING_FILES) ? own : above;
}

/* What its runtime's own frames below it do most, if that is input or output. */
static nl_work work_of_fortran_helper(const nl_profile *profile, uint32_t index)
{
    nl_u128 sums_ns[NL_WORKS] = {0};
    nl_work most = NL_OWN_WORK;
    for (uint32_t i = index + 1; i <= index + profile->nodes.items[index].descendants; i++) {
        nl_work work = nl_node_meaning(profile, &profile->nodes.items[i]).work;
        sums_ns[work] += nl_is_io(work) ? profile->nodes.items[i].over_ranks[NL_TIME].sum : 0;
        most = sums_ns[work] > sums_ns[most] ? work : most;
    }
    return most;
}

static void find_works(nl_own_code *code)
{
    const nl_profile *profile = code->profile;
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        nl_meaning meaning = nl_node_meaning(profile, node);
        bool is_guessed = meaning.call == NL_FORTRAN_HELPER && !nl_is_inside_runtime(profile, node);
        code->nodes[i].work =
            work_under(code->nodes[node->parent].work, is_guessed ? work_of_fortran_helper(profile, i) : meaning.work);
    }
}

static void add_up(const nl_own_code *code, tally *tallies)
{
    for (uint32_t i = code->profile->nodes.count - 1; i > 0; i--) {
        nl_work_split self = nl_self_work(code, i);
        tally *own = &tallies[i], *parent = &tallies[code->profile->nodes.items[i].parent];
        own->all_ns += nl_work_total_ns(&self);
        own->io_ns += nl_work_io_ns(&self);
        own->own_ns = fmax(own->own_ns, self.ns[NL_OWN_WORK]);
        parent->own_ns = fmax(parent->own_ns, own->own_ns);
        bool is_foreign =
            own->io_ns < LITTLE * own->all_ns && !nl_is_runtime(code->profile, &code->profile->nodes.items[i]);
        parent->all_ns += own->all_ns;
        parent->io_ns += own->io_ns;
        parent->foreign_ns = fmax(parent->foreign_ns, is_foreign ? own->all_ns : own->foreign_ns);
    }
}

/* To name `main`, or a function on the way through an interpreter, would say nothing. */
static bool is_task(const nl_own_code *code, uint32_t index, tally own)
{
    const nl_node *node = &code->profile->nodes.items[index];
    bool is_outermost = node->depth == 1 && nl_is_function(code->profile, node);
    bool says_nothing = (is_outermost || nl_is_inside_runtime(code->profile, node)) && !code->nodes[index].work;
    bool does_little_else = own.foreign_ns <= LITTLE * own.all_ns && own.own_ns <= LITTLE_OF_ITS_OWN * own.all_ns;
    return !says_nothing && own.io_ns > MOSTLY * own.all_ns && does_little_else;
}

/* An MPI call answers for itself, wherever it is. */
static void find_owners(nl_own_code *code, const tally *tallies)
{
    const nl_profile *profile = code->profile;
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        uint32_t above = code->nodes[profile->nodes.items[i].parent].owner;
        bool is_in_task = code->nodes[above].is_task, is_mpi = nl_node_is_waiting(profile, i);
        code->nodes[i].is_task = !is_in_task && is_task(code, i, tallies[i]);
        bool is_charged =
            is_in_task ? !is_mpi : nl_is_runtime(profile, &profile->nodes.items[i]) && !code->nodes[i].is_task && above;
        code->nodes[i].owner = is_charged ? above : i;
    }
}

nl_own_code nl_own_code_of(const nl_profile *profile)
{
    nl_own_code code = {.profile = profile};
    if (!nl_profile_has_functions(profile))
        return code;
    tally *tallies = nl_zeroed(profile->nodes.count, sizeof *tallies);
    code.nodes = tallies ? nl_zeroed(profile->nodes.count, sizeof *code.nodes) : NULL;
    if (code.nodes) {
        find_works(&code);
        add_up(&code, tallies);
        find_owners(&code, tallies);
    }
    code.failed = !code.nodes;
    free(tallies);
    return code;
}

bool nl_own_code_free(nl_own_code *code)
{
    free(code->nodes);
    return !code->failed;
}
