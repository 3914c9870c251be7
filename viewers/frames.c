#include "viewers/frames.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Perl's and Rust's idea of white space, beyond ASCII too. */
static bool is_space(int code)
{
    return code <= ' ' || code == 0xa0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200a) || code == 0x2028 ||
           code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000;
}

static void clean(nl_string *frame, const char *name)
{
    nl_string_cut(frame, 0);
    while (*name) {
        int code;
        size_t length = nl_text_character(name, &code);
        if (!length)
            nl_string_format(frame, "\\x%02x", (unsigned char)*name);
        else if (code == ';' || (code == '#' && !frame->count))
            nl_string_add_char(frame, code == ';' ? ':' : '_');
        else if (!is_space(code))
            nl_string_add_bytes(frame, name, length);
        else if (frame->count)
            nl_string_add_char(frame, ' ');
        name += length ? length : 1;
    }
    while (frame->count && frame->items[frame->count - 1] == ' ')
        nl_string_cut(frame, frame->count - 1);
    if (strspn(nl_string_text(frame), "-") == frame->count && frame->count < 3) /* empty, or drawn as a separator */
        nl_string_add_char(frame, '_');
    if (frame->failed)
        return;

    char *end = frame->items + frame->count, *space = strrchr(frame->items, ' ');
    if (space && space[1 + strspn(space + 1, "0123456789.")] == '\0') /* it would be taken for a second weight */
        *space = '_';
    if (frame->count >= 4 && strncmp(end - 4, "_[", 2) == 0 && strchr("kwij", end[-2]) && end[-1] == ']')
        end[-4] = '-'; /* it would be taken for an annotation */
}

/* NL_NONE if another name has it, or memory ran out. */
static uint32_t claim(nl_frames *frames, const nl_string *frame)
{
    uint32_t fresh = frames->taken.profile->names.count;
    return nl_draft_name(&frames->taken, NL_EVENT, nl_string_text(frame), "") == fresh ? fresh : NL_NONE;
}

bool nl_frames_make(nl_frames *frames, const nl_profile *profile)
{
    *frames = (nl_frames){.of_name = nl_zeroed(profile->names.count, sizeof(uint32_t))};
    if (!frames->of_name || !nl_draft_start(&frames->taken))
        return false;
    const nl_profile *taken = frames->taken.profile;
    nl_string frame = {0};
    for (uint32_t i = 0; i < profile->names.count; i++) { /* names that need no change have the first right */
        const nl_name *name = &profile->names.items[i];
        clean(&frame, nl_text_of(profile, name->text));
        bool is_unchanged = strcmp(nl_string_text(&frame), nl_text_of(profile, name->text)) == 0;
        frames->of_name[i] = is_unchanged ? claim(frames, &frame) : NL_NONE;
    }
    for (uint32_t i = 0; i < profile->names.count; i++) {
        const nl_name *name = &profile->names.items[i];
        for (uint32_t attempt = 1; frames->of_name[i] == NL_NONE && !taken->names.failed && !frame.failed; attempt++) {
            clean(&frame, nl_text_of(profile, name->text));
            if (attempt == 2 && name->kind == NL_STAGE)
                nl_string_add(&frame, " [stage]");
            else if (attempt > 1)
                nl_string_format(&frame, "~%u", attempt);
            frames->of_name[i] = claim(frames, &frame);
        }
    }
    free(frame.items);
    return !frame.failed && !taken->names.failed && !taken->text.failed;
}

const char *nl_frame_of(const nl_frames *frames, uint32_t name)
{
    return nl_text_of(frames->taken.profile, frames->taken.profile->names.items[frames->of_name[name]].text);
}

void nl_frames_free(nl_frames *frames)
{
    nl_draft_abandon(&frames->taken);
    free(frames->of_name);
}
