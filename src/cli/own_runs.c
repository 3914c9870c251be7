#include "cli/own_runs.h"

#include <stdlib.h>

#include "analysis/memory.h"
#include "profile/filter.h"
#include "profile/holder.h"
#include "profile/query.h"
#include "transform/regroup.h"

#define NOTABLE 0.01   /* of a run */
#define LITTLE_IO 0.25 /* of a path */

static bool is_notable(const nl_profile *profile, uint32_t index)
{
    return nl_node_mean(profile, &profile->nodes.items[index], NL_TIME) >= NOTABLE * nl_profile_run_ns(profile);
}

static void add_tasks(nl_study *own, const nl_own_code *code)
{
    for (uint32_t i = 1; i < code->profile->nodes.count; i++) {
        nl_study_task task = {.hash = code->profile->nodes.items[i].hash, .task = nl_task_at(code, i)};
        if (task.task && is_notable(code->profile, i) && !nl_study_task_of(own, task.hash))
            NL_APPEND(&own->tasks, task);
    }
}

/* A path that has other work in some run must show where that is. */
static void drop_mixed_tasks(nl_study *own, const nl_own_code *code)
{
    for (uint32_t i = 1; i < code->profile->nodes.count; i++) {
        uint64_t hash = code->profile->nodes.items[i].hash;
        if (!nl_study_task_of(own, hash) || !is_notable(code->profile, i))
            continue;
        nl_work_split split = nl_work_below(code, i);
        NL_EACH (nl_study_task, task, own->tasks.items, own->tasks.count)
            if (task->hash == hash && nl_work_io_ns(&split) < LITTLE_IO * nl_work_total_ns(&split))
                task->task = NL_NO_TASK;
    }
}

static bool for_each_run(nl_study *own, const nl_study *whole, void (*visit)(nl_study *, const nl_own_code *))
{
    bool done = true;
    NL_EACH (const nl_study_run, run, whole->runs.items, whole->runs.count) {
        nl_own_code code = nl_own_code_of(run->profile);
        visit(own, &code);
        done &= nl_own_code_free(&code);
    }
    return done && !own->tasks.failed;
}

/* NULL if out of memory. */
static nl_profile *in_own_terms(const nl_study *own, const nl_profile *profile)
{
    bool *is_absorbed = nl_zeroed(profile->nodes.count, sizeof *is_absorbed);
    for (uint32_t i = 1, task_end = 0; is_absorbed && i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        bool is_programs = nl_is_function(profile, node) && nl_node_meaning(profile, node).category != NL_OF_NESTLOG;
        is_absorbed[i] = i < task_end ? is_programs : nl_is_inside_runtime(profile, node);
        is_absorbed[i] |= nl_is_heap_metric(own->metric) && !nl_is_holder(profile, node);
        if (i >= task_end && nl_study_task_of(own, node->hash))
            task_end = i + node->descendants + 1;
    }
    nl_profile *out = is_absorbed ? nl_regroup(profile, (nl_regrouping){.is_absorbed = is_absorbed}) : NULL;
    free(is_absorbed);
    return out;
}

static bool make_own_study(nl_study *own, const nl_study *whole)
{
    if (!for_each_run(own, whole, add_tasks) || !for_each_run(own, whole, drop_mixed_tasks))
        return false;
    NL_EACH (const nl_study_run, run, whole->runs.items, whole->runs.count) {
        nl_study_run copy = *run;
        if (!(copy.profile = in_own_terms(own, run->profile)) || !nl_study_add(own, copy))
            return false;
    }
    return true;
}

static bool wants_all_frames(const nl_study *whole, const nl_request *request)
{
    bool has_functions = false;
    NL_EACH (const nl_study_run, run, whole->runs.items, whole->runs.count)
        has_functions |= nl_profile_has_functions(run->profile);
    const nl_profile *first = whole->runs.items->profile;
    return request->all_frames || !has_functions || nl_is_runtime(first, first->nodes.items);
}

static bool has_match(const nl_study *study, const char *filter)
{
    bool has_any = false;
    NL_EACH (const nl_study_run, run, study->runs.items, study->runs.count) {
        bool *matches = nl_path_matches(run->profile, filter);
        for (uint32_t i = 0; matches && i < run->profile->nodes.count; i++)
            has_any |= matches[i];
        free(matches);
    }
    return has_any;
}

/* Moves the outputs that are data to the front, and gives their number. */
static uint32_t put_data_first(nl_outputs *outputs)
{
    uint32_t count = 0;
    NL_EACH (nl_output, output, outputs->items, outputs->count) {
        if (output->viewer != nl_viewer_named("csv") && output->viewer != nl_viewer_named("folded"))
            continue;
        nl_output data = *output;
        *output = outputs->items[count];
        outputs->items[count++] = data;
    }
    return count;
}

nl_outcome nl_deliver_in_own_terms(nl_deliver_study *deliver, nl_study *whole, nl_outputs *outputs,
                                   const nl_request *request, nl_error *error)
{
    if (wants_all_frames(whole, request))
        return deliver(whole, outputs, request, false, error);
    nl_study own = {.metric = whole->metric};
    nl_outcome outcome = NL_FAILED;
    if (!make_own_study(&own, whole)) {
        nl_fail_memory(error);
    } else if (request->filter && !has_match(&own, request->filter)) {
        outcome = deliver(whole, outputs, request, false, error);
    } else {
        nl_outputs data = {.items = outputs->items, .count = put_data_first(outputs)};
        nl_outputs reports = {.items = outputs->items + data.count, .count = outputs->count - data.count};
        outcome = deliver(&own, &reports, request, false, error);
        if (outcome != NL_FAILED && data.count && deliver(whole, &data, request, true, error) == NL_FAILED)
            outcome = NL_FAILED;
    }
    nl_study_free(&own);
    return outcome;
}
