#include "snapshot/decode/frames.h"

#include <stdlib.h>

/* Deeper functions are left out, so that events have room below them. */
enum { DEEPEST_FUNCTION = NL_MAX_DEPTH * 3 / 4 };

static uint32_t place_frame(nl_frames *work, uint32_t parent, const char *library, nl_source_frame frame,
                            nl_line_count passed)
{
    nl_builder *builder = work->builder;
    if (parent == NL_NONE || builder->profile->nodes.items[parent].depth >= DEEPEST_FUNCTION)
        return parent;
    passed.node = nl_builder_node(builder, parent, nl_builder_name(builder, NL_FUNCTION_KIND, frame.function, library));
    passed.file = frame.file;
    passed.line = frame.line;
    NL_APPEND(&work->lines, passed);
    return work->lines.failed ? NL_NONE : passed.node;
}

uint32_t nl_frames_place(nl_frames *work, uint32_t parent, const char *address, nl_line_count passed)
{
    nl_address place;
    bool is_in_library = nl_address_parse(address, &place);
    const char *frames = nl_symbol_cache_find(work->symbols, address);
    if (frames) {
        for (nl_source_frame frame; nl_symbol_cache_next_frame(&frames, &frame);)
            parent =
                place_frame(work, parent, place.library, frame,
                            (nl_line_count){.samples = passed.samples, .mpi_calls = *frames ? 0 : passed.mpi_calls});
    } else {
        nl_string name = {0};
        if (is_in_library)
            nl_add_bare_name(&name, &place);
        else
            nl_string_add(&name, address); /* a placeholder, such as NL_NOT_UNWOUND */
        nl_source_frame frame = {.function = name.items, .file = ""};
        parent = name.failed ? NL_NONE : place_frame(work, parent, place.library, frame, passed);
        free(name.items);
    }
    work->lines.failed |= parent == NL_NONE;
    return parent;
}
