#include "readers/read.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "readers/formats.h"
#include "syntax/format.h"
#include "tables/all.h"

static bool starts_with(const nl_input *input, const char *text)
{
    return strncmp(input->next, text, strlen(text)) == 0;
}

static bool skip(nl_input *input, const char *text)
{
    bool is_there = starts_with(input, text);
    input->next += is_there ? strlen(text) : 0;
    return is_there;
}

/* A stack may start with <module>, but then its line ends in a weight. */
static bool looks_like_xml(const nl_input *input)
{
    if (starts_with(input, "<?") || starts_with(input, "<!") || starts_with(input, "<nestlog"))
        return true;
    const char *end = input->next + strcspn(input->next, "\r\n");
    while (end > input->next && isblank((unsigned char)end[-1]))
        end--;
    return *input->next == '<' && !isdigit((unsigned char)end[-1]);
}

static bool fill_draft(nl_input *input)
{
    nl_input_fill(input);
    skip(input, "\xef\xbb\xbf");
    if (starts_with(input, "\x1f\x8b"))
        return nl_input_refuse(input, "it is compressed; try: gzip -dc FILE | nestlog show -");
    if (starts_with(input, "\xff\xfe") || starts_with(input, "\xfe\xff"))
        return nl_input_refuse(input, "it is in UTF-16; save it as UTF-8");
    uint64_t line = 1;
    for (; nl_input_fill(input) && isspace((unsigned char)*input->next); input->next++)
        line += *input->next == '\n';
    if (!nl_input_fill(input))
        return nl_input_refuse(input, "it is empty");
    input->line = line;
    bool is_in_html = skip(input, NL_HTML_OPENING);
    return is_in_html || looks_like_xml(input) ? nl_read_xml(input, is_in_html) : nl_read_folded(input);
}

nl_profile *nl_read_stream(FILE *file, const char *name, nl_read_options options, nl_error *error)
{
    nl_input input = {.file = file, .name = name, .options = options, .error = error};
    input.next = input.end = input.chunk;
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode))
        input.size = (uint64_t)status.st_size;
    bool is_filled = nl_draft_start(&input.draft) && fill_draft(&input) && error->status == NESTLOG_OK;
    nl_profile *profile = is_filled ? nl_draft_finish(&input.draft) : NULL;
    nl_draft_abandon(&input.draft);
    input.line = 0;
    if (!profile)
        nl_input_refuse(&input, "out of memory");
    return profile;
}

nl_profile *nl_read(const char *path, nl_read_options options, nl_error *error)
{
    if (strcmp(path, "-") == 0)
        return nl_read_stream(stdin, "standard input", options, error);
    FILE *file = fopen(path, "re");
    if (!file) {
        nl_fail(error, NESTLOG_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    nl_profile *profile = nl_read_stream(file, path, options, error);
    fclose(file);
    return profile;
}
