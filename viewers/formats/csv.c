/* The CSVs of a profile. */
#include <math.h>
#include <stdlib.h>

#include "analysis/steps.h"
#include "analysis/waiting.h"
#include "profile/query.h"
#include "tables/amounts.h"
#include "tables/files.h"
#include "tables/lines.h"
#include "tables/loops.h"
#include "tables/messages.h"
#include "tables/rows.h"
#include "tables/sizes.h"
#include "tables/steps.h"
#include "viewers/formats/formats.h"
#include "viewers/formats/sheet.h"
#include "viewers/options/order.h"

#define PATH_COLUMNS                                                                                              \
    "hash,parent_hash,kind,ranks,threads,calls,time_mean_ns,time_min_ns,time_min_rank,time_max_ns,time_max_rank," \
    "time_stddev_ns,self_mean_ns,thread_time_mean_ns,call_min_ns,call_max_ns,iterations,iterations_max"
#define RANK_COLUMNS "hash,rank,thread,calls,time_ns,self_ns"
#define ACTIVITY_COLUMNS "mpi_ns,io_ns,thread_wait_ns,blocked_ns,no_core_ns"

static void add_figures(nl_sheet *sheet, const nl_profile *profile, const nl_node *node)
{
    uint32_t known = ~node->unknown, ranks = profile->about.rank_count;
    nl_stat time = nl_node_stat(profile, node, NL_TIME);
    const nl_loop *loop = node->loops.count ? nl_node_loop(profile, node) : &(nl_loop){0};
    nl_field_text(sheet, known & NL_UNKNOWN_KIND ? nl_kind_words[nl_node_kind(profile, node)] : "");
    nl_field_integer(sheet, known & NL_UNKNOWN_RANKS, node->rank_count);
    nl_field_integer(sheet, known & NL_UNKNOWN_THREADS, node->most_threads);
    nl_field_integer(sheet, known & NL_UNKNOWN_CALLS, node->over_ranks[NL_CALLS].sum);
    nl_field_integer(sheet, true, nl_rounded_mean(time.sum, ranks));
    nl_field_integer(sheet, known & NL_UNKNOWN_EXTREMES, time.min);
    nl_field_integer(sheet, !(node->unknown & (NL_UNKNOWN_EXTREMES | NL_UNKNOWN_MIN_RANK)), (uint32_t)time.min_rank);
    nl_field_integer(sheet, known & NL_UNKNOWN_EXTREMES, time.max);
    nl_field_integer(sheet, known & NL_UNKNOWN_EXTREMES, (uint32_t)time.max_rank);
    nl_field_real(sheet, known & NL_UNKNOWN_SPREAD ? round(sqrt(time.scatter) / ranks) : NAN);
    nl_field_integer(sheet, true, nl_rounded_mean(node->over_ranks[NL_SELF].sum, ranks));
    nl_field_integer(sheet, true, nl_rounded_mean(node->over_ranks[NL_THREAD_TIME].sum, ranks));
    nl_field_integer(sheet, known & NL_UNKNOWN_CALL_TIMES, node->call_min_ns);
    nl_field_integer(sheet, known & NL_UNKNOWN_CALL_TIMES, node->call_max_ns);
    nl_field_integer(sheet, known & NL_UNKNOWN_LOOPS, loop->passes);
    nl_field_integer(sheet, known & NL_UNKNOWN_LOOPS, loop->most_passes);
}

static void add_activities(nl_sheet *sheet, const nl_split *split)
{
    for (int activity = NL_COMPUTE + 1; activity < NL_ACTIVITIES; activity++)
        nl_field_real(sheet, round(split->ns[activity]));
}

static void add_path_row(nl_sheet *sheet, uint32_t index)
{
    const nl_profile *profile = sheet->view->profile;
    const nl_node *node = &profile->nodes.items[index];
    nl_row_start(sheet);
    nl_field_hash(sheet, index);
    nl_field_hash(sheet, node->parent);
    add_figures(sheet, profile, node);
    if (sheet->has_samples)
        nl_field_real(sheet, nl_node_samples(profile, node));
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        nl_field_real(sheet, nl_node_metric(profile, node, metric));
    nl_field_real(sheet, sheet->caused_ns ? round(sheet->caused_ns[index]) : NAN);
    add_activities(sheet, &sheet->splits[index]);
    nl_row_end(sheet, index);
}

static void add_rank_rows(nl_sheet *sheet, uint32_t index)
{
    const nl_profile *profile = sheet->view->profile;
    const nl_node *node = &profile->nodes.items[index];
    NL_EACH_IN (nl_row, row, profile->rows, node->rows) {
        nl_row_start(sheet);
        nl_field_hash(sheet, index);
        nl_field_integer(sheet, true, (uint32_t)row->rank);
        nl_field_integer(sheet, true, row->thread);
        nl_field_integer(sheet, !nl_is_function(profile, node), row->calls);
        nl_field_integer(sheet, true, row->time_ns);
        nl_field_integer(sheet, true, row->self_ns);
        for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
            nl_field_real(sheet, nl_row_metric(profile, row, metric));
        bool knows_caused = sheet->caused_ns && row->thread == 0;
        nl_field_real(sheet, knows_caused ? round(sheet->caused_ns[row - profile->rows.items]) : NAN);
        nl_field_text(sheet, nl_host_of(sheet->hosts, row->rank));
        add_activities(sheet, &sheet->splits[row - profile->rows.items]);
        nl_row_end(sheet, index);
    }
}

static void add_step_rows(nl_sheet *sheet, uint32_t index)
{
    const nl_node *node = &sheet->view->profile->nodes.items[index];
    if (!node->steps.count)
        return;
    nl_step_series series = nl_step_series_of(sheet->view->profile, node);
    for (uint32_t i = 0; i < series.bin_count; i++) {
        const nl_step_bin *bin = &series.bins[i];
        nl_row_start(sheet);
        nl_field_integer(sheet, true, nl_first_step(&series, i));
        nl_field_integer(sheet, true, nl_first_step(&series, i + 1) - 1);
        nl_field_integer(sheet, true, nl_rounded_mean(bin->time_ns, bin->passes));
        nl_field_integer(sheet, true, bin->max_ns);
        nl_field_integer(sheet, true, bin->max_step);
        nl_field_integer(sheet, true, (uint32_t)bin->max_rank);
        nl_row_end(sheet, index);
    }
}

static void add_size_rows(nl_sheet *sheet, uint32_t index)
{
    const nl_profile *profile = sheet->view->profile;
    NL_EACH_IN (nl_size, size, profile->sizes, profile->nodes.items[index].sizes) {
        nl_row_start(sheet);
        nl_field_integer(sheet, true, nl_size_least(size->bin));
        nl_field_integer(sheet, true, nl_size_most(size->bin));
        nl_field_integer(sheet, true, size->calls);
        nl_field_integer(sheet, true, size->time_ns);
        nl_row_end(sheet, index);
    }
}

static bool write_with_analyses(FILE *file, nl_sheet sheet, double *(*find_caused)(const nl_profile *),
                                nl_split *(*find_splits)(const nl_profile *))
{
    const nl_profile *profile = sheet.view->profile;
    bool knows_waiting = nl_profile_knows_waiting(profile);
    double *caused_ns = knows_waiting ? find_caused(profile) : NULL;
    nl_split *splits = find_splits(profile);
    sheet.caused_ns = caused_ns;
    sheet.splits = splits;
    bool done = splits && (caused_ns || !knows_waiting) && nl_sheet_write(file, sheet, PATH_COLUMNS "," RANK_COLUMNS);
    free(caused_ns);
    free(splits);
    return done;
}

bool nl_write_csv(FILE *file, const nl_view *view)
{
    bool has_samples = nl_profile_has_functions(view->profile);
    nl_sheet sheet = {.view = view,
                      .columns = has_samples ? PATH_COLUMNS ",samples" : PATH_COLUMNS,
                      .has_samples = has_samples,
                      .after_metrics = "wait_caused_ns," ACTIVITY_COLUMNS,
                      .add_rows = add_path_row};
    return write_with_analyses(file, sheet, nl_caused_by_node, nl_split_by_node);
}

bool nl_write_ranks_csv(FILE *file, const nl_view *view)
{
    nl_hosts hosts = nl_hosts_of_kept_ranks(view->profile);
    nl_sheet sheet = {.view = view,
                      .columns = RANK_COLUMNS,
                      .after_metrics = "wait_caused_ns,host," ACTIVITY_COLUMNS,
                      .add_rows = add_rank_rows,
                      .hosts = &hosts};
    bool done = !hosts.failed && write_with_analyses(file, sheet, nl_caused_by_row, nl_split_by_row);
    free(hosts.items);
    return done;
}

bool nl_write_steps_csv(FILE *file, const nl_view *view)
{
    const char *columns = "first_step,last_step,time_mean_ns,time_max_ns,time_max_step,time_max_rank";
    return nl_sheet_write(file, (nl_sheet){.view = view, .columns = columns, .add_rows = add_step_rows}, "");
}

bool nl_write_sizes_csv(FILE *file, const nl_view *view)
{
    const char *columns = "bytes_from,bytes_to,calls,time_ns";
    return nl_sheet_write(file, (nl_sheet){.view = view, .columns = columns, .add_rows = add_size_rows}, "");
}

static void add_line_rows(nl_sheet *sheet, uint32_t index)
{
    const nl_profile *profile = sheet->view->profile;
    NL_EACH_IN (nl_line, line, profile->lines, profile->nodes.items[index].lines) {
        if (!nl_is_source_line(line))
            continue;
        nl_row_start(sheet);
        nl_field_text(sheet, nl_text_of(profile, line->file));
        nl_field_integer(sheet, true, line->number);
        nl_line_self self = nl_self_of_line(profile, &profile->nodes.items[index], line);
        nl_field_real(sheet, self.samples);
        nl_field_real(sheet, self.ns);
        nl_field_integer(sheet, true, line->of.samples);
        nl_field_integer(sheet, true, line->of.mpi_calls);
        nl_row_end(sheet, index);
    }
}

bool nl_write_lines_csv(FILE *file, const nl_view *view)
{
    const char *columns = "file,line,samples,time_ns,total_samples,mpi_calls";
    return nl_sheet_write(file, (nl_sheet){.view = view, .columns = columns, .add_rows = add_line_rows}, "");
}

bool nl_write_messages_csv(FILE *file, const nl_view *view)
{
    fputs("from,to,messages,bytes\n", file);
    NL_EACH (const nl_flow, flow, view->profile->flows.items, view->profile->flows.count)
        fprintf(file, "%d,%d,%llu,%llu\n", flow->from, flow->to, (unsigned long long)flow->messages,
                (unsigned long long)flow->bytes);
    return true;
}

bool nl_write_files_csv(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_weighted *order = nl_files_by_time(profile);
    nl_sheet sheet = {.view = view};
    fputs("file,files,ranks,opens,reads,bytes_read,writes,bytes_written,time_ns\n", file);
    NL_EACH (const nl_weighted, each, order, order ? profile->files.count : 0) {
        const nl_file *row = &profile->files.items[each->index];
        const nl_file_calls *reads = &row->of[NL_FILE_READ], *writes = &row->of[NL_FILE_WRITE];
        const nl_u128 figures[] = {row->files.count, row->rank_count, row->of[NL_FILE_OPEN].calls,
                                   reads->calls,     reads->bytes,    writes->calls,
                                   writes->bytes,    nl_file_ns(row)};
        nl_field_text(&sheet, nl_text_of(profile, row->name));
        NL_EACH (const nl_u128, figure, figures, NL_COUNT(figures))
            nl_field_integer(&sheet, true, *figure);
        nl_row_write(file, &sheet);
    }
    bool done = nl_sheet_free(&sheet) && order;
    free(order);
    return done;
}
