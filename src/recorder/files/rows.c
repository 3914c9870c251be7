#include "recorder/files/rows.h"

#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/lookup.h"
#include "profile/file_name.h"
#include "recorder/pair_map.h"
#include "recorder/process.h"
#include "recorder/storage/store.h"

/* Past the first limit a new name gets the row of its folder, and past the second that of all other files. */
enum { ROWS_FOR_NAMES = NL_MAX_FILE_ROWS / 2, ROWS_FOR_FOLDERS = NL_MAX_FILE_ROWS - 2 };

enum { SEEN_BITS = 15, MOST_SEEN = 3 << (SEEN_BITS - 2) };

static nl_pair_map table;
static const char *names[NL_MAX_FILE_ROWS + 1];
static _Atomic bool is_full;

/* The hashes of the first names. Each opening of a later one counts as a new file. */
static struct {
    uint64_t hashes[1 << SEEN_BITS];
    uint32_t count;
} seen;

/* The hash's bits are mixed, since its order picks the samples of nl_distinct. */
static uint64_t hash_of(const char *name)
{
    uint64_t hash = nl_hash_bytes(NL_HASH_START, name, strlen(name));
    hash = (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return (hash ^ hash >> 29) | 1;
}

static bool is_new(uint64_t hash)
{
    uint64_t slot = hash >> (64 - SEEN_BITS);
    while (seen.hashes[slot] && seen.hashes[slot] != hash)
        slot = (slot + 1) % NL_COUNT(seen.hashes);
    if (seen.hashes[slot])
        return false;
    if (seen.count < MOST_SEEN) {
        seen.hashes[slot] = hash;
        seen.count++;
    }
    return true;
}

static void count_file(nl_recorded_file *row, uint64_t hash)
{
    bool is_exact = seen.count < MOST_SEEN;
    if (!is_new(hash))
        return;
    nl_distinct files = nl_recorded_files(row);
    nl_distinct_add(&files, hash);
    for (int i = 0; i < NL_KEPT_HASHES; i++)
        nl_atomic_store(&row->hashes[i], files.hashes[i]);
    nl_atomic_store(&row->count, files.count);
    nl_atomic_store(&row->is_estimate, !is_exact);
}

static bool set_name(nl_file_row row, const char *name)
{
    const nl_text_record *record =
        nl_store_texts(NL_TEXT_FILE, (int32_t)row, (const char *[NL_TEXTS_IN_RECORD]){name}, 0);
    if (record)
        names[row] = record->texts;
    return record;
}

static nl_found find_or_add(const char *name, uint32_t most_rows)
{
    static char wider[PATH_MAX];
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
    if (!table.slots)
        nl_pair_map_init(&table);
    nl_recorded_file blank = {.key = nl_file_name_hash(name)};
    nl_found row = nl_pair_map_find(&table, NL_FILE_ROWS, blank.key);
    if (!row.entry && (table.count > most_rows || nl_pair_map_add(&table, NL_FILE_ROWS, 0, 0, &blank, &row)))
        return (nl_found){0};
    if (!names[row.index])
        return set_name(row.index, name) ? row : (nl_found){0};
    snprintf(wider, sizeof wider, "%s", names[row.index]);
    if (nl_file_name_widen(wider, name))
        set_name(row.index, wider);
    return row;
}

nl_file_row nl_row_named(const char *title)
{
    return find_or_add(title, NL_MAX_FILE_ROWS).index;
}

nl_file_row nl_row_of_file(const char *name)
{
    static char of_folder[PATH_MAX];
    nl_found row = find_or_add(name, ROWS_FOR_NAMES);
    if (!row.entry) {
        const char *slash = strrchr(name, '/');
        snprintf(of_folder, sizeof of_folder, "%.*s*", slash ? (int)(slash + 1 - name) : 0, name);
        is_full |= table.count > ROWS_FOR_NAMES;
        row = find_or_add(of_folder, ROWS_FOR_FOLDERS);
    }
    if (!row.entry)
        row = find_or_add(NL_OTHER_FILES, NL_MAX_FILE_ROWS);
    if (row.entry)
        count_file(row.entry, hash_of(name));
    return row.index;
}

bool nl_file_rows_are_full(void)
{
    return is_full;
}
