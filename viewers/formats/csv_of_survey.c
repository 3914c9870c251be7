/* A survey with a row for each run, or for each value of its keys. */
#include <stdlib.h>

#include "analysis/survey.h"
#include "viewers/formats/formats.h"
#include "viewers/formats/sheet.h"

#define USAGE_COLUMNS                                                                                  \
    "core_seconds,lost_core_seconds,compute_share,mpi_share,io_share,thread_wait_share,blocked_share," \
    "no_core_share,absent_share"

static void add_usage(nl_sheet *sheet, const nl_usage *usage)
{
    nl_field_real(sheet, usage->used);
    nl_field_real(sheet, usage->lost);
    for (int part = 0; part < NL_PARTS; part++)
        nl_field_real(sheet, usage->parts[part] / usage->explained);
}

static void write_runs(FILE *file, nl_sheet *sheet, const nl_survey *survey)
{
    nl_string date = {0};
    fputs("file,user,account,job,program,started,ranks,elapsed_ns," USAGE_COLUMNS
          ",finding,step,cores,recorded_ranks,ending\n",
          file);
    NL_EACH (const nl_survey_run, run, survey->runs.items, survey->runs.count) {
        const nl_summary *summary = &run->summary;
        nl_usage usage = nl_usage_of_run(run);
        nl_string_cut(&date, 0);
        if (summary->started)
            nl_string_add_date(&date, summary->started);
        nl_field_text(sheet, nl_pool_text(&survey->texts, run->file));
        nl_field_text(sheet, nl_survey_text(survey, run, NL_SUMMARY_USER));
        nl_field_text(sheet, nl_survey_text(survey, run, NL_SUMMARY_ACCOUNT));
        nl_field_text(sheet, nl_survey_text(survey, run, NL_SUMMARY_JOB));
        nl_field_text(sheet, nl_survey_text(survey, run, NL_SUMMARY_PROGRAM));
        nl_field_text(sheet, nl_string_text(&date));
        nl_field_integer(sheet, summary->ranks, summary->ranks);
        nl_field_integer(sheet, true, summary->elapsed_ns);
        add_usage(sheet, &usage);
        nl_field_text(sheet, nl_survey_text(survey, run, NL_SUMMARY_FINDING));
        nl_field_text(sheet, nl_survey_text(survey, run, NL_SUMMARY_STEP));
        nl_field_integer(sheet, summary->cores, summary->cores);
        nl_field_integer(sheet, summary->recorded_ranks, summary->recorded_ranks);
        nl_field_text(sheet, nl_survey_text(survey, run, NL_SUMMARY_ENDING));
        nl_row_write(file, sheet);
    }
    sheet->line.failed |= date.failed;
    free(date.items);
}

static void write_table(FILE *file, nl_sheet *sheet, const nl_survey *survey)
{
    nl_survey_table table = nl_survey_table_make(survey, survey->keys);
    for (uint32_t i = 0; i < table.keys.count; i++)
        fprintf(file, "%s,", nl_survey_key_words[table.keys.items[i]]);
    fputs("runs," USAGE_COLUMNS ",finding,finding_runs,cut_short\n", file);
    NL_EACH (const nl_survey_row, row, table.rows.items, table.rows.count) {
        for (uint32_t i = 0; i < table.keys.count; i++)
            nl_field_text(sheet, nl_survey_row_key(survey, &table, row, i));
        nl_field_integer(sheet, true, row->usage.runs);
        add_usage(sheet, &row->usage);
        nl_field_text(sheet, row->finding);
        nl_field_integer(sheet, true, row->finding_runs);
        nl_field_integer(sheet, true, row->usage.cut_short);
        nl_row_write(file, sheet);
    }
    sheet->line.failed |= !nl_survey_table_free(&table);
}

bool nl_write_survey_csv(FILE *file, const nl_view *view)
{
    nl_sheet sheet = {.view = view};
    (view->survey->keys.count ? write_table : write_runs)(file, &sheet, view->survey);
    return nl_sheet_free(&sheet);
}
