#include "viewers/outputs/viewers.h"

#include <strings.h>

#include "viewers/formats/formats.h"
#include "viewers/terminal/text.h"

static const nl_viewer viewers[] = {
    {"xml", ".xml", nl_write_xml, nl_write_diff_xml},
    {"html", ".html", nl_write_html, nl_write_diff_html},
    {"folded", ".folded", nl_write_folded, nl_write_diff_folded},
    {"text", ".txt", nl_write_text, nl_write_diff_text},
    {"csv", ".csv", nl_write_csv, nl_write_diff_csv},
    {"ranks-csv", NULL, nl_write_ranks_csv},
    {"steps-csv", NULL, nl_write_steps_csv},
    {"messages-csv", NULL, nl_write_messages_csv},
    {"sizes-csv", NULL, nl_write_sizes_csv},
    {"petsc-xml", NULL, nl_write_petsc_xml},
    {"dot", ".dot", nl_write_dot},
};

const nl_viewer *nl_viewer_named(const char *name)
{
    NL_EACH (const nl_viewer, viewer, viewers, NL_COUNT(viewers))
        if (strcasecmp(viewer->name, name) == 0)
            return viewer;
    return NULL;
}

const nl_viewer *nl_viewer_for_extension(const char *extension)
{
    NL_EACH (const nl_viewer, viewer, viewers, NL_COUNT(viewers))
        if (viewer->extension && strcasecmp(viewer->extension, extension) == 0)
            return viewer;
    return NULL;
}

void nl_viewers_list(nl_string *string, bool for_diff)
{
    NL_EACH (const nl_viewer, viewer, viewers, NL_COUNT(viewers))
        if (!for_diff || viewer->write_diff)
            nl_string_format(string, "%s%s", viewer == viewers ? "" : ", ", viewer->name);
}
