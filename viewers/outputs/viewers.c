#include "viewers/outputs/viewers.h"

#include <string.h>
#include <strings.h>

#include "io/gzip.h"
#include "viewers/formats/formats.h"
#include "viewers/terminal/text.h"

const char *const nl_subject_words[NL_SUBJECTS] = {"a profile", "a comparison", "a scaling study", "a survey"};

/* An extension stands before any other that it ends with. */
static const nl_viewer viewers[] = {
    {.name = "xml",
     .extension = ".xml",
     .write = {nl_write_xml, nl_write_diff_xml, nl_write_scaling_xml, nl_write_survey_xml},
     .needs_libxml2 = true},
    {.name = "html",
     .extension = ".html",
     .write = {nl_write_html, nl_write_diff_html, nl_write_scaling_html, nl_write_survey_html},
     .needs_libxml2 = true},
    {.name = "folded", .extension = ".folded", .write = {nl_write_folded, nl_write_diff_folded}},
    {.name = "text",
     .extension = ".txt",
     .write = {nl_write_text, nl_write_diff_text, nl_write_scaling_text, nl_write_survey_text}},
    {.name = "csv",
     .extension = ".csv",
     .write = {nl_write_csv, nl_write_diff_csv, nl_write_scaling_csv, nl_write_survey_csv}},
    {.name = "markdown", .extension = ".md", .write = {[NL_COMPARISON] = nl_write_diff_markdown}},
    {.name = "ranks-csv", .write = {nl_write_ranks_csv}},
    {.name = "steps-csv", .write = {nl_write_steps_csv}},
    {.name = "messages-csv", .write = {nl_write_messages_csv}},
    {.name = "sizes-csv", .write = {nl_write_sizes_csv}},
    {.name = "files-csv", .write = {nl_write_files_csv}},
    {.name = "memory-csv", .write = {nl_write_memory_csv}},
    {.name = "lines-csv", .write = {nl_write_lines_csv}},
    {.name = "facts-csv", .write = {nl_write_facts_csv}},
    {.name = "findings-csv", .write = {nl_write_findings_csv}},
    {.name = "activities-csv", .write = {nl_write_activities_csv}},
    {.name = "petsc-xml", .write = {nl_write_petsc_xml}, .needs_libxml2 = true},
    {.name = "dot", .extension = ".dot", .write = {nl_write_dot}},
    {.name = "speedscope", .extension = ".speedscope.json", .write = {nl_write_speedscope}},
    {.name = "hatchet", .extension = ".json", .write = {nl_write_hatchet}},
};

const nl_viewer *nl_viewer_named(const char *name)
{
    NL_EACH (const nl_viewer, viewer, viewers, NL_COUNT(viewers))
        if (strcasecmp(viewer->name, name) == 0)
            return viewer;
    return NULL;
}

static bool ends_with(const char *text, size_t length, const char *ending)
{
    return length >= strlen(ending) && strncasecmp(text + length - strlen(ending), ending, strlen(ending)) == 0;
}

bool nl_path_is_compressed(const char *path)
{
    return ends_with(path, strlen(path), NL_GZIP_EXTENSION);
}

static size_t length_expanded(const char *path)
{
    return strlen(path) - (nl_path_is_compressed(path) ? strlen(NL_GZIP_EXTENSION) : 0);
}

const nl_viewer *nl_viewer_for_path(const char *path)
{
    NL_EACH (const nl_viewer, viewer, viewers, NL_COUNT(viewers))
        if (viewer->extension && ends_with(path, length_expanded(path), viewer->extension))
            return viewer;
    return NULL;
}

const char *nl_extension_of(const char *path)
{
    const nl_viewer *viewer = nl_viewer_for_path(path);
    if (viewer)
        return path + length_expanded(path) - strlen(viewer->extension);
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : path + strlen(path);
}

void nl_viewers_list(nl_string *string, nl_subject subject)
{
    NL_EACH (const nl_viewer, viewer, viewers, NL_COUNT(viewers))
        if (viewer->write[subject])
            nl_string_format(string, "%s%s", viewer == viewers ? "" : ", ", viewer->name);
}
