/* The split JSON that Hatchet and Thicket read as Caliper's: a list of nodes, and a table of their figures. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/hosts.h"
#include "io/json.h"
#include "profile/path.h"
#include "profile/query.h"
#include "tables/amounts.h"
#include "tables/metadata.h"
#include "tables/rows.h"
#include "viewers/formats/formats.h"

/* Hatchet takes a rank below the highest that has no rows for one that did nothing. So unless all ranks from 0 on were
 * detailed, the rows are means. */
static bool has_every_rank(const nl_profile *profile, const nl_hosts *detailed)
{
    return detailed->count == profile->about.rank_count &&
           detailed->items[detailed->count - 1].rank == (int32_t)detailed->count - 1;
}

static void add_entry(nl_string *json, const char *key, const nl_profile *profile, nl_metadata_kind kind,
                      bool takes_detail)
{
    const nl_metadata *entry = nl_metadata_find(profile, kind, -1);
    if (entry)
        nl_json_text(json, key, nl_text_of(profile, takes_detail ? entry->detail : entry->subject));
}

/* A user's key gets a prefix, so that it cannot take the place of one of the format's. */
static void add_metadata(nl_string *json, nl_string *text, const nl_profile *profile, const nl_hosts *detailed)
{
    nl_json_text(json, "{\"nestlog.version\":", NL_VERSION);
    nl_json_number(json, ",\n\"mpi.world.size\":", profile->about.ranks_unknown ? NAN : profile->about.rank_count);
    nl_json_number(json, ",\n\"elapsed\":", nl_profile_run_ns(profile) / 1e9);
    if (profile->about.started) {
        nl_string_add_date(text, profile->about.started);
        nl_json_text(json, ",\n\"started\":", nl_string_text(text));
    }
    add_entry(json, ",\n\"program\":", profile, NL_META_PROGRAM, false);
    add_entry(json, ",\n\"command\":", profile, NL_META_PROGRAM, true);
    add_entry(json, ",\n\"mpi\":", profile, NL_META_MPI, false);
    add_entry(json, ",\n\"source\":", profile, NL_META_SOURCE, false);
    const char *previous = NULL;
    NL_EACH (const nl_metadata, entry, profile->metadata.items, profile->metadata.count) {
        const char *key = nl_text_of(profile, entry->subject);
        if (entry->kind != NL_META_USER || (previous && strcmp(previous, key) == 0))
            continue;
        nl_string_cut(text, 0);
        nl_string_format(text, "metadata.%s", previous = key);
        nl_json_text(json, ",\n", nl_string_text(text));
        nl_json_text(json, ":", nl_text_of(profile, entry->detail));
    }
    nl_string_add(json, ",\n\"hosts\":[");
    NL_EACH (const nl_host, host, detailed->items, detailed->count)
        nl_json_text(json, host == detailed->items ? "" : ",", host->name);
    nl_string_add_char(json, ']');
}

static void add_columns(nl_string *json, nl_string *text, const nl_profile *profile, bool has_ranks)
{
    nl_string_format(json, ",\n\"columns\":[\"path\",%s\"sum#time.duration\",\"inclusive#sum#time.duration\",\"count\"",
                     has_ranks ? "\"mpi.rank\"," : "");
    NL_EACH (const nl_metric, metric, profile->metrics.items, profile->metrics.count) {
        const char *path = nl_text_of(profile, metric->path);
        nl_string_cut(text, 0); /* Hatchet tells inclusive columns by their ending, and has one for time */
        nl_string_format(text, "%s%s (inc)", strcmp(path, "time") == 0 ? "metric/" : "", path);
        nl_json_text(json, ",", nl_string_text(text));
    }
    nl_string_add(json, "],\n\"column_metadata\":[{\"is_value\":false}");
    for (uint32_t i = 0; i < has_ranks + 3 + profile->metrics.count; i++)
        nl_string_add(json, ",{\"is_value\":true}");
    nl_string_add_char(json, ']');
}

static void add_node(nl_string *json, const nl_profile *profile, const nl_node *node)
{
    nl_json_text(json, node->depth ? ",\n{\"label\":" : "\n{\"label\":", nl_node_name(profile, node));
    nl_json_text(json, ",\"column\":\"path\",\"kind\":", nl_kind_words[nl_node_kind(profile, node)]);
    nl_string_add(json, ",\"hash\":\"");
    nl_path_add_hash(json, node->hash);
    nl_string_add_char(json, '"');
    if (node->depth)
        nl_json_number(json, ",\"parent\":", node->parent);
    nl_string_add_char(json, '}');
}

static void add_mean_row(nl_string *json, const nl_profile *profile, uint32_t index)
{
    const nl_node *node = &profile->nodes.items[index];
    double ranks = profile->about.rank_count;
    nl_json_number(json, index ? ",\n[" : "\n[", index);
    nl_json_number(json, ",", (double)nl_node_thread_self(profile, index) / ranks / 1e9);
    nl_json_number(json, ",", nl_node_mean(profile, node, NL_THREAD_TIME) / 1e9);
    nl_json_number(json, ",", nl_node_mean(profile, node, NL_CALLS));
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        nl_json_number(json, ",", nl_node_metric_spread(profile, node, metric).mean);
    nl_string_add_char(json, ']');
}

static void add_rank_row(nl_string *json, const nl_profile *profile, uint32_t index, int32_t rank)
{
    const nl_node *node = &profile->nodes.items[index];
    nl_span rows = nl_rows_of_rank(profile, node, rank);
    double time_ns = 0, self_ns = 0, calls = nl_is_function(profile, node) ? NAN : 0;
    NL_EACH_IN (nl_row, row, profile->rows, rows) {
        time_ns += (double)row->time_ns;
        self_ns += (double)row->self_ns;
        calls += (double)row->calls;
    }
    nl_json_number(json, index || rank ? ",\n[" : "\n[", index);
    nl_json_number(json, ",", rank);
    nl_json_number(json, ",", self_ns / 1e9);
    nl_json_number(json, ",", time_ns / 1e9);
    nl_json_number(json, ",", calls);
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++) {
        double amount = 0;
        NL_EACH_IN (nl_row, row, profile->rows, rows)
            amount = nl_metric_combine(profile, metric, amount, nl_row_metric(profile, row, metric));
        nl_json_number(json, ",", amount);
    }
    nl_string_add_char(json, ']');
}

bool nl_write_hatchet(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_hosts detailed = nl_hosts_of_kept_ranks(profile);
    bool has_ranks = has_every_rank(profile, &detailed);
    nl_string json = {0}, text = {0};
    add_metadata(&json, &text, profile, has_ranks ? &detailed : &(nl_hosts){0});
    add_columns(&json, &text, profile, has_ranks);
    nl_string_add(&json, ",\n\"nodes\":[");
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count) {
        add_node(&json, profile, node);
        nl_flush(file, &json);
    }
    nl_string_add(&json, "],\n\"data\":[");
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        if (!has_ranks)
            add_mean_row(&json, profile, i);
        NL_EACH (const nl_host, host, detailed.items, has_ranks ? detailed.count : 0)
            add_rank_row(&json, profile, i, host->rank);
        nl_flush(file, &json);
    }
    nl_string_add(&json, "]}\n");
    nl_flush(file, &json);
    free(json.items);
    free(text.items);
    free(detailed.items);
    return !json.failed && !text.failed && !detailed.failed;
}
