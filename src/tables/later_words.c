#include "tables/later_words.h"

#include <string.h>

#include "tables/metadata.h"

uint32_t nl_values_unknown(nl_xml_input *xml)
{
    uint32_t flags = 0;
    for (char *rest = nl_values_if_any(xml, "unknown").at ? xml->text.items : NULL; rest;) {
        const char *word = strsep(&rest, " ");
        int flag = nl_values_word(word, nl_unknown_words, NL_UNKNOWN_FLAGS);
        if (flag < NL_UNKNOWN_FLAGS)
            flags |= 1u << flag;
        else if (*word)
            nl_warn_of_later_word(xml->profile, "unknown", word, "may show as zero what the file says is unknown");
    }
    return flags;
}

uint32_t nl_values_name(nl_xml_input *xml)
{
    const char *word = nl_values_text(xml, "kind", 2), *text = nl_values_text(xml, "name", 0);
    int kind = *word ? nl_values_word(word, nl_kind_words, NL_KINDS) : NL_EVENT;
    if (kind == NL_KINDS) { /* it may have a sibling of its name, which is another path */
        nl_warn_of_later_word(xml->profile, "kind", word,
                              "shows such a path as an event, with the kind after its name");
        nl_string *marked = &xml->scratch[3];
        nl_string_cut(marked, 0);
        nl_string_format(marked, "%s [%s]", text, word);
        text = nl_string_text(marked);
        kind = NL_EVENT;
    }
    return nl_input_name(xml->input, (nl_kind)kind, text, nl_values_text(xml, "category", 1));
}
