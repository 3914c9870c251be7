/* The tree that the page shows at first, without the insides of runtimes. Most of its nodes are those of the whole tree
 * in another place, and only refer to them. */
#include <stdlib.h>

#include "io/write_values.h"
#include "profile/path.h"
#include "tables/files.h"
#include "transform/regroup.h"
#include "viewers/formats/page.h"

#define SEVERAL (NL_NONE - 1)

static void write_nodes(nl_xml *xml, const nl_page_tree *tree)
{
    const nl_profile *shown = tree->shown;
    uint32_t *sources = nl_zeroed(shown->nodes.count, sizeof *sources); /* plus one */
    xml->failed |= !sources;
    if (!sources)
        return;
    for (uint32_t i = 0; i < tree->whole->nodes.count; i++)
        sources[tree->shown_index[i]] = sources[tree->shown_index[i]] ? SEVERAL : i + 1;
    nl_xml_start(xml, "nodes");
    for (uint32_t i = 0; i < shown->nodes.count; i++) {
        const nl_node *node = &shown->nodes.items[i];
        if (sources[i] == SEVERAL) {
            nl_xml_node(xml, shown, node);
            continue;
        }
        const nl_node *source = &tree->whole->nodes.items[sources[i] - 1];
        nl_xml_start(xml, "same");
        nl_xml_integer_attribute(xml, "node", sources[i] - 1);
        if (source->hash != node->hash) {
            nl_xml_integer_attribute(xml, "depth", node->depth);
            nl_path_add_hash(&xml->value, node->hash);
            nl_xml_figures(xml, "hash");
        }
        nl_xml_end(xml);
    }
    nl_xml_end(xml);
    free(sources);
}

static void write_callers_of_files(nl_xml *xml, const nl_profile *shown)
{
    NL_EACH (const nl_file, file, shown->files.items, shown->files.count) {
        nl_xml_next_group(xml);
        nl_xml_add_integer(xml, file->caller);
        nl_xml_add_integer(xml, file->caller_ns);
    }
    if (shown->files.count)
        nl_xml_figures(xml, "file-callers");
}

void nl_page_own_code(nl_xml *xml, const nl_profile *whole, const nl_findings *findings)
{
    uint32_t *shown_index = nl_zeroed(whole->nodes.count, sizeof *shown_index);
    nl_profile *shown = shown_index ? nl_without_runtime_insides(whole, shown_index) : NULL;
    xml->failed |= !shown;
    if (shown) {
        nl_page_tree tree = {.whole = whole, .shown = shown, .shown_index = shown_index};
        nl_xml_start(xml, "own-code");
        write_callers_of_files(xml, shown);
        write_nodes(xml, &tree);
        nl_xml_start(xml, "page");
        nl_page_notes_of(xml, &tree, findings);
        nl_xml_end(xml);
        nl_xml_end(xml);
    }
    nestlog_profile_free(shown);
    free(shown_index);
}
