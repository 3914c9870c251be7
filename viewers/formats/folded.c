/* Flame graph input: a line a path, with its self thread time in whole microseconds, or its amount of a counter. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profile/path.h"
#include "profile/query.h"
#include "viewers/formats/folded_names.h"
#include "viewers/formats/formats.h"
#include "viewers/view/order.h"

typedef struct {
    const nl_profile *profile;
    uint32_t metric;
    uint64_t divisor;
    nl_u128 exact_total, written_total; /* the first is in the profile's units, times PARTS for a metric */
} weigher;

enum { PARTS = 1 << 20 };

static nl_u128 exact_self(const weigher *scale, uint32_t index)
{
    if (scale->metric == NL_NONE)
        return nl_node_thread_self(scale->profile, index);
    double self = nl_node_metric_self(scale->profile, index, scale->metric);
    return self > 0 ? (nl_u128)(fmin(self, 1e24) * PARTS + 0.5) : 0;
}

/* Rounds the running total and not each line, so that the lines add up to the root however many there are. */
static nl_u128 weigh(weigher *scale, uint32_t index)
{
    scale->exact_total += exact_self(scale, index);
    NL_EACH_CHILD (child, scale->profile, index)
        if (nl_node_kind(scale->profile, &scale->profile->nodes.items[child]) == NL_OTHER)
            scale->exact_total += exact_self(scale, child);
    nl_u128 before = scale->written_total;
    scale->written_total = nl_rounded_mean(scale->exact_total, scale->divisor);
    return scale->written_total - before;
}

/* A comparison has two weights a line, the old run's first. */
static void write_line(FILE *file, nl_string *line, const char *stack, weigher *scales, uint32_t index)
{
    bool is_diff = scales[0].profile;
    nl_u128 old = is_diff ? weigh(&scales[0], index) : 0, weight = weigh(&scales[1], index);
    if (!old && !weight)
        return;
    nl_string_add(line, stack);
    if (is_diff) {
        nl_string_add_char(line, ' ');
        nl_string_add_integer(line, old);
    }
    nl_string_add_char(line, ' ');
    nl_string_add_integer(line, weight);
    nl_string_add_char(line, '\n');
    nl_flush(file, line);
}

static weigher weigher_for(const nl_view *view, const nl_profile *profile)
{
    weigher scale = {.profile = profile, .metric = nl_view_metric(view)};
    scale.divisor = (uint64_t)(scale.metric == NL_NONE ? 1000 : PARTS) *
                    (view->sums_ranks || !profile ? 1 : profile->about.rank_count);
    return scale;
}

static bool write_stacks(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    weigher scales[] = {weigher_for(view, view->baseline), weigher_for(view, profile)};
    nl_folded_names names;
    nl_trail stack = {0};
    nl_string line = {0};
    bool done = nl_folded_names_make(&names, profile);
    for (uint32_t i = 0; done && i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        if (nl_node_kind(profile, node) == NL_OTHER)
            continue;
        nl_trail_step(&stack, node->depth, ';');
        nl_string_add(&stack.text, nl_folded_name(&names, node->name));
        if (i)
            write_line(file, &line, nl_string_text(&stack.text), scales, i);
    }
    if (done) /* last, because Perfetto knows the format by the semicolons in its first lines */
        write_line(file, &line, nl_folded_name(&names, profile->nodes.items[0].name), scales, 0);
    nl_folded_names_free(&names);
    free(line.items);
    return nl_trail_end(&stack) && done && !line.failed;
}

bool nl_write_folded(FILE *file, const nl_view *view)
{
    return nl_write_above_threshold(file, view, write_stacks);
}

bool nl_write_diff_folded(FILE *file, const nl_view *view)
{
    return write_stacks(file, view);
}
