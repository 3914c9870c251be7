/* The findings that say who waited for whom. */
#include <math.h>

#include "base/text.h"
#include "profile/query.h"
#include "tables/messages.h"
#include "tables/metadata.h"
#include "viewers/wording/sentence.h"

#define ALMOST_NO_WORK 0.25

static nl_ranks ranks_of(const nl_sentence *out)
{
    return nl_ranks_in(out->ranges, out->finding->delay.ranks);
}

static bool is_one(const nl_sentence *out)
{
    return nl_ranks_count(ranks_of(out)) == 1 && !out->finding->delay.is_sample;
}

static void put_ranks(const nl_sentence *out, const char *words)
{
    nl_put(out, words);
    if (is_one(out))
        nl_put_rank(out, "", nl_ranks_at(ranks_of(out), 0));
    else
        nl_ranks_describe(out->line, ranks_of(out));
    nl_put(out, out->finding->delay.is_sample ? ", and more that are not detailed," : "");
}

static void put_where_they_wait(const nl_sentence *out, const char *words)
{
    const uint32_t *places = out->finding->others;
    nl_put(out, words);
    if (places[0] != NL_NONE)
        nl_put_path(out, " in ", places[0]);
    if (places[1] != NL_NONE)
        nl_put_path(out, " and ", places[1]);
    nl_put_cost(out, ", which costs ", out->finding->stake_ns);
}

/* The advice for a path that has a name. */
static void put_advice(const nl_sentence *out, const char *advice)
{
    bool needs_stacks =
        nl_is_outside_events(out->profile, out->finding->node) && !nl_profile_has_functions(out->profile);
    nl_put(out, needs_stacks ? ". Run it again with --stacks to see in which functions" : advice);
}

static void put_slow_hosts(const nl_sentence *out)
{
    const nl_metadata *host = nl_metadata_find(out->profile, NL_META_HOST, nl_ranks_at(ranks_of(out), 0));
    uint32_t more = out->finding->delay.hosts - 1;
    put_ranks(out, more ? "Slow hosts: " : "A slow host: ");
    nl_put(out, " on ");
    nl_text_show(out->line, nl_text_of(out->profile, host->subject), 64);
    if (more)
        nl_string_format(out->line, " and %u more", more);
}

/* The words for late ranks, by what they are doing. */
typedef struct {
    const char *if_alone, *verb_of_one, *verb_of_many, *advice_if_alone, *advice;
} lateness;

static const lateness late_words[NL_ACTIVITIES] = {
    [NL_COMPUTE] = {.if_alone = "Serial work: ",
                    .verb_of_one = " works ",
                    .verb_of_many = " work ",
                    .advice_if_alone = ". Share that work among the ranks, or make it shorter",
                    .advice = ". Move some of that work to the others"},
    [NL_IN_FILES] = {.if_alone = "Serial I/O: ",
                     .verb_of_one = " is busy with files for ",
                     .verb_of_many = " are busy with files for ",
                     .advice = ". Let all ranks do their part of the I/O, or do less of it"},
    [NL_THREAD_WAIT] = {.verb_of_one = " waits for its threads for ",
                        .verb_of_many = " wait for their threads for ",
                        .advice = ". Look at what those threads do"},
    [NL_BLOCKED] = {.verb_of_one = " is blocked for ",
                    .verb_of_many = " are blocked for ",
                    .advice = ". That is no work that could be moved: look for a sleep, a lock, a pipe or a slow disk"},
    [NL_NO_CORE] = {.verb_of_one = " lacks a core for ",
                    .verb_of_many = " lack a core for ",
                    .advice = ". Check the binding of ranks and threads, or look for other jobs"},
};

static void put_extra_time(const nl_sentence *out, const char *verb, bool is_serial)
{
    const nl_finding *finding = out->finding;
    if (isnan(finding->delay.own_ns)) {
        nl_put_place(out, is_one(out) ? " is still at work" : " are still at work", finding->node);
    } else if (is_serial) {
        nl_put(out, " alone");
        nl_put_time(out, verb, finding->delay.own_ns);
        nl_put_place(out, "", finding->node);
    } else if (finding->delay.activity == NL_COMPUTE) {
        nl_put_time(out, verb, finding->delay.own_ns);
        nl_put_place(out, "", finding->node);
        nl_put_time(out, ", where the others need ", finding->delay.others_ns);
    } else {
        nl_put_time(out, verb, finding->delay.own_ns - finding->delay.others_ns);
        nl_put_place(out, " more than the others", finding->node);
    }
}

static void put_when(const nl_sentence *out, nl_lateness when)
{
    if (when.unit == NL_IN_STEPS && when.from == when.to) {
        nl_string_format(out->line, ", in about step %.0f", when.from);
    } else if (when.unit == NL_IN_STEPS) {
        nl_string_format(out->line, ", in about steps %.0f-%.0f", when.from, when.to);
    } else if (when.unit == NL_IN_TIME) {
        nl_put_time(out, ", between ", when.from);
        nl_put_time(out, " and ", when.to);
    }
}

void nl_word_late(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    const lateness *words = &late_words[finding->delay.activity];
    nl_task task = nl_io_below(out->code, finding->node);
    bool is_writing = task == NL_OUTPUT ||
                      nl_node_meaning(out->profile, &out->profile->nodes.items[finding->node]).call == NL_WRITING_CALL;
    bool is_serial = nl_is_serial(finding);
    bool is_host = finding->delay.hosts && !is_serial;
    if (is_host)
        put_slow_hosts(out);
    else if (is_serial && words->if_alone)
        put_ranks(out, is_writing ? "Serial writing: " : task == NL_INPUT ? "Serial reading: " : words->if_alone);
    else
        put_ranks(out, is_one(out) ? "A late rank: " : "Late ranks: ");
    put_extra_time(out, is_one(out) ? words->verb_of_one : words->verb_of_many, is_serial);
    if (finding->delay.activity == NL_COMPUTE)
        nl_put_main_work(out, finding->node);
    put_where_they_wait(out, ". The others wait");
    put_when(out, finding->delay.when);
    if (is_host)
        nl_put(out, ". Look there for other jobs, a lower clock rate or ranks bound to one core, or run elsewhere");
    else if ((task == NL_OUTPUT || task == NL_INPUT) && finding->delay.activity == NL_COMPUTE)
        nl_put(out, late_words[NL_IN_FILES].advice);
    else
        put_advice(out, is_serial && words->advice_if_alone ? words->advice_if_alone : words->advice);
}

/* If an idle rank gets all its messages from one other, that is the one that it waits for. */
static void put_only_sender(const nl_sentence *out)
{
    int32_t idle = nl_ranks_at(ranks_of(out), 0), sender = -1;
    uint32_t senders = 0;
    NL_EACH (const nl_flow, flow, out->profile->flows.items, out->profile->flows.count) {
        senders += flow->to == idle;
        sender = flow->to == idle ? flow->from : sender;
    }
    const nl_profile *profile = out->profile;
    uint32_t place = out->finding->others[0];
    if (is_one(out) && senders == 1 && place != NL_NONE &&
        nl_is_point_to_point(nl_node_meaning(profile, &profile->nodes.items[place]).call))
        nl_put_rank(out, ". Its messages come from ", sender);
}

void nl_word_idle(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    bool is_idle = finding->delay.own_ns < ALMOST_NO_WORK * finding->delay.others_ns;
    put_ranks(out, is_idle ? (is_one(out) ? "An idle rank: " : "Idle ranks: ") : "Too little work: ");
    nl_put(out, !is_idle ? "" : is_one(out) ? " has almost no work," : " have almost no work,");
    nl_put_time(out, is_idle ? " " : is_one(out) ? " works " : " work ", finding->delay.own_ns);
    nl_put_time(out, " against ", finding->delay.others_ns);
    nl_put_place(out, " on the other ranks. While those are still at work", finding->node);
    put_where_they_wait(out, is_one(out) ? ", it waits" : ", they wait");
    put_only_sender(out);
    nl_put(out, ". Share the work more evenly");
    nl_put(out, is_idle ? "; a rank that only hands out tasks can share a core" : "");
}

void nl_word_uneven(const nl_sentence *out)
{
    nl_put_place(out, "Uneven work", out->finding->node);
    nl_put_time(out, ": the ranks have from ", out->finding->delay.others_ns);
    nl_put_time(out, " to ", out->finding->delay.own_ns);
    put_where_they_wait(out, " of it. Those with less wait");
    put_advice(out, ". Divide that work anew");
}

void nl_word_turns(const nl_sentence *out)
{
    nl_put_place(out, "The ranks take turns", out->finding->node);
    if (out->finding->delay.at_work < 1.5)
        nl_put(out, ": one works at a time");
    else
        nl_string_format(out->line, ": about %.0f work at a time", out->finding->delay.at_work);
    put_where_they_wait(out, ". The others wait");
    nl_put(out, ". Pass the work on in smaller pieces, so that the ranks overlap");
}

void nl_word_rotation(const nl_sentence *out)
{
    nl_put_place(out, "A different rank is late each time", out->finding->node);
    put_where_they_wait(out, ". The others wait");
    put_advice(out, ". Balance the work of each step, or meet less often");
}

static void put_uneven_work(const nl_sentence *out, const char *verb)
{
    nl_spread work = nl_node_work(out->profile, &out->profile->nodes.items[out->finding->node]);
    nl_put_path(out, "Imbalance in ", out->finding->node);
    nl_put_rank(out, ": ", out->finding->rank);
    nl_put_time(out, verb, work.max);
    nl_put_time(out, " against a mean of ", work.mean);
}

void nl_word_polling(const nl_sentence *out)
{
    put_uneven_work(out, " works ");
    nl_put_path(out, ". The others poll meanwhile, in ", out->finding->others[0]);
    nl_put_cost(out, ", which hides their waiting. Even work would save ", out->finding->stake_ns);
}

void nl_word_imbalance(const nl_sentence *out)
{
    bool is_work = nl_profile_knows_mpi(out->profile);
    put_uneven_work(out, is_work ? " works " : " takes ");
    if (out->finding->others[0] != NL_NONE)
        nl_put_path(out, ", above all in ", out->finding->others[0]);
    nl_put_cost(out,
                is_work ? ". Perfect balance would save "
                        : ". If that is work and not waiting, perfect balance would save ",
                out->finding->stake_ns);
}

void nl_word_waiting(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    const nl_node *node = &out->profile->nodes.items[finding->node];
    const nl_stat *self = &node->over_ranks[NL_SELF];
    if (nl_node_meaning(out->profile, node).call == NL_SYNC_BARRIER)
        nl_put_path(out, "Waiting for each other in ", node->parent);
    else
        nl_put_path(out, "Waiting in ", finding->node);
    nl_put_cost(out, ": ranks lose a mean of ", finding->stake_ns);
    nl_put_time(out, ", and spend up to ", (double)self->max);
    if (finding->rank >= 0) {
        nl_put_rank(out, " there. They wait for ", finding->rank);
        nl_put_time(out, ", which spends ", (double)self->min);
    } else if (nl_node_meaning(out->profile, node).category == NL_OF_WAITS) {
        nl_put(out, " there. No one rank is always the last");
    } else {
        nl_put_rank(out, " there, most of all ", self->max_rank);
        nl_put(out, ". The totals do not show what holds it up");
    }
}

void nl_word_threads(const nl_sentence *out)
{
    const nl_barrier_waits *waits = &out->finding->waits;
    nl_put_place(out, "Threads wait for each other", waits->place);
    nl_put_cost(out, ": they lose a mean of ", waits->mean_ns);
    nl_put_time(out, ", from ", waits->least_ns);
    nl_put_time(out, " to ", waits->most_ns);
    nl_put(out, waits->least_ns < waits->most_ns / 2
                    ? ". Their work is uneven: split it anew, or try a dynamic schedule"
                    : ". All wait alike: give them more work between two barriers");
    put_advice(out, "");
}
