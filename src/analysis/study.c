#include "analysis/study.h"

#include <math.h>
#include <stdlib.h>

#include "profile/query.h"
#include "tables/all.h"
#include "tables/amounts.h"

bool nl_study_add(nl_study *study, nl_study_run run)
{
    NL_APPEND(&study->runs, run);
    if (study->runs.failed)
        nestlog_profile_free(run.profile);
    return !study->runs.failed;
}

nl_task nl_study_task_of(const nl_study *study, uint64_t hash)
{
    NL_EACH (const nl_study_task, task, study->tasks.items, study->tasks.count)
        if (task->hash == hash)
            return task->task;
    return NL_NO_TASK;
}

static bool all_know_kinds(const nl_study *study)
{
    NL_EACH (const nl_study_run, run, study->runs.items, study->runs.count)
        NL_EACH (const nl_node, node, run->profile->nodes.items, run->profile->nodes.count)
            if (node->unknown & NL_UNKNOWN_KIND)
                return false;
    return true;
}

static bool start_with_root(nl_builder *builder, const nl_profile *like)
{
    const nl_node *root = like->nodes.items;
    return nl_builder_start(builder) &&
           nl_builder_node(builder, NL_NONE,
                           nl_builder_name(builder, nl_node_kind(like, root), nl_node_name(like, root), "")) != NL_NONE;
}

/* Finds or adds each of the profile's paths, and gives their indices in the builder. NULL if out of memory. */
static uint32_t *place_paths(nl_builder *builder, const nl_profile *from, bool keeps_kinds)
{
    uint32_t *places = nl_zeroed(from->nodes.count, sizeof *places);
    for (uint32_t i = 1; places && i < from->nodes.count; i++) {
        const nl_node *node = &from->nodes.items[i];
        nl_kind kind = nl_node_kind(from, node);
        uint32_t name = nl_builder_name(builder, kind == NL_STAGE && !keeps_kinds ? NL_EVENT : kind,
                                        nl_node_name(from, node), nl_node_category(from, node));
        if ((places[i] = nl_builder_node(builder, places[node->parent], name)) == NL_NONE) {
            free(places);
            return NULL;
        }
    }
    return places;
}

static bool place_runs(nl_builder *builder, nl_study *study, bool keeps_kinds)
{
    NL_EACH (nl_study_run, run, study->runs.items, study->runs.count) {
        free(run->places);
        if (!(run->places = place_paths(builder, run->profile, keeps_kinds)))
            return false;
    }
    return true;
}

/* Finishing a builder moves its nodes. So the places come from a second one, which starts in the finished order. */
static bool make_shape(nl_study *study)
{
    const nl_profile *last = study->runs.items[study->runs.count - 1].profile;
    bool keeps_kinds = all_know_kinds(study);
    nl_builder builder;
    if (start_with_root(&builder, last) && place_runs(&builder, study, keeps_kinds))
        study->shape = nl_builder_finish(&builder);
    nl_builder_abandon(&builder);
    if (!study->shape)
        return false;
    study->shape->about.threshold = last->about.threshold;
    uint32_t *in_order = start_with_root(&builder, last) ? place_paths(&builder, study->shape, true) : NULL;
    bool done = in_order && place_runs(&builder, study, keeps_kinds) && !nl_profile_has_failed(builder.profile);
    free(in_order);
    nl_builder_abandon(&builder);
    return done;
}

static bool number_events(nl_study *study)
{
    const nl_profile *shape = study->shape;
    uint32_t *events = study->events = nl_zeroed(shape->nodes.count, sizeof *events);
    nl_builder builder = {0};
    bool done = events && start_with_root(&builder, shape);
    for (uint32_t i = 1; done && i < shape->nodes.count; i++) {
        const nl_node *node = &shape->nodes.items[i];
        events[i] = events[node->parent];
        if (nl_is_function(shape, node))
            continue;
        uint32_t name = nl_builder_name(&builder, nl_node_kind(shape, node), nl_node_name(shape, node), "");
        done = (events[i] = nl_builder_node(&builder, events[i], name)) != NL_NONE;
    }
    done = done && !nl_profile_has_failed(builder.profile);
    nl_builder_abandon(&builder);
    return done;
}

static bool hides_a_child(const nl_study *study, uint32_t parent)
{
    NL_EACH (const nl_study_run, run, study->runs.items, study->runs.count)
        if (run->presence && run->presence[parent].is_there)
            NL_EACH_CHILD (child, study->shape, parent)
                if (run->presence[child].is_hidden)
                    return true;
    return false;
}

static bool find_hidden_paths(nl_study *study)
{
    const nl_profile *shape = study->shape;
    NL_EACH (nl_study_run, run, study->runs.items, study->runs.count)
        if (nl_hides_any(run->hiding) &&
            !(run->presence = nl_find_hidden(shape, run->profile, run->places, run->hiding)))
            return false;
    if (!(study->is_unlike = nl_zeroed(shape->nodes.count, sizeof *study->is_unlike)))
        return false;
    for (uint32_t i = 1; i < shape->nodes.count; i++) {
        const nl_node *node = &shape->nodes.items[i];
        study->is_unlike[i] = nl_node_kind(shape, node) == NL_OTHER && hides_a_child(study, node->parent);
    }
    return true;
}

typedef double figures[NL_FIGURES];

static void measure(figures of, const nl_profile *profile, uint32_t index, uint32_t metric)
{
    const nl_node *node = &profile->nodes.items[index];
    of[NL_OF_TIME] = nl_node_mean(profile, node, NL_THREAD_TIME);
    of[NL_OF_SELF] = (double)nl_node_thread_self(profile, index) / profile->about.rank_count;
    of[NL_OF_SLOWEST] = index ? nl_node_elapsed_ns(profile, node) : nl_profile_run_ns(profile);
    of[NL_OF_CALLS] = nl_node_mean(profile, node, NL_CALLS);
    if (metric == NL_NONE)
        of[NL_OF_AMOUNT] = isnan(of[NL_OF_CALLS]) ? NAN : (double)node->over_ranks[NL_CALLS].sum;
    else
        of[NL_OF_AMOUNT] = nl_node_metric(profile, node, metric);
    of[NL_OF_MOST_AMOUNT] =
        metric == NL_NONE ? nl_node_spread(profile, node, NL_CALLS).max : nl_node_metric_most(profile, node, metric);
    bool adds_up = metric != NL_NONE && !profile->metrics.items[metric].is_gauge;
    of[NL_OF_SELF_AMOUNT] = adds_up ? nl_node_metric_self(profile, index, metric) : of[NL_OF_AMOUNT];
}

/* `values` has, for each path and figure, a value for each run of the group. */
static double *values_of(double *values, const nl_group *group, uint32_t node, nl_figure figure)
{
    return values + ((size_t)node * NL_FIGURES + figure) * group->runs.count;
}

static void gather(double *values, const nl_study *study, const nl_group *group, uint32_t position)
{
    const nl_study_run *run = &study->runs.items[group->runs.first + position];
    uint32_t metric = study->metric ? nl_profile_find_metric(run->profile, study->metric) : NL_NONE;
    for (uint32_t i = 0; i < run->profile->nodes.count; i++) {
        nl_group_path *path = &group->paths[run->places[i]];
        path->is_there = true;
        path->has_estimated_calls |= (run->profile->nodes.items[i].unknown & NL_UNKNOWN_EXACT_CALLS) != 0;
        figures own = {0};
        measure(own, run->profile, i, metric);
        for (nl_figure figure = 0; figure < NL_FIGURES; figure++) /* a stage and an event may have become one */
            values_of(values, group, run->places[i], figure)[position] += own[figure];
    }
}

/* Run by run, since the repeats may be of builds that name the sites differently, and each site's median would be 0. */
static bool add_up_sites(double *values, const nl_study *study, const nl_group *group, uint32_t position)
{
    const nl_profile *shape = study->shape, *owner;
    const nl_metric *metric = nl_study_metric(study, &owner);
    struct {
        double total;
        bool is_there;
    } *events = nl_zeroed(shape->nodes.count, sizeof *events);
    if (!events)
        return false;
    for (uint32_t i = 0; i < shape->nodes.count; i++) {
        if (nl_is_function(shape, &shape->nodes.items[i]))
            continue;
        uint32_t event = study->events[i];
        double own = nl_run_hides(&study->runs.items[group->runs.first + position], i)
                         ? NAN
                         : values_of(values, group, i, study->metric ? NL_OF_AMOUNT : NL_OF_TIME)[position];
        events[event].total = nl_combine(metric && metric->is_gauge, events[event].total, own);
        events[event].is_there |= group->paths[i].is_there;
    }
    for (uint32_t i = 0; i < shape->nodes.count; i++) {
        values_of(values, group, i, NL_OF_ALL_SITES)[position] = events[study->events[i]].total;
        group->paths[i].has_any_site = events[study->events[i]].is_there;
    }
    free(events);
    return true;
}

static nl_repeated summarise(double *values, uint32_t count)
{
    bool is_known = count > 0;
    NL_EACH (const double, value, values, count)
        is_known &= !isnan(*value);
    if (!is_known)
        return (nl_repeated){.median = NAN, .least = NAN, .most = NAN};
    nl_sort(values, count, sizeof *values, nl_compare_reals);
    return (nl_repeated){
        .median = values[(count - 1) / 2] / 2 + values[count / 2] / 2, .least = values[0], .most = values[count - 1]};
}

/* `values` has a value for each figure and run, and is reordered. */
static void summarise_path(const nl_study *study, const nl_group *group, uint32_t node, double *values)
{
    const nl_study_run *runs = &study->runs.items[group->runs.first];
    nl_group_path *path = &group->paths[node];
    for (uint32_t position = 0; position < group->runs.count; position++)
        path->is_hidden |= !path->is_there && nl_run_hides(&runs[position], node);
    for (int figure = 0; figure < NL_FIGURES; figure++, values += group->runs.count) {
        uint32_t shown = 0;
        for (uint32_t position = 0; position < group->runs.count && !path->is_hidden; position++)
            if (!nl_run_hides(&runs[position], node))
                values[shown++] = values[position];
        path->of[figure] = summarise(values, shown);
    }
}

static bool fill_group(const nl_study *study, nl_group *group)
{
    uint32_t paths = study->shape->nodes.count, runs = group->runs.count;
    double *values = nl_zeroed((size_t)paths * runs, sizeof(figures));
    bool done = values && (group->paths = nl_zeroed(paths, sizeof *group->paths));
    for (uint32_t position = 0; done && position < runs; position++) {
        gather(values, study, group, position);
        done = add_up_sites(values, study, group, position);
    }
    for (uint32_t i = 0; done && i < paths; i++)
        summarise_path(study, group, i, values_of(values, group, i, 0));
    free(values);
    return done;
}

/* Medians of single activities would not add up. */
static void split_groups(nl_study *study)
{
    nl_split known = {0};
    NL_EACH (const nl_study_run, run, study->runs.items, study->runs.count) {
        nl_split own = nl_run_split(run->profile);
        nl_split_forget_like(&known, &own);
    }
    NL_EACH (nl_group, group, study->groups.items, study->groups.count) {
        for (int takes_slower = 0; takes_slower < 2; takes_slower++) {
            nl_split own = nl_run_split(nl_middle_run(study, group, takes_slower)->profile);
            nl_split_forget_like(&own, &known);
            for (int activity = 0; activity < NL_ACTIVITIES; activity++)
                group->split.ns[activity] += own.ns[activity] / 2;
        }
    }
}

static int compare_runs(const void *left, const void *right)
{
    const nl_study_run *a = left, *b = right;
    return a->group_key != b->group_key ? NL_COMPARE(a->group_key, b->group_key)
                                        : NL_COMPARE(nl_profile_run_ns(a->profile), nl_profile_run_ns(b->profile));
}

bool nl_study_align(nl_study *study)
{
    if (!make_shape(study) || !number_events(study) || !find_hidden_paths(study))
        return false;
    const nl_study_run *runs = study->runs.items;
    nl_sort(study->runs.items, study->runs.count, sizeof *runs, compare_runs);
    for (uint32_t first = 0, end = 0; first < study->runs.count; first = end) {
        while (end < study->runs.count && runs[end].group_key == runs[first].group_key)
            end++;
        NL_APPEND(&study->groups, ((nl_group){.runs = {.first = first, .count = end - first}}));
        if (study->groups.failed || !fill_group(study, &study->groups.items[study->groups.count - 1]))
            return false;
    }
    split_groups(study);
    return true;
}

void nl_study_free(nl_study *study)
{
    NL_EACH (nl_study_run, run, study->runs.items, study->runs.count) {
        nestlog_profile_free(run->profile);
        free(run->places);
        free(run->presence);
    }
    NL_EACH (nl_group, group, study->groups.items, study->groups.count)
        free(group->paths);
    free(study->runs.items);
    free(study->groups.items);
    free(study->is_unlike);
    free(study->events);
    free(study->tasks.items);
    nestlog_profile_free(study->shape);
}

const nl_study_run *nl_middle_run(const nl_study *study, const nl_group *group, bool takes_slower)
{
    return &study->runs.items[group->runs.first + (group->runs.count - !takes_slower) / 2];
}

const nl_metric *nl_study_metric(const nl_study *study, const nl_profile **owner)
{
    *owner = study->runs.items[study->runs.count - 1].profile;
    uint32_t metric = study->metric ? nl_profile_find_metric(*owner, study->metric) : NL_NONE;
    return metric == NL_NONE ? NULL : &(*owner)->metrics.items[metric];
}
