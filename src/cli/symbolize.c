/* Gives names and lines to the addresses that a profile has kept. */
#include <stdlib.h>
#include <string.h>

#include "base/source_version.h"
#include "cli/debug_files.h"
#include "cli/files.h"
#include "cli/selection.h"
#include "cli/verbs.h"
#include "sampling/symbols/symbolizer.h"
#include "tables/lines.h"
#include "transform/regroup.h"

/* A build of a library that has addresses in the profile. */
typedef struct {
    const char *path;
    char build_id[NL_BUILD_ID_BYTES];
    const nl_debug_file *file; /* or NULL */
} library;

typedef struct {
    const nl_profile *profile;
    nl_debug_files files;
    NL_ARRAY(library) libraries;
    nl_symbolizer symbolizer;
    nl_string address;
    NL_ARRAY(nl_line_count) lines;
    const char **new_names; /* for each node */
    bool has_gained;
} naming;

static const nl_debug_file *file_for(naming *work, const nl_line *line)
{
    library own = {.path = nl_text_of(work->profile, line->file)};
    const char *version = nl_text_of(work->profile, line->version);
    snprintf(own.build_id, sizeof own.build_id, "%.*s", (int)strcspn(version, " "), version);
    NL_EACH (const library, known, work->libraries.items, work->libraries.count)
        if (strcmp(known->build_id, own.build_id) == 0 && strcmp(known->path, own.path) == 0)
            return known->file;
    own.file = nl_debug_file_of_build(&work->files, own.build_id);
    NL_APPEND(&work->libraries, own);
    return own.file;
}

/* The line's address in its debug file, as a recording would hold it; or NULL. It lasts until the next call. */
static const char *address_of(naming *work, const nl_node *node, const nl_line *line)
{
    const nl_debug_file *file = line->is_address ? file_for(work, line) : NULL;
    if (!file)
        return NULL;
    const char *start = strstr(nl_node_name(work->profile, node), NL_BEFORE_OFFSET);
    nl_string_cut(&work->address, 0);
    nl_string_format(&work->address, NL_ADDRESS_FORMAT, (unsigned long)line->number,
                     start ? strtoul(start + strlen(NL_BEFORE_OFFSET), NULL, 16) : 0, file->summary.build_id,
                     file->path);
    return nl_string_text(&work->address);
}

/* The cache moves as it grows, so all is looked up before any of it is used. */
static void look_up(naming *work)
{
    work->symbolizer.wants_c_runtime_lines = true;
    NL_EACH (const nl_node, node, work->profile->nodes.items, work->profile->nodes.count) {
        NL_EACH_IN (nl_line, line, work->profile->lines, node->lines) {
            const char *address = address_of(work, node, line);
            work->symbolizer.built_by_ns = nl_build_time_in(nl_text_of(work->profile, line->version));
            if (address)
                nl_symbolizer_add(&work->symbolizer, address);
        }
    }
    nl_symbolizer_close_files(&work->symbolizer);
}

static void take_name(naming *work, uint32_t index, const char *address)
{
    const nl_node *node = &work->profile->nodes.items[index];
    const char *frames = nl_symbol_cache_find(&work->symbolizer.symbols, address);
    nl_source_frame outermost;
    if (nl_is_function(work->profile, node) && strstr(nl_node_name(work->profile, node), NL_BEFORE_OFFSET) && frames &&
        nl_symbol_cache_next_frame(&frames, &outermost) && !strstr(outermost.function, NL_BEFORE_OFFSET)) {
        work->new_names[index] = outermost.function;
        work->has_gained = true;
    }
}

static void take_line(naming *work, uint32_t index, const nl_line *line)
{
    nl_line_count count = nl_line_count_of(work->profile, index, line);
    const char *address = address_of(work, &work->profile->nodes.items[index], line);
    if (address)
        take_name(work, index, address);
    nl_source_frame frame = nl_symbol_cache_own_frame(&work->symbolizer.symbols, address ? address : "");
    if (*frame.file) {
        count = (nl_line_count){
            .node = index, .number = frame.line, .file = frame.file, .version = frame.version, .of = line->of};
        work->has_gained = true;
    }
    NL_APPEND(&work->lines, count);
}

/* NULL if out of memory. */
static nl_profile *with_symbols(naming *work)
{
    const nl_profile *profile = work->profile;
    if (!(work->new_names = nl_zeroed(profile->nodes.count, sizeof *work->new_names)))
        return NULL;
    look_up(work);
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        NL_EACH_IN (nl_line, line, profile->lines, profile->nodes.items[i].lines)
            take_line(work, i, line);
    if (work->libraries.failed || work->address.failed || work->lines.failed || work->symbolizer.symbols.bytes.failed)
        return NULL;
    nl_profile *copy = nl_regroup(profile, (nl_regrouping){0}); /* which has the same nodes, and texts of its own */
    if (copy)
        nl_lines_set(copy, work->lines.items, work->lines.count);
    copy = nl_profile_checked(copy);
    nl_profile *named = copy ? nl_regroup(copy, (nl_regrouping){.new_names = work->new_names}) : NULL;
    nestlog_profile_free(copy);
    return named;
}

static void add_refusal(nl_string *lines, const nl_debug_file *file, const library *ran)
{
    if (strcmp(ran->build_id, "-") == 0)
        nl_string_format(lines, "%.300s is refused, since the %.200s that ran has no build id to match it by\n",
                         file->path, basename(ran->path));
    else
        nl_string_format(
            lines, "%.300s is refused: it is of another build (id %.12s) than the %.200s that ran (%.12s)\n",
            file->path, *file->summary.build_id ? file->summary.build_id : "none", basename(ran->path), ran->build_id);
}

/* The first library is the one that the outermost function is in. */
static bool report(const naming *work, const char *name, nl_error *error)
{
    nl_string refusals = {0};
    bool has_match = false;
    NL_EACH (const library, each, work->libraries.items, work->libraries.count) {
        const nl_debug_file *other = each->file ? NULL : nl_debug_file_named_like(&work->files, each->path);
        has_match |= each->file != NULL;
        if (other)
            add_refusal(&refusals, other, each);
    }
    if (!refusals.count && !has_match && work->files.count == 1 && work->libraries.count)
        add_refusal(&refusals, work->files.items, work->libraries.items);
    if (work->has_gained)
        nl_warn_lines(&refusals);
    else if (refusals.count)
        nl_fail(error, NESTLOG_ERROR_ARGUMENT, "%.*s", (int)strcspn(refusals.items, "\n"), refusals.items);
    else if (!work->libraries.count)
        nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                "%.400s holds no addresses: it has its lines already, was taken without --stacks, or is older", name);
    else
        nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                "none of the %u ELF files under --debug-dir has more symbols or lines for %.300s, whose %.200s has the "
                "build id %.64s",
                work->files.count, name, basename(work->libraries.items->path), work->libraries.items->build_id);
    free(refusals.items);
    return work->has_gained;
}

static void free_naming(naming *work)
{
    nl_debug_files_free(&work->files);
    nl_symbol_cache_free(&work->symbolizer.symbols);
    free(work->libraries.items);
    free(work->address.items);
    free(work->lines.items);
    free(work->new_names);
}

static bool check_request(const nl_request *request, nl_error *error)
{
    if (!request->debug_folders.count)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "say where the debug files are, with --debug-dir DIR");
    return nl_has_elfutils() ||
           nl_fail(error, NESTLOG_ERROR_ARGUMENT, "symbolize needs a shared build with elfutils' libdw");
}

nl_outcome nl_verb_symbolize(const nl_request *request, nl_error *error)
{
    nl_outputs outputs = {0};
    naming work = {0};
    nl_profile *profile = NULL, *named = NULL;
    bool done = check_request(request, error) && nl_plan_outputs(&outputs, request, NL_PROFILE, "-", error) &&
                (work.profile = profile = nl_read_argument(request->words[0], request, NULL, error)) &&
                nl_debug_files_list(&work.files, &request->debug_folders, error) &&
                ((named = with_symbols(&work)) || nl_fail_memory(error)) && report(&work, request->words[0], error) &&
                nl_deliver(&outputs, nl_view_of(named, request), error);
    free_naming(&work);
    nestlog_profile_free(profile);
    nestlog_profile_free(named);
    nl_outputs_free(&outputs);
    return done ? NL_DONE : NL_FAILED;
}
