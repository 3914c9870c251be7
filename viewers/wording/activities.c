#include "viewers/wording/activities.h"

#include <math.h>

#include "profile/query.h"
#include "viewers/wording/units.h"

#define LEAST_SHOWN 0.0005 /* of the run: it rounds to 0.1% */
#define LEAST_ABSENT 0.01  /* ranks never start and end at quite the same time */

const char *const nl_activity_labels[NL_ACTIVITIES] = {"compute", "MPI", "files", "threads", "blocked", "no core"};

static const char *label_of(const nl_profile *profile, const nl_split *split, nl_activity activity)
{
    if (activity == NL_COMPUTE && isnan(split->ns[NL_IN_MPI]))
        return "compute or MPI";
    NL_EACH (const nl_name, name, profile->names.items, activity == NL_IN_MPI ? profile->names.count : 0)
        if (name->meaning.category == NL_OF_MPI)
            return nl_activity_labels[activity];
    return activity == NL_IN_MPI ? "waiting" : nl_activity_labels[activity];
}

nl_shares nl_run_shares(const nl_profile *profile)
{
    nl_shares shares = {0};
    nl_split split = nl_run_split(profile);
    double run_ns = nl_profile_run_ns(profile);
    if (run_ns <= 0 || !(nl_split_says_anything(&split) || nl_profile_knows_mpi(profile)))
        return shares;
    for (int activity = 0; activity < NL_ACTIVITIES; activity++) {
        bool is_expected = activity == NL_COMPUTE || (activity == NL_IN_MPI && nl_profile_knows_mpi(profile));
        if (split.ns[activity] >= (is_expected ? 0 : LEAST_SHOWN * run_ns))
            shares.items[shares.count++] = (nl_share){.word = nl_activity_words[activity],
                                                      .label = label_of(profile, &split, activity),
                                                      .ns = split.ns[activity],
                                                      .is_estimate = nl_activity_is_estimate(profile, activity)};
    }
    nl_share absent = {.word = "absent",
                       .label = nl_profile_is_whole_run(profile) ? "ended" : "elsewhere",
                       .ns = run_ns - nl_node_mean(profile, profile->nodes.items, NL_TIME)};
    if (absent.ns >= LEAST_ABSENT * run_ns)
        shares.items[shares.count++] = absent;
    return shares;
}

void nl_add_shares(nl_string *line, const nl_profile *profile)
{
    nl_shares shares = nl_run_shares(profile);
    NL_EACH (const nl_share, share, shares.items, shares.count) {
        nl_string_format(line, "%s%s %s", share == shares.items ? "Time: " : ", ", share->label,
                         share->is_estimate ? "~" : "");
        nl_add_percent(line, nl_profile_share(profile, share->ns));
    }
    nl_string_add(line, shares.count ? "\n" : "");
}

void nl_add_split_change(nl_string *line, const nl_split *old, const nl_split *new)
{
    double total_ns = 0;
    for (int activity = 0; activity < NL_ACTIVITIES; activity++)
        total_ns += fmax(new->ns[activity], 0);
    if (!nl_split_says_anything(old) && !nl_split_says_anything(new))
        return;
    uint32_t start = line->count;
    for (int activity = 0; activity < NL_ACTIVITIES; activity++) {
        double change_ns = round(new->ns[activity] - old->ns[activity]);
        if (!(fabs(change_ns) > LEAST_SHOWN * total_ns))
            continue;
        nl_string_format(line, "%s%s %c", line->count == start ? "By activity: " : ", ", nl_activity_labels[activity],
                         change_ns > 0 ? '+' : '-');
        nl_add_time(line, fabs(change_ns));
    }
    nl_string_add(line, line->count > start ? ".\n" : "");
}
