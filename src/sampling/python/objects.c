#include "sampling/python/objects.h"

#include <string.h>

#include "base/array.h"

enum { WORD = sizeof(uintptr_t) };

__attribute__((no_sanitize("address", "thread", "alignment"))) uintptr_t nl_python_word(nl_python_reader *reader,
                                                                                        uintptr_t address)
{
    uintptr_t word;
    if (reader->is_direct)
        return *(const uintptr_t *)nl_pointer_to(address);
    if (nl_safe_read(&reader->cache, address, &word))
        return word;
    reader->has_failed = true;
    return 0;
}

/* The address of a word after the head that every object has. */
static uintptr_t after_head(const nl_python_reader *reader, uintptr_t object, uintptr_t position)
{
    return object + reader->python->at[NL_PY_OBJECT_TYPE] + WORD * (1 + position);
}

size_t nl_python_size(nl_python_reader *reader, uintptr_t object)
{
    return nl_python_word(reader, after_head(reader, object, 0));
}

uintptr_t nl_python_bytes(const nl_python_reader *reader, uintptr_t object)
{
    return after_head(reader, object, 2);
}

/* --- Texts --- */

/* In a file's name, a byte that was no UTF-8 has become one of these surrogates. */
static char *put_letter(char *to, uint32_t letter)
{
    if (letter < 0x80 || (letter >= 0xdc80 && letter <= 0xdcff)) {
        *to = (char)(letter ? letter : '?');
        return to + 1;
    }
    int more = letter < 0x800 ? 1 : letter < 0x10000 ? 2 : 3;
    *to++ = (char)(0xff80 >> more | letter >> 6 * more);
    while (more--)
        *to++ = (char)(0x80 | (letter >> 6 * more & 0x3f));
    return to;
}

/* The words of a str are its length, its hash and its state, and then some that depend on the state and the version.
 * Only an instance of a subclass has its letters elsewhere. */
char *nl_python_copy_text(nl_python_reader *reader, uintptr_t text, char *to)
{
    enum { WIDTH = 7, IS_COMPACT = 8, IS_ASCII = 16, LONGEST_LETTER = 4 };
    const nl_python_interpreter *python = reader->python;
    const char *last = to + NL_PYTHON_TEXT_BYTES - 1 - LONGEST_LETTER;
    int unused_bits = python->is_free_threaded && python->minor >= 14 ? 8 : 2;
    uintptr_t state = text ? nl_python_word(reader, after_head(reader, text, 2)) >> unused_bits : 0;
    uintptr_t width = state & WIDTH, words = state & IS_ASCII ? 3 : 5;
    if (python->minor < 12)
        words += state & IS_ASCII ? 1 : 2;
    size_t length = state & IS_COMPACT && width && width <= LONGEST_LETTER ? nl_python_size(reader, text) : 0;
    for (size_t i = 0; i < length && to <= last && !reader->has_failed; i++) {
        uintptr_t end = after_head(reader, text, words) + (i + 1) * width; /* the word before it is in the object */
        to = put_letter(to, (uint32_t)(nl_python_word(reader, end - WORD) >> 8 * (WORD - width)));
    }
    *to = '\0';
    return to;
}

/* --- Dictionaries --- */

/* In the order in which they were added. Each value follows its key. */
typedef struct {
    uintptr_t first_key, stride, count;
} items;

/* The object that holds the keys has a head, a table of indices, and the items, with or without their hashes. */
static items items_of(nl_python_reader *reader, uintptr_t dictionary)
{
    uintptr_t keys = nl_python_word(reader, after_head(reader, dictionary, 2));
    uintptr_t sizes = nl_python_word(reader, keys + WORD), head_words = 4,
              index_bytes = UINT64_C(1) << (sizes >> 8 & 31);
    bool has_hashes = !(sizes >> 16 & 0xff);
    if (reader->python->minor == 10) {
        head_words = 5;
        index_bytes = sizes * (sizes <= UINT8_MAX ? 1 : sizes <= UINT16_MAX ? 2 : 4);
        has_hashes = true;
    }
    return (items){.first_key = keys + WORD * (head_words + has_hashes) + index_bytes,
                   .stride = WORD * ((uintptr_t)has_hashes + 2),
                   .count = nl_python_word(reader, keys + WORD * (head_words - 1))};
}

static bool is_name_key(nl_python_reader *reader, uintptr_t key)
{
    char text[NL_PYTHON_TEXT_BYTES];
    nl_python_copy_text(reader, key, text);
    return strcmp(text, "__name__") == 0;
}

/* A module starts with it, and so does most that is given to exec. */
uintptr_t nl_python_module_name(nl_python_reader *reader, uintptr_t frame)
{
    items globals = items_of(reader, nl_python_field_of(reader, frame, NL_PY_FRAME_GLOBALS));
    bool has_name = globals.count && is_name_key(reader, nl_python_word(reader, globals.first_key));
    return has_name ? nl_python_word(reader, globals.first_key + WORD) : 0;
}

/* --- Classes, in 3.10 --- */

enum {
    FRAME_VARIABLES = 352,
    CODE_ARGUMENTS = 16,
    CODE_VARIABLES = 28,
    CODE_CELL_ARGUMENTS = 96,
    TYPE_FLAGS = 168,
    TYPE_ATTRIBUTES = 264,
    TYPE_BASES = 344, /* in the order of the search, and with itself */
    TYPE_QUALIFIED_NAME = 864,
    FUNCTION_CODE = 48,
    CONTENTS = 16, /* the function of a classmethod or a property, and a cell's value */
    IS_DEFINED_IN_PYTHON = 1 << 9,
    MAKES_CLASSES_BIT = 31,
    MOST_BASES = 32,
    MOST_ATTRIBUTES = 1024,
    MOST_CELLS = 64
};

/* An argument that an inner function uses has been moved into a cell. */
static uintptr_t first_argument(nl_python_reader *reader, uintptr_t frame, uintptr_t code)
{
    if (!(uint32_t)nl_python_word(reader, code + CODE_ARGUMENTS))
        return 0;
    uintptr_t value = nl_python_word(reader, frame + FRAME_VARIABLES);
    uintptr_t cell_arguments = value ? 0 : nl_python_word(reader, code + CODE_CELL_ARGUMENTS);
    uintptr_t cells =
        frame + FRAME_VARIABLES + WORD * (uintptr_t)(uint32_t)nl_python_word(reader, code + CODE_VARIABLES);
    for (uintptr_t i = 0; cell_arguments && i < MOST_CELLS; i++)
        if (nl_python_word(reader, cell_arguments + WORD * i) == 0)
            return nl_python_word(reader, nl_python_word(reader, cells + WORD * i) + CONTENTS);
    return value;
}

/* Names are interned, so their addresses can be compared. */
static bool defines(nl_python_reader *reader, uintptr_t type, uintptr_t code)
{
    uintptr_t name = nl_python_field_of(reader, code, NL_PY_CODE_NAME);
    items attributes = items_of(reader, nl_python_word(reader, type + TYPE_ATTRIBUTES));
    for (uintptr_t i = 0; i < NL_MIN(attributes.count, MOST_ATTRIBUTES); i++) {
        uintptr_t key = attributes.first_key + i * attributes.stride;
        if (nl_python_word(reader, key) != name)
            continue;
        uintptr_t value = nl_python_word(reader, key + WORD), wrapped = nl_python_word(reader, value + CONTENTS);
        return nl_python_word(reader, value + FUNCTION_CODE) == code ||
               nl_python_word(reader, wrapped + FUNCTION_CODE) == code;
    }
    return false;
}

/* It is one of the classes of the first argument, which may itself be the class. */
uintptr_t nl_python_class_name(nl_python_reader *reader, uintptr_t frame, uintptr_t code)
{
    uintptr_t argument = first_argument(reader, frame, code);
    if (!argument)
        return 0;
    uintptr_t type = nl_python_field_of(reader, argument, NL_PY_OBJECT_TYPE);
    if (nl_python_word(reader, type + TYPE_FLAGS) >> MAKES_CLASSES_BIT & 1)
        type = argument;
    uintptr_t bases = nl_python_word(reader, type + TYPE_BASES), count = nl_python_size(reader, bases);
    for (uintptr_t i = 0; i < NL_MIN(count, MOST_BASES); i++) {
        uintptr_t base = nl_python_word(reader, after_head(reader, bases, 1 + i));
        if (nl_python_word(reader, base + TYPE_FLAGS) & IS_DEFINED_IN_PYTHON && defines(reader, base, code))
            return nl_python_word(reader, base + TYPE_QUALIFIED_NAME);
    }
    return 0;
}
