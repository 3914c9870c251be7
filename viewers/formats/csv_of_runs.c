/* The CSVs of a comparison and of a scaling study. */
#include <math.h>

#include "analysis/comparison.h"
#include "analysis/scaling.h"
#include "viewers/formats/formats.h"
#include "viewers/formats/sheet.h"

#define DIFF_COLUMNS \
    "hash,old_calls_mean,old_time_mean_ns,old_self_mean_ns,new_calls_mean,new_time_mean_ns,new_self_mean_ns"

static double figure_of(const nl_group_path *path, nl_figure figure)
{
    return path->is_there ? path->of[figure].median : NAN;
}

static void add_diff_row(nl_sheet *sheet, uint32_t node)
{
    const nl_comparison *comparison = sheet->view->comparison;
    nl_row_start(sheet);
    nl_field_hash(sheet, node);
    for (int side = 0; side < NL_SIDES; side++) {
        const nl_group_path *path = nl_side(comparison, side, node);
        nl_field_real(sheet, figure_of(path, NL_OF_CALLS));
        nl_field_real(sheet, round(figure_of(path, NL_OF_TIME)));
        nl_field_real(sheet, round(figure_of(path, NL_OF_SELF)));
    }
    for (int side = 0; comparison->study->metric && side < NL_SIDES; side++)
        nl_field_real(sheet, figure_of(nl_side(comparison, side, node), NL_OF_AMOUNT));
    nl_row_end(sheet, node);
}

bool nl_write_diff_csv(FILE *file, const nl_view *view)
{
    const char *columns = view->comparison->study->metric ? DIFF_COLUMNS ",old_amount,new_amount" : DIFF_COLUMNS;
    return nl_sheet_write(file, (nl_sheet){.view = view, .columns = columns, .add_rows = add_diff_row}, "");
}

static void add_scaling_rows(nl_sheet *sheet, uint32_t node)
{
    const nl_scaling *scaling = sheet->view->scaling;
    NL_EACH (const nl_scale, scale, scaling->scales.items, scaling->scales.count) {
        bool is_there = scale->group->paths[node].is_there;
        nl_repeated time = nl_cost_at(scale, node);
        nl_progress progress = nl_progress_of(scaling, scale, node);
        nl_row_start(sheet);
        nl_field_integer(sheet, true, scale->ranks);
        nl_field_integer(sheet, true, scale->threads);
        nl_field_integer(sheet, true, scale->group->runs.count);
        nl_field_real(sheet, is_there ? round(time.median) : NAN);
        nl_field_real(sheet, progress.speedup);
        nl_field_real(sheet, progress.efficiency);
        nl_field_real(sheet, round(progress.lost_ns));
        nl_field_real(sheet, is_there ? round(time.least) : NAN);
        nl_field_real(sheet, is_there ? round(time.most) : NAN);
        for (int cause = 0; !scaling->study->metric && cause < NL_CAUSES; cause++)
            nl_field_real(sheet,
                          scaling->is_split && !isnan(progress.lost_ns) ? round(scale->losses[node].ns[cause]) : NAN);
        nl_field_hash(sheet, node);
        nl_row_end(sheet, node);
    }
}

bool nl_write_scaling_csv(FILE *file, const nl_view *view)
{
    const char *columns = view->scaling->study->metric
                              ? "ranks,threads,runs,amount,shrinks_by,efficiency,lost,amount_least,amount_most,hash"
                              : "ranks,threads,runs,time_ns,speedup,efficiency,lost_ns,time_least_ns,time_most_ns,"
                                "lost_to_work_ns,lost_to_waiting_ns,lost_to_transfer_ns,hash";
    return nl_sheet_write(file, (nl_sheet){.view = view, .columns = columns, .add_rows = add_scaling_rows}, "");
}
