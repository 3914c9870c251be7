/* The hot lines for the page, and the text around them if the view has a folder of sources. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/hot_code.h"
#include "io/write_values.h"
#include "tables/lines.h"
#include "viewers/formats/page.h"
#include "viewers/options/chains.h"
#include "viewers/wording/sources.h"

enum { MOST_HOT_LINES = 500, LONGEST_LINE = 200 };

void nl_page_hot_lines(nl_xml *xml, const nl_profile *profile)
{
    nl_hot_lines lines = nl_lines_know_self(profile) ? nl_hot_lines_of(profile) : (nl_hot_lines){0};
    if (lines.count) {
        nl_xml_start(xml, "hot-lines");
        nl_add_lack_of_lines(&xml->value, profile);
        nl_xml_attribute(xml, "caveat");
        NL_EACH (const nl_hot_line, line, lines.items, NL_MIN(lines.count, MOST_HOT_LINES)) {
            nl_xml_start(xml, "line");
            nl_xml_text_attribute(xml, "file", line->file);
            nl_xml_integer_attribute(xml, "number", line->number);
            nl_xml_integer_attribute(xml, "node", line->node);
            nl_page_fraction(xml, "ns", round(line->ns));
            nl_xml_end(xml);
        }
        nl_xml_end(xml);
    }
    xml->failed |= lines.failed;
    free(lines.items);
}

typedef NL_ARRAY(nl_line_count) line_list;

static int compare_places(const void *left, const void *right)
{
    const nl_line_count *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    return order ? order : NL_COMPARE(a->number, b->number);
}

/* Those of the program's own code that the threshold leaves, in the order of their files. */
static line_list lines_to_show(const nl_profile *profile)
{
    line_list lines = {0};
    double threshold_ns = nl_threshold_ns(profile, profile->about.threshold);
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        if (nl_is_runtime(profile, node) || !nl_is_above_threshold(profile, i, threshold_ns))
            continue;
        NL_EACH_IN (nl_line, line, profile->lines, node->lines)
            if (nl_is_source_line(line))
                NL_APPEND(&lines, nl_line_count_of(profile, i, line));
    }
    nl_sort(lines.items, lines.count, sizeof *lines.items, compare_places);
    return lines;
}

static void write_source(nl_xml *xml, const char *folder, const nl_line_count *lines, uint32_t count)
{
    nl_source_file source = nl_source_file_find(lines->file, lines->version, folder, false);
    nl_xml_start(xml, "source");
    nl_xml_text_attribute(xml, "file", lines->file);
    nl_xml_text_attribute(xml, "caveat", nl_source_caveat(&source));
    uint64_t next = 1;
    NL_EACH (const nl_line_count, line, lines, count) {
        next = NL_MAX(next, line->number - NL_MIN(line->number, NL_LINES_AROUND));
        for (; next <= NL_MIN((uint64_t)line->number + NL_LINES_AROUND, source.starts.count); next++) {
            nl_xml_start(xml, "line");
            nl_xml_integer_attribute(xml, "number", next);
            nl_add_source_line(&xml->value, &source, (uint32_t)next, LONGEST_LINE);
            nl_xml_attribute(xml, "text");
            nl_xml_end(xml);
        }
    }
    nl_xml_end(xml);
    xml->failed |= !nl_source_file_free(&source);
}

void nl_page_sources(nl_xml *xml, const nl_view *view)
{
    line_list lines = view->source_folder ? lines_to_show(view->profile) : (line_list){0};
    for (uint32_t first = 0, end = 0; first < lines.count; first = end) {
        while (end < lines.count && strcmp(lines.items[end].file, lines.items[first].file) == 0)
            end++;
        write_source(xml, view->source_folder, &lines.items[first], end - first);
    }
    xml->failed |= lines.failed;
    free(lines.items);
}
