#include "viewers/wording/ending.h"

#include <string.h>

#include "base/text.h"
#include "profile/path.h"
#include "rawdata/ending.h"
#include "tables/metadata.h"
#include "tables/positions.h"
#include "transform/schedule.h"
#include "viewers/wording/units.h"

/* What has no row is a signal, and goes by its name. */
static const struct {
    const char *noun, *verb;
} words[NL_ENDING_CAUSES] = {
    [NL_ENDED_BY_WATCHDOG] = {.noun = "the watchdog"},
    [NL_ENDED_BY_EXIT] = {.noun = "an exit without a finalize", .verb = "exited"},
    [NL_ENDED_BY_MPI_ABORT] = {.noun = "MPI_Abort", .verb = "aborted"},
    [NL_ENDED_BY_MPI_ERROR] = {.noun = "a fatal MPI error", .verb = "failed"},
};

static nl_ending_cause cause_of(const nl_profile *profile, const nl_metadata *entry)
{
    for (nl_ending_cause cause = 0; cause < NL_ENDING_CAUSES; cause++)
        if (strcmp(nl_text_of(profile, entry->subject), nl_ending_words[cause]) == 0)
            return cause;
    return NL_NO_ENDING;
}

static void add_cause(nl_string *string, const nl_profile *profile, const nl_metadata *entry)
{
    const char *noun = words[cause_of(profile, entry)].noun;
    nl_text_show(string, noun ? noun : nl_text_of(profile, entry->subject), 40);
}

static void add_when(nl_string *string, const nl_profile *profile, const nl_metadata *entry)
{
    nl_string_add(string, " after ");
    nl_add_long_time(string, nl_metadata_number(profile, entry->detail));
}

/* The innermost event of that thread, or else the root. A sampled function says only where it was a moment before. */
static uint32_t event_of(const nl_profile *profile, int32_t rank, bool of_workers)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const nl_position *position = nl_node_position(profile, &profile->nodes.items[i], of_workers);
        if (!position || !nl_ranks_has(nl_ranks_of(profile, position->ranks), rank))
            continue;
        if (found) /* its workers were in different places */
            return 0;
        found = i;
    }
    while (found && nl_is_function(profile, &profile->nodes.items[found]))
        found = profile->nodes.items[found].parent;
    return found;
}

static bool add_first_failure(nl_string *string, const nl_profile *profile, const nl_metadata *ending)
{
    const nl_metadata *failure = nl_metadata_find(profile, NL_META_FIRST_FAILURE, -1);
    if (!failure || !failure->ranks.count)
        return false;
    int32_t rank = nl_ranks_at(nl_ranks_of(profile, failure->ranks), 0);
    const char *verb = words[cause_of(profile, failure)].verb;
    nl_string_format(string, "; rank %d %s first", rank, verb ? verb : "crashed");
    bool is_on_worker = strcmp(nl_text_of(profile, failure->detail), NL_ON_WORKER) == 0;
    uint32_t event = event_of(profile, rank, is_on_worker);
    if (event) {
        nl_string_add(string, ", in ");
        nl_path_describe(string, profile, event);
    }
    nl_string_add(string, is_on_worker ? ", on a worker thread" : "");
    if (!verb && cause_of(profile, failure) != cause_of(profile, ending)) {
        nl_string_add(string, ", with ");
        add_cause(string, profile, failure);
    }
    return true;
}

/* After the out-of-memory killer has taken one rank, the launcher sends the others SIGTERM. In a large job most ranks
 * never save, so there only an earlier save tells of one that should have. */
static void add_unheard_ranks(nl_string *string, const nl_profile *profile, const nl_metadata *saved)
{
    bool is_periodic = saved && !*nl_text_of(profile, saved->subject);
    nl_ranks unheard = nl_ranks_of(profile, is_periodic ? saved->ranks : profile->about.missing_ranks);
    uint32_t count = nl_ranks_count(unheard), covered = profile->about.rank_count;
    if (!count || (!is_periodic && (count > covered || count + covered > NL_DETAIL_RANKS)))
        return;
    nl_string_add(string, "; ");
    nl_ranks_describe(string, unheard);
    nl_string_add(string, " did not save then, and may have been killed first");
}

bool nl_add_how_it_ended(nl_string *string, const nl_profile *profile)
{
    const nl_metadata *ending = nl_metadata_find(profile, NL_META_ENDING, -1);
    const nl_metadata *saved = nl_metadata_find(profile, NL_META_LAST_SAVE, -1);
    if (ending) {
        nl_string_add(string, "cut short by ");
        add_cause(string, profile, ending);
        add_when(string, profile, ending);
        if (!add_first_failure(string, profile, ending) && cause_of(profile, ending) == NL_ENDED_BY_SIGTERM)
            add_unheard_ranks(string, profile, saved);
    } else if (saved) {
        nl_string_add(string, "cut short, or is still running; it was last saved");
        add_when(string, profile, saved);
        if (*nl_text_of(profile, saved->subject)) {
            nl_string_add(string, ", when the program handled ");
            add_cause(string, profile, saved);
        }
    }
    return ending || saved;
}

void nl_add_ending(nl_string *lines, const nl_profile *profile)
{
    uint32_t start = lines->count;
    nl_string_add(lines, "The run was ");
    if (!nl_add_how_it_ended(lines, profile)) {
        nl_string_cut(lines, start);
        return;
    }
    nl_string_add(lines, ".\n");
    const nl_metadata *stale = nl_profile_stale_ranks(profile);
    if (!stale)
        return;
    nl_ranks ranks = nl_ranks_of(profile, stale->ranks);
    start = lines->count;
    nl_ranks_describe(lines, ranks);
    if (!lines->failed)
        lines->items[start] = 'R';
    nl_string_add(lines, nl_ranks_count(ranks) == 1 ? " was last saved" : " were last saved, the earliest");
    add_when(lines, profile, stale);
    nl_string_add(lines, ", so the ranks cannot be compared, and there are no findings.\n");
}
