#include "tables/files.h"

#include <stdlib.h>
#include <string.h>

#include "profile/file_name.h"
#include "tables/metadata.h"
#include "tables/table.h"

nl_u128 nl_file_ns(const nl_file *file)
{
    nl_u128 ns = 0;
    for (int op = 0; op < NL_FILE_OPS; op++)
        ns += file->of[op].ns;
    return ns;
}

uint32_t nl_file_caller(const nl_profile *profile, const nl_file *file)
{
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        if (profile->nodes.items[i].hash == file->caller)
            return i;
    return NL_NONE;
}

static void add_calls(nl_file_calls *sum, nl_file_calls part)
{
    sum->calls += part.calls;
    sum->ns += part.ns;
    sum->bytes += part.bytes;
}

static void offer_caller(nl_file *file, uint64_t caller, uint64_t ns)
{
    if (!file->caller || ns > file->caller_ns || (ns == file->caller_ns && caller < file->caller)) {
        file->caller = caller;
        file->caller_ns = ns;
    }
}

/* All but the name and the number of ranks. */
static void add_figures(nl_file *sum, const nl_file *part)
{
    sum->files = nl_distinct_union(&sum->files, &part->files);
    for (int op = 0; op < NL_FILE_OPS; op++)
        add_calls(&sum->of[op], part->of[op]);
    bool is_lower_rank = part->slowest_ns == sum->slowest_ns && part->slowest_rank < sum->slowest_rank;
    if (part->slowest_ns > sum->slowest_ns || is_lower_rank) {
        sum->slowest_ns = part->slowest_ns;
        sum->slowest_rank = part->slowest_rank;
    }
    offer_caller(sum, part->caller, part->caller_ns);
}

static int compare_names(const void *a, const void *b, void *profile)
{
    return nl_file_names_compare(nl_text_of(profile, ((const nl_file *)a)->name),
                                 nl_text_of(profile, ((const nl_file *)b)->name));
}

static bool is_rest(const nl_profile *profile, const nl_file *file)
{
    return strcmp(nl_text_of(profile, file->name), NL_OTHER_FILES) == 0;
}

/* The row of the other files comes last. */
static int compare_times(const void *a, const void *b, void *profile)
{
    int order = is_rest(profile, a) - is_rest(profile, b);
    order = order ? order : NL_COMPARE(nl_file_ns(b), nl_file_ns(a));
    return order ? order : compare_names(a, b, profile);
}

static void sort(nl_profile *profile, int (*compare)(const void *, const void *, void *))
{
    qsort_r(profile->files.items, profile->files.count, sizeof(nl_file), compare, profile);
}

static void join_alike(nl_profile *profile)
{
    nl_file *files = profile->files.items;
    if (!files)
        return;
    sort(profile, compare_names);
    nl_string name = {0};
    uint32_t kept = 0;
    NL_EACH (const nl_file, next, files, profile->files.count) {
        nl_file *last = kept ? &files[kept - 1] : NULL;
        if (!last || compare_names(last, next, profile) != 0) {
            files[kept++] = *next;
            continue;
        }
        add_figures(last, next);
        last->rank_count += next->rank_count;
        nl_string_cut(&name, 0);
        nl_string_add(&name, nl_text_of(profile, last->name));
        if (name.count && !name.failed && nl_file_name_widen(name.items, nl_text_of(profile, next->name)))
            last->name = nl_profile_add_text(profile, name.items);
    }
    profile->files.count = kept;
    profile->files.failed |= name.failed;
    free(name.items);
}

/* The rows with the least time become one. Of its ranks, only the least number is known. */
static void keep_to_limit(nl_profile *profile)
{
    if (profile->files.count <= NL_MAX_FILE_ROWS)
        return;
    sort(profile, compare_times);
    nl_file *rest = &profile->files.items[NL_MAX_FILE_ROWS - 1];
    NL_EACH (const nl_file, part, rest + 1, profile->files.count - NL_MAX_FILE_ROWS) {
        add_figures(rest, part);
        rest->rank_count = NL_MAX(rest->rank_count, part->rank_count);
    }
    rest->name = nl_profile_add_text(profile, NL_OTHER_FILES);
    profile->files.count = NL_MAX_FILE_ROWS;
    sort(profile, compare_names);
    nl_metadata_add(profile, NL_WARNING_TOO_MANY_FILES, "", "", 1, profile->about.ranks);
    nl_metadata_tidy(profile);
}

/* `rows` has a place for each of the recording's. */
static void read_calls(nl_decoded *decoded, nl_file *rows, uint32_t count)
{
    for (nl_entries each = {.kind = NL_FILE_CALLS}; nl_decoded_next(decoded, &each);) {
        const nl_recorded_file_calls *recorded = each.entry;
        uint32_t node = nl_decoded_node(decoded, &each);
        uint64_t ns = nl_decoded_ns(decoded, nl_atomic_load(&recorded->ticks));
        nl_file_calls calls = {
            .calls = nl_atomic_load(&recorded->calls), .ns = ns, .bytes = nl_atomic_load(&recorded->bytes)};
        if (node == NL_NONE || nl_row_of_calls(recorded) >= count || !(calls.calls || calls.bytes))
            continue;
        nl_file *row = &rows[nl_row_of_calls(recorded)];
        row->rank_count = 1;
        add_calls(&row->of[nl_op_of_calls(recorded)], calls);
        offer_caller(row, decoded->builder.profile->nodes.items[node].hash, ns);
    }
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    const nl_text_records *names = &decoded->name_table.files;
    uint32_t count = NL_MIN(names->count, NL_MAX_FILE_ROWS) + 1;
    nl_file *rows = names->count ? nl_zeroed(count, sizeof *rows) : NULL;
    if (!rows) {
        profile->files.failed |= names->count > 0;
        return;
    }
    read_calls(decoded, rows, count);
    for (nl_entries each = {.kind = NL_FILE_ROWS}; nl_decoded_next_any(decoded, &each) && each.index <= count;)
        rows[each.index - 1].files = nl_recorded_files(each.entry);
    for (uint32_t i = names->count; i--;) { /* the latest name of each */
        nl_file *row = &rows[(uint32_t)names->items[i]->id < count ? names->items[i]->id : 0];
        if (row->name || !row->rank_count || !(row->name = nl_profile_add_text(profile, names->items[i]->texts)))
            continue;
        row->slowest_ns = (uint64_t)NL_MIN(nl_file_ns(row), UINT64_MAX);
        row->slowest_rank = decoded->options.rank;
        NL_APPEND(&profile->files, *row);
    }
    free(rows);
    join_alike(profile);
}

static void merge(nl_profile *out, const nl_source *a, const nl_source *b)
{
    const nl_profile *sides[] = {a->profile, b->profile};
    for (int side = 0; side < 2; side++) {
        NL_EACH (const nl_file, file, sides[side]->files.items, sides[side]->files.count) {
            nl_file copy = *file;
            copy.name = nl_profile_add_text(out, nl_text_of(sides[side], file->name));
            NL_APPEND(&out->files, copy);
        }
    }
    join_alike(out);
    keep_to_limit(out);
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_file, file, profile->files.items, profile->files.count)
        nl_move_rank(plan, &file->slowest_rank);
}

static void write_pair(nl_xml *xml, const char *name, uint64_t first, uint64_t second)
{
    nl_xml_add_integer(xml, first);
    nl_xml_add_integer(xml, second);
    nl_xml_figures(xml, name);
}

static void write_xml(nl_xml *xml, const nl_profile *profile)
{
    NL_EACH (const nl_file, file, profile->files.items, profile->files.count) {
        nl_xml_start(xml, "file");
        nl_xml_text_attribute(xml, "name", nl_text_of(profile, file->name));
        nl_xml_integer_attribute(xml, "rank-count", file->rank_count);
        nl_xml_add_integer(xml, file->files.count);
        for (int i = 0; i < NL_KEPT_HASHES && file->files.hashes[i]; i++)
            nl_xml_add_integer(xml, file->files.hashes[i]);
        nl_xml_figures(xml, "files");
        nl_xml_text_attribute(xml, "estimate", file->files.is_estimate ? "true" : "");
        NL_EACH (const nl_file_calls, calls, file->of, NL_FILE_OPS) {
            nl_xml_next_group(xml);
            nl_xml_add_integer(xml, calls->calls);
            nl_xml_add_integer(xml, calls->ns);
            nl_xml_add_integer(xml, calls->bytes);
        }
        nl_xml_figures(xml, "values");
        write_pair(xml, "slowest", (uint32_t)file->slowest_rank, file->slowest_ns);
        write_pair(xml, "caller", file->caller, file->caller_ns);
        nl_xml_end(xml);
    }
}

static nl_distinct read_distinct(nl_xml_input *xml)
{
    nl_distinct files = {.is_estimate = *nl_values_text(xml, "estimate", 0) == 't'};
    nl_values values = nl_values_of(xml, "files");
    uint64_t count = (uint64_t)nl_values_integer(&values, INT64_MAX);
    for (int i = 0; i < NL_KEPT_HASHES && nl_values_go_on(&values); i++)
        nl_distinct_add(&files, (uint64_t)nl_values_integer(&values, UINT64_MAX));
    nl_values_end(&values);
    files.count = count;
    return files;
}

static bool read_file(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    nl_file file = {.name = nl_profile_add_text(profile, nl_values_text(xml, "name", 0))};
    file.rank_count = (uint32_t)nl_values_one(xml, "rank-count", profile->about.rank_count);
    file.files = read_distinct(xml);
    nl_values values = nl_values_of(xml, "values");
    NL_EACH (nl_file_calls, calls, file.of, NL_FILE_OPS) {
        calls->calls = nl_values_integer(&values, NL_MOST_IN_SUM);
        calls->ns = nl_values_integer(&values, NL_MOST_IN_SUM);
        calls->bytes = nl_values_integer(&values, NL_MOST_IN_SUM);
        nl_values_next_group(&values);
    }
    values = nl_values_of(xml, "slowest");
    file.slowest_rank = (int32_t)nl_values_integer(&values, NL_MAX_RANKS - 1);
    file.slowest_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    values = nl_values_of(xml, "caller");
    file.caller = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    file.caller_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    if (profile->files.count == NL_MAX_FILE_ROWS)
        return nl_input_refuse(xml->input, "it has more files than the limit of %d", NL_MAX_FILE_ROWS);
    if (profile->files.count && compare_names(&profile->files.items[profile->files.count - 1], &file, profile) >= 0)
        return nl_input_refuse(xml->input, "the files are out of order");
    NL_APPEND(&profile->files, file);
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "run", .name = "file", .start = read_file}, {0}};

/* No `cut`, since files are not kept by rank. */
const nl_run_table nl_files_table = {
    .snapshot = snapshot, .merge = merge, .renumber = renumber, .write = write_xml, .elements = elements};
