#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/batch.h"
#include "base/text.h"
#include "rawdata/spool_file.h"
#include "viewers/outputs/outputs.h"

static void add_job_id(nl_string *path, long process)
{
    const char *id = nl_batch_job();
    if (id)
        nl_string_add(path, id);
    else
        nl_string_format(path, "%ld", process);
}

bool nl_outputs_expand(nl_string *path, const char *pattern, nl_writer writer)
{
    bool is_meant_to_be_unique = false;
    for (; *pattern; pattern++) {
        if (*pattern != '%' || !pattern[1] || !strchr("jpru%", pattern[1])) {
            nl_string_add_char(path, *pattern);
            continue;
        }
        if (*++pattern == 'j')
            add_job_id(path, writer.process);
        else if (*pattern == 'p')
            nl_string_format(path, "%ld", writer.process);
        else if (*pattern == 'r')
            nl_string_format(path, "%d", writer.rank);
        else if (*pattern == 'u')
            nl_add_user(path);
        else
            nl_string_add_char(path, '%');
        is_meant_to_be_unique |= *pattern != 'r' && *pattern != '%';
    }
    return is_meant_to_be_unique;
}

/* PETSc's [ascii]:PATH[:FORMAT], from after the first colon. */
static const nl_viewer *split_petsc(char *rest, const char **path)
{
    char *name = nl_text_trim(strsep(&rest, ":"));
    *path = !*name || strcmp(name, "stdout") == 0 ? "-" : strcmp(name, "stderr") == 0 ? "/dev/stderr" : name;
    const char *format = rest ? nl_text_trim(rest) : "";
    return nl_viewer_named(strcasecmp(format, "ascii_xml") == 0          ? "xml"
                           : strcasecmp(format, "ascii_flamegraph") == 0 ? "folded"
                           : *format                                     ? ""
                                                                         : "text");
}

/* Takes `item` apart. */
static const nl_viewer *split(char *item, const char **path)
{
    *path = item;
    if (strcmp(item, "-") == 0)
        return nl_viewer_named("text");
    char *colon = item;
    while (isalpha((unsigned char)*colon) || *colon == '-' || *colon == ' ')
        colon++;
    if (*colon != ':')
        return nl_viewer_for_path(item);
    *colon = '\0';
    const char *format = nl_text_trim(item);
    if (!*format || strcasecmp(format, "ascii") == 0)
        return split_petsc(colon + 1, path);
    *path = nl_text_trim(colon + 1);
    return **path ? nl_viewer_named(format) : NULL;
}

static void add_output(nl_outputs *outputs, const char *item, const char *folder, nl_writer writer)
{
    char *scratch = strdup(item);
    const char *pattern = NULL;
    nl_output output = {.viewer = scratch ? split(scratch, &pattern) : NULL};
    nl_string path = {0};
    uint32_t name_at = 0;
    if (!output.viewer) {
        nl_string_add(&path, item);
    } else if (strcmp(pattern, "-") == 0) {
        output.stream = stdout;
        nl_string_add(&path, "standard output");
    } else {
        if (*pattern != '/' && *folder)
            nl_string_format(&path, "%s/", folder);
        name_at = path.count;
        output.fixed_bytes = name_at + strcspn(pattern, "%");
        output.spares.all = nl_outputs_expand(&path, pattern, writer);
    }
    if (scratch && !path.failed && NL_RESERVE(outputs, 1)) {
        output.path = path.items;
        output.is_compressed = nl_path_is_compressed(path.items);
        output.name = path.items + name_at;
        outputs->items[outputs->count++] = output;
    } else {
        outputs->failed = true;
        free(path.items);
    }
    free(scratch);
}

nl_outputs nl_outputs_parse(const char *list, const char *folder, nl_writer writer)
{
    char *copy = strdup(list), *rest = copy;
    nl_outputs outputs = {.failed = !copy};
    for (const char *item; (item = nl_text_next_item(&rest));)
        if (strcasecmp(item, "none") != 0)
            add_output(&outputs, item, folder, writer);
    free(copy);
    return outputs;
}

nl_writer nl_writer_as(int rank)
{
    return (nl_writer){.rank = rank, .process = getpid()};
}

void nl_outputs_add_process_id(nl_outputs *outputs, long process)
{
    NL_EACH (nl_output, output, outputs->items, outputs->count) {
        if (!output->viewer || output->stream || nl_output_is_device(output))
            continue;
        const char *extension = nl_extension_of(output->path);
        nl_string path = {0};
        nl_string_format(&path, "%.*s.%ld%s", (int)(extension - output->path), output->path, process, extension);
        if (path.failed) {
            free(path.items);
            continue;
        }
        output->name = path.items + (output->name - output->path);
        free(output->path);
        output->path = path.items;
    }
}

void nl_outputs_free(nl_outputs *outputs)
{
    NL_EACH (nl_output, output, outputs->items, outputs->count)
        free(output->path);
    free(outputs->items);
}

bool nl_spool_folder_of(char folder[PATH_MAX], const char *path)
{
    return snprintf(folder, PATH_MAX, "%.*s" NL_SPOOL_SUFFIX, (int)(nl_extension_of(path) - path), path) < PATH_MAX;
}

bool nl_outputs_announce(long first_process)
{
    const char *list = getenv("NESTLOG_OUTPUT");
    char folder[PATH_MAX];
    nl_outputs outputs = nl_outputs_parse(list ? list : "", getcwd(folder, sizeof folder) ? folder : "",
                                          nl_writer_as(nl_launched_rank()));
    nl_launch run = nl_launch_new(first_process);
    const nl_output *first = first_process ? nl_outputs_first_file(&outputs) : NULL;
    if (first && !first->spares.all) /* else it may get another name */
        run.first_file = first->path;
    NL_EACH (const nl_output, output, outputs.items, outputs.count)
        nl_launch_expect(&run, output->path);
    bool done = nl_launch_announce(&run);
    nl_outputs_free(&outputs);
    return done;
}

bool nl_outputs_say_none(const char *list)
{
    static const char separators[] = ", \t\r\n";
    list += strspn(list, separators);
    return strncasecmp(list, "none", 4) == 0 && !list[4 + strspn(list + 4, separators)];
}
