/* The hottest source lines, each in the text around it. */
#include <stdlib.h>
#include <string.h>

#include "analysis/hot_code.h"
#include "base/text.h"
#include "profile/query.h"
#include "profile/short_name.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/sources.h"
#include "viewers/wording/units.h"

enum { BRIEF_LINES = 10, MOST_LINES = 500, MARGIN = 26 };

typedef struct {
    const nl_view *view;
    nl_hot_lines lines;
    uint32_t shown; /* the first so many */
    bool lacks_files;
} listing;

static bool write_table(FILE *file, const listing *list)
{
    static const nl_column columns[] = {
        {.title = "line"}, {.title = "time"}, {.title = "share"}, {.title = "in", .is_words = true}};
    const nl_profile *profile = list->view->profile;
    nl_grid grid = {.columns = columns, .column_count = NL_COUNT(columns)};
    NL_EACH (const nl_hot_line, line, list->lines.items, list->shown) {
        nl_string *place = nl_grid_cell_at(&grid, 0, NL_PLAIN);
        nl_text_show(place, basename(line->file), 30);
        nl_string_format(place, ":%u", line->number);
        nl_add_duration(nl_grid_cell_at(&grid, 1, NL_PLAIN), line->ns);
        nl_add_percent(nl_grid_cell_at(&grid, 2, NL_PLAIN), nl_profile_share(profile, line->ns));
        nl_name_show(nl_grid_cell_at(&grid, 3, NL_PLAIN), profile,
                     nl_node_name(profile, &profile->nodes.items[line->node]), 44);
    }
    fputs(list->shown ? "\n" : "", file);
    return nl_grid_write(&grid, file, list->view);
}

/* The first of the `count` hottest that is in this file and within `reach` of this line; or NULL. */
static const nl_hot_line *line_near(const listing *list, uint32_t count, const char *file, uint32_t number,
                                    uint32_t reach)
{
    NL_EACH (const nl_hot_line, line, list->lines.items, count)
        if (NL_MAX(line->number, number) - NL_MIN(line->number, number) <= reach && strcmp(line->file, file) == 0)
            return line;
    return NULL;
}

static void add_line(nl_string *text, const listing *list, const nl_source_file *source, const char *path,
                     uint32_t number)
{
    const nl_hot_line *hot = line_near(list, list->lines.count, path, number, 0);
    nl_string time = {0}, share = {0};
    if (hot) {
        nl_add_duration(&time, hot->ns);
        nl_add_percent(&share, nl_profile_share(list->view->profile, hot->ns));
    }
    nl_string_format(text, "%8s %6s %6u | ", nl_string_text(&time), nl_string_text(&share), number);
    size_t width = nl_view_width(list->view);
    nl_add_source_line(text, source, number, NL_MAX(width, 2 * (size_t)MARGIN) - MARGIN);
    nl_string_add_char(text, '\n');
    text->failed |= time.failed || share.failed;
    free(time.items);
    free(share.items);
}

static bool write_excerpts(FILE *file, listing *list, const nl_hot_line *hottest)
{
    nl_source_file source = nl_source_file_find(hottest->file, hottest->version, list->view->source_folder, true);
    nl_string text = {0};
    nl_string_add_char(&text, '\n');
    nl_text_show(&text, source.path.count ? source.path.items : hottest->file, 1000);
    nl_string_format(&text, "%s%s\n", *nl_source_caveat(&source) ? " " : "", nl_source_caveat(&source));
    list->lacks_files |= !source.path.count;
    for (uint32_t number = 1, last = 0; number <= source.starts.count; number++) {
        if (!line_near(list, list->shown, hottest->file, number, NL_LINES_AROUND))
            continue;
        if (last && last + 1 < number)
            nl_string_format(&text, "%*s\n", MARGIN - 4, "...");
        add_line(&text, list, &source, hottest->file, last = number);
    }
    nl_flush(file, &text);
    free(text.items);
    return nl_source_file_free(&source) && !text.failed;
}

static bool write_key(FILE *file, const listing *list)
{
    const nl_profile *profile = list->view->profile;
    nl_string key = {0};
    nl_string_add(&key, list->shown ? "\nA line's time includes that of the runtimes which it calls. Only a line of "
                                      "Python also has its MPI calls and events. "
                        : list->lines.count ? "\nNo line reaches the threshold. "
                                            : "\nNone of its time has a line of the program's source. ");
    if (list->lacks_files)
        nl_string_add(&key, "--source DIR says where the sources are. ");
    if (!profile->lines.count)
        nl_string_add(&key, "They come from --stacks, and are not kept by rank. ");
    nl_add_lack_of_lines(&key, profile);
    nl_string_cut(&key, key.count - 1);
    return nl_prose_write(&key, "", file, list->view);
}

bool nl_write_lines(FILE *file, const nl_view *view)
{
    listing list = {.view = view, .lines = nl_hot_lines_of(view->profile)};
    double least_ns = nl_threshold_ns(view->profile, view->profile->about.threshold);
    uint32_t most = view->most_rows ? BRIEF_LINES : MOST_LINES;
    while (list.shown < NL_MIN(list.lines.count, most) && list.lines.items[list.shown].ns >= least_ns)
        list.shown++;
    bool done = !list.lines.failed && write_table(file, &list);
    NL_EACH (const nl_hot_line, line, list.lines.items, list.shown)
        if (line_near(&list, list.shown, line->file, 0, NL_NONE) == line)
            done = done && write_excerpts(file, &list, line);
    done = done && write_key(file, &list);
    free(list.lines.items);
    return done;
}
