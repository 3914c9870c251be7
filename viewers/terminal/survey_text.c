/* A survey for a terminal: the totals, and who loses most. */
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/survey.h"
#include "viewers/wording/units.h"

#define LEAST_SHOWN 0.0005 /* it rounds to 0.1% */

enum { USUAL_ROWS = 10 };
enum { KEYS, RUNS, USED, LOST, LOST_SHARE, PARTS, FINDING = PARTS + NL_PARTS, COLUMNS };

static bool write_totals(FILE *file, const nl_view *view)
{
    nl_survey_table table = nl_survey_table_make(view->survey, (nl_survey_keys){0});
    nl_usage all = nl_survey_table_usage(&table, 0);
    nl_string lines = {0};
    nl_add_survey_runs(&lines, view->survey, &all);
    if (!isnan(all.used)) {
        nl_string_add(&lines, ": ");
        nl_add_count(&lines, all.used / NL_HOUR_S);
        nl_string_add(&lines, " core-hours");
    }
    if (!isnan(all.lost)) {
        nl_string_add(&lines, ", of which ");
        nl_add_count(&lines, all.lost / NL_HOUR_S);
        nl_string_add(&lines, " were lost");
    }
    const char *before = "\nTime: ";
    for (int part = 0; part < NL_PARTS; part++) {
        if (!(all.parts[part] / all.explained >= LEAST_SHOWN))
            continue;
        nl_string_format(&lines, "%s%s ", before, nl_part_label(part));
        nl_add_percent(&lines, all.parts[part] / all.explained);
        before = ", ";
    }
    nl_string_add_char(&lines, '\n');
    nl_add_survey_caveats(&lines, view->survey);
    bool is_whole = nl_survey_table_free(&table);
    return nl_prose_write(&lines, "  ", file, view) && is_whole;
}

static void add_usage(nl_grid *grid, const nl_usage *usage)
{
    nl_add_count(nl_grid_cell_at(grid, RUNS, NL_PLAIN), usage->runs);
    nl_add_count(nl_grid_cell_at(grid, USED, NL_PLAIN), usage->used / NL_HOUR_S);
    nl_add_count(nl_grid_cell_at(grid, LOST, NL_BOLD), usage->lost / NL_HOUR_S);
    nl_add_percent(nl_grid_cell_at(grid, LOST_SHARE, NL_PLAIN), usage->lost / usage->explained);
    for (int part = NL_COMPUTE + 1; part < NL_PARTS; part++)
        if (usage->parts[part] / usage->explained >= LEAST_SHOWN)
            nl_add_percent(nl_grid_cell_at(grid, PARTS + part, NL_PLAIN), usage->parts[part] / usage->explained);
}

static void add_row(nl_grid *grid, const nl_survey *survey, const nl_survey_table *table, const nl_survey_row *row)
{
    nl_string *label = nl_grid_cell_at(grid, KEYS, NL_PLAIN);
    for (uint32_t i = 0; i < table->keys.count; i++) {
        const char *key = nl_survey_row_key(survey, table, row, i);
        nl_string_add(label, i ? ", " : "");
        nl_text_show(label, *key ? key : NL_UNKNOWN_KEY, 32);
    }
    add_usage(grid, &row->usage);
    nl_add_commonest_finding(nl_grid_cell_at(grid, FINDING, NL_PLAIN), row);
}

static bool write_table(FILE *file, const nl_view *view, nl_survey_keys keys, uint32_t most_rows)
{
    nl_string title = {0};
    for (uint32_t i = 0; i < keys.count; i++)
        nl_string_format(&title, "%s%s", i ? ", " : "", nl_survey_key_words[keys.items[i]]);
    nl_column columns[COLUMNS] = {[KEYS] = {.title = nl_string_text(&title)},
                                  [RUNS] = {.title = "runs"},
                                  [USED] = {.title = "core-hours"},
                                  [LOST] = {.title = "lost"},
                                  [LOST_SHARE] = {.title = "share"},
                                  [FINDING] = {.title = "commonest finding", .is_words = true, .overhangs = true}};
    for (int part = 0; part < NL_PARTS; part++)
        columns[PARTS + part].title = nl_part_label(part);
    nl_survey_table table = nl_survey_table_make(view->survey, keys);
    nl_grid grid = {.columns = columns, .column_count = COLUMNS};
    uint32_t shown = table.rows.count - 1 > most_rows ? most_rows : table.rows.count;
    NL_EACH (const nl_survey_row, row, table.rows.items, NL_MIN(shown, table.rows.count))
        add_row(&grid, view->survey, &table, row);
    if (shown < table.rows.count) {
        nl_usage rest = nl_survey_table_usage(&table, shown);
        nl_string_format(nl_grid_cell_at(&grid, KEYS, NL_DIM), "(%u others)", table.rows.count - shown);
        add_usage(&grid, &rest);
    }
    fputc('\n', file);
    bool done = nl_grid_write(&grid, file, view) && !title.failed;
    free(title.items);
    return nl_survey_table_free(&table) && done;
}

bool nl_write_survey_text(FILE *file, const nl_view *view)
{
    const nl_survey *survey = view->survey;
    bool done = write_totals(file, view);
    if (!survey->runs.count)
        return done;
    if (survey->keys.count) {
        done &= write_table(file, view, survey->keys, UINT32_MAX);
    } else {
        done &= write_table(file, view, (nl_survey_keys){.items = {NL_KEY_PROGRAM}, .count = 1}, USUAL_ROWS);
        done &= write_table(file, view, (nl_survey_keys){.items = {NL_KEY_USER}, .count = 1}, USUAL_ROWS);
    }
    return nl_note_write("\n" NL_LOSS_KEY, file, view) && done;
}
