#include "cli/debug_files.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

static void add_file(nl_debug_files *files, const char *path)
{
    nl_debug_file file = {0};
    if (!nl_elf_summarize(path, &file.summary) || !NL_RESERVE(files, 1))
        return;
    file.path = strdup(path);
    files->failed |= !file.path;
    if (file.path)
        files->items[files->count++] = file;
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Links are followed, since a .build-id folder holds nothing else. */
static bool add_tree(nl_debug_files *files, const char *root, nl_error *error)
{
    char *paths[] = {realpath(root, NULL), NULL};
    FTS *walk = *paths ? fts_open(paths, FTS_LOGICAL, compare_names) : NULL;
    if (!walk)
        nl_fail(error, NESTLOG_ERROR_FILE, "cannot read %.400s: %s", root, strerror(errno));
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_F)
            add_file(files, entry->fts_path);
        else if (entry->fts_info == FTS_DNR)
            nl_warn("cannot read %.400s: %s", entry->fts_path, strerror(entry->fts_errno));
    }
    if (walk)
        fts_close(walk);
    free(*paths);
    return walk;
}

bool nl_debug_files_list(nl_debug_files *files, const nl_paths *roots, nl_error *error)
{
    *files = (nl_debug_files){0};
    for (uint32_t i = 0; i < roots->count; i++)
        if (!add_tree(files, roots->items[i], error))
            return false;
    return !files->failed || nl_fail_memory(error);
}

void nl_debug_files_free(nl_debug_files *files)
{
    NL_EACH (const nl_debug_file, file, files->items, files->count)
        free(file->path);
    free(files->items);
}

static int worth_of(const nl_debug_file *file)
{
    return 2 * file->summary.has_lines + file->summary.has_symbols;
}

const nl_debug_file *nl_debug_file_of_build(const nl_debug_files *files, const char *build_id)
{
    const nl_debug_file *best = NULL;
    NL_EACH (const nl_debug_file, file, files->items, *build_id ? files->count : 0)
        if (strcmp(file->summary.build_id, build_id) == 0 && (!best || worth_of(file) > worth_of(best)))
            best = file;
    return best;
}

const nl_debug_file *nl_debug_file_named_like(const nl_debug_files *files, const char *library)
{
    const char *name = basename(library);
    size_t length = strlen(name);
    NL_EACH (const nl_debug_file, file, files->items, files->count) {
        const char *own = basename(file->path);
        bool is_like = strncmp(own, name, length) == 0 && (!own[length] || own[length] == '.');
        if (is_like && *file->summary.build_id)
            return file;
    }
    return NULL;
}
