#include "viewers/formats/folded_names.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Perl's and Rust's idea of white space, beyond ASCII too. */
static bool is_space(int code)
{
    return code <= ' ' || code == 0xa0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200a) || code == 0x2028 ||
           code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000;
}

static void clean(nl_string *spelling, const char *name)
{
    nl_string_cut(spelling, 0);
    while (*name) {
        int code;
        size_t length = nl_text_character(name, &code);
        if (length && !is_space(code))
            length = nl_text_printable(name);
        if (!length)
            nl_string_format(spelling, "\\x%02x", (unsigned char)*name);
        else if (code == ';' || (code == '#' && !spelling->count))
            nl_string_add_char(spelling, code == ';' ? ':' : '_');
        else if (!is_space(code))
            nl_string_add_bytes(spelling, name, length);
        else if (spelling->count)
            nl_string_add_char(spelling, ' ');
        name += length ? length : 1;
    }
    while (spelling->count && spelling->items[spelling->count - 1] == ' ')
        nl_string_cut(spelling, spelling->count - 1);
    if (strspn(nl_string_text(spelling), "-") == spelling->count &&
        spelling->count < 3) /* empty, or drawn as a separator */
        nl_string_add_char(spelling, '_');
    if (spelling->failed)
        return;

    char *end = spelling->items + spelling->count, *space = strrchr(spelling->items, ' ');
    if (space && space[1 + strspn(space + 1, "0123456789.")] == '\0') /* it would be taken for a second weight */
        *space = '_';
    if (spelling->count >= 4 && strncmp(end - 4, "_[", 2) == 0 && strchr("kwij", end[-2]) && end[-1] == ']')
        end[-4] = '-'; /* it would be taken for an annotation */
}

/* NL_NONE if another name has it, or memory ran out. */
static uint32_t claim(nl_folded_names *names, const nl_string *spelling)
{
    uint32_t fresh = names->taken.profile->names.count;
    return nl_builder_name(&names->taken, NL_EVENT, nl_string_text(spelling), "") == fresh ? fresh : NL_NONE;
}

bool nl_folded_names_make(nl_folded_names *names, const nl_profile *profile)
{
    *names = (nl_folded_names){.of_name = nl_zeroed(profile->names.count, sizeof(uint32_t))};
    if (!names->of_name || !nl_builder_start(&names->taken))
        return false;
    const nl_profile *taken = names->taken.profile;
    nl_string spelling = {0};
    for (uint32_t i = 0; i < profile->names.count; i++) { /* names that need no change have the first right */
        const nl_name *name = &profile->names.items[i];
        clean(&spelling, nl_text_of(profile, name->text));
        bool is_unchanged = strcmp(nl_string_text(&spelling), nl_text_of(profile, name->text)) == 0;
        names->of_name[i] = is_unchanged ? claim(names, &spelling) : NL_NONE;
    }
    for (uint32_t i = 0; i < profile->names.count; i++) {
        const nl_name *name = &profile->names.items[i];
        for (uint32_t attempt = 1; names->of_name[i] == NL_NONE && !taken->names.failed && !spelling.failed;
             attempt++) {
            clean(&spelling, nl_text_of(profile, name->text));
            if (attempt == 2 && name->kind == NL_STAGE)
                nl_string_add(&spelling, " [stage]");
            else if (attempt > 1)
                nl_string_format(&spelling, "~%u", attempt);
            names->of_name[i] = claim(names, &spelling);
        }
    }
    free(spelling.items);
    return !spelling.failed && !taken->names.failed && !taken->text.failed;
}

const char *nl_folded_name(const nl_folded_names *names, uint32_t name)
{
    return nl_text_of(names->taken.profile, names->taken.profile->names.items[names->of_name[name]].text);
}

void nl_folded_names_free(nl_folded_names *names)
{
    nl_builder_abandon(&names->taken);
    free(names->of_name);
}
