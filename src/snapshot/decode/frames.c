#include "snapshot/decode/frames.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "profile/known_code.h"

/* Deeper functions are left out, so that events have room below them. */
enum { DEEPEST_FUNCTION = NL_MAX_DEPTH * 3 / 4 };

/* Its build id, and the time of the build if that is known. */
static const char *version_of_library(nl_frames *work, const nl_address *address, const char *built)
{
    char version[128];
    snprintf(version, sizeof version, "%.*s%s%s", (int)strcspn(address->build_id, " "), address->build_id,
             *built ? " " : "", built);
    for (uint32_t i = 0; i < work->versions.count; i++)
        if (strcmp(work->versions.items[i], version) == 0)
            return work->versions.items[i];
    char *copy = NL_RESERVE(&work->versions, 1) ? strdup(version) : NULL;
    work->lines.failed |= !copy;
    return copy ? work->versions.items[work->versions.count++] = copy : "";
}

/* A frame that has no line keeps its address, for nestlog symbolize. */
static void add_line(nl_frames *work, uint32_t node, const nl_address *address, nl_source_frame frame,
                     nl_line_figures passed)
{
    nl_line_count line = {
        .node = node, .number = frame.line, .file = frame.file, .version = frame.version, .of = passed};
    if (!*frame.file && *address->library && address->offset <= UINT32_MAX) {
        line.is_address = true;
        line.number = (uint32_t)address->offset;
        line.file = address->library;
        line.version = version_of_library(work, address, frame.version);
    }
    NL_APPEND(&work->lines, line);
}

static bool is_too_deep(const nl_frames *work, nl_placed above)
{
    return above.node == NL_NONE || work->builder->profile->nodes.items[above.node].depth >= DEEPEST_FUNCTION;
}

static uint32_t add_function(nl_frames *work, uint32_t parent, const char *name, const char *library)
{
    return nl_builder_node(work->builder, parent, nl_builder_name(work->builder, NL_FUNCTION_KIND, name, library));
}

/* After a line was added to `node`. */
static nl_placed go_down(const nl_frames *work, nl_placed above, uint32_t node, bool line_is_own)
{
    if (node == NL_NONE || work->lines.failed)
        return (nl_placed){.node = NL_NONE, .own_line = NL_NONE};
    above.node = node;
    above.own_line = line_is_own ? work->lines.count - 1 : above.own_line;
    return above;
}

static bool is_runtime(const nl_frames *work, uint32_t node)
{
    const nl_profile *profile = work->builder->profile;
    return node != NL_NONE && nl_is_runtime(profile, &profile->nodes.items[node]);
}

static bool may_be_own_line(nl_placed above, const nl_address *address, nl_source_frame frame)
{
    return !above.python || (*frame.file && !nl_python_package_of(address->library).count);
}

static nl_placed place_frame(nl_frames *work, nl_placed above, const nl_address *address, nl_source_frame frame,
                             nl_line_figures passed)
{
    if (is_too_deep(work, above))
        return above;
    uint32_t node = add_function(work, above.node, frame.function, address->library);
    add_line(work, node, address, frame, passed);
    return go_down(work, above, node, !is_runtime(work, node) && may_be_own_line(above, address, frame));
}

/* A name does not tell, since an import is no runtime and the event's function has none. */
static bool is_installed_solver(const nl_python_address *address)
{
    return *address->file != '<' && nl_classify_function("", address->library).category != NL_OF_RUNTIME;
}

/* It has no name only if memory ran out before, and is then passed over. */
static nl_placed place_python(nl_frames *work, nl_placed above, const char *text, const nl_python_address *address,
                              nl_line_figures passed)
{
    const char *frames = nl_symbol_cache_find(work->symbols, text);
    nl_source_frame frame;
    if (is_too_deep(work, above) || !frames || !nl_symbol_cache_next_frame(&frames, &frame))
        return above;
    bool is_in_event = *address->function == '\n';
    uint32_t node = is_in_event ? above.node : add_function(work, above.node, frame.function, address->library);
    add_line(work, node, &(nl_address){.library = ""}, frame, passed);
    nl_python_above own = address->is_users ? NL_BELOW_USERS_PYTHON : NL_BELOW_INSTALLED_PYTHON;
    bool is_own = address->is_users || (own >= above.python && is_installed_solver(address));
    above.python = NL_MAX(above.python, own);
    above = go_down(work, above, node, is_own);
    work->lines.failed |= above.node == NL_NONE;
    return above;
}

nl_placed nl_frames_place(nl_frames *work, nl_placed above, const char *address, nl_line_figures passed)
{
    nl_python_address python;
    if (nl_python_address_parse(address, &python))
        return place_python(work, above, address, &python, passed);
    nl_address place;
    bool is_in_library = nl_address_parse(address, &place);
    const char *frames = nl_symbol_cache_find(work->symbols, address);
    if (frames) {
        for (nl_source_frame frame; nl_symbol_cache_next_frame(&frames, &frame);)
            above =
                place_frame(work, above, &place, frame,
                            (nl_line_figures){.samples = passed.samples, .mpi_calls = *frames ? 0 : passed.mpi_calls});
    } else {
        nl_string name = {0};
        if (is_in_library)
            nl_add_bare_name(&name, &place);
        else
            nl_string_add(&name, address); /* a placeholder, such as NL_NOT_UNWOUND */
        above.node = name.failed ? NL_NONE : above.node;
        above = place_frame(work, above, &place, (nl_source_frame){.function = name.items, .file = "", .version = ""},
                            passed);
        free(name.items);
    }
    work->lines.failed |= above.node == NL_NONE;
    return above;
}

nl_placed nl_frames_place_in_event(nl_frames *work, nl_placed event, const char *address, nl_line_figures passed)
{
    nl_address place;
    nl_address_parse(address, &place);
    nl_source_frame frame = nl_symbol_cache_own_frame(work->symbols, address);
    add_line(work, event.node, &place, frame, passed);
    return go_down(work, event, event.node, may_be_own_line(event, &place, frame));
}

void nl_frames_free(nl_frames *work)
{
    for (uint32_t i = 0; i < work->versions.count; i++)
        free(work->versions.items[i]);
    free(work->versions.items);
    free(work->lines.items);
}
