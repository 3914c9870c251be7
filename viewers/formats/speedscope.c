/* speedscope's own JSON: the mean over ranks, and then each detailed rank. A sample is a path, weighed by its self
 * thread time or by its amount of a counter. */
#include <stdlib.h>
#include <string.h>

#include "analysis/hosts.h"
#include "io/json.h"
#include "profile/path.h"
#include "profile/query.h"
#include "tables/amounts.h"
#include "tables/rows.h"
#include "viewers/formats/formats.h"
#include "viewers/wording/run.h"

enum { ALL_RANKS = -1 };

static double rank_total(const nl_profile *profile, uint32_t index, int32_t rank, uint32_t metric)
{
    double sum = 0;
    nl_span rows = nl_rows_of_rank(profile, &profile->nodes.items[index], rank);
    NL_EACH_IN (nl_row, row, profile->rows, rows)
        sum += metric == NL_NONE ? (double)row->time_ns : nl_row_metric(profile, row, metric);
    return sum;
}

static double weight_of(const nl_view *view, uint32_t index, int32_t rank, uint32_t metric)
{
    const nl_profile *profile = view->profile;
    if (rank == ALL_RANKS) {
        double sum = metric == NL_NONE ? (double)nl_node_thread_self(profile, index)
                                       : nl_node_metric_self(profile, index, metric);
        return view->sums_ranks ? sum : sum / profile->about.rank_count;
    }
    double self = rank_total(profile, index, rank, metric);
    NL_EACH_CHILD (child, profile, index)
        self -= rank_total(profile, child, rank, metric);
    return self;
}

static const char *unit_of(const nl_profile *profile, uint32_t metric)
{
    const char *unit = metric == NL_NONE ? "ns" : nl_text_of(profile, profile->metrics.items[metric].unit);
    return strcmp(unit, "ns") == 0 ? "nanoseconds" : strcmp(unit, "B") == 0 ? "bytes" : "none";
}

static void write_profile(FILE *file, nl_string *json, const nl_view *view, const char *name, int32_t rank)
{
    const nl_profile *profile = view->profile;
    uint32_t metric = nl_view_metric(view);
    nl_json_text(json, rank == ALL_RANKS ? "{\"name\":" : ",\n{\"name\":", name);
    nl_json_text(json, ",\"type\":\"sampled\",\"unit\":", unit_of(profile, metric));
    nl_string_add(json, ",\"samples\":[");
    nl_trail stack = {0};
    nl_string weights = {0};
    double total = 0;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        nl_trail_move_to(&stack, profile->nodes.items[i].depth, ',');
        nl_string_add_integer(&stack.text, profile->nodes.items[i].name);
        double weight = weight_of(view, i, rank, metric);
        if (!(weight > 0))
            continue;
        nl_string_format(json, "%s[%s]", weights.count ? "," : "", nl_string_text(&stack.text));
        nl_json_number(&weights, weights.count ? "," : "", weight);
        total += weight;
        nl_flush(file, json);
    }
    nl_string_format(json, "],\"weights\":[%s]", nl_string_text(&weights));
    nl_json_number(json, ",\"startValue\":0,\"endValue\":", total);
    nl_string_add_char(json, '}');
    json->failed |= !nl_trail_end(&stack) || weights.failed;
    free(weights.items);
}

/* speedscope joins frames only by their index, so a stage and an event of one name stay apart. */
static void add_frames(nl_string *json, const nl_profile *profile)
{
    nl_string_add(json, ",\n\"shared\":{\"frames\":[");
    NL_EACH (const nl_name, name, profile->names.items, profile->names.count) {
        nl_json_text(json, name == profile->names.items ? "{\"name\":" : ",{\"name\":",
                     name->kind == NL_OTHER ? "(other)" : nl_text_of(profile, name->text));
        if (name->kind == NL_FUNCTION_KIND && name->category)
            nl_json_text(json, ",\"file\":", nl_text_of(profile, name->category));
        nl_string_add_char(json, '}');
    }
    nl_string_add(json, "]}");
}

bool nl_write_speedscope(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_hosts hosts = nl_hosts_of_kept_ranks(profile);
    nl_string json = {0}, name = {0};
    nl_add_run(&name, profile);
    nl_json_text(
        &json, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\"name\":", nl_string_text(&name));
    nl_json_text(&json, ",\"exporter\":", "nestlog@" NL_VERSION);
    add_frames(&json, profile);
    nl_string_add(&json, ",\n\"profiles\":[");
    write_profile(file, &json, view, view->sums_ranks ? "sum over ranks" : "mean over ranks", ALL_RANKS);
    NL_EACH (const nl_host, host, hosts.items, hosts.count) {
        nl_string_cut(&name, 0);
        nl_string_format(&name, "rank %d%s%s", host->rank, *host->name ? " on " : "", host->name);
        write_profile(file, &json, view, nl_string_text(&name), host->rank);
    }
    nl_string_add(&json, "]}\n");
    nl_flush(file, &json);
    free(json.items);
    free(name.items);
    free(hosts.items);
    return !json.failed && !name.failed && !hosts.failed;
}
