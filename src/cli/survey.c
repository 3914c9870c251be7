/* Walks folders that anyone may have written, and takes the summary of each profile in them. */
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/findings.h"
#include "analysis/summarise.h"
#include "base/lookup.h"
#include "base/text.h"
#include "cli/files.h"
#include "cli/progress.h"
#include "cli/verbs.h"
#include "readers/read.h"
#include "readers/spool/spool_folder.h"

typedef struct {
    dev_t device;
    ino_t inode;
} file_id;

typedef struct {
    nl_survey survey;
    const nl_request *request;
    uint32_t profiles;         /* that were read, from any date */
    const char *spool;         /* the folder that is being read */
    NL_ARRAY(file_id) folders; /* that have been entered, since arguments may overlap */
    nl_lookup folder_lookup;
} walk;

static void name_unread(walk *work, const char *why)
{
    nl_progress_end();
    nl_warn("%s", why);
    nl_text_show(&work->survey.unread, why, SIZE_MAX);
    nl_string_add_char(&work->survey.unread, '\n');
    work->survey.unread_count++;
}

static void pass_over(walk *work, const char *path, const char *cause)
{
    nl_error fault = {0};
    nl_fail(&fault, NESTLOG_ERROR_FILE, "cannot read %.800s: %s", path, cause);
    name_unread(work, fault.text);
}

/* `mark` is the length that the survey's texts had before those of this summary. */
static void take_summary(walk *work, nl_summary summary, uint32_t mark, const char *path, bool may_be_copy)
{
    if (summary.started >= work->request->since)
        nl_survey_add(&work->survey, summary, path, may_be_copy);
    else
        nl_string_cut(&work->survey.texts, mark);
    work->profiles++;
    if (nl_progress_is_due()) {
        char line[64];
        snprintf(line, sizeof line, "read %u profiles", work->profiles);
        nl_progress_show(line);
    }
}

static void take_profile(walk *work, const nl_profile *profile, const char *path, bool may_be_copy)
{
    nl_string *texts = &work->survey.texts;
    uint32_t mark = texts->count;
    nl_findings findings = nl_findings_make(profile);
    take_summary(work, nl_summarise(profile, &findings, texts), mark, path, may_be_copy);
    texts->failed |= !nl_findings_free(&findings);
}

/* The flags hold even if someone has replaced the file since the walk looked at it. */
static void read_file(walk *work, const FTSENT *entry)
{
    int descriptor = open(entry->fts_path, O_RDONLY | O_CLOEXEC | (entry->fts_level ? O_NOFOLLOW | O_NONBLOCK : 0));
    if (descriptor < 0) {
        pass_over(work, entry->fts_path, strerror(errno));
        return;
    }
    bool is_page = nl_viewer_for_path(entry->fts_path) == nl_viewer_named("html");
    uint32_t mark = work->survey.texts.count;
    nl_summary_request wanted = {.pool = &work->survey.texts};
    nl_error fault = {0};
    nl_profile *profile =
        nl_read_descriptor(descriptor, entry->fts_path, (nl_read_options){.summary = &wanted}, NULL, &fault);
    if (fault.status != NESTLOG_OK)
        name_unread(work, fault.text);
    else if (profile)
        take_profile(work, profile, entry->fts_path, is_page);
    else
        take_summary(work, wanted.summary, mark, entry->fts_path, is_page);
    nestlog_profile_free(profile);
}

/* A file that is skipped has a note, which says more than the job's failure would. */
static void take_job(nl_recovery *recovery, const nl_error *fault, void *context)
{
    walk *work = context;
    if (fault->status == NESTLOG_OK)
        take_profile(work, recovery->profile, work->spool, true);
    else if (!recovery->notes.count)
        name_unread(work, fault->text);
    for (char *rest = recovery->notes.count ? recovery->notes.items : NULL; rest && *rest;)
        name_unread(work, strsep(&rest, "\n"));
}

static void read_spool(walk *work, const char *path)
{
    nl_error fault = {0};
    nl_spool_options options = {.follows_no_links = true};
    work->spool = path;
    if (!nl_read_each_spooled_job(path, options, take_job, work, &fault))
        name_unread(work, fault.text);
}

static bool is_new_folder(walk *work, const struct stat *folder)
{
    file_id id = {.device = folder->st_dev, .inode = folder->st_ino};
    uint64_t hash = nl_hash_bytes(NL_HASH_START, &id, sizeof id);
    nl_search search = nl_lookup_start(&work->folder_lookup, hash);
    while (work->folders.count && nl_lookup_next(&work->folder_lookup, &search))
        if (memcmp(&work->folders.items[search.item], &id, sizeof id) == 0)
            return false;
    if (NL_RESERVE(&work->folders, 1) && nl_lookup_add(&work->folder_lookup, hash, work->folders.count))
        work->folders.items[work->folders.count++] = id;
    return true;
}

static bool has_name_of_profile(const char *path)
{
    const nl_viewer *viewer = nl_viewer_for_path(path);
    return viewer == nl_viewer_named("xml") || viewer == nl_viewer_named("html");
}

/* A folder's number says whether it has spool files. What a job has removed since the folder was listed is no loss. */
static void visit(walk *work, FTS *tree, FTSENT *entry)
{
    bool is_argument = entry->fts_level == FTS_ROOTLEVEL;
    switch (entry->fts_info) {
    case FTS_D:
        if (!is_new_folder(work, entry->fts_statp))
            fts_set(tree, entry, FTS_SKIP);
        break;
    case FTS_DP:
        if (entry->fts_number)
            read_spool(work, entry->fts_path);
        break;
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        if (entry->fts_errno != ENOENT)
            pass_over(work, entry->fts_path, strerror(entry->fts_errno));
        break;
    default:
        if (!is_argument && nl_is_spool_file_name(entry->fts_name))
            entry->fts_parent->fts_number = true;
        else if (is_argument || (entry->fts_info == FTS_F && has_name_of_profile(entry->fts_name)))
            read_file(work, entry);
        else if (has_name_of_profile(entry->fts_name))
            pass_over(work, entry->fts_path, entry->fts_info == FTS_SL ? "it is a link" : "it is not a plain file");
    }
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool read_folders(walk *work, nl_error *error)
{
    for (char **word = work->request->words; *word; word++)
        if (stat(*word, &(struct stat){0}) != 0)
            return nl_fail(error, NESTLOG_ERROR_FILE, "cannot read %.800s: %s", *word, strerror(errno));
    FTS *tree = fts_open(work->request->words, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
    if (!tree)
        return nl_fail_memory(error);
    for (FTSENT *entry; (errno = 0, entry = fts_read(tree));)
        visit(work, tree, entry);
    if (errno)
        nl_fail(error, NESTLOG_ERROR_FILE, "cannot read the folders: %s", strerror(errno));
    fts_close(tree);
    nl_progress_end();
    return error->status == NESTLOG_OK && (nl_survey_finish(&work->survey) || nl_fail_memory(error));
}

nl_outcome nl_verb_survey(const nl_request *request, nl_error *error)
{
    nl_outputs outputs;
    walk work = {.survey.keys = request->by, .request = request};
    bool done = nl_plan_outputs(&outputs, request, NL_SURVEY_OF_RUNS, "-", error) && read_folders(&work, error) &&
                nl_deliver(&outputs, (nl_view){.survey = &work.survey}, error);
    if (done && work.survey.unread_count)
        nl_warn("%u of the files could not be read, and the survey is of the rest", work.survey.unread_count);
    nl_survey_free(&work.survey);
    free(work.folders.items);
    free(work.folder_lookup.slots);
    nl_outputs_free(&outputs);
    return done ? NL_DONE : NL_FAILED;
}
