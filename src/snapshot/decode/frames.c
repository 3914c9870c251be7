#include "snapshot/decode/frames.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static nl_placed place_frame(nl_frames *work, nl_placed above, const nl_address *address, nl_source_frame frame,
                             nl_line_figures passed)
{
    nl_builder *builder = work->builder;
    if (above.node == NL_NONE || builder->profile->nodes.items[above.node].depth >= DEEPEST_FUNCTION)
        return above;
    uint32_t name = nl_builder_name(builder, NL_FUNCTION_KIND, frame.function, address->library);
    uint32_t node = nl_builder_node(builder, above.node, name);
    add_line(work, node, address, frame, passed);
    if (node == NL_NONE || work->lines.failed)
        return (nl_placed){.node = NL_NONE, .own_line = NL_NONE};
    bool is_own = !nl_is_runtime(builder->profile, &builder->profile->nodes.items[node]);
    return (nl_placed){.node = node, .own_line = is_own ? work->lines.count - 1 : above.own_line};
}

nl_placed nl_frames_place(nl_frames *work, nl_placed above, const char *address, nl_line_figures passed)
{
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

nl_placed nl_frames_place_in_event(nl_frames *work, uint32_t node, const char *address, nl_line_figures passed)
{
    nl_address place;
    nl_address_parse(address, &place);
    add_line(work, node, &place, nl_symbol_cache_own_frame(work->symbols, address), passed);
    return (nl_placed){.node = node, .own_line = work->lines.failed ? NL_NONE : work->lines.count - 1};
}

void nl_frames_free(nl_frames *work)
{
    for (uint32_t i = 0; i < work->versions.count; i++)
        free(work->versions.items[i]);
    free(work->versions.items);
    free(work->lines.items);
}
