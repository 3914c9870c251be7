#include "io/input.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

bool nl_input_fill(nl_input *input)
{
    if (input->error->status != NESTLOG_OK)
        return false;
    if (input->next < input->end)
        return true;
    enum { HEAD_BYTES = 1024 }; /* which hold a usual summary. Decompressing more would be most of a survey's work */
    bool is_in_head = input->options.summary && input->bytes_read < sizeof input->chunk;
    size_t count = fread(input->chunk, 1, is_in_head ? HEAD_BYTES : sizeof input->chunk - 1, input->file);
    input->next = input->chunk;
    input->end = input->chunk + count;
    *input->end = '\0';
    input->bytes_read += count;
    if (ferror(input->file))
        return nl_fail(input->error, NESTLOG_ERROR_FILE, "cannot read %s: %s", input->name,
                       errno == EBADMSG ? "its compressed data is damaged or cut short" : strerror(errno));
    if (NL_MAX(input->size, input->bytes_read) > NL_MAX_FILE_BYTES)
        return nl_input_refuse(input, "it is larger than the limit of %d GiB", (int)(NL_MAX_FILE_BYTES >> 30));
    if (input->options.progress)
        input->options.progress(input->name, input->bytes_read, input->size);
    return count > 0;
}

bool nl_input_line(nl_input *input, nl_string *line)
{
    nl_string_cut(line, 0);
    while (nl_input_fill(input)) {
        size_t length = strcspn(input->next, "\r\n");
        nl_string_add_bytes(line, input->next, length);
        input->next += length;
        if (line->count > NL_MAX_LINE_BYTES)
            return nl_input_refuse(input, "a line is longer than the limit of %d MiB", NL_MAX_LINE_BYTES >> 20);
        if (line->failed)
            return nl_input_refuse(input, "out of memory");
        if (input->next == input->end)
            continue;
        char ending = *input->next++;
        if (ending == '\r' && nl_input_fill(input) && *input->next == '\n')
            input->next++;
        return ending || nl_input_refuse(input, "this is neither XML nor folded stacks: it holds binary data");
    }
    return line->count && input->error->status == NESTLOG_OK;
}

void nl_input_warn(const nl_input *input, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (input->options.note)
        input->options.note(input->name, text);
}

bool nl_input_refuse(nl_input *input, const char *format, ...)
{
    char cause[512], line[24] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (input->builder.profile &&
        nl_profile_has_failed(input->builder.profile)) /* then what was dropped is the cause */
        snprintf(cause, sizeof cause, "out of memory");
    if (input->line)
        snprintf(line, sizeof line, ":%llu", (unsigned long long)input->line);
    return nl_fail(input->error, NESTLOG_ERROR_FILE, "%.480s%s: %s", input->name, line, cause);
}

uint32_t nl_input_name(nl_input *input, nl_kind kind, const char *text, const char *category)
{
    uint32_t name = NL_NONE;
    if (strlen(text) > NL_MAX_NAME_BYTES || strlen(category) > NL_MAX_NAME_BYTES)
        nl_input_refuse(input, "a name is longer than the limit of %d KiB", NL_MAX_NAME_BYTES >> 10);
    else if (!*text)
        nl_input_refuse(input, "a name is missing");
    else if ((name = nl_builder_name(&input->builder, kind, text, category)) == NL_NONE)
        nl_input_refuse(input, "out of memory");
    return name;
}

uint32_t nl_input_node(nl_input *input, uint32_t parent, uint32_t name)
{
    uint32_t index = nl_builder_node(&input->builder, parent, name);
    if (index == NL_NONE)
        nl_input_refuse(input, "out of memory");
    else if (index >= NL_MAX_READ_PATHS)
        nl_input_refuse(input, "it has more paths than the limit of %d", NL_MAX_READ_PATHS);
    else if (input->builder.profile->nodes.items[index].depth > NL_MAX_READ_DEPTH)
        nl_input_refuse(input, "a path is deeper than the limit of %d levels", NL_MAX_READ_DEPTH);
    return input->error->status == NESTLOG_OK ? index : NL_NONE;
}

bool nl_input_start_import(nl_input *input, uint32_t rank_count)
{
    nl_profile *profile = input->builder.profile;
    profile->about.ranks_unknown = !rank_count;
    profile->about.rank_count = NL_MAX(rank_count, 1);
    nl_ranks_extend(&profile->ranges, &profile->about.ranks,
                    (nl_range){.first = 0, .count = (int32_t)profile->about.rank_count, .stride = 1});
    return nl_input_node(input, NL_NONE, nl_input_name(input, NL_STAGE, NL_ROOT_NAME, "")) != NL_NONE;
}

void nl_input_set_times(const nl_input *input, nl_node *node, nl_stat time, nl_u128 self_sum)
{
    const nl_about *about = &input->builder.profile->about;
    node->over_ranks[NL_SELF].sum = self_sum;
    if (about->rank_count == 1 && !about->ranks_unknown) { /* then the sums say it all */
        time = nl_stat_of((uint64_t)time.sum, 0);
        node->over_ranks[NL_SELF] = nl_stat_of((uint64_t)self_sum, 0);
        node->over_ranks[NL_CALLS] = nl_stat_of((uint64_t)node->over_ranks[NL_CALLS].sum, 0);
        node->unknown &= ~(uint32_t)NL_UNKNOWN_EXTREMES;
    } else {
        node->unknown |= NL_UNKNOWN_SPREAD | NL_UNKNOWN_RANKS;
    }
    node->over_ranks[NL_TIME] = node->over_ranks[NL_THREAD_TIME] = node->over_ranks[NL_OUTSIDE_MPI] = time;
    node->over_threads = time;
    node->ranks = about->ranks;
    node->thread_count = node->rank_count = about->rank_count;
    node->most_threads = 1;
    node->unknown |= NL_UNKNOWN_IN_IMPORTS;
}
