/* Joins files in the order of their ranks, whatever order they were named in, so that the result is the reduction's. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/files.h"
#include "cli/verbs.h"
#include "transform/detail_policy.h"
#include "transform/merge_tree.h"
#include "transform/renumber.h"

/* Past this many paths in all, a file is read once for its ranks and again when its turn comes. */
enum { MOST_PATHS_HELD = 200000 };

typedef struct {
    const char *path;
    nl_profile *profile; /* NULL while it is not held */
    nl_span ranks;
    int32_t first_rank;
    int place; /* on the command line */
} part;

typedef struct {
    const nl_request *request;
    nl_error *error;
    part *parts;
    int count;
    nl_ranges ranges;
    uint64_t rank_count, paths_seen;
} merger;

static bool can_be_read_again(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool load(const merger *work, part *file)
{
    file->profile = nl_read_argument(file->path, work->request, NULL, work->error);
    if (!file->profile || !work->request->renumber)
        return file->profile;
    if (file->profile->about.rank_count > (uint32_t)(NL_MAX_RANKS - file->first_rank))
        return nl_fail(work->error, NESTLOG_ERROR_LIMIT, "%s takes the ranks past the limit of %d", file->path,
                       NL_MAX_RANKS);
    return nl_renumber(file->profile, file->first_rank) || nl_fail_memory(work->error);
}

static bool survey(merger *work, int place)
{
    part *file = &work->parts[place];
    *file = (part){.path = work->request->words[place], .first_rank = (int32_t)work->rank_count, .place = place};
    if (!load(work, file))
        return false;
    const nl_profile *profile = file->profile, *first = work->parts[0].profile;
    const nl_node *root = profile->nodes.items;
    if (nl_node_kind(profile, root) != nl_node_kind(first, first->nodes.items) ||
        strcmp(nl_node_name(profile, root), nl_node_name(first, first->nodes.items)) != 0)
        return nl_fail(work->error, NESTLOG_ERROR_ARGUMENT, "%.400s and %.400s have different roots",
                       work->parts[0].path, file->path);
    nl_ranks ranks = nl_ranks_of(profile, profile->about.ranks);
    file->ranks = nl_ranks_copy(&work->ranges, ranks);
    file->first_rank = nl_ranks_at(ranks, 0);
    work->rank_count += profile->about.rank_count;
    work->paths_seen += profile->nodes.count;
    if (place && work->paths_seen > MOST_PATHS_HELD && can_be_read_again(file->path)) {
        nestlog_profile_free(file->profile);
        file->profile = NULL;
    }
    return !work->ranges.failed || nl_fail_memory(work->error);
}

static int compare_parts(const void *left, const void *right)
{
    const part *a = left, *b = right;
    return a->first_rank != b->first_rank ? NL_COMPARE(a->first_rank, b->first_rank) : NL_COMPARE(a->place, b->place);
}

/* The parts are in order, so only those that start within a part's range can share a rank with it. */
static bool check_ranks(const merger *work)
{
    const part *end = work->parts + work->count;
    for (const part *file = work->parts; file < end; file++) {
        nl_ranks ranks = nl_ranks_in(&work->ranges, file->ranks);
        int32_t last = nl_ranks_at(ranks, nl_ranks_count(ranks) - 1);
        for (const part *later = file + 1; later < end && later->first_rank <= last; later++) {
            int32_t shared = nl_ranks_first_shared(ranks, nl_ranks_in(&work->ranges, later->ranks));
            if (shared >= 0)
                return nl_fail(work->error, NESTLOG_ERROR_ARGUMENT,
                               "%.400s and %.400s both hold rank %d; --renumber makes them different ranks", file->path,
                               later->path, shared);
        }
    }
    return true;
}

static bool load_again(const merger *work, part *file)
{
    return load(work, file) &&
           (nl_ranks_equal(nl_ranks_of(file->profile, file->profile->about.ranks),
                           nl_ranks_in(&work->ranges, file->ranks)) ||
            nl_fail(work->error, NESTLOG_ERROR_FILE, "%s changed while it was being merged", file->path));
}

static nl_profile *join(merger *work)
{
    for (int place = 0; place < work->count; place++)
        if (!survey(work, place))
            return NULL;
    nl_sort(work->parts, (size_t)work->count, sizeof *work->parts, compare_parts);
    bool done = check_ranks(work);
    bool thins_detail = work->rank_count == (uint64_t)work->count && !work->request->all_detail;
    nl_merge_tree merge_tree = {0};
    for (int i = 0; done && i < work->count; i++) {
        part *file = &work->parts[i];
        if (!(done = file->profile || load_again(work, file)))
            break;
        if (thins_detail && nl_default_detail_policy(i, work->count) == NL_DETAILED_IF_OUTLIER)
            nl_outlier_ranks_offer(file->profile);
        nl_merge_tree_add(&merge_tree, file->profile);
        file->profile = NULL;
    }
    nl_profile *merged = nl_merge_tree_finish(&merge_tree);
    if (done && (merged || nl_fail_memory(work->error)))
        return merged;
    nestlog_profile_free(merged);
    return NULL;
}

nl_outcome nl_verb_merge(const nl_request *request, nl_error *error)
{
    merger work = {.request = request,
                   .error = error,
                   .parts = nl_zeroed((size_t)request->word_count, sizeof(part)),
                   .count = request->word_count};
    nl_outputs outputs;
    bool is_ready =
        nl_plan_outputs(&outputs, request, NL_PROFILE, NULL, error) && (work.parts || nl_fail_memory(error));
    nl_profile *merged = is_ready ? join(&work) : NULL;
    bool done = merged && nl_deliver(&outputs, (nl_view){.profile = merged, .source_folder = request->source}, error);
    nestlog_profile_free(merged);
    for (int i = 0; work.parts && i < work.count; i++)
        nestlog_profile_free(work.parts[i].profile);
    free(work.parts);
    free(work.ranges.items);
    nl_outputs_free(&outputs);
    return done ? NL_DONE : NL_FAILED;
}
