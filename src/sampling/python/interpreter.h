/* Finds CPython in the process, and where that version keeps what a stack needs. We have no header of Python's, and
 * never change its state. Before 3.13 the offsets are ours; since then the interpreter has a table for profilers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The offset of a field in Python's structure. */
typedef enum {
    NL_PY_RUNTIME_INTERPRETERS,
    NL_PY_INTERPRETER_NEXT,
    NL_PY_INTERPRETER_THREADS,
    NL_PY_THREAD_NEXT,
    NL_PY_THREAD_ID,
    NL_PY_THREAD_FRAME, /* the innermost; in 3.11 and 3.12 the field is in the innermost C frame */
    NL_PY_THREAD_C_FRAME,
    NL_PY_C_FRAME_PREVIOUS,
    NL_PY_FRAME_PREVIOUS,
    NL_PY_FRAME_CODE,
    NL_PY_FRAME_GLOBALS,
    NL_PY_FRAME_INSTRUCTION,
    NL_PY_FRAME_OWNER, /* in 3.11, whether the frame was called from C */
    NL_PY_FRAME_COPY,  /* which of the code's copies it runs */
    NL_PY_CODE_FILE,
    NL_PY_CODE_NAME,
    NL_PY_CODE_QUALIFIED_NAME,
    NL_PY_CODE_LINES,
    NL_PY_CODE_FIRST_LINE,
    NL_PY_CODE_VERSION, /* or before 3.12, its first line again */
    NL_PY_CODE_INSTRUCTIONS,
    NL_PY_CODE_COPIES, /* of its instructions, one for each thread; 0 unless it has such */
    NL_PY_OBJECT_TYPE,
    NL_PY_FIELDS
} nl_python_field;

typedef struct {
    int minor;
    bool is_free_threaded;
    uintptr_t runtime, code_type;
    void *(*own_thread_state)(void);
    uint32_t at[NL_PY_FIELDS];
} nl_python_interpreter;

/* NULL unless there is one that we know. It never changes after that. */
extern const nl_python_interpreter *_Atomic nl_python;

/* Looks for it, if a library has been loaded since the last call. It runs none of Python's code, which the loader may
 * not have bound yet. Not for a signal handler. */
void nl_python_find(void);

/* Whether it has found a Python of another version. */
bool nl_python_is_unknown(void);
