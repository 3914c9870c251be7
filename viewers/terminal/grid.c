#include "viewers/terminal/grid.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/path.h"
#include "profile/short_name.h"

enum {
    GAP = 2,
    SHORTEST_NAME = 12,
    NARROWEST_NAME = 20,
    COMFORTABLE_NAME = 34,
    COMFORTABLE_FUNCTION = 44,
    COMFORTABLE_PATH = 40,
    LONGEST_NAME = 200,
    DEEPEST_INDENT = 24,
    WIDEST_DOUBLE_INDENT = 20,
    BAR_WIDTH = 10
};

nl_string *nl_grid_cell_at(nl_grid *grid, uint32_t column, nl_ink ink)
{
    nl_string_add_char(&grid->text, '\0');
    NL_APPEND(&grid->cells, ((nl_grid_cell){.start = grid->text.count, .column = column, .ink = ink}));
    return &grid->text;
}

/* Brackets mark a stage, a tilde a function, and parentheses our own rows, so a name that could pass for one is quoted.
 * Returns the mark that closes the name. */
static const char *start_row(nl_grid *grid, uint32_t depth, nl_kind kind, const char *name)
{
    static const char *const marks[NL_KINDS + 1] = {[NL_STAGE] = "[]", [NL_OTHER] = "()", [NL_KINDS] = "\"\""};
    nl_string *text = nl_grid_cell_at(grid, 0, kind == NL_STAGE ? NL_BOLD : kind == NL_OTHER ? NL_DIM : NL_PLAIN);
    nl_string_repeat(text, ' ', 2 * (size_t)(depth % DEEPEST_INDENT));
    if (depth >= DEEPEST_INDENT)
        nl_string_format(text, "<%u> ", depth);
    if (kind == NL_FUNCTION_KIND)
        nl_string_add_char(text, '~');
    const char *mark = marks[kind == NL_EVENT && strchr("[(\"<~ ", *name) ? NL_KINDS : kind];
    if (mark)
        nl_string_add_char(text, mark[0]);
    return mark ? mark + 1 : "";
}

void nl_grid_name(nl_grid *grid, uint32_t depth, nl_kind kind, const char *name)
{
    const char *closing = start_row(grid, depth, kind, name);
    if (grid->cells.failed)
        return;
    grid->cells.items[grid->cells.count - 1].name = name;
    grid->cells.items[grid->cells.count - 1].closing = closing;
}

void nl_grid_name_after_gap(nl_grid *grid, uint32_t depth, const char *name)
{
    nl_grid_name(grid, depth, NL_FUNCTION_KIND, name);
    nl_string_add(&grid->text, ".../");
}

void nl_grid_label(nl_grid *grid, uint32_t depth, const char *label)
{
    const char *closing = start_row(grid, depth, NL_EVENT, label);
    nl_text_show(&grid->text, label, LONGEST_NAME);
    nl_string_add(&grid->text, closing);
}

nl_string *nl_grid_path(nl_grid *grid, uint32_t column, uint32_t node)
{
    nl_string *text = nl_grid_cell_at(grid, column, NL_PLAIN);
    if (!grid->cells.failed)
        grid->cells.items[grid->cells.count - 1].path = node + 1;
    return text;
}

void nl_add_bar(nl_string *string, double fraction)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    int filled = fraction > 0 ? (int)(NL_MIN(fraction, 1) * BAR_WIDTH * 8 + 0.5) : 0;
    for (int i = 0; i < filled / 8; i++)
        nl_string_add(string, "█");
    nl_string_add(string, eighths[filled % 8]);
}

uint32_t nl_view_width(const nl_view *view)
{
    enum { DEFAULT_WIDTH = 100 };
    return view->columns ? view->columns : DEFAULT_WIDTH;
}

typedef struct {
    const nl_grid *grid;
    const nl_view *view;
    size_t widths[NL_MAX_COLUMNS], starts[NL_MAX_COLUMNS];
    nl_string line, named; /* the second is for a cell that has a name */
    size_t deep_indent;    /* of a tree so deep that a level gets one space, and not two; else 0 */
    size_t at;             /* the column that the line has reached */
} layout;

static const char *text_with_path(layout *page, const nl_grid_cell *cell, const char *text, size_t width)
{
    nl_string_cut(&page->named, 0);
    nl_string_add(&page->named, text);
    nl_path_describe_within(&page->named, page->view->profile, cell->path - 1,
                            NL_MAX(width, strlen(text) + NARROWEST_NAME) - strlen(text));
    return nl_string_text(&page->named);
}

/* The whole of a cell's text, in which a name is shortened to fit `width`. A deep one takes room from its indent. */
static const char *text_of(layout *page, const nl_grid_cell *cell, size_t width)
{
    const char *text = page->grid->text.items + cell->start;
    text += page->deep_indent && !cell->column ? strspn(text, " ") / 2 : 0;
    if (cell->path)
        return text_with_path(page, cell, text, width);
    if (!cell->name)
        return text;
    size_t around = strlen(text) + strlen(cell->closing), lacking = NL_MAX(around + SHORTEST_NAME, width) - width;
    size_t unindent = NL_MIN(lacking, strspn(text, " "));
    nl_string_cut(&page->named, 0);
    nl_string_add(&page->named, text);
    size_t columns = nl_text_show(&page->named, cell->name, SIZE_MAX);
    if (around + columns > width) {
        nl_string_cut(&page->named, 0);
        nl_string_add(&page->named, text + unindent);
        nl_name_show(&page->named, page->view->profile, cell->name, NL_MAX(width, around + SHORTEST_NAME) - around);
    }
    nl_string_add(&page->named, cell->closing);
    return nl_string_text(&page->named);
}

/* A width of 0 leaves the column out. */
static void choose_widths(layout *page, size_t available)
{
    const nl_grid *grid = page->grid;
    size_t *widths = page->widths, widest_indent = WIDEST_DOUBLE_INDENT / (grid->has_functions ? 2 : 1);
    NL_EACH (const nl_grid_cell, cell, grid->cells.items, grid->cells.count) {
        size_t indent = cell->column ? 0 : strspn(grid->text.items + cell->start, " ");
        page->deep_indent = NL_MAX(page->deep_indent, indent > widest_indent ? indent / 2 : 0);
    }
    NL_EACH (const nl_grid_cell, cell, grid->cells.items, grid->cells.count) {
        size_t width = nl_text_columns(text_of(page, cell, SIZE_MAX));
        widths[cell->column] = NL_MAX(widths[cell->column], width);
    }
    for (uint32_t i = 0; i < grid->column_count; i++)
        if (widths[i])
            widths[i] = NL_MAX(widths[i], nl_text_columns(grid->columns[i].title));
    size_t name_room = grid->has_functions ? COMFORTABLE_FUNCTION : COMFORTABLE_NAME + page->deep_indent;
    for (;;) {
        size_t figures = 0;
        uint32_t sparest = 0;
        for (uint32_t i = 1; i < grid->column_count; i++) {
            size_t needed = grid->columns[i].overhangs ? NL_MIN(widths[i], COMFORTABLE_PATH) : widths[i];
            figures += needed ? needed + GAP : 0;
            if (widths[i] && grid->columns[i].spare > grid->columns[sparest].spare)
                sparest = i;
        }
        if (!sparest || figures + NL_MIN(widths[0], name_room) <= available) {
            size_t room = available > figures + NARROWEST_NAME ? available - figures : NARROWEST_NAME;
            widths[0] = NL_MIN(widths[0], room);
            return;
        }
        widths[sparest] = 0;
    }
}

/* In a table that is to fit a screen. */
static void cut_overhang(layout *page)
{
    uint32_t last = page->grid->column_count - 1;
    size_t room = NL_MAX(nl_view_width(page->view), page->starts[last] + COMFORTABLE_PATH) - page->starts[last];
    if (page->grid->fits_screen && page->grid->columns[last].overhangs)
        page->widths[last] = NL_MIN(page->widths[last], room);
}

static void set_cell(layout *page, uint32_t column, nl_ink ink, const char *text)
{
    static const char *const inks[] = {
        [NL_BOLD] = "\033[1m", [NL_DIM] = "\033[2m", [NL_RED] = "\033[31m", [NL_BLUE] = "\033[34m"};
    if (!page->widths[column] || !*text)
        return;
    size_t width = nl_text_columns(text), start = page->starts[column];
    if (column && !page->grid->columns[column].is_words)
        start += page->widths[column] - width;
    nl_string_repeat(&page->line, ' ', start - page->at);
    bool is_inked = ink && page->view->is_decorated;
    if (is_inked)
        nl_string_add(&page->line, inks[ink]);
    if (width > page->widths[column])
        width = nl_text_show(&page->line, text, page->widths[column]);
    else
        nl_string_add(&page->line, text);
    if (is_inked)
        nl_string_add(&page->line, "\033[0m");
    page->at = start + width;
}

static void end_line(layout *page, FILE *file)
{
    nl_string_add_char(&page->line, '\n');
    nl_flush(file, &page->line);
    page->at = 0;
}

bool nl_grid_write(nl_grid *grid, FILE *file, const nl_view *view)
{
    layout page = {.grid = grid, .view = view};
    bool is_whole = !grid->text.failed && !grid->cells.failed;
    if (is_whole && grid->cells.count) {
        choose_widths(&page, nl_view_width(view));
        for (uint32_t i = 1; i < grid->column_count; i++)
            page.starts[i] = page.starts[i - 1] + (page.widths[i - 1] ? page.widths[i - 1] + GAP : 0);
        cut_overhang(&page);
        for (uint32_t i = 0; i < grid->column_count; i++)
            set_cell(&page, i, NL_DIM, grid->columns[i].title);
        NL_EACH (const nl_grid_cell, cell, grid->cells.items, grid->cells.count) {
            if (cell->column == 0)
                end_line(&page, file);
            set_cell(&page, cell->column, cell->ink, text_of(&page, cell, page.widths[cell->column]));
        }
        end_line(&page, file);
    }
    free(page.line.items);
    free(page.named.items);
    free(grid->text.items);
    free(grid->cells.items);
    return is_whole && !page.line.failed && !page.named.failed;
}

bool nl_prose_write(nl_string *prose, const char *indent, FILE *file, const nl_view *view)
{
    for (char *lines = prose->count ? prose->items : NULL; lines && *lines;) {
        size_t at = 0;
        bool is_first = true;
        for (char *words = strsep(&lines, "\n"); words; is_first = false) {
            const char *word = strsep(&words, " ");
            size_t width = nl_text_columns(word);
            bool folds = at > strlen(indent) && at + 1 + width > nl_view_width(view);
            fprintf(file, "%s%s%s", folds ? "\n" : is_first ? "" : " ", folds ? indent : "", word);
            at = (folds ? strlen(indent) : at + !is_first) + width;
        }
        fputc('\n', file);
    }
    free(prose->items);
    return !prose->failed;
}

bool nl_note_write(const char *text, FILE *file, const nl_view *view)
{
    nl_string prose = {0};
    nl_string_add(&prose, text);
    return nl_prose_write(&prose, "", file, view);
}
