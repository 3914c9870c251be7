#include "readers/read.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "io/format.h"
#include "io/gzip.h"
#include "readers/formats.h"
#include "tables/all.h"

static bool skip(nl_input *input, const char *text)
{
    bool is_there = nl_text_starts(input->next, text);
    input->next += is_there ? strlen(text) : 0;
    return is_there;
}

/* A stack may start with <module>, but then its line ends in a weight. */
static bool looks_like_xml(const nl_input *input)
{
    if (nl_text_starts(input->next, "<?") || nl_text_starts(input->next, "<!") ||
        nl_text_starts(input->next, "<nestlog"))
        return true;
    const char *end = input->next + strcspn(input->next, "\r\n");
    while (end > input->next && isblank((unsigned char)end[-1]))
        end--;
    return *input->next == '<' && isalpha((unsigned char)input->next[1]) && !isdigit((unsigned char)end[-1]);
}

static bool fill_tables(nl_input *input)
{
    nl_input_fill(input);
    skip(input, "\xef\xbb\xbf");
    if (nl_text_starts(input->next, "\x1f\x8b"))
        return nl_input_refuse(input, "it is compressed, %s; try: gzip -dc FILE | nestlog show -",
                               nl_gzip_is_there() ? "twice" : "and this nestlog was built without zlib");
    if (nl_text_starts(input->next, "\xff\xfe") || nl_text_starts(input->next, "\xfe\xff"))
        return nl_input_refuse(input, "it is in UTF-16; save it as UTF-8");
    uint64_t line = 1;
    for (; nl_input_fill(input) && isspace((unsigned char)*input->next); input->next++)
        line += *input->next == '\n';
    if (!nl_input_fill(input))
        return nl_input_refuse(input, "it is empty");
    input->line = line;
    bool is_in_html = skip(input, NL_HTML_OPENING);
    return is_in_html || looks_like_xml(input) ? nl_read_xml(input, is_in_html) : nl_read_lines(input);
}

/* NULL for a comparison too, whose sides are then in the input; and if its summary is enough. */
static nl_profile *read_profile(nl_input *input)
{
    input->next = input->end = input->chunk;
    bool is_filled = nl_builder_start(&input->builder) && fill_tables(input) && input->error->status == NESTLOG_OK;
    bool is_profile = !input->sides[0].count && !nl_input_has_enough(input);
    nl_profile *profile = is_filled && is_profile ? nl_builder_finish(&input->builder) : NULL;
    nl_builder_abandon(&input->builder);
    input->line = 0;
    if (!profile && is_profile)
        nl_input_refuse(input, "out of memory");
    return profile;
}

static nl_profile *read_side(nl_input *whole, const nl_string *stacks)
{
    nl_input side = {.file = fmemopen(stacks->items, stacks->count, "r"),
                     .name = whole->name,
                     .options = {.weight_ns = whole->options.weight_ns, .weights = 1},
                     .error = whole->error};
    if (!side.file)
        return nl_input_refuse(whole, "out of memory"), NULL;
    nl_profile *profile = read_profile(&side);
    fclose(side.file);
    return profile;
}

static nl_profile *read_input(nl_input *input, nl_profile **old)
{
    nl_profile *profile = read_profile(input);
    if (input->sides[0].count && !old)
        nl_input_refuse(input,
                        "every line ends in two numbers, so this is a comparison of two runs, which a plain show "
                        "or convert opens; if the first is part of a name, add --weights 1");
    else if (input->sides[0].count && (*old = read_side(input, &input->sides[0])))
        profile = read_side(input, &input->sides[1]);
    free(input->sides[0].items);
    free(input->sides[1].items);
    return profile;
}

nl_profile *nl_read_stream(FILE *file, const char *name, nl_read_options options, nl_error *error)
{
    return read_input(&(nl_input){.file = file, .name = name, .options = options, .error = error}, NULL);
}

nl_profile *nl_read_descriptor(int descriptor, const char *name, nl_read_options options, nl_profile **old,
                               nl_error *error)
{
    nl_input input = {.name = name, .options = options, .error = error};
    struct stat status;
    bool has_size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode), is_compressed = false;
    if (!(input.file = nl_gzip_open_input(descriptor, &is_compressed))) {
        nl_fail(error, NESTLOG_ERROR_FILE, "cannot read %s: out of memory", name);
        return NULL;
    }
    input.size = has_size && !is_compressed ? (uint64_t)status.st_size : 0;
    nl_profile *profile = read_input(&input, old);
    fclose(input.file);
    return profile;
}

nl_profile *nl_read(const char *path, nl_read_options options, nl_profile **old, nl_error *error)
{
    bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "standard input" : path;
    int descriptor = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0)
        return nl_read_descriptor(descriptor, name, options, old, error);
    nl_fail(error, NESTLOG_ERROR_FILE, "cannot read %s: %s", name, strerror(errno));
    return NULL;
}
