/* A survey as its page reads it. It is no format of record. */
#include <math.h>
#include <string.h>

#include "io/write_values.h"
#include "viewers/formats/formats.h"
#include "viewers/formats/page.h"
#include "viewers/wording/survey.h"

enum { MOST_NAMED_FILES = 100 };

/* Core-seconds: used, lost, explained, and each part. What is unknown is nan. */
static void write_usage(nl_xml *xml, const nl_usage *usage)
{
    nl_xml_add_real(xml, usage->used);
    nl_xml_add_real(xml, usage->lost);
    nl_xml_add_real(xml, usage->explained);
    for (int part = 0; part < NL_PARTS; part++)
        nl_xml_add_real(xml, usage->parts[part]);
    nl_xml_figures(xml, "usage");
}

static void write_notes(nl_xml *xml, const nl_survey *survey)
{
    nl_string lines = {0};
    nl_add_survey_caveats(&lines, survey);
    nl_page_lines(xml, "warning", &lines);
    const char *unread = nl_string_text(&survey->unread), *end = unread;
    for (int i = 0; i < MOST_NAMED_FILES && *end; i++)
        end = strchr(end, '\n') + 1;
    lines = (nl_string){0};
    nl_string_add_bytes(&lines, unread, (size_t)(end - unread));
    nl_page_lines(xml, "unread", &lines);
}

static void write_totals(nl_xml *xml, const nl_survey *survey)
{
    nl_survey_table table = nl_survey_table_make(survey, (nl_survey_keys){0});
    nl_usage all = nl_survey_table_usage(&table, 0);
    nl_xml_start(xml, "survey");
    nl_add_survey_runs(&xml->value, survey, &all);
    nl_xml_attribute(xml, "text");
    nl_xml_text_attribute(xml, "key", NL_LOSS_KEY);
    write_usage(xml, &all);
    for (int part = 0; part < NL_PARTS; part++)
        nl_page_share(xml, (nl_share){.word = nl_part_word(part), .label = nl_part_label(part), .ns = NAN});
    write_notes(xml, survey);
    nl_xml_end(xml);
    xml->failed |= !nl_survey_table_free(&table);
}

static void write_runs(nl_xml *xml, const nl_survey *survey)
{
    nl_xml_start(xml, "runs");
    NL_EACH (const nl_survey_run, run, survey->runs.items, survey->runs.count) {
        nl_usage usage = nl_usage_of_run(run);
        nl_xml_start(xml, "run");
        nl_xml_text_attribute(xml, "file", nl_pool_text(&survey->texts, run->file));
        nl_xml_summary_head(xml, &run->summary, &survey->texts);
        write_usage(xml, &usage);
        nl_xml_end(xml);
    }
    nl_xml_end(xml);
}

static void write_row(nl_xml *xml, const nl_survey *survey, const nl_survey_table *table, const nl_survey_row *row)
{
    nl_xml_start(xml, "row");
    for (uint32_t i = 0; i < table->keys.count; i++) {
        const char *key = nl_survey_row_key(survey, table, row, i);
        nl_xml_text_attribute(xml, nl_survey_key_words[table->keys.items[i]], *key ? key : NL_UNKNOWN_KEY);
    }
    nl_add_commonest_finding(&xml->value, row);
    nl_xml_attribute(xml, "finding");
    write_usage(xml, &row->usage);
    NL_EACH (const uint32_t, member, table->members.items + row->members.first, row->members.count)
        nl_xml_add_integer(xml, *member);
    nl_xml_figures(xml, "runs");
    nl_xml_end(xml);
}

static void write_table(nl_xml *xml, const nl_survey *survey, nl_survey_keys keys)
{
    nl_survey_table table = nl_survey_table_make(survey, keys);
    nl_xml_start(xml, "table");
    for (uint32_t i = 0; i < keys.count; i++)
        nl_string_format(&xml->value, "%s%s", i ? " " : "", nl_survey_key_words[keys.items[i]]);
    nl_xml_attribute(xml, "by");
    NL_EACH (const nl_survey_row, row, table.rows.items, table.rows.count)
        write_row(xml, survey, &table, row);
    nl_xml_end(xml);
    xml->failed |= !nl_survey_table_free(&table);
}

/* The page opens with the first table. */
static void write_body(nl_xml *xml, const nl_view *view)
{
    const nl_survey *survey = view->survey;
    write_totals(xml, survey);
    write_runs(xml, survey);
    if (survey->keys.count)
        write_table(xml, survey, survey->keys);
    for (nl_survey_key key = 0; key < NL_SURVEY_KEYS; key++)
        if (survey->keys.count != 1 || survey->keys.items[0] != key)
            write_table(xml, survey, (nl_survey_keys){.items = {key}, .count = 1});
}

bool nl_write_survey_xml(FILE *file, const nl_view *view)
{
    return nl_page_as_xml(file, view, "nestlog-survey", write_body);
}

bool nl_write_survey_html(FILE *file, const nl_view *view)
{
    return nl_page_as_html(file, view, "nestlog-survey", write_body);
}
