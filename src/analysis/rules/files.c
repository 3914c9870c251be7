/* What makes files costly. What is at stake is the time of the rank that spends most on them. */
#include <math.h>

#include "analysis/rules/rules.h"
#include "profile/query.h"

#define NEARLY_ALL 0.9
enum { SMALL_BYTES = 4096, MANY_CALLS = 1000, MANY_FILES = 64, MANY_FILES_A_RANK = 10 };

static double stake_of(const nl_file *file, nl_u128 ns)
{
    return ns ? (double)file->slowest_ns * (double)ns / (double)nl_file_ns(file) : 0;
}

static nl_finding finding_of(const nl_rule_context *context, nl_finding_kind kind, const nl_file *file, double stake_ns)
{
    uint32_t caller = nl_file_caller(context->profile, file);
    nl_finding finding = nl_finding_of(kind, fmin(stake_ns, context->run_ns),
                                       caller == NL_NONE ? 0 : nl_owner_of(&context->found.code, caller));
    finding.file.row = file;
    return finding;
}

static nl_u128 writing_ns(const nl_file *file)
{
    return file->of[NL_FILE_WRITE].calls ? nl_file_ns(file) : 0;
}

/* Takes back the finding that this rank is late because of files, and keeps where the others wait. Formatting is
 * another matter. */
static void replace_delay(nl_rule_context *context, nl_finding *writer)
{
    NL_EACH (nl_finding, late, context->found.list.items, context->found.list.count) {
        bool is_in_its_task = late->node == writer->node && nl_task_at(&context->found.code, late->node);
        if (late->kind != NL_FOUND_LATE || (late->delay.activity != NL_IN_FILES && !is_in_its_task))
            continue;
        nl_ranks ranks = nl_ranks_in(&context->found.ranges, late->delay.ranks);
        if (nl_ranks_count(ranks) == 1 && nl_ranks_has(ranks, writer->rank)) {
            if (nl_main_work_below(&context->found.code, late->node) == NL_FORMATTING)
                return;
            writer->others[0] = late->others[0];
            writer->file.waiting_ns = late->stake_ns;
            *late = context->found.list.items[--context->found.list.count];
            return;
        }
    }
}

void nl_find_one_writer(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    const nl_file *largest = profile->files.items;
    if (profile->about.rank_count < 2 || !profile->files.count || !nl_profile_is_whole_run(profile))
        return;
    NL_EACH (const nl_file, file, profile->files.items, profile->files.count)
        largest = writing_ns(file) > writing_ns(largest) ? file : largest;
    double all_ns = 0, own_ns = 0, bytes = 0;
    NL_EACH (const nl_file, file, profile->files.items, profile->files.count) {
        bool is_own = writing_ns(file) && file->slowest_rank == largest->slowest_rank;
        all_ns += (double)writing_ns(file);
        own_ns += is_own ? (double)file->slowest_ns : 0;
        bytes += is_own ? (double)file->of[NL_FILE_WRITE].bytes : 0;
    }
    if (own_ns < NEARLY_ALL * all_ns || own_ns < NL_COSTLY * context->run_ns)
        return;
    nl_finding finding = finding_of(context, NL_FOUND_ONE_WRITER, largest, own_ns);
    finding.rank = largest->slowest_rank;
    finding.file.amount = bytes;
    finding.file.waiting_ns = 0;
    replace_delay(context, &finding);
    nl_tell(context, finding);
}

/* Closing counts with opening. */
static nl_u128 ns_of(const nl_file *file, nl_file_op op)
{
    return file->of[op].ns + (op == NL_FILE_OPEN ? file->of[NL_FILE_CLOSE].ns : 0);
}

static bool is_wasteful(const nl_file *file, nl_file_op op)
{
    const nl_file_calls *of = &file->of[op];
    if (op == NL_FILE_READ || op == NL_FILE_WRITE)
        return of->calls >= (nl_u128)MANY_CALLS * file->rank_count && of->bytes < SMALL_BYTES * of->calls;
    return of->calls > file->rank_count && 2 * ns_of(file, op) >= nl_file_ns(file);
}

void nl_find_costly_file_calls(nl_rule_context *context)
{
    static const nl_file_op ops[] = {NL_FILE_OPEN, NL_FILE_SYNC, NL_FILE_READ, NL_FILE_WRITE};
    const nl_profile *profile = context->profile;
    if (!nl_profile_is_whole_run(profile))
        return;
    NL_EACH (const nl_file, file, profile->files.items, profile->files.count) {
        NL_EACH (const nl_file_op, op, ops, NL_COUNT(ops)) {
            bool moves_bytes = *op == NL_FILE_READ || *op == NL_FILE_WRITE;
            double stake_ns = stake_of(file, ns_of(file, *op));
            if (stake_ns < NL_COSTLY * context->run_ns || !is_wasteful(file, *op))
                continue;
            nl_finding finding =
                finding_of(context, moves_bytes ? NL_FOUND_SMALL_FILE_CALLS : NL_FOUND_OPENS_OR_SYNCS, file, stake_ns);
            finding.file.op = *op;
            nl_tell(context, finding);
        }
    }
}

/* This is told whatever it costs here, since it is on many ranks that it stalls a file system. */
void nl_find_many_files(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    if (!nl_profile_is_whole_run(profile))
        return;
    const nl_file *largest = NULL;
    double files = 0, stake_ns = 0;
    NL_EACH (const nl_file, file, profile->files.items, profile->files.count) {
        bool is_of_all_ranks = file->rank_count > 1 && 2 * file->rank_count >= profile->about.rank_count;
        if (!is_of_all_ranks || !writing_ns(file) || file->files.count < (uint64_t)MANY_FILES_A_RANK * file->rank_count)
            continue;
        files += (double)file->files.count;
        stake_ns += (double)file->slowest_ns;
        largest = !largest || file->files.count > largest->files.count ? file : largest;
    }
    if (!largest || files < MANY_FILES)
        return;
    nl_finding finding = finding_of(context, NL_FOUND_MANY_FILES, largest, stake_ns);
    finding.file.amount = files;
    nl_tell(context, finding);
}

/* NULL if there is none. */
static const nl_file *costliest_file(const nl_profile *profile)
{
    const nl_file *found = NULL;
    NL_EACH (const nl_file, file, profile->files.items, profile->files.count)
        if (!found || nl_file_ns(file) > nl_file_ns(found))
            found = file;
    return found;
}

/* For the time on files that nothing above explains. */
void nl_find_file_time(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    double untold_ns = context->split.ns[NL_IN_FILES], node_ns;
    NL_EACH (const nl_finding, other, context->found.list.items, context->found.list.count) {
        bool is_late = other->kind == NL_FOUND_LATE && other->delay.activity == NL_IN_FILES;
        untold_ns -= is_late || nl_is_misuse_of_files(other->kind) ? other->stake_ns : 0;
    }
    if (!(untold_ns >= NL_HEAVY * context->run_ns))
        return;
    nl_finding finding = nl_finding_of(NL_FOUND_FILES, context->split.ns[NL_IN_FILES],
                                       nl_place_of_activity(context, NL_IN_FILES, &node_ns));
    finding.file.row = nl_profile_is_whole_run(profile) ? costliest_file(profile) : NULL;
    nl_tell(context, finding);
}
