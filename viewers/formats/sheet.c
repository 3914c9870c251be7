#include "viewers/formats/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/path.h"

#define LAST_COLUMNS "name,depth"

/* Adds printable text as one field: quoted if need be, and with ' before what a spreadsheet would run as a formula. */
static void add_printable(nl_string *line, const char *text)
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

static void add_field(nl_sheet *sheet, const char *prefix, const char *text)
{
    nl_string *field = &sheet->field;
    nl_string_cut(field, 0);
    nl_string_add(field, prefix);
    nl_text_escape(field, text, "");
    nl_string_add(&sheet->line, sheet->line.count || sheet->has_field ? "," : "");
    sheet->has_field = true;
    add_printable(&sheet->line, nl_string_text(field));
}

void nl_field_text(nl_sheet *sheet, const char *text)
{
    add_field(sheet, "", text);
}

void nl_field_integer(nl_sheet *sheet, bool is_known, nl_u128 value)
{
    nl_string_add_char(&sheet->line, ',');
    if (is_known)
        nl_string_add_integer(&sheet->line, value);
}

void nl_field_real(nl_sheet *sheet, double value)
{
    nl_string_add_char(&sheet->line, ',');
    if (!isnan(value))
        nl_string_add_real(&sheet->line, value);
}

void nl_field_hash(nl_sheet *sheet, uint32_t node)
{
    nl_string_add_char(&sheet->line, ',');
    if (node != NL_NONE)
        nl_path_add_hash(&sheet->line, sheet->view->profile->nodes.items[node].hash);
}

void nl_row_start(nl_sheet *sheet)
{
    add_printable(&sheet->line, sheet->path);
}

void nl_row_end(nl_sheet *sheet, uint32_t node)
{
    const nl_profile *profile = sheet->view->profile;
    nl_field_text(sheet, nl_node_name(profile, &profile->nodes.items[node]));
    nl_field_integer(sheet, true, profile->nodes.items[node].depth);
    nl_string_add_char(&sheet->line, '\n');
}

static bool is_column(const char *columns, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = columns; (at = strstr(at, name)); at++)
        if ((at == columns || at[-1] == ',') && (!at[length] || at[length] == ','))
            return true;
    return false;
}

static void add_header(nl_sheet *sheet, const char *reserved)
{
    const nl_profile *profile = sheet->view->profile;
    nl_string_format(&sheet->line, "path,%s", sheet->columns);
    NL_EACH (const nl_metric, metric, profile->metrics.items, sheet->after_metrics ? profile->metrics.count : 0) {
        const char *path = nl_text_of(profile, metric->path);
        bool is_taken = is_column("path," LAST_COLUMNS, path) || is_column(reserved, path) ||
                        is_column(sheet->columns, path) || is_column(sheet->after_metrics, path);
        add_field(sheet, is_taken ? "metric/" : "", path);
    }
    if (sheet->after_metrics)
        nl_string_format(&sheet->line, ",%s", sheet->after_metrics);
    nl_string_add(&sheet->line, "," LAST_COLUMNS "\n");
}

bool nl_sheet_write(FILE *file, nl_sheet sheet, const char *reserved)
{
    const nl_profile *profile = sheet.view->profile;
    nl_trail path = {0};
    add_header(&sheet, reserved);
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        nl_trail_move_to(&path, profile->nodes.items[i].depth, '/');
        nl_path_add_name(&path.text, profile, &profile->nodes.items[i]);
        sheet.path = nl_string_text(&path.text);
        sheet.add_rows(&sheet, i);
        nl_flush(file, &sheet.line);
    }
    bool is_whole = nl_sheet_free(&sheet);
    return nl_trail_end(&path) && is_whole;
}

void nl_row_write(FILE *file, nl_sheet *sheet)
{
    nl_string_add_char(&sheet->line, '\n');
    nl_flush(file, &sheet->line);
    sheet->has_field = false;
}

bool nl_sheet_free(nl_sheet *sheet)
{
    free(sheet->line.items);
    free(sheet->field.items);
    return !sheet->line.failed && !sheet->field.failed;
}
