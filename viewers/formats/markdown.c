/* A comparison for a pull request or a job's summary, in GitHub's and GitLab's Markdown. */
#include <stdlib.h>
#include <string.h>

#include "profile/path.h"
#include "viewers/formats/formats.h"
#include "viewers/wording/activities.h"
#include "viewers/wording/caveats.h"
#include "viewers/wording/comparison.h"
#include "viewers/wording/work.h"

enum { PATH_COLUMNS = 90 };

typedef struct {
    const nl_view *view;
    nl_string out;
    nl_string text; /* what add_code is to add */
} document;

/* Adds `text` as code, which no name can turn into a link, a mention or markup, and empties it. */
static void add_code(document *page, bool is_in_table)
{
    const char *text = nl_string_text(&page->text);
    size_t fence = 1;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        fence = NL_MAX(fence, strspn(at, "`") + 1);
    nl_string_repeat(&page->out, '`', fence);
    nl_string_repeat(&page->out, ' ', fence > 1);
    for (; *text; text++) {
        nl_string_add(&page->out, *text == '|' && is_in_table ? "\\" : "");
        nl_string_add_char(&page->out, *text);
    }
    nl_string_repeat(&page->out, ' ', fence > 1);
    nl_string_repeat(&page->out, '`', fence);
    nl_string_cut(&page->text, 0);
}

/* Adds `text` with its marks made harmless, and empties it. It may hold the name or the unit of a metric. */
static void add_words(document *page)
{
    for (const char *at = nl_string_text(&page->text); *at; at++) {
        nl_string_add(&page->out, strchr("\\`*_[]<>|~&#@!$", *at) ? "\\" : "");
        nl_string_add_char(&page->out, *at);
    }
    nl_string_cut(&page->text, 0);
}

static void add_cell(document *page)
{
    add_words(page);
    nl_string_add(&page->out, " | ");
}

/* All but its last cell. */
static void start_row(document *page, uint32_t node, nl_figure figure)
{
    const nl_comparison *comparison = page->view->comparison;
    nl_string_add(&page->out, "| ");
    nl_add_change(&page->text, comparison, node, figure);
    add_cell(page);
    nl_add_growth(&page->text, comparison, node, figure);
    add_cell(page);
    for (int side = 0; side < NL_SIDES; side++) {
        nl_add_side_figure(&page->text, comparison, side, node, figure);
        add_cell(page);
    }
}

static void end_row(document *page)
{
    add_code(page, true);
    nl_string_add(&page->out, " |\n");
}

static void add_heading(document *page)
{
    const nl_comparison *comparison = page->view->comparison;
    uint32_t count = comparison->regressions.count;
    if (comparison->gate.percent < 0)
        nl_string_add(&page->out, "### nestlog: a comparison\n\n");
    else if (!count)
        nl_string_format(&page->out, "### nestlog: no regression above %g%%\n\n", comparison->gate.percent);
    else
        nl_string_format(&page->out, "### nestlog: %u regression%s above %g%%\n\n", count, count == 1 ? "" : "s",
                         comparison->gate.percent);
    const nl_group *sides = comparison->study->groups.items;
    nl_add_outcome(&page->text, comparison);
    nl_string_add_char(&page->text, '\n');
    nl_add_split_change(&page->text, &sides[NL_OLD].split, &sides[NL_NEW].split);
    add_words(page);
    nl_string_add_char(&page->out, '\n');
    for (int side = 0; side < NL_SIDES; side++) {
        nl_string_add(&page->out, side == NL_OLD ? "- Old: " : "- New: ");
        nl_add_side_name(&page->text, comparison, side);
        nl_string_add(&page->text, " (");
        nl_add_side_summary(&page->text, comparison, side);
        nl_string_add_char(&page->text, ')');
        add_code(page, false);
        nl_string_add_char(&page->out, '\n');
    }
    nl_string caveats = {0};
    nl_add_caveats(&caveats, page->view, comparison->study, NL_BESIDE_COMMAND);
    for (char *rest = caveats.count ? caveats.items : NULL; rest && *rest;) {
        nl_string_add(&page->out, "- Beware: ");
        nl_string_add(&page->text, strsep(&rest, "\n"));
        add_code(page, false);
        nl_string_add_char(&page->out, '\n');
    }
    page->out.failed |= caveats.failed;
    free(caveats.items);
}

static void add_regressions(document *page)
{
    const nl_comparison *comparison = page->view->comparison;
    if (comparison->regressions.count)
        nl_string_add(&page->out, "\n| Change | | Old | New | Regression |\n|--:|--:|--:|--:|---|\n");
    NL_EACH (const nl_regression, regression, comparison->regressions.items, comparison->regressions.count) {
        start_row(page, regression->node, regression->figure);
        nl_add_regressed(&page->text, comparison, regression);
        end_row(page);
    }
}

bool nl_write_diff_markdown(FILE *file, const nl_view *view)
{
    nl_changes changes = nl_changes_of(view);
    if (!changes.rows)
        return false;
    document page = {.view = view};
    add_heading(&page);
    add_regressions(&page);
    if (changes.count)
        nl_string_add(&page.out, "\n| Change | | Old self | New self | Path |\n|--:|--:|--:|--:|---|\n");
    NL_EACH (const nl_weighted, row, changes.rows, changes.count) {
        start_row(&page, row->index, view->comparison->self);
        nl_string_add(&page.text, nl_task_prefix(view->comparison->study, row->index));
        nl_path_describe_within(&page.text, view->profile, row->index, PATH_COLUMNS);
        end_row(&page);
    }
    nl_string_add_char(&page.out, '\n');
    nl_add_changes_key(&page.text, view->comparison, &changes);
    add_words(&page);
    nl_string_add_char(&page.out, '\n');
    nl_flush(file, &page.out);
    free(changes.rows);
    free(page.out.items);
    free(page.text.items);
    return !page.out.failed && !page.text.failed;
}
