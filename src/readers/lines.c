/* A file of lines: folded stacks, or a job's output that holds one of PETSc's logs. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "readers/folded.h"
#include "readers/foreign.h"
#include "readers/formats.h"

/* The name of the flat log of PETSc that has such a line, or NULL. */
static const char *flat_log_with(const char *line)
{
    static const struct {
        const char *mark, *name;
    } logs[] = {{"- PETSc Performance Summary:", "table"},
                {"Stage Name,Event Name,Rank,", "ascii_csv"},
                {"LocalTimes = {}", "ascii_info_detail"}};
    for (size_t i = 0; i < NL_COUNT(logs); i++)
        if (strstr(line, logs[i].mark))
            return logs[i].name;
    return NULL;
}

/* What was taken for stacks so far was the job's own. */
static bool read_log_in_output(nl_input *input)
{
    nl_builder_abandon(&input->builder);
    return nl_builder_start(&input->builder) && nl_read_xml(input, false);
}

/* The job's last line may have lacked its end. */
static bool ends_in_xml_declaration(const char *line)
{
    return strstr(line, "<?xml version") && strcmp(line + strlen(line) - strlen("?>"), "?>") == 0;
}

bool nl_read_lines(nl_input *input)
{
    nl_folded stacks = {.input = input};
    nl_string text = {0};
    const char *flat_log = NULL;
    nl_file_start start;
    nl_keep_file_start(&start, input);
    bool has_xml = false, done = nl_input_start_import(input, 0);
    for (; done && !has_xml && nl_input_line(input, &text); input->line++) {
        char *line = nl_text_trim(text.items);
        if (nl_folded_take(&stacks, line))
            continue;
        has_xml = ends_in_xml_declaration(line);
        flat_log = flat_log ? flat_log : flat_log_with(line);
    }
    free(text.items);
    bool has_failed = !done || input->error->status != NESTLOG_OK;
    /* Most lines of callgrind's end in a number, so a stray semicolon would let it pass for stacks. */
    bool may_be_foreign = !has_xml && !flat_log && (has_failed || stacks.skipped > stacks.nested);
    if ((may_be_foreign && nl_refuse_if_foreign(input, &start)) || has_failed) {
        done = false;
    } else if (has_xml) {
        done = read_log_in_output(input);
    } else if (flat_log) {
        input->line = 0;
        done = nl_input_refuse(input,
                               "this is PETSc's -log_view %s, which has no nesting; run the program under nestlog run, "
                               "or with -log_view :FILE:ascii_xml",
                               flat_log);
    } else {
        done = nl_folded_finish(&stacks);
    }
    nl_folded_free(&stacks);
    return done;
}
