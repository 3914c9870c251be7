/* Flame graph input: a line a path, with its self thread time in whole microseconds, or its amount of a counter. */
#include <math.h>
#include <stdlib.h>

#include "analysis/comparison.h"
#include "profile/path.h"
#include "profile/query.h"
#include "tables/amounts.h"
#include "viewers/formats/folded_names.h"
#include "viewers/formats/formats.h"

typedef struct {
    const nl_view *view;
    int side; /* of a comparison */
    uint32_t metric;
    uint64_t divisor;
    nl_u128 exact_total, written_total; /* the first is in PARTS of the profile's units */
} weigher;

enum { PARTS = 1 << 20 };

static nl_u128 in_parts(double amount)
{
    return amount > 0 ? (nl_u128)(fmin(amount, 1e24) * PARTS + 0.5) : 0;
}

static nl_u128 exact_self(const weigher *scale, uint32_t index)
{
    const nl_view *view = scale->view;
    if (view->comparison)
        return in_parts(nl_shown(view->comparison, scale->side, index, view->comparison->self));
    return scale->metric == NL_NONE ? nl_node_thread_self(view->profile, index) * PARTS
                                    : in_parts(nl_node_metric_self(view->profile, index, scale->metric));
}

/* Whether a path and those below it count in their parent's line. A line cannot say that one weight is unknown. */
static bool has_no_line(const nl_view *view, uint32_t index)
{
    return nl_node_kind(view->profile, &view->profile->nodes.items[index]) == NL_OTHER ||
           (view->comparison && nl_is_obscured(view->comparison, index));
}

/* Rounds the running total and not each line, so that the lines add up to the root however many there are. */
static nl_u128 weigh(weigher *scale, uint32_t index)
{
    const nl_profile *profile = scale->view->profile;
    scale->exact_total += exact_self(scale, index);
    NL_EACH_CHILD (child, profile, index)
        if (has_no_line(scale->view, child))
            for (uint32_t i = child; i <= child + profile->nodes.items[child].descendants; i++)
                scale->exact_total += exact_self(scale, i);
    nl_u128 before = scale->written_total;
    scale->written_total = nl_rounded_mean(scale->exact_total, scale->divisor);
    return scale->written_total - before;
}

/* A comparison has two weights a line, the old run's first. */
static void write_line(FILE *file, nl_string *line, const char *stack, weigher *scales, uint32_t index)
{
    bool is_diff = scales->view->comparison;
    nl_u128 old = is_diff ? weigh(&scales[NL_OLD], index) : 0, weight = weigh(&scales[NL_NEW], index);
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

static weigher weigher_for(const nl_view *view, int side)
{
    uint64_t ranks = view->sums_ranks || view->comparison ? 1 : view->profile->about.rank_count;
    bool is_of_time = view->comparison ? view->comparison->whole == NL_OF_TIME : nl_view_metric(view) == NL_NONE;
    return (weigher){
        .view = view, .side = side, .metric = nl_view_metric(view), .divisor = (is_of_time ? 1000 : 1) * ranks * PARTS};
}

static bool write_stacks(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    weigher scales[] = {weigher_for(view, NL_OLD), weigher_for(view, NL_NEW)};
    nl_folded_names names;
    nl_trail stack = {0};
    nl_string line = {0};
    bool done = nl_folded_names_make(&names, profile);
    for (uint32_t i = 0; done && i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        if (has_no_line(view, i)) {
            i += node->descendants;
            continue;
        }
        nl_trail_move_to(&stack, node->depth, ';');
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
