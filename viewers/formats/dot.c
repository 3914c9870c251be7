/* The graph of callers and callees, for Graphviz. */
#include <math.h>
#include <stdlib.h>

#include "analysis/by_name.h"
#include "profile/query.h"
#include "profile/short_name.h"
#include "transform/prune.h"
#include "viewers/formats/formats.h"
#include "viewers/wording/units.h"

/* In a label, a backslash starts an escape and an ampersand an entity. */
static void add_label(nl_string *line, const nl_profile *profile, const char *name)
{
    nl_string shown = {0};
    nl_name_show(&shown, profile, name, 80);
    for (const char *at = nl_string_text(&shown); *at; at++) {
        nl_string_add(line, *at == '"' || *at == '\\' ? "\\" : "");
        nl_string_add_char(line, *at);
        nl_string_add(line, *at == '&' ? "amp;" : "");
    }
    line->failed |= shown.failed;
    free(shown.items);
}

/* For colours and widths, which must tell paths apart however many threads there are. */
static double weight_of(const nl_profile *profile, double ns)
{
    return ns / fmax(nl_node_mean(profile, profile->nodes.items, NL_THREAD_TIME), 1);
}

static void add_name(nl_string *line, const nl_profile *profile, uint32_t index, const nl_total *total)
{
    const nl_name *name = &profile->names.items[index];
    nl_string_format(line, "  n%u [label=\"", index);
    add_label(line, profile, nl_text_of(profile, name->text));
    nl_string_add(line, "\\n");
    nl_add_duration(line, total->time_ns);
    nl_string_add(line, " (");
    nl_add_percent(line, nl_profile_share(profile, total->time_ns));
    nl_string_add(line, ")\\nself ");
    nl_add_duration(line, total->self_ns);
    nl_string_format(line, "\", fillcolor=\"0.08 %.2f 1\"%s];\n",
                     0.8 * sqrt(fmin(weight_of(profile, total->self_ns), 1)),
                     name->kind == NL_STAGE ? ", peripheries=2" : "");
}

static void add_edge(nl_string *line, const nl_profile *profile, const nl_edge *edge)
{
    nl_string_format(line, "  n%u -> n%u [label=\" ", edge->caller, edge->callee);
    nl_add_duration(line, edge->total.time_ns);
    if (!isnan(edge->total.calls)) {
        nl_string_add(line, "\\n ");
        nl_add_calls(line, edge->total.calls, edge->total.calls_are_estimates);
        nl_string_add(line, edge->total.calls == 1 ? " call" : " calls");
    }
    nl_string_format(line, "\", penwidth=%.1f];\n", 1 + 5 * fmin(weight_of(profile, edge->total.time_ns), 1));
}

/* Hidden paths of different parents have nothing in common, so `other` gets no box. */
static bool is_drawn(const nl_profile *profile, uint32_t name, const nl_total *total, double threshold_ns)
{
    return profile->names.items[name].kind != NL_OTHER && nl_total_is_shown(total, threshold_ns);
}

/* The threshold picks boxes and arrows, whose figures still hold all their paths, as in the flat table. */
bool nl_write_dot(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    double threshold_ns = nl_threshold_ns(profile, profile->about.threshold);
    nl_by_name tables;
    nl_string line = {0};
    bool done = nl_by_name_make(&tables, profile, NL_NONE);
    fputs("digraph nestlog {\n  node [shape=box, style=filled, fontname=sans];\n  edge [fontname=sans, fontsize=10];\n",
          file);
    for (uint32_t i = 0; done && i < profile->names.count; i++) {
        if (is_drawn(profile, i, &tables.names[i], threshold_ns))
            add_name(&line, profile, i, &tables.names[i]);
        nl_flush(file, &line);
    }
    NL_EACH (const nl_edge, edge, tables.edges.items, tables.edges.count) {
        if (done && is_drawn(profile, edge->callee, &edge->total, threshold_ns) &&
            is_drawn(profile, edge->caller, &tables.names[edge->caller], threshold_ns))
            add_edge(&line, profile, edge);
        nl_flush(file, &line);
    }
    fputs("}\n", file);
    nl_by_name_free(&tables);
    free(line.items);
    return done && !line.failed;
}
