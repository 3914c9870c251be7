#include "sampling/python/code_table.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

#include "base/array.h"
#include "base/lookup.h"
#include "base/text.h"

enum { UNIT_BYTES = 32, UNITS = 1 << NL_CODE_INDEX_BITS, SLOT_BITS = 16, MOST_LINE_BYTES = 1 << 20, TEXTS = 4 };

typedef struct {
    /* A cache of indices, each below the high bits of a hash: of an object's fields, or of a copy's contents. */
    _Atomic uint64_t slots[1 << SLOT_BITS];
    char units[UNITS][UNIT_BYTES];
} code_table;

static code_table *_Atomic table; /* its pages cost nothing until they are used */
static _Atomic uint32_t used = 1;
static atomic_bool is_full;

static bool map_table(void)
{
    code_table *fresh =
        mmap(NULL, sizeof *fresh, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (fresh == MAP_FAILED)
        is_full = true;
    else if (!atomic_compare_exchange_strong(&table, &(code_table *){NULL}, fresh))
        munmap(fresh, sizeof *fresh);
    return table;
}

static uint64_t mixed(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static uint32_t recall(uint64_t hash)
{
    uint64_t slot = table->slots[hash % NL_COUNT(table->slots)];
    return slot / UNITS == hash / UNITS ? slot % UNITS : 0;
}

static uint32_t remember(uint64_t hash, uint32_t index)
{
    table->slots[hash % NL_COUNT(table->slots)] = hash / UNITS * UNITS + index;
    return index;
}

const nl_python_code *nl_code_table_at(uint32_t index)
{
    return (const nl_python_code *)table->units[index];
}

bool nl_code_table_is_full(void)
{
    return is_full;
}

static uint32_t units_for(size_t bytes)
{
    return (uint32_t)((bytes + UNIT_BYTES - 1) / UNIT_BYTES);
}

static uint32_t reserve(uint32_t units)
{
    uint32_t first = used;
    while (first + units <= UNITS)
        if (atomic_compare_exchange_weak(&used, &first, first + units))
            return first;
    is_full = true;
    return 0;
}

/* The rest is lost if another thread has reserved since. */
static void keep_only(uint32_t first, uint32_t reserved, uint32_t kept)
{
    atomic_compare_exchange_strong(&used, &(uint32_t){first + reserved}, first + kept);
}

/* Code without a first line is the interpreter's own. The second file is that of NumPy's dispatchers, before 1.25. */
static bool is_left_out(const nl_python_code *copy)
{
    const char *module = copy->data, *file = nl_code_file(copy);
    return !copy->first_line || nl_text_starts(file, "<frozen importlib") ||
           nl_text_starts(file, "<__array_function__") || strcmp(module, "runpy") == 0 ||
           strcmp(module, "nestlog._decorators") == 0;
}

static nl_code_kind kind_of(const nl_python_code *copy)
{
    const char *module = copy->data, *name = copy->data + copy->name_at, *dot = strrchr(name, '.');
    const char *own_name = dot ? dot + 1 : name;
    if (is_left_out(copy))
        return NL_LEFT_OUT_CODE;
    if (strcmp(module, "multiprocessing.process") == 0 && strcmp(own_name, "_bootstrap") == 0)
        return NL_WORKER_START;
    return strcmp(name, "<module>") == 0 ? NL_MODULE_CODE : *own_name == '<' ? NL_ANONYMOUS_CODE : NL_NAMED_CODE;
}

/* The file's name of installed code stays in memory with its module, so no other code gets the same addresses. */
static bool is_installed(const char *file)
{
    return nl_text_starts(file, "<frozen ") || strstr(file, "-packages/") || strstr(file, "/lib/python3.");
}

/* These two follow guesses, so a read that fails is no fault. */
static char *copy_module_and_class(nl_python_reader *reader, uintptr_t frame, uintptr_t code, nl_python_code *copy)
{
    char *name = nl_python_copy_text(reader, nl_python_module_name(reader, frame), copy->data) + 1, *end = name;
    copy->name_at = (uint32_t)(name - copy->data);
    reader->has_failed = false;
    if (reader->python->minor == 10) {
        uintptr_t class_name = nl_python_class_name(reader, frame, code);
        reader->has_failed = false;
        end = nl_python_copy_text(reader, class_name, name);
    }
    if (end > name)
        *end++ = '.';
    return end;
}

static bool fill(nl_python_reader *reader, uintptr_t frame, uintptr_t code, nl_python_code *copy, size_t line_bytes)
{
    memset(copy, 0, sizeof *copy);
    char *end = copy_module_and_class(reader, frame, code, copy);
    end = nl_python_copy_text(reader, nl_python_field_of(reader, code, NL_PY_CODE_QUALIFIED_NAME), end) + 1;
    copy->file_at = (uint32_t)(end - copy->data);
    end = nl_python_copy_text(reader, nl_python_field_of(reader, code, NL_PY_CODE_FILE), end) + 1;
    copy->lines_at = (uint32_t)(end - copy->data);
    end += nl_safe_copy(end, nl_python_bytes(reader, nl_python_field_of(reader, code, NL_PY_CODE_LINES)), line_bytes);
    copy->bytes = (uint32_t)(end - (char *)copy);
    copy->first_line = (uint32_t)nl_python_field_of(reader, code, NL_PY_CODE_FIRST_LINE);
    copy->kind = kind_of(copy);
    copy->has_own_addresses = is_installed(nl_code_file(copy));
    return !reader->has_failed;
}

__attribute__((noinline)) static uint32_t add(uintptr_t frame, uintptr_t code)
{
    nl_python_reader reader;
    nl_python_reader_start(&reader, false);
    size_t line_bytes = nl_python_size(&reader, nl_python_field_of(&reader, code, NL_PY_CODE_LINES));
    line_bytes = NL_MIN(line_bytes, MOST_LINE_BYTES);
    uint32_t reserved = units_for(sizeof(nl_python_code) + TEXTS * (size_t)NL_PYTHON_TEXT_BYTES + line_bytes);
    uint32_t first = reader.has_failed ? 0 : reserve(reserved), index = 0;
    if (!first)
        return 0;
    nl_python_code *copy = (nl_python_code *)table->units[first];
    if (fill(&reader, frame, code, copy, line_bytes)) {
        uint64_t contents = mixed(nl_hash_bytes(NL_HASH_START, copy, copy->bytes), 0);
        index = recall(contents);
        index = index ? index : remember(contents, first);
    }
    keep_only(first, reserved, index == first ? units_for(copy->bytes) : 0);
    return index;
}

static uint64_t mix_contents(nl_python_reader *reader, uint64_t hash, uintptr_t object, uintptr_t first_byte)
{
    enum { MOST_BYTES = 256 };
    size_t bytes = nl_python_size(reader, object);
    for (size_t at = 0; at < NL_MIN(bytes, MOST_BYTES); at += sizeof(uintptr_t))
        hash = mixed(hash, nl_python_word(reader, first_byte + at));
    return mixed(hash, bytes);
}

/* An instance of a subclass of str has its letters elsewhere. */
static uint64_t mix_text(nl_python_reader *reader, uint64_t hash, uintptr_t text)
{
    enum { STATE = 32, IS_COMPACT = 0x20, LETTERS = 48 };
    return nl_python_word(reader, text + STATE) & IS_COMPACT ? mix_contents(reader, hash, text, text + LETTERS) : hash;
}

/* Before 3.12, code has no version to tell it from earlier code at the same addresses. That takes more reading. */
static uint32_t find_by_contents(nl_python_reader *reader, uintptr_t frame, uintptr_t code, uint64_t identity)
{
    uintptr_t lines = nl_python_field_of(reader, code, NL_PY_CODE_LINES);
    identity = mix_text(reader, identity, nl_python_field_of(reader, code, NL_PY_CODE_FILE));
    identity = mix_text(reader, identity, nl_python_field_of(reader, code, NL_PY_CODE_QUALIFIED_NAME));
    identity = mix_contents(reader, identity, lines, nl_python_bytes(reader, lines));
    uint32_t index = recall(identity);
    return index ? index : remember(identity, add(frame, code));
}

/* Another code object may come to lie at the same address, so its fields are part of its identity. */
uint32_t nl_code_table_find(nl_python_reader *reader, uintptr_t frame, uintptr_t code)
{
    static const nl_python_field fields[] = {NL_PY_CODE_FILE, NL_PY_CODE_QUALIFIED_NAME, NL_PY_CODE_LINES};
    uint64_t identity = mixed(code, (uint32_t)nl_python_field_of(reader, code, NL_PY_CODE_VERSION));
    NL_EACH (const nl_python_field, field, fields, NL_COUNT(fields))
        identity = mixed(identity, nl_python_field_of(reader, code, *field));
    if (reader->has_failed || (!table && !map_table()))
        return 0;
    uint32_t index = recall(identity);
    if (reader->python->minor >= 12)
        return index ? index : remember(identity, add(frame, code));
    if (index && nl_code_table_at(index)->has_own_addresses)
        return index;
    uint32_t found = find_by_contents(reader, frame, code, identity);
    return found == index ? found : remember(identity, found);
}
