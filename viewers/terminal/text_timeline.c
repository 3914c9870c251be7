/* Ranks down and time across, with a letter for each of the paths in which most work is done. */
#include <math.h>
#include <stdlib.h>

#include "profile/path.h"
#include "tables/occupancy.h"
#include "tables/timeline.h"
#include "viewers/options/order.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/units.h"

enum { LETTERS = 12, OTHER_WORK = LETTERS, WAITING, MARKS, LABEL_WIDTH = 13, MOST_ROWS = 70 };

typedef struct {
    const nl_profile *profile;
    nl_own_code code;
    nl_ranks detailed;
    uint32_t rows, columns;
    uint32_t lettered[LETTERS], letter_count; /* nodes */
    uint32_t (*cells)[MARKS];                 /* the samples with each mark, row after row */
    nl_string text;
} chart;

static uint32_t column_of(const chart *shown, uint32_t sample)
{
    return sample * shown->columns / shown->profile->sample_totals.count;
}

/* With more detailed ranks than rows, neighbours share one. */
static uint32_t row_of(const chart *shown, uint32_t position)
{
    return (uint32_t)((uint64_t)position * shown->rows / nl_ranks_count(shown->detailed));
}

static bool choose_letters(chart *shown)
{
    const nl_profile *profile = shown->profile;
    nl_weighted *nodes = nl_zeroed(profile->nodes.count, sizeof *nodes);
    if (!nodes)
        return false;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        nodes[i].index = i;
        NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, profile->nodes.items[i].occupancies)
            nodes[nl_owner_of(&shown->code, i)].weight += occupancy->is_kept && !nl_is_waiting(occupancy);
    }
    nl_sort_weighted(nodes, profile->nodes.count);
    for (uint32_t i = 0; i < NL_MIN(profile->nodes.count, LETTERS) && nodes[i].weight > 0; i++)
        shown->lettered[shown->letter_count++] = nodes[i].index;
    free(nodes);
    return true;
}

static void fill_cells(chart *shown)
{
    const nl_profile *profile = shown->profile;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        uint32_t mark = OTHER_WORK;
        for (uint32_t letter = 0; letter < shown->letter_count; letter++)
            mark = shown->lettered[letter] == nl_owner_of(&shown->code, i) ? letter : mark;
        NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, profile->nodes.items[i].occupancies) {
            uint32_t position = nl_ranks_position(shown->detailed, occupancy->rank);
            if (position != NL_NONE)
                shown->cells[row_of(shown, position) * shown->columns + column_of(shown, occupancy->sample)]
                            [nl_is_waiting(occupancy) ? WAITING : mark]++;
        }
    }
}

/* Also notes which letters are used. */
static char mark_of(const uint32_t *cell, bool *is_used)
{
    uint32_t all = 0, commonest = 0;
    for (uint32_t mark = 0; mark < MARKS; mark++) {
        all += cell[mark];
        commonest = mark < WAITING && cell[mark] > cell[commonest] ? mark : commonest;
    }
    if (!all || 2 * cell[WAITING] > all)
        return all ? '.' : ' ';
    is_used[commonest] = true;
    return (char)(commonest == OTHER_WORK ? '*' : (5 * cell[WAITING] > all ? 'a' : 'A') + commonest);
}

static void end_row(chart *shown)
{
    while (shown->text.count && shown->text.items[shown->text.count - 1] == ' ')
        nl_string_cut(&shown->text, shown->text.count - 1);
    nl_string_add_char(&shown->text, '\n');
}

static void start_row(chart *shown, const char *label)
{
    end_row(shown);
    nl_string_format(&shown->text, "%-*s", LABEL_WIDTH, label);
}

static void add_ranks(chart *shown, bool *is_used)
{
    for (uint32_t position = 0, count = nl_ranks_count(shown->detailed); position < count; position++) {
        uint32_t row = row_of(shown, position);
        if (position && row == row_of(shown, position - 1))
            continue;
        char label[24];
        snprintf(label, sizeof label, "%s %d", count > shown->rows ? "from" : "rank",
                 nl_ranks_at(shown->detailed, position));
        start_row(shown, label);
        for (uint32_t column = 0; column < shown->columns; column++)
            nl_string_add_char(&shown->text, mark_of(shown->cells[row * shown->columns + column], is_used));
    }
}

static char tenths(double fraction)
{
    return (char)(isnan(fraction) ? ' ' : fraction >= 0.95 ? '#' : '0' + lround(10 * fraction));
}

/* Returns the most memory of any rank. */
static double add_all_ranks(chart *shown)
{
    const nl_profile *profile = shown->profile;
    double working[NL_MOST_TIMELINE_SAMPLES] = {0}, present[NL_MOST_TIMELINE_SAMPLES] = {0},
           resident[NL_MOST_TIMELINE_SAMPLES] = {0}, peak = 0;
    for (uint32_t i = 0; i < profile->sample_totals.count; i++) {
        const nl_sample_totals *totals = &profile->sample_totals.items[i];
        uint32_t column = column_of(shown, i);
        working[column] += totals->working;
        present[column] += totals->working + totals->waiting;
        resident[column] = fmax(resident[column], (double)totals->resident_max);
        peak = fmax(peak, resident[column]);
    }
    start_row(shown, "at work");
    for (uint32_t column = 0; column < shown->columns; column++)
        nl_string_add_char(&shown->text, tenths(working[column] / present[column]));
    if (peak > 0)
        start_row(shown, "memory");
    for (uint32_t column = 0; peak > 0 && column < shown->columns; column++)
        nl_string_add_char(&shown->text, tenths(resident[column] > 0 ? resident[column] / peak : NAN));
    return peak;
}

static void add_axis(chart *shown)
{
    enum { COLUMNS_PER_TICK = 16, TICK_WIDTH = 9 };
    nl_sample_window window = shown->profile->timeline.items->window;
    start_row(shown, "since init");
    for (uint32_t column = 0, start = shown->text.count; column + TICK_WIDTH <= NL_MAX(shown->columns, TICK_WIDTH);
         column += COLUMNS_PER_TICK) {
        nl_string_repeat(&shown->text, ' ', start + column - NL_MIN(shown->text.count, start + column));
        nl_string_add_char(&shown->text, '|');
        double sample = (double)window.first + (double)column * window.count / shown->columns;
        nl_add_time(&shown->text, sample * (double)nl_interval_ns(window.level));
    }
}

static bool write_key(FILE *file, const nl_view *view, const chart *shown, const bool *is_used, double peak)
{
    nl_string key = {0};
    for (uint32_t letter = 0; letter < shown->letter_count; letter++) {
        if (!is_used[letter])
            continue;
        nl_string_format(&key, "%c  ", 'A' + letter);
        nl_path_describe(&key, shown->profile, shown->lettered[letter]);
        nl_string_add_char(&key, '\n');
    }
    nl_string_add(&key, is_used[OTHER_WORK] ? "*  other paths\n" : "");
    nl_string_add(&key, ".  mostly waiting; a small letter waits for more than a fifth\n");
    nl_string_add(&key,
                  "A letter is the path in which the rank worked most. The ranks at work are in tenths of all ranks");
    if (peak > 0) {
        nl_string_add(&key, ", and memory is that of the largest rank, in tenths of ");
        nl_add_amount(&key, peak, "B");
    }
    nl_string_add(&key, "; # is all.");
    return nl_prose_write(&key, "   ", file, view);
}

bool nl_write_timeline(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    if (!profile->sample_totals.count)
        return nl_note_write(NL_NO_TIMELINE, file, view);
    uint32_t width = NL_MAX(nl_view_width(view), 2 * LABEL_WIDTH);
    chart shown = {.profile = profile,
                   .code = nl_view_own_code(view),
                   .detailed = nl_kept_ranks(profile),
                   .columns = NL_MIN(width - LABEL_WIDTH, profile->sample_totals.count)};
    shown.rows = NL_MIN(nl_ranks_count(shown.detailed), MOST_ROWS);
    shown.cells = nl_zeroed((size_t)shown.rows * shown.columns, sizeof *shown.cells);
    bool is_used[MARKS] = {0}, done = shown.cells && choose_letters(&shown);
    if (done) {
        fill_cells(&shown);
        add_axis(&shown);
        double peak = add_all_ranks(&shown);
        add_ranks(&shown, is_used);
        end_row(&shown);
        fprintf(file, "%s\n", nl_string_text(&shown.text));
        done = !shown.text.failed && write_key(file, view, &shown, is_used, peak);
    }
    free(shown.cells);
    free(shown.text.items);
    return nl_own_code_free(&shown.code) && done;
}
