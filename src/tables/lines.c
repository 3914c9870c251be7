#include "tables/lines.h"

#include <math.h>
#include <string.h>

#include "tables/table.h"

double nl_node_samples(const nl_profile *profile, const nl_node *node)
{
    double samples = node->lines.count ? 0 : NAN;
    NL_EACH_IN (nl_line, line, profile->lines, node->lines)
        samples += (double)line->samples;
    return samples;
}

static const char *file_of(const nl_profile *profile, const nl_line *line)
{
    return nl_text_of(profile, line->file);
}

static int compare_lines(const char *a_file, uint32_t a_number, const char *b_file, uint32_t b_number)
{
    int order = strcmp(a_file, b_file);
    return order ? order : NL_COMPARE(a_number, b_number);
}

/* Lines come in order, so the same one can only be the node's last. */
static void add_line(nl_profile *profile, nl_node *node, const char *file, nl_line line)
{
    nl_line *last = node->lines.count ? &profile->lines.items[profile->lines.count - 1] : NULL;
    bool is_same_file = last && strcmp(file_of(profile, last), file) == 0;
    if (is_same_file && last->number == line.number) {
        last->samples += line.samples;
        last->mpi_calls += line.mpi_calls;
        return;
    }
    line.file = is_same_file ? last->file : nl_profile_add_text(profile, file);
    NL_APPEND_TO(&node->lines, &profile->lines, line);
}

static int compare_counts(const void *left, const void *right)
{
    const nl_line_count *a = left, *b = right;
    return a->node != b->node ? NL_COMPARE(a->node, b->node) : compare_lines(a->file, a->line, b->file, b->line);
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    nl_sort(decoded->frames.lines.items, decoded->frames.lines.count, sizeof(nl_line_count), compare_counts);
    NL_EACH (const nl_line_count, count, decoded->frames.lines.items, decoded->frames.lines.count)
        add_line(profile, &profile->nodes.items[count->node], count->file,
                 (nl_line){.number = count->line, .samples = count->samples, .mpi_calls = count->mpi_calls});
}

static const nl_line *line_at(const nl_source *from, uint32_t position)
{
    return position < from->node->lines.count ? &from->profile->lines.items[from->node->lines.first + position] : NULL;
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    for (uint32_t i = 0, j = 0; line_at(a, i) || line_at(b, j);) {
        const nl_line *left = line_at(a, i), *right = line_at(b, j);
        bool is_left = !right || (left && compare_lines(file_of(a->profile, left), left->number,
                                                        file_of(b->profile, right), right->number) <= 0);
        const nl_source *from = is_left ? a : b;
        const nl_line *line = line_at(from, is_left ? i++ : j++);
        add_line(out, node, file_of(from->profile, line), *line);
    }
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    enum { LINES_PER_ELEMENT = 256 };
    for (uint32_t next = node->lines.first, end = next + node->lines.count; next < end;) {
        const nl_line *lines = profile->lines.items;
        nl_xml_start(xml, "lines");
        nl_xml_text_attribute(xml, "file", file_of(profile, &lines[next]));
        for (uint32_t first = next;
             next < NL_MIN(end, first + LINES_PER_ELEMENT) && lines[next].file == lines[first].file; next++) {
            nl_string_add(&xml->value, next > first ? "; " : "");
            nl_xml_add_integer(xml, lines[next].number);
            nl_xml_add_integer(xml, lines[next].samples);
            nl_xml_add_integer(xml, lines[next].mpi_calls);
        }
        nl_xml_figures(xml, "values");
        nl_xml_end(xml);
    }
}

static bool read_lines(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    nl_node *node = nl_values_node(xml);
    const char *file = nl_values_text(xml, "file", 0);
    nl_values values = nl_values_of(xml, "values");
    do {
        nl_line line = {.number = (uint32_t)nl_values_integer(&values, UINT32_MAX)};
        line.samples = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        line.mpi_calls = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        const nl_line *last = node->lines.count ? &profile->lines.items[profile->lines.count - 1] : NULL;
        if (last && compare_lines(file_of(profile, last), last->number, file, line.number) >= 0)
            return nl_input_refuse(xml->input, "the lines of a node are out of order");
        add_line(profile, node, file, line);
    } while (nl_values_next_group(&values));
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "node", .name = "lines", .start = read_lines}, {0}};

/* No `fold`, since a sum of paths has no source, and no `cut`, since lines are not kept by rank. */
const nl_node_table nl_lines_table = {.snapshot = snapshot, .merge = merge, .write = write_xml, .elements = elements};
