/* The formats for spreadsheets and scripts. What is unknown is an empty field. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/steps.h"
#include "analysis/waiting.h"
#include "base/text.h"
#include "profile/path.h"
#include "profile/query.h"
#include "viewers/formats/formats.h"

#define PATH_COLUMNS                                                                                                   \
    "path,hash,parent_hash,kind,ranks,threads,calls,time_mean_ns,time_min_ns,time_min_rank,time_max_ns,time_max_rank," \
    "time_stddev_ns,self_mean_ns,thread_time_mean_ns,call_min_ns,call_max_ns,iterations,iterations_max"
static const char path_columns[] = PATH_COLUMNS, columns_with_functions[] = PATH_COLUMNS ",samples";
static const char diff_columns[] =
    "path,hash,old_calls_mean,old_time_mean_ns,old_self_mean_ns,new_calls_mean,new_time_mean_ns,new_self_mean_ns";
static const char rank_columns[] = "path,hash,rank,thread,calls,time_ns,self_ns";
static const char step_columns[] = "path,first_step,last_step,time_mean_ns,time_max_ns,time_max_step,time_max_rank";

/* After the metrics, which scripts may find by their position. */
static const char later_columns[] = "wait_caused_ns";

typedef struct sheet {
    const nl_view *view;
    const char *columns;
    const char *after_metrics; /* NULL for a sheet that has no metrics */
    void (*add_rows)(nl_string *line, const struct sheet *sheet, const nl_node *node, const char *path);
    double *caused_ns; /* for each node or row; NULL if it is unknown */
} sheet;

/* Adds printable text as one field: quoted if need be, and with ' before what a spreadsheet would run as a formula. */
static void add_text(nl_string *line, const char *text)
{
    char first = text[strspn(text, " ")];
    bool is_formula = first && strchr("=+-@", first), needs_quotes = strpbrk(text, ",\";");
    nl_string_add(line, needs_quotes ? "\"" : "");
    nl_string_add(line, is_formula ? "'" : "");
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        nl_string_add_bytes(line, text, (size_t)(quote - text));
        nl_string_add(line, "\"\"");
    }
    nl_string_add(line, text);
    nl_string_add(line, needs_quotes ? "\"" : "");
}

static void add_integer(nl_string *line, bool is_known, nl_u128 value)
{
    nl_string_add_char(line, ',');
    if (is_known)
        nl_string_add_integer(line, value);
}

static void add_real(nl_string *line, double value)
{
    nl_string_add_char(line, ',');
    if (!isnan(value))
        nl_string_add_real(line, value);
}

static bool is_column(const char *columns, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = columns; (at = strstr(at, name)); at++)
        if ((at == columns || at[-1] == ',') && (!at[length] || at[length] == ','))
            return true;
    return false;
}

static void add_header(nl_string *line, const sheet *form)
{
    const nl_profile *profile = form->view->profile;
    nl_string title = {0};
    nl_string_add(line, form->columns);
    NL_EACH (const nl_metric, metric, profile->metrics.items, form->after_metrics ? profile->metrics.count : 0) {
        const char *path = nl_text_of(profile, metric->path);
        nl_string_cut(&title, 0);
        bool is_taken = is_column(path_columns, path) || is_column(rank_columns, path) ||
                        is_column(form->columns, path) || is_column(form->after_metrics, path);
        nl_string_add(&title, is_taken ? "metric/" : "");
        nl_text_escape(&title, path, "");
        nl_string_add_char(line, ',');
        add_text(line, nl_string_text(&title));
    }
    if (form->after_metrics)
        nl_string_format(line, ",%s", form->after_metrics);
    nl_string_add_char(line, '\n');
    line->failed |= title.failed;
    free(title.items);
}

static void add_path(nl_string *line, const nl_node *node, const char *path)
{
    add_text(line, path);
    nl_string_add_char(line, ',');
    nl_path_add_hash(line, node->hash);
}

static void add_figures(nl_string *line, const nl_profile *profile, const nl_node *node, const char *path)
{
    uint32_t known = ~node->unknown, ranks = profile->about.rank_count;
    nl_stat time = nl_node_stat(profile, node, NL_TIME);
    const nl_loop *loop = node->loops.count ? nl_node_loop(profile, node) : &(nl_loop){0};
    add_path(line, node, path);
    nl_string_add_char(line, ',');
    if (node->depth)
        nl_path_add_hash(line, profile->nodes.items[node->parent].hash);
    nl_string_add_char(line, ',');
    nl_string_add(line, known & NL_UNKNOWN_KIND ? nl_kind_words[nl_node_kind(profile, node)] : "");
    add_integer(line, known & NL_UNKNOWN_RANKS, node->rank_count);
    add_integer(line, known & NL_UNKNOWN_THREADS, node->most_threads);
    add_integer(line, known & NL_UNKNOWN_CALLS, node->over_ranks[NL_CALLS].sum);
    add_integer(line, true, nl_rounded_mean(time.sum, ranks));
    add_integer(line, known & NL_UNKNOWN_EXTREMES, time.min);
    add_integer(line, !(node->unknown & (NL_UNKNOWN_EXTREMES | NL_UNKNOWN_MIN_RANK)), (uint32_t)time.min_rank);
    add_integer(line, known & NL_UNKNOWN_EXTREMES, time.max);
    add_integer(line, known & NL_UNKNOWN_EXTREMES, (uint32_t)time.max_rank);
    add_real(line, known & NL_UNKNOWN_SPREAD ? round(sqrt(time.scatter) / ranks) : NAN);
    add_integer(line, true, nl_rounded_mean(node->over_ranks[NL_SELF].sum, ranks));
    add_integer(line, true, nl_rounded_mean(node->over_ranks[NL_THREAD_TIME].sum, ranks));
    add_integer(line, known & NL_UNKNOWN_CALL_TIMES, node->call_min_ns);
    add_integer(line, known & NL_UNKNOWN_CALL_TIMES, node->call_max_ns);
    add_integer(line, known & NL_UNKNOWN_LOOPS, loop->passes);
    add_integer(line, known & NL_UNKNOWN_LOOPS, loop->most_passes);
}

static void add_path_row(nl_string *line, const sheet *form, const nl_node *node, const char *path)
{
    const nl_profile *profile = form->view->profile;
    add_figures(line, profile, node, path);
    if (form->columns == columns_with_functions)
        add_real(line, nl_node_samples(profile, node));
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        add_real(line, nl_node_metric(profile, node, metric));
    add_real(line, form->caused_ns ? round(form->caused_ns[node - profile->nodes.items]) : NAN);
    nl_string_add_char(line, '\n');
}

static void add_rank_rows(nl_string *line, const sheet *form, const nl_node *node, const char *path)
{
    const nl_profile *profile = form->view->profile;
    NL_EACH_IN (nl_row, row, profile->rows, node->rows) {
        add_path(line, node, path);
        add_integer(line, true, (uint32_t)row->rank);
        add_integer(line, true, row->thread);
        add_integer(line, !nl_is_function(profile, node), row->calls);
        add_integer(line, true, row->time_ns);
        add_integer(line, true, row->self_ns);
        for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
            add_real(line, nl_row_metric(profile, row, metric));
        add_real(line, form->caused_ns && row->thread == 0 ? round(form->caused_ns[row - profile->rows.items]) : NAN);
        nl_string_add_char(line, '\n');
    }
}

static void add_step_rows(nl_string *line, const sheet *form, const nl_node *node, const char *path)
{
    if (!node->steps.count)
        return;
    nl_step_series series = nl_step_series_of(form->view->profile, node);
    for (uint32_t i = 0; i < series.bin_count; i++) {
        const nl_step_bin *bin = &series.bins[i];
        add_text(line, path);
        add_integer(line, true, nl_first_step(&series, i));
        add_integer(line, true, nl_first_step(&series, i + 1) - 1);
        add_integer(line, true, nl_rounded_mean(bin->time_ns, bin->passes));
        add_integer(line, true, bin->max_ns);
        add_integer(line, true, bin->max_step);
        add_integer(line, true, (uint32_t)bin->max_rank);
        nl_string_add_char(line, '\n');
    }
}

static void add_size_rows(nl_string *line, const sheet *form, const nl_node *node, const char *path)
{
    NL_EACH_IN (nl_size, size, form->view->profile->sizes, node->sizes) {
        add_text(line, path);
        add_integer(line, true, nl_size_least(size->bin));
        add_integer(line, true, nl_size_most(size->bin));
        add_integer(line, true, size->calls);
        add_integer(line, true, size->time_ns);
        nl_string_add_char(line, '\n');
    }
}

static void add_diff_row(nl_string *line, const sheet *form, const nl_node *node, const char *path)
{
    const nl_view *view = form->view;
    uint32_t index = (uint32_t)(node - view->profile->nodes.items);
    const nl_profile *runs[] = {view->baseline, view->profile};
    add_path(line, node, path);
    for (int run = 0; run < 2; run++) {
        const nl_node *side = &runs[run]->nodes.items[index];
        uint32_t ranks = runs[run]->about.rank_count;
        add_real(line, side->rank_count ? nl_node_mean(runs[run], side, NL_CALLS) : NAN);
        add_integer(line, side->rank_count, nl_rounded_mean(side->over_ranks[NL_THREAD_TIME].sum, ranks));
        add_integer(line, side->rank_count, nl_rounded_mean(nl_node_thread_self(runs[run], index), ranks));
    }
    nl_string_add_char(line, '\n');
}

static bool write_sheet(FILE *file, sheet form)
{
    const nl_profile *profile = form.view->profile;
    nl_string line = {0};
    nl_trail path = {0};
    add_header(&line, &form);
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count) {
        nl_trail_step(&path, node->depth, '/');
        nl_path_add_name(&path.text, nl_node_name(profile, node));
        form.add_rows(&line, &form, node, nl_string_text(&path.text));
        nl_flush(file, &line);
    }
    free(line.items);
    return nl_trail_end(&path) && !line.failed;
}

static bool write_with_waiting(FILE *file, sheet form, double *(*work_out)(const nl_profile *))
{
    form.after_metrics = later_columns;
    if (nl_profile_knows_waiting(form.view->profile) && !(form.caused_ns = work_out(form.view->profile)))
        return false;
    bool done = write_sheet(file, form);
    free(form.caused_ns);
    return done;
}

bool nl_write_csv(FILE *file, const nl_view *view)
{
    const char *columns = nl_profile_has_functions(view->profile) ? columns_with_functions : path_columns;
    return write_with_waiting(file, (sheet){.view = view, .columns = columns, .add_rows = add_path_row},
                              nl_caused_by_node);
}

bool nl_write_ranks_csv(FILE *file, const nl_view *view)
{
    return write_with_waiting(file, (sheet){.view = view, .columns = rank_columns, .add_rows = add_rank_rows},
                              nl_caused_by_row);
}

bool nl_write_steps_csv(FILE *file, const nl_view *view)
{
    return write_sheet(file, (sheet){.view = view, .columns = step_columns, .add_rows = add_step_rows});
}

bool nl_write_sizes_csv(FILE *file, const nl_view *view)
{
    return write_sheet(
        file, (sheet){.view = view, .columns = "path,bytes_from,bytes_to,calls,time_ns", .add_rows = add_size_rows});
}

bool nl_write_messages_csv(FILE *file, const nl_view *view)
{
    fputs("from,to,messages,bytes\n", file);
    NL_EACH (const nl_flow, flow, view->profile->flows.items, view->profile->flows.count)
        fprintf(file, "%d,%d,%llu,%llu\n", flow->from, flow->to, (unsigned long long)flow->messages,
                (unsigned long long)flow->bytes);
    return true;
}

bool nl_write_diff_csv(FILE *file, const nl_view *view)
{
    return write_sheet(file, (sheet){.view = view, .columns = diff_columns, .add_rows = add_diff_row});
}
