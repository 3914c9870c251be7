#include "analysis/summarise.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/activities.h"
#include "analysis/findings.h"
#include "analysis/hosts.h"
#include "profile/query.h"
#include "tables/metadata.h"

static const char *subject_of(const nl_profile *profile, nl_metadata_kind kind, int32_t rank)
{
    const nl_metadata *entry = nl_metadata_find(profile, kind, rank);
    return entry ? nl_text_of(profile, entry->subject) : "";
}

static void add_texts(nl_summary *summary, const nl_profile *profile, int32_t rank, nl_string *pool)
{
    nl_string program = {0};
    const char *script = subject_of(profile, NL_META_SCRIPT, rank);
    nl_string_format(&program, "%s%s%s", subject_of(profile, NL_META_PROGRAM, rank), *script ? " " : "", script);
    summary->texts[NL_SUMMARY_PROGRAM] = nl_pool_add(pool, nl_string_text(&program));
    pool->failed |= program.failed;
    free(program.items);

    const nl_metadata *job = nl_metadata_find(profile, NL_META_JOB, -1);
    const char *ending = subject_of(profile, NL_META_ENDING, -1);
    summary->texts[NL_SUMMARY_USER] = nl_pool_add(pool, subject_of(profile, NL_META_LOGIN, rank));
    summary->texts[NL_SUMMARY_ACCOUNT] = nl_pool_add(pool, subject_of(profile, NL_META_ACCOUNT, -1));
    summary->texts[NL_SUMMARY_JOB] = nl_pool_add(pool, job ? nl_text_of(profile, job->subject) : "");
    summary->texts[NL_SUMMARY_STEP] = nl_pool_add(pool, job ? nl_text_of(profile, job->detail) : "");
    summary->texts[NL_SUMMARY_ENDING] =
        nl_pool_add(pool, !*ending && nl_profile_is_unfinished(profile) ? "unknown" : ending);
}

/* A thread counts only if it can have a processor to itself, since OMP_NUM_THREADS is often set and not used. */
static uint32_t cores_of_rank(const nl_profile *profile, int32_t rank)
{
    nl_placement place = nl_rank_placement(profile, rank);
    return place.processors ? NL_MIN(place.threads, NL_MAX(place.processors / place.ranks, 1)) : place.threads;
}

/* Where a run was cut short, a rank's time ends with its last save, and what it did after that is not known. */
static void add_parts(nl_summary *summary, const nl_profile *profile)
{
    nl_split split = nl_run_split(profile);
    for (int activity = 0; activity < NL_ACTIVITIES; activity++)
        summary->ns[activity] = round(split.ns[activity]);
    bool has_all = nl_profile_is_whole_run(profile) && !nl_profile_is_unfinished(profile);
    double absent_ns = nl_profile_run_ns(profile) - nl_node_mean(profile, profile->nodes.items, NL_TIME);
    summary->ns[NL_ABSENT] = has_all ? round(fmax(absent_ns, 0)) : NAN;
}

nl_summary nl_summarise(const nl_profile *profile, const nl_findings *findings, nl_string *pool)
{
    const nl_about *about = &profile->about;
    int32_t first_rank = nl_ranks_at(nl_ranks_of(profile, about->ranks), 0);
    nl_summary summary = {.started = about->started, .elapsed_ns = (uint64_t)round(nl_profile_run_ns(profile))};
    add_texts(&summary, profile, first_rank, pool);
    if (findings->list.count)
        summary.texts[NL_SUMMARY_FINDING] = nl_pool_add(pool, nl_finding_words[findings->list.items->kind]);
    if (!about->ranks_unknown) {
        summary.recorded_ranks = about->rank_count;
        summary.ranks = about->rank_count + nl_ranks_count(nl_ranks_of(profile, about->missing_ranks));
        summary.cores = (uint32_t)NL_MIN((uint64_t)summary.ranks * cores_of_rank(profile, first_rank), UINT32_MAX);
    }
    add_parts(&summary, profile);
    return summary;
}
