#include "tables/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tables/table.h"

double nl_node_samples(const nl_profile *profile, const nl_node *node)
{
    double samples = node->lines.count && nl_is_function(profile, node) ? 0 : NAN;
    NL_EACH_IN (nl_line, line, profile->lines, node->lines)
        samples += (double)line->of.samples;
    return samples;
}

bool nl_lines_know_self(const nl_profile *profile)
{
    NL_EACH (const nl_line, line, profile->lines.items, profile->lines.count)
        if (line->lacks_self)
            return false;
    return true;
}

/* An older profile does not say which samples were a line's own. All were, in a function that calls nothing. */
nl_line_self nl_self_of_line(const nl_profile *profile, const nl_node *node, const nl_line *line)
{
    if (!line->lacks_self || nl_is_runtime(profile, node))
        return (nl_line_self){.samples = (double)line->of.self_samples, .ns = (double)line->of.self_ns};
    double samples = node->descendants ? NAN : (double)line->of.samples;
    return (nl_line_self){
        .samples = samples,
        .ns = round((double)node->over_ranks[NL_THREAD_TIME].sum * samples / fmax(nl_node_samples(profile, node), 1))};
}

nl_line_count nl_line_count_of(const nl_profile *profile, uint32_t index, const nl_line *line)
{
    return (nl_line_count){.node = index,
                           .number = line->number,
                           .file = nl_text_of(profile, line->file),
                           .version = nl_text_of(profile, line->version),
                           .is_address = line->is_address,
                           .lacks_self = line->lacks_self,
                           .of = line->of};
}

static int compare_files(const nl_line_count *a, const nl_line_count *b)
{
    int order = a->is_address != b->is_address ? a->is_address - b->is_address : strcmp(a->file, b->file);
    return order ? order : strcmp(a->version, b->version);
}

/* The order of a node's lines. */
static int compare_lines(const nl_line_count *a, const nl_line_count *b)
{
    int order = compare_files(a, b);
    return order ? order : NL_COMPARE(a->number, b->number);
}

/* Lines come in order, so the same one can only be the last. Neighbouring nodes are often of one file, and share its
 * texts. */
static void add_line(nl_profile *profile, nl_node *node, const nl_line_count *count)
{
    nl_line *last = profile->lines.count ? &profile->lines.items[profile->lines.count - 1] : NULL;
    nl_line_count before = last ? nl_line_count_of(profile, 0, last) : (nl_line_count){0};
    bool is_same_file = last && compare_files(&before, count) == 0;
    if (is_same_file && node->lines.count && last->number == count->number) {
        nl_line_figures_add(&last->of, count->of);
        last->lacks_self |= count->lacks_self;
        return;
    }
    nl_line line = {
        .number = count->number, .is_address = count->is_address, .lacks_self = count->lacks_self, .of = count->of};
    line.file = is_same_file ? last->file : nl_profile_add_text(profile, count->file);
    line.version = is_same_file ? last->version : nl_profile_add_text(profile, count->version);
    NL_APPEND_TO(&node->lines, &profile->lines, line);
}

static int compare_counts(const void *left, const void *right)
{
    const nl_line_count *a = left, *b = right;
    return a->node != b->node ? NL_COMPARE(a->node, b->node) : compare_lines(a, b);
}

void nl_lines_set(nl_profile *profile, nl_line_count *lines, uint32_t count)
{
    nl_sort(lines, count, sizeof *lines, compare_counts);
    NL_EACH (const nl_line_count, line, lines, count) {
        nl_node *node = &profile->nodes.items[line->node];
        if (line == lines || line[-1].node != line->node)
            node->lines = (nl_span){0};
        add_line(profile, node, line);
    }
}

static void snapshot(nl_decoded *decoded)
{
    nl_lines_set(decoded->builder.profile, decoded->frames.lines.items, decoded->frames.lines.count);
}

/* With no file if the node has no more. */
static nl_line_count line_at(const nl_source *from, uint32_t position)
{
    if (position == from->node->lines.count)
        return (nl_line_count){0};
    return nl_line_count_of(from->profile, 0, &from->profile->lines.items[from->node->lines.first + position]);
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    for (uint32_t i = 0, j = 0; i < a->node->lines.count || j < b->node->lines.count;) {
        nl_line_count left = line_at(a, i), right = line_at(b, j);
        bool is_left = !right.file || (left.file && compare_lines(&left, &right) <= 0);
        add_line(out, node, is_left ? &left : &right);
        i += is_left;
        j += !is_left;
    }
}

/* Paths of one name that are joined keep their lines. An `other` stands for many names, and gets none. */
static void fold(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *parts)
{
    if (nl_node_kind(out, node) == NL_OTHER)
        return;
    NL_ARRAY(nl_line_count) all = {0};
    NL_EACH (const uint32_t, part, parts->items, parts->count)
        NL_EACH_IN (nl_line, line, from->lines, from->nodes.items[*part].lines)
            NL_APPEND(&all, nl_line_count_of(from, (uint32_t)(node - out->nodes.items), line));
    nl_lines_set(out, all.items, all.count);
    out->lines.failed |= all.failed;
    free(all.items);
}

static bool are_alike(const nl_line *a, const nl_line *b)
{
    return a->file == b->file && a->version == b->version && a->is_address == b->is_address &&
           a->lacks_self == b->lacks_self;
}

static void write_element(nl_xml *xml, const nl_profile *profile, const nl_line *lines, uint32_t count)
{
    nl_xml_start(xml, "lines");
    nl_xml_text_attribute(xml, lines->is_address ? "library" : "file", nl_text_of(profile, lines->file));
    nl_xml_text_attribute(xml, "version", nl_text_of(profile, lines->version));
    NL_EACH (const nl_line, line, lines, count) {
        nl_string_add(&xml->value, line > lines ? "; " : "");
        nl_xml_add_integer(xml, line->number);
        nl_xml_add_integer(xml, line->of.samples);
        nl_xml_add_integer(xml, line->of.mpi_calls);
    }
    nl_xml_figures(xml, "values");
    if (!lines->lacks_self) {
        NL_EACH (const nl_line, line, lines, count) {
            nl_xml_next_group(xml);
            nl_xml_add_integer(xml, line->of.self_samples);
            nl_xml_add_integer(xml, line->of.self_ns);
        }
        nl_xml_figures(xml, "self");
    }
    nl_xml_end(xml);
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    enum { LINES_PER_ELEMENT = 256 };
    for (uint32_t done = 0, count; done < node->lines.count; done += count) {
        const nl_line *first = &profile->lines.items[node->lines.first + done];
        for (count = 1; count < NL_MIN(node->lines.count - done, LINES_PER_ELEMENT) && are_alike(first, first + count);)
            count++;
        write_element(xml, profile, first, count);
    }
}

/* For the lines from `first` on, which have just been read. */
static void read_self(nl_xml_input *xml, uint32_t first)
{
    nl_values values = nl_values_if_any(xml, "self");
    for (uint32_t i = first; values.at && i < xml->profile->lines.count; i++) {
        nl_line *line = &xml->profile->lines.items[i];
        line->of.self_samples = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        line->of.self_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        line->lacks_self = false;
        if (nl_values_next_group(&values) != (i + 1 < xml->profile->lines.count))
            nl_values_refuse(&values);
    }
}

static bool read_lines(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    nl_node *node = nl_values_node(xml);
    const char *library = nl_values_text(xml, "library", 0);
    nl_line_count line = {.file = *library ? library : nl_values_text(xml, "file", 1),
                          .version = nl_values_text(xml, "version", 2),
                          .is_address = *library,
                          .lacks_self = true};
    uint32_t first = profile->lines.count;
    nl_values values = nl_values_of(xml, "values");
    do {
        line.number = (uint32_t)nl_values_integer(&values, UINT32_MAX);
        line.of.samples = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        line.of.mpi_calls = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        if (node->lines.count) {
            nl_line_count last = nl_line_count_of(profile, 0, &profile->lines.items[profile->lines.count - 1]);
            if (compare_lines(&last, &line) >= 0)
                return nl_input_refuse(xml->input, "the lines of a node are out of order");
        }
        add_line(profile, node, &line);
    } while (nl_values_next_group(&values));
    read_self(xml, first);
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "node", .name = "lines", .start = read_lines}, {0}};

/* No `cut`, since lines are not kept by rank. */
const nl_node_table nl_lines_table = {
    .snapshot = snapshot, .merge = merge, .fold = fold, .write = write_xml, .elements = elements};
