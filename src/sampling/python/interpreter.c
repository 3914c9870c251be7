#include "sampling/python/interpreter.h"

#include <stdatomic.h>
#include <string.h>

#include "base/array.h"
#include "loader/scope.h"
#include "sampling/unwind/safe_read.h"

enum { OLDEST = 10, FIRST_WITH_TABLE = 13, NEWEST = 14, TABLE_WORDS = 64 };

/* For 3.10 to 3.14. From 3.13 on, each number says which word of _Py_DebugOffsets has the offset. */
/* clang-format off */
static const uint8_t layouts[NL_PY_FIELDS][NEWEST - OLDEST + 1] = {
    [NL_PY_RUNTIME_INTERPRETERS] = { 32,  40,  40,  5,  5},
    [NL_PY_INTERPRETER_NEXT] =     {  0,   0,   0,  8,  8},
    [NL_PY_INTERPRETER_THREADS] =  {  8,  16,  72,  9,  9},
    [NL_PY_THREAD_NEXT] =          {  8,   8,   8, 21, 24},
    [NL_PY_THREAD_ID] =            {176, 152, 136, 24, 27},
    [NL_PY_THREAD_FRAME] =         { 24,   8,   0, 23, 26},
    [NL_PY_THREAD_C_FRAME] =       { 48,  56,  56,  0,  0},
    [NL_PY_C_FRAME_PREVIOUS] =     {  8,  16,   8,  0,  0},
    [NL_PY_FRAME_PREVIOUS] =       { 24,  48,   8, 29, 32},
    [NL_PY_FRAME_CODE] =           { 32,  32,   0, 30, 33},
    [NL_PY_FRAME_GLOBALS] =        { 48,   8,  24,  0,  0},
    [NL_PY_FRAME_INSTRUCTION] =    { 96,  56,  56, 31, 34},
    [NL_PY_FRAME_OWNER] =          {  0,  68,  70, 33, 36},
    [NL_PY_FRAME_COPY] =           {  0,   0,   0,  0, 38},
    [NL_PY_CODE_FILE] =            {104, 112, 112, 35, 40},
    [NL_PY_CODE_NAME] =            {112, 120, 120, 36, 41},
    [NL_PY_CODE_QUALIFIED_NAME] =  {112, 128, 128, 37, 42},
    [NL_PY_CODE_LINES] =           {120, 136, 136, 38, 43},
    [NL_PY_CODE_FIRST_LINE] =      { 40,  72,  68, 39, 44},
    [NL_PY_CODE_VERSION] =         { 40,  72,  92,  0,  0},
    [NL_PY_CODE_INSTRUCTIONS] =    {  0, 184, 192, 43, 48},
    [NL_PY_CODE_COPIES] =          {  0,   0,   0,  0, 49},
    [NL_PY_OBJECT_TYPE] =          {  8,   8,   8, 45, 51},
};
/* clang-format on */

const nl_python_interpreter *_Atomic nl_python;
static atomic_bool is_unknown;

/* An executable may have copies of its library's variables, and then those are in use. So the first of each counts. */
typedef struct {
    void *code_type, *runtime, *version, *own_thread_state, *new_in_3_10;
} symbols;

static void keep_first(void **kept, void *found)
{
    *kept = *kept ? *kept : found;
}

static int look_in(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    symbols *found = data;
    nl_object object = nl_object_read(loaded);
    void *code_type = nl_object_variable(&object, "PyCode_Type");
    if (!code_type)
        return 0;
    keep_first(&found->code_type, code_type);
    keep_first(&found->runtime, nl_object_variable(&object, "_PyRuntime"));
    keep_first(&found->version, nl_object_variable(&object, "Py_Version"));
    found->own_thread_state = nl_object_function(&object, "PyGILState_GetThisThreadState");
    found->new_in_3_10 = nl_object_function(&object, "PyIter_Send");
    return found->own_thread_state != NULL;
}

/* 0 if it is older than 3.10, or no Python 3. */
static int minor_version(const symbols *found)
{
    unsigned long version = 0;
    if (!found->version)
        return found->new_in_3_10 ? OLDEST : 0;
    nl_safe_copy(&version, (uintptr_t)found->version, sizeof version);
    return version >> 24 == 3 ? (int)(version >> 16 & 0xff) : 0;
}

/* Two fields are not in the table, and lie at a fixed distance from one that is. */
static bool look_up_offsets(nl_python_interpreter *python)
{
    enum { FREE_THREADED_WORD = 2, GLOBALS_AFTER_PREVIOUS = 16, VERSION_BEFORE_FILE = 20 };
    uint64_t table[TABLE_WORDS];
    if (nl_safe_copy(table, python->runtime, sizeof table) != sizeof table || memcmp(table, "xdebugpy", 8) != 0)
        return false;
    NL_EACH (uint32_t, at, python->at, NL_PY_FIELDS)
        *at = *at ? (uint32_t)table[*at] : 0;
    python->at[NL_PY_FRAME_GLOBALS] = python->at[NL_PY_FRAME_PREVIOUS] + GLOBALS_AFTER_PREVIOUS;
    python->at[NL_PY_CODE_VERSION] = python->at[NL_PY_CODE_FILE] - VERSION_BEFORE_FILE;
    python->is_free_threaded = table[FREE_THREADED_WORD];
    return true;
}

static bool describe(nl_python_interpreter *python, const symbols *found)
{
    *python = (nl_python_interpreter){.minor = minor_version(found),
                                      .runtime = (uintptr_t)found->runtime,
                                      .code_type = (uintptr_t)found->code_type,
                                      .own_thread_state = __extension__(void *(*)(void)) found->own_thread_state};
    if (python->minor < OLDEST || python->minor > NEWEST || !python->runtime || !python->own_thread_state)
        return false;
    for (int field = 0; field < NL_PY_FIELDS; field++)
        python->at[field] = layouts[field][python->minor - OLDEST];
    return python->minor < FIRST_WITH_TABLE || look_up_offsets(python);
}

void nl_python_find(void)
{
    static atomic_flag is_busy = ATOMIC_FLAG_INIT;
    static nl_python_interpreter python;
    static uint64_t searched_loads;
    if (nl_python || is_unknown || atomic_flag_test_and_set(&is_busy))
        return;
    symbols found = {0};
    uint64_t loads = nl_count_loads();
    if (loads != searched_loads)
        dl_iterate_phdr(look_in, &found);
    searched_loads = loads;
    if (found.code_type && nl_safe_read_prepare() && describe(&python, &found))
        nl_python = &python;
    else if (found.code_type)
        is_unknown = true;
    atomic_flag_clear(&is_busy);
}

bool nl_python_is_unknown(void)
{
    return is_unknown;
}
