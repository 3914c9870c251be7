#include "runtime/naming.h"

#include <stdlib.h>

#include "recording/glossary.h"
#include "reduce/reduce.h"
#include "symbols/namer.h"
#include "tables/all.h"

/* A profile that has the addresses as its names, and only a root. Merging such profiles unites the names. */
static nl_profile *list_addresses(const nl_recording *recording, int rank, nl_error *error)
{
    nl_text_records addresses = nl_recording_addresses(recording);
    nl_profile *list = NULL;
    nl_draft draft;
    if (nl_draft_start(&draft) && !addresses.failed &&
        nl_draft_node(&draft, NL_NONE, nl_draft_name(&draft, NL_STAGE, NL_ROOT_NAME, "")) != NL_NONE) {
        for (uint32_t i = 0; i < addresses.count; i++)
            nl_draft_name(&draft, NL_FUNCTION_KIND, addresses.items[i]->texts, "");
        nl_about *about = &draft.profile->about;
        about->ranks = draft.profile->nodes.items->ranks = nl_ranks_one(&draft.profile->ranges, rank);
        about->rank_count = draft.profile->nodes.items->rank_count = 1;
        list = nl_draft_finish(&draft);
    }
    nl_draft_abandon(&draft);
    free(addresses.items);
    if (!list)
        nl_fail_memory(error);
    return list;
}

static nl_dictionary look_up(const nl_profile *list)
{
    nl_namer namer = {0};
    NL_EACH (const nl_name, name, list->names.items, list->names.count)
        if (name->kind == NL_FUNCTION_KIND)
            nl_namer_add(&namer, nl_text_of(list, name->text));
    nl_namer_close_files(&namer);
    return namer.dictionary;
}

nl_dictionary nl_name_addresses(const nl_team *team, const nl_recording *recording)
{
    nl_error error = {0};
    nl_profile *list = nl_reduce(team, list_addresses(recording, team->rank, &error), &error);
    nl_dictionary dictionary = list ? look_up(list) : (nl_dictionary){0};
    nestlog_profile_free(list);
    uint32_t size = dictionary.bytes.count;
    nl_team_share(team, &size, sizeof size, &error);
    if (dictionary.bytes.failed || (team->rank && size && !NL_RESERVE(&dictionary.bytes, size)))
        nl_fail_memory(&error);
    if (nl_team_agree(team, &error) && size)
        nl_team_share(team, dictionary.bytes.items, size, &error);
    if (error.status != NESTLOG_OK) {
        if (team->rank == 0)
            nl_say("functions have no names: %s", error.text);
        nl_dictionary_free(&dictionary);
    } else if (team->rank) {
        dictionary.bytes.count = size;
        nl_dictionary_index(&dictionary);
    }
    return dictionary;
}
