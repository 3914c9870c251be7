/* Copies of what we need of Python's code objects. One may be gone a moment after its sample, as a module's is after
 * the import, so the signal handler makes the copy. Equal code is kept once, and nothing is ever removed. */
#pragma once

#include "sampling/python/objects.h"

typedef enum __attribute__((packed)) {
    NL_NAMED_CODE,
    NL_ANONYMOUS_CODE, /* a lambda or a comprehension */
    NL_MODULE_CODE,
    NL_LEFT_OUT_CODE, /* it only passes a call on, as the machinery of imports does */
    NL_WORKER_START   /* the outermost function of a worker of multiprocessing */
} nl_code_kind;

typedef struct {
    uint32_t bytes; /* with all that follows */
    uint32_t first_line;
    uint32_t name_at, file_at, lines_at; /* in `data`, where the module's name comes first and the line table last */
    nl_code_kind kind;
    bool has_own_addresses; /* no other code will have them */
    char data[];
} nl_python_code;

static inline const char *nl_code_file(const nl_python_code *copy)
{
    return copy->data + copy->file_at;
}

enum { NL_CODE_INDEX_BITS = 21 };

/* The index of the copy of `code`, which `frame` runs. 0 if it cannot be read, or the table is full. It takes no lock,
 * and is safe in a signal handler. */
uint32_t nl_code_table_find(nl_python_reader *reader, uintptr_t frame, uintptr_t code);

const nl_python_code *nl_code_table_at(uint32_t index);
bool nl_code_table_is_full(void);
