#include "recorder/no_match.h"

#include "rawdata/metadata.h"
#include "recorder/storage/store.h"

bool nl_warn_until_matched(nl_match_state *state, nl_variable setting, const char *name)
{
    const char *const texts[NL_TEXTS_IN_RECORD] = {nl_variable_names[setting], name};
    if (!state->has_matched && !state->warning)
        state->warning = nl_store_texts(NL_TEXT_METADATA, NL_WARNING_NO_MATCH, texts, 0);
    return state->has_matched || state->warning;
}

void nl_note_match(nl_match_state *state)
{
    if (state->warning)
        state->warning->type = NL_TEXT_REPLACED;
    *state = (nl_match_state){.has_matched = true};
}
