#include "readers/spool/spool_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "profile/query.h"
#include "tables/metadata.h"
#include "tables/timeline.h"
#include "transform/merge_tree.h"

enum { FILE_NAME_BYTES = 2 * NL_SPOOL_NAME_BYTES };

typedef struct {
    char job[NL_SPOOL_NAME_BYTES], age[NL_SPOOL_NAME_BYTES];
    int32_t rank;
    bool is_part; /* it was being saved, and never got its name */
} member;

typedef struct {
    nl_recovery *recovery;
    const char *path;
    nl_spool_options options;
    DIR *folder;
    nl_error *error;
    NL_ARRAY(member) members;
    nl_merge_tree merge_tree;
    nl_symbolizer symbolizer;
    nl_spool_job job; /* from a file that was read */
} collector;

static bool parse_name(const char *name, member *found)
{
    size_t length = strspn(name, "0123456789abcdef-");
    const char *rest = name + length;
    if (!length || length >= sizeof found->job || !nl_text_starts(rest, NL_SPOOL_INFIX))
        return false;
    rest += strlen(NL_SPOOL_INFIX);
    bool has_leading_zero = rest[0] == '0' && rest[1] != '.';
    nl_u128 rank;
    if (has_leading_zero || !nl_text_scan_integer(&rest, &rank) || rank >= NL_MAX_RANKS)
        return false;
    *found = (member){.rank = (int32_t)rank, .is_part = strcmp(rest, NL_SPOOL_SUFFIX NL_SPOOL_PART) == 0};
    memcpy(found->job, name, length);
    return found->is_part || strcmp(rest, NL_SPOOL_SUFFIX) == 0;
}

/* The newest job first. */
static int compare_members(const void *left, const void *right)
{
    const member *a = left, *b = right;
    int order = strcmp(b->age, a->age);
    order = order ? order : strcmp(b->job, a->job);
    order = order ? order : NL_COMPARE(a->rank, b->rank);
    return order ? order : a->is_part - b->is_part;
}

static void name_file(char name[FILE_NAME_BYTES], const member *each)
{
    snprintf(name, FILE_NAME_BYTES, NL_SPOOL_FILE_NAME "%s", each->job, each->rank, each->is_part ? NL_SPOOL_PART : "");
}

/* A job that has no time in its name is as old as its first file. */
static void date_job(const collector *work, member *first)
{
    char name[FILE_NAME_BYTES];
    struct stat file;
    name_file(name, first);
    memcpy(first->age, first->job, sizeof first->age);
    if (*first->job != '0' || fstatat(dirfd(work->folder), name, &file, 0) != 0)
        return;
    const struct tm *time = gmtime_r(&file.st_mtim.tv_sec, &(struct tm){0});
    size_t length = time ? strftime(first->age, sizeof first->age, NL_SPOOL_TIME, time) : 0;
    snprintf(first->age + length, sizeof first->age - length, "-%09ld", file.st_mtim.tv_nsec);
}

static void sort_members(collector *work)
{
    nl_sort(work->members.items, work->members.count, sizeof(member), compare_members);
    NL_EACH (member, each, work->members.items, work->members.count) {
        if (each != work->members.items && strcmp(each[-1].job, each->job) == 0)
            memcpy(each->age, each[-1].age, sizeof each->age);
        else
            date_job(work, each);
    }
    nl_sort(work->members.items, work->members.count, sizeof(member), compare_members);
}

static bool list_members(collector *work)
{
    work->folder = opendir(work->path);
    for (const struct dirent *entry; work->folder && (errno = 0, entry = readdir(work->folder));) {
        member found;
        if (parse_name(entry->d_name, &found))
            NL_APPEND(&work->members, found);
    }
    if (errno || !work->folder)
        return nl_fail(work->error, NESTLOG_ERROR_FILE, "cannot read the folder %.800s: %s", work->path,
                       strerror(errno));
    sort_members(work);
    return !work->members.failed || nl_fail_memory(work->error);
}

/* Adds the names of the jobs from this member on. */
static void add_jobs(nl_string *text, const collector *work, uint32_t first)
{
    enum { MOST_NAMED = 8 };
    uint32_t count = 0;
    for (uint32_t i = first; i < work->members.count; i++) {
        const member *each = &work->members.items[i];
        if ((i == first || strcmp(each[-1].job, each->job) != 0) && ++count <= MOST_NAMED)
            nl_string_format(text, "%s%s", count > 1 ? ", " : "", each->job);
    }
    if (count > MOST_NAMED)
        nl_string_format(text, " and %u more", count - MOST_NAMED);
}

/* The job's members; none after a failure. */
static nl_span choose_job(collector *work, const char *wanted)
{
    const member *members = work->members.items;
    nl_span chosen = {0};
    for (uint32_t i = work->members.count; i--;)
        if (strcmp(members[i].job, wanted ? wanted : members[0].job) == 0)
            chosen = (nl_span){.first = i, .count = chosen.count + 1};
    nl_string *notes = &work->recovery->notes, jobs = {0};
    add_jobs(&jobs, work, chosen.count);
    if (!work->members.count) {
        nl_fail(work->error, NESTLOG_ERROR_FILE, "%.800s holds no spool files; a job that ends well removes its own",
                work->path);
    } else if (!chosen.count) {
        nl_fail(work->error, NESTLOG_ERROR_ARGUMENT, "%.400s holds no job %.200s, only %s", work->path, wanted,
                nl_string_text(&jobs));
    } else if (!wanted && jobs.count) {
        nl_string_format(notes, "this is the newest job, %s; --job chooses another: %s\n", members[0].job, jobs.items);
    }
    free(jobs.items);
    return chosen;
}

static nl_profile *read_member(collector *work, const char *name, nl_spool_header *header, nl_error *fault)
{
    int flags = O_RDONLY | O_NONBLOCK | (work->options.follows_no_links ? O_NOFOLLOW : 0); /* it may be a pipe */
    int file = openat(dirfd(work->folder), name, flags);
    if (file < 0) {
        nl_fail(fault, NESTLOG_ERROR_FILE, "%s", strerror(errno));
        return NULL;
    }
    nl_profile *profile = nl_read_spool_file(file, work->options, &work->symbolizer, header, fault);
    close(file);
    return profile;
}

/* False only if memory ran out. */
static bool take_member(collector *work, const member *each)
{
    char name[FILE_NAME_BYTES];
    name_file(name, each);
    nl_spool_header header;
    nl_error fault = {0};
    if (each->is_part)
        nl_fail(&fault, NESTLOG_ERROR_FILE, "it was cut off while it was being saved");
    nl_profile *profile = each->is_part ? NULL : read_member(work, name, &header, &fault);
    if (profile && header.rank == each->rank && strcmp(header.job.name, each->job) == 0) {
        nl_pulse pulse = {.rank = header.rank,
                          .state = header.state,
                          .is_full = header.fault && header.state != NL_SPOOL_FINISHED,
                          .heard = header.beats[header.beat].heard,
                          .run_ns = (uint64_t)nl_profile_run_ns(profile),
                          .ending = header.ending};
        nl_merge_tree_add(&work->merge_tree, profile);
        NL_APPEND(&work->recovery->pulses, pulse);
        work->job = header.job;
        return true;
    }
    nestlog_profile_free(profile);
    nl_fail(&fault, NESTLOG_ERROR_FILE, "it is from another rank or job than its name says");
    nl_string *notes = &work->recovery->notes;
    nl_string_add(notes, "skipped ");
    nl_text_show(notes, work->path, SIZE_MAX);
    nl_string_format(notes, "%s%s: %s\n", work->path[strlen(work->path) - 1] == '/' ? "" : "/", name, fault.text);
    return fault.status != NESTLOG_ERROR_MEMORY || nl_fail_memory(work->error);
}

/* The ranks that the job lists, and those whose files were skipped, less those that were read. */
static bool mark_missing(const collector *work, nl_span chosen, nl_profile *profile)
{
    nl_ranges listed = {0}, named = {0};
    nl_span in_job, in_folder = {0};
    if (!nl_ranks_parse(&listed, work->job.ranks, &in_job))
        in_job = (nl_span){0};
    NL_EACH_IN (member, each, work->members, chosen)
        if (!in_folder.count || each[-1].rank != each->rank)
            nl_ranks_extend(&named, &in_folder, (nl_range){.first = each->rank, .count = 1, .stride = 1});
    nl_profile_set_missing(profile, nl_ranks_in(&listed, in_job), nl_ranks_in(&named, in_folder));
    bool failed = listed.failed || named.failed;
    free(listed.items);
    free(named.items);
    return !failed;
}

static bool merge_job(collector *work, nl_span chosen)
{
    nl_recovery *recovery = work->recovery;
    memcpy(recovery->job, work->members.items[chosen.first].job, sizeof recovery->job);
    memcpy(recovery->age, work->members.items[chosen.first].age, sizeof recovery->age);
    NL_EACH_IN (member, each, work->members, chosen) {
        if (!take_member(work, each)) {
            nestlog_profile_free(nl_merge_tree_finish(&work->merge_tree));
            return false;
        }
    }
    if (!work->merge_tree.count)
        return nl_fail(work->error, NESTLOG_ERROR_FILE, "%.800s holds no file of job %s that can be read", work->path,
                       recovery->job);
    nl_profile *profile = recovery->profile = nl_merge_tree_finish(&work->merge_tree);
    if (!profile || !mark_missing(work, chosen, profile) || recovery->pulses.failed)
        return nl_fail_memory(work->error);
    nl_describe_ending(profile, &recovery->pulses, recovery->job);
    nl_timeline_rebase(profile);
    nl_metadata_tidy(profile);
    return (recovery->profile = nl_profile_checked(profile)) || nl_fail_memory(work->error);
}

static void end_work(collector *work)
{
    nl_symbolizer_free(&work->symbolizer);
    free(work->members.items);
    if (work->folder)
        closedir(work->folder);
}

bool nl_read_spool(nl_recovery *recovery, const char *folder, nl_spool_options options, nl_error *error)
{
    *recovery = (nl_recovery){0};
    collector work = {.recovery = recovery, .path = folder, .options = options, .error = error};
    nl_span chosen = list_members(&work) ? choose_job(&work, options.job) : (nl_span){0};
    bool done = chosen.count && merge_job(&work, chosen);
    end_work(&work);
    return done;
}

bool nl_read_each_spooled_job(const char *folder, nl_spool_options options, nl_take_job *take, void *context,
                              nl_error *error)
{
    collector work = {.path = folder, .options = options, .error = error};
    bool is_listed = list_members(&work);
    const member *members = work.members.items;
    for (uint32_t first = 0, end = 0; is_listed && first < work.members.count; first = end) {
        while (end < work.members.count && strcmp(members[end].job, members[first].job) == 0)
            end++;
        nl_recovery recovery = {0};
        nl_error fault = {0};
        work.recovery = &recovery;
        work.error = &fault;
        merge_job(&work, (nl_span){.first = first, .count = end - first});
        take(&recovery, &fault, context);
        nl_recovery_free(&recovery);
    }
    end_work(&work);
    return is_listed;
}

bool nl_is_spool_file_name(const char *name)
{
    return parse_name(name, &(member){0});
}

void nl_recovery_free(nl_recovery *recovery)
{
    nestlog_profile_free(recovery->profile);
    free(recovery->pulses.items);
    free(recovery->notes.items);
}

bool nl_spool_is_newer(const char *folder, struct timespec than)
{
    DIR *entries = opendir(folder);
    bool is_newer = false;
    for (const struct dirent *entry; entries && !is_newer && (entry = readdir(entries));) {
        struct stat file;
        if (nl_is_spool_file_name(entry->d_name) && fstatat(dirfd(entries), entry->d_name, &file, 0) == 0)
            is_newer = file.st_mtim.tv_sec != than.tv_sec ? file.st_mtim.tv_sec > than.tv_sec
                                                          : file.st_mtim.tv_nsec > than.tv_nsec;
    }
    if (entries)
        closedir(entries);
    return is_newer;
}
